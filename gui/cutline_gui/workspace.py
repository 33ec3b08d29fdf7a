"""An open analysis: what is being analysed, the sidebar, and the pages."""

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from cutline.analysis.listing import Selection
from cutline.analysis.notes import positive_statement
from cutline.metrics.goals import Rule
from cutline.text import counted
from cutline_gui.pages.calibration import CalibrationPage
from cutline_gui.pages.cases import CasesPage
from cutline_gui.pages.choose import ChoosePage
from cutline_gui.pages.compare.page import ComparePage
from cutline_gui.pages.new_data import NewDataPage
from cutline_gui.pages.page import Page
from cutline_gui.pages.practice import PracticePage
from cutline_gui.pages.subgroups import SubgroupsPage
from cutline_gui.pages.threshold import ThresholdPage
from cutline_gui.sidebar import Sidebar
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, ElidedLabel, button, column, literal, named, row, scrolling


class Workspace(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._drawing = self._draw_again = False
        self.file_name, self.positive = ElidedLabel(bold=True), ElidedLabel()
        self.positive.setObjectName("positive_class")
        self.left_out = button("", role="link", name="rows_left_out")
        self.columns_button = button("Columns…", name="columns")
        self.sidebar = Sidebar(state)
        self.threshold, self.compare = ThresholdPage(state), ComparePage(state)
        self.subgroups, self.cases = SubgroupsPage(state), CasesPage(state)
        self.choose, self.practice = ChoosePage(state), PracticePage(state)
        self.calibration, self.new_data = CalibrationPage(state), NewDataPage(state)
        self.pages: list[Page] = [
            self.threshold,
            self.choose,
            self.practice,
            self.compare,
            self.calibration,
            self.subgroups,
            self.cases,
            self.new_data,
        ]
        self.sidebar.rule_chosen.connect(self._apply_rule)
        self.tabs, self._stack = named(QTabBar(expanding=False), "pages"), QStackedWidget()
        self.tabs.setAccessibleName("Pages")
        for page in self.pages:
            self.tabs.addTab(literal(page.title))
            self._stack.addWidget(scrolling(page))
            page.cases_requested.connect(self._show_cases)
        self.tabs.currentChanged.connect(self._turn_page)
        state.opened.connect(self._start)
        header = row(self.file_name, self.positive, self.left_out, STRETCH, self.columns_button, spacing=14)
        body = row(self.sidebar, column(self.tabs, self._stack, spacing=6), stretch=[0, 1])
        layout = column(header, body, spacing=4, stretch=[0, 1])
        layout.setContentsMargins(10, 4, 10, 0)
        self.setLayout(layout)

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def show_page(self, page: Page) -> None:
        self.tabs.setCurrentIndex(self.pages.index(page))

    def _start(self) -> None:
        self.show_page(self.threshold)
        self.threshold.setFocus()

    def _turn_page(self, at: int) -> None:
        had_focus = self._stack.isAncestorOf(self.focusWidget() or self)
        self._stack.setCurrentIndex(at)
        if had_focus:
            self.page.setFocus()
        self._state.changed.emit()

    def _apply_rule(self, rule: Rule | None) -> None:
        if rule is None or not self.choose.apply(rule):
            self.show_page(self.choose)  # which says why not

    def _show_cases(self, selection: Selection) -> None:
        self.cases.select(selection)
        self.show_page(self.cases)

    def draw(self) -> None:
        """Hidden pages are not drawn, and so ask for no work."""
        self._draw_again = True
        if self._drawing:  # drawing can resize a widget, which asks for another drawing
            return
        self._drawing = True
        try:
            while self._draw_again:
                self._draw_again = False
                self._draw_once()
        finally:
            self._drawing = False

    def _draw_once(self) -> None:
        analysis = self._state.analysis
        cohort = analysis.cohort
        self.file_name.setText(cohort.dataset.files.name)
        self.positive.setText(positive_statement(cohort))
        self.left_out.setVisible(bool(cohort.left_out))
        self.left_out.setText(f"{counted(cohort.rows_left_out, 'row')} left out")
        self.sidebar.draw(analysis)
        with self._state.work.drawing(settling=self._state.is_dragging):
            self.page.draw(analysis)
