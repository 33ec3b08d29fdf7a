"""Where in a plot a legend covers nothing. Places are shares of the plot, from its lower left corner."""

from typing import Any

import numpy as np

from cutline.exhibits.figure import Axis, Bars, Figure, Marker, Patch, Points, Ruler, Shades, Stripe, Trace, Words
from cutline.export.lettering import Type
from cutline.statistics.tally import Array

CELLS = 100
CORNERS = {"lower right": (1, 0), "upper left": (0, 1), "upper right": (1, 1), "lower left": (0, 0)}


def _cells(axis: Axis, places: Any) -> Array:
    with np.errstate(over="ignore"):  # a typed threshold may lie anywhere
        shares = (np.asarray(places, dtype=float) - axis.span[0]) / (axis.span[1] - axis.span[0])
    return np.atleast_1d(CELLS * shares.clip(-20, 20))


def _along(x: Array, y: Array) -> tuple[Array, Array]:
    """Points on a line, less than a cell apart."""
    steps = np.nan_to_num(np.hypot(np.diff(x), np.diff(y)))
    way = np.r_[0, np.cumsum(steps + 1e-9)]
    even = np.linspace(0, way[-1], min(int(1.5 * way[-1]) + 2, 50_000))
    return np.interp(even, way, x), np.interp(even, way, y)


def covered(figure: Figure, type: Type, width: float, height: float) -> Array:
    """Shape (CELLS, CELLS), by x and y: whether anything is drawn there."""
    grid = np.zeros((CELLS, CELLS), dtype=bool)

    def dots(x: Array, y: Array) -> None:
        is_in = (x >= 0) & (x < CELLS) & (y >= 0) & (y < CELLS)
        grid[x[is_in].astype(int), y[is_in].astype(int)] = True

    def box(x: Any, y: Any) -> None:
        if not np.isnan([*x, *y]).any():
            grid[tuple(slice(max(int(min(own)), 0), max(int(max(own)) + 1, 0)) for own in (x, y))] = True

    whole, reach = (0, CELLS), 0.3 * type.em * CELLS / np.array([width, height])
    for mark in figure.marks:
        match mark:
            case Trace(x, y) | Patch(x, y) if len(x):
                x, y = _along(_cells(figure.x, x), _cells(figure.y, y))
                dots(x, y)
                if isinstance(mark, Patch):  # all that lies between its edges
                    is_known = ~np.isnan(x + y)
                    column, ends = x[is_known].clip(-1, CELLS).astype(int) + 1, np.full((2, CELLS + 2), np.inf)
                    np.minimum.at(ends[0], column, y[is_known])
                    np.minimum.at(ends[1], column, -y[is_known])
                    grid |= (ends[0, 1:-1, None] <= np.arange(CELLS)) & (np.arange(CELLS) <= -ends[1, 1:-1, None])
            case Points() | Marker():
                x, y = _cells(figure.x, mark.x), _cells(figure.y, mark.y)
                for sides in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
                    dots(x + sides[0] * reach[0], y + sides[1] * reach[1])
                if isinstance(mark, Points) and mark.ends:
                    ends = _cells(figure.x if mark.across else figure.y, mark.ends)
                    for at, own in enumerate(ends.T):
                        box(*((own, [y[at]]) if mark.across else ([x[at]], own)))
            case Bars(edges, heights):
                x, y, (base,) = _cells(figure.x, edges), _cells(figure.y, heights), _cells(figure.y, 0)
                for at in np.flatnonzero(heights).tolist():
                    box(x[at : at + 2], (base, y[at]))
            case Ruler(_, x, y):
                box(whole if x is None else _cells(figure.x, x), whole if y is None else _cells(figure.y, y))
            case Stripe(span) if mark.hatched or mark.style.opacity > 0.1:  # a faint tint is a background
                box(_cells(figure.x, span), whole)
            case Words(x, y, text, (right, down)):
                across, up = CELLS * type.width(text) / width, CELLS * type.height(text) / height
                left, top = _cells(figure.x, x)[0] - right * across, _cells(figure.y, y)[0] + down * up
                box((left, left + across), (top - up, top))
            case Shades(values, _, _, extent):
                places = (np.linspace(*span, cells) for span, cells in zip(extent, values.shape, strict=True))
                x, y = np.meshgrid(*places, indexing="ij")
                dots(_cells(figure.x, x[values > 0]), _cells(figure.y, y[values > 0]))
                grid |= bool(figure.x.names)
    if figure.y.has_strip:
        box(whole, (0, _cells(figure.y, 0)[0]))
    return grid


def free_place(grid: Array, width: float, height: float) -> tuple[float, float] | None:
    """The lower left corner of an empty box of this size, as near to a corner of the plot as can be."""
    across, up = int(np.ceil(width * CELLS)), int(np.ceil(height * CELLS))
    if max(across, up) > CELLS:
        return None
    sums = np.pad(grid.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    inside = sums[across:, up:] - sums[:-across, up:] - sums[across:, :-up] + sums[:-across, :-up]
    if not len(free := np.argwhere(inside == 0)):
        return None
    last = np.array(inside.shape) - 1
    distances = [np.abs(free - last * corner).sum(axis=1) + 2 * rank for rank, corner in enumerate(CORNERS.values())]
    x, y = free[np.min(distances, axis=0).argmin()] / CELLS
    return float(x), float(y)
