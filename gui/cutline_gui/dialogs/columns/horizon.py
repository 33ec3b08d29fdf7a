"""The horizon of follow-up and its unit, as chosen or proposed so far. No Qt."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading.dataset import Dataset
from cutline.reading.times import horizon_in_names, round_horizons
from cutline.setup.columns import DAYS_IN, ModelColumn, Timing
from cutline.text import exact, typed_number
from cutline.vocabulary import phrase

LONG_FOLLOW_UP = 3 * DAYS_IN["years"]


class Span(NamedTuple):
    """Of follow-up: in days between dates, and else in the column's own unit."""

    median: float
    longest: float
    has_risks: bool  # some model may give them, and they belong to a horizon of their own


def span_of(progress: Progress, dataset: Dataset, columns: Sequence[str], models: Sequence[ModelColumn]) -> Span:
    *start, end = (dataset.numbers[name].values for name in columns)
    with np.errstate(invalid="ignore"):
        times = (end - start[0] if start else end)[dataset.has_outcome]
    times = times[np.isfinite(times) & (times > 0)]
    scores = (dataset.numbers[model.name].values for model in models if model.name in dataset.numbers)
    has_risks = any(np.fmin.reduce(own) >= 0 and np.fmax.reduce(own) <= 1 for own in scores)
    return Span(float(np.median(times)), float(times.max()), has_risks) if len(times) else Span(0, 0, has_risks)


class Horizon:
    """Risks never get one that their names do not give: the best fit would hide their miscalibration."""

    def __init__(self, timing: Timing | None) -> None:
        self.text = exact(timing.horizon) if timing and timing.horizon else ""
        self.unit = timing.unit if timing else None
        self.presets: list[float] = []
        self._is_typed = self._has_own_unit = timing is not None

    def type(self, text: str) -> None:
        self.text, self._is_typed, self._has_own_unit = text, True, True

    def choose_unit(self, unit: str | None) -> None:
        self.unit, self._has_own_unit = unit, True

    @property
    def value(self) -> float | None:
        with suppress(CutlineError):
            return number if 0 < (number := typed_number(self.text)) < math.inf else None
        return None

    def propose(self, columns: Timing, span: Span, models: Sequence[ModelColumn]) -> None:
        hint = horizon_in_names(model.name for model in models)
        if columns.start and not self._has_own_unit:
            usual = "years" if span.longest > LONG_FOLLOW_UP else "days"
            self.unit = hint[1] if hint else usual
        unit = Timing(columns.time, start=columns.start, unit=self.unit).unit_name
        scale = DAYS_IN[unit] if columns.start else 1
        self.presets = round_horizons(span.longest / scale, unit)
        if self._is_typed:
            return
        if hint and unit:
            self.text = exact(float(f"{hint[0] * DAYS_IN[hint[1]] / DAYS_IN[unit]:.6g}"))
        elif self.presets and not (span.has_risks or hint):
            self.text = exact(min(self.presets, key=lambda value: abs(value - span.median / scale)))
        else:
            self.text = ""

    def check(self) -> None:
        if self.value is None and self.text.strip():
            raise CutlineError("The horizon is a number above 0.", field="time")
        if self.value is None:
            raise CutlineError(phrase("Give the horizon: by when do the models predict the event?"), field="time")
