"""The Choose, In practice, Calibration and New data pages."""

import pandas as pd
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from support import shown
from support.driver import (
    choose,
    click,
    click_cell,
    drag,
    drag_line,
    find,
    let_go,
    move,
    pixel,
    shown_matrix,
    shown_threshold,
    texts,
    type_into,
)
from support.shown import drawing, drawn
from support.tables import Results, columns_for, counted_by_hand, graded, measured, study

TABLE = study(150, places=3)


def hatched_ranges(window):
    stripes = drawn(find(window, "score_plot"), pg.LinearRegionItem)
    return [stripe.getRegion() for stripe in stripes if stripe.brush.style() != Qt.BrushStyle.SolidPattern]


def pick_from_menu(window, words):
    menu = find(window, "choose").menu()
    actions = [one for action in menu.actions() for one in (action.menu().actions() if action.menu() else [action])]
    (action,) = [action for action in actions if action.text() == words]
    action.trigger()


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("Find at least 95% of the positives", {"choose": "sensitivity=0.95"}),
        ("Be sure to find 80% of new positives", {"choose": "assured-sensitivity=0.8"}),
        ("A miss is 9 times as bad as a false alarm", {"choose": "cost", "cost_ratio": 9}),
        ("We can review 20 cases", {"choose": "top=20"}),
    ],
)
def test_a_goal_moves_the_threshold_shows_what_to_expect_and_can_be_undone(window, show, settle, words, options):
    show(TABLE)
    pick_from_menu(window, words)
    expected = Results(TABLE, score="a", **options)
    assert shown_matrix(window) == expected.matrix()
    assert find(window, "threshold_origin").text().lower() == f"chosen on these data: {words.lower()}."
    settle()
    assert ["Sensitivity, new cases", f"{expected('sensitivity_out_of_bag').value:.1%}"] in [
        row[:2] for row in texts(find(window, "metrics"))
    ]
    assert hatched_ranges(window) == [expected.interval("threshold")]
    QTest.keyClick(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert shown_matrix(window) == counted_by_hand(TABLE.y, TABLE.a, 0.5)
    assert hatched_ranges(window) == []


def test_a_goal_that_cannot_be_met_says_why_and_moves_nothing(window, show, settle):
    show(TABLE)
    pick_from_menu(window, "Be sure to find 99% of new positives")
    settle()
    assert "at least 299 positives" in find(window, "advice").text()
    assert shown_threshold(window) == 0.5


def test_retyping_a_chosen_threshold_does_not_make_it_one_set_in_advance(window, show):
    show(study(risks=False))
    type_into(find(window, "threshold"), find(window, "threshold").text())
    assert "on these data" in find(window, "threshold_origin").text()


def test_the_choose_page_takes_typed_targets_drags_and_clicked_rows(window, show, page):
    show(TABLE)
    page("Choose")
    type_into(find(window, "target:specificity").lineEdit(), "85")
    expected = Results(TABLE, score=["a", "b"], choose="specificity=0.85")
    assert [cut.value for cut in window.session.state.study.cuts.values()] == [
        expected("threshold", name).value for name in "ab"
    ]
    assert find(window, "goal:specificity").isChecked()
    plot, table = find(window, "trade_off_plot"), find(window, "thresholds")
    drag_line(plot, plot.gripped("threshold"), 0.3)
    assert shown_threshold(window) == pytest.approx(0.3, abs=0.01)
    assert not find(window, "goal:specificity").isChecked()
    click_cell(table, row := table.currentIndex().row() + 1, 0)
    m, shown = counted_by_hand(TABLE.y, TABLE.a, shown_threshold(window)), texts(table)[row]
    assert [float(shown[0]), *map(int, shown[5:])] == [
        shown_threshold(window),
        m["tp"],
        m["fn"],
        m["fp"],
        m["tn"],
    ]
    ((x, sensitivity),) = [(mark.x, mark.y) for mark in drawing(plot).marks if mark.label == "Sensitivity"]
    assert list(sensitivity) == [(TABLE.a[TABLE.y == 1] >= threshold).mean() for threshold in x]


def test_a_prevalence_gives_its_own_predictive_values_and_picture(window, show, page):
    show(TABLE)
    page("In practice")
    choose(find(window, "prevalence"), "5%")
    m = counted_by_hand(TABLE.y, TABLE.a, 0.5)
    found, alarms = 50 * m["tp"] / (m["tp"] + m["fn"]), 950 * m["fp"] / (m["fp"] + m["tn"])
    assert texts(find(window, "predictive_values"))[0][1:] == [
        f"{m['tp'] / (m['tp'] + m['fp']):.1%}",
        f"{found / (found + alarms):.1%}",
    ]
    assert find(window, "people").counts == {
        "tp": round(found),
        "fn": 50 - round(found),
        "fp": round(alarms),
        "tn": 950 - round(alarms),
    }
    type_into(find(window, "prevalence").lineEdit(), "1 in 100000")
    assert find(window, "population_sentence").text().startswith("Of 1,000,000 cases in your population, 10 are")
    assert float(texts(find(window, "predictive_values"))[0][2][:-1]) == pytest.approx(
        100 * 19e-5 * found / alarms, rel=0.05
    )
    type_into(find(window, "prevalence").lineEdit(), "150%")
    assert "below 100%" in find(window, "population_sentence").text()


def test_the_picture_and_the_sentence_round_half_a_person_alike(window, show, page):
    show(pd.DataFrame({"y": [1, 1, 0, 0], "a": [0.9, 0.1, 0.9, 0.1], "nn": [85, 15, 200, 9700]}), count="nn")
    page("In practice")
    assert find(window, "people").counts == {"tp": 9, "fn": 1, "fp": 20, "tn": 970}
    assert "about 9 are found (plausibly 8 to 9) and 1 missed" in find(window, "population_sentence").text()


def test_both_lines_of_a_grey_zone_drag_even_past_each_other(window, show, page):
    show(TABLE)
    page("In practice")
    click(find(window, "grey_zone"))
    plot = find(window, "zone_plot")
    for grip, to in (("second", 0.8), ("threshold", 0.35), ("second", 0.15)):
        drag_line(plot, plot.gripped(grip), to)
        assert plot.gripped(grip).value() == pytest.approx(to, abs=0.03)
        low, high = sorted((shown_threshold(window), float(find(window, "second_threshold").text())))
        zones = TABLE.a >= high, TABLE.a.between(low, high, "left"), TABLE.a < low
        assert [row[1:3] for row in texts(find(window, "zones"))] == [
            [str((TABLE.y[rows] == y).sum()) for y in (1, 0)] for rows in zones
        ]
    page("Threshold")
    roc = find(window, "roc_plot")
    drag(roc, pixel(roc, *roc.gripped("second").pos().toTuple()), pixel(roc, 1, 1))
    assert window.session.state.study.second_cut("a").matrix.flagged == len(TABLE)
    assert shown_threshold(window) == high


def test_a_second_line_dragged_over_the_first_stays_the_one_that_moves(window, show, page):
    show(study(150, places=1))
    page("In practice")
    click(find(window, "grey_zone"))
    plot = find(window, "zone_plot")
    drag_line(plot, plot.gripped("second"), 0.78)
    drag_line(plot, plot.gripped("threshold"), 0.38)
    over = drag_line(plot, plot.gripped("second"), 0.38, release=False)
    move(plot, end := QPoint(pixel(plot, 0.18, 0).x(), over.y()))
    let_go(plot, end)
    assert (shown_threshold(window), find(window, "second_threshold").text()) == (0.4, "0.2")


def test_the_calibration_page_follows_the_dragged_threshold(window, show, page, settle):
    show(TABLE)
    page("Calibration && benefit")
    curves = [
        mark for mark in drawing(find(window, "calibration_plot")).marks if mark.kind == "line" and len(mark.x) > 2
    ]
    assert sorted(curve.model for curve in curves) == ["a", "b"]
    plot = find(window, "decision_plot")
    drag_line(plot, plot.gripped("threshold"), 0.2)
    settle()
    t, expected = shown_threshold(window), Results(TABLE, score="a")
    m = counted_by_hand(TABLE.y, TABLE.a, t)
    benefit = f"{(m['tp'] - m['fp'] * t / (1 - t)) / len(TABLE):.3f}"
    headings, cells, *_ = shown.table(find(window, "risk_metrics"))
    row = {heading: cell.split()[0] for heading, cell in zip(headings, cells, strict=True)}
    assert (row["Calibration slope"], row["Brier score"], row["Net benefit"]) == (
        *(f"{expected(key).value:.3f}" for key in ("calibration_slope", "brier")),
        benefit,
    )
    assert f"net benefit of {benefit}" in find(window, "calibration_sentence").text()
    click(find(window, "risks"))
    assert "not being risks" in find(window, "not_risks").text()


def sets_shown(window):
    top, bottom = (list(map(int, row[1:])) for row in texts(find(window, "sets_matrices"))[2:])
    return [{"tp": top[at], "fn": top[at + 1], "fp": bottom[at], "tn": bottom[at + 1]} for at in range(0, len(top), 2)]


def test_a_second_file_is_shown_beside_the_first_at_its_threshold(window, show, open_new_data, tmp_path):
    old, new = show(study(risks=False)), study(90, seed=2, risks=False)
    new.to_csv(tmp_path / "new.csv", sep=";", decimal=",")
    threshold = shown_threshold(window)
    open_new_data(tmp_path / "new.csv")
    assert sets_shown(window) == [counted_by_hand(table.y, table.a, threshold) for table in (old, new)]
    click(find(window, "remove_new_data"))
    assert len(sets_shown(window)) == 1


def test_held_out_rows_have_no_part_in_choosing(window, show, hold_out):
    old, new = study(risks=False), study(90, seed=2, risks=False)
    show(pd.concat([old.assign(year=2023), new.assign(year=2024)]))
    hold_out("year", "2024")
    assert shown_threshold(window) == Results(old, score="a", resamples=0)("threshold").value
    assert sets_shown(window) == [counted_by_hand(table.y, table.a, shown_threshold(window)) for table in (old, new)]


def sets_metric(window, name):
    return next(row[1:] for row in texts(find(window, "sets_metrics")) if row[0] == name)


def test_predicted_values_are_judged_on_a_second_file(window, show, open_new_data, tmp_path):
    old, new = show(measured(), task="regression"), measured(90, noises=(6, 5), seed=2)
    new.to_csv(tmp_path / "new.csv", index=False)
    open_new_data(tmp_path / "new.csv")
    here, there = (f"{((table.a - table.y) ** 2).mean() ** 0.5:.2f}" for table in (old, new))
    assert sets_metric(window, "RMSE") == [here, there]
    assert f"RMSE is {there}, against {here} in the first set" in find(window, "validation_sentence").text()


def test_predicted_classes_are_judged_on_held_out_rows(window, show, hold_out):
    old, new = graded(), graded(120, strength=0.8, seed=2)
    show(pd.concat([old.assign(year=2023), new.assign(year=2024)]), task="multiclass", class_scores=columns_for())
    hold_out("year", "2024")
    right = (table[columns_for()].idxmax(axis=1) == "p_" + table.y for table in (old, new))
    assert sets_metric(window, "Accuracy") == [f"{own.mean():.1%}" for own in right]
