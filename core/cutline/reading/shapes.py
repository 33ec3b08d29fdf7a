"""From the columns of a long table, or of files that are alike, to those of the wide table."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cutline.errors import CutlineError
from cutline.questions import Answer, Ruling
from cutline.reading import limits
from cutline.reading.pairing import are_packed
from cutline.reading.source import Shape
from cutline.reading.table import Table
from cutline.reading.wide import WideTable
from cutline.setup.columns import Columns, ModelColumn


def are_alike(tables: Sequence[Table]) -> bool:
    """Whether these are several tables with the same columns, so that each can only be a model."""
    if len(tables) < 2 or any(set(table.names) != set(tables[0].names) for table in tables):
        return False
    if len(tables) > limits.MODELS:
        raise CutlineError(f"These are {len(tables):,} files, and the limit is {limits.MODELS}.")
    if parts := [table.name for table in tables if table.name.startswith("part-")][1:]:
        raise CutlineError(
            f"{parts[0]} is named as a part of a table, with only some of the rows. Save the table as one file."
        )
    return True


def may_hold_repeats(table: Table, fold: str | None) -> bool:
    """Whether the column of the folds tells the repeats too, as caret's and mlr3's do."""
    return fold in table.names and (fold == "iteration" or are_packed(table.preview[fold]))


def shape_of(columns: Columns, by: Sequence[str], parts: Sequence[Table], by_row_order: bool) -> Shape:
    """`columns` are those of the long table."""
    values = [name for model in columns.models for name in model.columns]
    is_one_column = len(values) == 1
    values += filter(None, map(columns.labels_beside, columns.models))
    repeat = None if columns.repeat == columns.fold and may_hold_repeats(parts[0], columns.fold) else columns.repeat
    shape = Shape(tuple(dict.fromkeys(values)), tuple(by), columns.id, repeat, columns.fold, by_row_order)
    return replace(shape, is_one_column=is_one_column, others=others_of(parts))


def others_of(parts: Sequence[Table]) -> tuple[str, ...]:
    first, *others = (table.source.path for table in parts)

    def relative(path: Path, folder: Path) -> str:
        try:
            return Path(os.path.relpath(path, folder)).as_posix()
        except ValueError:  # on another drive
            return str(path.absolute())

    return tuple(relative(path, first.parent) for path in others if path and first)


def spread_columns(columns: Columns, table: WideTable) -> Columns:
    """What was said of a long column holds for each model's."""
    models, answers = spread_models(columns.models, table), spread_answers(columns.answers, table)
    return replace(columns, models=models, answers=answers, repeat=table.repeat)


def spread_models(models: Sequence[ModelColumn], table: WideTable) -> tuple[ModelColumn, ...]:
    def own(model: ModelColumn, at: int) -> ModelColumn:
        names = tuple(table.columns_for[name][at] for name in model.columns)
        if not model.class_scores:
            return replace(model, name=names[0])
        name = table.models[at] if len(models) == 1 else f"{table.models[at]}: {model.name}"
        return replace(model, name=f"{name} (model)" if name in table.names else name, class_scores=names)

    if not table.spread:
        return tuple(models)
    return tuple(own(model, at) for at in range(len(table.models)) for model in models)


def spread_answers(answers: Sequence[Answer], table: WideTable) -> tuple[Answer, ...]:
    spread: list[Answer] = []
    for answer in answers:
        if answer.column not in table.columns_for:
            spread.append(answer)
            continue
        for at, name in enumerate(table.columns_for[answer.column]):
            value = table.columns_for[answer.value][at] if answer.ruling is Ruling.SCORE_FOR else answer.value
            spread.append(replace(answer, column=name, value=value))
    return tuple(spread)
