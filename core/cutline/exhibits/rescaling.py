"""A figure's axis with the user's range and scale. The marks are moved, and nothing is worked out again."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from cutline.exhibits.figure import (
    Axis,
    Bars,
    Figure,
    Mark,
    Marker,
    Patch,
    Points,
    Ruler,
    Shades,
    Stripe,
    Trace,
    Words,
    round_ticks,
)
from cutline.setup.styles import AxisStyle

Side = Literal["x", "y"]
SIDES: tuple[Side, Side] = "x", "y"
_SCALE_NOTE = re.compile(r", log scale| \(√ scale\)")


def has_numbers(axis: Axis) -> bool:
    """Categories and dates have no range to type."""
    return not (axis.names or axis.scale == "none" or (axis.tick_names and axis.scale != "percent"))


def can_be_percent(axis: Axis) -> bool:
    low, high = axis.value(np.array(axis.span))
    return has_numbers(axis) and (axis.scale == "percent" or bool(low >= -0.1 and high <= 1.5))


def can_be_log(figure: Figure, side: Side) -> bool:
    """Not where there are values below zero, nor under a grid of shades."""
    axis: Axis = getattr(figure, side)
    is_positive = axis.scale == "log" or axis.has_strip or bool(axis.span[0] >= -0.1 * axis.span[1])
    return has_numbers(axis) and is_positive and not any(isinstance(mark, Shades) for mark in figure.marks)


def rescaled(figure: Figure, x: AxisStyle, y: AxisStyle) -> Figure:
    return _along(_along(figure, figure, "x", x), figure, "y", y)


def _along(figure: Figure, original: Figure, side: Side, style: AxisStyle) -> Figure:
    old: Axis = getattr(figure, side)
    new, marks = old, list(figure.marks)
    if style.log is not None and style.log != (old.scale == "log") and can_be_log(figure, side):
        new = _on_other_scale(original, side)
        floor = -np.inf if old.scale == "log" else new.span[0] - 30  # where a zero goes: far out of view
        marks = [_moved(_bent(mark), side, lambda at: np.maximum(new.place(old.value(at)), floor)) for mark in marks]
    if has_numbers(old) and (span := _span(new, style)) != new.span:
        if side == "y" and new.has_strip and span[0] <= 0 < span[1]:
            factor = span[1] / new.span[1]  # the strip keeps its share of the height
            marks = [_moved(mark, side, lambda at: np.where(at < 0, at * factor, at)) for mark in marks]
            top, span = float(new.value(span[1])), (new.span[0] * factor, span[1])
            ticks = tuple(new.place(np.array(round_ticks(0, top, 6))).tolist())
        else:  # numbers in a strip stand under the ticks
            ticks = new.ticks if side == "x" and figure.y.has_strip and not new.tick_names else ()
        marks = [_kept_at_edge(mark, side, new.span, span) for mark in marks]
        new = new._replace(span=span, ticks=ticks, tick_names=())
    if style.numbers and can_be_percent(old):
        new = new._replace(numbers=style.numbers, tick_names=())
    changes: dict[str, Any] = {side: new if style.label is None else new._replace(label=style.label)}
    return replace(figure, marks=marks, **changes)


def _span(axis: Axis, style: AxisStyle) -> tuple[float, float]:
    """A range that is empty, as one made for other data may be, is passed over."""
    low, high = (
        usual if end is None or (axis.scale == "log" and end <= 0) else float(axis.place(end))
        for end, usual in zip((style.low, style.high), axis.span, strict=True)
    )
    return (low, high) if high - low > 1e-9 * max(abs(low), abs(high), 1e-90) else axis.span


def _on_other_scale(figure: Figure, side: Side) -> Axis:
    axis: Axis = getattr(figure, side)
    label, (low, high) = _SCALE_NOTE.sub("", axis.label), axis.value(np.array(axis.span)).tolist()
    if axis.scale == "log":
        return Axis(label, (low - (high - low) / 40, high))
    values = axis.value(np.concatenate([[high / 10], *(_places(mark, side) for mark in figure.marks)]))
    low, high = np.log10([max(values[values > 0].min(), high / 1e6), high]).tolist()
    room = (high - low) / 30
    return Axis(f"{label}, log scale", (low - room, high + room), "log", numbers="percent" if axis.is_percent else "")


def _places(mark: Mark, side: Side) -> Any:
    if isinstance(mark, Bars):
        return mark.edges if side == "x" else mark.heights
    return np.ravel(getattr(mark, side)) if isinstance(mark, Trace | Points | Marker) else []


def _bent(mark: Mark) -> Mark:
    """A straight line is a curve on another scale, so it needs points along its way."""
    if not isinstance(mark, Trace | Patch) or not 2 <= len(mark.x) <= 200:
        return mark
    along = np.r_[0, np.geomspace(1e-6, 0.05, 30), np.linspace(0.1, 0.9, 17), 1 - np.geomspace(0.05, 1e-6, 10)]
    steps = np.arange(len(mark.x))
    finer = np.append(steps[:-1, None] + (along if len(steps) < 20 else np.linspace(0, 0.9, 10)), steps[-1])
    return mark._replace(x=np.interp(finer, steps, mark.x), y=np.interp(finer, steps, mark.y))


def _moved(mark: Any, side: Side, move: Callable[[Any], Any]) -> Any:
    match mark:
        case Shades():
            return mark
        case Bars():
            return mark._replace(edges=move(mark.edges)) if side == "x" else mark._replace(heights=move(mark.heights))
        case Stripe():
            return mark._replace(span=tuple(move(np.array(mark.span)).tolist())) if side == "x" else mark
        case Points(ends=ends) if ends and mark.across == (side == "x"):
            mark = mark._replace(ends=tuple(map(move, ends)))
    if (at := getattr(mark, side)) is None:
        return mark
    return mark._replace(**{side: float(move(at)) if isinstance(mark, Marker | Ruler | Words) else move(at)})


def _kept_at_edge(mark: Mark, side: Side, old: tuple[float, float], new: tuple[float, float]) -> Mark:
    """A name in a corner stays in that corner. A count belongs to its place."""
    if isinstance(mark, Words) and mark.is_right is None and mark.anchor[SIDES.index(side)] != 0.5:
        share = (getattr(mark, side) - old[0]) / (old[1] - old[0])
        if abs(share - 0.5) > 0.45:
            return _moved(mark, side, lambda _: new[0] + share * (new[1] - new[0]))  # type: ignore[no-any-return]
    if (
        isinstance(mark, Words)
        and side == "x"
        and mark.is_faint
        and not mark.is_tabular
        and not new[0] < mark.x < new[1]
    ):
        is_right = mark.x >= new[1]  # the name of a class, whose tallest bar has gone out of view
        return mark._replace(x=new[1] if is_right else new[0], anchor=(1 if is_right else 0, mark.anchor[1]))
    return mark


def points_out_of_view(figure: Figure) -> int:
    points = (mark for mark in figure.marks if isinstance(mark, Points | Marker))
    return sum(int(np.sum(~(figure.x.holds(np.ravel(own.x)) & figure.y.holds(np.ravel(own.y))))) for own in points)
