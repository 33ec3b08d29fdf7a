"""A wide set of setups on all tasks, whose output `tests/core/frozen.json` holds.

python -m support.setups > tests/core/frozen.json    records it again, with `tests` on the path
"""

import json

import numpy as np
import pandas as pd

import cutline
from support.tables import CLASSES, columns_for, graded, measured, study


def _with_extras(table):
    """Adds IDs that repeat, counts, a group, an age and a side."""
    random, n = np.random.default_rng(1), len(table)
    return table.assign(
        household=random.integers(n // 2, size=n),
        copies=random.integers(4, size=n),
        site=random.choice(["North", "South", "East"], n, p=[0.55, 0.4, 0.05]),
        age=random.integers(20, 90, n),
        side=random.choice(["train", "test"], n, p=[0.7, 0.3]),
    )


def _setups():
    risks = _with_extras(study(240, strengths=(1.5, 1.0, 2.0)))
    markers = _with_extras(study(200, risks=False, places=0, seed=2))
    holes = risks.assign(a=risks.a.mask(risks.index % 7 == 0), y=risks.y.mask(risks.index % 50 == 3))
    labels = risks.assign(a=(risks.a > 0.5).astype(int), b=(risks.b > 0.4).astype(int))
    two = {"score": ["a", "b"]}
    yield "risks", risks, {"score": ["a", "b", "c"], "baseline": True, "reference": "b"}
    yield "options", risks, two | {"partial": "specificity=0.8", "prevalence": 0.02, "beta": 2, "confidence": 0.9}
    yield "peers", risks, {"score": "a", "auc_interval": "plain", "proportion_interval": "exact", "threshold": 0.3}
    yield "rare", study(400, 0.03), two
    yield "one class", risks[risks.y == 0], {"score": "a"}
    yield "perfect", risks.assign(a=risks.y * 0.5 + risks.a / 3), two
    yield "holes", holes, two
    yield "labels", labels, {"predicted": ["a", "b"], "score": "c"}
    yield "markers", markers, two | {"lower_is_positive": "b"}
    yield "counts", risks, two | {"count": "copies"}
    yield "IDs", risks, two | {"id": "household"}
    yield "zones", risks, {"score": "a", "rule_out": 0.2, "rule_in": 0.7}
    yield "groups", risks, two | {"group": "site", "metric": ["n", "tp", "roc_auc", "sensitivity", "f1", "brier"]}
    yield "ages", markers, {"score": "a", "group": "age", "cut": [50, 70], "metric": ["n", "roc_auc", "ppv"]}
    yield "held out", markers, two | {"split": "side=test", "choose": "sensitivity=0.9"}
    yield "new file", risks, {"score": "a", "validate": study(90, seed=5), "threshold": 0.4, "in_advance": True}
    brief = {"metric": ["threshold", "tp", "fp", "sensitivity", "specificity", "sensitivity_out_of_bag"]}
    for rule in ("youden", "mcc", "f-beta", "cost", "specificity=0.9", "ppv=0.6", "top=40", "assured-sensitivity=0.8"):
        yield rule, risks, two | brief | {"choose": rule, "cost_ratio": 4}
    for link in ("value", "sensitivity", "specificity", "flagged"):
        yield f"link {link}", markers, two | brief | {"link": link}

    classes = _with_extras(graded())
    both = {"task": "multiclass", "class_scores": columns_for(), "predicted": "b"}
    yield "classes", classes, both | {"class_order": CLASSES, "baseline": True}
    yield (
        "classes, two scored",
        classes.join(graded(strength=1)[columns_for()].add_prefix("q")),
        {
            "task": "multiclass",
            "class_scores": [columns_for(), [f"q{name}" for name in columns_for()]],
        },
    )
    overall = {"metric": ["n", "accuracy", "balanced_accuracy", "f1_macro", "kappa", "mcc", "roc_auc_hand_till"]}
    yield "classes, counted", classes, both | overall | {"count": "copies", "group": "site"}
    yield "classes, IDs", classes, both | overall | {"id": "household"}
    yield "one class of several", classes, both | {"positive": "severe", "metric": ["tp", "roc_auc", "kappa"]}

    values, predicted = _with_extras(measured()), {"task": "regression", "predicted": ["a", "b"]}
    yield "values", values, predicted | {"baseline": True}
    yield "values, counted", values, predicted | {"count": "copies", "group": "site"}
    yield "values, IDs", values, predicted | {"id": "household"}
    yield "values, outliers", values.assign(a=values.a + 200 * (values.index % 70 == 0)), predicted
    yield "limit", values, predicted | {"limit": "<20"}


SETUPS = {name: (table, options) for name, table, options in _setups()}
WHICH = ("model", "metric", "versus", "group", "zone", "class")


def output_of(name):
    """The notes, and for each result: its value, limits and p."""
    table, options = SETUPS[name]
    results = cutline.evaluate(table, truth="y", **options)
    return {
        "notes": results.attrs["notes"],
        "results": {
            "|".join(row[key] for key in WHICH if not pd.isna(row[key])): [
                None if pd.isna(row[key]) else float(f"{row[key]:.11g}") for key in ("value", "low", "high", "p")
            ]
            for _, row in results.iterrows()
        },
    }


if __name__ == "__main__":
    print(json.dumps({name: output_of(name) for name in SETUPS}, ensure_ascii=False).replace("], ", "],\n"))
