"""How often Cutline claims what is not there, in seeded simulated studies.

python tests/benchmarks/false_claims.py ids|calibration|crossing [STUDIES]    prints the tables in docs/methods.md
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import norm

import cutline
from cutline.analysis import resampling
from cutline.analysis.cuts import Cut
from cutline.analysis.differences import differences
from cutline.analysis.model import Cases, Model
from cutline.analysis.results import model_results
from cutline.analysis.work import Work
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Method
from cutline.setup import ModelColumn, Origin, Threshold

METHOD, ROWS = Method(resamples=500), 5
FAULTS = ("too high", "too low", "too extreme", "too moderate", "wrong way", "overstates", "understates")


def cut_of(name, cases, scores):
    return Cut(Model(ModelColumn(name), cases, scores), Threshold(0.75, Origin.GIVEN))


def with_few_ids(random, positive_ids):
    """Two equally good models, each with its own error for each ID. There are 60 negative IDs."""
    ids = np.arange(positive_ids + 60).repeat(ROWS)
    cases = Cases(ids < positive_ids, None, ids)
    a, b = (
        cut_of(
            name,
            cases,
            1.5 * cases.truth + 0.8 * random.normal(size=ids.max() + 1)[ids] + random.normal(0, 0.6, len(ids)),
        )
        for name in "ab"
    )
    metrics = [METRICS["sensitivity"], METRICS["roc_auc"]]
    own, truths = model_results(a, metrics, METHOD, Work()), (norm.cdf(0.75), norm.cdf(1.5 / 2**0.5))
    missed = [r.low is not None and not r.low <= true <= r.high for r, true in zip(own, truths, strict=True)]
    return [*missed, *(r.p is not None and r.p < 0.05 for r in differences(a, [b], metrics, METHOD, Work()))]


def ids(studies):
    resampling.FEWEST_IDS = 0  # to show what the floor prevents
    print("| IDs with a positive | Sensitivity missed | AUC missed | False difference in sensitivity | In the AUC |")
    for count in (3, 5, 10, 15, 20, 30):
        _row(count, [with_few_ids(np.random.default_rng([seed, count]), count) for seed in range(studies)])


def finds_fault(random, n, centre, spread, rows_per_id, resamples):
    """The risks are right. The rows of an ID share their risk and outcome."""
    risk = expit(random.normal(centre, spread, n))
    table = pd.DataFrame({"y": random.random(n) < risk, "a": risk, "id": range(n)})
    table = pd.concat([table] * rows_per_id)
    metrics = ["observed_expected", "calibration_slope"]
    found = cutline.evaluate(table, truth="y", score="a", id="id", metric=metrics, resamples=resamples)
    return [any(word in " ".join(found.attrs["notes"]) for word in FAULTS)]


def calibration(studies):
    print("| Right risks | Found fault with |")
    for label, design in {
        "100 cases": (100, -1, 1.5, 1, 500),
        "500 cases": (500, -1, 1.5, 1, 500),
        "5,000 cases, `--resamples 0`": (5000, -1, 1.5, 1, 0),
        "500 cases, about 5 positives": (500, -5, 1, 1, 500),
        "100 IDs with three rows each": (100, -0.5, 1.5, 3, 200),
    }.items():
        _row(label, [finds_fault(np.random.default_rng(seed), *design) for seed in range(studies)])


def says_they_cross(random, n, shift, spread):
    """The positives of b have this shift and spread; those of a, 1 and 1."""
    y = np.arange(n) % 2
    table = pd.DataFrame({"y": y, "a": random.normal(y), "b": random.normal(shift * y, np.where(y, spread, 1))})
    found = cutline.evaluate(table, truth="y", score=["a", "b"], metric="n", resamples=0)
    return [" cross" in " ".join(found.attrs["notes"])]


def crossing(studies):
    print("| ROC curves | Said to cross |")
    for label, design in {
        "The same, 100 cases": (100, 1, 1),
        "The same, 2,000 cases": (2000, 1, 1),
        "One always above, 400 cases": (400, 1.5, 1),
        "Crossing, 400 cases": (400, 2, 3),
        "Crossing, 2,000 cases": (2000, 2, 3),
    }.items():
        _row(label, [says_they_cross(np.random.default_rng(seed), *design) for seed in range(studies)])


def _row(label, found):
    print(f"| {label} |", *(f"{share:.1%} |" for share in np.mean(found, axis=0)), flush=True)


if __name__ == "__main__":
    {"ids": ids, "calibration": calibration, "crossing": crossing}[sys.argv[1]](
        int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    )
