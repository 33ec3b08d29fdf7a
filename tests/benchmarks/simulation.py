"""How well intervals, tests and rules hold their level, in seeded simulated studies.

python tests/benchmarks/simulation.py [STUDIES]    prints the tables in docs/methods.md

Two equally good, correlated models give calibrated risks. The true values come from four million further cases.
"""

import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import norm

import cutline

PREVALENCE, SEPARATION, THRESHOLD = 0.25, 1.5, 0.3
SIZES = (80, 400)
FIXED = {"truth": "y", "threshold": THRESHOLD, "partial": "specificity=0.8", "prevalence": 0.05}
INTERVALS = [
    *("sensitivity", "specificity", "ppv", "lr_positive", "lr_negative", "odds_ratio", "youden", "f1", "mcc"),
    *("roc_auc", "average_precision", "partial_auc", "ppv_at_prevalence", "brier", "calibration_slope", "net_benefit"),
]
TESTED = ["roc_auc", "sensitivity", "f1", "average_precision"]


def study(seed, n, rows_per_id=1):
    random = np.random.default_rng([seed, n, rows_per_id])
    y, shared = (np.repeat(values, rows_per_id) for values in (random.random(n) < PREVALENCE, random.normal(size=n)))
    table = {"y": y, "id": np.repeat(np.arange(n), rows_per_id)}
    for name in "ab":
        marker = SEPARATION * y + 0.8 * shared + 0.6 * random.normal(size=len(y))
        table[name] = expit(logit(PREVALENCE) + SEPARATION * (marker - SEPARATION / 2))
    return pd.DataFrame(table)


@cache
def truth():
    results = cutline.evaluate(study(10**6, 4 * 10**6), score="a", metric=INTERVALS, resamples=0, **FIXED)
    return dict(zip(results.metric, results.value, strict=True))


def true_sensitivity(risk):
    return norm.sf((logit(risk) - logit(PREVALENCE)) / SEPARATION - SEPARATION / 2)


def one_study(seed, n):
    """For each row of the tables, whether this study counts towards it. An undefined result is left out."""
    found, table, repeated = {}, study(seed, n), study(seed, n, 3)

    def run(data, **options):
        return cutline.evaluate(data, seed=seed, **options).itertuples()

    def cover(label, result, true):
        if not (pd.isna(result.low) or pd.isna(result.high)):
            found["coverage", label] = result.low <= true <= result.high

    def test(label, result):
        if not pd.isna(result.p):
            found["false positives", label] = result.p < 0.05
            cover(f"Difference in {label}", result, 0)

    for suffix, data, ids in (("", table, None), (", three rows for each ID", repeated, "id")):
        for result in run(data, score="a", metric=INTERVALS if ids is None else TESTED, id=ids, **FIXED):
            cover(f"`{result.metric}`{suffix}", result, truth()[result.metric])
        for result in run(data, score=["a", "b"], metric=TESTED if ids is None else TESTED[:2], id=ids, **FIXED):
            test(f"`{result.metric}`{suffix}", result)
    for result in run(
        table, score="a", metric=["roc_auc", "sensitivity"], auc_interval="plain", proportion_interval="exact", **FIXED
    ):
        cover(
            f"`{result.metric}`, {result.method.replace('DeLong', 'symmetric DeLong')}", result, truth()[result.metric]
        )
    pair = {"truth": "y", "score": ["a", "b"], "metric": "specificity"}
    for label, options in (
        ("each at Youden's optimum", {"choose": "youden"}),
        ("at the same sensitivity", {"link": "sensitivity"}),
    ):
        for result in run(table, **pair, **options):
            test(f"`specificity`, {label}", result)
    for rule in ("sensitivity=0.8", "assured-sensitivity=0.8"):
        try:
            (result,) = run(table, truth="y", score="a", choose=rule, metric="threshold", resamples=0)
        except cutline.CutlineError:
            continue  # too few positives to assure it
        found["target met", f"`{rule}`"] = true_sensitivity(max(result.value, 1e-12)) >= 0.8
    return found


def main(studies):
    truth()
    tallies = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    with ProcessPoolExecutor() as pool:
        for n in SIZES:
            for found in pool.map(one_study, range(studies), [n] * studies, chunksize=20):
                for (table, label), counts in found.items():
                    tallies[table][label][n].append(counts)
    for table, rows in tallies.items():
        print(f"\n| {table.capitalize()} |", *(f"{n} cases |" for n in SIZES), "\n|---|---|---|")
        for label, by_size in rows.items():
            cells = (
                f"{np.mean(by_size[n]):.1%}"
                + (f" (of {len(by_size[n]):,})" if len(by_size[n]) < 0.98 * studies else "")
                for n in SIZES
            )
            print(f"| {label} |", *(f"{cell} |" for cell in cells))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
