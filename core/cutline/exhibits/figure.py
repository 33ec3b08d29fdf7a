"""The description of a figure. The window and the exports both draw it, each in its own colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.statistics.decimals import round_value_near
from cutline.statistics.tally import Array

Span = tuple[float, float]
PREFERRED_BREAK = "\x1f"  # in a label: a space, or the end of the line where it is too long


class Frame(NamedTuple):
    """What a figure is described for. A range that is None is the whole of its axis."""

    x: Span | None = None
    y: Span | None = None
    is_printed: bool = True  # so its legend gives the numbers that the window has in tables


WHOLE = Frame()


class Style(NamedTuple):
    tone: int | Literal["ink", "grey", "pale"] = "grey"  # a number is a model's
    dashes: tuple[float, ...] | None = ()  # None: the model's own, by which it can be told without colour
    width: float = 0.7  # in points, in print
    opacity: float = 1
    marker: str | None = None  # as matplotlib names it; None: the model's own
    is_in_front: bool = False  # the active model stands out in the window


def model_style(number: int | None, is_in_front: bool = True) -> Style:
    return Style("grey" if number is None else number, None, 1.3, is_in_front=is_in_front)


GUIDE, INK = Style(dashes=(1, 2)), Style("ink", width=0.9)


class Axis(NamedTuple):
    label: str
    span: Span
    scale: Literal["plain", "percent", "log", "none"] = "plain"  # on a log axis, positions are powers of ten
    names: Sequence[str] = ()  # for categories, at 0, 1, 2...
    opposite: Sequence[str] = ()  # a text for each category, on the far side of the plot
    zooms: bool = True  # otherwise its span follows the other axis's frame
    ticks: tuple[float, ...] = ()  # empty: wherever suits the size. Only for an axis that does not zoom
    tick_names: tuple[str, ...] = ()  # for the ticks, in place of their numbers


# A mark with a `grip` is what the window lays a handle over, to be dragged.
Grip = Literal["threshold", "second", "limit", "horizon", None]


class Trace(NamedTuple):
    x: Array
    y: Array
    style: Style
    label: str = ""


class Points(NamedTuple):
    x: Array
    y: Array
    style: Style
    label: str = ""
    look: Literal["solid", "hollow", "cloud"] = "solid"
    ends: tuple[Array, Array] | None = None  # of an interval for each point
    across: bool = False  # the intervals are horizontal
    rows: Any = ()  # where each point is a case: its row


class Marker(NamedTuple):
    """A model's operating point. In a legend it joins the trace that has the same label."""

    x: float
    y: float
    style: Style
    label: str
    model: str
    grip: Grip = None
    is_hollow: bool = False


class Patch(NamedTuple):
    x: Array
    y: Array
    style: Style
    label: str = ""


class Bars(NamedTuple):
    edges: Array
    heights: Array
    style: Style
    label: str = ""
    hatched: bool = False  # in print, where there may be no colour


class Ruler(NamedTuple):
    """A line across the whole plot, at `x` or at `y`. It may lie beyond the plot."""

    style: Style
    x: float | None = None
    y: float | None = None
    label: str = ""
    grip: Grip = None


class Stripe(NamedTuple):
    """The whole height of the plot, between two values of x."""

    span: Span
    style: Style
    label: str = ""
    hatched: bool = False


class Words(NamedTuple):
    x: float
    y: float
    text: str
    anchor: tuple[float, float]  # what of the text lies at the place: 0 is left or top, 0.5 the middle, 1 the far end
    is_right: bool | None = None  # for a count of right or wrong answers
    is_faint: bool = False
    label: str = ""
    is_tabular: bool = False  # one of several close lines, which hide what lies behind them


class Shades(NamedTuple):
    """A grid of values from 0 to 1, of shape (x, y)."""

    values: Array
    style: Style
    label: str  # what the shade stands for
    extent: tuple[Span, Span]
    texts: Sequence[Sequence[str]] = ()  # by x and y


Mark = Trace | Points | Marker | Patch | Bars | Ruler | Stripe | Words | Shades


@dataclass(frozen=True, eq=False)
class Figure:
    name: str  # for a file
    caption: str
    context: str  # what is positive or predicted, printed with the legend
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    aspect: float = 1.0  # the plot's height over its width; for categories on y alone, their number decides
    is_wide: bool = False  # it needs the width of a page
    unprintable: str = ""  # why only the window, where it can be mended, may show it


COLUMN_MM, PAGE_MM = 85, 170


class Size(NamedTuple):
    width: float  # in millimetres
    height: float | None = None  # None: what suits the figure
    dpi: int = 300
    has_legend: bool = True

    @property
    def is_landscape(self) -> bool:
        """As on a slide, where the legend goes beside the plot."""
        return self.height is not None and self.width >= max(1.5 * self.height, 200)

    @property
    def points(self) -> float:
        """The size of the type: a journal's, until the figure is wider than a page."""
        return 7.5 * math.pow(max(1, self.width / 180), 1.5)


def log_ticks(low: float, high: float) -> list[float]:
    """Round values between two powers of ten: as many kinds as give at most seven."""
    powers = range(math.floor(low), math.ceil(high) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        ticks = [f * 10.0**power for power in powers for f in factors if low <= math.log10(f) + power <= high]
        if len(ticks) <= 7:
            break
    if len(ticks) > 2:
        return ticks[:: math.ceil(len(ticks) / 7)]
    reach = (10**high - 10**low) / 12
    evenly = np.linspace(10**low + reach, 10**high - reach, 4).tolist()
    return sorted({round_value_near(value, reach) for value in evenly})
