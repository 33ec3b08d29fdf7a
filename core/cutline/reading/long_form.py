"""The question that long form raises: each case is there once for each value of another column."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from cutline.progress import Progress
from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading import limits
from cutline.reading.pairing import are_packed, coded, combined, differing, first_rows
from cutline.reading.proposals import NOT_A_MODEL, PREDICTION, TIME, words_in
from cutline.reading.table import Table
from cutline.setup.columns import ColumnRequest
from cutline.statistics.tally import Array
from cutline.text import listed

LEAST_FILLED = 0.8  # of the cases times the values: a model may lack some cases
MOST_CANDIDATES, CHECKED_CASES = 16, 2_000
_MODEL = re.compile(
    r"(?i)\W?(model|learner|wflow|workflow|config|algorithm|algo|classifier|estimator|method)[\W_]?(id|name)?"
).fullmatch
_REPEAT = re.compile(r"(?i)(cv[\W_]?)?(rep|repeat|repeats|repetition|seed)[\W_]?(id|no|\d*)").fullmatch
_FOLD = re.compile(r"(?i)(cv[\W_]?)?(fold|resample|iteration)[\W_]?(id|no|\d*)").fullmatch
# What one patient has several of: those rows are a cluster, and the ID is all that they need.
_OF_A_PATIENT = NOT_A_MODEL | TIME | {"eye", "side", "lesion", "tooth", "ear", "week", "timepoint", "wave", "slice"}


def names_models(table: Table, taken: Collection[str]) -> list[str]:
    named = [name for name in table.names if name not in taken and _MODEL(name)]
    return [name for name in named if _has_few_values(table, name)]


def _has_few_values(table: Table, name: str) -> bool:
    return len(set(table.preview[name])) <= min(limits.MODELS, max(len(table.head) // 2, 2))


def _named_as(table: Table, free: list[str], pattern: Any) -> str | None:
    """By its values first: tidymodels has Repeat1 in `id` and Fold01 in `id2`."""
    by_values = (name for name in free if all(map(pattern, set(table.preview[name]))))
    return next(by_values, None) or next((name for name in free if pattern(name)), None)


def long_form_question(
    progress: Progress, table: Table, request: ColumnRequest, repeated_ids: list[str]
) -> Question | None:
    """`repeated_ids` are the columns that may tell the cases apart, and that have a value twice."""
    named = names_models(table, request.names)
    if not (named or repeated_ids) or request.truth not in table.names:
        return None
    free = [n for n in table.names if n not in request.names and n not in repeated_ids and _has_few_values(table, n)]
    repeat = _named_as(table, free, _REPEAT)
    packed = next((name for name in free if are_packed(table.preview[name])), None)
    fold = packed or _named_as(table, free, _FOLD)
    others = [n for n in free if n not in (*named, repeat, fold) and not words_in(n) & (_OF_A_PATIENT | PREDICTION)]
    ids = [name for name in repeated_ids if not _outcomes_conflict(table.head, name, request.truth)]
    candidates = [*named, *filter(None, [repeat]), *others][:MOST_CANDIDATES] if ids else named
    if not candidates:
        return None
    cells = table.read(progress, {*candidates, *ids, request.truth}, [request.truth])
    frame = cells.frame.drop(list(cells.not_cases))
    if frame.empty:
        return None
    for name in ids:
        if crossed := _crossed(frame, name, request.truth, candidates):
            roles = {Ruling.ID: None if name == request.id else name, Ruling.FOLD: fold}
            return _question([one for one in crossed if one != repeat], repeat if repeat in crossed else None, roles)
    by = [name for name in named if _are_even(coded(frame[name]).codes)]
    roles = {Ruling.ID: None if request.id else next(iter(ids), None), Ruling.FOLD: fold}
    return _question(by[:1], repeat, roles, is_sure=False) if by else None


def _outcomes_conflict(frame: pd.DataFrame, name: str, truth: str) -> bool:
    """Whether the rows whose outcome is not that of their ID's first row are too many to be slips."""
    cases = coded(frame[name]).codes
    leaders = np.where(cases < 0, np.arange(len(cases)), np.append(first_rows(cases), 0)[cases])
    return len(differing(frame[truth], leaders)) > 0.01 * len(frame)


def _crossed(frame: pd.DataFrame, name: str, truth: str, candidates: list[str]) -> list[str]:
    """The columns with each of whose values nearly every case comes, and that each tell more of its rows apart."""
    cases = coded(frame[name]).codes
    step = int(cases.max(initial=0)) // CHECKED_CASES + 1
    chosen = (cases >= 0) & (cases % step == 0)
    frame, cases = frame[chosen], pd.factorize(cases[chosen])[0]
    if len(frame) < 2 or _outcomes_conflict(frame, name, truth):
        return []
    found, groups, size = list[str](), np.zeros(len(cases), np.int64), int(cases.max()) + 1
    cells = size
    for candidate in candidates:
        finer = combined([groups, coded(frame[candidate]).codes + 1])
        filled = int(combined([cases, finer]).max()) + 1
        if size > 4 and filled > cells and filled >= LEAST_FILLED * size * (int(finer.max()) + 1):
            found, groups, cells = [*found, candidate], finer, filled
    # Where a case's rows are left over, only a name or an exact fit shows that the column is no accident.
    is_even = len(set(np.bincount(cases))) == 1 and cells == size * (int(groups.max()) + 1)
    is_exact = is_even and len(set(np.bincount(combined([cases, groups])))) == 1
    return found if cells == len(frame) or is_exact or any(map(_MODEL, found)) else []


def _are_even(codes: Array) -> bool:
    sizes = np.bincount(codes[codes >= 0])
    return 1 < len(sizes) <= limits.MODELS and bool(sizes.min() >= max(LEAST_FILLED * sizes.max(), 2))


def _question(by: list[str], repeat: str | None, roles: dict[Ruling, str | None], is_sure: bool = True) -> Question:
    def giving(roles: dict[Ruling, str | None]) -> tuple[Answer, ...]:
        return tuple(Answer(ruling, name) for ruling, name in roles.items() if name)

    names = [*by, *filter(None, [repeat])]
    as_models = tuple(Answer(Ruling.MODEL_COLUMN, name) for name in by or names)
    beside_models = giving(roles | {Ruling.REPEAT: repeat if by else None})
    models = Reply(f"Each {listed(by or names)} is a model", "", as_models + beside_models)
    repeats = Reply("They are repeats of one model", "", giving({Ruling.REPEAT: names[0]} | roles))
    as_is = Reply(
        "All rows are of one model",
        f'All rows count for one model, whatever their "{names[0]}".',
        (Answer(Ruling.AS_IS, names[0], "models"),),
    )
    if not is_sure:
        return Question(names[0], f'"{names[0]}" seems to name models, each with about as many rows.', (models, as_is))
    evidence = f"Each case is there once for each {listed(names)}."
    if len(names) > 1:
        return Question(names[0], evidence, (models, as_is))
    return Question(names[0], evidence, (models, repeats, as_is) if by else (repeats, models, as_is))
