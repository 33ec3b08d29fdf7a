"""The description of a figure. The window and the exports both draw it, each in its own colours."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.statistics.decimals import round_value_near
from cutline.statistics.tally import Array

Span = tuple[float, float]
PREFERRED_BREAK = "\x1f"  # in a label: a space, or the end of the line where it is too long
ASIDE = "\x1e"  # in a printed label: what follows is for the caption, and not for the legend
MOST_POWER = 300  # of ten, on a log axis: little more fits in a float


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
    is_rooted: bool = False  # positions are square roots
    numbers: str = ""  # in print: "percent" or "fraction", whatever the scale
    is_mirrored: bool = False  # what lies below 0 is another class's share, and has no minus sign

    def place(self, values: Any) -> Any:
        if self.scale == "log":
            return np.log10(np.maximum(values, 10.0**-MOST_POWER))
        return np.sign(values) * np.sqrt(np.abs(values)) if self.is_rooted else values

    def value(self, places: Any) -> Any:
        if self.scale == "log":
            return 10.0 ** np.clip(places, -MOST_POWER, MOST_POWER)
        return places * np.abs(places) if self.is_rooted else places

    def holds(self, places: Any) -> Any:
        slack = 1e-9 * abs(self.span[1] - self.span[0])
        return (min(self.span) - slack <= places) & (places <= max(self.span) + slack)

    @property
    def is_percent(self) -> bool:
        return (self.numbers or self.scale) == "percent"

    @property
    def has_strip(self) -> bool:
        """Below zero lies something else than its values, such as the numbers at risk."""
        return self.scale == "percent" and min(self.ticks, default=-1) >= 0 and self.span[0] < -0.1 * self.span[1]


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


def for_caption(marks: Sequence[Mark]) -> list[Mark]:
    """Out of the legend. Their labels are Cutline's own, and go on as a sentence does."""
    return [own._replace(label=own.label and ASIDE + own.label[0].lower() + own.label[1:]) for own in marks]


class Look(NamedTuple):
    """What the user's styles leave for the printer to do."""

    title: str = ""
    legend: str = "auto"  # one of `styles.PLACES`
    legend_content: str = "short"
    font: str = ""
    points: float | None = None
    colors: Mapping[int, str] = {}  # by tone


@dataclass(frozen=True, eq=False)
class Figure:
    name: str  # for a file
    caption: str
    context: str  # what is positive or predicted; it ends the caption
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    aspect: float = 1.0  # the plot's height over its width; for categories on y alone, their number decides
    is_wide: bool = False  # it needs the width of a page
    unprintable: str = ""  # why only the window, where it can be mended, may show it
    subject: str = ""  # what tells it from others of its name, so that each has its own style; none: its model
    series: tuple[str, ...] | None = None  # what the numbered tones stand for, where that is not the models
    decimal_mark: str = "."  # of the ticks
    look: Look = field(default_factory=Look)


@dataclass(frozen=True, eq=False)
class Panels:
    """Several figures as one, lettered A, B, C. It is styled, captioned and printed as a `Figure` is."""

    figures: Sequence[Figure]
    columns: int | None = None  # None: two, and a row of its own for a wide figure

    @property
    def name(self) -> str:
        return " and ".join(dict.fromkeys(figure.name for figure in self.figures))[:100]

    @property
    def is_wide(self) -> bool:
        return (len(self.figures) > 1 and self.columns != 1) or any(figure.is_wide for figure in self.figures)


Printable = Figure | Panels


def panels_of(figure: Printable) -> Sequence[Figure]:
    return figure.figures if isinstance(figure, Panels) else [figure]


def letter(at: int) -> str:
    return chr(ord("A") + at)


COLUMN_MM, PAGE_MM = 85, 170


class Size(NamedTuple):
    width: float  # in millimetres
    height: float | None = None  # None: what suits the figure
    dpi: int = 300

    @property
    def is_landscape(self) -> bool:
        """As on a slide, where the legend goes beside the plot."""
        return self.height is not None and self.width >= max(1.5 * self.height, 200)

    @property
    def points(self) -> float:
        """The size of the type: a journal's, until the figure is wider than a page."""
        return 8 * math.pow(max(1, self.width / 180), 1.5)


def log_ticks(low: float, high: float) -> list[float]:
    """Round values between two powers of ten: as many kinds as give at most seven."""
    low, high = np.clip([low, high], -MOST_POWER, MOST_POWER).tolist()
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


def round_ticks(low: float, high: float, most_steps: int) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / most_steps))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor * most_steps >= (high - low) * (1 - 1e-9))
    return [step * at for at in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
