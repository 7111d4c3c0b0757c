"""Draw docs/images/map.png: three wines, from the data that ships with scikit-learn."""

from pathlib import Path

from sklearn.datasets import load_wine

import conceptspace as cs

wine = load_wine(as_frame=True)
X, cultivars = wine.data[["flavanoids", "alcohol"]], [f"cultivar {code + 1}" for code in wine.target]
model = cs.ConceptClassifier(random_state=0).fit(X, cultivars)

figure = cs.plot.concept_map(model, X, cultivars, x="flavanoids", y="alcohol")
figure.set_size_inches(7, 4.2)
figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "map.png", dpi=130)
