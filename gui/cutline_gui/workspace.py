"""An open study: what is being analysed, the sidebar, and the pages that apply to it."""

import gc
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QScrollArea, QStackedWidget, QTabBar, QWidget

from cutline.metrics.goals import Rule
from cutline.reading.memory import give_back
from cutline.study.cases import Selection
from cutline.study.study import Study
from cutline.text import counted
from cutline_gui.jobs import holding_workers, workers
from cutline_gui.pages.binary.choose import ChoosePage
from cutline_gui.pages.page import Page
from cutline_gui.pages.registry import PAGES
from cutline_gui.pages.shared.cases import CasesPage
from cutline_gui.sidebar.sidebar import Sidebar
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    breakable,
    button,
    column,
    label,
    literal,
    named,
    row,
    scrolling,
)
from cutline_gui.widgets.focus import tab_in_reading_order

PAINT_MS, COLLECT_MS, RESTING_MS = 5, 50, 400
P = TypeVar("P", bound=Page)


def _free_the_last_study() -> None:
    gc.collect()  # it is in cycles, and may be gigabytes
    workers.submit(give_back)


class Workspace(QWidget):
    """A page is built while the user rests, or when it is first shown. It goes with its study or its vocabulary."""

    requested = Signal(object)  # a Request
    answers_requested = Signal(object)  # an Unanswered
    export_requested = Signal(object)  # an Export

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._drawing = self._draw_again = self._awaits_question = self._takes_focus = self._is_new = False
        self._built: dict[type[Page], QScrollArea] = {}
        self._kind: type[Page] = PAGES[0]
        self._is_about_the_whole = True  # and not about its yes-or-no question
        self.offered: list[type[Page]] = []  # those that apply, each with a tab
        self.file_name, self.positive = ElidedLabel(bold=True), named(ElidedLabel(), "positive_class")
        self.bias = named(label(role="banner", wrap=True), "bias")
        self.left_out = button("", role="link", name="rows_left_out")
        self.columns_button, self.report_button = button("Columns…", name="columns"), button("Report…", name="report")
        self.filter_button, self.filtered = button("Filter…", name="filter"), named(ElidedLabel(bold=True), "filtered")
        self.unfilter = button("Clear", self._clear_filter, "link", "clear_filter")
        self.unfilter.setAccessibleName("Clear the filter")
        self.sidebar = Sidebar(state)
        self.sidebar.threshold.rule_chosen.connect(self._apply_rule)
        self.sidebar.question.whole_requested.connect(self._turn_to_whole)
        self.sidebar.question.question_requested.connect(self._turn_to_question)
        self.sidebar.question.limit_entered.connect(self._follow_the_limit)
        self.tabs, self._stack = named(QTabBar(expanding=False), "pages", "Pages"), QStackedWidget()
        self.tabs.currentChanged.connect(lambda at: self.show_page(self.offered[at]))
        state.opened.connect(self._start)
        self.building = QTimer(self, singleShot=True, interval=RESTING_MS)
        self.building.timeout.connect(self._build_ahead)
        self.arriving = QTimer(self, singleShot=True, interval=0)
        self.arriving.timeout.connect(self._arrive)
        state.reworded.connect(self._drop_pages)
        buttons = row(self.filter_button, self.columns_button, self.report_button)
        header = row(
            self.file_name, self.filtered, self.unfilter, self.positive, self.left_out, STRETCH, buttons, spacing=14
        )
        body = row(self.sidebar, column(self.tabs, self._stack, spacing=6), stretch=[0, 1])
        layout = column(header, self.bias, body, spacing=4, stretch=[0, 0, 1])
        layout.setContentsMargins(10, 4, 10, 0)
        self.setLayout(layout)

    @property
    def page(self) -> Page:
        return self.page_of(self._kind)

    def page_of(self, kind: type[P]) -> P:
        if kind not in self._built:
            self._build(kind)
        page = self._built[kind].widget()
        assert isinstance(page, kind)
        return page

    @holding_workers()
    def _build(self, kind: type[Page]) -> None:
        built = kind(self._state)
        built.cases_requested.connect(self._show_cases)
        built.question_requested.connect(self._turn_to_question)
        built.requested.connect(self.requested)
        built.answers_requested.connect(self.answers_requested)
        built.export_requested.connect(self.export_requested)
        built.study_in_view = lambda: self.shown
        self._built[kind] = scrolling(built)
        self._stack.addWidget(self._built[kind])
        tab_in_reading_order(self)

    @property
    def shown(self) -> Study:
        """The task as a whole or its yes-or-no question, whichever the page in view is about."""
        parts = self._state.study.parts
        return parts[0] if self._is_about_the_whole else parts[-1]

    def show_page(self, kind: type[Page]) -> None:
        self._kind, self._awaits_question = kind, False
        if not kind.applies(self.shown):
            self._is_about_the_whole = not self._is_about_the_whole
        self._state.changed.emit()

    def _start(self) -> None:
        self._kind, self._is_about_the_whole, self._awaits_question = PAGES[0], True, False
        self._drop_pages()
        self.sidebar.forget()
        self._is_new = True
        if self._state.is_open:
            self._find_pages()
            self.page_of(self._kind)
            self.setUpdatesEnabled(False)
            self.sidebar.setEnabled(False)  # it still has the controls of the last study
            self.arriving.start()  # building, drawing and painting in one go would be a stall
        QTimer.singleShot(COLLECT_MS, self, _free_the_last_study)

    def _arrive(self) -> None:
        self.sidebar.setEnabled(True)
        self._state.changed.emit()
        QTimer.singleShot(PAINT_MS, self, lambda: self.setUpdatesEnabled(True))

    def _drop_pages(self) -> None:
        with QSignalBlocker(self._state):  # as each is taken away the next comes into view, and may ask to be drawn
            for area in self._built.values():
                self._stack.removeWidget(area)
                area.deleteLater()
        self._built, self._takes_focus = {}, True

    def _build_ahead(self) -> None:
        """One page at a time, as building and then drawing one at a click would be a stall."""
        waiting = [kind for kind in self.offered if kind not in self._built] if self._state.is_open else []
        is_in_use = (
            QGuiApplication.mouseButtons() or QApplication.activeModalWidget() or QApplication.activePopupWidget()
        )
        if waiting and not is_in_use:
            self.page_of(waiting[0])
            area = self._built[waiting[0]]
            area.resize(self._stack.size())
            area.ensurePolished()
        if waiting:
            self.building.start()

    def _clear_filter(self) -> None:
        self.filter_button.setFocus()
        self._state.rebuild(replace(self._state.study.setup, where=()))

    def _turn_to_whole(self) -> None:
        self._is_about_the_whole, self._awaits_question = True, False
        self._state.changed.emit()

    def _turn_to_question(self) -> None:
        """Where none is asked yet, a first one is proposed. With many rows it takes a moment to arrive."""
        if len(self._state.study.parts) == 1 and not self._state.errand.job:
            self.sidebar.question.propose()
        self._awaits_question = True
        self._state.changed.emit()

    def _follow_the_limit(self) -> None:
        """The task's own page shows the limit itself. Any other would seem to ignore it."""
        if self._kind.follows_the_view:
            self._turn_to_question()

    def _apply_rule(self, rule: Rule | None) -> None:
        if rule is None:
            self.show_page(ChoosePage)
        else:
            self.page_of(ChoosePage).apply(rule, if_refused=lambda: self.show_page(ChoosePage))  # which says why

    def _show_cases(self, selection: Selection) -> None:
        self.page_of(CasesPage).select(selection)
        self.show_page(CasesPage)

    def draw(self) -> None:
        """Hidden pages are not drawn, and so ask for no work."""
        self._draw_again = True
        if self._drawing or self.arriving.isActive():  # drawing can resize a widget, which asks for another drawing
            return
        self._drawing = True
        try:
            while self._draw_again:
                self._draw_again = False
                self._draw_once()
        finally:
            self._drawing = False

    def _draw_once(self) -> None:
        self._find_pages()
        self._show_page()
        study = self.shown
        cohort = study.cohort
        self.file_name.setText(cohort.dataset.files.name)
        needed = self.file_name.fontMetrics().horizontalAdvance(self.file_name.text())
        self.file_name.setMinimumWidth(min(needed, 120))  # beside a long filter too
        self.positive.setText(study.statement.replace(cohort.rows.among, "", 1))
        self.filtered.setText(cohort.rows.filter_summary)
        for widget in (self.filtered, self.unfilter):
            widget.setVisible(cohort.rows.filtered is not None)
        biases = [study.words.of(note.text) for note in cohort.rows.notes if note.is_bias]
        self.bias.setText(breakable(" ".join(biases)))
        self.bias.setVisible(bool(biases))
        self.left_out.setVisible(bool(cohort.rows.left_out))
        self.left_out.setText(f"{counted(cohort.rows.rows_left_out, 'row')} left out")
        self._state.work.size = study.size
        with self._state.work.drawing(settling=self._state.is_dragging):
            self.sidebar.draw(study)
            self.page.draw(study)
        if not self._built.keys() >= set(self.offered):
            self.building.start()

    def _find_pages(self) -> None:
        if self._awaits_question and not self._state.errand.job:
            self._is_about_the_whole = self._awaits_question = False
        if len(parts := self._state.study.parts) == 1:
            self._is_about_the_whole = True
        by_title: dict[str, type[Page]] = {}
        for kind in PAGES:
            if any(map(kind.applies, [self.shown] if kind.follows_the_view else parts)):
                by_title.setdefault(kind.title, kind)
        self.offered = list(by_title.values())
        fitting = {title: kind for title, kind in by_title.items() if kind.applies(self.shown)}
        self._kind = fitting.get(self._kind.title) or next(iter(fitting.values()))
        self._show_tabs()

    def _show_tabs(self) -> None:
        titles = [literal(self._state.words(kind.title)) for kind in self.offered]
        with QSignalBlocker(self.tabs):
            if titles != [self.tabs.tabText(at) for at in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in titles:
                    self.tabs.addTab(title)
            self.tabs.setCurrentIndex(self.offered.index(self._kind))

    def _show_page(self) -> None:
        was_shown, self._is_new, page = bool(self._built) and not self._is_new, False, self.page
        if self._stack.currentWidget() is not self._built[self._kind]:
            self._takes_focus |= self._stack.isAncestorOf(self.focusWidget() or self)
            self._stack.setCurrentWidget(self._built[self._kind])
        if self._takes_focus:
            self._takes_focus = False
            by_key = was_shown and not QGuiApplication.mouseButtons()  # so that it is marked
            page.first_focus.setFocus(Qt.FocusReason.TabFocusReason if by_key else Qt.FocusReason.OtherFocusReason)
