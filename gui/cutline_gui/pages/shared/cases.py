"""Which cases are they?"""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from cutline.data.listing import CaseColumn, Listing, Order
from cutline.data.other_columns import other_columns
from cutline.errors import CutlineError
from cutline.exhibits.long_sheets import cases_sheet
from cutline.study.cases import Selection
from cutline.study.study import Study
from cutline.text import counted
from cutline.vocabulary import Vocabulary
from cutline_gui.pages.page import Page, Request
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, Card, Choice, button, caption, column, named, row
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.long_table import LongTable


class CasesPage(Page):
    title = "Cases"
    hint = "Click a heading to sort. Copying and exporting take all the listed rows, unless several are selected."
    follows_the_view = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._selection: Any = None
        self._pointed_at: int | None = None
        self._order: Order | None = None
        self._listing: Listing | None = None
        self.filter = Choice("case_filter", "Show", 22)
        self.filter.setMaximumWidth(420)
        self.filter.on_choice(self.select)
        self.sorting = Choice("case_order", "Sort by", 22)
        self.sorting.on_choice(self._sort)
        self.search = named(
            QLineEdit(placeholderText="Search ID or row", clearButtonEnabled=True),
            "case_search",
            self.words("Search the cases"),
        )
        self.search.setFixedWidth(150)
        self.search.textChanged.connect(self.redraw)
        self.others: tuple[str, ...] = ()
        self.more = button("More columns…", lambda: self.requested.emit(Request.OTHER_COLUMNS), name="more_columns")
        self.table = LongTable("cases", self.words("Cases"))
        self.table.horizontalHeader().sectionClicked.connect(self._heading_clicked)
        self._card = self.offer(Card("", self.table), "Cases", table=self._rows)
        self._card.title.setObjectName("case_count")
        controls = row(
            caption("Show", self.filter),
            self.filter,
            caption("Sort by", self.sorting),
            self.sorting,
            STRETCH,
            self.more,
            self.search,
            stretch=[0, 6],
        )
        self.setLayout(column(controls, self._card, stretch=[0, 1]))
        self.first_focus = self.table

    def select(self, selection: Selection) -> None:
        self._selection = selection
        self.others = tuple(dict.fromkeys([*self.others, *(one.column for one in selection.where)]))
        if selection.row is not None:
            self._pointed_at, self._order = selection.row, None
            self.search.clear()
        if selection.model:
            self.state.activate(selection.model)
        self.redraw()

    def add_columns(self, names: tuple[str, ...]) -> None:
        """In place of those that were added before."""
        self.others = names
        self.redraw()

    def _sort(self, order: Order | None) -> None:
        self._order = order
        self.redraw()

    def _heading_clicked(self, section: int) -> None:
        if self._listing:
            clicked = list(self._listing.fields)[section]
            self._sort(Order(clicked, descending=self._order == Order(clicked, False)))

    def draw(self, study: Study) -> None:
        asked = self._selection if type(self._selection) is type(study.all_cases) else study.all_cases
        is_known = all(one.column in study.cohort.dataset.files.columns for one in asked.where)
        selection = self._selection = replace(asked.fitted_to(study), where=asked.where if is_known else ())
        offered = other_columns(study.cohort)
        self.others = tuple(name for name in self.others if name in offered)
        self.more.setVisible(bool(offered))
        fields = {one: field.heading for one, field in selection.fields(study).items()}
        fields |= {CaseColumn("other", name): study.cohort.rows.names.of(name) for name in self.others}
        if self._order and self._order.column not in fields:
            self._order = None
        self.filter.offer({one: _described(one, study) for one in (*selection.usual(study), selection)}, selection)
        orders: dict[Order | None, str] = {None: selection.usual_order(study)}
        for one, heading in fields.items():
            orders |= {
                Order(one, False): f"{heading}, ascending",
                Order(one, True): f"{heading}, descending",
            }
        self.sorting.offer(orders, self._order)
        try:
            listing = selection.listing(study, self._order, self.search.text(), self.state.work, self.others)
        except CutlineError as error:  # the file has changed or gone since it was opened
            self._show(None)
            self._card.title.setText(f"{error.cause} Untick the added columns, or reload the source.")
            return
        if listing is not self._listing:
            self._show(listing)
        if listing and self._pointed_at is not None:
            self.table.show_row(int((listing.rows == self._pointed_at).argmax()))
            self._pointed_at = None
        self._card.title.setText(_summary(listing, self.words) if listing else self.words("Listing the cases…"))

    def _show(self, listing: Listing | None) -> None:
        self._listing = listing
        if listing is None:
            self.table.fill(self.table.rows.headings, 0, lambda at, rows: [])
            return
        columns, header = list(listing.fields), self.table.horizontalHeader()
        self.table.fill(listing.headings, len(listing.rows), listing.texts)
        header.setSortIndicatorShown(self._order is not None)
        if self._order:
            direction = Qt.SortOrder.DescendingOrder if self._order.descending else Qt.SortOrder.AscendingOrder
            header.setSortIndicator(columns.index(self._order.column), direction)

    def _rows(self, study: Study) -> Build:
        """The selected rows; where none or one is, all that are listed."""
        selection, order, search, rows = self._selection, self._order, self.search.text(), self.table.selected_rows()
        others = self.others
        positions = rows if rows is not None and len(rows) > 1 else None
        return lambda work: cases_sheet(study, selection.listing(study, order, search, work, others), positions)


def _described(selection: Selection, study: Study) -> str:
    return study.cohort.rows.in_words(*selection.where) or selection.describe(study)


def _summary(listing: Listing, words: Vocabulary) -> str:
    cases = f" ({counted(listing.cases, words('case'))})" if listing.cases != len(listing.rows) else ""
    return f"{counted(len(listing.rows), 'row')}{cases}. {listing.about}"
