"""What the regression plots draw: points or their density, the spread of the errors, and the sides of a limit."""

import math
from enum import Enum
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.data.cohort import Model
from cutline.exhibits.figure import WHOLE, Frame, Span
from cutline.progress import Progress
from cutline.setup.names import with_unit
from cutline.setup.setup import Limit
from cutline.statistics.agreement import differences
from cutline.statistics.decimals import round_step, round_value_near
from cutline.statistics.tally import Array, Matrix
from cutline.tasks.regression.cohort import RegressionCohort, reaches
from cutline.text import counted

MOST_POINTS, GRID, BARS, ROWS_IN_A_STEP = 3_000, 96, 40, 2**18
ERROR = "Residual (predicted − observed)"


class Scatter(Enum):
    AGREEMENT = "Predicted against observed"
    RESIDUALS = "Residuals against predicted"
    DIFFERENCES = "Bland–Altman: differences"
    RATIOS = "Bland–Altman: ratios"


class Window(NamedTuple):
    """On a logarithmic axis, the ends are powers of ten."""

    x: Span
    y: Span


class Cloud(NamedTuple):
    """The rows in a view: each one where they are few, or else the cases in each cell of a grid."""

    view: Window
    rows: Array
    x: Array
    y: Array
    density: Array | None  # by x and y; a case of the mean weight counts 1


class Extent(NamedTuple):
    agreement: Window
    residuals: Window
    usual_errors: Span  # all, but for a few far outliers that would squash the rest
    hidden: int  # rows whose true or predicted value a logarithmic axis cannot show
    hidden_predictions: int  # of those, the ones that the plot of residuals lacks too

    def of(self, kind: Scatter) -> Window:
        return self.agreement if kind is Scatter.AGREEMENT else self.residuals


def _errors(model: Model, rows: slice) -> Array:
    with np.errstate(over="ignore"):
        return np.asarray(model.predictions[rows] - model.sample.truth[rows]).clip(-1e150, 1e150)


def on_axis(values: Array, log: bool) -> Array:
    """NaN for what a logarithmic axis cannot show."""
    return np.log10(np.where(values > 0, values, np.nan)) if log else values


def points(model: Model, kind: Scatter, log: bool, rows: slice) -> tuple[Array, Array]:
    """Their places on the two axes."""
    if kind in (Scatter.DIFFERENCES, Scatter.RATIOS):
        truth, values = model.sample.truth[rows], model.predictions[rows]
        y = differences(truth, values, True) / math.log(10) if kind is Scatter.RATIOS else _errors(model, rows)
        return on_axis(truth / 2 + values / 2, log), y
    predicted = on_axis(model.predictions[rows], log)
    if kind is Scatter.AGREEMENT:
        return on_axis(model.sample.truth[rows], log), predicted
    return predicted, _errors(model, rows)


def with_room(low: float, high: float) -> Span:
    low, high = np.clip(np.nan_to_num([low, high]), -1e150, 1e150).tolist()
    room = 0.05 * (high - low) if high - low > 1e-9 * max(abs(low), abs(high), 1e-100) else max(abs(low) / 2, 0.5)
    return low - room, high + room


def extent(progress: Progress, model: Model, log: bool) -> Extent:
    """Views that hold every row. The first has the same range on both axes, so that the diagonal is one."""
    truth, predicted = (on_axis(values, log) for values in (model.sample.truth, model.predictions))
    lows, highs = ([extreme.reduce(values) for values in (truth, predicted)] for extreme in (np.fmin, np.fmax))
    both, sizes = with_room(np.fmin(*lows), np.fmax(*highs)), np.abs(_errors(model, slice(None)))
    largest = float(sizes.max())
    usual = min(largest, 4 * float(np.quantile(sizes[:: max(1, len(sizes) // 100_000)], 0.95)) or largest)
    residuals = Window(with_room(lows[1], highs[1]), with_room(-largest, largest))
    hidden = int((np.isnan(truth) | np.isnan(predicted)).sum()) if log else 0
    hidden_predictions = int(np.isnan(predicted).sum()) if log else 0
    return Extent(Window(both, both), residuals, with_room(-usual, usual), hidden, hidden_predictions)


def window_of(progress: Progress, model: Model, kind: Scatter, log: bool) -> tuple[Window, int]:
    """With room on the horizontal axis only; and the rows that it cannot show."""
    x, y = points(model, kind, log, slice(None))
    across = with_room(np.fmin.reduce(x), np.fmax.reduce(x))
    return Window(across, (float(y.min()), float(y.max()))), int(np.isnan(x).sum())


def cloud(progress: Progress, model: Model, kind: Scatter, log: bool, view: Window) -> Cloud:
    sample, size = model.sample, len(model.predictions)
    density, found, seen, cases = np.zeros(GRID**2), [], 0, 0
    for start in range(0, size, ROWS_IN_A_STEP):
        progress(start / size)
        x, y = points(model, kind, log, slice(start, start + ROWS_IN_A_STEP))
        rows = np.flatnonzero((x >= view.x[0]) & (x < view.x[1]) & (y >= view.y[0]) & (y < view.y[1]))
        x, y, seen = x[rows], y[rows], seen + len(rows)
        across, up = (
            np.minimum(((values - low) * (GRID / (high - low))).astype(np.intp), GRID - 1)
            for values, (low, high) in ((x, view.x), (y, view.y))
        )
        density += np.bincount(across * GRID + up, None if sample.mass is None else sample.mass[start + rows], GRID**2)
        cases += len(rows) if sample.frequency is None else int(sample.frequency[start + rows].sum())
        if seen <= MOST_POINTS:
            found.append((start + rows, x, y))
    if cases > MOST_POINTS:
        density *= sample.n / sample.total
        return Cloud(view, np.empty(0, dtype=int), np.empty(0), np.empty(0), density.reshape(GRID, GRID))
    rows, x, y = map(np.concatenate, zip(*found, strict=True))
    return Cloud(view, rows, x, y, None)


def shades(density: Array) -> Array:
    """From 0 to 1, on a logarithmic scale. A single case is still seen."""
    return np.where(density > 0, 0.3 + 0.7 * np.log(density.clip(1)) / math.log(max(density.max(), 2)), 0)


class ErrorBars(NamedTuple):
    edges: Array
    shares: Array  # of all cases, by weight
    beyond: int  # cases outside the edges


def spread(progress: Progress, model: Model, span: Span, is_whole: bool, n: int = 0) -> ErrorBars:
    """Bars of a round width, with an edge at no error: as many as suit `n` cases, or else the model's own.

    With `is_whole`, the end bars take in the errors beyond them.
    """
    bars = int(np.clip(2 * (n or model.sample.n) ** 0.5, 10, BARS))
    width = round_step(span[1] - span[0], bars, slack=1.5)
    first, last = math.floor(span[0] / width), math.ceil(span[1] / width)
    errors, sample = _errors(model, slice(None)), model.sample
    ends, is_beyond = (first * width, last * width), (errors < span[0]) | (errors > span[1])
    beyond = int(is_beyond.sum() if sample.frequency is None else sample.frequency[is_beyond].sum())
    inside = errors.clip(span[0] + width / 2, span[1] - width / 2)
    binned = partial(np.histogram, np.where(is_beyond, inside, errors) if is_whole else errors, last - first, ends)
    cases, edges = binned(weights=sample.frequency)
    totals = cases if sample.weight is None else binned(weights=sample.mass)[0]
    return ErrorBars(edges, totals / sample.total, beyond)


def error_label(unit: str, beyond: int, frame: Frame) -> str:
    """In print, the caption tells of the errors beyond the ends."""
    if not beyond or frame == WHOLE:
        return with_unit(ERROR, unit)
    return f"{with_unit('Residual', unit)}; {beyond:,} {'out of view' if frame.x else 'further out, in the end bars'}"


def about_end_bars(beyond: int) -> str:
    return f" The end bars include {counted(beyond, 'outlying residual')}." if beyond else ""


def matrix_at(progress: Progress, cohort: RegressionCohort, model: Model, limit: Limit) -> Matrix:
    cells = reaches(model.sample.truth, limit).view(np.uint8) * 2 + reaches(model.predictions, limit).view(np.uint8)
    cells[cohort.on_unknown_side(limit)] = 4
    tn, fp, fn, tp = map(int if model.sample.weight is None else float, np.bincount(cells, model.sample.mass, 4)[:4])
    return Matrix(tp, fp, fn, tn)


def proposed_limit(truth: Array) -> Limit:
    """A round number near the upper quartile, to start from."""
    middle, upper, top = np.quantile(truth[:: max(1, len(truth) // 10_000)], [0.6, 0.75, 0.9]).tolist()
    return Limit(round_value_near(upper, min(upper - middle, top - upper)))


def largest_errors(progress: Progress, model: Model, most: int) -> Array:
    sizes = -np.abs(_errors(model, slice(None)))
    rows = np.sort(sizes.argpartition(most)[:most]) if len(sizes) > most else np.arange(len(sizes))
    return np.asarray(rows[sizes[rows].argsort(kind="stable")])
