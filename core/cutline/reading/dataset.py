"""The columns in use, read whole and lined up across files."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.progress import Progress
from cutline.questions import Answer, Question, Ruling, assumptions, refuse_open
from cutline.reading import doubts
from cutline.reading.answering import answered_labels, answered_numbers, converted
from cutline.reading.days import Dates, answered_dates, order_question
from cutline.reading.files import Files
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.reading.spread import Spread
from cutline.reading.stored import StoredTable
from cutline.reading.table import Cells, LeftOut, Table
from cutline.setup.columns import ColumnRequest, Timing
from cutline.statistics.tally import Array

Parsed = TypeVar("Parsed", Labels, Numbers, Dates)
HIDDEN = "hidden in the workbook"
_CONVERSIONS = {Ruling.SURVIVAL: "a chance of no event into a risk", Ruling.PERCENT: "percent into a share of 1"}


@dataclass(eq=False)
class Dataset:
    """One entry for each row of the first file."""

    files: Files
    request: ColumnRequest
    row_numbers: "dict[Table, pd.Index[Any]]"  # in each file; 0 where an added file has no such row
    labels: dict[str, Labels] = field(default_factory=dict)
    numbers: dict[str, Numbers] = field(default_factory=dict)
    counts: Array | None = None  # -1 where missing
    ids: Any = None
    unusable: dict[Table, dict[str, Array]] = field(default_factory=dict)  # by cause, the positions it has no case for
    surplus: dict[Table, list[LeftOut]] = field(default_factory=dict)  # rows of added files that have no place here
    notes: list[Note] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # answered or not
    possible_times: dict[Timing, Array] = field(default_factory=dict)  # each row's duration, by columns without a role
    spread: Spread | None = None  # the rows of the first file that are part of another row's case
    before_answers: "Dataset | None" = None
    new_data: "list[Dataset]" = field(default_factory=list)  # as read for checking these; their files may be gone
    _read_later: dict[tuple[str, type], Any] = field(default_factory=dict)

    @property
    def rows(self) -> "pd.Index[Any]":
        return self.row_numbers[self.files.tables[0]]

    @property
    def as_read(self) -> "Dataset":
        return self.before_answers or self

    @cached_property
    def has_outcome(self) -> Array:
        """For each row, whether it is a case with something in the outcome's column."""
        truth = self.request.truth
        if truth in self.labels:
            found = self.labels[truth].codes >= 0
        else:
            found = ~np.isnan(self.numbers[truth].values)
            found[self.numbers[truth].texts.index.to_numpy(dtype=int)] = True
        for rows in self.unusable[self.files.tables[0]].values():
            found[rows] = False
        return found

    def is_settled(self, name: str) -> bool:
        """Whether the column came out of a project, which holds it as it was answered and never asks again."""
        return isinstance(self.files.columns[name][0], StoredTable)

    def narrowed_to(self, request: ColumnRequest) -> "Dataset | None":
        """Only these columns, without answers; None unless this holds them all."""
        plain, own = self.as_read, self.request
        has_columns = request.labels <= own.labels and request.numbers <= own.numbers
        roles = [(one.truth, one.count, one.id, one.weight, one.dates) for one in (request, own)]
        if not has_columns or roles[0] != roles[1]:
            return None
        labels = {name: plain.labels[name] for name in sorted(request.labels)}
        numbers = {name: plain.numbers[name] for name in sorted(request.numbers)}
        return replace(plain, request=replace(request, answers=()), labels=labels, numbers=numbers)

    def with_answers(self, request: ColumnRequest) -> "Dataset":
        """`request` names the columns that this holds."""
        plain = self.as_read
        dataset = replace(plain, request=request, before_answers=plain)
        dataset.notes = [*plain.notes, *assumptions(plain.questions, request.answers)]
        if Answer(Ruling.HIDDEN_ROWS, value="skip") in request.answers:
            dataset.unusable = {table: causes | plain._hidden_in(table) for table, causes in plain.unusable.items()}
        dataset.questions = list(plain.questions)
        dataset.labels, dataset.numbers = dict(plain.labels), dict(plain.numbers)
        dataset._answer(request.truth)
        vars(dataset).pop("has_outcome", None)  # the outcome's answers change it
        for name in sorted((request.labels | request.numbers) - {request.truth}):
            dataset._answer(name)
        return dataset

    def _answer(self, name: str) -> None:
        columns: dict[str, Any] = self.labels if name in self.labels else self.numbers
        columns[name], questions = self._answered(name, columns[name], self.request.is_measured)
        self.questions += questions

    def _hidden_in(self, table: Table) -> dict[str, Array]:
        if not len(table.hidden_rows):
            return {}
        return {HIDDEN: np.flatnonzero(self.row_numbers[table].isin(table.hidden_rows))}

    def _answered(self, name: str, column: Labels | Numbers, as_amounts: bool = False) -> tuple[Any, list[Question]]:
        """The column, of the same type, as the answers have it; and the questions that it raises."""
        answers = [answer for answer in self.request.answers if answer.column == name]
        if isinstance(column, Dates):  # those that a project holds as dates leave nothing open
            question = order_question(name, column, self.as_read.numbers.values())
            return answered_dates(column, name, answers, question), [question] if question else []
        questions: list[Question] = []
        if not self.is_settled(name):
            column, questions = self._cells_answered(name, column, answers, as_amounts)
        return (converted(column, answers) if isinstance(column, Numbers) else column), questions

    def _cells_answered(
        self, name: str, column: Labels | Numbers, answers: list[Answer], as_amounts: bool
    ) -> tuple[Labels | Numbers, list[Question]]:
        table, own_name = self.files.columns[name]
        value_labels = table.value_labels.get(own_name, {})
        if isinstance(column, Labels):
            questions = doubts.spelling_questions(name, column)
            column = answered_labels(column, name, answers, value_labels)
        else:
            questions = doubts.number_questions(name, column, self.has_outcome, value_labels)
            column = answered_numbers(column, answers, as_amounts)
        return replace(column, notes=(*assumptions(questions, answers), *column.notes)), questions

    def labels_of(self, progress: Progress, name: str) -> Labels:
        """Of a column that was not wanted at first. It may raise a question."""
        return self._another(progress, name, Labels, lambda column: self.as_labels(column, "group"))

    def refuse_slicing_if_converted(self, name: str) -> None:
        """Such a column is held as a risk, so that "surv > 0.7" would pick the rows below 0.3, and "pct > 20" none."""
        for ruling, change in _CONVERSIONS.items():
            if Answer(ruling, name) in self.request.answers:
                raise CutlineError(
                    f'"{name}" was turned from {change}, so rows cannot be picked or grouped by its values. '
                    "Use a copy of that column."
                )

    def labels_if_few(self, progress: Progress, name: str) -> Labels | None:
        """Like `labels_of`, but None where the column has too many different values to hold groups."""
        try:
            return self.labels_of(progress, name)
        except CutlineError as error:
            if error.field != "group":
                raise
            return None

    def numbers_of(self, progress: Progress, name: str) -> Numbers:
        return self._another(progress, name, Numbers, self.as_numbers)

    def dates_of(self, progress: Progress, name: str) -> Dates:
        return self._another(progress, name, Dates, self.as_dates)

    def cells_of(self, progress: Progress, name: str) -> "pd.Series[Any]":
        """As the file has them."""
        if (name, pd.Series) not in self._read_later:
            self._read_later[name, pd.Series] = self._read(progress, name)
        cells: pd.Series[Any] = self._read_later[name, pd.Series]
        return cells

    def holding(self, name: str, cells: "pd.Series[Any]") -> "Dataset":
        """For a column that was read with others. What is made of it is kept only as long as the copy is."""
        return replace(self, _read_later={(name, pd.Series): cells})

    def _another(
        self, progress: Progress, name: str, kind: type[Parsed], parse: "Callable[[pd.Series[Any]], Parsed]"
    ) -> Parsed:
        if (name, kind) not in self._read_later:
            self._read_later[name, kind] = parse(self._read(progress, name))
        answered: tuple[Parsed, list[Question]] = self._answered(name, self._read_later[name, kind])
        refuse_open(answered[1], self.request.answers)
        return answered[0]

    def _read(self, progress: Progress, name: str) -> "pd.Series[Any]":
        if (cells := self._read_later.get((name, pd.Series))) is not None:
            return cast("pd.Series[Any]", cells)
        table, own_name = self.files.columns[name]
        return self.lined_up(table, table.read(progress, [own_name]), name)

    def lined_up(self, table: Table, cells: Cells, name: str) -> "pd.Series[Any]":
        if cause := cells.conflicts.get(self.files.columns[name][1]):
            raise CutlineError(cause, field="id")
        column = cells.frame[self.files.columns[name][1]].rename(name)
        if cells.not_cases:
            column = column.drop(list(cells.not_cases))
        if self.spread and table is self.files.tables[0]:
            column = self.spread.gathered(column)
        if column.index.equals(self.row_numbers[table]):
            return column
        return (column.astype(object) if column.dtype.kind == "b" else column).reindex(self.row_numbers[table])

    def as_labels(self, column: "pd.Series[Any]", role: Field) -> Labels:
        table, own_name = self.files.columns[str(column.name)]
        return table.as_labels(column, own_name, role)

    def as_numbers(self, column: "pd.Series[Any]") -> Numbers:
        table, own_name = self.files.columns[str(column.name)]
        return table.as_numbers(column, own_name)

    def as_dates(self, column: "pd.Series[Any]") -> Dates:
        table, own_name = self.files.columns[str(column.name)]
        return table.as_dates(column, own_name)
