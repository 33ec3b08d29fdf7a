"""The Threshold page, worked with real mouse and key events and held against counts made by brute force."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from sklearn.metrics import roc_auc_score

from support import driver
from support.driver import choose, click, drag, drag_line, find, pixel, shown_matrix, shown_threshold, texts, type_into
from support.tables import counted_by_hand, study

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def attainable(table, lower=False):
    cuts = np.sort(table.a.unique())
    return [
        counted_by_hand(table.y, table.a, cut, lower) for cut in ([-np.inf, *cuts] if lower else [np.inf, *cuts[::-1]])
    ]


def fpr(m):
    return m["fp"] / (m["fp"] + m["tn"])


def recall(m):
    return m["tp"] / (m["tp"] + m["fn"])


def precision(m):
    return m["tp"] / max(m["tp"] + m["fp"], 1)


def best(points, plot, line, at):
    if (plot, line) == ("roc_plot", "vertical"):
        return min(points, key=lambda m: (abs(fpr(m) - at), -m["tp"]))
    if (plot, line) == ("pr_plot", "horizontal"):
        return max((m for m in points if precision(m) >= at), key=lambda m: (m["tp"], -m["fp"]))
    return min(points, key=lambda m: (abs(recall(m) - at), m["fp"]))


def assert_all_views_show(window, table, expected, lower=False):
    roc, pr = find(window, "roc_plot"), find(window, "pr_plot")
    assert shown_matrix(window) == expected == counted_by_hand(table.y, table.a, shown_threshold(window), lower)
    assert (roc.vertical.value(), roc.horizontal.value()) == pytest.approx((fpr(expected), recall(expected)))
    assert pr.vertical.value() == pytest.approx(recall(expected))
    if expected["tp"]:
        assert pr.horizontal.value() == pytest.approx(precision(expected))
    assert texts(find(window, "metrics"))[0][3] == f"{expected['tp']} of {table.y.sum()}"


LINES = [(plot, line) for plot in ("roc_plot", "pr_plot") for line in ("vertical", "horizontal")]


@pytest.mark.parametrize(("name", "line"), LINES)
@pytest.mark.parametrize("lower", [False, True])
def test_each_line_drags_to_the_best_attainable_point(window, show, name, line, lower):
    table = study(90, places=2)
    table = show(table.assign(a=(1 - table.a).round(2)) if lower else table, lower_is_positive=["a"] if lower else [])
    plot = find(window, name)
    for target in (0.83, 0.41, 0.62):
        end = drag_line(plot, getattr(plot, line), target, release=False)
        at = plot.view.mapSceneToView(plot.mapToScene(end))
        near = [(at.x() if line == "vertical" else at.y()) + slack for slack in (-0.004, 0, 0.004)]  # one pixel
        during = shown_matrix(window)
        assert during in [best(attainable(table, lower), name, line, value) for value in near]
        assert_all_views_show(window, table, during, lower)
        driver.let_go(plot, end)
        assert_all_views_show(window, table, during, lower)
    assert "by hand" in find(window, "threshold_origin").text()


@pytest.mark.parametrize(("name", "line"), LINES)
def test_each_line_reaches_both_ends(window, show, name, line):
    table, plot = show(study(90)), find(window, name)
    ends = []
    for beyond in (1.08, -0.08):
        drag_line(plot, getattr(plot, line), beyond)
        ends.append(shown_matrix(window))
        assert_all_views_show(window, table, ends[-1])
    assert sorted(m["tp"] + m["fp"] for m in ends) == [0, 90]


@pytest.mark.parametrize(("name", "place"), [("roc_plot", (fpr, recall)), ("pr_plot", (recall, precision))])
def test_the_point_drags_and_a_click_on_the_curve_jumps(window, show, name, place):
    table, plot = show(study(40)), find(window, name)
    first, second = attainable(table)[28], attainable(table)[5]
    beside_the_centre = pixel(plot, plot.vertical.value(), plot.horizontal.value()) + QPoint(-6, 5)
    drag(plot, beside_the_centre, pixel(plot, *(f(first) for f in place)))
    assert_all_views_show(window, table, first)
    QTest.mouseClick(plot.viewport(), driver.LEFT, pos=pixel(plot, *(f(second) for f in place)))
    assert_all_views_show(window, table, second)
    QTest.mouseClick(plot.viewport(), driver.LEFT, pos=pixel(plot, 0.8, 0.03))
    assert_all_views_show(window, table, second)


def test_the_score_line_drags_in_the_scores_own_units(window, show):
    table, plot = show(study(300, places=0, risks=False)), find(window, "score_plot")
    drag_line(plot, line := plot.gripped("threshold"), 7.5)
    assert shown_threshold(window) == line.value() == 8
    assert_all_views_show(window, table, counted_by_hand(table.y, table.a, 7.5))


def test_escape_cancels_a_drag_and_a_whole_drag_is_one_undo(window, show):
    table, plot = show(study()), find(window, "roc_plot")
    at_first = counted_by_hand(table.y, table.a, 0.5)
    end = drag_line(plot, plot.vertical, 0.7, release=False)
    assert shown_matrix(window) != at_first
    QTest.keyClick(plot, Key.Key_Escape)
    driver.move(plot, end + QPoint(20, 0))
    driver.let_go(plot, end)
    assert_all_views_show(window, table, at_first)
    assert not window.session.state.can_undo
    drag_line(plot, plot.vertical, 0.7)
    dragged = shown_matrix(window)
    QTest.keyClick(plot, Key.Key_Z, CONTROL)
    assert_all_views_show(window, table, at_first)
    assert find(window, "threshold_origin").text() == "The default, not chosen on these data."
    QTest.keyClick(plot, Key.Key_Y, CONTROL)
    assert_all_views_show(window, table, dragged)


def test_arrow_keys_step_one_observed_score(window, show):
    table = show(study(60, places=1))
    points = attainable(table)
    at = points.index(shown_matrix(window))
    for name, key, step in (
        ("roc_plot", Key.Key_Right, 1),
        ("pr_plot", Key.Key_Left, -1),
        ("score_plot", Key.Key_Right, -1),
        ("threshold", Key.Key_Down, 1),
    ):
        QTest.keyClick(find(window, name), key)
        assert_all_views_show(window, table, points[at := at + step])
    for key, end in ((Key.Key_End, points[-1]), (Key.Key_Right, points[-1]), (Key.Key_Home, points[0])):
        QTest.keyClick(find(window, "roc_plot"), key)
        assert_all_views_show(window, table, end)


@pytest.mark.parametrize(("typed", "value"), [("0.412380", 0.41238), ("0,3", 0.3), ("14.3%", 0.143), ("250", 250)])
def test_a_typed_threshold_is_kept_as_typed(window, show, typed, value):
    table, field = show(study()), find(window, "threshold")
    type_into(field, typed)
    assert (field.text(), shown_matrix(window)) == (typed.replace(",", "."), counted_by_hand(table.y, table.a, value))
    assert find(window, "threshold_origin").text() == "Given by the user."
    QTest.keyClick(field, Key.Key_Z, CONTROL)
    assert field.text() == "0.5"


def test_a_value_typed_after_exploring_is_not_in_advance_until_the_user_says_so(window, show):
    show(study())
    QTest.keyClick(find(window, "roc_plot"), Key.Key_Right)
    type_into(find(window, "threshold"), "0.3")
    assert "by hand" in find(window, "threshold_origin").text()
    click(find(window, "in_advance"))
    assert find(window, "threshold_origin").text() == "Specified in advance."


def test_text_that_is_no_number_changes_nothing_and_says_so(window, show):
    table = show(study())
    type_into(find(window, "threshold"), "<b>high")
    assert find(window, "threshold_problem").text() == '"<b>high" is not a number. The threshold is still 0.5.'
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.5)


def test_zooming_draws_finer_still_drags_and_has_a_way_back(window, show):
    table, plot = show(study(30_000), resamples=0), find(window, "roc_plot")
    at = QPointF(pixel(plot, plot.vertical.value(), plot.horizontal.value()))
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(
        plot.viewport(), QWheelEvent(at, plot.viewport().mapToGlobal(at), QPoint(), QPoint(0, 1200), *none)
    )
    (left, right), (bottom, top) = plot.view.viewRange()
    assert right - left < 0.1
    x = max((item.getData()[0] for item in plot.items() if hasattr(item, "getData")), key=len)
    assert ((x > left) & (x < right)).sum() > 500
    target, y = left + 0.9 * (right - left), bottom + 0.1 * (top - bottom)
    drag(plot, pixel(plot, plot.vertical.value(), y), pixel(plot, target, y))
    assert fpr(shown_matrix(window)) == pytest.approx(target, abs=(right - left) / 100)
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, shown_threshold(window))
    click(plot.reset_button)
    assert plot.view.viewRange()[0] == pytest.approx([-0.04, 1.04])
    assert not plot.reset_button.isVisible()


def test_the_matrix_has_class_names_totals_and_percentages(window, settle):
    click(find(window, "sample_synthetic_screening"))
    settle()
    matrix = find(window, "confusion_matrix")
    assert texts(matrix) == [
        ["Cancer", "85", "15", "100"],
        ["No cancer", "200", "9,700", "9,900"],
        ["Total", "285", "9,715", "10,000"],
    ]
    sentence = "Of 1,000 cases like these, 10 are Cancer: about 9 are found (plausibly 8 to 9) and 1 missed."
    assert find(window, "sentence").text().startswith(sentence)
    choose(find(window, "matrix_mode"), "% of each row")
    assert texts(matrix)[0] == ["Cancer", "85.0%", "15.0%", "100.0%"]
    choose(find(window, "matrix_mode"), "% of each column")
    assert [row[1] for row in texts(matrix)] == ["29.8%", "70.2%", "100.0%"]


def test_hovering_a_metric_fills_in_its_formula(window, show):
    table, metrics = show(study()), find(window, "metrics")
    m, at = counted_by_hand(table.y, table.a, 0.5), metrics.visualRect(metrics.model().index(0, 1)).center()
    QApplication.sendEvent(
        metrics.viewport(), QHelpEvent(QHelpEvent.Type.ToolTip, at, metrics.viewport().mapToGlobal(at))
    )
    assert f"TP / (TP + FN) = {m['tp']} / ({m['tp']} + {m['fn']}) = {recall(m):.1%}" in QToolTip.text()
    assert "Wilson" in QToolTip.text()
    QToolTip.hideText()


def test_notes_apply_and_the_offered_flip_can_be_undone(window, show):
    table = show(study(400, 0.04, strengths=(-1.5,)))
    notes = " ".join(note.text for note in find(window, "notes").notes)
    assert all(words in notes for words in ("below 0.5", "are rare", "no answer is firm", "no better than always"))
    click(find(window, "flip"))
    assert f"{roc_auc_score(table.y, -table.a):.3f}" in find(window, "models").item(0).text()
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.5, lower=True)
    QTest.keyClick(window, Key.Key_Z, CONTROL)
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.5)
    show(study())
    assert find(window, "sentence").text()
    assert find(window, "notes").notes == []


def test_scores_said_not_to_be_risks_start_at_youden(window, show):
    table = show(study())
    click(find(window, "risks"))
    assert shown_matrix(window) == max(attainable(table), key=lambda m: recall(m) - fpr(m))


def test_one_class_and_predicted_labels_show_their_matrix_without_lines(window, show):
    table = show(study().assign(y=0))
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.5)
    assert not find(window, "roc_plot").vertical.isVisible()
    table = show(study().assign(a=lambda table: (table.a > 0.4) * 1), score=[], predicted="a")
    QTest.keyClick(find(window, "roc_plot"), Key.Key_Right)
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 1)
    assert not find(window, "pr_plot").horizontal.isVisible()
