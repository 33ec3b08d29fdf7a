"""All that the window does beyond its start screen: it builds the parts, connects them, and shows their state."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer, Signal
from PySide6.QtWidgets import QDialog, QFileDialog, QMainWindow, QMenu, QMessageBox, QStackedWidget

from cutline.data.other_columns import other_columns
from cutline.errors import CutlineError
from cutline.metrics.method import Method
from cutline.planning.pilot import pilot_of, too_wide, undecided, why_no_pilot
from cutline.progress import unwatched
from cutline.questions import Answer, Ruling, Unanswered
from cutline.reading.encoding import all_encodings
from cutline.study.naming import renamed
from cutline.vocabulary import Vocabulary
from cutline.work import Work
from cutline_gui.dialogs.dialog import Answers, ask, tell
from cutline_gui.dialogs.filter import FilterDialog
from cutline_gui.dialogs.guide import GuideDialog
from cutline_gui.dialogs.left_out import LeftOutDialog
from cutline_gui.dialogs.method import MethodDialog
from cutline_gui.dialogs.names import NamesDialog
from cutline_gui.dialogs.order import ClassOrderDialog
from cutline_gui.dialogs.other_columns import OtherColumnsDialog
from cutline_gui.dialogs.plan import PlanDialog
from cutline_gui.dialogs.questions import QuestionsDialog
from cutline_gui.exporting import Exporter
from cutline_gui.jobs import workers
from cutline_gui.menus import Menus
from cutline_gui.opening import Opener
from cutline_gui.pages.page import Request
from cutline_gui.pages.shared.cases import CasesPage
from cutline_gui.pages.start import StartPage
from cutline_gui.project import Project
from cutline_gui.reporting import Reporter
from cutline_gui.state import State
from cutline_gui.steps import paint, stop_painting
from cutline_gui.views.figure_view import FigureView
from cutline_gui.widgets.activity import Activity
from cutline_gui.widgets.basics import ElidedLabel
from cutline_gui.workspace import Workspace

Role = QMessageBox.ButtonRole
NOTICE_MS, PAINTED_MS = 8_000, 300


def _load_ahead() -> None:
    """What the first significance test would otherwise load, in the middle of a drawing."""
    workers.submit(import_module, "scipy.special")


def _warm_up() -> None:
    """The first plot takes longer to make than any other, which would add to the first page's stall."""
    FigureView("", "").deleteLater()


class Session(QObject):
    theme_chosen = Signal(str)

    def __init__(
        self,
        window: QMainWindow,
        screens: QStackedWidget,
        start: StartPage,
        menus: Sequence[QMenu],
        settings: QSettings,
        recovery_folder: Path,
    ) -> None:
        super().__init__(window)
        self.window, self._screens, self._start = window, screens, start
        self.state = State(self)
        self.project = Project(window, self.state, settings, recovery_folder)
        self.exporter = Exporter(window, self.project)
        self.reporter = Reporter(window, self.project, self.exporter)
        self.opener = Opener(window, self.project, self.exporter.export)
        self.workspace = Workspace(self.state)
        screens.addWidget(self.workspace)
        self._hint, self.activity = ElidedLabel(role="muted", scale=0.92), Activity()
        self._hint.setObjectName("status")
        self._hint.setMinimumHeight(self.activity.sizeHint().height())
        self._notice = QTimer(self, singleShot=True, interval=NOTICE_MS)
        window.statusBar().setContentsMargins(10, 0, 0, 0)
        window.statusBar().addWidget(self._hint, 1)
        window.statusBar().addPermanentWidget(self.activity)
        self.menus = Menus(self, *menus)
        workers.submit(all_encodings)  # a hundred imports, which the columns dialog would wait for
        self.state.steps.take_later(_warm_up)
        self._connect()
        self._show_recent()
        self._offer_recovery()
        self.draw()

    def _connect(self) -> None:
        state, workspace = self.state, self.workspace
        for signal in (state.changed, state.work.ready, self.project.changed, self._notice.timeout):
            signal.connect(self.draw)
        for signal in (state.work.progressed, state.errand.changed, state.outputs.changed):
            signal.connect(self._show_progress)
        state.outputs.said.connect(self._say)
        state.outputs.errand.failed.connect(
            lambda error: tell(self.window, "That did not work", state.words.of(error.cause))
        )
        state.leaving.connect(self._close_outdated_dialogs)
        state.opened.connect(self._notice.stop)  # it was about the study that has gone
        state.opened.connect(self._offer_recovery)
        state.opened.connect(lambda: QTimer.singleShot(PAINTED_MS, self, _load_ahead))
        self.activity.clicked.connect(self._stop_or_resume)
        self.opener.recent_changed.connect(self._show_recent)
        self._start.restore_requested.connect(self._restore)
        self._start.discard_requested.connect(self._discard_recovery)
        workspace.columns_button.clicked.connect(lambda: self.opener.edit_columns())
        workspace.filter_button.clicked.connect(self.edit_filter)
        workspace.left_out.clicked.connect(
            lambda: LeftOutDialog(self.window, workspace.shown.cohort.rows, self.exporter.export).open()
        )
        workspace.answers_requested.connect(self._ask_questions)
        workspace.export_requested.connect(self.exporter.export)
        answers: dict[Request, Callable[[], None]] = {
            Request.METHOD: self.edit_method,
            Request.PERCENT: self._read_as_percent,
            Request.RECALIBRATION: partial(workspace.sidebar.adding.add, "recalibrated"),
            Request.PLAN_PRECISION: self.plan_study,
            Request.PLAN_COMPARISON: partial(self.plan_study, compares=True),
            Request.CLASS_ORDER: self._order_classes,
            Request.OTHER_COLUMNS: self._choose_other_columns,
            Request.NEW_DATA: self.opener.browse_new_data,
        }
        workspace.requested.connect(lambda request: answers[request]())

    def _offer_recovery(self) -> None:
        self._interrupted = found = None if self.state.is_open else self.project.record.interrupted()
        was_pasted = bool(found and found[1].needs_pasting)
        self._start.offer_recovery(found[1].name if found else None, was_pasted)

    def _restore(self) -> None:
        if self._interrupted:
            self.opener.restore(*self._interrupted)

    def _discard_recovery(self) -> None:
        if self._interrupted:
            self._interrupted[0].unlink(missing_ok=True)
        self._offer_recovery()

    def _show_recent(self) -> None:
        self._start.show_recent()
        self.menus.show_recent()

    def choose_theme(self, choice: str) -> None:
        self.theme_chosen.emit(choice)

    def restyle(self, apply: Callable[[], None]) -> None:
        """Every widget in the window is styled again in one go, so the hidden pages are taken out first."""
        unseen = partial(stop_painting, self.window), apply, self.draw, partial(paint, self.window)
        self.state.steps.take_later(*self.workspace.pages.steps_to_set_aside(), *unseen)

    def show_guide(self, advice: bool) -> None:
        state = self.state
        dialog = GuideDialog(self.window, self.workspace.shown if state.is_open else None, state.work, advice)
        dialog.advice_taken.connect(lambda advice: state.rebuild(advice.applied_to(state.study.setup)))
        dialog.open()

    def edit_method(self) -> None:
        dialog = MethodDialog(self.window, self.state.study.setup.method)
        dialog.accepted.connect(lambda: self.state.rebuild(replace(self.state.study.setup, method=dialog.method)))
        dialog.open()

    def plan_study(self, compares: bool = False) -> None:
        dialog = partial(PlanDialog, self.window, self.exporter.export, words=self.state.words)
        if not self.state.is_open:
            dialog(Method()).open()
            return
        study, work = self.workspace.shown, self.state.work
        if why := why_no_pilot(study):
            dialog(study.setup.method, why_no_pilot=why).open()
            return
        name = undecided(study, work) if compares else None
        asked = (
            ("compare", study.deciding_metric.key) if name else ("precision", too_wide(study, work) or "sensitivity")
        )
        self.state.outputs.start(
            "Preparing",
            lambda progress: pilot_of(study, Work(progress), name),
            lambda pilot: dialog(study.setup.method, pilot, asked=asked).open(),
        )

    def edit_filter(self) -> None:
        dialog = FilterDialog(self.window, self.state.study)
        dialog.accepted.connect(lambda: self.state.rebuild(dialog.setup))
        dialog.open()

    def edit_names(self) -> None:
        def rename() -> None:
            names, words = dialog.names, dialog.vocabulary
            self.state.change_slowly(
                lambda study: renamed(unwatched, study.changed(vocabulary=words), names), self.state.errand.failed.emit
            )

        dialog = NamesDialog(self.window, self.state.study, self.workspace.sidebar.models.current_name)
        dialog.accepted.connect(rename)
        dialog.open()

    def choose_vocabulary(self, words: Vocabulary) -> None:
        if words is not self.state.words:
            self.state.set(vocabulary=words)

    def _choose_other_columns(self) -> None:
        page, cohort = self.workspace.pages.page_of(CasesPage), self.workspace.shown.cohort
        dialog = OtherColumnsDialog(
            self.window, other_columns(cohort), page.others, cohort.rows.names, self.state.words
        )
        dialog.accepted.connect(lambda: page.add_columns(dialog.chosen))
        dialog.open()

    def _order_classes(self) -> None:
        state, columns = self.state, self.state.study.setup.columns
        names, classes = columns.names, self.workspace.shown.active.classes
        dialog = ClassOrderDialog(self.window, classes, [*map(names.of_class, columns.class_order)])
        dialog.accepted.connect(
            lambda: state.rebuild(
                state.study.setup_with(replace(columns, class_order=tuple(map(names.class_behind, dialog.order))))
            )
        )
        dialog.open()

    def _read_as_percent(self, more: Sequence[Answer] = ()) -> None:
        """Once they lie within 0 to 1, the scores may turn out to look like chances of survival."""

        def refused(error: CutlineError) -> None:
            if isinstance(error, Unanswered):
                QuestionsDialog(self.window, error.questions, self._read_as_percent, self.state.words).open()
            else:
                self.state.errand.failed.emit(error)

        study = self.state.study
        percent = Answer(Ruling.PERCENT, study.active.model.column.as_read.name)
        self.state.rebuild(study.setup_with(study.setup.columns.answering([percent, *more])), refused=refused)

    def _ask_questions(self, unanswered: Unanswered) -> None:
        def answered(answers: list[Answer]) -> None:
            self.state.rebuild(self.state.study.setup.answering(answers))

        QuestionsDialog(self.window, unanswered.questions, answered, self.state.words).open()

    def _say(self, text: str) -> None:
        self._hint.setText(text)
        self._notice.start()

    def draw(self) -> None:
        is_open = self.state.is_open
        self._screens.setCurrentIndex(int(is_open))
        # Qt would take [*] in a file's name for the mark of unsaved changes, unless it is doubled.
        name = self.project.name.replace("[*]", "[*][*]") if is_open else ""
        self.window.setWindowTitle(f"{name}[*] – Cutline" if is_open else "Cutline[*]")
        self.window.setWindowModified(self.project.is_modified)
        if is_open:
            self.workspace.draw()
        if not self._notice.isActive():
            self._hint.setText(self.state.words(self.workspace.hint) if is_open else "")
        self._show_progress()

    def _show_progress(self) -> None:
        state = self.state
        self.workspace.setEnabled(state.errand.job is None)
        self.menus.draw()
        errand = state.errand if state.errand.job else state.outputs.errand
        if job := errand.job:
            self.activity.show_progress(errand.title, job.fraction, job.seconds)
        elif state.work.paused:
            self.activity.show_progress(
                state.words("Intervals and tests are on hold"), 0, state.work.busy_seconds and 1, "Resume"
            )
        else:
            seconds = None if state.is_dragging else state.work.busy_seconds
            self.activity.show_progress("Working out intervals", state.work.fraction, seconds)

    def _stop_or_resume(self) -> None:
        if self.state.errand.job:
            self.state.errand.cancel()
            self.draw()
        elif self.state.outputs.errand.job:
            self.state.outputs.cancel()
        else:
            self.state.work.set_paused(not self.state.work.paused)

    def asks_before(self, close: Callable[[], None]) -> bool:
        """Whether closing would lose something. If so, the user is asked, and `close` is called if they agree."""
        writing = self.state.outputs.errand
        then = partial(self.project.unless_unsaved, partial(QTimer.singleShot, 0, self, close))
        if writing.job:
            answers: Answers = {"Wait": (Role.RejectRole, lambda: None), "Quit anyway": (Role.DestructiveRole, then)}
            ask(self.window, "Still at work", f"{writing.title} has not finished.", answers)
        elif self.project.is_modified:
            then()
        return bool(writing.job) or self.project.is_modified

    def _close_outdated_dialogs(self) -> None:
        """A close that waited for a save can come while one is open. Picking a file to open concerns no study."""
        for dialog in self.window.findChildren(QDialog):
            is_browsing = isinstance(dialog, QFileDialog) and dialog.fileMode() is QFileDialog.FileMode.ExistingFiles
            if dialog.isVisible() and not is_browsing:
                dialog.reject()

    def end(self) -> None:
        self.project.record.close()
        self._close_outdated_dialogs()
        self.state.outputs.cancel()
        self.state.errand.cancel()
        self.state.work.clear()
