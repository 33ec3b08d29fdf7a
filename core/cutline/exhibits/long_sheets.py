"""The tables with a row for each case."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cutline.data.listing import BATCH, CaseField, Listing
from cutline.data.rows import KeptRows
from cutline.exhibits.sheet import Flat, Value
from cutline.progress import Progress
from cutline.statistics.tally import Array
from cutline.study.cases import RESULT
from cutline.study.study import Study


def in_batches(
    size: int, columns: Callable[[Array], Sequence[Sequence[Value]]]
) -> Callable[[Progress], Iterator[Sequence[Value]]]:
    def rows(progress: Progress) -> Iterator[Sequence[Value]]:
        for start in range(0, size, BATCH):
            progress(start / size)
            yield from zip(*columns(np.arange(start, min(start + BATCH, size))), strict=True)

    return rows


def cases_sheet(study: Study, listing: Listing, positions: Array | None = None) -> Flat:
    """The listed rows, or some of them, with every model's result beside its prediction."""
    fields: list[CaseField] = []
    for column, field in listing.fields.items():
        if column != RESULT:
            fields.append(field)
        if column.kind == "score":
            fields += filter(None, [study.all_cases.result_field(study.subjects[column.model], names_it=True)])
    rows = listing.rows if positions is None else listing.rows[positions]
    columns = in_batches(len(rows), lambda at: [field.values(rows[at]) for field in fields])
    return Flat(study.words("Cases"), [field.heading for field in fields], len(rows), columns, study.cohort.context)


def left_out_sheet(kept: KeptRows) -> Flat:
    def rows(progress: Progress) -> Iterator[Sequence[Value]]:
        for group in kept.left_out:
            texts = [""] * len(group.row_numbers) if group.texts is None else group.texts.tolist()
            for at, (number, text) in enumerate(zip(group.row_numbers.tolist(), texts, strict=True)):
                if not at % BATCH:
                    progress(at / len(texts))
                yield group.file, number, group.cause, text

    return Flat("Rows left out", ["File", "Row", "Cause", "Value"], kept.rows_left_out, rows)
