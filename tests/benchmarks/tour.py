"""Every page, dialog, rule and export of the real window on one file, each with its time and its longest stall.

python tests/benchmarks/tour.py FILE [OPTIONS]    prints JSON; run it as a process of its own, for its peak memory
"""

import json
import os
import re
import sys
import tempfile
import time
import weakref
from functools import partial
from itertools import pairwise
from pathlib import Path

from cutline.api.threads import one_blas_thread
from cutline.export.report_files import export_report
from cutline.setup.thresholds import Link
from cutline.tasks.binary.study import BinaryStudy
from cutline.vocabulary import Vocabulary
from cutline.work import Work
from cutline_gui.pages.binary.choose import ChoosePage

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parent.parent))

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QPushButton, QTabBar

from cutline.commands.parsing import options_of, parse, parser_for
from cutline.metrics.goals import GOALS, Rule
from cutline_gui.application import start_session
from cutline_gui.jobs import under_way
from cutline_gui.main_window import MainWindow
from cutline_gui.process import load_qt, share_with_workers
from cutline_gui.widgets.export_button import ExportButton
from support import driver
from support.projects import save_project


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


class Tour:
    def __init__(self, folder):
        self.folder, self.steps = folder, {}
        self.window = MainWindow(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat), folder)
        start_session(self.window)
        self.session = self.window.session
        self.window.showNormal()
        self.window.resize(1366, 768)
        QApplication.processEvents()

    def step(self, name, act, until=None):
        """A timer that should fire every 2 ms shows how long the window went without answering."""
        loop, timer, beats = QEventLoop(), QTimer(interval=2), [time.perf_counter()]
        timer.setTimerType(Qt.TimerType.PreciseTimer)

        def beat():
            beats.append(time.perf_counter())
            if len(beats) > 3 and (until or (lambda: driver.is_idle(self.window)))():
                loop.quit()

        timer.timeout.connect(beat)
        act()
        own = time.perf_counter() - beats[0]
        timer.start()
        loop.exec()
        assert not driver.dialog_of(self.window, "message"), driver.dialog_of(self.window, "message").text()
        stall = max(later - earlier for earlier, later in pairwise(beats))
        self.steps[name] = {"seconds": beats[-1] - beats[0], "stall": stall, "click": own, "peak": peak_megabytes()}
        print(
            f"{name:<36}{beats[-1] - beats[0]:8.2f} s {1000 * stall:6.0f} ms {peak_megabytes():6} MB", file=sys.stderr
        )

    def pages(self):
        workspace = self.session.workspace
        for kind in workspace.offered:
            self.step(kind.title, lambda: workspace.show_page(kind))
            for tabs in filter(QTabBar.isVisible, workspace.page.findChildren(QTabBar)):
                for at in filter(tabs.isTabVisible, [*range(1, tabs.count()), 0]):
                    self.step(f"{kind.title}: {tabs.tabText(at)}", partial(tabs.setCurrentIndex, at))
            for button in filter(QPushButton.isVisible, workspace.page.findChildren(QPushButton)):
                if button.text() == "Find weak spots":
                    self.step(button.text(), button.click)
            buttons = [button for button in workspace.page.findChildren(ExportButton) if "figure" in button.offered]
            if buttons and buttons[0].isVisible() and (kind.title != "Subgroups" or self.session.state.study.grouping):
                self.step(f"{kind.title}: copy a figure", lambda: buttons[0].request("figure", True))
        self.step("Back to the first page", lambda: workspace.show_page(workspace.offered[0]))

    def thresholds(self):
        state, choose = self.session.state, self.session.workspace.pages.page_of(ChoosePage)
        for rule in (Rule(GOALS["mcc"]), Rule(GOALS["sensitivity"], 0.9)):
            self.step(f"Rule: {rule.goal.key}", lambda: choose.apply(rule))
        self.step("Link", lambda: state.change(lambda study: study.with_link(Link.SPECIFICITY)))
        self.step("Undo", lambda: [state.undo() for _ in range(3)])

    def dialogs(self):
        session = self.session
        exports = next(button for button in session.workspace.page.findChildren(ExportButton) if button.isVisible())
        for name, open_it in {
            "Columns": session.opener.edit_columns,
            "Filter": session.edit_filter,
            "Names": session.edit_names,
            "Statistics": session.edit_method,
            "Add a model": session.workspace.sidebar.adding.add,
            "Plan": session.plan_study,
            "Guide": partial(session.show_guide, False),
            "Export": partial(exports.request, next(iter(exports.offered)), False),
            "Report": session.reporter.compose,
        }.items():
            self.step(f"{name} dialog", open_it, self.dialog_rests)
            self.step(f"{name} dialog: cancel", QApplication.activeModalWidget().reject, lambda: not under_way())

    def dialog_rests(self):
        dialog = QApplication.activeModalWidget()
        return dialog and not (hasattr(dialog, "work") and dialog.work.busy_seconds) and driver.is_idle(self.window)

    def looks(self):
        for words in reversed(Vocabulary):
            self.step(f"Vocabulary: {words.value}", partial(self.session.choose_vocabulary, words))
        for choice in ("Dark", "Light"):
            self.step(f"Theme: {choice}", partial(self.session.choose_theme, choice))

    def run(self, path, options):
        session, project = self.session, self.folder / "p.cutline"
        state, start = session.state, session.state.outputs.start
        is_shown = partial(driver.shows_a_study, self.window)
        self.step("Open, to curves", lambda: session.opener.open_paths([path], options), is_shown)
        self.step("First intervals", lambda: None)
        self.step("At rest", lambda: None, lambda: session.workspace.pages.has_all)
        self.pages()
        if isinstance(state.study, BinaryStudy):
            self.thresholds()
        self.dialogs()
        self.looks()
        self.step("Save", lambda: start("", lambda progress: save_project(progress, state.study, project), id))
        work, report = state.work.done, self.folder / "r.pdf"
        self.step("Report", lambda: start("", lambda p: export_report(p, state.study, Work(p, work), report), id))
        earlier, work = weakref.ref(state.study.cohort.sample), None
        self.step("Close", lambda: session.project.start(None), lambda: earlier() is None)
        self.step("Open the project", lambda: session.opener.open_paths([project]), is_shown)
        self.step("Cancel", session.activity.button.click, lambda: state.work.paused or driver.is_idle(self.window))
        QApplication.clipboard().clear()
        self.window.close_unasked()


if __name__ == "__main__":
    parsed = parse(parser_for("tour", __doc__), sys.argv[1:])
    load_qt()
    application, collector = QApplication([]), share_with_workers()
    with tempfile.TemporaryDirectory() as temporary, one_blas_thread():  # as in the app
        tour = Tour(Path(temporary))
        tour.run(Path(parsed.files[0]), options_of(parsed))
    print(json.dumps(tour.steps))
