"""Finished texts with a decimal comma. Thousands then get a space, and lists of numbers a semicolon."""

import re
from collections.abc import Iterable, Iterator

from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.study.weak_spots import weak_spots_of
from cutline.work import Work

_MARKS = str.maketrans({".": ",", ",": "\u00a0"})
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[+−-]?\d+)?"
_SIGN = "(?:[<>≤≥] ?)?[+−-]?"
_STARTS, _ENDS = r"(?<![\w.])(?<!\d,)", r"(?!\w|[.,]\d)"  # so not within a word, a version or a date
_COULD_CHANGE = re.compile(r"\d(?:[.,]\d|%?, [+−-]?\d)")


class DecimalComma:
    def __init__(self, users_texts: Iterable[str] = ()) -> None:
        """Those stay as they are, wherever they stand."""
        kept = sorted({text for text in users_texts if _COULD_CHANGE.search(text)}, key=len, reverse=True)
        theirs = "|".join(map(re.escape, kept)) or "(?!)"
        one = rf"(?!(?:{theirs})(?![\d%])){_NUMBER}{_ENDS}"
        self._pattern = re.compile(rf"(?<!\d)(?:{theirs})(?![\d%])|{_STARTS}(?P<numbers>{one}(?:%?, {_SIGN}{one})*)")

    def __call__(self, text: str) -> str:
        return self._pattern.sub(_converted, text)


def _converted(found: re.Match[str]) -> str:
    if not (numbers := found["numbers"]):
        return found[0]
    return ("; " if "." in numbers else ", ").join(own.translate(_MARKS) for own in numbers.split(", "))


def users_texts(study: Study, work: Work) -> Iterator[str]:
    """The names and labels that a report can quote."""
    setup, dataset, names = study.setup, study.cohort.dataset, study.setup.columns.names
    yield from (text for pairs in (names.columns, names.classes, names.units) for pair in pairs for text in pair)
    yield from (*setup.model_names, *dataset.files.columns, *(study.new_files.columns if study.new_files else ()))
    yield from (own.name for table in study.tables for own in (table, *table.parts))
    yield from (grade for model in setup.columns.models for grade in model.grades)
    yield from (text for answer in setup.columns.answers for text in (answer.value, answer.new_label))
    yield from (name for labels in dataset.labels.values() for name in labels.names)
    conditions = [*setup.conditions, *(one for grouping in setup.groupings for one in grouping.conditions)]
    for part in study.parts:
        for own in part.by_grouping:
            assert own.grouping is not None
            groups = found.groups if (found := groups_of(own, work)) else []
            for at, factor in enumerate(own.grouping.factors):
                if not factor.cuts:
                    yield from (_part_of(group.name, at, len(own.grouping.factors)) for group in groups)
        spots = weak_spots_of(part, work) if setup.weak_spots else None
        conditions += [one for spot in (spots.spots if spots else ()) for one in spot.conditions]
    yield from (one.value for one in conditions if not one.is_ordered)


def _part_of(name: str, at: int, factors: int) -> str:
    """Of a group's name, that for one column of a crossing."""
    parts = name.split(" × ")
    return parts[at] if len(parts) == factors else name
