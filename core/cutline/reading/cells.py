"""What a single cell can be: missing, a number, or text."""

import datetime
import re
from typing import Any

import numpy as np
import pandas as pd

# The second line is Excel's error values, in any of its languages.
MISSING = r"(?i)^\s*(|na|n/a|nan|null|\.|<na>" r"|#[¡¿]?[^\s\d#][^\s#]*[!?]|#n/?[avdb]|#getting_data)\s*$"
COMMON_MISSING = ["", "NA", "N/A", "NaN", "nan", "NULL", "null", ".", "#N/A"]
OTHER_LENGTH = "a list of "  # starts what stands for an element of a list that is longer or shorter than the rest

is_missing = re.compile(MISSING).match
looks_numeric = re.compile(r"(?i)^\s*[<>≤≥]?=?\s*[-+−]?([.,]?\d[\d.,'\s]*(e[-+]?\d+)?|inf(inity)?)\s*%?\s*$").match


def cell_text(value: Any) -> str:
    """A cell as a spreadsheet shows it: 7, not 7.0."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()  # JSON can hold half an emoji
    if isinstance(value, float | np.floating):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return "" if pd.isna(value) else str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None or value is pd.NA else str(value)


def distinct_values(column: "pd.Series[Any]") -> tuple[Any, Any]:
    """A code for each row (-1 where it is null), and the value of each code."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iubf" and len(column):
        values = column.to_numpy()
        low, high = float(values.min()), float(values.max())
        # Hashing a 0 or 1 for each row would add a fifth to the time of an AUC.
        if high - low <= 1 and abs(low) < 100 and np.array_equal(whole := values.astype(np.int8), values):
            return whole - np.int8(low), np.arange(low, high + 1).astype(column.dtype)
    try:
        return pd.factorize(column)
    except (TypeError, NotImplementedError):  # lists or records in cells
        return pd.factorize(column.map(cell_text))


def is_text(column: "pd.Series[Any]") -> bool:
    return column.dtype != object and column.dtype.type is str


def as_text(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """The column as text, with "" for nulls."""
    if is_text(column):
        return column.fillna("")
    if column.dtype.kind in "iu":
        return column.astype("str").fillna("")
    codes, values = distinct_values(column)
    texts = pd.array([*map(cell_text, np.asarray(values) if column.dtype.kind == "f" else values), ""], dtype="str")
    return pd.Series(texts.take(codes), index=column.index)
