"""conceptspace demo"""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    folder: Annotated[
        Path | None, typer.Option(help="Keep the tables, the model and a report in this folder.")
    ] = None,
) -> None:
    """Learn two species of iris from real measurements, then classify some flowers of all three."""
    import tempfile

    import polars as pl
    from sklearn.datasets import load_iris

    from conceptspace.cli import app
    from conceptspace.cli._terminal import say
    from conceptspace.tables import write_table

    iris = load_iris()
    flowers = pl.DataFrame(iris.data, schema=iris.feature_names).with_columns(
        species=iris.target_names[iris.target]
    )
    flowers = flowers.with_row_index("flower", 1)
    is_new = pl.col("flower") % 12 == 0
    say("Anderson's iris measurements, as they ship with scikit-learn.")
    say("The model learns versicolor and virginica, and is never shown a setosa (flowers 1 to 50).")
    with tempfile.TemporaryDirectory() as scratch:
        home = folder or Path(scratch)
        home.mkdir(parents=True, exist_ok=True)
        write_table([flowers.filter(~is_new, pl.col("species") != "setosa")], home / "iris.csv")
        write_table([flowers.filter(is_new).drop("species")], home / "new.csv")
        commands = [
            "learn iris.csv --label species --id flower -o iris.json",
            "describe iris.json",
            "classify iris.json new.csv --id flower",
            "audit iris.csv --label species --id flower",
        ]
        if folder:
            commands.append("report iris.json new.csv --id flower -o report.html")
        for command in commands:
            say(f"\n$ conceptspace {command}\n")
            app(
                [str(home / word) if "." in word else word for word in command.split()], standalone_mode=False
            )
