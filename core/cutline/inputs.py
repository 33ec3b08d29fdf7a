"""What Python hands over (arrays, Series, dicts, Polars and Arrow tables) as tables and options."""

import os
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.options import Options, comma_list
from cutline.reading.cells import cell_text
from cutline.reading.source import Held
from cutline.run import TableLike
from cutline.text import listed

# The options that take the values themselves, in place of a column's name.
ONE_COLUMN = ("truth", "count", "id", "weight", "amount", "time", "start", "fold", "repeat")
SEVERAL_COLUMNS = ("score", "predicted", "group", "model_column")
_BY_POSITION = "To pair by position, give .to_numpy() of each Series"


class Call(NamedTuple):
    tables: list[TableLike]
    options: Options


class _Part(NamedTuple):
    """Columns that came together, in one order of rows."""

    title: str  # for messages
    frame: pd.DataFrame
    has_index: bool


def call_of(table: Any, validate: Any, keywords: Mapping[str, Any]) -> Call:
    Options.of(dict.fromkeys(keywords))  # a misspelt keyword comes before what its absence would cause
    given = _as_list(table)
    tables = _tables(given, "table")
    gathering = _Gathering(tables, bool(given) and _has_index(given[0]))
    named = {name: gathering.names_for(name, value, keywords) for name, value in keywords.items()}
    if gathering.parts:
        tables = [gathering.table(named)]
    if not tables:
        raise CutlineError("Give a table or a file, or the values themselves: truth=y, score=s.")
    options = Options.of(gathering.with_classes(named))
    if new := tuple(one if isinstance(one, Held) else str(one) for one in _tables(_as_list(validate), "validate")):
        options = replace(options, validate=new, given=(*options.given, "validate"))
    return Call(tables, options)


def _as_list(tables: Any) -> list[Any]:
    if tables is None:
        return []
    return list(tables) if isinstance(tables, list | tuple) else [tables]


def _tables(given: list[Any], keyword: str) -> list[TableLike]:
    tables: list[TableLike] = []
    for number, one in enumerate(given, 1):
        name = f"table {number}" if len(given) > 1 else "The table"
        if isinstance(one, str | os.PathLike):
            tables.append(one)
        elif isinstance(one, Mapping):
            frame, notes = _paired([_column(f'"{key}"', cell_text(key), values) for key, values in one.items()])
            tables.append(Held(name, frame, notes))
        elif (found := _frame(one)) is not None:
            tables.append(Held(name, found))
        else:
            hint = "Call its collect() first." if hasattr(one, "collect") else "Name arrays: truth=y, score=s."
            raise CutlineError(
                f"{keyword} takes a path, a pandas, Polars or Arrow table, a dict of columns, or a list of those; "
                f"not {type(one).__name__}. {hint}"
            )
    return tables


def _has_index(value: Any) -> bool:
    if isinstance(value, Mapping):
        return any(map(_has_index, value.values()))
    return isinstance(value, pd.Series | pd.DataFrame)


def _frame(value: Any) -> pd.DataFrame | None:
    """None unless it is a table."""
    if isinstance(value, pd.DataFrame):
        return value
    if isinstance(value, np.ndarray) and value.dtype.names:
        return pd.DataFrame(value)
    if isinstance(value, pd.Series) or not hasattr(value, "__arrow_c_stream__"):
        return None
    if not pa.types.is_struct((rows := pa.chunked_array(value)).type):
        return None
    frame = pd.DataFrame(dict(enumerate(map(_from_arrow, rows.flatten()))), copy=False)
    return frame.set_axis([field.name for field in rows.type], axis=1)


def _from_arrow(column: Any) -> "pd.Series[Any]":
    if pa.types.is_dictionary(kind := column.type) and pa.types.is_string_view(kind.value_type):  # Polars' categories
        column = column.cast(pa.dictionary(pa.int32(), pa.large_string()))
    cells: pd.Series[Any] = column.to_pandas(integer_object_nulls=True)
    return cells


def _array(title: str, value: Any) -> Any:
    if isinstance(value, str | bytes | Set | Mapping | Iterator) or not hasattr(value, "__len__"):
        raise CutlineError(f"{title} takes an array, a list or a Series, not {type(value).__name__}.")
    try:
        # Among text, numpy would turn a missing value into the word.
        array = np.array(value, dtype=object) if isinstance(value, list | tuple) else np.asanyarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise CutlineError(f"{title} cannot be read as an array: {error}") from None
    if array.dtype.kind in "cV":
        raise CutlineError(f"{title} holds {array.dtype.name} values, and takes real numbers or text.")
    if array.dtype == object and array.ndim == 1 and any(isinstance(cell, list | tuple | np.ndarray) for cell in array):
        raise CutlineError(f"{title} holds lists of different lengths.")
    return array.astype(np.float32) if array.dtype == np.float16 else array


def _column(title: str, name: str, value: Any) -> _Part:
    if (frame := _frame(value)) is not None and frame.shape[1] == 1:
        return _Part(title, frame.set_axis([name], axis=1), _has_index(value))
    if isinstance(value, pd.Series):
        return _Part(title, value.to_frame(name), True)
    if frame is None and (hasattr(value, "__arrow_c_stream__") or isinstance(value, pa.Array)):
        return _Part(title, _from_arrow(pa.chunked_array(value)).to_frame(name), False)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _Part(title, pd.Series(value).to_frame(name), False)
    array = _array(title, value)
    if array.ndim != 1 and array.shape[1:] != (1,):
        hint = ""
        if title.startswith("score") and array.ndim == 2:
            hint = " Give the positive class's column, as in [:, 1]; for several classes, use class_scores."
        raise CutlineError(f"{title} has the shape {array.shape}, and takes one value for each case.{hint}")
    return _Part(title, pd.Series(array.reshape(-1)).infer_objects().to_frame(name), False)


def _is_renumbered(index: "pd.Index[Any]") -> bool:
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def _are_positions(columns: "pd.Index[Any]") -> bool:
    """pandas holds the labels 2, 1, 0 as a range too, and those are names."""
    return isinstance(columns, pd.RangeIndex) and columns.step > 0


def _paired(parts: list[_Part]) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    if not parts:
        raise CutlineError("The dict has no columns.")
    for part in parts:
        if len(part.frame) != len(parts[0].frame):
            lengths = f"{parts[0].title} has {len(parts[0].frame):,}, but {part.title} has {len(part.frame):,}"
            raise CutlineError(f"The lengths differ: {lengths}.")
    indexed, plain = [part for part in parts if part.has_index], [part for part in parts if not part.has_index]
    lead = (indexed or parts)[0]
    index, notes = lead.frame.index, list[Note]()
    moved = [part for part in indexed if not part.frame.index.equals(index)]
    for part in moved:
        _check_indexes(lead, part, plain)
        notes.append(Note(f"The rows of {lead.title} and {part.title} were in different orders, and paired by index."))
    if plain and not index.is_monotonic_increasing:
        text = f"The rows of {lead.title} and {plain[0].title} were paired by position, as only the first has an index."
        notes.append(Note(f"{text} That index is not in order, so check that both have the same order of rows."))
    frames = [p.frame.reindex(index) if any(p is m for m in moved) else p.frame.set_axis(index) for p in parts]
    return pd.concat(frames, axis=1), tuple(notes)


def _check_indexes(first: _Part, second: _Part, plain: list[_Part]) -> None:
    one, other = first.frame.index, second.frame.index
    if not (one.is_unique and other.is_unique):
        cause = "and a label repeats"
    elif one.nlevels != other.nlevels or not one.isin(other).all():
        cause = "with labels that only one of them has"
    elif plain:
        cause = f"and {plain[0].title} has none to say which order it follows"
    elif _is_renumbered(one) or _is_renumbered(other):  # as pd.Series(predictions) is, beside a shuffled outcome
        cause = "and one is just 0, 1, 2..., which may be positions and not labels"
    else:
        return
    raise CutlineError(
        f"{first.title} and {second.title} have different indexes, {cause}. {_BY_POSITION}; "
        "to pair by label, give them the same index, as with .sort_index() or .loc[]."
    )


class _Gathering:
    """Collects the values that were given in place of names, as columns."""

    def __init__(self, tables: list[TableLike], has_index: bool) -> None:
        self._tables, self._has_index = tables, has_index
        self._held = tables[0] if len(tables) == 1 and isinstance(tables[0], Held) else None
        self._taken = set(map(cell_text, self._held.frame.columns)) if self._held else set[str]()
        self._unlabelled: list[tuple[str, list[str]]] = []  # each model whose columns name no class, and those
        self._order: Any = None
        self._renamed: dict[str, str] = {}
        self.parts: list[_Part] = []

    def names_for(self, option: str, value: Any, keywords: Mapping[str, Any]) -> Any:
        if value is None or option not in (*ONE_COLUMN, *SEVERAL_COLUMNS, "class_scores"):
            return value
        if self._are_names(value):
            if not self._tables and value not in ((), []):
                raise CutlineError(f"{option}={value!r} names a column, but there is no table. Give the values.")
            return value
        if self._tables and not self._held:
            raise CutlineError(f"{option} holds values, which go with one table in memory or with none, not a file.")
        if option == "class_scores":
            self._order = keywords.get("class_order")
            return self._class_models(value)
        if option in SEVERAL_COLUMNS:
            if isinstance(value, Mapping):
                return [self._add(f'{option} "{key}"', own, self._exactly(key)) for key, own in value.items()]
            if (frame := _frame(value)) is not None:
                names = [self._free(cell_text(name)) for name in frame.columns]
                self.parts.append(_Part(option, frame.set_axis(names, axis=1), _has_index(value)))
                return names
            if isinstance(value, list | tuple) and any(hasattr(own, "shape") and np.ndim(own) for own in value[:50]):
                return [
                    own if isinstance(own, str) else self._add(f"{option} {at}", own) for at, own in enumerate(value, 1)
                ]
        return self._add(option, value)

    def _are_names(self, value: Any) -> bool:
        if isinstance(value, str | int | np.integer) or (isinstance(value, list | tuple) and not value):
            return bool(self._tables) or not isinstance(value, int | np.integer)
        if (
            self._tables
            and isinstance(value, Mapping)
            and value
            and all(isinstance(own, str) for own in value.values())
        ):
            return True  # classes, each with its column
        if not self._tables or isinstance(value, Mapping) or not hasattr(value, "__iter__"):
            return False
        if isinstance(value, Set | Iterator):
            return True
        if not isinstance(value, list | tuple | range | pd.Index | pd.Series | np.ndarray):
            return False
        if isinstance(value, list | tuple) and all(isinstance(own, list | tuple | pd.Index) for own in value):
            return all(map(self._are_names, value))
        if getattr(value, "ndim", 1) != 1 or not all(isinstance(own, str | int | np.integer) for own in value):
            return False
        if self._held and len(value) == len(self._held.frame):
            return len(set(value)) == len(value) and self._taken.issuperset(map(str, value))
        return all(isinstance(own, str) for own in value) or self._taken.issuperset(map(str, value))

    def _free(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._taken:
            number += 1
            name = f"{wanted} {number}"
        self._taken.add(name)
        return name

    def _exactly(self, key: Any) -> str:
        if (name := cell_text(key)) in self._taken:
            raise CutlineError(f'There is a column "{name}" already. Give those values another name.')
        return self._free(name)

    def _add(self, title: str, value: Any, name: str = "") -> str:
        if isinstance(own := getattr(value, "name", None), str) and own and not name:
            if (
                self._held
                and isinstance(value, pd.Series)
                and own in self._held.frame
                and value.equals(self._held.frame[own])
            ):
                return own
            name = "" if own in self._taken else self._free(own)
        name = name or self._free(title)
        self.parts.append(_column(title, name, value))
        return name

    def _class_models(self, value: Any) -> list[list[str]]:
        is_by_model = isinstance(value, Mapping) and all(
            isinstance(own, Mapping) or _frame(own) is not None or _array("class_scores", own).ndim == 2
            for own in value.values()
        )
        return [self._class_model(cell_text(key), own) for key, own in (value if is_by_model else {"": value}).items()]

    def _class_model(self, model: str, value: Any) -> list[str]:
        title, start = f'class_scores "{model}"' if model else "class_scores", f"{model or 'p'}_"
        if isinstance(value, Mapping):
            return [self._add(title, own, self._exactly(start + cell_text(key))) for key, own in value.items()]
        if (frame := _frame(value)) is not None and not _are_positions(frame.columns):
            names = [self._exactly(start + cell_text(name)) for name in frame.columns]
        else:
            if (array := _array(title, value)).ndim != 2:
                raise CutlineError(f"{title} has the shape {array.shape}, and takes (cases, classes).")
            frame = pd.DataFrame(array).infer_objects() if frame is None else frame
            names = [self._free(f"{title} column {at}") for at in range(array.shape[1])]
            self._unlabelled.append((start, names))
        self.parts.append(_Part(title, frame.set_axis(names, axis=1), _has_index(value)))
        return names

    def table(self, named: Mapping[str, Any]) -> Held:
        first = [_Part("the table", self._held.frame, self._has_index)] if self._held else []
        frame, notes = _paired(first + self.parts)
        if self._unlabelled:
            classes = self._sorted_classes(frame, named.get("truth"))
            for start, names in self._unlabelled:
                self._renamed |= {old: self._exactly(start + new) for old, new in zip(names, classes, strict=True)}
            text = f"The columns of class_scores were taken as {listed(classes, 100)}: sorted, as by scikit-learn."
            frame, notes = frame.rename(columns=self._renamed), (*notes, Note(text))
        return Held("The table", frame, (*(self._held.notes if self._held else ()), *notes))

    def _sorted_classes(self, frame: pd.DataFrame, truth: Any) -> list[str]:
        remedy = "Name its columns: pandas.DataFrame(probabilities, columns=model.classes_)."
        try:
            classes = [cell_text(label) for label in sorted(frame[truth].dropna().unique())]
        except (KeyError, TypeError, AttributeError):
            raise CutlineError(f"class_scores names no classes, and truth gives none that sort. {remedy}") from None
        for _, names in self._unlabelled:
            if len(names) != len(classes):
                raise CutlineError(f"class_scores has {len(names)} columns, and truth {len(classes)} classes. {remedy}")
        if (order := Options.of({"class_order": self._order}).class_order) and comma_list(order) != classes:
            raise CutlineError(f"The columns of class_scores may be sorted, or follow class_order. {remedy}")
        return classes

    def with_classes(self, named: dict[str, Any]) -> dict[str, Any]:
        if not self._renamed:
            return named
        return named | {"class_scores": [[self._renamed.get(n, n) for n in own] for own in named["class_scores"]]}
