"""The setup that options describe, for files that may hold their models in long form or one in each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cutline.configure import columns_from, setup_from
from cutline.errors import CutlineError
from cutline.options import Options
from cutline.patterns import without_patterns
from cutline.progress import Progress
from cutline.reading.files import Files
from cutline.reading.shapes import are_alike, may_hold_repeats, others_of, shape_of, spread_columns
from cutline.reading.table import Table
from cutline.reading.wide import WideTable
from cutline.setup.setup import Setup


def configured(progress: Progress, files: Files, options: Options) -> tuple[Files, Setup]:
    """The options name the columns as the file has them. The files that are returned have a row for each case."""
    first, *added = files.tables
    is_stacked = are_alike(files.tables) and _names_the_first_only(files, options)
    long = Files((first,)) if is_stacked else files
    options = without_patterns(options, long.columns)
    by = [long.find(name) for name in dict.fromkeys(options.model_column)]
    if not (by or is_stacked or (not added and options.fold and may_hold_repeats(first, long.find(options.fold)))):
        return files, setup_from(options, files)
    if added and not is_stacked:
        raise CutlineError("With --model-column, give one file, or several that have the same columns.")
    if len(options.score) == 1:  # the question about confidences names each model, and all have them in one column
        labels = dict.fromkeys(text.partition("=")[2] for text in options.score_for)
        options = replace(options, score_for=tuple(f"{options.score[0]}={name}" for name in labels))
    # Answers may be about one model's column, which does not exist yet.
    answers = (one for one in Options.declared().values() if one.metadata["section"] == "answers")
    unanswered: dict[str, Any] = {one.name: one.default for one in answers if one.name != "score_for"}
    columns = columns_from(replace(options, **unanswered), long.find)
    shape = shape_of(columns, by, files.tables, options.by_row_order)
    table = WideTable(progress, files.tables, shape, columns.request.names)
    wide = Files((table,))

    def find(name: str) -> str:
        return name if name in table.spread else long.find(name)

    columns = spread_columns(columns_from(options, find), table)
    return wide, setup_from(options, wide, columns)


def _names_the_first_only(files: Files, options: Options) -> bool:
    """Otherwise the user has picked the columns of each file, as in "score (second.csv)"."""
    first = files.tables[0]
    return all(files.columns[name][0] is first for name in options.named_columns if name in files.columns)


def shaped_like(progress: Progress, files: Files, known: Table) -> Files:
    """New data take the shape of the first set, unless they have a column for each of its models already."""
    shape, parts = known.source.layout.shape, files.tables
    if shape is None or not set(parts[0].names) >= {*shape.by, *shape.values} or not _is_one_table(parts):
        return files
    roles: dict[str, Any] = {
        name: None for name in ("id", "repeat", "fold") if getattr(shape, name) not in parts[0].names
    }
    return Files((WideTable(progress, parts, replace(shape, others=others_of(parts), **roles)),))


def _is_one_table(parts: Sequence[Table]) -> bool:
    return len(parts) == 1 or are_alike(parts)
