"""Where the plots, their texts and their legends lie on the page, in millimetres from its upper left corner.

It is worked out from the widths of the letters. matplotlib's layout engines would draw the whole figure twice more,
and cannot line up the plots of panels that must each be square.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cutline.errors import CutlineError
from cutline.exhibits.figure import PREFERRED_BREAK, Figure, Mark, Panels, Points, Printable, Size, letter, panels_of
from cutline.exhibits.legend import entries
from cutline.export.fonts import family_for
from cutline.export.free_space import CORNERS, covered, free_place
from cutline.export.lettering import Ticks, Type, name_ticks, number_ticks
from cutline.text import printable

NO_ROOM = "That leaves no room for the plot. Make the figure larger, or the font or the legend smaller."
# In ems:
EDGE, TICK, TICK_GAP, LABEL_GAP, GUTTER, ROW = 0.4, 0.35, 0.3, 0.45, 1.2, 1.8
HANDLE, HANDLE_GAP, ENTRY_GAP, COLUMN_GAP, INSET = 2.5, 0.45, 0.3, 1.4, 0.45
LEGEND_TYPE, TITLE_TYPE, LETTER_TYPE = 0.875, 1.1, 1.4
SMALLER = 0.9  # a legend shrinks by this before it leaves the plot


class Legend(NamedTuple):
    texts: list[str]
    type: Type
    handle: float  # the length of a line's sample, in ems
    columns: int = 1

    @property
    def _columns(self) -> list[list[str]]:
        rows = math.ceil(len(self.texts) / self.columns)
        return [self.texts[at : at + rows] for at in range(0, len(self.texts), rows)]

    @property
    def width(self) -> float:
        beside = (self.handle + HANDLE_GAP + COLUMN_GAP) * self.type.em
        return sum(self.type.width(*own) + beside for own in self._columns) - COLUMN_GAP * self.type.em

    @property
    def height(self) -> float:
        gap = ENTRY_GAP * self.type.em
        return max(sum(self.type.height(text) + gap for text in own) for own in self._columns) - gap


@dataclass
class Cell:
    """One panel. Its margins are those around the plot, and `under` is a legend below them."""

    figure: Figure
    type: Type
    letter: str
    outer: float  # its width, with the margins
    keys: dict[str, list[Mark]]
    place: str
    start: float = 0
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    left: float = 0
    right: float = 0
    top: float = 0
    bottom: float = 0
    under: float = 0
    y_label_at: float = 0  # its distance from the plot
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_ticks: Ticks = field(init=False)
    y_ticks: Ticks = field(init=False)
    legend: Legend | None = None
    legend_at: tuple[float, float] = (0, 0)  # its upper left corner, from that of the plot

    @property
    def is_square(self) -> bool:
        return self.figure.aspect == 1 and not self.has_rows

    @property
    def has_rows(self) -> bool:
        return bool(self.figure.y.names and not self.figure.x.names)

    @property
    def room(self) -> float:
        return self.outer - self.left - self.right

    @property
    def usual_height(self) -> float:
        return ROW * self.type.em * len(self.figure.y.names) if self.has_rows else self.figure.aspect * self.room

    def wrapped_legend(self, room: float) -> Legend:
        type = self.type.times(LEGEND_TYPE)
        # The sample of a cloud would pass for one of its points.
        is_cloud = all(isinstance(own, Points) and own.look == "cloud" for key in self.keys.values() for own in key)
        handle = 0 if is_cloud and len(self.keys) == 1 else HANDLE
        return Legend([type.wrapped(text, room - (handle + HANDLE_GAP) * type.em) for text in self.keys], type, handle)

    def measure(self) -> None:
        """The texts and margins that suit the plot's present size."""
        figure, type, em = self.figure, self.type, self.type.em
        self.x_ticks, self.y_ticks = (
            name_ticks(axis, type, length / len(axis.names), 0.3 * self.outer, is_across)
            if axis.names
            else number_ticks(axis, type, figure.decimal_mark, length, is_across)
            for axis, length, is_across in ((figure.x, self.width, True), (figure.y, self.height, False))
        )
        self.x_label = type.wrapped(figure.x.label, min(self.width + 2 * self.right, self.outer))
        self.y_label = type.wrapped(figure.y.label, self.height + 2 * em)
        self.title = type.times(TITLE_TYPE).wrapped(figure.look.title, self.width)
        self.y_label_at = self.beyond_ticks("y")
        self.left = EDGE * em + self.y_label_at + type.height(self.y_label)
        self.bottom = EDGE * em + self.beyond_ticks("x") + type.height(self.x_label)
        heading = max(type.times(TITLE_TYPE).height(self.title), type.times(LETTER_TYPE).height(self.letter))
        self.top, self.right = heading + (EDGE + 0.4) * em, 0.8 * em
        if self.x_ticks.places and not self.x_ticks.is_upright:  # the last tick's text may stand out
            (low, high), half = figure.x.span, self.x_ticks.type.width(self.x_ticks.texts[-1]) / 2
            self.right = max(
                self.right, EDGE * em + half - self.width * (high - self.x_ticks.places[-1]) / (high - low)
            )
        if figure.y.opposite:
            self.right = (1 + EDGE) * em + self.y_ticks.type.width(*map(printable, figure.y.opposite))
        if self.place == "right":
            self.legend = self.wrapped_legend(0.4 * self.outer)
            self.right += self.legend.width + em
        elif self.place == "below":
            self.legend = _in_columns(self.wrapped_legend(self.outer - 2 * EDGE * em), self.outer - self.left)
            self.under = self.legend.height + (EDGE + 0.3) * em

    def beyond_ticks(self, side: str) -> float:
        """From the plot's edge to the axis's label."""
        ticks, em = self.x_ticks if side == "x" else self.y_ticks, self.type.em
        if not ticks.texts:
            return LABEL_GAP * em
        is_long = side == "y" or ticks.is_upright
        depth = ticks.type.width(*ticks.texts) if is_long else max(map(ticks.type.height, ticks.texts)) - 0.2 * em
        return (TICK + TICK_GAP + LABEL_GAP) * em + depth

    def place_legend(self) -> bool:
        """Tells whether it has found a place."""
        em, inset = self.type.em, INSET * self.type.em
        if self.place == "auto":
            grid = covered(self.figure, self.type, self.width, self.height)
            widest = self.wrapped_legend(self.width - 2 * inset)
            broken = widest._replace(texts=["\n".join(map(printable, key.split(PREFERRED_BREAK))) for key in self.keys])
            narrow, small = self.wrapped_legend(0.5 * self.width), widest.type.times(SMALLER)
            most_breaks = sum(own.count(PREFERRED_BREAK) or 1 for own in self.keys)
            for legend in (widest, broken, narrow, *(own._replace(type=small) for own in (widest, broken, narrow))):
                if sum(text.count("\n") for text in legend.texts) > most_breaks:
                    continue
                across, up = legend.width + 2 * inset, legend.height + 2 * inset
                if found := free_place(grid, across / self.width, up / self.height):
                    self.legend = legend
                    self.legend_at = found[0] * self.width + inset, (1 - found[1]) * self.height - up + inset
                    return True
            return False
        if self.place in CORNERS:
            self.legend, (right, up) = self.wrapped_legend(self.width - 2 * inset), CORNERS[self.place]
            spare = self.width - self.legend.width - 2 * inset, self.height - self.legend.height - 2 * inset
            self.legend_at = inset + right * spare[0], inset + (1 - up) * spare[1]
        elif self.legend and self.place == "right":
            self.legend_at = self.width + self.right - self.legend.width - EDGE * em, 0
        elif self.legend:
            last = self.start + self.outer - EDGE * em - self.legend.width - self.x
            self.legend_at = min(0, last), self.height + self.bottom + 0.3 * em
        return True


def _in_columns(legend: Legend, room: float) -> Legend:
    count = len(legend.texts)
    # Only full columns, which matplotlib fills as `Legend` does.
    tried = (legend._replace(columns=columns) for columns in range(count, 1, -1) if -count % columns <= 1)
    return next((own for own in tried if own.width <= room), legend)


class Page(NamedTuple):
    width: float
    height: float
    cells: list[Cell]


def _rows(figure: Printable) -> list[list[int]]:
    figures, rows = panels_of(figure), list[list[int]]()
    columns = figure.columns if isinstance(figure, Panels) else 1
    for at, own in enumerate(figures):
        is_apart = not columns and rows and (own.is_wide or figures[rows[-1][0]].is_wide)
        if not rows or is_apart or len(rows[-1]) == (columns or 2):
            rows.append([])
        rows[-1].append(at)
    return rows


def lay_out(figure: Printable, size: Size) -> Page:
    figures, numbers = panels_of(figure), _rows(figure)
    look, columns = figures[0].look, max(map(len, numbers))
    type, rows = Type(family_for(look.font), look.points or size.points), list[list[Cell]]()
    has_usual_columns = isinstance(figure, Panels) and not figure.columns
    for row in numbers:
        rows.append([])
        if len(row) == 1 and (figures[row[0]].is_wide or len(figures) == 1):
            across = 1
        else:
            across = 2 if has_usual_columns else columns
        pitch = (size.width + GUTTER * type.em) / across
        for column, own in enumerate(figures[at] for at in row):
            keys, name = entries(own), letter(row[column]) if len(figures) > 1 else ""
            cell = Cell(own, type, name, pitch - GUTTER * type.em, keys, own.look.legend if keys else "none")
            is_alone = columns == 1  # between wide ones, it goes in the middle
            cell.start, cell.width = ((across - 1) / 2 if is_alone else column) * pitch, 0.8 * cell.outer
            cell.height = ROW * type.em * len(own.y.names) if cell.has_rows else own.aspect * cell.width
            rows[-1].append(cell)
    cells = [cell for row in rows for cell in row]
    while True:
        _arrange(rows, size)  # the ticks depend on the size of the plot, and that on the ticks
        height = _arrange(rows, size)
        if not (crowded := [cell for cell in cells if not cell.place_legend()]):
            break
        for cell in crowded:
            cell.place = "right" if size.is_landscape and len(cells) == 1 and not figure.is_wide else "below"
    for cell in cells:
        if cell.width < 4 * type.em or cell.height < (1 if cell.has_rows else 3) * type.em:
            raise CutlineError(NO_ROOM)
        if cell.legend and cell.place != "below" and cell.legend.height > cell.height + cell.bottom:
            raise CutlineError(NO_ROOM)
    return Page(size.width, height, cells)


def _share(cells: Sequence[Cell], *margins: str) -> None:
    for margin in margins:
        most = max(getattr(cell, margin) for cell in cells)
        for cell in cells:
            setattr(cell, margin, most)


def _arrange(rows: list[list[Cell]], size: Size) -> float:
    """Plots in a row share their top and bottom, and those of one width their sides. Returns the page's height."""
    cells = [cell for row in rows for cell in row]
    for cell in cells:
        cell.measure()
    for outer in {cell.outer for cell in cells}:
        if alike := [own for own in cells if own.outer == outer and not own.figure.y.names and own.place != "right"]:
            for start in {own.start for own in alike}:
                _share([own for own in alike if own.start == start], "y_label_at")
            for own in alike:
                own.left = EDGE * own.type.em + own.y_label_at + own.type.height(own.y_label)
            _share(alike, "left", "right")
    heights = []
    for row in rows:
        _share(row, "top", "bottom", "under")
        squares = [cell.room for cell in row if cell.is_square]
        usual = min(squares) if squares else max(cell.usual_height for cell in row)
        heights.append(max([usual, 1, *(cell.usual_height for cell in row if cell.has_rows)]))
    gutter = 0.5 * GUTTER * cells[0].type.em
    margins = sum(row[0].top + row[0].bottom + row[0].under + gutter for row in rows) - gutter
    total = size.height or math.ceil(margins + sum(heights))
    factor, y = (total - margins) / sum(heights) if size.height else 1, 0.0
    for row, height in zip(rows, heights, strict=True):
        for cell in row:
            cell.width, cell.height = max(cell.room, 1), max(factor * height, 1)
            if cell.is_square:
                cell.width = cell.height = min(cell.width, cell.height)
            cell.x, cell.y = cell.start + cell.left + max(cell.room - cell.width, 0) / 2, y + cell.top
        y += row[0].top + factor * height + row[0].bottom + row[0].under + gutter
    return total
