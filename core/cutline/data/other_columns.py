"""Columns without a role, for a list of cases. They are shown as the file has them, and raise no question."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from cutline.data.cohort import Cohort
from cutline.data.listing import CaseField
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading.cells import as_text, is_missing
from cutline.reading.dataset import Dataset
from cutline.reading.days import shown_days
from cutline.reading.labels import natural_order
from cutline.statistics.tally import Array

MOST_NATURAL = 100_000  # more texts than these are sorted letter by letter


def other_columns(cohort: Cohort) -> list[str]:
    """Those that a list of cases does not have anyway."""
    request = cohort.dataset.request
    listed = {request.truth, request.id, request.count, cohort.rows.amount, *cohort.measures}
    listed |= {name for model in cohort.models.values() for name in model.column.columns}
    return [name for name in cohort.dataset.files.columns if name not in listed]


def other_field(progress: Progress, cohort: Cohort, name: str) -> CaseField:
    dataset, at = cohort.dataset, cohort.rows.in_dataset
    table, own_name = dataset.files.columns[name]
    cells, value_labels = dataset.cells_of(progress, name), table.value_labels.get(own_name, {})

    def texts(rows: Array) -> list[str]:
        own = cells.iloc[at(rows)]
        if dataset.is_settled(name) and own.dtype.kind == "f" and table.head[own_name].dtype.kind != "f":
            return shown_days(own.to_numpy())  # a project holds dates as numbers
        if value_labels:
            return [value_labels.get(cell, text) for cell, text in zip(own, as_text(own), strict=True)]
        return list(as_text(own))

    return CaseField(cohort.rows.names.of(name), lambda rows: _keys(dataset, cells)[at(rows)], texts)


def _keys(dataset: Dataset, cells: "pd.Series[Any]") -> Array:
    """As numbers or dates where most cells are, and else as text. NaN, for the rest, sorts last."""
    for parse in (dataset.as_numbers, dataset.as_dates):
        with suppress(CutlineError):
            found = parse(cells)
            if np.count_nonzero(~np.isnan(found.values)) > len(found.unreadable):
                return found.values
    codes, texts = pd.factorize(as_text(cells), sort=True)
    ranks = np.arange(len(texts), dtype=float)
    if len(texts) <= MOST_NATURAL:
        ranks[sorted(range(len(texts)), key=lambda code: natural_order(texts[code]))] = ranks.copy()
        ranks[[bool(is_missing(text)) for text in texts]] = np.nan
    return ranks[codes]
