"""How often the tests between groups reject where all groups are alike. It fails where one is clearly above 7%.

python tests/benchmarks/simulation_groups.py [STUDIES] [PART OF A DESIGN'S NAME]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from scipy.stats import binom

from cutline.inputs import call_of
from cutline.run import study_of
from cutline.study.between_groups import Compared
from cutline.study.slices import groups_of
from cutline.work import Work

BINARY = ("roc_auc", "sensitivity", "npv", "lr_negative", "brier")
RISK = {"score": "a", "threshold": 0.5}


def cases(random, sizes, strength=1.5, ids=0):
    """With `ids`, the rows of an ID lie in any groups, and share an outcome and most of their score."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    person = random.integers(ids, size=len(group)) if ids else np.arange(len(group))
    y, own = (random.random(len(group)) < 0.5)[person], random.normal(size=len(group))[person]
    score = 0.8 * own + 0.6 * random.normal(size=len(group)) + strength * (y - 0.5)
    return pd.DataFrame({"y": y.astype(int), "a": 1 / (1 + np.exp(-strength * score)), "g": group, "id": person})


def weighted(random, sizes):
    return cases(random, sizes).assign(w=random.choice([1, 2, 5], sum(sizes)))


def followed(random, sizes):
    """The groups are censored at different rates."""
    table = cases(random, sizes)
    event, lost = random.random(len(table)) + 1 - table.y, random.exponential(1.5 + table.g)
    return table.assign(y=(event <= lost).astype(int), t=np.minimum(event, lost))


def measured(random, sizes):
    table = cases(random, sizes).assign(y=random.normal(50, 10, sum(sizes)))
    return table.assign(a=table.y + random.normal(0, 4, len(table)))


def graded(random, sizes):
    y = random.integers(3, size=sum(sizes))
    return cases(random, sizes).assign(y=y, a=np.where(random.random(len(y)) < 0.6, y, random.integers(3, size=len(y))))


DESIGNS = {
    "30 and 30 cases": (lambda r: cases(r, [30, 30]), RISK, BINARY),
    "30 and 500, AUC 0.95": (lambda r: cases(r, [30, 500], 2.3), RISK, BINARY),
    "200 and 200": (lambda r: cases(r, [200, 200]), RISK, BINARY),
    "Youden's threshold of all rows": (lambda r: cases(r, [60, 100]), {"score": "a", "choose": "youden"}, BINARY[1:4]),
    "40 IDs that span 3 groups": (lambda r: cases(r, [80] * 3, ids=40), RISK | {"id": "id"}, BINARY),
    "Weights of 1 to 5": (lambda r: weighted(r, [60, 150]), RISK | {"weight": "w"}, BINARY),
    "Unequal censoring": (lambda r: followed(r, [80, 150]), RISK | {"time": "t", "horizon": 1}, BINARY),
    "Measured values, 30 and 4 of 60": (
        lambda r: measured(r, [30, 60, 60, 60, 60]),
        {"task": "regression", "predicted": "a"},
        ("mae", "rmse", "r2"),
    ),
    "Three classes, 3 groups of 60": (
        lambda r: graded(r, [60] * 3),
        {"task": "multiclass", "predicted": "a"},
        ("accuracy", "kappa"),
    ),
    "30 groups of 30, one of 300": (lambda r: cases(r, [300] + [30] * 30, 2.3), RISK, BINARY),
}


def rejections(make, options, keys, studies):
    """By metric and test: how many studies rejected, and how many had the test."""
    random, rejected, tested = np.random.default_rng(20), Counter(), Counter()
    for _ in range(studies):
        table, work = make(random), Work()
        table = table if "id" in options else table.drop(columns="id")
        study = study_of(*call_of(table, None, {"truth": "y", "group": "g"} | options))
        compared = Compared.of(study, groups_of(study, work))
        for key in keys:
            metric = study.task.metrics[key]
            adjusted = [own.p_adjusted for own in compared.differences("a", metric, work) if own.p is not None]
            for test, p in (("all", compared.overall("a", metric, work).p), ("each", min(adjusted, default=None))):
                tested[key, test] += p is not None
                rejected[key, test] += p is not None and p < 0.05
    return {key: (rejected[key], total) for key, total in tested.items() if total}


def main(studies="1000", part=""):
    fails = False
    for name, design in DESIGNS.items():
        if part in name:
            found = rejections(*design, int(studies))
            rates = (f"{key} {test} {count / total:.1%}" for (key, test), (count, total) in found.items())
            print(f"{name}: {', '.join(rates)}", flush=True)
            fails |= any(binom.sf(count - 1, total, 0.07) < 0.01 for count, total in found.values())
    return int(fails)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
