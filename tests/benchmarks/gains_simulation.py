"""How often the intervals of KS, Gini, lift and the amounts hold the truth, which comes from the normal distribution.

    python tests/benchmarks/gains_simulation.py [STUDIES]

Positives score N(shift, 1) and negatives N(0, 1), under two equally good models that correlate by 0.5. Amounts are
log-normal, and unrelated to the scores. "Rule" is the rate of false claims where each model flags its top fifth.
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.stats import norm

from cutline.inference.subjects import differences, result
from cutline.metrics.binary import METRICS
from cutline.metrics.goals import GOALS, Rule
from cutline.metrics.method import Method
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.cuts import own_cut
from cutline.tasks.binary.model import BinaryModel
from cutline.work import Work

THRESHOLD, METHOD = 0.8, Method(alert_cost=0.3, resamples=200)
# cases, prevalence, shift, the standard deviation of the log of an amount, and what else there is
DESIGNS = (
    (100, 0.2, 1.2, 1.0, ""),
    (100, 0.3, 0.0, 0.5, ""),
    (300, 0.2, 0.15, 0.5, ""),
    (100, 0.3, 2.2, 1.0, ""),
    (1000, 0.1, 1.2, 1.0, ""),
    (1000, 0.1, 1.2, 1.5, ""),
    (300, 0.2, 1.2, 1.0, "weights"),
    (300, 0.2, 1.2, 1.0, "IDs"),
)


def truths(total, prevalence, shift, skew):
    found, alarms = norm.sf(THRESHOLD - shift), norm.sf(THRESHOLD)
    flagged, amount = prevalence * found + (1 - prevalence) * alarms, total * prevalence * found * np.exp(skew**2 / 2)
    return {
        "ks": 2 * norm.cdf(shift / 2) - 1,
        "gini": 2 * norm.cdf(shift / 2**0.5) - 1,
        "lift": found / flagged,
        "amount_found": amount,
        "amount_found_share": found,
        "profit": amount - METHOD.alert_cost * total * flagged,
    }


def models(random, n, prevalence, shift, skew, kind):
    unit = np.arange(n) // (3 if kind == "IDs" else 1)
    truth, shared = (random.random(n) < prevalence)[unit], random.normal(size=n)[unit]
    sample = BinarySample(truth, amount=random.lognormal(0, skew, n)[unit], cluster=unit if kind == "IDs" else None)
    if kind == "weights":
        sample = replace(sample, weight=random.lognormal(0, 0.6, n))
    scores = (shift * truth + (shared + random.normal(size=n)) / 2**0.5 for _ in "ab")
    return [BinaryModel(ModelColumn(name), sample, own) for name, own in zip("ab", scores, strict=True)]


def rates(design, studies):
    random, seen = np.random.default_rng(1), {}
    for _ in range(studies):
        both, work = models(random, *design), Work()
        given = [own_cut(model, Threshold(THRESHOLD, Origin.GIVEN)) for model in both]
        chosen = [own_cut(model, Rule(GOALS["top"], 0.2)) for model in both]
        for key, truth in truths(both[0].sample.total, *design[1:4]).items():
            found = result(given[0], METRICS[key], METHOD, work)
            if found.low is not None:
                seen.setdefault(f"{key} covers", []).append(not found.excludes(truth))
            for name, cuts in (("claims", given), ("rule", chosen))[: 1 if key in ("ks", "gini") else 2]:
                (difference,) = differences(cuts[0], cuts, METRICS[key], METHOD, work)
                seen.setdefault(f"{key} {name}", []).append(difference.is_significant(0.95))
    return {name: round(100 * float(np.mean(own)), 1) for name, own in seen.items()}


if __name__ == "__main__":
    for design in DESIGNS:
        print(design, rates(design, int(sys.argv[1]) if sys.argv[1:] else 400), flush=True)
