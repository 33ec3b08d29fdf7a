"""How the user wants figures to look. Nothing here changes a result. What is empty or None is left to Cutline."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from cutline.errors import CutlineError
from cutline.text import listed

LINES = {"solid": (), "dashed": (4, 1.5), "dotted": (1, 1.3), "dash-dot": (5, 1.3, 1, 1.3), "long dashes": (8, 2)}
CORNERS = "lower right", "upper left", "upper right", "lower left"
PLACES = "auto", *CORNERS, "below", "right", "none"
CONTENTS = "short", "names", "full"
PARTS = "bands", "markers", "points", "thresholds", "guides", "spread", "labels"
MOST_PANELS = 9
MILLIMETRES, POINTS, DPI = (20, 2000), (4, 40), (72, 2400)


def _check_choice(name: str, value: str, choices: Any) -> None:
    if value not in choices:
        raise CutlineError(f'The {name} is {listed(filter(None, choices), last="or")}; not "{value}".')


def check_number(name: str, value: object, ends: tuple[float, float]) -> None:
    if value is not None and not (isinstance(value, int | float) and ends[0] <= value <= ends[1]):
        raise CutlineError(f"{name}, from {ends[0]:,} to {ends[1]:,}; not {value!r}.")


@dataclass(frozen=True)
class AxisStyle:
    label: str | None = None
    low: float | None = None  # in the data's units: 0.2 for 20%
    high: float | None = None
    numbers: str = ""  # "percent" or "fraction"
    log: bool | None = None

    def __post_init__(self) -> None:
        _check_choice("form of an axis's numbers", self.numbers, ("", "percent", "fraction"))
        if not all(end is None or (math.isfinite(end) and abs(end) < 1e200) for end in (self.low, self.high)):
            raise CutlineError("The ends of an axis are finite numbers.")
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise CutlineError("An axis runs from a lower number to a higher one.")


@dataclass(frozen=True)
class SeriesStyle:
    """Of a model, or of a group where the lines are groups."""

    name: str = ""
    color: str = ""
    line: str = ""

    def __post_init__(self) -> None:
        _check_choice("line", self.line, ("", *LINES))
        if not re.fullmatch("(#[0-9a-fA-F]{6})?", self.color):
            raise CutlineError(f'A colour is written as "#0072b2"; not "{self.color}".')


@dataclass(frozen=True)
class Panel:
    kind: str  # a figure's short name
    model: str | None = None  # the column of the one in front
    metric: str | None = None


@dataclass(frozen=True)
class FigureStyle:
    title: str = ""
    x: AxisStyle = AxisStyle()
    y: AxisStyle = AxisStyle()
    hidden: tuple[str, ...] = ()
    legend: str = "auto"
    legend_content: str = "short"
    # The rest is for a file of its own, and does not reach the report.
    joined: tuple[Panel, ...] = ()  # the panels from B on
    columns: int | None = None
    width: float | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        _check_choice("legend's place", self.legend, PLACES)
        _check_choice("legend's content", self.legend_content, CONTENTS)
        for part in self.hidden:
            _check_choice("part to hide", part, PARTS)
        if len(self.joined) >= MOST_PANELS:
            raise CutlineError(f"A figure has up to {MOST_PANELS} panels.")
        check_number("columns is the number of panels in a row", self.columns, (1, MOST_PANELS))
        for length in (self.width, self.height):
            check_number("width and height are in millimetres", length, MILLIMETRES)


@dataclass(frozen=True)
class Styles:
    font: str = ""
    font_size: float | None = None
    dpi: int = 600
    series: Mapping[str, SeriesStyle] = field(default_factory=dict)  # by a model's column, or a group's name
    figures: Mapping[str, FigureStyle] = field(default_factory=dict)  # by `styling.key_of`

    def __post_init__(self) -> None:
        check_number("The font's size is in points", self.font_size, POINTS)
        check_number("The resolution is in dots per inch", self.dpi, DPI)

    def with_figure(self, key: str, style: FigureStyle) -> "Styles":
        return replace(self, figures=_with(self.figures, key, style))

    def with_series(self, key: str, style: SeriesStyle) -> "Styles":
        return replace(self, series=_with(self.series, key, style))


def _with(styles: Mapping[str, Any], key: str, style: Any) -> dict[str, Any]:
    """A style that changes nothing is not kept."""
    return {name: own for name, own in {**styles, key: style}.items() if own != type(own)()}
