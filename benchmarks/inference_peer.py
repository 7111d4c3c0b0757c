"""pyfuzzylite's side of inference.py, at its best size of chunk."""

import json
import sys
import timeit

import fuzzylite as fl
import numpy as np

X = np.load(sys.argv[1])
TERMS, RULES, CHECKED_ROWS = json.load(sys.stdin)


def build(resolution):
    def variable(kind, name, **settings):
        terms = [fl.Triangle(word, *corners) for word, corners in TERMS.items()]
        return kind(name=name, minimum=0, maximum=10, terms=terms, **settings)

    block = fl.RuleBlock(
        conjunction=fl.Minimum(),
        disjunction=fl.Maximum(),
        implication=fl.Minimum(),
        activation=fl.General(),
        rules=[fl.Rule.create(rule) for rule in RULES],
    )
    output = variable(fl.OutputVariable, "y", aggregation=fl.Maximum(), defuzzifier=fl.Centroid(resolution))
    inputs = [variable(fl.InputVariable, name) for name in "ab"]
    return fl.Engine(input_variables=inputs, output_variables=[output], rule_blocks=[block])


def infer(engine, rows, chunk):
    answers = []
    for start in range(0, len(rows), chunk):
        engine.input_values = rows[start : start + chunk]
        engine.process()
        answers.append(engine.output_variable("y").value)
    return np.concatenate(answers)


results = {}
for resolution in (100, 1000):
    engine = build(resolution)
    runs = [lambda engine=engine, chunk=chunk: infer(engine, X, chunk) for chunk in (300, 1000, 4000)]
    seconds = min(min(timeit.repeat(run, number=1, repeat=3 if resolution == 100 else 1)) for run in runs)
    results[f"pyfuzzylite, resolution {resolution}"] = seconds, infer(engine, X[:CHECKED_ROWS], 1000).tolist()
print(json.dumps(results))
