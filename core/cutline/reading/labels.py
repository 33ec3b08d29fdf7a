"""Cells to classes. Spellings that can only be one label are merged; those that may differ are kept apart."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import CutlineError, Field
from cutline.notes import Note
from cutline.reading import limits
from cutline.reading.cells import cell_text, distinct_values, is_missing
from cutline.statistics.tally import Array
from cutline.text import label_key, listed

POSITIVE_WORDS = frozenset({"1", "true", "yes", "positive"})
NEGATIVE_WORDS = frozenset({"0", "-1", "false", "no", "negative"})
_SHORT_WORDS = frozenset({"y", "n", "t", "f", "m", "w", "b", "p", "j", "no", "ok", "ja", "si", "sí", "ii", "iv", "iii"})


@dataclass(frozen=True, eq=False)
class Labels:
    codes: Array  # an index into `names` for each row; -1 where missing
    names: tuple[str, ...]  # in natural order
    notes: tuple[Note, ...] = ()

    @property
    def keys(self) -> list[str]:
        return list(map(matching(self.names), self.names))

    def mapped(self, values: list[Any], missing: Any, dtype: Any = None) -> Array:
        """For each row, the value given for its label."""
        return np.array([*values, missing], dtype=dtype).take(self.codes)

    def renamed(self, names: Sequence[str | None]) -> "Labels":
        """Each label under a new name: equal names merge, and None makes it missing."""
        kept = sorted({name for name in names if name is not None}, key=natural_order)
        codes = self.mapped([-1 if name is None else kept.index(name) for name in names], -1, np.int16)
        return Labels(codes, tuple(kept), self.notes)


def keys_kept_apart(names: Iterable[str]) -> set[str]:
    return {key for key, spellings in Counter(map(label_key, names)).items() if spellings > 1}


def matching(*columns: Iterable[str]) -> Callable[[str], str]:
    """A key that is equal for the same label in any of these columns: exact where one keeps spellings apart."""
    apart = set[str]().union(*map(keys_kept_apart, columns))
    return lambda text: _tidied(text) if label_key(text) in apart else label_key(text)


def natural_order(name: str) -> tuple[Any, ...]:
    """Numbers by size, then text with "stage 2" before "stage 10"."""
    key = label_key(name)
    if re.fullmatch(r"-?\d+(\.\d+)?", key):
        return 0, float(key), name
    return 1, [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", key))], name


def _tidied(text: str) -> str:
    return " ".join(text.split())


def _may_differ(key: str, spellings: set[str]) -> bool:
    """As the versions 3.1 and 3.10 do, or the genotypes AA and Aa; but not 1 and 1.0, or Poor and POOR."""
    if re.fullmatch(r"-?\d+\.\d+", key):
        return len({len(re.split("[.,]", spelling)[-1]) for spelling in spellings}) > 1
    letters = "".join(filter(str.isalpha, key))
    is_a_word = len(letters) > 2 and not re.fullmatch(r"((.)\2)+", letters)
    cases = {tuple(letter.isupper() for letter in spelling if letter.isalpha()) for spelling in spellings}
    return len(cases) > 1 and not (is_a_word or key in _SHORT_WORDS)


def parse_labels(column: "pd.Series[Any]", value_labels: Mapping[Any, str], field: Field) -> Labels:
    codes, distinct = distinct_values(column)
    if len(distinct) > limits.LABELS:
        raise CutlineError(
            f'Column "{column.name}" has {len(distinct):,} different values, so it does not hold classes or groups '
            f"(the limit is {limits.LABELS:,}).",
            "For measured values, give --task regression." if field == "truth" else "",
            field,
        )
    values = np.asarray(distinct) if column.dtype.kind == "f" else distinct
    texts = [value_labels.get(value) or cell_text(value) for value in values]
    labels = _same_labels(texts)
    if merged := [label for label in labels if len(label) > 1]:
        uses = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
        for label in merged:
            label.sort(key=lambda code: (-uses[code], texts[code]))
    names, new_codes, notes = list[str](), np.full(len(texts) + 1, -1, dtype=np.int16), []
    for label in sorted(labels, key=lambda label: natural_order(texts[label[0]])):
        new_codes[label] = len(names)
        written = [texts[code] for code in label]
        is_whole_number = re.fullmatch(r"[+\-−]?\d+[.,]0+|[+−]\d+", written[0].strip())
        names.append(label_key(written[0]) if is_whole_number else _tidied(written[0]))
        if len(written) > 1:
            notes.append(Note(f'In "{column.name}", {listed(written, most=6)} were read as one label.'))
    return Labels(new_codes.take(codes), tuple(names), tuple(notes[:5]))


def label_keys(spellings: list[str]) -> dict[str, str]:
    """For each spelling that is not missing, the key of the label that it would be read as."""
    labels = [[spellings[at] for at in label] for label in _same_labels(spellings)]
    key = matching(label[0] for label in labels)
    return {spelling: key(label[0]) for label in labels for spelling in label}


def _same_labels(texts: list[str]) -> list[list[int]]:
    """For each label, the places of its spellings among these texts."""
    by_key: dict[str, list[int]] = {}
    for at, text in enumerate(texts):
        if not is_missing(text):
            by_key.setdefault(label_key(text), []).append(at)
    labels = []
    for key, places in by_key.items():
        spellings = {_tidied(texts[at]) for at in places}
        if _may_differ(key, spellings):
            labels += [[at for at in places if _tidied(texts[at]) == spelling] for spelling in spellings]
        else:
            labels.append(places)
    return labels


def conventional_positive(labels: list[str]) -> str | None:
    """The positive one of a pair such as 1 and 0, or yes and no, even where only one of the pair occurs."""
    positives = [label for label in labels if label_key(label) in POSITIVE_WORDS]
    negatives = [label for label in labels if label_key(label) in NEGATIVE_WORDS]
    if not labels or len(positives) > 1 or len(negatives) > 1 or len(positives + negatives) < len(labels):
        return None
    opposites = {"false": "true", "no": "yes", "negative": "positive"}
    return positives[0] if positives else opposites.get(label_key(negatives[0]), "1")
