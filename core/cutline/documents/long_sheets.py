"""The tables with a row for each case or threshold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis import flagged_cases
from cutline.analysis.analysis import Analysis
from cutline.analysis.listing import BATCH, Column, Field, Listing
from cutline.analysis.sieve import Sifted
from cutline.analysis.study import Study
from cutline.analysis.tasks import cases
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.scatter import largest_errors
from cutline.analysis.trade_off import HEADINGS, LISTED, trade_off_values
from cutline.analysis.work import Work
from cutline.documents.sheet import Flat, Share, Value
from cutline.documents.sheets import context_of
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.progress import Progress, unwatched
from cutline.statistics.tally import Array


def _in_batches(
    size: int, columns: Callable[[Array], Sequence[Sequence[Value]]]
) -> Callable[[Progress], Iterator[Sequence[Value]]]:
    def rows(progress: Progress) -> Iterator[Sequence[Value]]:
        for start in range(0, size, BATCH):
            progress(start / size)
            yield from zip(*columns(np.arange(start, min(start + BATCH, size))), strict=True)

    return rows


def cases_sheet(study: Study, work: Work, listing: Listing, positions: Array | None = None) -> Flat:
    """The listed rows, or some of them, with every model's result beside its prediction."""
    fields: list[Field] = []
    for column, field in listing.fields.items():
        fields += [field] * (column != Column("result"))
        if column.kind == "score" and isinstance(study, Analysis):
            cut = study.cuts[column.model]
            fields.append(flagged_cases.result_field(cut, f"Result of {cut.name} (flagged when {cut.condition})"))
        elif column.kind == "score":
            model = study.subjects[column.model]
            fields.append(cases.result_field(model, f"{'Result' if model.classes else 'Error'} of {model.name}"))
    rows = listing.rows if positions is None else listing.rows[positions]
    columns = _in_batches(len(rows), lambda at: [field.values(rows[at]) for field in fields])
    return Flat("Cases", [field.heading for field in fields], len(rows), columns, context_of(study))


def largest_errors_sheet(analysis: TaskAnalysis, work: Work, most: int) -> Flat:
    rows = largest_errors(unwatched, analysis.active, most)
    listing = Listing(analysis.cohort, rows, cases.TaskSelection().fields(analysis), "")
    return replace(cases_sheet(analysis, work, listing), name="Largest errors")


def thresholds_sheet(analysis: Analysis, work: Work) -> Flat:
    model, method = analysis.active.model, analysis.setup.method
    if not model.has_scores:
        raise CutlineError(f"{model.name} gives labels, so it has no thresholds.")
    first, size = model.sweep.first, model.sweep.tally.last + 1 - model.sweep.first

    def column(key: str, at: Array) -> list[Value]:
        values = trade_off_values(model, key, at + first, method)
        shown = [Share(value) for value in values] if key in METRICS else values
        return [value if value == value else "undefined" for value in shown]

    context = context_of(analysis) | {"Flagged when": f"{model.name} {analysis.active.sign} threshold"}
    return Flat(
        "Thresholds", HEADINGS, size, _in_batches(size, lambda at: [column(key, at) for key in LISTED]), context
    )


def left_out_sheet(cohort: Sifted) -> Flat:
    def rows(progress: Progress) -> Iterator[Sequence[Value]]:
        for group in cohort.left_out:
            texts = [""] * len(group.row_numbers) if group.texts is None else group.texts.tolist()
            for at, (number, text) in enumerate(zip(group.row_numbers.tolist(), texts, strict=True)):
                if not at % BATCH:
                    progress(at / len(texts))
                yield group.file, number, group.cause, text

    return Flat("Rows left out", ["File", "Row", "Cause", "Value"], cohort.rows_left_out, rows)
