"""Which columns hold what."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from cutline.questions import Answer, Question, Ruling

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

    @property
    def request(self) -> ColumnRequest:
        as_labels = frozenset(model.name for model in self.models if model.predicts_labels or model.grades)
        as_labels |= frozenset(() if Role.MEASURED_OUTCOME in self.task.roles else [self.truth])
        used = frozenset([self.truth, *(name for model in self.models for name in model.columns)])
        beside_confidences = frozenset(filter(None, map(self.labels_beside, self.models)))
        answers: list[Answer] = []
        for answer in sorted(self.answers, key=lambda answer: answer.column is not None):  # the later one holds
            is_general = answer.column is None and answer.ruling is not Ruling.HIDDEN_ROWS
            answers += [replace(answer, column=name) for name in sorted(used)] if is_general else [answer]
        return ColumnRequest(
            self.truth, as_labels | beside_confidences, used - as_labels, self.count, self.id, tuple(answers)
        )

    def labels_beside(self, model: ModelColumn) -> str | None:
        """Where the model's scores are its confidence in predicted labels, the column of those."""
        if Role.SCORES not in self.task.roles or model.predicts_labels or model.grades:
            return None
        return next((a.value for a in self.answers if (a.ruling, a.column) == (Ruling.SCORE_FOR, model.name)), None)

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
            if answer.ruling is Ruling.ID:
                columns = replace(columns, id=answer.column)
            elif answer.ruling is Ruling.COUNT:
                columns = replace(columns, count=answer.column)
            elif answer not in columns.answers:
                columns = replace(columns, answers=(*columns.answers, answer))
        return columns

    def with_model(self, name: str, **changes: Any) -> "Columns":
        return replace(self, models=tuple(replace(m, **changes) if m.name == name else m for m in self.models))
