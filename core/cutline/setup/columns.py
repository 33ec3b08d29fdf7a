"""Which columns hold what."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from cutline.errors import CutlineError
from cutline.questions import NEED_A_HORIZON, ROLES, Answer, Question, Ruling
from cutline.remembering import lazy
from cutline.setup.names import Names, refuse_namesakes
from cutline.text import exact, listed

if TYPE_CHECKING:
    from cutline.tasks.task import Task


UNORDERED = ("",)  # grades that the user has yet to put in order


class Role(Enum):
    """What a task has a use for. The options, the columns dialog and the setup's checks follow from these."""

    MEASURED_OUTCOME = auto()  # it is read as numbers, not as labels
    POSITIVE_CLASS = auto()
    CLASS_ORDER = auto()
    SCORES = auto()  # a model may give scores with a direction, grades, or a confidence in its label
    LABELS = auto()
    CLASS_SCORES = auto()
    VALUES = auto()
    LIMIT = auto()  # a limit makes a yes-or-no question of it
    ONE_CLASS = auto()  # so does one class against the rest
    REWEIGHING = auto()  # its classes can be weighted to a prevalence
    FOLLOW_UP = auto()  # the outcome is a status, which goes with a time


DAYS_IN = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}


@dataclass(frozen=True)
class Timing:
    """How long each case was followed."""

    time: str  # the column of the durations or, with a `start`, of the dates on which follow-up ended
    horizon: float | None = None  # that the models predict for. None: the user has yet to say
    start: str | None = None
    unit: str | None = None  # of the horizon. For dates None means days; for durations it is only their name
    competing: tuple[str, ...] = ()  # the statuses that rule the event out

    def __post_init__(self) -> None:
        if self.unit not in (None, *DAYS_IN):
            raise CutlineError(f"The unit of time is one of {listed(DAYS_IN)}.", field="time")
        if self.horizon is not None and not 0 < self.horizon < math.inf:
            raise CutlineError("The horizon is a time above 0.", field="time")

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.time,) if self.start is None else (self.start, self.time)

    @property
    def unit_name(self) -> str:
        """Empty where nothing tells it."""
        if self.unit or self.start:
            return self.unit or "days"
        return next((unit for unit in DAYS_IN if re.search(rf"(?i)(?<![a-z]){unit}?(?![a-z])", self.time)), "")

    def moment(self, horizon: float) -> str:
        """As in "5 years", or else "futime = 400"."""
        if not (unit := self.unit_name):
            return f"{self.time} = {exact(horizon)}"
        return f"{exact(horizon)} {unit.removesuffix('s') if horizon == 1 else unit}"


@dataclass(frozen=True)
class ModelColumn:
    name: str
    predicts_labels: bool = False
    lower_is_positive: bool = False
    not_risk: bool = False  # its scores may lie within 0..1, but are not probabilities
    grades: tuple[str, ...] = ()  # text results from lowest to highest, scored 1, 2, 3...
    class_scores: tuple[str, ...] = ()  # a column for each class; `name` is then no column's
    source: str | None = None  # its name in the file, where `name` is one that the user gave it
    unit: str = ""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.class_scores or (self.source or self.name,)

    @property
    def as_read(self) -> "ModelColumn":
        return replace(self, name=self.source or self.name, source=None, unit="") if self.source or self.unit else self

    @property
    def may_have_a_unit(self) -> bool:
        return not (self.predicts_labels or self.grades or self.class_scores)

    def suits(self, roles: frozenset[Role]) -> bool:
        if self.class_scores:
            return Role.CLASS_SCORES in roles and not (self.predicts_labels or self.grades)
        if self.predicts_labels:
            return Role.LABELS in roles
        return Role.SCORES in roles or (Role.VALUES in roles and not self.grades)


@dataclass(frozen=True)
class ColumnRequest:
    """The columns to read, by how they are read."""

    truth: str
    labels: frozenset[str]
    numbers: frozenset[str]  # one of the two has the truth
    count: str | None
    id: str | None
    answers: tuple[Answer, ...] = ()  # each names its column, unless it is about hidden rows
    measures: frozenset[str] = frozenset()  # those of `numbers` that are neither the outcome nor a prediction
    dates: frozenset[str] = frozenset()  # those of `measures` that are dates, and are held as days
    weight: str | None = None  # one of `measures`
    may_lack_a_time: bool = False  # the outcome is yes or no, so columns that may tell its follow-up are read too
    folding: frozenset[str] = frozenset()  # those of `labels` that tell the fold and the repeat, and predict nothing
    stands_for_classes: bool = False  # the classes are not known yet, and `truth` names a prediction in their place

    @property
    def is_measured(self) -> bool:
        """The outcome is a measured value."""
        return self.truth in self.numbers and not self.stands_for_classes

    def without_outcome(self, stand_in: str) -> "ColumnRequest":
        """A prediction takes the outcome's part in telling which rows are cases."""
        labels, numbers, is_of_classes = self.labels - {self.truth}, self.numbers - {self.truth}, not self.is_measured
        return replace(
            self,
            truth=stand_in,
            labels=labels,
            numbers=numbers,
            may_lack_a_time=False,
            stands_for_classes=is_of_classes,
        )

    @property
    def names(self) -> frozenset[str]:
        return self.labels.union(self.numbers, (name for name in (self.count, self.id) if name is not None))


@dataclass(frozen=True)
class Columns:
    task: "Task"
    truth: str
    models: tuple[ModelColumn, ...]
    positive: str | None = None  # None: by convention, as for 1 and 0
    negatives: tuple[str, ...] = ()  # empty: the one other label
    count: str | None = None
    id: str | None = None
    also_positive: tuple[str, ...] = ()
    class_order: tuple[str, ...] = ()  # empty: the classes have no order
    answers: tuple[Answer, ...] = ()
    weight: str | None = None
    timing: Timing | None = None
    fold: str | None = None  # of cross-validation: the fold in which each row was held out
    repeat: str | None = None  # and which round of it that was
    names: Names = field(default_factory=Names)  # set by `named`, which puts them into `models` too
    amount: str | None = None  # what finding each positive is worth

    @property
    def as_read(self) -> "Columns":
        """Under the names in the file, which are those that a dataset knows."""
        if self.names == Names():
            return self
        return replace(self, models=tuple(model.as_read for model in self.models), names=Names())

    @property
    def outcome_name(self) -> str:
        return self.names.of(self.truth)

    def named(self, names: Names) -> "Columns":
        """With these names in place of any earlier ones. Predicted values have the outcome's unit."""
        usual_unit = names.unit_of(self.truth) if Role.MEASURED_OUTCOME in self.task.roles else ""
        models = []
        for model in (model.as_read for model in self.models):
            name, unit = names.of(model.name), names.unit_of(model.name) or usual_unit
            if name != model.name and name.startswith("Always "):
                raise CutlineError('A name that starts with "Always" is the baseline\'s.', field="models")
            models.append(replace(model, name=name, source=None if name == model.name else model.name, unit=unit))
        if names.columns:
            refuse_namesakes([names.of(self.truth), *(model.name for model in models), *self.measures])
        return replace(self, models=tuple(models), names=names)

    def named_like(self, earlier: "Columns") -> "Columns":
        """With the names that `earlier` has for what is still here, unless a new column has such a name itself."""
        own = {self.truth, *(model.as_read.name for model in self.models), *self.measures}
        taken = own - {old for old, _ in earlier.names.columns}
        columns = tuple((old, new) for old, new in earlier.names.columns if old in own and new not in taken)
        classes = earlier.names.classes if (self.truth, self.task) == (earlier.truth, earlier.task) else ()
        return self.named(Names(columns, classes, tuple(pair for pair in earlier.names.units if pair[0] in own)))

    @property
    def measures(self) -> tuple[str, ...]:
        """The columns of numbers that tell more about each case."""
        return *(self.timing.columns if self.timing else ()), *filter(None, [self.weight, self.amount])

    @property
    def folding(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.repeat, self.fold]))

    def __hash__(self) -> int:
        return self._hash

    @lazy
    def _hash(self) -> int:
        """It is asked for often, and there may be hundreds of models."""
        return hash((self.truth, self.models, self.answers))

    @lazy
    def request(self) -> ColumnRequest:
        if self.names != Names():
            return self.as_read.request
        roles, measures, folding = self.task.roles, frozenset(self.measures), frozenset(self.folding)
        used = frozenset([self.truth, *(name for model in self.models for name in model.columns)])
        as_labels = {model.name for model in self.models if model.predicts_labels or model.grades}
        if Role.MEASURED_OUTCOME not in roles:
            as_labels.add(self.truth)
        beside_confidences = filter(None, map(self.labels_beside, self.models))
        answers: list[Answer] = []
        for answer in sorted(self.answers, key=lambda answer: answer.column is not None):  # the later one holds
            is_general = answer.column is None and answer.ruling is not Ruling.HIDDEN_ROWS
            answers += [replace(answer, column=name) for name in sorted(used)] if is_general else [answer]
        return ColumnRequest(
            self.truth,
            labels=folding.union(as_labels, beside_confidences),
            numbers=(used - as_labels) | measures,
            count=self.count,
            id=self.id,
            answers=tuple(answers),
            measures=measures - used,
            dates=frozenset(self.timing.columns if self.timing and self.timing.start else ()),
            weight=self.weight,
            may_lack_a_time=Role.POSITIVE_CLASS in roles and Role.FOLLOW_UP not in roles,
            folding=folding,
        )

    def labels_beside(self, model: ModelColumn) -> str | None:
        """Where the model's scores are its confidence in predicted labels, the column of those."""
        if Role.SCORES not in self.task.roles or model.predicts_labels or model.grades:
            return None
        return next((a.value for a in self.answers if (a.ruling, a.column) == (Ruling.SCORE_FOR, model.name)), None)

    def is_in_percent(self, model: ModelColumn) -> bool:
        return Answer(Ruling.PERCENT, model.as_read.name) in self.answers

    def rescaled_since(self, earlier: "Columns") -> set[str]:
        """The models that are read as percentages in only one of the two."""
        return {model.name for model in self.models if self.is_in_percent(model) != earlier.is_in_percent(model)}

    def without_units(self, names: Collection[str]) -> "Columns":
        own = {model.as_read.name for model in self.models if model.name in names}
        units = tuple(pair for pair in self.names.units if pair[0] not in own)
        return self if units == self.names.units else self.named(replace(self.names, units=units))

    def without_replies_to(self, question: Question) -> "Columns":
        """An answer for all columns stays for the others."""
        replies = [answer for reply in question.replies for answer in reply.answers]
        kept: list[Answer] = []
        for answer in self.answers:
            named = replace(self, answers=(answer,)).request.answers
            others = [one for one in named if not any(map(one.agrees_with, replies))]
            kept += [answer] if len(others) == len(named) else others
        return replace(self, answers=tuple(kept))

    def answering(self, answers: Iterable[Answer]) -> "Columns":
        columns = self
        for answer in answers:
            if answer.ruling in NEED_A_HORIZON:
                raise CutlineError(
                    "A time of follow-up is chosen with the columns, as it needs a horizon.", field="time"
                )
            if answer.ruling is Ruling.MODEL_COLUMN:
                raise CutlineError(f'To take each "{answer.column}" for a model, open the file afresh.', field="models")
            if answer.ruling in ROLES:
                role: dict[str, Any] = {answer.ruling.value: answer.column}
                columns = replace(columns, **role)
            elif answer not in columns.answers:
                columns = replace(columns, answers=(*columns.answers, answer))
        return columns

    def with_model(self, name: str, **changes: Any) -> "Columns":
        return replace(self, models=tuple(replace(m, **changes) if m.name == name else m for m in self.models))
