"""LTNtorch's side of logic_speed.py: "for all (x, label): P(x, label)", with P a softmax network."""

import json
import sys
import time

import ltn
import numpy as np
import torch

X, X_test, y, y_test = map(torch.as_tensor, np.load(sys.argv[1]).values())
X, X_test = X.float() / 16, X_test.float() / 16


class Predicate(torch.nn.Module):
    def __init__(self, hidden):
        super().__init__()
        torch.manual_seed(0)
        self.logits = torch.nn.Sequential(
            torch.nn.Linear(64, hidden), torch.nn.ELU(), torch.nn.Linear(hidden, 10)
        )

    def forward(self, x, label):
        return (torch.softmax(self.logits(x), dim=1) * label).sum(dim=1)


def train(rate, steps, watch=False):
    """Seconds for ``steps`` or, if ``watch``, the steps until 95%."""
    start, network = time.perf_counter(), Predicate(64)
    predicate, optimiser = ltn.Predicate(network), torch.optim.Adam(network.parameters(), lr=rate)
    for_all = ltn.Quantifier(ltn.fuzzy_ops.AggregPMeanError(p=2), quantifier="f")
    x, label = ltn.Variable("x", X), ltn.Variable("label", torch.eye(10)[y])
    for step in range(1, steps + 1):
        optimiser.zero_grad()
        (1 - for_all(ltn.diag(x, label), predicate(x, label)).value).backward()
        optimiser.step()
        if watch and (network.logits(X_test).argmax(dim=1) == y_test).float().mean() >= 0.95:
            return step
    return None if watch else time.perf_counter() - start


results = {}
for threads in (1, 2):
    torch.set_num_threads(threads)
    for rate in (0.001, 0.01, 0.03):
        if steps := train(rate, 1000, watch=True):
            results[f"rate {rate}, {threads} thread(s)"] = steps, min(train(rate, steps) for _ in range(3))
print(json.dumps(results))
