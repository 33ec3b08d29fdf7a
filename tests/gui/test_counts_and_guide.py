"""Typing in a table of counts, and the guide to the metrics."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn import metrics

from cutline.tasks.registry import TASKS
from support.driver import click, dialog_of, find, menu, shown_matrix, texts, type_into
from support.tables import measured, study


def values_in(window, name):
    return {row[0]: row[1] for row in texts(find(window, name))}


def test_a_two_by_two_table_gives_its_metrics_as_it_is_typed(window, settle):
    click(find(window, "type_counts"))
    dialog = dialog_of(window, "counts_dialog")
    assert not dialog.confirm.isEnabled()
    for text in ("85", "15", "200", "9,700"):
        QTest.keyClicks(dialog.focusWidget(), text)
        QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
    shown = values_in(dialog, "counts_metrics")
    keys = "PPV (precision)", "Sensitivity (recall)", "F1", "Accuracy"
    assert [shown[key] for key in keys] == ["29.82%", "85.00%", "0.442", "97.85%"]  # F1 is 170 / 385 = 0.4416
    assert "ROC AUC" not in shown
    click(find(dialog, "swap"))
    assert values_in(dialog, "counts_metrics")["PPV (precision)"] == "85.00%"
    click(dialog.confirm)
    settle()
    assert shown_matrix(window) == {"tp": 85, "fn": 200, "fp": 15, "tn": 9700}


def test_a_pasted_block_grows_the_table(qtbot, window):
    click(find(window, "type_counts"))
    counts = np.array([[30, 5, 0], [4, 20, 6], [1, 3, 9]])
    QGuiApplication.clipboard().setText("\n".join("\t".join(map(str, row)) for row in counts))
    QTest.keyClick(find(window, "count:0,0"), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(lambda: find(window, "class_count").value() == 3)
    qtbot.waitUntil(dialog_of(window, "counts_dialog").ordered.isVisible)
    click(find(window, "ordered"))
    true, said = (axis.ravel().repeat(counts.ravel()) for axis in np.indices((3, 3)))
    kappa = metrics.cohen_kappa_score(true, said, weights="quadratic")
    assert values_in(window, "counts_metrics")["Weighted kappa (quadratic)"] == f"{kappa:.3f}"
    assert texts(find(window, "counts_classes"))[2][:3] == ["Class 3", "13", f"{9 / 13:.1%}"]


def test_a_name_stays_with_its_row_when_a_class_is_added(window):
    click(find(window, "type_counts"))
    type_into(find(window, "class_name:1"), "Healthy")
    type_into(find(window, "count:1,1"), "40")
    QTest.keyClick(find(window, "class_count"), Qt.Key.Key_Up)
    assert [row[:2] for row in texts(find(window, "counts_classes"))] == [["Healthy", "40"]]


@pytest.mark.parametrize(
    ("field", "text", "words"), [("count:1,1", "2.5", "not a count"), ("class_name:1", "positive", "name of its own")]
)
def test_a_slip_shows_no_numbers(window, field, text, words):
    click(find(window, "type_counts"))
    type_into(find(window, "count:0,0"), "10")
    type_into(find(window, field), text)
    assert words in find(window, "counts_message").text()
    assert texts(find(window, "counts_metrics")) == [["They appear once the counts are valid."]]


def test_the_guide_explains_every_metric_of_every_task(window):
    menu(window, "Guide to the metrics")
    for at, task in enumerate(TASKS.values()):
        find(window, "guide_task").setCurrentIndex(at)
        for row, metric in enumerate(task.metrics.values()):
            find(window, "guide_metrics").setCurrentRow(row)
            text = find(window, "guide_text").toPlainText()
            for part in (metric.meaning, metric.formula, metric.span, metric.use, metric.limits):
                assert part
                assert part in text


@pytest.mark.parametrize(
    ("prevalence", "concern", "first"),
    [
        (0.5, 0, "Sensitivity (recall)"),
        (0.5, 1, "PPV (precision)"),
        (0.5, 2, "F-beta"),
        (0.5, 4, "Accuracy"),
        (0.2, 4, "MCC (Matthews)"),
        (0.5, 5, "ROC AUC"),
        (0.04, 5, "Average precision"),
        (0.3, 6, "Net benefit"),
    ],
)
def test_the_advice_follows_the_costs_and_the_balance_and_sets_the_leading_metrics(
    window, show, settle, page, prevalence, concern, first
):
    table = show(study(400, prevalence), resamples=0)
    menu(window, "Which metric should I use?")
    click(find(window, f"concern:{concern}"))
    assert f"{table.y.mean() + 1e-9:.1%}" in find(window, "guide_data").text()
    click(find(window, "take_advice"))
    settle()
    assert texts(find(window, "metrics"))[0][0] == first
    if first == "F-beta":
        assert values_in(window, "metrics")[first] == f"{metrics.fbeta_score(table.y, table.a >= 0.5, beta=2):.3f}"
    page("Compare")
    assert find(window, "verdict_metric").currentText() == first


def test_for_values_the_advice_knows_of_outliers(window, show, settle):
    show(measured().assign(a=lambda t: t.a + 200 * (t.index < 2)), task="regression", resamples=0)
    menu(window, "Which metric should I use?")
    assert "outliers drive the RMSE" in find(window, "guide_data").text()
    click(find(window, "concern:1"))
    click(find(window, "take_advice"))
    settle()
    assert texts(find(window, "error_metrics"))[0][0] == "MAE"
