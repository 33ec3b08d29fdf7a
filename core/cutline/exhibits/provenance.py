"""Where the analysed cases came from: the flow of rows, and what was missing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutline.data.cohort import Cohort
from cutline.exhibits.sheet import Entry, Sheet, share_item
from cutline.exhibits.sheets import sheet
from cutline.reading.dataset import Dataset
from cutline.study.study import Study

FLOW = "The flow of rows."


class _Step(NamedTuple):
    name: str
    rows: int
    cases: int | str = ""  # empty where they are not known


def flow_sheet(study: Study) -> Sheet:
    """In rows of the files; where a row stands for several cases, in cases too."""
    steps = [*_read_and_left_out(study.cohort), *_analysed(study.cohort)]
    if study.cohort.dataset.counts is None:
        return sheet(study, "Flow of rows", FLOW, ["Step", "Rows"], [(step.name, step.rows) for step in steps])
    return sheet(study, "Flow of rows", FLOW, ["Step", "Rows", study.words("Cases")], steps)


def _read_and_left_out(cohort: Cohort) -> Iterator[_Step]:
    dataset, split, left_out = cohort.dataset, cohort.rows.split, cohort.rows.left_out
    cases = "" if dataset.counts is None else cohort.rows.cases_read
    yield _Step(f"Read from {dataset.files.tables[0].name}", len(dataset.rows), cases)

    dropped = []
    if filtered := cohort.rows.filtered:
        name = f"Outside the filter ({cohort.rows.in_words(*filtered.conditions)})"
        dropped.append(_Step(name, filtered.rows_failing, filtered.cases_failing))
    for group in left_out:
        if cohort.rows.is_unmatched(group):
            yield _Step(f"Read from {group.file}, and left out: {group.cause}", len(group.row_numbers))
        else:
            dropped.append(_Step(f"Left out: {group.cause}", len(group.row_numbers), group.cases))
    if split and not split.held_out:
        for group in cohort.rows.unmatched:
            yield _Step(f"Read from {group.file}, and in neither set: {group.cause}", len(group.row_numbers))
    yield from dropped
    if not left_out:
        yield _Step("Left out", 0, 0)

    empty = 0 if dataset.counts is None else int((dataset.counts == 0).sum())
    if empty:
        yield _Step("With a count of 0", empty, 0)
    if split:
        others = len(dataset.rows) - cohort.sample.rows - empty - sum(step.rows for step in dropped)
        yield _Step(
            f"{'Not new' if split.held_out else 'Held out as new data'}, by {cohort.rows.names.of(split.column)}",
            others,
        )


def _analysed(cohort: Cohort) -> Iterator[_Step]:
    sample = cohort.sample
    yield _Step("Analysed", sample.rows, sample.n)
    for name, rows in cohort.strata.items():
        cases = rows.sum() if sample.frequency is None else sample.frequency[rows].sum()
        yield _Step(f"of which {name}", int(rows.sum()), int(cases))


def missing_sheet(study: Study) -> Sheet:
    """Empty where nothing is missing."""
    dataset, names = study.cohort.dataset, study.setup.columns.names
    shown = (model for model in study.setup.columns.models if model.name not in study.setup.unread)
    used = [
        study.setup.columns.truth,
        *study.setup.columns.measures,
        *(name for model in shown for name in model.columns),
    ]
    missing = {name: _missing_in(dataset, name) for name in used}
    rows: list[list[Entry]] = []
    if any(missing.values()):
        rows = [[names.of(name), count, share_item(count / len(dataset.rows))] for name, count in missing.items()]
    caption = "Of all the rows read, those without a usable value in each column."
    return sheet(study, "Missing data", caption, ["Column", "Rows", "Share of the rows read"], rows)


def _missing_in(dataset: Dataset, column: str) -> int:
    if column in dataset.labels:
        return int((dataset.labels[column].codes < 0).sum())
    return int(np.isnan(dataset.numbers[column].values).sum())
