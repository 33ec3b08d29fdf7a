"""Weights, a prevalence and censoring on the pages of a yes-or-no question."""

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, precision_score

from support.driver import click, click_cell, drag_line, find, shown_threshold, texts, type_into
from support.tables import study


@pytest.mark.parametrize("plot", ["roc_plot", "pr_plot"])
def test_dragging_moves_the_weighted_matrix(window, show, plot):
    table = study(300, places=3)
    table = show(table.assign(share=np.random.default_rng(0).uniform(1, 10, 300) / 1650), weight="share")
    plot = find(window, plot)
    drag_line(plot, plot.vertical, 0.6)
    (_, tp, fn, _), (_, fp, tn, _), _ = texts(find(window, "confusion_matrix"))
    sums = table.groupby([table.y == 0, table.a < shown_threshold(window)]).share.sum()
    assert [float(text) for text in (tp, fn, fp, tn)] == pytest.approx(sums.tolist(), abs=6e-4)
    assert plot.vertical.value() == pytest.approx(0.6, abs=0.03)


def test_a_prevalence_steers_a_rule_and_can_reweigh_everything(window, show, page, settle):
    table = show(study(400, 0.5, places=2), choose="cost", cost_ratio=9)
    page("In practice")
    type_into(find(window, "prevalence").field, "2%")
    settle()
    weights = np.where(table.y, 0.02 / table.y.mean(), 0.98 / (1 - table.y.mean()))

    def cost(threshold):
        return weights @ np.where(table.y, 9 * (table.a < threshold), table.a >= threshold)

    assert cost(shown_threshold(window)) == pytest.approx(min(map(cost, [*table.a.unique(), 2])))
    click(find(window, "reweigh"))
    page("Threshold")
    assert "weighted to 2.0%" in find(window, "positive_class").text()
    ppv = precision_score(table.y, table.a >= shown_threshold(window), sample_weight=weights)
    assert ["PPV (precision)", f"{ppv:.1%}"] in [row[:2] for row in texts(find(window, "metrics"))]


def test_the_margin_lists_the_censored_cases(window, show, settle):
    table = study(200, places=3)
    table = show(table.assign(days=np.random.default_rng(0).integers(1, 100, 200)), time="days", horizon=50)
    click_cell(find(window, "confusion_matrix"), 3, 1)
    settle()
    rows = texts(find(window, "cases"))
    assert len(rows) == ((table.y == 0) & (table.days < 50) & (table.a >= 0.5)).sum()
    assert all("Censored, flagged" in row for row in rows)


def test_a_rare_outcome_keeps_two_digits_of_its_brier_score_and_a_lone_note_has_room(window, show, page):
    table = study(600, 0.3).assign(a=lambda own: own.a / 200, share=lambda own: np.where(own.y, 1, 150))
    show(table, score="a", weight="share", resamples=0, threshold=0.002)
    page("Calibration && benefit")
    brier = brier_score_loss(table.y, table.a, sample_weight=table.share)
    assert f"{brier:.4f}" in texts(find(window, "risk_metrics"))[0]
    page("Compare")
    notes = window.session.workspace.page.comparison.notes
    assert notes.visibleRegion().boundingRect().height() >= notes.heightForWidth(notes.width()) > 10
