"""The horizon and the plots along time, by mouse and keyboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from cutline.exhibits.figure import Trace
from cutline.metrics.goals import GOALS, Rule
from cutline.tasks.follow_up import over_time
from cutline_gui.pages.follow_up import horizon
from cutline_resources import samples
from support.driver import choose, click, drag, drop, find, let_go, menu, move, pixel, texts, type_into
from support.incidence import at_risk_in, followed

TABLE = followed().drop(columns=["w", "k"])


@pytest.fixture
def plot(show, window):
    show(TABLE, time="years", horizon=3, resamples=0)
    return find(window, "incidence_plot")


def assert_at(window, time):
    assert find(window, "horizon").text() == str(time)
    events = ((TABLE.y == 1) & (TABLE.years <= time)).sum()
    assert f"by {time} years; that is {events} of 300" in find(window, "positive_class").text()


def test_the_curves_follow_the_threshold(window, plot):
    type_into(find(window, "threshold"), "0.3")
    assert at_risk_in(plot.figure)[0] == [((TABLE.a >= 0.3) & (TABLE.years >= t)).sum() for t in plot.figure.x.ticks]


def test_a_drag_moves_the_horizon_as_it_goes_and_is_one_step_to_undo(window, plot):
    drag(plot, pixel(plot, 3, 0.5), pixel(plot, 4, 0.5), release=False)
    assert_at(window, 4)
    move(plot, end := pixel(plot, 6, 0.5))
    let_go(plot, end)
    assert_at(window, 6)
    menu(window, "Undo")
    assert_at(window, 3)
    assert not window.session.state.can_undo
    for beyond in (-2, 12):
        drag(plot, pixel(plot, plot.gripped("horizon").value(), 0.5), pixel(plot, beyond, 0.5))
        assert float(find(window, "horizon").text()) == pytest.approx(min(max(beyond, 0), 9), abs=0.2)


def test_with_very_many_rows_only_the_line_moves_until_it_is_let_go(window, plot, settle, monkeypatch):
    monkeypatch.setattr(horizon, "LIVE_ROWS", 100)
    drag(plot, pixel(plot, 3, 0.5), end := pixel(plot, 6, 0.5), release=False)
    assert plot.gripped("horizon").value() == 6
    assert "by 3 years" in find(window, "positive_class").text()
    let_go(plot, end)
    settle()
    assert_at(window, 6)


def test_the_line_stays_where_a_rule_can_be_met(window, plot):
    window.session.state.change(lambda study: study.with_rule(Rule(GOALS["youden"]), for_all=True))
    drag(plot, pixel(plot, 3, 0.5), pixel(plot, 2, 0.5))
    assert_at(window, 2)
    type_into(find(window, "horizon"), "0.01")  # before the first event
    assert find(window, "horizon_problem").text()
    assert_at(window, 2)


def test_keys_step_the_horizon(window, plot):
    QTest.keyClick(plot, Qt.Key.Key_Right)
    assert_at(window, 3.1)
    QTest.keyClick(plot, Qt.Key.Key_PageDown)
    assert_at(window, 2.1)
    QTest.keyClick(find(window, "horizon"), Qt.Key.Key_Down)
    assert_at(window, 2)


def test_a_typed_horizon_is_refused_in_place(window, plot):
    for typed, words in (("12", "past all follow-up"), ("0", "above 0"), ("soon", "not a number")):
        type_into(find(window, "horizon"), typed)
        assert words in find(window, "horizon_problem").text()
        assert_at(window, 3)


def test_risks_belong_to_their_horizon(window, plot, settle):
    type_into(find(window, "horizon"), "5")
    assert "for 3 years" in find(window, "other_horizon").text()
    assert not window.session.state.study.active.model.gives_risks
    click(find(window, "back_to_horizon"))
    assert_at(window, 3)
    type_into(find(window, "threshold"), "0.3")
    type_into(find(window, "horizon"), "5")
    click(adopt := find(window, "adopt_horizon"))
    settle()
    assert_at(window, 5)
    assert window.session.state.study.active.model.gives_risks
    assert (adopt.isVisible(), find(window, "threshold").text()) == (False, "0.3")


def test_the_auc_over_time_is_worked_out_once(window, plot, settle, page, monkeypatch):
    choose(find(window, "third_plot"), "AUC over time")
    settle()
    areas = find(window, "over_time_plot")
    assert [mark.label for mark in areas.figure.marks if isinstance(mark, Trace)] == ["a", "b"]
    monkeypatch.setattr(over_time, "_areas", None)  # so that asking for it again fails
    drag(areas, pixel(areas, 3, 0.6), pixel(areas, 4, 0.6), release=False)
    QApplication.processEvents()  # aim only once the plot, which has just appeared, is laid out
    move(areas, end := pixel(areas, 5, 0.6))
    let_go(areas, end)
    assert_at(window, 5)
    choose(find(window, "third_plot"), "Scores")
    assert find(window, "score_plot").figure
    page("Compare", "Differences")
    choose(find(window, "compare_second_plot"), "AUC over time")
    assert find(window, "compare_over_time_plot").gripped("horizon").value() == 5
    click(find(window, "compare_all_metrics"))
    assert {"Harrell's C", "Uno's C"} <= {row[0] for row in texts(find(window, "differences"))}


def test_a_budget_counts_cases_and_not_their_censoring_weights(window, plot, page):
    page("Choose")
    assert "of the 300 cases" in [own.text() for own in window.findChildren(QLabel)]


def test_a_horizon_that_is_lacking_has_the_focus_so_that_enter_does_not_cancel(window, wait_for, settle):
    drop(window, samples()[4].path)
    dialog = wait_for()
    QTest.keyClicks(dialog.focusWidget(), "5")
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    settle()
    assert window.session.state.study.horizon == 5
