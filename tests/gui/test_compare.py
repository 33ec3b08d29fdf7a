"""The Compare, Subgroups and Cases pages."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QGraphicsPolygonItem
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar

from support import driver
from support.driver import (
    choose,
    click,
    click_cell,
    dialog_of,
    drag,
    drag_line,
    find,
    pixel,
    texts,
    tick,
    type_into,
)
from support.shown import drawn
from support.tables import Results, counted_by_hand, study

TABLE = study(240, strengths=(2, 0.7, 1.9))


def columns_shown(window):
    """Each model's threshold and matrix."""
    names, conditions, top, bottom = (row[1:] for row in texts(find(window, "compare_matrices")))
    cells = zip(names[::2], conditions[::2], top[::2], bottom[::2], top[1::2], bottom[1::2], strict=True)
    return {
        name: (text, dict(zip(("tp", "fp", "fn", "tn"), map(int, counts), strict=True)))
        for name, text, *counts in cells
    }


def checked_columns(window, table):
    shown = {name: (float(text[2:]), matrix) for name, (text, matrix) in columns_shown(window).items()}
    for name, (threshold, matrix) in shown.items():
        assert matrix == counted_by_hand(table.y, table[name], threshold)
    return shown


def test_risks_are_linked_by_value_and_drag_together(window, show, page):
    show(TABLE)
    page("Compare")
    plot = find(window, "compare_pr_plot")
    drag_line(plot, plot.vertical, 0.95)
    (threshold,) = {threshold for threshold, _ in checked_columns(window, TABLE).values()}
    assert threshold < 0.4
    aucs = next(row for row in texts(find(window, "compare_metrics")) if row[0] == "ROC AUC")
    assert aucs[1:] == [f"{roc_auc_score(TABLE.y, TABLE[name]):.3f}" for name in "abc"]


def test_other_scores_keep_their_own_thresholds_and_any_point_drags(window, show, page):
    table = show(study(240, strengths=(2, 0.7), risks=False))
    page("Compare")
    before, plot = checked_columns(window, table), find(window, "compare_roc_plot")
    m = before["b"][1]
    drag(plot, pixel(plot, m["fp"] / (m["fp"] + m["tn"]), m["tp"] / (m["tp"] + m["fn"])), pixel(plot, 0.9, 0.95))
    after = checked_columns(window, table)
    assert after["a"] == before["a"]
    assert after["b"][1]["fp"] > 0.8 * (table.y == 0).sum()


@pytest.mark.parametrize(
    ("link", "held"),
    [
        ("Same sensitivity", lambda m: m["tp"]),
        ("Same specificity", lambda m: m["tn"]),
        ("Same number", lambda m: m["tp"] + m["fp"]),
    ],
)
def test_linked_thresholds_follow_a_drag_and_stay_when_unlinked(window, show, page, link, held):
    show(TABLE)
    page("Compare")
    choose(find(window, "link"), link)
    plot = find(window, "compare_roc_plot")
    drag_line(plot, plot.vertical, 0.55)
    linked = checked_columns(window, TABLE)
    assert len({held(matrix) for _, matrix in linked.values()}) == 1
    assert len({threshold for threshold, _ in linked.values()}) == 3
    choose(find(window, "link"), "Each")
    assert checked_columns(window, TABLE) == linked


def test_the_baseline_is_a_column(window, show, page):
    show(TABLE)
    page("Compare")
    click(find(window, "baseline"))
    assert columns_shown(window)["Always Negative"][1] == counted_by_hand(TABLE.y, TABLE.a, np.inf)


def test_hiding_a_model_brings_back_the_rows_that_only_it_lacked(window, show, page):
    table = show(TABLE.assign(c=TABLE.c.where(TABLE.index >= 40)))
    page("Compare")
    assert list(checked_columns(window, table[40:])) == ["a", "b", "c"]
    tick(find(window, "models"), 2)
    assert list(checked_columns(window, table)) == ["a", "b"]
    tick(find(window, "models"), 0)
    tick(find(window, "models"), 1)
    assert list(checked_columns(window, table)) == ["b"]


def test_differences_and_the_verdict_against_a_chosen_reference(window, show, page, settle):
    show(TABLE)
    page("Compare", "Differences")
    assert "b does worse than a; these data cannot tell c apart from a" in find(window, "verdict").text()
    choose(find(window, "reference"), "b")
    settle()
    assert "a and c do better than b" in find(window, "verdict").text()
    expected = Results(TABLE, score=list("abc"), reference="b")("roc_auc", "a", "b")
    row = ["ROC AUC", "a", f"{expected.value:+.3f}", f"{expected.low:+.3f} to {expected.high:+.3f}"]
    assert texts(find(window, "differences"))[0][:4] == row
    assert find(window, "differences").cells[0][5].interval.low == expected.low


def test_a_dragged_threshold_gets_no_p_and_no_verdict(window, show, page, settle):
    table = show(TABLE[["y", "a", "c"]])
    page("Compare", "Differences")
    choose(find(window, "verdict_metric"), "Sensitivity")
    settle()
    found = [table[name][table.y == 1] >= 0.5 for name in "ac"]
    p = mcnemar([[0, (found[0] & ~found[1]).sum()], [(found[1] & ~found[0]).sum(), 0]]).pvalue
    assert texts(find(window, "differences"))[0][4] == f"{p:.3f}"
    plot = find(window, "compare_roc_plot")
    drag_line(plot, plot.vertical, 0.5)
    settle()
    tests = {row[0]: row[4] for row in texts(find(window, "differences"))}
    assert tests["Sensitivity (recall)"] == tests["PPV (precision)"] == "exploratory"
    assert float(tests["ROC AUC"]) > 0
    assert "no verdict" in find(window, "verdict").text()


def listed_rows(window):
    return [int(row[0]) - 2 for row in texts(find(window, "cases"))]


def test_a_disagreement_cell_lists_its_cases(window, show, page, settle):
    show(TABLE)
    page("Compare", "Where they disagree")
    only_a = TABLE[(TABLE.y == 1) & (TABLE.a >= 0.5) & (TABLE.b < 0.5)]
    assert texts(find(window, "disagreements"))[0][3] == str(len(only_a))
    click_cell(find(window, "disagreements"), 0, 3)
    settle()
    assert listed_rows(window) == list(only_a.sort_values("b").index)


def test_a_matrix_cell_lists_its_cases_which_follow_the_threshold_sort_search_and_copy(window, show, settle):
    table = show(TABLE.assign(id=[f"={at:03}" for at in range(240)]), id="id")
    click_cell(find(window, "confusion_matrix"), 1, 1)
    settle()
    alarms = table[(table.y == 0) & (table.a >= 0.5)].sort_values("a", ascending=False)
    assert listed_rows(window) == list(alarms.index)
    worst = alarms.iloc[0]
    assert texts(find(window, "cases"))[0][1:] == [worst.id, "0", "False alarm", *map(str, worst[["a", "b", "c"]])]
    type_into(find(window, "threshold"), "0.3")
    alarms = table[(table.y == 0) & (table.a >= 0.3)]
    header = find(window, "cases").horizontalHeader()
    QTest.mouseClick(header.viewport(), driver.LEFT, pos=QPoint(header.sectionViewportPosition(5) + 30, 8))
    assert listed_rows(window) == list(alarms.sort_values("b").index)
    QTest.keyClicks(find(window, "case_search"), wanted := alarms.id.iloc[7])
    assert listed_rows(window) == [alarms.index[7]]
    find(window, "cases").setFocus()
    QTest.keyClick(find(window, "cases"), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    heading, row = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    assert (heading[:2], row[1]) == (["File row", "id"], f"'{wanted}")


def test_subgroups_by_label_and_by_cuts(window, show, page, settle):
    table = show(
        TABLE.assign(site=np.resize(["North"] * 9 + ["South"] * 10 + [None], 240), age=np.arange(240) % 60 + 20)
    )
    page("Subgroups")
    choose(find(window, "group_column"), "site")
    settle()
    grid = find(window, "subgroups")
    assert [row[0] for row in texts(grid)] == ["All cases", "North", "South", "(no value)"]
    north = table[table.site == "North"]
    m = counted_by_hand(north.y, north.a, 0.5)
    expected = [
        str(len(north)),
        str(north.y.sum()),
        f"{roc_auc_score(north.y, north.a):.3f}",
        f"{m['tp'] / north.y.sum():.1%}",
    ]
    assert texts(grid)[1][1:5] == expected
    assert [row[0].detail for row in grid.cells] == ["", "", "", "small group"]
    assert grid.cells[1][7].axis.reference == pytest.approx(roc_auc_score(table.y, table.a))
    choose(find(window, "group_column"), "age")
    type_into(find(window, "group_cuts"), "40, 65")
    settle()
    assert [row[:2] for row in texts(grid)[1:]] == [["< 40", "80"], ["40 to < 65", "100"], ["≥ 65", "60"]]
    tick(find(window, "models"), 2)
    click_cell(find(window, "models"), 1, 0)
    choose(find(window, "group_subject"), "Difference from a")
    settle()
    young = table[table.age < 40]
    assert texts(grid)[1][3] == f"{roc_auc_score(young.y, young.b) - roc_auc_score(young.y, young.a):+.3f}".replace(
        "-", "−"
    )


@pytest.mark.parametrize("axis", ["specificity", "sensitivity"])
def test_the_shaded_area_is_the_partial_auc(window, show, settle, axis):
    show(TABLE)
    plot = find(window, "roc_plot")
    (band,) = drawn(plot, QGraphicsPolygonItem)
    assert not band.polygon().isEmpty()
    next(action for action in find(window, "roc_options").menu().actions() if "Partial" in action.text()).trigger()
    dialog = dialog_of(window, "method_dialog")
    choose(find(dialog, "axis"), f"Over a range of {axis}")
    type_into(find(dialog, "low"), "120")
    assert "within 0 to 100" in dialog.problem.text()
    type_into(find(dialog, "low"), "70")
    settle()
    area = Results(TABLE, score="a", partial=f"{axis}=0.7", resamples=0)("partial_auc").value
    _, shaded = drawn(plot, QGraphicsPolygonItem)
    x, y = np.array([corner.toTuple() for corner in shaded.polygon()]).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(area)
    assert ["Partial AUC", f"{area:.3f}"] in [row[:2] for row in texts(find(window, "metrics"))]
