"""A table's forest plot, as a figure of its own."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import Axis, Figure, Mark, Points, Ruler, Style, Trace, Words, model_style
from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.sheet import Forest, ForestLine, Sheet, text_of
from cutline.metrics.definition import Unit
from cutline.text import exact
from cutline.vocabulary import joined, phrase


def forest_figure(table: Sheet, rows: Sequence[int] | None = None) -> Figure:
    """Of all its rows, or of some."""
    forest = table.printable().forest
    assert forest is not None
    chosen = forest.lines if rows is None else [forest.lines[at] for at in rows]
    if not (lines := [line for line in chosen if line.axis]):
        raise CutlineError(phrase("This needs at least two models."))
    if any(line.axis is not forest.axis for line in lines):
        return _on_own_scales(table, forest, lines)
    results, marks = [line.estimate.result for line in lines], list[Mark]()
    is_percent = all(line.estimate.metric.unit is Unit.PERCENT for line in lines)
    in_points = is_percent and any(result.versus for result in results)
    unit, label = (0.01, f"{forest.label}, in percentage points") if in_points else (1, forest.label)
    for at, line in enumerate(lines):
        marks += _point(line, at, unit)
    if forest.axis.reference is not None:
        marks.append(Ruler(Style("ink"), x=forest.axis.reference / unit, label=forest.reference))
    low, high, *_ = forest_axis(results, forest.axis.reference)
    room = (high - low) / 40
    span = (low - room) / unit, (high + room) / unit
    x = Axis(f"{label} ({table.interval})", span, "percent" if is_percent and not in_points else "plain")
    y = Axis("", (len(lines) - 0.5, -0.5), names=[line.name for line in lines], opposite=table.printed_values(lines))
    context = joined(". ", filter(None, [forest.context, forest.key]))
    return Figure(table.name, forest.caption, context, x, y, marks, is_wide=True, subject=_subject(table, forest))


def _subject(table: Sheet, forest: Forest) -> str:
    return f"{forest.label}, by {text_of(table.headings[0])}"


def _point(line: ForestLine, at: int, unit: float = 1) -> list[Mark]:
    result = line.estimate.result
    if result.value is None:
        return []
    value, low, high = (np.array([end], dtype=float) / unit for end in (result.value, result.low, result.high))
    ends, look = None if None in (result.low, result.high) else (low, high), model_style(line.model)
    return [Points(value, np.array([at]), look, "", "hollow" if line.is_hollow else "solid", ends, across=True)]


def _on_own_scales(table: Sheet, forest: Forest, lines: Sequence[ForestLine]) -> Figure:
    """Differences, with zero in the middle. Below each metric's lines is a row with its scale."""
    marks, names, values = list[Mark](), list[str](), list[str]()
    printed = iter(table.printed_values(lines))
    for metric, own in groupby(lines, lambda line: line.estimate.metric):
        for line in own:
            assert line.axis is not None
            reach = line.axis.high
            marks += _point(line, len(names), reach)
            names.append(line.name)
            values.append(next(printed))
        factor, unit = (100, " points") if metric.unit is Unit.PERCENT else (1, "")
        end, at = exact(float(f"{factor * reach:.6g}")) + unit, len(names) - 0.45
        marks.append(Trace(np.array([-1, -1, 1, 1]), at + np.array([0.15, 0, 0, 0.15]), Style(width=0.5)))
        marks += [Words(-1, at + 0.25, f"−{end}", (0, 0)), Words(1, at + 0.25, f"+{end}", (1, 0))]
        names += ["", ""]
        values += ["", ""]
    marks.append(Ruler(Style("ink"), x=0))
    x = Axis(f"{forest.label} ({table.interval})", (-1.05, 1.05), "none")
    y = Axis("", (len(names) - 1.5, -0.5), names=names[:-1], opposite=values[:-1])
    context = joined(". ", [forest.context, forest.key, "Each metric has its own scale, and the upright line is zero"])
    return Figure(table.name, forest.caption, context, x, y, marks, is_wide=True, subject="on own scales")
