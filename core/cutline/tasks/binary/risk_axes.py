"""The axes of the calibration plot, and the spread of the risks that lies under it."""

from typing import NamedTuple

import numpy as np

from cutline.exhibits.figure import ASIDE, Axis, Mark, Patch, Span, Style, Words
from cutline.statistics.decimals import round_step
from cutline.statistics.tally import Array
from cutline.tasks.binary.curves import MARGIN
from cutline.tasks.binary.model import BinaryModel
from cutline.text import exact

BARS = 50
BASE, TALLEST, LOWEST = -0.16, 0.07, 0.0042  # of the spread, as shares of the plot's height
NAMES = 0.065  # the room for a class's name, beyond its bars
CORNER = 0.08  # of an axis


class RiskAxes(NamedTuple):
    """Square roots open up the small risks and, unlike logarithms, have a place for a share of 0."""

    top: float  # the highest risk in view
    is_rooted: bool

    @classmethod
    def suiting(cls, top: float, model: BinaryModel) -> "RiskAxes":
        """With all of this model's cases in view."""
        highest = float((model.sweep.sign * model.sweep.keys[[0, -1]]).max())
        return cls.up_to(max(top, min(1.0, 1.02 * highest)), model)

    @classmethod
    def up_to(cls, top: float, model: BinaryModel) -> "RiskAxes":
        """Rooted, where most of this model's cases would lie in the corner."""
        below = model.sweep.matrix(CORNER * top)
        return cls(top, bool(below.cleared > 0.6 * below.n))

    def place(self, risks: Array) -> Array:
        return np.sqrt(np.maximum(risks, 0)) if self.is_rooted else risks

    def placed(self, line: tuple[Array, Array]) -> tuple[Array, Array]:
        return self.place(line[0]), self.place(line[1])

    @property
    def end(self) -> float:
        return float(self.place(np.array(self.top)))

    def axis(self, label: str, shown: Span | None, has_spread: bool = False) -> Axis:
        span = (BASE - TALLEST - NAMES if has_spread else -MARGIN) * self.end, (1 + MARGIN) * self.end
        if not (self.is_rooted or has_spread):
            return Axis(label, span, "percent")
        risks = self._ticks(*np.clip(shown or span, 0, min(span[1], 1)).tolist())
        names = tuple(f"{exact(float(f'{100 * risk:.8g}'))}%" for risk in risks)
        ticks = tuple(self.place(np.array(risks)).tolist())
        label += " (√ scale)" if self.is_rooted else ""
        return Axis(label, span, "percent", ticks=ticks, tick_names=names, is_rooted=self.is_rooted)

    def _ticks(self, low: float, high: float) -> list[float]:
        if high - low < 1e-9:
            return [low]
        if self.is_rooted and low < high / 3:
            risks = [0.0] if low == 0 else []
            for risk in (factor * 10.0**power for power in range(-9, 1) for factor in (1, 2, 5)):
                if low <= risk**0.5 <= high and (not risks or risk**0.5 - risks[-1] ** 0.5 > (high - low) / 10.5):
                    risks.append(risk)
            return risks
        low, high = (low**2, high**2) if self.is_rooted else (low, high)
        step = round_step(high - low, 6, slack=1.0)
        return [step * at for at in range(int(np.ceil(low / step)), int(high / step + 1e-9) + 1)]

    def spread(self, model: BinaryModel, style: Style, names: tuple[str, str]) -> list[Mark]:
        """Two histograms back to back, each scaled to its own tallest bar: the positives up, the negatives down."""
        edges, sweep = np.linspace(0, self.end, BARS + 1), model.sweep
        inner = edges[1:-1] ** 2 if self.is_rooted else edges[1:-1]
        steps = [sweep.tally.last, *map(sweep.index, inner.round(12).tolist()), 0]
        marks, label = list[Mark](), f"{ASIDE}the risks of {model.name} in each class, scaled to its tallest bar"
        for totals, name, side in zip((sweep.tally.tp, sweep.tally.fp), names, (1, -1), strict=True):
            if not (cases := -np.diff(totals[steps])).any():
                continue
            heights = np.where(cases > 0, np.maximum(TALLEST * cases / cases.max(), LOWEST), 0)
            y = self.end * (BASE + side * np.pad(heights.repeat(2), 1))
            own = style._replace(opacity=0.75) if side > 0 else Style(opacity=0.55)
            marks.append(Patch(edges.repeat(2), y, own, label))
            # Over or under its own tallest bar.
            peak = (int(cases.argmax()) + 0.5) / BARS
            at = self.end * peak, self.end * (BASE + side * (TALLEST + NAMES / 2))
            marks.append(Words(*at, name, (round(2 * peak) / 2, 0.5), is_faint=True))
        return marks
