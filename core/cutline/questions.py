"""What Cutline asks where the plain reading of a file is probably wrong, and what the user answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.text import label_key, listed


class Ruling(Enum):
    """The kinds of answer. Each value is the name of its option."""

    AS_IS = "as-is"
    MISSING = "missing"
    LOWEST = "lowest"
    HIGHEST = "highest"
    ONE_LABEL = "one-label"
    RELABEL = "relabel"
    SCORE_FOR = "score-for"
    MISSING_IS_NEGATIVE = "missing-is-negative"
    HIDDEN_ROWS = "hidden-rows"
    SURVIVAL = "survival"
    PERCENT = "percent"
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    CLASS_SCORES = "class-scores"  # the column is that of a class
    ID = "id"  # these give the column a role, and are kept as that
    COUNT = "count"
    WEIGHT = "weight"
    TIME = "time"
    START = "start"
    FOLD = "fold"
    REPEAT = "repeat"
    MODEL_COLUMN = "model-column"  # changes the table's shape, so it is no role of the columns that result


ROLES = Ruling.ID, Ruling.COUNT, Ruling.WEIGHT, Ruling.TIME, Ruling.START, Ruling.FOLD, Ruling.REPEAT
NEED_A_HORIZON = Ruling.TIME, Ruling.START  # so they are no whole answer


def _typed(ruling: Ruling, argument: str) -> str:
    is_plain = re.fullmatch(r"[\w=.,+/:-]+", argument)
    return f"--{ruling.value} {argument}" if is_plain else f'--{ruling.value} "{argument}"'


@dataclass(frozen=True)
class Answer:
    ruling: Ruling
    column: str | None = None  # None: the outcome and every model; for hidden rows, every workbook
    value: str = ""  # the text, code or column that it is about. For AS_IS, one question's topic, or "" for all
    new_label: str = ""  # for RELABEL

    def agrees_with(self, other: "Answer") -> bool:
        same_value = label_key(self.value) == label_key(other.value) and self.new_label == other.new_label
        covers_all = self.ruling is Ruling.AS_IS and not self.value
        return (self.ruling, self.column) == (other.ruling, other.column) and (same_value or covers_all)

    @property
    def option(self) -> str:
        """As it is typed on the command line."""
        value = "" if self.ruling is Ruling.AS_IS else self.value
        argument = "=".join(part for part in (self.column, value, self.new_label) if part)
        option = _typed(self.ruling, argument)
        return f"{option} --horizon T" if self.ruling is Ruling.TIME else option


@dataclass(frozen=True)
class Reply:
    """One way to answer a question."""

    words: str
    assumed: str  # the sentence that then says how the file was read
    answers: tuple[Answer, ...]
    is_private: bool = False  # that sentence quotes cells which may be about one person


@dataclass(frozen=True)
class Question:
    column: str | None
    evidence: str
    replies: tuple[Reply, ...]  # the likeliest first

    @property
    def role(self) -> Ruling | None:
        """The one that its likeliest answer gives to the column."""
        ruling = self.replies[0].answers[0].ruling
        return ruling if ruling in ROLES else None

    @property
    def is_about_shape(self) -> bool:
        return any(reply.answers[0].ruling is Ruling.MODEL_COLUMN for reply in self.replies)

    def reply_in(self, answers: Iterable[Answer]) -> Reply | None:
        """`answers` name their columns. One that is about this question outweighs "as it is" for the whole column."""
        answers = list(answers)
        given = [
            reply
            for reply in self.replies
            if all(any(answer.agrees_with(part) for answer in answers) for part in reply.answers)
        ]
        return min(given, key=lambda reply: reply.answers[0].ruling is Ruling.AS_IS, default=None)

    def is_open(self, answers: Sequence[Answer]) -> bool:
        return self.reply_in(answers) is None and Answer(Ruling.AS_IS, self.column) not in answers

    @property
    def options(self) -> str:
        if (likeliest := self.replies[0].answers)[0].ruling is Ruling.CLASS_SCORES:  # there may be dozens of orders
            option = _typed(Ruling.CLASS_SCORES, ",".join(f"{one.value}={one.column}" for one in likeliest))
            return f"Give each class its column. The likeliest is {option}."
        ways = (
            f"{' '.join(answer.option for answer in reply.answers)} ({reply.words[0].lower()}{reply.words[1:]})"
            for reply in self.replies
        )
        return f"Answer with {listed(ways, quote=False, last='or')}."


class Unanswered(CutlineError):
    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.evidence for question in questions), field="questions")
        self.args = ("\n".join(f"{question.evidence} {question.options}" for question in questions),)
        self.questions = tuple(questions)


def refuse_open(questions: Iterable[Question], answers: Sequence[Answer]) -> None:
    if unanswered := [question for question in questions if question.is_open(answers)]:
        is_long = any(question.is_about_shape for question in unanswered)  # its answer tells the ID too
        raise Unanswered([one for one in unanswered if not is_long or one.is_about_shape or one.role is not Ruling.ID])


def assumptions(questions: Iterable[Question], answers: Sequence[Answer]) -> tuple[Note, ...]:
    replies = (question.reply_in(answers) for question in questions)
    return tuple(Note(reply.assumed, is_private=reply.is_private) for reply in replies if reply and reply.assumed)
