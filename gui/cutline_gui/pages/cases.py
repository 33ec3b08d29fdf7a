"""Which cases are they?"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from cutline.analysis.analysis import Analysis
from cutline.analysis.listing import OUTCOMES, Listing, Order, Selection, describe, list_cases
from cutline.text import counted
from cutline_gui.pages.page import Page
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, Card, Choice, ElidedLabel, button, caption, column, named, row
from cutline_gui.widgets.long_table import LongTable

MOST_COPIED = 1_000_000  # about what a spreadsheet takes


class CasesPage(Page):
    title = "Cases"
    hint = "The list follows the threshold. Click a heading to sort. Copy takes the selected rows, or all."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._selection = Selection()
        self._order: Order | None = None
        self._listing: Listing | None = None
        self.filter = Choice("case_filter", "Show", 22)
        self.filter.on_choice(self.select)
        self.sorting = Choice("case_order", "Sort by", 22)
        self.sorting.on_choice(self._sort)
        self.search = named(
            QLineEdit(placeholderText="Search ID or row", clearButtonEnabled=True), "case_search", "Search the cases"
        )
        self.search.setFixedWidth(150)
        self.search.textChanged.connect(self.redraw)
        self.table = LongTable("cases", "Cases")
        self.table.copy_requested.connect(self._copy)
        self.table.horizontalHeader().sectionClicked.connect(self._heading_clicked)
        self.copied = ElidedLabel(role="muted")
        self._copy_button = button("Copy", self._copy, name="copy_cases")
        self._card = Card("", self.table, self.copied, self._copy_button)
        self._card.title.setObjectName("case_count")
        controls = row(
            caption("Show", self.filter),
            self.filter,
            caption("Sort by", self.sorting),
            self.sorting,
            STRETCH,
            self.search,
        )
        self.setLayout(column(controls, self._card, stretch=[0, 1]))
        self.setFocusProxy(self.table)
        state.opened.connect(self._reset)

    def _reset(self) -> None:
        self._selection, self._order = Selection(), None
        self._show(None)
        self.search.clear()
        self.redraw()

    def select(self, selection: Selection) -> None:
        self._selection = selection
        if len(selection.flags) == 1:
            self.state.activate(selection.flags[0][0])
        self.redraw()

    def _sort(self, order: Order | None) -> None:
        self._order = order
        self.redraw()

    def _heading_clicked(self, section: int) -> None:
        if self._listing:
            clicked = self._listing.columns[section]
            self._sort(Order(clicked, descending=self._order == Order(clicked, False)))

    def draw(self, analysis: Analysis) -> None:
        selection, active = self._selection, analysis.active.model.name
        if len(selection.flags) == 1 and selection.flags[0][0] in analysis.models:
            selection = Selection(selection.positive, ((active, selection.flags[0][1]),))  # it follows the active model
        if not {name for name, _ in selection.flags} <= {cut.model.name for cut in analysis.compared}:
            selection = Selection()
        if self._order and self._order.column not in Listing.columns_of(analysis.cohort):
            self._order = None
        self._selection = selection
        offered = [
            Selection(),
            *(Selection(positive, ((active, flagged),)) for positive, flagged in OUTCOMES),
            selection,
        ]
        self.filter.offer({one: describe(one, analysis) for one in offered}, selection)
        orders: dict[Order | None, str] = {None: "Most confident mistakes first"}
        for one in Listing.columns_of(analysis.cohort):
            heading = Listing.heading(analysis.cohort, one)
            orders |= {Order(one, False): f"{heading}, ascending", Order(one, True): f"{heading}, descending"}
        self.sorting.offer(orders, self._order)
        listing = list_cases(analysis, selection, self._order, self.search.text(), self.state.work)
        if listing is not self._listing:
            self._show(listing)
        self._card.title.setText(self._summary(analysis, listing))

    def _summary(self, analysis: Analysis, listing: Listing | None) -> str:
        if listing is None:
            return "Listing the cases…"
        cut = next(cut for cut in analysis.compared if cut.model is listing.judge)
        rows = counted(len(listing.rows), "row")
        cases = f" ({counted(listing.cases, 'case')})" if listing.cases != len(listing.rows) else ""
        return f"{rows}{cases}. Result is that of {cut.model.name}, flagged when {cut.condition}"

    def _show(self, listing: Listing | None) -> None:
        self._listing = listing
        self.copied.setText("")
        self._copy_button.setEnabled(bool(listing and len(listing.rows)))
        if listing is None:
            self.table.fill(self.table.rows.headings, 0, lambda at, rows: [])
            return
        columns, header = listing.columns, self.table.horizontalHeader()
        self.table.fill(listing.headings, len(listing.rows), lambda at, rows: listing.texts(columns[at], rows))
        header.setSortIndicatorShown(self._order is not None)
        if self._order:
            direction = Qt.SortOrder.DescendingOrder if self._order.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(columns.index(self._order.column), direction)

    def _copy(self) -> None:
        listing, rows = self._listing, self.table.selected_rows()
        if listing is None:
            return
        if len(rows) > MOST_COPIED:
            self.copied.setText(f"Select at most {MOST_COPIED:,} rows to copy")
            return

        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self.copied.setText(f"{counted(len(rows), 'row')} copied")

        self.state.task.start("Copying", lambda progress: listing.as_text(progress, rows), copied)
