"""An open study: what is being analysed, the sidebar, and the pages that apply to it."""

import time
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from cutline.metrics.goals import Rule
from cutline.study.cases import Selection
from cutline.study.study import Study
from cutline.text import counted
from cutline_gui.jobs import holding_workers
from cutline_gui.pages.binary.choose import ChoosePage
from cutline_gui.pages.page import Page
from cutline_gui.pages.registry import PAGES
from cutline_gui.pages.shared.cases import CasesPage
from cutline_gui.pages.stack import PageStack
from cutline_gui.sidebar.sidebar import Sidebar
from cutline_gui.state import State
from cutline_gui.steps import Step, paint, stop_painting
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
)
from cutline_gui.widgets.focus import tab_in_reading_order

SLOW_DRAWING_SECONDS = 0.02  # with its painting in the same turn, it would be a stall


class Workspace(QWidget):
    """Its pages go with their study or their vocabulary."""

    requested = Signal(object)  # a Request
    answers_requested = Signal(object)  # an Unanswered
    export_requested = Signal(object)  # an Export

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._drawing = self._draw_again = self._awaits_question = False
        self._ready: set[type[Page]] = set()  # to be drawn at once
        self._arriving: type[Page] | None = None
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
        self.tabs = named(QTabBar(expanding=False), "pages", "Pages")
        self.pages = PageStack(self._make_page, state)
        self.pages.placed.connect(lambda: tab_in_reading_order(self))
        self.tabs.currentChanged.connect(lambda at: self.show_page(self.offered[at]))
        state.opened.connect(self._start)
        state.reworded.connect(self._drop_pages)
        buttons = row(self.filter_button, self.columns_button, self.report_button)
        header = row(
            self.file_name, self.filtered, self.unfilter, self.positive, self.left_out, STRETCH, buttons, spacing=14
        )
        body = row(self.sidebar, column(self.tabs, self.pages, spacing=6), stretch=[0, 1])
        layout = column(header, self.bias, body, spacing=4, stretch=[0, 0, 1])
        layout.setContentsMargins(10, 4, 10, 0)
        self.setLayout(layout)

    @property
    def page(self) -> Page:
        return self.pages.page_of(self._kind)

    @property
    def hint(self) -> str:
        return self._kind.hint

    def _make_page(self, kind: type[Page]) -> Page:
        built = kind(self._state)
        built.cases_requested.connect(self._show_cases)
        built.question_requested.connect(self._turn_to_question)
        built.requested.connect(self.requested)
        built.answers_requested.connect(self.answers_requested)
        built.export_requested.connect(self.export_requested)
        built.study_in_view = lambda: self.shown
        return built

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

    def _drop_pages(self) -> None:
        self._paint_after()
        self._ready, self._arriving = set(), None
        with QSignalBlocker(self._state):  # a page that leaves the view may ask to be drawn
            self.pages.drop_pages()

    def _bring_in(self, kind: type[Page]) -> None:
        """To build a page, draw it for the first time and paint it, all in one go, would be a stall."""

        def draw() -> None:
            self._ready.add(kind)
            self._arriving = None
            self._state.changed.emit()

        self.pages.show_none()
        if kind is not self._arriving:
            self._arriving = kind
            self._paint_after(*self.pages.steps_to_build(kind), draw)

    def _paint_after(self, *steps: Step) -> None:
        stop_painting(self.window())
        self._state.steps.take(*steps, self._paint)

    @holding_workers()
    def _paint(self) -> None:
        paint(self.window())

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
            self.pages.page_of(ChoosePage).apply(rule, if_refused=lambda: self.show_page(ChoosePage))  # which says why

    def _show_cases(self, selection: Selection) -> None:
        self.pages.page_of(CasesPage).select(selection)
        self.show_page(CasesPage)

    def draw(self) -> None:
        """Hidden pages are not drawn, and so ask for no work."""
        self._draw_again = True
        if self._drawing:  # drawing can resize a widget, which asks for another drawing
            return
        self._drawing, start = True, time.monotonic()
        try:
            while self._draw_again:
                self._draw_again = False
                self._draw_once()
        finally:
            self._drawing = False
        if time.monotonic() - start > SLOW_DRAWING_SECONDS and not (self._arriving or self._state.is_dragging):
            self._paint_after()

    def _draw_once(self) -> None:
        self._find_pages()
        is_ready = self._kind in self._ready and self.pages.is_placed(self._kind)
        page = self.pages.show_page(self._kind) if is_ready else None
        if page is None:
            self._bring_in(self._kind)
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
            if page:
                page.draw(study)
        self.pages.build_at_rest(self.offered)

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
