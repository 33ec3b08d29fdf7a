"""IDs are text: 007 is not 7, and a blank ID matches nothing."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.reading.cells import MISSING, as_text
from cutline.statistics.tally import Array


def parse_ids(column: "pd.Series[Any]") -> Any:
    """An Arrow array of text, null where the ID is missing."""
    ids = pa.chunked_array(pa.array(as_text(column)))
    if pc.all(pc.ascii_is_decimal(ids)).as_py():
        return ids
    ids = pc.utf8_trim_whitespace(ids)
    ids = pc.if_else(pc.match_substring_regex(ids, MISSING), None, ids)
    # pandas writes whole-number IDs as 7.0 once one of them is missing.
    is_all_floats = pc.all(pc.match_substring_regex(ids, r"^\d+\.0$")).as_py()
    return pc.utf8_slice_codeunits(ids, 0, -2) if is_all_floats else ids


def number_ids(ids: Any) -> Array:
    """One number for each different ID, from 0 in the IDs' order; each missing ID gets a number of its own."""
    encoded = ids.combine_chunks().dictionary_encode()
    ranks = np.asarray(pc.rank(encoded.dictionary, tiebreaker="first")).astype(np.int64) - 1
    numbers: Array = np.append(ranks, 0)[np.asarray(encoded.indices.fill_null(-1))]
    missing = np.asarray(ids.is_null())
    numbers[missing] = len(ranks) + np.arange(missing.sum())
    return numbers


def are_rising(texts: Any) -> bool:
    """As row numbers are: the shorter first, and then by letter. It shows quickly that no two are the same."""

    def rise(own: Any) -> bool:
        longer = np.diff(np.asarray(pc.binary_length(own)))
        return bool(longer.min(initial=0) >= 0 and ((longer > 0) | np.asarray(pc.less(own[:-1], own[1:]))).all())

    return len(texts) > 1 and not texts.null_count and rise(texts[:1000]) and rise(texts)


def any_repeated(ids: Any) -> bool:
    if are_rising(present := ids.drop_null()):
        return False
    if pc.all(pc.ascii_is_decimal(present)).as_py() and pc.max(pc.binary_length(present)).as_py() <= 18:
        as_numbers = np.sort(np.asarray(pc.cast(present, pa.int64())))  # ten times faster than hashing text
        if (as_numbers[1:] != as_numbers[:-1]).all():
            return False
    return len(pc.unique(present)) < len(present)


def most_are_repeated(ids: Any) -> bool:
    """Roughly, by three of them, which is far quicker than looking for any repeat."""
    tried = (ids[at * len(ids) // 4] for at in (1, 2, 3) if len(ids))
    return any(pc.sum(pc.equal(ids, one), min_count=0).as_py() > 1 for one in tried)
