"""Jobs that finish late, or out of order, never put a stale number on screen."""

import threading
from concurrent.futures import Future

import pandas as pd
import pytest
from PySide6.QtCore import QEventLoop, QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from cutline_gui import jobs
from cutline_gui.pages.page import Page
from cutline_gui.views.figure_view import FigureView
from cutline_gui.widgets.grid import Grid
from support import driver
from support.driver import choose, click, click_tab, drag_line, find, menu, shown_matrix, texts, type_into
from support.tables import Results, counted_by_hand, graded, measured, study

TABLE = study(150)
REPEATED = TABLE.assign(id=[at // 2 for at in range(150)])  # so the interval of F1 takes a job


class HeldWorkers:
    """Jobs finish only when told to, and pay no heed to being cancelled."""

    def __init__(self):
        self.held = []

    def submit(self, run, task):
        self.held.append((future := Future(), task))
        return future

    def finish(self, at):
        future, task = self.held.pop(at)
        future.set_result(task(lambda fraction: None))


@pytest.fixture
def hold(monkeypatch):
    def hold():
        monkeypatch.setattr(jobs, "workers", workers := HeldWorkers())
        return workers

    return hold


def finish_all(qtbot, window, workers, order, check):
    """Newest or oldest first, looking at the screen after each."""
    while workers.held or window.session.state.work.busy_seconds is not None:
        qtbot.waitUntil(lambda: bool(workers.held) or window.session.state.work.busy_seconds is None)
        if workers.held:
            workers.finish(order)
            if window.session.state.work.busy_seconds is not None:
                qtbot.waitSignal(window.session.state.work.progressed).wait()
        check()


def row_of(window, table, name):
    return next(row for row in texts(find(window, table)) if row[0] == name)


@pytest.mark.parametrize("order", [0, -1])
def test_an_interval_belongs_to_the_threshold_on_screen(qtbot, window, show, hold, order):
    show(REPEATED, id="id")
    workers = hold()
    click(find(window, "all_metrics"))
    for threshold in ("0.2", "0.7", "0.35"):
        started = len(workers.held)
        type_into(find(window, "threshold"), threshold)
        qtbot.waitUntil(lambda started=started: len(workers.held) > started)
    right = Results(REPEATED, score="a", id="id", threshold=0.35)("f1")
    interval = f"{right.low:.3f}–{right.high:.3f}"
    assert len(workers.held) >= 4
    assert row_of(window, "metrics", "F1")[1:3] == [f"{right.value:.3f}", "…"]

    def check():
        assert row_of(window, "metrics", "F1")[2] in ("…", interval)

    finish_all(qtbot, window, workers, order, check)
    assert row_of(window, "metrics", "F1")[2] == interval


@pytest.mark.parametrize("order", [0, -1])
def test_a_difference_belongs_to_the_reference_and_threshold_on_screen(qtbot, window, show, hold, order):
    show(TABLE)
    workers = hold()
    click_tab(find(window, "pages"), "Compare")
    click_tab(find(window, "compare_views"), "Differences")
    type_into(find(window, "threshold"), "0.3")
    qtbot.waitUntil(lambda: bool(workers.held))
    choose(find(window, "reference"), "b")
    type_into(find(window, "threshold"), "0.4")
    results = Results(TABLE, score=["a", "b"], reference="b", threshold=0.4)
    right = {name: results(key, "a", "b") for name, key in (("PPV (precision)", "ppv"), ("ROC AUC", "roc_auc"))}

    def check(pending=("…",)):
        for name, result in right.items():
            p = "<0.001" if result.p < 0.001 else f"{result.p:.3f}"
            assert row_of(window, "differences", name)[4] in (*pending, p)

    finish_all(qtbot, window, workers, order, check)
    check(pending=())


def test_a_file_that_finishes_loading_late_does_not_replace_a_newer_one(qtbot, window, show, hold):
    workers = hold()
    show(study(80), wait=False, score="a")
    show(study(80), wait=False, score="b")
    workers.finish(1)
    qtbot.waitUntil(lambda: window.session.state.is_open)
    workers.finish(0)
    finish_all(qtbot, window, workers, 0, lambda: None)
    assert list(window.session.state.study.models) == ["b"]


def test_intervals_that_no_threshold_changes_stay_through_a_drag(window, show, hold):
    show(TABLE)
    before, plot = row_of(window, "metrics", "Average precision"), find(window, "roc_plot")
    hold()
    drag_line(plot, plot.vertical, 0.6)
    assert row_of(window, "metrics", "Average precision") == before
    assert "…" not in before
    assert window.session.state.work.busy_seconds is None


def test_intervals_can_be_put_on_hold_and_resumed(qtbot, window, show, hold, monkeypatch, settle):
    show(REPEATED, id="id")
    hold()
    click(find(window, "all_metrics"))
    qtbot.waitUntil(window.session.activity.isVisible)
    click(window.session.activity.button)
    assert (window.session.activity.button.text(), row_of(window, "metrics", "F1")[2]) == ("Resume", "…")
    monkeypatch.undo()
    click(window.session.activity.button)
    settle()
    assert "–" in row_of(window, "metrics", "F1")[2]


def test_a_job_that_is_no_longer_wanted_is_told_to_stop(qtbot, window):
    work, started, stopped = window.session.state.work, threading.Event(), threading.Event()

    def endless(progress):
        started.set()
        try:
            while True:
                progress(0.5)
        finally:
            stopped.set()

    with work.drawing():
        assert work.get(endless) is None
    qtbot.waitUntil(started.is_set)
    with work.drawing():
        pass
    assert stopped.wait(20)


def test_pages_that_were_built_ahead_go_with_their_study(qtbot, window, show, page):
    workspace = window.session.workspace
    workspace.pages.resting.setInterval(0)
    for seed in (1, 2):
        table = show(study(seed=seed), resamples=0)
        qtbot.waitUntil(lambda: workspace.pages.has_all)
        assert len(window.findChildren(Page)) >= len(workspace.offered)
        assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.5)
    page("Compare")
    menu(window, "Close")
    assert not workspace.isVisible()


@pytest.mark.parametrize("turns", range(5))
def test_a_page_that_is_left_while_it_arrives_does_not_come_and_spoils_nothing(window, show, page, settle, turns):
    table = show(study(), resamples=0)
    QTest.keyClick(window, Qt.Key.Key_4, Qt.KeyboardModifier.ControlModifier)
    assert not window.session.workspace.updatesEnabled()
    for _ in range(turns):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QTest.keyClick(window, Qt.Key.Key_1, Qt.KeyboardModifier.ControlModifier)
    type_into(find(window, "threshold"), "0.3")
    settle()
    assert [one.title for one in window.findChildren(Page) if one.isVisible()] == ["Threshold"]
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.3)
    page("Compare")
    assert [one.title for one in window.findChildren(Page) if one.isVisible()] == ["Compare"]


def test_the_screen_follows_when_painting_is_put_off_again_before_it_has_happened(window, show, settle, monkeypatch):
    show(study(), resamples=0)
    matrix, state = find(window, "confusion_matrix"), window.session.state
    before = driver.on_screen(matrix)
    monkeypatch.setattr("cutline_gui.workspace.SLOW_DRAWING_SECONDS", 0)
    state.changed.emit()
    while state.steps.are_waiting:
        QApplication.processEvents()
    type_into(find(window, "threshold"), "0.3")
    settle()
    QApplication.processEvents()
    assert before != driver.on_screen(matrix) == driver.painted_afresh(matrix)


def test_a_large_matrix_arrives_from_the_background(window, show):
    names = [f"k{at:02}" for at in range(35)]
    table = show(graded(700, names)[["y", "b"]], task="multiclass", resamples=0)
    counts = pd.crosstab(table.y, table.b).reindex(index=names, columns=names, fill_value=0)
    shown = {row[0]: [int(text or 0) for text in row[1:-1]] for row in texts(find(window, "class_matrix"))[:-1]}
    assert shown == {name: row.tolist() for name, row in counts.iterrows()}


def test_the_tabs_are_those_of_a_new_study_before_it_is_drawn(window, show, settle):
    state = window.session.state
    show(measured(50), task="regression")
    regression, titles = state.study, [kind.title for kind in window.session.workspace.offered]
    show(TABLE)
    state.open(regression)
    tabs = find(window, "pages")
    assert [tabs.tabText(at) for at in range(tabs.count())] == titles
    click_tab(tabs, "New data")
    settle()
    assert window.session.workspace.page.title == "New data"


@pytest.mark.parametrize(("title", "prefix"), [("Threshold", ""), ("Compare", "compare_")])
def test_what_a_drag_repaints_leaves_the_picture_that_painting_it_all_would(window, show, page, settle, title, prefix):
    def on_screen():
        settle()
        for _ in range(10):  # layouts and scroll bars follow one another, a turn at a time
            QApplication.processEvents()
        picture = window.screen().grabWindow(window.winId()).toImage()
        parts = (own for kind in (Grid, FigureView) for own in window.findChildren(kind) if own.isVisible())
        return [picture.copy(QRect(own.mapTo(window, QPoint()), own.size())) for own in parts]

    show(TABLE, resamples=0)
    page(title)
    plot, before = find(window, f"{prefix}roc_plot"), on_screen()
    for to in (0.6, 0.05):
        drag_line(plot, plot.vertical, to)
        dragged = on_screen()
    for widget in window.findChildren(QWidget):
        widget.update()
    assert before != dragged
    assert dragged == on_screen()
