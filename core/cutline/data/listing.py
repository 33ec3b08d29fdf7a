"""A list of rows: its columns, its order, and a search in it. What is listed depends on the task."""

import csv
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.data.cohort import Cohort
from cutline.progress import Progress
from cutline.setup.names import with_unit
from cutline.statistics.decimals import as_written, widened
from cutline.statistics.tally import Array
from cutline.text import as_spreadsheet_text, exact

BATCH = 2_000


class CaseColumn(NamedTuple):
    kind: str  # row, id, count, truth, measure, result, score, chance or other
    model: str = ""


class CaseField(NamedTuple):
    """Both functions take rows of the cohort."""

    heading: str
    keys: Callable[[Array], Array]  # to sort by
    texts: Callable[[Array], list[str]]
    is_number: bool = False
    bounds: Array | None = None  # see `KeptRows.bounds_of`

    def values(self, rows: Array) -> list[Any]:
        """For a spreadsheet: numbers as numbers, but for a detection limit, which stays as it was written."""
        if not self.is_number:
            return self.texts(rows)
        numbers = widened(self.keys(rows))
        values = numbers.tolist()
        if numbers.dtype.kind == "f":
            is_text = np.isinf(numbers) if self.bounds is None else np.isinf(numbers) | (self.bounds[rows] != 0)
            for at, text in zip(np.flatnonzero(is_text), self.texts(rows[is_text]), strict=True):
                values[at] = text
        return list(values)


class Order(NamedTuple):
    column: CaseColumn
    descending: bool


CaseFields = Mapping[CaseColumn, CaseField]


@dataclass(frozen=True, eq=False)
class Listing:
    cohort: Cohort
    rows: Array
    fields: CaseFields
    about: str  # whose result the rows show

    @property
    def nbytes(self) -> int:
        return int(self.rows.nbytes)

    @cached_property
    def cases(self) -> int:
        counts = self.cohort.sample.frequency
        return len(self.rows) if counts is None else int(counts[self.rows].sum())

    @property
    def headings(self) -> list[str]:
        return [field.heading for field in self.fields.values()]

    def texts(self, column: int, positions: Array) -> list[str]:
        return list(self.fields.values())[column].texts(self.rows[positions])

    def as_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(map(as_spreadsheet_text, self.headings))
        for start in range(0, len(self.rows), BATCH):
            columns = (field.texts(self.rows[start : start + BATCH]) for field in self.fields.values())
            writer.writerows(map(as_spreadsheet_text, line) for line in zip(*columns, strict=True))
        return text.getvalue()


def number_field(heading: str, values: Callable[[Array], Any], bounds: Array | None = None) -> CaseField:
    def numbers(rows: Array) -> Array:
        return np.asarray(values(rows))

    def texts(rows: Array) -> list[str]:
        return list(map(_text, numbers(rows)) if bounds is None else map(_text, numbers(rows), bounds[rows].tolist()))

    return CaseField(heading, numbers, texts, is_number=True, bounds=bounds)


def label_field(heading: str, codes: Callable[[Array], Array], names: tuple[str, ...]) -> CaseField:
    return CaseField(heading, codes, lambda rows: [names[code] for code in codes(rows).tolist()])


def column_field(cohort: Cohort, name: str) -> CaseField:
    """A column as the file has it."""
    dataset, names = cohort.dataset, cohort.rows.names
    heading = with_unit(names.of(name), names.unit_of(name))
    if labels := dataset.labels.get(name):
        are_grades = any(model.column.grades and name in model.column.columns for model in cohort.models.values())
        shown = labels.names if are_grades else tuple(map(names.of_class, labels.names))
        return label_field(heading, lambda rows: labels.codes[cohort.rows.in_dataset(rows)], shown)
    values = dataset.numbers[name].values
    return number_field(heading, lambda rows: values[cohort.rows.in_dataset(rows)], cohort.rows.bounds_of(name))


def case_fields(cohort: Cohort) -> dict[CaseColumn, CaseField]:
    """What tells the rows apart, and their truth."""
    dataset, request, counts = cohort.dataset, cohort.dataset.request, cohort.sample.frequency
    fields = {CaseColumn("row"): number_field("File row", lambda rows: dataset.rows[cohort.rows.in_dataset(rows)])}
    if request.id:
        fields[CaseColumn("id")] = CaseField(
            request.id,
            lambda rows: _ranks(dataset.ids.take(cohort.rows.in_dataset(rows))),
            lambda rows: list(dataset.ids.take(cohort.rows.in_dataset(rows)).fill_null("").to_pylist()),
        )
    if request.count and counts is not None:
        fields[CaseColumn("count")] = number_field(request.count, counts.take)
    fields[CaseColumn("truth")] = column_field(cohort, request.truth)
    if amount := cohort.rows.amount:
        fields[CaseColumn("measure", amount)] = column_field(cohort, amount)
    return fields | {CaseColumn("measure", name): number_field(name, own.take) for name, own in cohort.measures.items()}


def arranged(
    progress: Progress, listing: Listing, order: Order | None, search: str, usual: Callable[[Array], Array]
) -> Listing:
    """Searched and sorted. Without an order, `usual` gives the keys to sort by."""
    rows = listing.rows
    progress(0.2)
    if search := search.strip():
        rows = rows[_matches(listing, search)]
    progress(0.5)
    keys = (listing.fields[order.column].keys if order else usual)(rows)
    keys = -keys if order and order.descending else keys
    rows = rows[keys.argsort(kind="stable" if len(rows) <= 10**6 else None)]
    return Listing(listing.cohort, rows, listing.fields, listing.about)


def _ranks(ids: Any) -> Array:
    keys = pc.rank(pc.utf8_lpad(ids, 18, "0") if pc.all(pc.ascii_is_decimal(ids)).as_py() else ids, tiebreaker="min")
    return np.asarray(keys).astype(np.int64)


def _matches(listing: Listing, search: str) -> Array:
    """Rows whose ID or outcome holds the text, or whose row number or score is that number."""
    dataset, in_dataset = listing.cohort.dataset, listing.cohort.rows.in_dataset(listing.rows)
    found = np.zeros(len(listing.rows), dtype=bool)
    if outcome := dataset.labels.get(dataset.request.truth):
        shown = map(listing.cohort.rows.names.of_class, outcome.names)
        found |= outcome.mapped([search.casefold() in name.casefold() for name in shown], False)[in_dataset]
    if dataset.ids is not None:
        holds = pc.match_substring(dataset.ids, search, ignore_case=True).fill_null(pa.scalar(False))
        found |= np.asarray(holds)[in_dataset]
    try:
        number = float(search)
    except ValueError:
        return found
    for column, field in listing.fields.items():
        padded = search.startswith("0" if column.kind == "row" else "00")  # such as the ID 007
        if field.is_number and column.kind in ("row", "truth", "score") and not padded:
            with np.errstate(over="ignore"):
                found |= field.keys(listing.rows) == number
    return found


def _text(value: Any, bound: int = 0) -> str:
    """A cell such as <10 is held as the float next to its limit, and is shown as it was written."""
    if bound:
        return ("<" if bound < 0 else ">") + exact(as_written(np.nextafter(value, -bound * np.inf)))
    return exact(as_written(value)) if value.dtype.kind == "f" else str(value)
