"""What the regression plots draw: points or their density, the spread of the errors, and the sides of a limit."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from cutline.analysis.curves import Span
from cutline.analysis.tasks.cohort import TaskCohort, reaches
from cutline.analysis.tasks.predictions import Predictions
from cutline.progress import Progress
from cutline.setup import Limit
from cutline.statistics.decimals import round_step, simplest_between
from cutline.statistics.tally import Array, Matrix

MOST_POINTS, CELLS, BARS, CHUNK = 3_000, 96, 40, 2**18
ERROR = "Residual (predicted − observed)"


class Scatter(Enum):
    AGREEMENT = "Predicted against observed"
    RESIDUALS = "Residuals against predicted"


class View(NamedTuple):
    """On a logarithmic axis, the ends are powers of ten."""

    x: Span
    y: Span


class Cloud(NamedTuple):
    """The rows in a view: each one where they are few, or else the cases in each cell of a grid."""

    view: View
    rows: Array
    x: Array
    y: Array
    density: Array | None  # by x and y


class Extent(NamedTuple):
    agreement: View
    residuals: View
    usual_errors: Span  # all, but for a few far outliers that would squash the rest
    hidden: int  # rows that a logarithmic axis cannot show

    def of(self, kind: Scatter) -> View:
        return self.agreement if kind is Scatter.AGREEMENT else self.residuals


def _errors(model: Predictions, rows: slice) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(model.values[rows] - model.cases.truth[rows]).clip(-1e150, 1e150)


def on_axis(values: Array, log: bool) -> Array:
    """NaN for what a logarithmic axis cannot show."""
    return np.log10(np.where(values > 0, values, np.nan)) if log else values


def log_ticks(low: float, high: float) -> list[float]:
    """Round values between two powers of ten: as many kinds as give at most seven."""
    powers = range(math.floor(low), math.ceil(high) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        ticks = [f * 10.0**power for power in powers for f in factors if low <= math.log10(f) + power <= high]
        if len(ticks) <= 7:
            break
    if len(ticks) > 2:
        return ticks[:: -(-len(ticks) // 7)]
    reach = (10**high - 10**low) / 12
    return sorted(
        {round_value_near(value, reach) for value in np.linspace(10**low + reach, 10**high - reach, 4).tolist()}
    )


def _points(model: Predictions, kind: Scatter, log: bool, rows: slice) -> tuple[Array, Array]:
    predicted = on_axis(model.values[rows], log)
    if kind is Scatter.AGREEMENT:
        return on_axis(model.cases.truth[rows], log), predicted
    return predicted, _errors(model, rows)


def _with_room(low: float, high: float) -> Span:
    low, high = np.clip(np.nan_to_num([low, high]), -1e150, 1e150).tolist()
    room = 0.05 * (high - low) if high - low > 1e-9 * max(abs(low), abs(high), 1e-100) else max(abs(low) / 2, 0.5)
    return low - room, high + room


def extent(progress: Progress, model: Predictions, log: bool) -> Extent:
    """Views that hold every row. The first has the same range on both axes, so that the diagonal is one."""
    truth, predicted = (on_axis(values, log) for values in (model.cases.truth, model.values))
    lows, highs = ([extreme.reduce(values) for values in (truth, predicted)] for extreme in (np.fmin, np.fmax))
    both, sizes = _with_room(np.fmin(*lows), np.fmax(*highs)), np.abs(_errors(model, slice(None)))
    largest = float(sizes.max())
    usual = min(largest, 4 * float(np.quantile(sizes[:: max(1, len(sizes) // 100_000)], 0.95)) or largest)
    residuals = View(_with_room(lows[1], highs[1]), _with_room(-largest, largest))
    hidden = int((np.isnan(truth) | np.isnan(predicted)).sum()) if log else 0
    return Extent(View(both, both), residuals, _with_room(-usual, usual), hidden)


def cloud(progress: Progress, model: Predictions, kind: Scatter, log: bool, view: View) -> Cloud:
    counts, size = model.cases.counts, len(model.values)
    density, found, seen = np.zeros(CELLS**2), [], 0
    for start in range(0, size, CHUNK):
        progress(start / size)
        x, y = _points(model, kind, log, slice(start, start + CHUNK))
        rows = np.flatnonzero((x >= view.x[0]) & (x < view.x[1]) & (y >= view.y[0]) & (y < view.y[1]))
        x, y, seen = x[rows], y[rows], seen + len(rows)
        across, up = (
            np.minimum(((values - low) * (CELLS / (high - low))).astype(np.intp), CELLS - 1)
            for values, (low, high) in ((x, view.x), (y, view.y))
        )
        density += np.bincount(across * CELLS + up, None if counts is None else counts[start + rows], CELLS**2)
        found += [(start + rows, x, y)] if seen <= MOST_POINTS else []
    if seen > MOST_POINTS or (counts is not None and density.sum() > max(MOST_POINTS, seen)):
        return Cloud(view, np.empty(0, dtype=int), np.empty(0), np.empty(0), density.reshape(CELLS, CELLS))
    rows, x, y = map(np.concatenate, zip(*found, strict=True))
    return Cloud(view, rows, x, y, None)


def shades(density: Array) -> Array:
    """From 0 to 1, on a logarithmic scale. A single case is still seen."""
    return np.where(density > 0, 0.3 + 0.7 * np.log(density.clip(1)) / math.log(max(density.max(), 2)), 0)


class Spread(NamedTuple):
    edges: Array
    shares: Array  # of all cases
    beyond: int  # cases outside the edges

    @property
    def label(self) -> str:
        return ERROR if not self.beyond else f"Residual ({self.beyond:,} out of view)"


def spread(progress: Progress, model: Predictions, span: Span) -> Spread:
    """Bars of a round width, with an edge at no error."""
    bars = int(np.clip(2 * model.cases.n**0.5, 10, BARS))
    width = round_step(span[1] - span[0], bars, slack=1.5)
    first, last = math.floor(span[0] / width), math.ceil(span[1] / width)
    errors = _errors(model, slice(None))
    totals, edges = np.histogram(errors, last - first, (first * width, last * width), weights=model.cases.counts)
    return Spread(edges, totals / model.cases.n, model.cases.n - int(totals.sum()))


def matrix_at(progress: Progress, cohort: TaskCohort, model: Predictions, limit: Limit) -> Matrix:
    cells = reaches(model.cases.truth, limit).view(np.uint8) * 2 + reaches(model.values, limit).view(np.uint8)
    cells[cohort.on_unknown_side(limit)] = 4
    tn, fp, fn, tp = map(int, np.bincount(cells, model.cases.counts, 4)[:4])
    return Matrix(tp, fp, fn, tn)


def round_value_near(value: float, reach: float) -> float:
    """The roundest number within `reach`, for a limit that is dragged or proposed."""
    scale = 10.0 ** max(math.ceil(math.log10(abs(value) + reach or 1)), 0)
    return (
        float(f"{simplest_between((value - reach) / scale, (value + reach) / scale) * scale:.12g}") if reach else value
    )


def proposed_limit(truth: Array) -> Limit:
    """A round number near the upper quartile, to start from."""
    middle, upper, top = np.quantile(truth[:: max(1, len(truth) // 10_000)], [0.6, 0.75, 0.9]).tolist()
    return Limit(round_value_near(upper, min(upper - middle, top - upper)))


def largest_errors(progress: Progress, model: Predictions, most: int) -> Array:
    sizes = -np.abs(_errors(model, slice(None)))
    rows = np.sort(sizes.argpartition(most)[:most]) if len(sizes) > most else np.arange(len(sizes))
    return np.asarray(rows[sizes[rows].argsort(kind="stable")])
