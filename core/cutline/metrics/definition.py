"""What a catalogue entry is made of."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.metrics.method import Method
from cutline.statistics.amounts import AmountEstimator, Takings
from cutline.statistics.estimators import Estimator, MatrixEstimator
from cutline.statistics.forms import Form, Mean
from cutline.statistics.intervals import FRACTIONS, Scale
from cutline.statistics.sample import Pair
from cutline.statistics.tally import Matrix, Values
from cutline.text import fixed, significant
from cutline.work import lazy, remembered

PROPER_NAMES = ("Brier", "Cohen", "Gini", "Harrell", "Lin's", "Uno", "Youden")


class Parameters(NamedTuple):
    """What a formula on a matrix may need besides the counts."""

    beta: float = 1.0
    prevalence: float = math.nan  # in the user's own population
    threshold: float = math.nan  # as a risk
    units: Pair = (1, 1)  # the weight of a typical positive, and of a typical negative
    is_reweighed: bool = False  # to that prevalence
    total: float = math.nan  # of the cases, for a figure that is a sum over them
    alert_cost: float = math.nan


class Unit(Enum):
    PERCENT = auto()
    INDEX = auto()
    RATIO = auto()
    AMOUNT = auto()  # a sum over the cases, as of money
    QUANTITY = auto()  # on the outcome's own scale


class Need(NamedTuple):
    """A count that must be above zero for a metric to be defined, and the reason to give where it is not."""

    amount: Callable[[Matrix], Values]
    reason: str
    or_infinite: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Metric:
    key: str
    short: str
    alias: str = ""  # the same metric in the other vocabulary
    meaning: str
    formula: str  # TP, FP, FN, TN and n are replaced by counts in tooltips
    span: str  # the values that it can take
    use: str  # when to use it
    limits: str
    unit: Unit = Unit.INDEX
    better: Literal[1, 0, -1] = 1  # higher, neither, or lower
    leads: bool = False  # shown before the user asks for all metrics
    needs: tuple[Need, ...] = ()
    requires: Literal["scores", "risks", "rule", "order", "amounts", None] = None  # of the subject
    if_not_finite: str = "it is infinite"
    why_no_test: str = ""  # where no difference, nor a mean of folds, has a valid interval
    near_the_ends: bool = False  # a percentage that may be tiny, or nearly 100, and then needs more places
    applies: Callable[[Method], bool] = lambda method: True  # listed without being asked for by name

    def estimator(self, subject: Any, method: Method) -> Estimator:
        """For a subject of its own task, which meets what it `requires`. This takes no time."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return f"{self.short} ({self.alias})" if self.alias else self.short

    @property
    def in_sentence(self) -> str:
        ordinary_word = self.short[1].islower() and not self.short.startswith(PROPER_NAMES)
        return self.short[0].lower() + self.short[1:] if ordinary_word else self.short

    def digits(self, value: float, n: int, difference: bool = False) -> str:
        """The value without its unit. `n` cases decide how many places it gets."""
        if self.unit is Unit.PERCENT:
            places, room = 2 if n >= 10_000 else 1, 100 * min(abs(value), abs(1 - value))
            if (self.near_the_ends or (n >= 10_000 and room < 0.1)) and room > 1e-8:
                places = max(places, 1 - math.floor(math.log10(room)))
            return fixed(100 * value, places, (0, 100), signed=difference)
        if self.unit is Unit.QUANTITY:
            return significant(value, 4 if n >= 100_000 else 3, difference)
        if self.unit is Unit.AMOUNT:
            return significant(value, 3, difference)
        if self.unit is Unit.RATIO:
            size = abs(value)
            places = next(places for places, least in enumerate((1000, 10, 1, 0)) if size >= least)
            return fixed(value, places, (0,), difference)
        return fixed(value, 4 if n >= 100_000 else 3, (0, 1), signed=difference)

    def show(self, value: float, n: int, difference: bool = False) -> str:
        digits = self.digits(value, n, difference)
        if self.unit is not Unit.PERCENT:
            return digits
        return f"{digits} points" if difference else f"{digits}%"


@dataclass(frozen=True, eq=False, kw_only=True)
class MatrixMetric(Metric):
    """Depends on a matrix of two by two. `of` gets floats or arrays, and is not finite where it is undefined."""

    of: Callable[[Matrix, Parameters], Values]
    scale: Scale = FRACTIONS
    form: Callable[[Matrix, Parameters], Form | None] = lambda matrix, parameters: None
    share: Callable[[Matrix], tuple[Values, Values]] | None = None  # (hits, total)
    fixed_total: bool = False  # a share whose total is the same for every model
    priced_by_threshold: bool = False  # the threshold is also the price of a false alarm, so models must share it

    def estimator(self, subject: Any, method: Method) -> MatrixEstimator:
        threshold = subject.value if self.priced_by_threshold else math.nan
        table, is_reweighed = subject.table, method.reweigh and subject.sample.is_reweighed
        parameters = Parameters(method.beta, method.prevalence or math.nan, threshold, table.units, is_reweighed)
        parameters = parameters._replace(total=subject.sample.total)
        return MatrixEstimator(
            table, self.of, parameters, self.scale, self.form(table.matrix, parameters), self._hit_by_cell
        )

    @lazy
    def _hit_by_cell(self) -> tuple[int, ...]:
        return tuple(self.share(Matrix(*np.eye(4, dtype=int)))[0].tolist()) if self.share and self.fixed_total else ()


@dataclass(frozen=True, eq=False, kw_only=True)
class AmountMetric(Metric):
    """Depends on a threshold and the positives' amounts. `of` gets floats or arrays."""

    of: Callable[[Takings, Parameters], Values]
    scale: Scale

    def estimator(self, subject: Any, method: Method) -> AmountEstimator:
        cost = math.nan if method.alert_cost is None else method.alert_cost
        parameters = Parameters(total=subject.sample.total, alert_cost=cost)
        formula: Any = self.of
        return AmountEstimator(subject.table, formula, parameters, self.scale, Mean())


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelMetric(Metric):
    """Depends on a model's predictions, and on no threshold."""

    of: Callable[..., Estimator]  # from the model and, with `takes_range`, the range of a partial area
    takes_range: bool = False

    def estimator(self, subject: Any, method: Method) -> Estimator:
        return _estimator(subject.model, self.of, *([method.partial] if self.takes_range else []))


@remembered
def _estimator(model: object, make: Callable[..., Estimator], *options: Hashable) -> Estimator:
    return make(model, *options)
