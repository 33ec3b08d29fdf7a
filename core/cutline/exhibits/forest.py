"""A table's forest plot, as a figure of its own."""

from collections.abc import Sequence

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import Axis, Figure, Mark, Points, Ruler, Style, model_style
from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.sheet import Sheet
from cutline.metrics.definition import Unit
from cutline.study.wording import with_interval


def forest_figure(table: Sheet, rows: Sequence[int] | None = None) -> Figure:
    """Of all its rows, or of some."""
    forest = table.printable().forest
    assert forest is not None
    chosen = forest.lines if rows is None else [forest.lines[at] for at in rows]
    if not (lines := [line for line in chosen if line.axis is forest.axis]):
        raise CutlineError("This needs at least two models.")
    results, marks = [line.estimate.result for line in lines], list[Mark]()
    for at, (line, result) in enumerate(zip(lines, results, strict=True)):
        if result.value is not None:
            ends = None if None in (result.low, result.high) else (np.array([result.low]), np.array([result.high]))
            place, style = (np.array([result.value]), np.array([at])), model_style(line.model)
            marks.append(Points(*place, style, "", "hollow" if line.is_hollow else "solid", ends, across=True))
    if forest.axis.reference is not None:
        marks.append(Ruler(Style("ink"), x=forest.axis.reference, label=forest.reference))
    as_percent = all(line.estimate.metric.unit is Unit.PERCENT and not line.estimate.result.versus for line in lines)
    low, high, *_ = forest_axis(results, forest.axis.reference)
    room = (high - low) / 40
    x = Axis(f"{forest.label} ({table.interval})", (low - room, high + room), "percent" if as_percent else "plain")
    values = [with_interval(line.estimate.metric, line.estimate.result, line.estimate.n) for line in lines]
    y = Axis("", (len(lines) - 0.5, -0.5), names=[line.name for line in lines], opposite=values)
    context = ". ".join(filter(None, [forest.context, forest.key]))
    return Figure(table.name, forest.caption, context, x, y, marks, is_wide=True)
