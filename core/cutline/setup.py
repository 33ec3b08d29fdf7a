"""The user's choices, as immutable values. The window and the command line both build a `Setup`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, Literal

from cutline.errors import CutlineError
from cutline.metrics.definition import Method
from cutline.metrics.goals import Rule
from cutline.questions import Answer, Question, Ruling
from cutline.text import exact, typed_number

MOST_MODELS = 8  # in the window, where each needs a column and a colour
OPPOSITE_SIGNS: dict[str, Any] = {"≥": "<", ">": "≤", "≤": ">", "<": "≥"}


class Task(Enum):
    BINARY = "binary"
    MULTICLASS = "multiclass"
    REGRESSION = "regression"


@dataclass(frozen=True)
class ModelColumn:
    name: str
    predicts_labels: bool = False
    lower_is_positive: bool = False
    not_risk: bool = False  # its scores may lie within 0..1, but are not probabilities
    grades: tuple[str, ...] = ()  # text results from lowest to highest, scored 1, 2, 3...
    class_scores: tuple[str, ...] = ()  # a column for each class; `name` is then no column's

    @property
    def columns(self) -> tuple[str, ...]:
        return self.class_scores or (self.name,)


@dataclass(frozen=True)
class Wanted:
    """The columns to read, by how they are read."""

    truth: str
    labels: frozenset[str]
    numbers: frozenset[str]  # one of the two has the truth
    count: str | None
    id: str | None
    answers: tuple[Answer, ...] = ()  # each names its column, unless it is about hidden rows

    @property
    def names(self) -> frozenset[str]:
        return self.labels.union(self.numbers, (name for name in (self.count, self.id) if name is not None))


@dataclass(frozen=True)
class Columns:
    truth: str
    models: tuple[ModelColumn, ...]
    positive: str | None = None  # None: by convention, as for 1 and 0
    negatives: tuple[str, ...] = ()  # empty: the one other label
    count: str | None = None
    id: str | None = None
    also_positive: tuple[str, ...] = ()
    task: Task = Task.BINARY
    class_order: tuple[str, ...] = ()  # empty: the classes have no order
    answers: tuple[Answer, ...] = ()

    @property
    def wanted(self) -> Wanted:
        as_labels = frozenset(model.name for model in self.models if model.predicts_labels or model.grades)
        as_labels |= frozenset(() if self.task is Task.REGRESSION else [self.truth])
        used = frozenset([self.truth, *(name for model in self.models for name in model.columns)])
        beside_confidences = frozenset(filter(None, map(self.labels_beside, self.models)))
        answers: list[Answer] = []
        for answer in sorted(self.answers, key=lambda answer: answer.column is not None):  # the later one holds
            is_general = answer.column is None and answer.ruling is not Ruling.HIDDEN_ROWS
            answers += [replace(answer, column=name) for name in sorted(used)] if is_general else [answer]
        return Wanted(self.truth, as_labels | beside_confidences, used - as_labels, self.count, self.id, tuple(answers))

    def labels_beside(self, model: ModelColumn) -> str | None:
        """Where the model's scores are its confidence in predicted labels, the column of those."""
        if self.task is not Task.BINARY or model.predicts_labels or model.grades:
            return None
        return next((a.value for a in self.answers if (a.ruling, a.column) == (Ruling.SCORE_FOR, model.name)), None)

    def without_replies_to(self, question: Question) -> "Columns":
        """An answer for all columns stays for the others."""
        replies = [answer for reply in question.replies for answer in reply.answers]
        kept: list[Answer] = []
        for answer in self.answers:
            named = replace(self, answers=(answer,)).wanted.answers
            others = [one for one in named if not any(map(one.agrees_with, replies))]
            kept += [answer] if len(others) == len(named) else others
        return replace(self, answers=tuple(kept))

    def answering(self, answers: Iterable[Answer]) -> "Columns":
        columns = self
        for answer in answers:
            if answer.ruling is Ruling.ID:
                columns = replace(columns, id=answer.column)
            elif answer.ruling is Ruling.COUNT:
                columns = replace(columns, count=answer.column)
            elif answer not in columns.answers:
                columns = replace(columns, answers=(*columns.answers, answer))
        return columns

    def with_model(self, name: str, **changes: Any) -> "Columns":
        return replace(self, models=tuple(replace(m, **changes) if m.name == name else m for m in self.models))


class Origin(Enum):
    DEFAULT = "the default, not chosen on these data"
    LIMIT = "set by the limit"
    GIVEN = "given by the user"  # who has not said where it came from
    ADVANCE = "specified in advance"
    HAND = "chosen by hand on these data"
    RULE = "chosen on these data"
    START = "a starting value, worked out from these data"
    CARRIED = "set on the other data, and kept unchanged"  # for a validation set
    UNLINKED = "kept from a link, so chosen on these data"
    MATCHED = "matched to another model on these data"


@dataclass(frozen=True)
class Threshold:
    value: float
    origin: Origin
    typed: str = ""
    rule: Rule | None = None  # the rule that chose it


@dataclass(frozen=True)
class ZoneLines:
    """The two thresholds that bound a grey zone."""

    second: Threshold
    first: Threshold | None = None  # None: the model's own threshold


@dataclass(frozen=True)
class Split:
    """Rows with this value are held out, to check thresholds that were set on the rest."""

    column: str
    value: str
    held_out: bool = False  # which side is meant


class Link(Enum):
    """How the other models' thresholds follow the leader's."""

    OWN = "own"
    VALUE = "value"
    SENSITIVITY = "sensitivity"
    SPECIFICITY = "specificity"
    FLAGGED = "flagged"


@dataclass(frozen=True)
class Grouping:
    column: str
    cuts: tuple[float, ...] = ()  # for a numeric column; a cut belongs to the group above it


@dataclass(frozen=True)
class Limit:
    """Makes a yes-or-no question of a measured value: is it beyond this?"""

    value: float
    sign: Literal["≥", ">", "≤", "<"] = "≥"

    @classmethod
    def typed(cls, text: str, usual_sign: str = "≥") -> "Limit":
        """From "50", "> 50" or "<= 3.9"."""
        text = text.strip().replace(">=", "≥").replace("<=", "≤")
        sign: Any = text[0] if text.startswith(tuple(OPPOSITE_SIGNS)) else usual_sign
        if math.isinf(value := typed_number(text.removeprefix(sign))):
            raise CutlineError("A limit is a finite number.")
        return cls(value, sign)

    @property
    def lower_is_positive(self) -> bool:
        return self.sign in "≤<"

    @property
    def first_value(self) -> float:
        """The nearest value that meets it."""
        return {">": math.nextafter(self.value, math.inf), "<": math.nextafter(self.value, -math.inf)}.get(
            self.sign, self.value
        )

    @property
    def opposite(self) -> "Limit":
        return Limit(self.value, OPPOSITE_SIGNS[self.sign])

    @property
    def condition(self) -> str:
        return f"{self.sign} {exact(self.value)}"


@dataclass(frozen=True)
class Setup:
    """A model name that is None, or not among the shown models, means the first shown model."""

    columns: Columns
    method: Method = field(default_factory=Method)
    thresholds: Mapping[str, Threshold | Rule] = field(default_factory=dict)  # only those that the user set
    link: Link | None = None  # None: by value where all scores are risks, else each model's own
    leader: str | None = None
    active: str | None = None
    reference: str | None = None
    hidden: frozenset[str] = frozenset()
    baseline: bool = False
    band: bool = True  # on the ROC plot
    grouping: Grouping | None = None
    zones: Mapping[str, ZoneLines] = field(default_factory=dict)
    split: Split | None = None
    limit: Limit | None = None  # in regression
    one_class: str | None = None  # among several, the class that is set against the rest
    log_axes: bool = False  # on the regression plots
    leading: tuple[str, ...] = ()  # the metrics that matter most to the user, by key

    def with_columns(self, columns: Columns) -> "Setup":
        """What belonged to another task or outcome is dropped."""
        if columns.task is not self.columns.task:
            return Setup(columns, self.method, hidden=self.hidden, band=self.band, grouping=self.grouping)
        setup = replace(self, columns=columns)
        return setup if columns.truth == self.columns.truth else setup.asking()

    def answering(self, answers: Iterable[Answer]) -> "Setup":
        return replace(self, columns=self.columns.answering(answers))

    @property
    def slicing_columns(self) -> list[str]:
        """Those that make the subgroups and the held-out rows."""
        return [choice.column for choice in (self.grouping, self.split) if choice]

    def asking(self, limit: Limit | None = None, one_class: str | None = None) -> "Setup":
        """Another yes-or-no question, to which the thresholds of the last do not apply."""
        if (limit, one_class) == (self.limit, self.one_class):
            return self
        return replace(self, limit=limit, one_class=one_class, thresholds={}, zones={}, link=None, leader=None)
