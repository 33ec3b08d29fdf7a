"""The texts of a printed figure, and the room that they take. Lengths are in millimetres."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cutline.exhibits.figure import PREFERRED_BREAK, Axis, log_ticks, round_ticks
from cutline.export.fonts import width_in_ems
from cutline.text import printable, shortened

MM_PER_INCH = 25.4
MM_PER_POINT = MM_PER_INCH / 72
LEADING = 1.2  # from line to line, in ems


class Type(NamedTuple):
    family: str
    points: float

    @property
    def em(self) -> float:
        return self.points * MM_PER_POINT

    def times(self, factor: float) -> "Type":
        return Type(self.family, self.points * factor)

    def width(self, *texts: str) -> float:
        return self.em * max((width_in_ems(text, self.family) for text in texts), default=0)

    def height(self, text: str) -> float:
        return LEADING * self.em * (text.count("\n") + 1) if text else 0

    def wrapped(self, text: str, room: float) -> str:
        parts = [printable(part) for part in text.split(PREFERRED_BREAK)]
        if self.width(line := " ".join(parts)) <= room:
            return line
        return "\n".join(line for part in parts for line in self._lines(part, max(room, 4 * self.em)))

    def _lines(self, text: str, room: float) -> Iterable[str]:
        line = ""
        for word in re.split("(?<![≥≤<>=]) ", text):  # a sign stays with its number
            if line and self.width(f"{line} {word}") > room:
                yield line
                line = ""
            line += " " if line else ""
            for character in word:  # a word that is longer than a line is broken
                if self.width(line + character) > room:
                    yield line
                    line = ""
                line += character
        yield line


class Ticks(NamedTuple):
    places: list[float]
    texts: list[str]
    type: Type
    is_upright: bool = False


def number_ticks(axis: Axis, type: Type, decimal_mark: str, length: float, is_across: bool) -> Ticks:
    """As many as there is room for."""
    if axis.scale == "none" and not axis.tick_names:
        return Ticks([], [], type)
    low, high = sorted(axis.value(np.array(axis.span)).tolist())
    for most_steps in (7, 5, 3, 2):
        if axis.ticks:
            places = list(axis.ticks)
        else:
            values = log_ticks(*axis.span) if axis.scale == "log" else round_ticks(low, high, most_steps)
            places = axis.place(np.array(values)).tolist()
        texts = [*map(printable, axis.tick_names)] or _numbers(axis, places)
        shown = [(place, text) for place, text in zip(places, texts, strict=True) if axis.holds(place)]
        need = type.width(*texts) + 0.6 * type.em if is_across else 1.3 * type.em
        gap = need * abs(axis.span[1] - axis.span[0]) / max(length, 1)
        if np.all(np.abs(np.diff([place for place, _ in shown])) >= gap):
            break
    kept: dict[float, str] = {}
    for place, text in shown:
        if all(abs(place - other) >= gap for other in kept):
            kept[place] = _with_mark(text, decimal_mark)
    return Ticks(list(kept), list(kept.values()), type)


def _numbers(axis: Axis, places: list[float]) -> list[str]:
    values = axis.value(np.array(places, dtype=float)) * (100 if axis.is_percent else 1)
    if axis.is_mirrored:
        values = np.abs(values)
    if axis.scale != "log":
        values[np.abs(values) < 1e-9 * np.abs(values).max(initial=0)] = 0
    texts = [f"{value:,.10g}" for value in values]
    if axis.scale == "log" or axis.is_rooted:
        texts = [
            f"{value:.12f}".rstrip("0") if 1e-7 < value < 1e-3 else own
            for value, own in zip(values, texts, strict=True)
        ]
    elif texts and not any("e" in text for text in texts):  # one number of decimals along an axis
        decimals = max(len(text.partition(".")[2]) for text in texts)
        texts = [f"{value:,.{decimals}f}" for value in values]
    return [text.replace("-", "−") + ("%" if axis.is_percent else "") for text in texts]


def _with_mark(text: str, decimal_mark: str) -> str:
    if decimal_mark == "." or not re.fullmatch(r"−?(\d{1,3}(,\d{3})*|\d+)(\.\d+)?(e.\d+)?%?", text):
        return text
    return text.replace(",", "\u00a0").replace(".", decimal_mark)


def name_ticks(axis: Axis, type: Type, step: float, room: float, is_across: bool) -> Ticks:
    """For categories that lie `step` apart. A name may be `room` long."""
    most = max(math.floor(room / (0.5 * type.em)), 6)
    names = [shortened(printable(name), most) for name in axis.names]
    is_upright = is_across and type.width(*names) > 0.95 * step
    if is_upright and type.width(*(word for name in names for word in name.split())) <= 0.95 * step:
        names, is_upright = [type.wrapped(name, 0.95 * step) for name in names], False
    return Ticks(
        [*map(float, range(len(names)))], names, type.times(min(1, max(step, 0.4) / type.em / 1.1)), is_upright
    )
