"""Draws a `Sheet` in the window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from cutline.exhibits.sheet import Entry, Estimate, Forest, ForestLine, Item, Sheet, Tip, is_text
from cutline.inference.result import FEW_DECIDE, Result
from cutline.notes import Note
from cutline.vocabulary import phrase
from cutline_gui import theme
from cutline_gui.widgets.basics import tooltip
from cutline_gui.widgets.cells import Cell, Look, Tint
from cutline_gui.widgets.grid import Grid


class Layout(NamedTuple):
    """Sizes are those of `Grid.fill`."""

    widths: Sequence[float] = ()  # by default, by what each column holds
    row_height: float = 2.3
    heading_height: float = 1.5
    is_one_line: bool = False  # an interval gets a column, in place of a second line
    names_intervals: bool = False  # in a second line of each heading
    groups_rows: bool = False  # a first cell like the one above it is left blank
    tints_differences: bool = False
    is_clickable: bool = True


ONE_MODEL = Layout((-1.6, -0.62, -1.0, -1.05), 1.5, is_one_line=True)


def _as_html(tip: Callable[[], Tip]) -> str:
    found = tip()
    return tooltip(*found.paragraphs, title=found.title)


def _marker(number: int | None) -> theme.ModelLook | None:
    return None if number is None else theme.model_look(number)


def cell_of(entry: Entry) -> Cell:
    """A value has its interval below."""
    if isinstance(entry, Estimate):
        interval = entry.interval + ("*" if entry.result.reason == FEW_DECIDE else "")
        look: Look = "muted" if entry.result.value is None else "strong"
        return Cell(entry.text, interval, look, is_best=entry.is_best, tip=partial(_as_html, entry.tip))
    if isinstance(entry, int):
        return Cell(f"{entry:,}", align="right")
    item = Item(entry) if isinstance(entry, str) else entry
    tints: dict[bool | None, Tint] = {True: "right", False: "wrong", None: None}
    cell = Cell(
        item.text,
        item.detail,
        "strong" if item.is_strong else "plain",
        "left" if is_text(item) else "right",
        tints[item.is_right],
        wraps=is_text(item),
        marker=_marker(item.model),
        action=item.action,
        tip=item.tip and partial(_as_html, item.tip),
    )
    if cell.tint:
        return cell._replace(align="centre", look="big" if item.is_strong else "plain")
    return cell._replace(look="link") if cell.wraps and cell.action is not None else cell


def cautions(sheet: Sheet) -> list[Note]:
    """What the star after an interval means."""
    names = {one.metric.short: None for one in sheet.estimates if one.result.reason == FEW_DECIDE}
    return [Note(phrase(f"* {', '.join(names)}: {FEW_DECIDE}."))] if names else []


class SheetView(Grid):
    def __init__(self, name: str, accessible_name: str, arrangement: Layout) -> None:
        super().__init__(name, accessible_name)
        self.arrangement = arrangement

    def show_sheet(self, sheet: Sheet) -> None:
        layout, rows = self.arrangement, [self._cells(row) for row in sheet.rows]
        headings = [cell for at in range(len(sheet.headings)) for cell in self._headings(sheet, at)]
        widths = [_usual_width(sheet, at) for at in range(len(sheet.headings))]
        if layout.groups_rows:
            for at in range(1, len(rows)):
                if sheet.rows[at][0] == sheet.rows[at - 1][0]:
                    rows[at][0] = Cell()
        if forest := sheet.forest:
            rows = [[*row, _plotted(line, forest)] for row, line in zip(rows, forest.lines, strict=True)]
            headings.append(Cell(forest.heading, axis=forest.axis, tip=partial(tooltip, forest.key)))
            widths.append(-2.6)
        widths = list(layout.widths or widths)[: len(headings)]
        self.fill(rows, widths, [layout.row_height] * len(rows), headings, layout.heading_height)

    def _cells(self, row: Sequence[Entry]) -> list[Cell]:
        cells, layout = list[Cell](), self.arrangement
        for entry in row:
            cell = cell_of(entry if layout.is_clickable or not isinstance(entry, Item) else replace(entry, action=None))
            if not isinstance(entry, Estimate):
                is_aside = layout.is_one_line and len(cells) > 2 and cell.look == "plain"
                cells.append(cell._replace(look="muted", align="right") if is_aside else cell)
            elif layout.is_one_line:
                look: Look = "plain" if entry.result.versus and not entry.is_clear else cell.look
                cells.append(Cell(cell.text, look=look, align="right", is_best=cell.is_best, tip=cell.tip))
                cells.append(Cell(cell.detail, look="muted", align="right", tip=cell.tip))
            elif layout.tints_differences and entry.is_clear:
                cells.append(cell._replace(tint="right" if (entry.result.value or 0) > 0 else "wrong"))
            else:
                cells.append(cell)
        return cells

    def _headings(self, sheet: Sheet, at: int) -> list[Cell]:
        cell, layout = cell_of(sheet.headings[at]), self.arrangement
        cell = cell._replace(look="strong" if cell.marker else "muted", wraps=True)
        if not sheet.has_estimates(at):
            own = [cell_of(row[at]).align for row in sheet.rows[:1] if row[at] != ""]
            return [cell._replace(align=own[0] if own else "centre")]
        if layout.is_one_line:
            return [cell._replace(align="right"), Cell(sheet.interval, look="muted", align="right")]
        detail = cell.detail or (sheet.interval if layout.names_intervals else "")
        return [cell._replace(align="centre", detail=detail)]


class MetricTable(SheetView):
    """For a `model_sheet`."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "Metrics", ONE_MODEL)

    def _cells(self, row: Sequence[Entry]) -> list[Cell]:
        *cells, last = super()._cells(row)
        return [*cells, last._replace(align="right", wraps=False)]

    def _headings(self, sheet: Sheet, at: int) -> list[Cell]:
        return [cell._replace(align="right" if at else "left") for cell in super()._headings(sheet, at)]


def _usual_width(sheet: Sheet, at: int) -> float:
    if sheet.has_estimates(at):
        return -1.1
    return -1.4 if sheet.is_text(at) else -0.7


def _plotted(line: ForestLine, forest: Forest) -> Cell:
    result = line.estimate.result
    return Cell(
        axis=line.axis or forest.axis,
        interval=result if line.axis else Result(result.model, result.metric),
        marker=_marker(line.model),
        hollow=line.is_hollow,
        tip=partial(_as_html, line.estimate.tip),
    )
