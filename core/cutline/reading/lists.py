"""Cells that hold several numbers: lists, their text, and Spark's vectors. A whole column is taken apart at once."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.reading.cells import cell_text
from cutline.statistics.tally import Array

_DENSE = r"^(?:\w+\()?[\[({]\[?\s*(?P<values>[^\[\](){}]*?)\s*\]?[\])}](?:(?:,[^()\[\]]*)?\))?$"
_SPARSE = r"^\(\s*(?P<size>\d{1,9})\s*,\s*\[(?P<indices>[\d\s,]*)\]\s*,\s*\[(?P<values>[^\[\]]*)\]\s*\)$"
_NUMBER = r"(?i)^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?inf(inity)?|nan)$"
_SPARK_FIELDS = {"type", "size", "indices", "values"}
_STARTS_A_LIST = re.compile(r"\s*(\w+\()?[\[({][\[\s]*([-+]?\.?\d|np\.|nan)").match


class Lists(NamedTuple):
    lengths: Array  # for each row; -1 where the cell is no list of numbers
    is_sparse: Array  # for each row, whether the elements that it does not give are 0
    rows: Array  # these three have an entry for each number that is given
    places: Array
    values: Array

    def element(self, place: int) -> Array:
        found = np.where(self.is_sparse, 0, np.nan).astype(self.values.dtype)
        given = self.places == place
        found[self.rows[given]] = self.values[given]
        return found


def may_be_a_list(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(_STARTS_A_LIST(cell))
    if isinstance(cell, dict):
        return "values" in cell
    return isinstance(cell, list | tuple | np.ndarray) or hasattr(cell, "toArray")  # the last is PySpark's


def holds_lists(kind: Any) -> bool:
    """Of an Arrow type."""
    if pa.types.is_struct(kind):
        names = {field.name for field in kind}
        return {"type", "values"} <= names <= _SPARK_FIELDS and holds_lists(kind.field("values").type)
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)
    tests = pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal, pa.types.is_null
    return is_list and any(test(kind.value_type) for test in tests)


def parse_lists(column: "pd.Series[Any]") -> Lists:
    try:
        cells = pa.chunked_array(pa.array(column, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError, ValueError):  # cells of several kinds, or of none of Arrow's
        cells = None
    if cells is not None and holds_lists(cells.type):
        cells = cells.combine_chunks()
        return _of_vectors(cells) if pa.types.is_struct(cells.type) else _of_dense(cells)
    if cells is None or cells.type not in (pa.string(), pa.large_string()):
        cells = pa.chunked_array([pa.array(map(list_text, column), pa.large_string())])
    return _of_texts(cells.cast(pa.large_string()).combine_chunks())


def list_text(cell: Any) -> str:
    """With all its digits, which NumPy's own text would round."""
    if isinstance(cell, dict) and "values" in cell:
        values = list_text(cell["values"])
        if cell.get("type"):  # Spark's 1 is dense, and 0 sparse
            return values
        return f"({cell_text(cell.get('size'))}, {list_text(cell.get('indices'))}, {values})"
    return cell_text(cell.tolist() if isinstance(cell, np.ndarray) else cell)


def _numbers(cells: Any) -> Array:
    kind = pa.float32() if cells.type == pa.float32() else pa.float64()
    return np.asarray(cells.cast(kind, safe=False).to_numpy(zero_copy_only=False))


def _flags(cells: Any) -> Array:
    return np.asarray(cells.fill_null(False))


def _of_dense(cells: Any) -> Lists:
    lengths = np.asarray(pc.list_value_length(cells).fill_null(-1)).astype(np.int64)
    given = lengths.clip(0)
    rows = np.repeat(np.arange(len(cells)), given)
    places = np.arange(len(rows)) - (given.cumsum() - given)[rows]
    return Lists(lengths, np.zeros(len(cells), dtype=bool), rows, places, _numbers(cells.flatten()))


def _with_sparse(given: Lists, is_sparse: Array, sizes: Array, indices: Lists) -> Lists:
    """In a sparse row, `indices` say where the given numbers belong."""
    fits = is_sparse & (indices.lengths == given.lengths) & (given.lengths >= 0) & (sizes >= 0)
    places = given.places.copy()
    places[fits[given.rows]] = np.nan_to_num(indices.values[fits[indices.rows]], nan=-1).clip(-1, 2**31)
    fits[given.rows[(places < 0) | (places >= sizes[given.rows])]] = False
    lengths = np.where(fits, sizes, np.where(is_sparse, -1, given.lengths)).astype(np.int64)
    return given._replace(lengths=lengths, is_sparse=fits, places=places)


def _of_vectors(cells: Any) -> Lists:
    fields = dict(zip((field.name for field in cells.type), cells.flatten(), strict=True))
    given, is_sparse = _of_dense(fields["values"]), _numbers(fields["type"]) == 0
    if "size" in fields and "indices" in fields and holds_lists(fields["indices"].type):
        return _with_sparse(given, is_sparse, _numbers(fields["size"]), _of_dense(fields["indices"]))
    return given._replace(lengths=np.where(is_sparse, -1, given.lengths))


def _of_texts(texts: Any) -> Lists:
    texts = pc.replace_substring_regex(pc.utf8_trim_whitespace(texts), r"np\.\w+\(([^()]*)\)", r"\1")
    dense = pc.struct_field(pc.extract_regex(texts, _DENSE), "values")
    if not (is_sparse := _flags(pc.match_substring_regex(texts, _SPARSE))).any():
        return _split(dense)
    size, indices, values = pc.extract_regex(texts, _SPARSE).flatten()
    return _with_sparse(_split(pc.coalesce(values, dense)), is_sparse, _numbers(size), _split(indices))


def _split(texts: Any) -> Lists:
    """`texts` are what stands between the brackets."""
    # Where something else parts the numbers and none has a point, a comma between digits is a decimal mark.
    if pc.any(has_commas := pc.match_substring_regex(texts, r"^[^.]*[;\s][^.]*$")).as_py():
        texts = pc.if_else(has_commas, pc.replace_substring_regex(texts, r"(\d),(\d)", r"\1.\2"), texts)
    texts = pc.ascii_trim_whitespace(pc.replace_substring(pc.replace_substring(texts, ",", " "), ";", " "))
    is_empty = _flags(pc.equal(texts, ""))
    words = pc.ascii_split_whitespace(pc.if_else(is_empty, None, texts))
    flat, is_wrong = words.flatten(), None
    try:
        numbers = flat.cast(pa.float64())
    except pa.ArrowInvalid:
        is_number = pc.match_substring_regex(flat, _NUMBER)
        is_wrong = ~(_flags(is_number) | _flags(pc.match_substring_regex(flat, "(?i)^(na|null|none)$")))
        numbers = pc.if_else(is_number, flat, None).cast(pa.float64())
    lists = _of_dense(pa.LargeListArray.from_arrays(words.offsets.cast(pa.int64()), numbers, mask=words.is_null()))
    lists.lengths[is_empty] = 0
    if is_wrong is not None:
        lists.lengths[lists.rows[is_wrong]] = -1
    return lists
