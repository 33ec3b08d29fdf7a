"""What a catalogue entry is made of."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

import numpy as np

from cutline.metrics.method import Method
from cutline.remembering import lazy, remembered
from cutline.statistics.amounts import AmountEstimator, Takings
from cutline.statistics.estimators import Estimator, MatrixEstimator
from cutline.statistics.forms import Form, Mean
from cutline.statistics.intervals import FRACTIONS, Scale
from cutline.statistics.sample import Pair
from cutline.statistics.tally import Matrix, Values
from cutline.text import fixed, needs_exponent, places_of_digits, places_off, significant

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
    ceiling: float = math.inf  # where its interval is cut off, if that is made on a scale without an upper limit
    near_the_ends: bool = False  # a percentage that may be tiny, or nearly 100, and then needs more places
    applies: Callable[[Method], bool] = lambda method: True  # listed without being asked for by name
    needs_option: str = ""  # the one that makes it apply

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

    @property
    def _factor(self) -> int:
        return 100 if self.unit is Unit.PERCENT else 1

    def usual_places(self, value: float, n: int) -> int:
        """`n` cases decide how many a value gets."""
        if self.unit is Unit.PERCENT:
            places = 2 if n >= 10_000 else 1
            room = 100 * min(abs(value), abs(1 - value))  # the points to the nearer end
            is_close = (self.near_the_ends or (n >= 10_000 and room < 0.1)) and room > 1e-8
            digits = 2 if abs(value) < 0.5 else 1  # of what lies between it and the end
            return max(places, digits - 1 - math.floor(math.log10(room))) if is_close else places
        if self.unit is Unit.RATIO:
            return next(places for places, least in enumerate((1000, 10, 1, 0)) if abs(value) >= least)
        digits = 4 if n >= 100_000 and self.unit is not Unit.AMOUNT else 3
        return digits if self.unit is Unit.INDEX else places_of_digits(value, digits)

    def places_to_tell(self, value: float, places: int) -> int:
        """More than `places` where rounding would land on a value that means something else: 99.97% is not 100%."""
        ends = {Unit.PERCENT: (0, 100), Unit.INDEX: (0, 1), Unit.RATIO: (0,)}.get(self.unit, ())
        return places_off(self._factor * value, places, ends)

    def digits(self, value: float, n: int, difference: bool = False, places: int | None = None) -> str:
        """The value without its unit."""
        if self.unit in (Unit.QUANTITY, Unit.AMOUNT) and needs_exponent(value):
            return significant(value, 3, difference)
        if places is None:
            places = self.places_to_tell(value, self.usual_places(value, n))
        return fixed(self._factor * value, places, signed=difference)

    def show(self, value: float, n: int, difference: bool = False, places: int | None = None) -> str:
        digits = self.digits(value, n, difference, places)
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
        prevalence = method.prevalence or math.nan
        parameters = Parameters(method.beta, prevalence, threshold, table.units, is_reweighed, subject.sample.total)
        return MatrixEstimator(
            table, self.of, parameters, self.scale, self.form(table.matrix, parameters), self._hit_by_cell
        )

    @lazy
    def _hit_by_cell(self) -> tuple[int, ...]:
        if not (self.share and self.fixed_total):
            return ()
        hits, _ = self.share(Matrix(*np.eye(4, dtype=int)))  # of four matrices, each with its one case in another field
        return tuple(hits.tolist())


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
        if self.takes_range:
            return _estimator(subject.model, self.of, method.partial)
        return _estimator(subject.model, self.of)


@remembered
def _estimator(model: object, make: Callable[..., Estimator], *options: Hashable) -> Estimator:
    return make(model, *options)
