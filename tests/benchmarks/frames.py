"""Frame times of the real window."""

import tempfile
import time
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QSettings
from PySide6.QtWidgets import QApplication

from cutline.api.threads import one_blas_thread
from cutline.options import Options
from cutline_gui.application import start_session
from cutline_gui.main_window import MainWindow
from cutline_gui.pages.follow_up.plots import TimePlot
from cutline_gui.process import load_qt, share_with_workers
from cutline_gui.views.plot import Plot
from support import driver

FRAMES = 300
application = QApplication.instance() or QApplication([])
load_qt()
collector = share_with_workers()


def wait_until(condition):
    while not condition():
        application.processEvents()
        time.sleep(0.001)  # QTest.qWait would hold the interpreter's lock


@contextmanager
def new_window():
    with tempfile.TemporaryDirectory() as folder, one_blas_thread():  # as in the app
        window = MainWindow(QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat), Path(folder))
        window.showNormal()
        window.resize(1366, 768)
        start_session(window)
        application.processEvents()
        yield window, Path(folder)
        window.close_unasked()
        window.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def open_in(window, path, **options):
    window.session.opener.open_paths([path], Options.of({"truth": "y"} | options))
    wait_until(lambda: driver.shows_a_study(window))
    application.processEvents()


def opening(path, **options):
    with new_window() as (window, _):
        start = time.perf_counter()
        open_in(window, path, **options)
        assert driver.find(window, "roc_plot").handles()
        return time.perf_counter() - start


@contextmanager
def opened(table, page, **options):
    with new_window() as (window, folder):
        table.to_parquet(path := folder / "study.parquet")
        open_in(window, path, **{"score": list(table)[1:]} | options)
        driver.click_tab(window.session.workspace.tabs, page)
        yield window


def percentile_95(act, goes_on=lambda: True):
    times = []
    for frame in takewhile(lambda _: goes_on(), range(FRAMES)):
        start = time.perf_counter()
        act(frame)
        for _ in range(3):  # a plot's scene passes its changes on one turn of the event loop later
            application.processEvents()
        times.append(time.perf_counter() - start)
        time.sleep(max(1 / 60 - times[-1], 0))  # a mouse at 60 Hz, which leaves background work its turn
    return np.percentile(times, 95)


def drags(table, pages, while_resampling=False, view=None, **options):
    options |= {"choose": "youden", "resamples": 100_000} if while_resampling else {}
    with opened(table, pages[0], **options) as window:
        return {page: _drag(window, page, while_resampling, view) for page in pages}


def _drag(window, page, while_resampling, view):
    driver.click_tab(window.session.workspace.tabs, page)
    if view:
        driver.click_tab(driver.find(window, "compare_views"), view)
    wait_until(lambda: while_resampling or driver.is_idle(window))
    application.processEvents()
    plots = window.session.workspace.page.findChildren(Plot)
    plot = next(plot for plot in plots if plot.handles() and not isinstance(plot, TimePlot))
    start = driver.on_line(plot, plot.handles()[0])
    left, right = (driver.pixel(plot, x, 0).x() for x in (0.02, 0.98))
    driver.drag(plot, start, QPoint(left, start.y()), release=False)
    seen = set()

    def move(frame):
        driver.move(plot, QPoint(left + 3 * frame % (right - left), start.y()))
        seen.add(window.session.state.study.active.index)

    slowest = percentile_95(move, lambda: not (while_resampling and driver.is_idle(window)))
    assert len(seen) > 50, "the line did not move, or the resampling ended too soon"
    driver.let_go(plot, start)
    return slowest


def horizon(table, **options):
    with opened(table, "Threshold", **options) as window:
        wait_until(lambda: driver.is_idle(window))
        application.processEvents()
        plot, seen = driver.find(window, "incidence_plot"), set()
        start = driver.pixel(plot, plot.handles()[0].value(), np.mean(plot.view.viewRange()[1]))
        driver.drag(plot, start, start + QPoint(-5, 0), release=False)

        def move(frame):
            driver.move(plot, start + QPoint(50 - 3 * frame % 130, 0))
            seen.add(window.session.state.study.cohort.sample.positives)

        slowest = percentile_95(move)
        assert len(seen) > 10, "the results did not follow the horizon"
        driver.let_go(plot, start)
        return slowest


def scatter(table, action):
    with opened(table, "Errors", task="regression", limit=30) as window:
        wait_until(lambda: driver.is_idle(window))
        plot, seen = driver.find(window, "agreement_plot"), set()
        if action == "pan":
            plot.view.scaleBy((0.5, 0.5), QPointF(30, 30))
            wait_until(lambda: driver.is_idle(window))
        start = driver.pixel(plot, *{"limit": (30, 60)}.get(action, (20, 45)))
        if action != "zoom":
            driver.drag(plot, start, start + QPoint(5, 5), release=False)

        def act(frame):
            if action == "zoom":
                plot.view.scaleBy([0.97 if frame // 50 % 2 == 0 else 1 / 0.97] * 2)
            else:
                driver.move(plot, start + QPoint(-(frame % 40), frame % 40))
            seen.add((*plot.view.viewRange()[0], window.session.state.study.setup.limit))

        slowest = percentile_95(act)
        assert len(seen) > 10, "nothing moved"
        driver.let_go(plot, start)
        return slowest


def scroll(table):
    with opened(table, "Cases", resamples=0) as window:
        wait_until(lambda: driver.is_idle(window))
        application.processEvents()
        bar = driver.find(window, "cases").verticalScrollBar()
        assert bar.maximum() > len(table) - 100
        return percentile_95(lambda frame: bar.setValue(bar.maximum() * frame // FRAMES))
