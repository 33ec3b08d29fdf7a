"""Simulates studies of each planned size, and puts them through Cutline's own intervals and tests.

python tests/benchmarks/planned_studies.py [STUDIES]
"""

import sys

import numpy as np
from scipy.special import expit, logit, ndtri

import cutline
from cutline.inference import subjects
from cutline.metrics.binary import METRICS
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.work import Work

EXACT = {"proportion_interval": "exact"}
DESIGNS = [
    ("precision", "sensitivity", {"expected": 0.9, "width": 0.1, "prevalence": 0.2}),
    ("precision", "specificity", dict(expected=0.97, width=0.1, prevalence=0.3, **EXACT)),
    ("precision", "roc_auc", {"expected": 0.75, "width": 0.15, "prevalence": 0.3}),
    ("precision", "roc_auc", {"expected": 0.95, "width": 0.1, "prevalence": 0.1}),
    ("target", "sensitivity", {"expected": 0.9, "target": 0.8, "prevalence": 0.2}),
    ("target", "sensitivity", dict(expected=0.97, target=0.9, prevalence=1, power=0.9, **EXACT)),
    ("compare", "roc_auc", {"expected": 0.85, "other": 0.8, "correlation": 0.5, "prevalence": 0.2}),
    ("compare", "roc_auc", {"expected": 0.9, "other": 0.75, "correlation": 0.6, "prevalence": 0.3, "power": 0.9}),
    ("compare", "roc_auc", {"expected": 0.97, "other": 0.93, "correlation": 0.8, "prevalence": 0.1}),
    ("compare", "sensitivity", {"expected": 0.9, "other": 0.8, "disagreement": 0.15, "prevalence": 0.3}),
    ("compare", "specificity", {"expected": 0.95, "other": 0.8, "disagreement": 0.15, "prevalence": 0.1}),
    ("validate", "roc_auc", {"expected": 0.8, "prevalence": 0.3, "risk_threshold": 0.2}),
    (
        "validate",
        "roc_auc",
        {"expected": 0.7, "prevalence": 0.1, "oe_width": 0.5, "slope_width": 0.6, "risk_threshold": 0.1},
    ),
    ("validate", "roc_auc", {"expected": 0.9, "prevalence": 0.2, "oe_width": 1, "slope_width": 0.6, "width": 0.2}),
]


def cut_of(name, sample, scores, threshold=0.5):
    return Cut(BinaryModel(ModelColumn(name), sample, scores.astype(float)), Threshold(threshold, Origin.GIVEN))


def one_study(plan, rng):
    """Whether it showed what it was to show, or the widths of its intervals."""
    design, n = plan.design, plan.cases
    truth = rng.random(n) < design["prevalence"]
    sample, first, other = BinarySample(truth), design["expected"], design.figures.get("other", 0.5)
    if design.metric == "roc_auc":
        r, (a, b), gap = design.figures.get("correlation", 0), rng.normal(size=(2, n)), 2**0.5 * ndtri(first)
        risks = expit(logit(design["prevalence"]) + gap * a + gap**2 * (truth - 0.5))
        scores = risks, r * a + (1 - r * r) ** 0.5 * b + truth * 2**0.5 * ndtri(other)
    else:
        u, only_first = rng.random(n), (design.figures.get("disagreement", 0) + first - other) / 2
        scores = [right == truth for right in (u < first, (only_first <= u) & (u < only_first + other))]
    cut = cut_of("a", sample, scores[0], design.figures.get("risk_threshold", 0.5))

    def result(key):
        return subjects.result(cut, METRICS[key], design.method, Work())

    def width(key):
        found = result(key)
        return 1 if found.low is None else found.high - found.low

    if design.question == "compare":
        rival = cut_of("b", sample, scores[1])
        (found,) = subjects.differences(rival, [cut], METRICS[design.metric], design.method, Work())
        return [found.p is not None and found.p < 1 - design.method.confidence and found.value > 0]
    if design.question == "target":
        return [(result(design.metric).low or 0) > design["target"]]
    if design.question == "precision":
        return [width(design.metric)]
    return [
        *map(width, ("observed_expected", "calibration_slope", "roc_auc")),
        width("net_benefit") / design["prevalence"],
    ]


def simulate(question, metric, figures, studies):
    """The plan; and for each of its promises, the promise, the mean that was reached and its standard error."""
    plan, rng = cutline.plan(question, metric=metric, **figures), np.random.default_rng(1)
    found = np.array([one_study(plan, rng) for _ in range(studies)], dtype=float)
    names = ["oe_width", "slope_width", "width", "benefit_width"][: len(plan.criteria)]
    found = found[:, : len(names) or 1]
    promised = [plan.design[name] for name in names] if question == "validate" else [plan.goal]
    return plan, np.array(promised), found.mean(axis=0), found.std(axis=0) / studies**0.5


if __name__ == "__main__":
    for question, metric, figures in DESIGNS:
        plan, *columns, _ = simulate(question, metric, figures, int(sys.argv[1]) if sys.argv[1:] else 2000)
        typed = ", ".join(
            f"{name} {value}" for name, value in figures.items() if "width" not in name and name != "power"
        )
        cells = [", ".join(f"{value:.3f}" for value in column) for column in columns]
        print(f"| `{question}` | `{metric}` | {typed} | {plan.cases:,} | {' | '.join(cells)} |", flush=True)
