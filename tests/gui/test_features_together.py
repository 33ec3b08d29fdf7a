"""Weights, follow-up, IDs, folds, a filter and added models together: in the window, its project and its report."""

import os
from itertools import compress, product

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cutline.exhibits.report import build_report
from cutline.work import Work
from support.driver import drag_line, find, menu, shown_threshold, texts
from support.tables import study

HORIZON, ROWS = 60, 240
FEATURES = {
    "weights": {"weight": "share"},
    "follow-up": {"time": "days", "horizon": HORIZON},
    "IDs": {"id": "person"},
    "folds": {"fold": "part"},
    "filter": {"where": "age>=25"},
    "added": {"either": "a,b", "combine": "a,b"},
}
# Any two features meet in these with both on, and with either one alone.
PAIRWISE = ["111111", "111000", "100110", "010101", "001011"]
CHOSEN = ["".join(one) for one in product("01", repeat=len(FEATURES))] if os.environ.get("CUTLINE_FUZZ") else PAIRWISE


def cases():
    random, person = np.random.default_rng(3), np.arange(ROWS) // 2
    return study(ROWS, 0.4, places=3).assign(
        share=random.uniform(1, 6, ROWS).round(2),
        days=random.integers(1, 120, ROWS),
        person=person,
        part=person % 4,
        age=random.integers(18, 80, ROWS),
    )


def by_hand(table, features):
    """The rows in use, each with whether it is positive and what it counts for."""
    own = table[table.age >= 25] if "filter" in features else table
    mass = own.share if "weights" in features else own.share * 0 + 1
    if "follow-up" not in features:
        return own.assign(positive=own.y == 1, mass=mass)
    followed = np.ones(len(own))
    for day in range(HORIZON):  # Kaplan-Meier for staying uncensored, with events first at a tie
        lost = mass[(own.days == day) & (own.y == 0)].sum()
        followed[own.days > day] *= 1 - lost / (lost + mass[own.days > day].sum())
    is_known = (own.y == 1) | (own.days >= HORIZON)
    return own.assign(positive=(own.y == 1) & (own.days <= HORIZON), mass=is_known * mass / followed)


def cells(own, flagged):
    return [own.mass[(own.positive == truth) & (flagged == flag)].sum() for truth in (1, 0) for flag in (1, 0)]


def shown_cells(window):
    return [float(text.replace(",", "")) for row in texts(find(window, "confusion_matrix"))[:2] for text in row[1:3]]


@pytest.mark.parametrize("chosen", CHOSEN, ids=lambda chosen: "+".join(compress(FEATURES, map(int, chosen))))
def test_a_drag_gives_the_counts_by_hand_and_they_last(window, show, settle, save, tmp_path, chosen):
    features = list(compress(FEATURES, map(int, chosen)))
    options = {name: value for feature in features for name, value in FEATURES[feature].items()}
    unused = [name for name in ("person", "days", "share") if name not in options.values()]
    own = by_hand(show(cases(), resamples=0, as_is=unused, **options), features)
    plot = find(window, "roc_plot")
    drag_line(plot, plot.vertical, 0.35)
    settle()
    threshold, state = shown_threshold(window), window.session.state
    flags = {"a": own.a >= threshold}
    if "added" in features:
        flags["a or b"] = flags["a"] | (own.b >= state.study.cuts["b"].value)
    assert 0.2 < np.average(flags["a"][~own.positive], weights=own.mass[~own.positive]) < 0.5

    save("study.cutline")
    for is_reopened in (False, True):
        if is_reopened:
            menu(window, "Close")
            window.session.opener.open_paths([tmp_path / "study.cutline"])
        for name, flagged in flags.items():
            settle()
            state.activate(name)
            assert shown_cells(window) == pytest.approx(cells(own, flagged), abs=0.51)

    first = {}
    for estimate in (one for sheet in build_report(state.study, Work()).sheets for one in sheet.estimates):
        if estimate.result.versus is None and estimate.result.group is None:
            first.setdefault((estimate.result.model, estimate.metric.key), estimate.result.value)
    assert first["a", "roc_auc"] == pytest.approx(roc_auc_score(own.positive, own.a, sample_weight=own.mass))
    for name, flagged in flags.items():
        tp, fn, fp, _ = cells(own, flagged)
        assert (first[name, "sensitivity"], first[name, "ppv"]) == pytest.approx((tp / (tp + fn), tp / (tp + fp)))
