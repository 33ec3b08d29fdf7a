"""The ranking of all models. Only the rows in view are made, so that hundreds take no longer than ten."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyleOptionViewItem

from cutline.errors import CutlineError
from cutline.exhibits.figure import Figure
from cutline.exhibits.ranking import Order, ranking_figure, ranking_sheet
from cutline.exhibits.sheet import Sheet
from cutline.metrics.definition import Metric
from cutline.study.ranking import Ranking, Standing, can_rank, ranking_of
from cutline.study.ranking_words import ranking_sentence
from cutline.study.study import Study
from cutline.study.wording import PENDING
from cutline.work import Work
from cutline_gui import theme
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import is_enter, tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.ticks import tick

TICK, RANK, MODEL, VALUE, INTERVAL, COULD, PLOT = range(7)
LAYOUT = Layout((1.7, 3.2, -2.1, -1.0, -1.3, -0.9, -2.9), 1.6, 2.5, is_one_line=True)
ORDERS = {RANK: Order.RANK, MODEL: Order.NAME, VALUE: Order.RANK, COULD: Order.CONTENDERS}
HELP = "Ranking of all models. Space shows or hides a row's model, and Enter sorts by the column."


class RankingView(SheetView):
    def __init__(self, state: State) -> None:
        super().__init__("ranking", state.words(HELP), LAYOUT)
        self._state = state
        self._sorted_by, self._backwards = COULD, False
        self._drawn: object = None
        self._sheet: Sheet | None = None
        self._shown: set[str] = set()
        self._is_stale = False  # the sheet is of the last request, and only its names still hold
        self._rows: list[list[Cell]] = []
        self._made: set[int] = set()
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().sectionClicked.connect(self._sort)
        self.verticalScrollBar().valueChanged.connect(self._make_rows_in_view)
        self.chosen.connect(state.show_or_hide)

    def exhibit(self, study: Study, metric: Metric) -> Callable[[Work], Sheet]:
        order, backwards = ORDERS[self._sorted_by], self._backwards
        return lambda work: ranking_sheet(study, _finished(study, metric, work), order, backwards)

    def figure(self, study: Study, metric: Metric) -> Callable[[Work], Figure]:
        return lambda work: ranking_figure(study, _finished(study, metric, work))

    def draw(self, study: Study, metric: Metric) -> str:
        """Returns the sentence that goes with it."""
        ranking = ranking_of(study, metric, self._state.work) if can_rank(metric) else None
        setup = study.setup
        drawn = ranking, setup.hidden, setup.columns, self._sorted_by, self._backwards, theme.colors()
        if drawn != self._drawn:
            self._drawn, self._shown, self._is_stale = drawn, set(study.subjects), ranking is None
            if ranking:
                self._sheet = ranking_sheet(study, ranking, ORDERS[self._sorted_by], self._backwards)
            if self._sheet:
                self.show_sheet(self._sheet)
        if ranking:
            return ranking_sentence(ranking, setup.method.confidence, study.cohort.sample.n, study.words)
        if can_rank(metric):
            return study.words(f"On {metric.in_sentence}, the ranking is being worked out…")
        return study.words(f"Models cannot be ranked on {metric.in_sentence}. Judge by another metric.")

    def show_sheet(self, sheet: Sheet) -> None:
        assert sheet.forest is not None
        named = [*sheet.headings[:2], sheet.forest.lines[0].estimate.metric.short, *sheet.headings[3:]]
        top = replace(sheet, headings=named, rows=sheet.rows[:1])  # the sentence above tells of any folds
        headings = [Cell(), *(cell for at in range(len(sheet.headings)) for cell in self._headings(top, at))]
        sorted_one = headings[self._sorted_by]
        headings[self._sorted_by] = sorted_one._replace(text=f"{sorted_one.text} {'↑' if self._backwards else '↓'}")
        for at in ORDERS:
            headings[at] = headings[at]._replace(tip=partial(tooltip, "Click to sort."))
        headings[COULD] = headings[COULD]._replace(align="centre")
        headings.append(Cell(sheet.forest.heading, axis=sheet.forest.axis, tip=partial(tooltip, sheet.forest.key)))
        if self._is_stale:
            headings[VALUE], headings[PLOT] = Cell(), Cell()
        self._rows = []
        empty = [list[Cell]()] * len(sheet.rows)  # rows without cells give `fill` nothing to compare or to make
        self.fill(empty, LAYOUT.widths, [LAYOUT.row_height] * len(empty), headings, LAYOUT.heading_height)
        self._rows, self._made = [[Cell()] * len(headings)] * len(empty), set()
        self.cells = self._rows
        self._make_rows_in_view()

    def _make_rows_in_view(self) -> None:
        first = max(self.rowAt(0), 0)
        count = int(self.height() / (LAYOUT.row_height * self.line)) + 3
        for row in range(first, min(first + count, len(self._rows))):
            if row not in self._made:
                self._made.add(row)
                self._rows[row] = cells = self._row(row)
                for column, cell in enumerate(cells):
                    self._set_item(row, column, cell)
                box = self.item(row, TICK)
                assert box is not None
                box.setCheckState(tick(cells[TICK].action in self._shown))
                box.setFlags(Qt.ItemFlag.ItemIsEnabled)  # a click asks the state, which may refuse
                box.setData(Qt.ItemDataRole.AccessibleTextRole, f"Show {cells[MODEL].text}")
                self.viewport().update()

    def paint_cell(self, painter: QPainter, rect: QRect, row: int, column: int) -> None:
        if column != TICK:
            super().paint_cell(painter, rect, row, column)
            return
        option = QStyleOptionViewItem()
        self.initViewItemOption(option)
        option.rect = rect
        self.itemDelegate().paint(painter, option, self.model().index(row, column))

    def _row(self, row: int) -> list[Cell]:
        assert self._sheet is not None
        assert self._sheet.forest is not None
        line = self._sheet.forest.lines[row]
        own = line.estimate.subject
        assert isinstance(own, Standing)
        rank, name, value, interval, could = self._cells(self._sheet.rows[row])
        box = Cell(action=own.name, tip=partial(tooltip, self._state.words("Show this model on every page.")))
        name = name._replace(action=own.name, inset=(8 if name.marker else 24, 0))
        if self._is_stale:
            return [box, Cell(), name, Cell(PENDING, look="muted", align="right"), Cell(), Cell(), Cell()]
        value = value._replace(look="strong", tint="right") if own.rank == 1 else value._replace(look="plain")
        could = could._replace(align="centre")
        if not own.could_be_best and own.rank != 1:
            rank, name, value, could = (cell._replace(look="muted") for cell in (rank, name, value, could))
        marker = name.marker or theme.ModelLook(theme.colors().muted, 0)
        plot = Cell(axis=line.axis, interval=own.result, marker=marker, hollow=line.is_hollow, tip=value.tip)
        return [box, rank, name, value, interval, could, plot]

    def _sort(self, column: int) -> None:
        if column in ORDERS:
            self._backwards, self._sorted_by = column == self._sorted_by and not self._backwards, column
            self._state.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_rows_in_view()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._choose(self.currentRow(), TICK)
        elif is_enter(event) and self.currentColumn() in ORDERS:
            self._sort(self.currentColumn())
        else:
            super().keyPressEvent(event)


def _finished(study: Study, metric: Metric, work: Work) -> Ranking:
    if not can_rank(metric):
        raise CutlineError(study.words(f"Models cannot be ranked on {metric.in_sentence}."))
    ranking = ranking_of(study, metric, work)
    assert ranking is not None  # an export waits for its work
    return ranking
