"""The ROC and precision-recall curves: what to draw, and where a dragged line may land."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cutline.exhibits.figure import Span
from cutline.remembering import remembered
from cutline.statistics.ranking import PartialRange
from cutline.statistics.tally import Array, first_reaching, last_within
from cutline.tasks.binary.model import BinaryModel

BLOCK = 4096
MARGIN = 0.04  # room around the unit square; a line dragged beyond it flags everyone or no one


class Line(NamedTuple):
    x: Array
    y: Array


class Curve(ABC):
    """Needs cases of both classes. Every method takes time in proportion to the pixels, not the rows."""

    title: str
    x_label: str
    y_label: str
    guide_label: str

    def __init__(self, model: BinaryModel) -> None:
        self._tally = model.sweep.tally

    @abstractmethod
    def at(self, indices: Array) -> Line:
        """The operating points at indices of the sweep."""

    @abstractmethod
    def through(self, indices: Array) -> Line:
        """The line to draw through rising indices."""

    @abstractmethod
    def guide(self) -> Line:
        """What guessing achieves."""

    @abstractmethod
    def snap_x(self, x: float) -> int: ...

    @abstractmethod
    def snap_y(self, y: float) -> int: ...

    @abstractmethod
    def _visible(self, x: Span, y: Span) -> tuple[Span, Span]:
        """The ranges of sensitivity and of false-positive rate in view."""

    def indices(self, x: Span, y: Span, steps: int) -> Array:
        """Enough of the sweep to draw this view true to one of `steps` parts of its width and height."""
        tally, picked = self._tally, [np.array([0, self._tally.last])]
        for totals, span in zip((tally.tp, tally.fp), self._visible(x, y), strict=True):
            low, high = np.clip(span, 0, 1) * totals[-1]
            beyond = totals[min(int(last_within(totals, high)) + 1, tally.last)]
            reached = np.minimum(first_reaching(totals, np.linspace(low, beyond, steps)), tally.last)
            before = np.maximum(reached - 1, 0)
            is_corner = totals[reached] - totals[before] > (beyond - low) / steps / 4  # smaller ones cannot be seen
            picked += [reached, before[is_corner]]
        rising = np.sort(np.concatenate(picked))  # np.unique takes several times as long
        return rising.compress(np.append(True, rising[1:] > rising[:-1]))

    def _best_for_sensitivity(self, sensitivity: float) -> int:
        if sensitivity > 1 + MARGIN:
            return self._tally.last
        return int(first_reaching(self._tally.tp, _nearest(self._tally.tp, sensitivity)))


def _nearest(totals: Array, share: float) -> float:
    """The attainable total nearest to a share of the last."""
    wanted = min(max(share, 0), 1) * totals.item(-1)
    above = int(first_reaching(totals, wanted))
    return float(min((totals.item(max(above - 1, 0)), totals.item(above)), key=lambda total: abs(total - wanted)))


class RocCurve(Curve):
    title = "ROC curve"
    x_label = "1 − specificity (false-positive rate)"
    y_label = "Sensitivity (recall)"
    guide_label = "chance"

    def at(self, indices: Array) -> Line:
        return Line(self._tally.fp[indices] / self._tally.negatives, self._tally.tp[indices] / self._tally.positives)

    def through(self, indices: Array) -> Line:
        return self.at(indices)

    def guide(self) -> Line:
        return Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]))

    def snap_x(self, x: float) -> int:
        return 0 if x < -MARGIN else int(last_within(self._tally.fp, _nearest(self._tally.fp, x)))

    def snap_y(self, y: float) -> int:
        return self._best_for_sensitivity(y)

    def _visible(self, x: Span, y: Span) -> tuple[Span, Span]:
        return y, x

    def partial_area(self, span: PartialRange) -> Line:
        """The outline of the area that the partial AUC measures."""
        x, y = self.at(self.indices((0, 1), (0, 1), 1000))
        if span.axis == "specificity":
            x, y = _between(x, y, 1 - span.high, 1 - span.low)
            return Line(np.array([*x, x[-1], x[0]]), np.array([*y, 0, 0]))
        y, x = _between(y, x, span.low, span.high)
        return Line(np.array([*x, 1, 1]), np.array([*y, y[-1], y[0]]))


def _between(along: Array, other: Array, low: float, high: float) -> tuple[Array, Array]:
    inside, (start, end) = (along >= low) & (along <= high), np.interp([low, high], along, other)
    first = other[inside][0] if (along == low).any() else start
    return np.array([low, *along[inside], high]), np.array([first, *other[inside], end])


class PrecisionRecallCurve(Curve):
    title = "Precision–recall curve"
    x_label = "Sensitivity (recall)"
    y_label = "PPV (precision)"
    guide_label = "prevalence"

    def at(self, indices: Array) -> Line:
        # With no one flagged there is no precision; that point is put where the curve starts.
        flagging = np.maximum(indices, 1)
        tp, fp = self._tally.tp[flagging], self._tally.fp[flagging]
        return Line(self._tally.tp[indices] / self._tally.positives, tp / (tp + fp))

    def through(self, indices: Array) -> Line:
        """Steps, so that the area below is the average precision."""
        x, y = self.at(indices)
        return Line(x.repeat(2)[:-1], y.repeat(2)[1:])

    def guide(self) -> Line:
        return Line(np.array([0.0, 1.0]), np.full(2, self._prevalence))

    def snap_x(self, x: float) -> int:
        return self._best_for_sensitivity(x)

    def snap_y(self, y: float) -> int:
        if y <= self._prevalence:
            return self._tally.last
        if y > 1 + MARGIN:
            return 0
        wanted = min(y, self.best_precisions.max())
        start = BLOCK * int(np.flatnonzero(self.best_precisions >= wanted)[-1])
        last = start + 1 + int(np.flatnonzero(self._precisions(start) >= wanted)[-1])
        return int(first_reaching(self._tally.tp, self._tally.tp[last]))

    def _visible(self, x: Span, y: Span) -> tuple[Span, Span]:
        return x, (0, 1)

    @property
    def _prevalence(self) -> float:
        return float(self._tally.positives / (self._tally.positives + self._tally.negatives))

    @cached_property
    def best_precisions(self) -> Array:
        """The best in each block of steps, so that a search takes one pass over a block."""
        return np.array([self._precisions(start).max() for start in range(0, self._tally.last, BLOCK)])

    def _precisions(self, start: int) -> Array:
        return self.at(np.arange(start + 1, min(start + BLOCK, self._tally.last) + 1)).y


@remembered
def curve_of(model: BinaryModel, kind: type[Curve]) -> Curve | None:
    return kind(model) if model.sample.has_both_classes else None
