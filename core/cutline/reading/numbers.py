"""Cells to numbers: decimal commas, thousands separators, percentages and detection limits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.reading.cells import MISSING, cell_text, distinct_values, is_text
from cutline.statistics.tally import Array
from cutline.text import counted, exact, listed

# Labs flag a value as high, low or critical, and some tools star the winning probability. It is still that number.
_SYMBOLS, _FLAG = "[*!↑↓▲▼⬆⬇]+", "(?:HH?|LL?|[Hh]igh|[Ll]ow|HIGH|LOW|[Cc]rit|CRIT)"
MARK_BEFORE = rf"(?:{_SYMBOLS}|{_FLAG}\s|[(\[]{_FLAG}[)\]])"
MARK_AFTER = rf"(?:{_SYMBOLS}|{_FLAG}[*!]?|\s(?:[AC]|hh?|ll?)|[(\[](?:{_FLAG}|{_SYMBOLS}|[AC+-])[)\]])"
_PARTS = rf"(?s)^\s*{MARK_BEFORE}?\s*(?P<bound>[<>≤≥]?)=?\s*(?P<number>.*?)\s*(?P<percent>%?)\s*{MARK_AFTER}?\s*$"
_SPACED_THOUSANDS = r"^[+-]?\d{1,3}([ '’]\d{3})+([.,]\d+)?$"
_INFINITY = r"(?i)^[+-]?inf(inity)?$"
_OTHER_MARK = {".": ",", ",": "."}


def _written_with(mark: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(\{_OTHER_MARK[mark]}\d{{2}})*(\{_OTHER_MARK[mark]}\d{{3}})+"
    return rf"^[+-]?((\d+|{grouped})(\{mark}\d*)?|\{mark}\d+)([eE][+-]?\d+)?$"


class DecimalMark(NamedTuple):
    """What is known, from outside a column, about its decimal mark."""

    mark: str = "."
    known: bool = False  # stated by the user, or shown by other columns; otherwise only usual for this kind of file
    stated: bool = False
    never_groups: bool = True  # this kind of file does not use `mark` to group thousands


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Array  # floats; NaN where missing or unreadable
    texts: "pd.Series[Any]"  # of the cells that hold no number, by position; an answer may have given them a value
    notes: tuple[Note, ...] = ()
    below: Array = field(default_factory=lambda: np.empty(0, dtype=int))  # the positions of cells such as <5
    above: Array = field(default_factory=lambda: np.empty(0, dtype=int))
    has_percent_signs: bool = False  # so 12% is held as 0.12
    unconverted: "Numbers | None" = None  # before percentages or chances of survival were turned into risks

    @property
    def unreadable(self) -> "pd.Series[Any]":
        """The texts that have no value."""
        has_none: Array = np.isnan(self.values[self.texts.index.to_numpy(dtype=int)])
        return self.texts[has_none]


class _Forms(NamedTuple):
    """Texts taken apart."""

    number: Any
    bound: Array
    percent: Array
    fits: dict[str, Array]  # for each decimal mark, whether the number can be read with it


def parse_numbers(column: "pd.Series[Any]", decimal: DecimalMark) -> Numbers:
    """The column's name and its index of row numbers appear in messages."""
    nothing = pd.Series([], dtype="str")
    if column.dtype.kind in "fiub":
        narrow = column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) == 4
        return Numbers(column.to_numpy(dtype=np.float32 if narrow else np.float64, na_value=np.nan), nothing)
    codes, distinct = distinct_values(column)
    values = np.full(len(distinct) + 1, np.nan)  # the extra one is for code -1
    if is_text(column):
        is_typed, texts = np.zeros(len(distinct), dtype=bool), pa.array(distinct, pa.large_string())
    else:  # a spreadsheet's true numbers need no reading, and say nothing about the text beside them
        cells = np.asarray(distinct, dtype=object)
        is_typed = np.array([isinstance(cell, (int, float, Decimal)) and -1e308 < cell < 1e308 for cell in cells], bool)
        values[:-1][is_typed] = cells[is_typed]
        texts = pa.array(["" if typed else cell_text(cell) for cell, typed in zip(cells, is_typed, strict=True)], "str")

    def place(which: Array) -> str:
        code = int(which.argmax())
        return f'"{texts[code].as_py()}" (row {column.index[(codes == code).argmax()]})'

    forms = _take_apart(texts)
    marks = _marks(forms, decimal, f'Column "{column.name}"', place)
    values[:-1][~is_typed] = _convert(forms, marks)[~is_typed]
    bare = ~forms.percent & (np.abs(values[:-1]) > 0)
    # A spreadsheet holds 14.3% as the number 0.143, and "<1%" beside it as text.
    are_percent_cells = (is_typed & (np.abs(values[:-1]) <= 1))[bare].all() and (forms.bound[forms.percent] != "").all()
    has_percent_signs = bool((forms.percent & ~np.isnan(values[:-1])).any())
    if has_percent_signs and bare.any() and not are_percent_cells:
        raise CutlineError(
            f'Column "{column.name}" has percentages such as {place(forms.percent)} beside plain numbers such as '
            f"{exact(values[bare.argmax()])}, which may be percentages too. Write them all one way.",
            field="models",
        )

    def rows_with(which: Array) -> Array:
        return np.flatnonzero(np.append(which, False)[codes]) if which.any() else np.array([], dtype=int)

    readable, notes = ~np.isnan(values[:-1]), list[Note]()
    if (bounded := readable & (forms.bound != "")).any():
        notes.append(
            Note(
                f'In "{column.name}", values beyond a detection limit rank just below or above that number '
                f"({counted(len(rows_with(bounded)), 'row')}: {listed(texts.filter(bounded)[:4].to_pylist(), most=3)})."
            )
        )
    grouped = np.logical_or.reduce([(marks == mark) & _has(forms.number, other) for mark, other in _OTHER_MARK.items()])
    if (grouped := grouped & readable).any():
        # 4.690 among values such as 2,27 is more likely a slip of the mark than a value 2,000 times as large.
        lone = grouped & forms.fits["."] & forms.fits[","]
        others = np.abs(values[:-1][readable & ~lone])
        if not decimal.stated and lone.any() and len(others) and others.max() < 100:
            raise _ambiguous(f'Column "{column.name}"', place(lone))
        notes.append(
            Note(
                f'In "{column.name}", {counted(len(rows_with(grouped)), "value")} had thousands separators: '
                f"{place(grouped)} was read as {exact(values[grouped.argmax()])}.",
                is_private=True,
            )
        )
    bad = rows_with(~readable & ~_matches(texts, MISSING))
    without_number = pd.Series(texts.take(codes[bad]), index=bad, dtype="str")
    below, above = (rows_with(bounded & np.isin(forms.bound, list(signs))) for signs in ("<≤", ">≥"))
    return Numbers(values[codes], without_number, tuple(notes), below, above, has_percent_signs)


def marks_shown(texts: list[str]) -> set[str]:
    """The decimal marks that some of these cells can only be read with."""
    return _certain_marks(_take_apart(pa.array(texts, pa.string())))


def _matches(texts: Any, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(texts, pattern))


def _has(texts: Any, piece: str) -> Array:
    return np.asarray(pc.match_substring(texts, piece))


def _take_apart(texts: Any) -> _Forms:
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        texts = pc.replace_substring_regex(pc.replace_substring_regex(texts, "[−–‐‑]", "-"), r"\p{Zs}", " ")
        texts = pc.replace_substring(texts, "∞", "inf")
        # Full-width digits are digits. Normalising every text would also turn 10² into 102.
        texts = pc.if_else(_matches(texts, r"^[ -~！-～]*$"), pc.utf8_normalize(texts, "NFKC"), texts)
    # Only the few cells that are more than a bare number go through the slow patterns.
    number, bound, percent = texts, np.full(len(texts), ""), np.zeros(len(texts), dtype=bool)
    if (adorned := _matches(texts, r"[^\d.,eE+-]")).any():
        parts = pc.extract_regex(texts.filter(adorned), _PARTS)
        bare = parts.field("number")
        bare = pc.if_else(_matches(bare, _SPACED_THOUSANDS), pc.replace_substring_regex(bare, "[ '’]", ""), bare)
        number = pc.replace_with_mask(texts, pa.array(adorned), bare)
        bound[adorned], percent[adorned] = np.asarray(parts.field("bound")), _has(parts.field("percent"), "%")
    fits = {mark: _matches(number, f"{_written_with(mark)}|{_INFINITY}") for mark in _OTHER_MARK}
    return _Forms(number, bound, percent, fits)


def _certain_marks(forms: _Forms) -> set[str]:
    return {mark for mark, other in _OTHER_MARK.items() if (forms.fits[mark] & ~forms.fits[other]).any()}


def _marks(forms: _Forms, decimal: DecimalMark, subject: str, place: Callable[[Array], str]) -> Array:
    """The decimal mark to read each text with."""
    if decimal.stated:
        return np.where(forms.fits[decimal.mark], decimal.mark, _OTHER_MARK[decimal.mark])
    marked = _has(forms.number, ".") | _has(forms.number, ",")
    either = forms.fits["."] & forms.fits[","] & marked  # like 1,234
    shown, mark = _certain_marks(forms), decimal.mark
    if len(shown) == 1:
        (mark,) = shown
    elif either.any() and (shown or not decimal.known):
        # 987 beside 1.234 suggests thousands, unless this kind of file never has them.
        usual = not (either & _has(forms.number, _OTHER_MARK[mark])).any()
        if shown or not usual or (not decimal.never_groups and (forms.fits[mark] & ~marked).any()):
            raise _ambiguous(subject, place(either))
    return np.where(forms.fits[mark], mark, _OTHER_MARK[mark])


def _ambiguous(subject: str, cell: str) -> CutlineError:
    return CutlineError(
        f"{subject} holds {cell}, where the mark could be a decimal mark or separate thousands.",
        "Say which mark is the decimal one with --decimal . or --decimal ,",
        field="layout",
    )


def _convert(forms: _Forms, marks: Array) -> Array:
    values = np.full(len(marks), np.nan)
    for mark, other in _OTHER_MARK.items():
        which = (marks == mark) & forms.fits[mark]
        number = pc.replace_substring(pc.replace_substring(forms.number.filter(which), other, ""), mark, ".")
        if (percent := forms.percent[which]).any():
            # Shifting the text gives 0.143 for 14.3%; dividing by 100 gives 0.14300000000000002.
            shiftable = percent & ~_matches(number, "[a-zA-Z]")
            number = pc.if_else(shiftable, pc.replace_substring_regex(number, "(.)$", r"\1e-2"), number)
            percent = percent & ~shiftable
        values[which] = np.asarray(pc.cast(number, pa.float64())) / np.where(percent, 100, 1)
    for signs, direction in (("<≤", -np.inf), (">≥", np.inf)):
        np.nextafter(values, direction, out=values, where=np.isin(forms.bound, list(signs)))
    return values
