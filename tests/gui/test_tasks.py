"""Several classes and measured values in the window."""

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn import metrics

from cutline_gui.views.label import Label
from support import driver
from support.driver import choose, click, click_cell, click_tab, dialog_of, find, texts, type_into
from support.shown import drawn
from support.tables import CLASSES, Results, columns_for, counted_by_hand, graded, measured


def tabs(window):
    bar = find(window, "pages")
    return [bar.tabText(at) for at in range(bar.count())]


def by_name(window, name):
    return {row[0]: row[1:] for row in texts(find(window, name))}


def counts(window):
    return [[int(text.replace(",", "")) for text in row[1:-1]] for row in texts(find(window, "class_matrix"))[:-1]]


@pytest.fixture
def classes(show):
    table = show(graded().assign(site=np.resize(["N", "S"], 300)), task="multiclass", class_scores=columns_for())
    return table.assign(answer=table[columns_for()].idxmax(axis=1).str.removeprefix("p_"))


@pytest.fixture
def values(show):
    return show(measured().assign(site=np.resize(["N", "S"], 200)), task="regression")


@pytest.mark.parametrize(
    ("table", "kind", "models", "home"),
    [
        (graded().rename(columns={"y": "grade"}), "One of several", ["Probability model", "b"], "Classes"),
        (graded(3000).sort_values("y"), "One of several", ["Probability model", "b"], "Classes"),
        (
            measured().set_axis(["nitrate", "pred_a", "other"], axis=1).assign(sex=["f", "m"] * 100),
            "A measured",
            ["pred_a", "other"],
            "Errors",
        ),
    ],
)
def test_the_dialog_proposes_the_task_and_only_its_pages_are_shown(
    qtbot, window, settle, tmp_path, table, kind, models, home
):
    table.to_csv(tmp_path / "t.csv", index=False)
    window.session.opener.open_paths([tmp_path / "t.csv"])
    qtbot.waitUntil(lambda: bool((dialog := dialog_of(window, "columns_dialog")) and dialog.outcome.cohort))
    assert find(window, "task").currentText().startswith(kind)
    click(find(window, "confirm"))
    settle()
    assert list(window.session.state.study.subjects) == models
    assert tabs(window) == [home, "Compare", "Subgroups", "Cases", "New data"]


def test_the_task_can_be_changed_and_the_change_undone(qtbot, window, show, settle):
    table = show((measured() / 10).round(), task="regression")
    click(find(window, "columns"))
    choose(find(window, "task"), "One of several")
    qtbot.waitUntil(lambda: bool(dialog_of(window, "columns_dialog").outcome.cohort))
    click(find(window, "confirm"))
    settle()
    assert by_name(window, "class_metrics")["Accuracy"][0] == f"{(table.a == table.y).mean():.1%}"
    window.session.state.undo()
    assert tabs(window)[0] == "Errors"


def test_the_matrix_shows_counts_or_shares_and_a_cell_lists_its_cases(window, classes, settle):
    expected = metrics.confusion_matrix(classes.y, classes.answer)
    assert counts(window) == expected.tolist()
    wrong = expected * (1 - np.eye(4))
    assert int(texts(find(window, "confusions"))[0][2]) == wrong.max()
    choose(find(window, "class_matrix_mode"), "% of each row")
    assert texts(find(window, "class_matrix"))[1][3] == f"{expected[1, 2] / expected[1].sum():.1%}"
    click_cell(find(window, "class_matrix"), 1, 3)
    settle()
    rows = classes[(classes.y == "mild") & (classes.answer == "moderate")]
    assert {int(row[0]) for row in texts(find(window, "cases"))} == set(rows.index + 2)


def test_a_class_order_arranges_the_matrix_and_gives_the_weighted_kappa(window, classes, settle):
    assert "Weighted kappa (quadratic)" not in by_name(window, "class_metrics")
    click(find(window, "order_classes"))
    click(find(window, "down"))
    order = dialog_of(window, "classes_dialog").order
    click(find(window, "confirm"))
    settle()
    assert order == ("moderate", "mild", "severe", "critical")
    assert counts(window) == metrics.confusion_matrix(classes.y, classes.answer, labels=order).tolist()
    kappa = metrics.cohen_kappa_score(classes.y, classes.answer, labels=order, weights="quadratic")
    assert by_name(window, "class_metrics")["Weighted kappa (quadratic)"][0] == f"{kappa:.3f}"


def test_picking_a_class_opens_it_against_the_rest(window, classes, settle):
    click_cell(find(window, "each_class"), 3, 0)
    settle()
    assert "y = severe" in find(window, "positive_class").text()
    assert driver.shown_matrix(window) == counted_by_hand(classes.y == "severe", classes.p_severe, 0.5)
    driver.drag_line(plot := find(window, "roc_plot"), plot.vertical, 0.4)
    choose(find(window, "one_class"), "mild")
    assert driver.shown_matrix(window) == counted_by_hand(classes.y == "mild", classes.p_mild, 0.5)
    click(find(window, "about_the_whole"))
    assert counts(window) == metrics.confusion_matrix(classes.y, classes.answer).tolist()


def test_fifty_classes_fit_across_the_page_and_absent_ones_are_marked(window, show):
    names = [f"Species {at}" for at in range(50)]
    table = show(
        graded(3000, names)[["y", "b"]].replace({"b": {"Species 3": "Hybrid"}}),
        task="multiclass",
        as_is="b",
        resamples=0,
    )
    matrix = find(window, "class_matrix")
    assert matrix.horizontalScrollBar().maximum() == 0
    assert min(matrix.columnWidth(1), matrix.rowHeight(1)) >= 12
    assert texts(matrix)[1][2] == str(((table.y == "Species 0") & (table.b == "Species 0")).sum())
    click_tab(find(window, "class_views"), "Metrics and confusions")
    remarks = {row[0].text: row[0].detail for row in find(window, "each_class").cells}
    assert (remarks["Hybrid"], remarks["Species 3"], remarks["Species 4"]) == ("never true", "never predicted", "")


def test_classes_are_compared_with_paired_differences(window, classes, page, settle):
    page("Compare", "Differences")
    results = Results(classes, task="multiclass", class_scores=columns_for(), predicted="b")
    difference = results("kappa", "b", versus="Probability model")
    expected = f"{difference.low:+.3f} to {difference.high:+.3f}".replace("-", "−")
    assert by_name(window, "differences")["Cohen's kappa"][2] == expected
    page("Compare", "Each class")
    assert list(by_name(window, "compare_classes")) == sorted(CLASSES)
    page("Compare", "Where they disagree")
    click_cell(find(window, "disagreements"), 0, 3)
    settle()
    only_first = (classes.answer == classes.y) & (classes.b != classes.y)
    assert {int(row[0]) for row in texts(find(window, "cases"))} == set(classes.index[only_first] + 2)


def test_the_metrics_stand_beside_the_mean_and_the_largest_error_leads_to_its_case(window, values, settle):
    rmse = by_name(window, "error_metrics")["RMSE"]
    assert rmse[0] == f"{metrics.root_mean_squared_error(values.y, values.a):.2f}"
    assert rmse[2] == f"{values.y.std(ddof=0):.1f}"
    second_worst = (values.a - values.y).abs().nlargest(2).index[1]
    click_cell(find(window, "largest_errors"), 1, 3)
    settle()
    cases = find(window, "cases")
    assert texts(cases)[cases.currentIndex().row()][:2] == [str(second_worst + 2), str(values.y[second_worst])]


def test_log_axes_move_the_points_and_a_click_on_one_finds_its_case(window, values, settle):
    click(find(window, "log_axes"))
    settle()
    plot, at = find(window, "agreement_plot"), values.y.idxmax()
    QTest.mouseClick(plot.viewport(), driver.LEFT, pos=driver.pixel(plot, *np.log10([values.y[at], values.a[at]])))
    settle()
    cases = find(window, "cases")
    assert texts(cases)[cases.currentIndex().row()][0] == str(at + 2)


def test_many_points_are_a_density_until_zoomed_in(window, show, settle):
    table = show(measured(20_000), task="regression", resamples=0)
    plot = find(window, "agreement_plot")
    (density,) = drawn(plot, pg.ImageItem)
    cells, *_ = np.histogram2d(table.y, table.a, density.image.shape[:2], plot.home)
    assert cells.sum() == 20_000
    assert np.array_equal(density.image[..., 3] > 0, cells > 0)
    assert drawn(plot, pg.ScatterPlotItem) == []
    plot.setFocus()
    for _ in range(6):
        QTest.keyClick(plot, Qt.Key.Key_Plus)
    settle()
    x, y = plot.view.viewRange()
    (points,) = drawn(plot, pg.ScatterPlotItem)
    assert drawn(plot, pg.ImageItem) == []
    assert len(points.data) == (table.y.between(*x) & table.a.between(*y)).sum() > 0


def test_a_typed_limit_gives_matrix_and_curves_and_a_dragged_one_follows(window, values, settle):
    type_into(find(window, "limit"), "30")
    plot = find(window, "agreement_plot")
    start = driver.pixel(plot, 30, plot.home[1][1] * 0.7)
    driver.drag(plot, start, start + QPoint(25, 0), release=False)
    limit = float(find(window, "limit").text())
    expected = counted_by_hand(values.y >= limit, values.a, limit)
    assert 33 < limit < 45
    assert f"{expected['fn']} missed" in [label.words.text() for label in drawn(plot, Label)]
    driver.let_go(plot, start + QPoint(25, 0))
    click(find(window, "limit_curves"))
    settle()
    assert driver.shown_matrix(window) == expected
    assert find(window, "roc_plot").horizontal.value() == pytest.approx(expected["tp"] / (values.y >= limit).sum())
    window.session.state.undo()
    assert driver.shown_matrix(window) == counted_by_hand(values.y >= 30, values.a, 30)
    choose(find(window, "limit_side"), "≤")
    assert driver.shown_matrix(window) == counted_by_hand(values.y <= 30, values.a, 30, lower=True)
    type_into(find(window, "limit"), "")
    assert tabs(window) == ["Errors", "Compare", "Subgroups", "Cases", "New data"]


def test_compare_and_subgroups_follow_the_question(window, values, page, settle):
    page("Compare")
    assert "On RMSE, b does worse than a" in find(window, "verdict").text()
    click(find(window, "about_a_question"))
    settle()
    assert "On ROC AUC" in find(window, "verdict").text()
    page("Subgroups")
    choose(find(window, "group_column"), "site")
    click(find(window, "about_the_whole"))
    settle()
    north = values[values.site == "N"]
    assert by_name(window, "subgroups")["N"][:3:2] == ["100", f"{(north.a - north.y).abs().mean():.2f}"]


def test_a_limit_on_many_rows_arrives_from_the_background(window, show, settle):
    table = show(pd.concat([measured()] * 300), task="regression", resamples=0)
    click(find(window, "about_a_question"))
    settle()
    limit = float(find(window, "limit").text())
    assert driver.shown_matrix(window) == counted_by_hand(table.y >= limit, table.a, limit)
