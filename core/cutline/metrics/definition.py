"""What a catalogue entry is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from cutline.statistics.intervals import Interval
from cutline.statistics.ranking import PartialRange
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Matrix, Tally, Values
from cutline.text import fixed


@dataclass(frozen=True)
class Method:
    """The user's choices that change how metrics and intervals are computed."""

    confidence: float = 0.95
    resamples: int = 2000
    seed: int = 1
    auc_interval: Literal["logit", "plain"] = "logit"
    proportion_interval: Literal["wilson", "exact"] = "wilson"
    beta: float = 1.0
    partial: PartialRange | None = None


class Unit(Enum):
    PERCENT = auto()
    INDEX = auto()
    RATIO = auto()


class Need(NamedTuple):
    """A count that must be above zero for a metric to be defined, and the reason to give where it is not."""

    amount: Callable[[Matrix], Values]
    reason: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric:
    key: str
    short: str
    alias: str = ""  # the same metric in the other vocabulary
    meaning: str
    formula: str  # TP, FP, FN, TN and n are replaced by counts in tooltips
    limits: str
    unit: Unit = Unit.INDEX
    better: Literal[1, 0, -1] = 1  # higher, neither, or lower
    leads: bool = False  # shown before the user asks for all metrics
    needs: tuple[Need, ...] = ()
    applies: Callable[[Method], bool] = lambda method: True  # listed without being asked for by name

    @property
    def name(self) -> str:
        return f"{self.short} ({self.alias})" if self.alias else self.short

    @property
    def in_sentence(self) -> str:
        ordinary_word = self.short[1].islower() and "'" not in self.short
        return self.short[0].lower() + self.short[1:] if ordinary_word else self.short

    def why_undefined(self, matrix: Matrix) -> str | None:
        return next((need.reason for need in self.needs if not need.amount(matrix)), None)

    def digits(self, value: float, n: int, difference: bool = False) -> str:
        """The value without its unit. `n` cases decide how many places it gets."""
        if self.unit is Unit.PERCENT:
            return fixed(100 * value, 2 if n >= 10_000 else 1, (0, 100), signed=difference)
        if self.unit is Unit.RATIO:
            size = abs(value)
            return fixed(value, 0 if size >= 1000 else 1 if size >= 10 else 2 if size >= 1 else 3, (0,), difference)
        return fixed(value, 4 if n >= 100_000 else 3, (0, 1), signed=difference)

    def show(self, value: float, n: int, difference: bool = False) -> str:
        unit = "" if self.unit is not Unit.PERCENT else " points" if difference else "%"
        return self.digits(value, n, difference) + unit


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixMetric(Metric):
    """Depends on the threshold. `of` gets a matrix of floats and is not finite where the metric is undefined."""

    of: Callable[[Matrix, Method], Values]
    interval: Callable[[Matrix, Method], Interval] | None = None  # None: resampled
    share: Callable[[Matrix], tuple[Values, Values]] | None = None  # (hits, total)
    fixed_total: bool = False  # a share whose total is the same for every model, so McNemar's test applies


@dataclass(frozen=True, eq=False, kw_only=True)
class RankingMetric(Metric):
    """Depends on the order of the scores alone."""

    of: Callable[[Tally, Method], Values]
    influence: Callable[[Tally, Method], Array]
    points: Callable[[Sweep], Sweep] = lambda sweep: sweep.vertices  # the least of the sweep that it needs
    interval: Callable[[Tally, Method], Interval] | None = None  # None: resampled
