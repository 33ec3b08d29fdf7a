"""A table whose cells hold lists offers a column for each element: `probability[0]`, `probability[1]`."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.cells import OTHER_LENGTH, is_missing
from cutline.reading.days import Dates
from cutline.reading.labels import Labels
from cutline.reading.lists import Lists, list_text, may_be_a_list, parse_lists
from cutline.reading.numbers import Numbers
from cutline.reading.table import Cells, Table
from cutline.statistics.decimals import widened
from cutline.statistics.tally import Array
from cutline.text import label_key

MOST_OFFERED = 12  # a longer list is an embedding, unless it adds up to 1
JUDGED_ROWS = 200
SHOWN_CHARACTERS = 60
element_of = re.compile(r"(?s)(.+)\[(\d{1,9})\]").fullmatch


class Element(NamedTuple):
    column: str
    place: int
    length: int  # that most of the column's lists have


def add_up_to_one(columns: Collection[Array]) -> bool:
    with np.errstate(invalid="ignore", over="ignore"):
        total = np.sum(list(columns), axis=0)
    total = total[~np.isnan(total)]
    return bool(len(total)) and bool(np.mean(np.abs(total - 1) <= 0.011 + 0.002 * len(columns)) > 0.9)


def offered_places(name: str, length: int, first_rows: Iterator[Array], named: Collection[str]) -> list[int]:
    """Of a long list, only the elements that the user has `named`. `first_rows` come element by element."""
    if length <= MOST_OFFERED or (length <= limits.CLASSES and add_up_to_one(list(first_rows))):
        return list(range(length))
    asked = (found for found in map(element_of, named) if found and label_key(found[1]) == label_key(name))
    return sorted({place for found in asked if (place := int(found[2])) < length})


def with_elements(table: Table, named: Collection[str] = ()) -> Table:
    """The table itself, unless it holds lists."""
    elements, of_lists = dict[str, Element](), []
    for name in (name for name, kind in zip(table.names, table.head.dtypes, strict=True) if kind.kind not in "fiubmM"):
        present = (cell for cell in table.head[name].to_numpy() if not _is_blank(cell))
        if not any(map(may_be_a_list, islice(present, 3))):
            continue
        lists = parse_lists(_judged(table.head[name]))
        if (lists.lengths > 0).mean() > 0.6:
            of_lists.append(name)
            lengths, uses = np.unique(lists.lengths[lists.lengths > 0], return_counts=True)
            length = int(lengths[uses.argmax()])
            places = offered_places(name, length, map(lists.element, range(length)), named)
            elements |= {f"{name}[{place}]": Element(name, place, length) for place in places}
    elements = {name: element for name, element in elements.items() if name not in table.names}
    return ElementTable(table, of_lists, elements) if of_lists else table


def _judged(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """The first cells that hold something; fewer where they are long."""
    column = column[[not _is_blank(cell) for cell in column.to_numpy()]]
    return column.head(JUDGED_ROWS if len(list_text(column.iloc[0])) < 2000 else JUDGED_ROWS // 10)


def _is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(is_missing(cell))
    return cell is None or cell is pd.NA or (isinstance(cell, float) and cell != cell)


class ElementTable(Table):
    def __init__(self, table: Table, of_lists: list[str], elements: dict[str, Element]) -> None:
        super().__init__(table.source)
        self._table, self._of_lists, self._elements = table, of_lists, elements
        self.name, self.layout, self.decimal, self.sheets = table.name, table.layout, table.decimal, table.sheets
        self.notes, self.hidden_rows, self.value_labels = table.notes, table.hidden_rows, table.value_labels
        self.names = [name for own in table.names for name in (own, *self._elements_of(own))]
        head = self._taken_apart(table.head, self.names)
        self.head = head.assign(**{name: [_shown(cell) for cell in head[name].to_numpy()] for name in of_lists})

    def _elements_of(self, column: str) -> list[str]:
        return [name for name, element in self._elements.items() if element.column == column]

    def _taken_apart(self, frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        wanted = {name: self._elements[name] for name in names if name in self._elements}
        lists = {column: parse_lists(frame[column]) for column in {one.column for one in wanted.values()}}
        made = {name: _element(frame[one.column], lists[one.column], one) for name, one in wanted.items()}
        return pd.DataFrame({name: made[name] if name in made else frame[name] for name in names}, frame.index)

    def _read(self, progress: Progress, names: list[str], numbers: Collection[str]) -> Cells:
        own = {self._elements[name].column if name in self._elements else name for name in names}
        cells = self._table.read(progress, own, [name for name in numbers if name not in self._of_lists])
        return Cells(self._taken_apart(cells.frame, names), cells.not_cases)

    def release(self) -> None:
        self._table.release()

    def as_labels(self, column: "pd.Series[Any]", own_name: str, role: Field) -> Labels:
        if own_name in self._elements and column.dtype == object:  # a list of another length is no class
            column = pd.to_numeric(column, errors="coerce")
        return super().as_labels(column, own_name, role)

    def as_numbers(self, column: "pd.Series[Any]", own_name: str) -> Numbers:
        if own_name in self._of_lists:
            offered = self._elements_of(own_name) or [f"{own_name}[0]"]
            example = offered[1] if len(offered) > 1 else offered[0]
            cause = f'Column "{own_name}" holds lists. Use one of their elements, counted from 0, such as "{example}".'
            raise CutlineError(cause, field="models")
        if own_name not in self._elements or column.dtype != object:
            return super().as_numbers(column, own_name)
        cells = column.reset_index(drop=True)
        values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float)
        return Numbers(values, cells[np.isnan(values) & cells.notna().to_numpy()].astype("str"))

    def as_dates(self, column: "pd.Series[Any]", own_name: str) -> Dates:
        if own_name in self._elements:
            return super().as_dates(column, own_name)
        return self._table.as_dates(column, own_name)


def _shown(cell: Any) -> str:
    if isinstance(cell, dict) and cell.get("type"):
        cell = cell["values"]
    if isinstance(cell, list) or (isinstance(cell, np.ndarray) and cell.ndim):
        cell = cell[: MOST_OFFERED + 8]
    text = list_text(cell)
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"


def _element(column: "pd.Series[Any]", lists: Lists, element: Element) -> "pd.Series[Any]":
    """Numbers and, where a cell is not such a list, the text that says what it is."""
    values = np.where(lists.lengths == element.length, lists.element(element.place), np.nan)
    odd = np.flatnonzero((lists.lengths != element.length) & column.notna().to_numpy())
    texts = pd.Series(lists.lengths[odd], odd).astype("str")
    texts = OTHER_LENGTH + texts + f", not of {element.length}"
    if len(no_lists := odd[lists.lengths[odd] < 0]):
        held = column.iloc[no_lists].map(_shown).astype("str").set_axis(no_lists)
        is_number = pd.to_numeric(held, errors="coerce").notna()
        texts[no_lists] = held.mask(
            is_number, f"{OTHER_LENGTH}1, not of {element.length}" if element.length > 1 else held
        )
        texts = texts[[not is_missing(text) for text in texts]]
    if not len(texts):
        return pd.Series(values, column.index)
    cells = widened(values).astype(object)
    cells[texts.index.to_numpy()] = texts.to_numpy(dtype=object)
    return pd.Series(cells, column.index)
