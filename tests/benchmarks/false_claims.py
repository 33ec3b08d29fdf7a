"""How often Cutline claims what is not there, in seeded simulated studies.

python tests/benchmarks/false_claims.py calibration|crossing|targets [STUDIES]    prints the tables in docs/methods.md
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import norm

import cutline

FAULTS = ("too high", "too low", "too extreme", "too moderate", "wrong way", "overstates", "understates")


def finds_fault(random, n, centre, spread, rows_per_id):
    """The risks are right. The rows of an ID share their risk and outcome."""
    risk = expit(random.normal(centre, spread, n))
    table = pd.DataFrame({"y": random.random(n) < risk, "a": risk, "id": range(n)})
    table = pd.concat([table] * rows_per_id)
    metrics = ["observed_expected", "calibration_slope"]
    found = cutline.evaluate(table, truth="y", score="a", id="id", metric=metrics)
    return [any(word in " ".join(found.attrs["notes"]) for word in FAULTS)]


def calibration(studies):
    print("| Right risks | Found fault with |")
    for label, design in {
        "100 cases": (100, -1, 1.5, 1),
        "500 cases": (500, -1, 1.5, 1),
        "5,000 cases": (5000, -1, 1.5, 1),
        "500 cases, about 5 positives": (500, -5, 1, 1),
        "100 IDs with three rows each": (100, -0.5, 1.5, 3),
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


def meets_target(random, positives, rule):
    """Whether the chosen threshold finds 80% of all positives, whose scores are normal around 1.5."""
    y = np.arange(4 * positives) < positives
    table = pd.DataFrame({"y": y, "a": random.normal(1.5 * y)})
    found = cutline.evaluate(table, truth="y", score="a", choose=rule, metric="threshold", resamples=0)
    return norm.sf(found.value.item() - 1.5) >= 0.8


def targets(studies):
    print("| Target met | 20 positives | 100 positives |")
    for rule in ("sensitivity=0.8", "assured-sensitivity=0.8"):
        found = [[meets_target(np.random.default_rng(seed), n, rule) for n in (20, 100)] for seed in range(studies)]
        _row(f"`{rule}`", found)


def _row(label, found):
    print(f"| {label} |", *(f"{share:.1%} |" for share in np.mean(found, axis=0)), flush=True)


if __name__ == "__main__":
    {"calibration": calibration, "crossing": crossing, "targets": targets}[sys.argv[1]](
        int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    )
