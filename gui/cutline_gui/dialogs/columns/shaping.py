"""The columns dialog's choices about long form and about files that are alike. No Qt."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.progress import Progress
from cutline.questions import Question, Reply, Ruling
from cutline.reading.files import Files
from cutline.reading.shapes import are_alike, may_hold_repeats, others_of, shape_of
from cutline.reading.source import Shape
from cutline.reading.table import Table
from cutline.reading.wide import WideTable
from cutline.setup.columns import Columns, ModelColumn
from cutline.work import Work


class Shaping:
    """The draft first finds the predictions among the long table's columns. Those are then spread over the models."""

    def __init__(self, files: Files | None, is_settled: bool, by: Sequence[str] = ()) -> None:
        first = files.tables[0] if files else None
        self.table = first if isinstance(first, WideTable) else None
        self._shape = self.table.shape if self.table else None  # None: the predictions have yet to be found
        self.is_possible = not (files and files.is_stored)
        self.by = self._shape.by if self._shape else tuple(files.find(name) if files else name for name in by)
        self.long_models: tuple[ModelColumn, ...] = ()
        self.predictions: str | None = None  # the user's choice of a long column
        self.asked: Question | None = None  # that was answered with a shape
        self.long_names: list[str] = []
        self.is_stacked = False
        self._may_stack = not is_settled or bool(self.table and len(self.table.parts) > 1)

    @property
    def has_models(self) -> bool:
        return bool(self.by) or self.is_stacked

    @property
    def values(self) -> tuple[str, ...]:
        return self._shape.values if self._shape else ()

    def keep_files_apart(self) -> None:
        """A file that is added to a single one brings its own columns."""
        self._may_stack = self.is_stacked

    def look_at(self, tables: tuple[Table, ...], fold: str | None) -> bool:
        """Says whether these tables need another shape."""
        self.long_names = tables[0].names
        self.by = tuple(name for name in self.by if name in self.long_names)
        self.is_stacked = self.is_possible and self._may_stack and are_alike(tables)
        is_wanted = self.has_models or (self.is_possible and len(tables) == 1 and may_hold_repeats(tables[0], fold))
        if not (is_wanted and set(self.long_names) >= set(self.values).difference(self.by)):
            self.forget()
        return is_wanted

    @property
    def is_known(self) -> bool:
        return self._shape is not None

    def forget(self) -> None:
        self._shape, self.table, self.long_models = None, None, ()

    def settle(self, long: Columns, tables: Sequence[Table]) -> None:
        self._shape, self.long_models = shape_of(long, self.by, tables, False), long.models

    def widened(
        self, work: Work, size: int, tables: tuple[Table, ...], columns: Columns, by_row_order: bool
    ) -> WideTable | None:
        assert self._shape is not None
        repeat = columns.repeat if columns.repeat in self.long_names else None  # else it is told from the folds
        shape = replace(self._shape, by=self.by, id=columns.id, repeat=repeat, fold=columns.fold)
        if self.table is None or self.table.parts != tables:
            self._shape = replace(self._shape, others=others_of(tables))
        shape = replace(shape, by_row_order=by_row_order, others=self._shape.others)
        if self.table is None or (self.table.parts, self.table.shape) != (tables, shape):
            self.table = None
            self.table = work.get_for(size, _widened, tables, shape, columns.truth)
        return self.table

    def reply_given(self, repeat: str | None) -> Reply | None:
        """The answer to the question about the shape that these choices amount to."""
        for reply in self.asked.replies if self.asked else ():
            by = tuple(answer.column for answer in reply.answers if answer.ruling is Ruling.MODEL_COLUMN)
            if by == self.by and (
                by or (reply.answers[0].ruling is Ruling.REPEAT and reply.answers[0].column == repeat)
            ):
                return reply
        return None


def _widened(progress: Progress, tables: tuple[Table, ...], shape: Shape, truth: str) -> WideTable:
    return WideTable(progress, tables, shape, [truth])
