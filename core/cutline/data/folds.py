"""The folds of a cross-validation, and what is amiss with them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.data.cohort import Cohort
from cutline.data.rows import RowFilter
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress
from cutline.reading.dataset import Dataset
from cutline.remembering import remembered
from cutline.setup.columns import Columns
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.text import counted
from cutline.vocabulary import joined, phrase

MOST_FOLDS = 500
_REPEAT_IN_A_NAME = re.compile(r"(?i)rep(?:eat)?[ ._-]?(\d+)")  # as in caret's Fold01.Rep2
_POOLED = "so results and verdicts are for all rows together"


class Fold(NamedTuple):
    name: str
    rows: Array  # positions in the cohort
    sample: Sample


@dataclass(frozen=True, eq=False)
class Folds:
    """False where there are none to average over: without a column of folds, or for the cause that a note gives."""

    each: tuple[Fold, ...] = ()  # the J folds of all repeats
    k: int = 0  # the folds in a repeat; the fewest, where repeats differ
    repeats: int = 1
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.each)

    @property
    def inflation(self) -> float:
        """Nadeau and Bengio's factor, from the variance over folds to that of their mean."""
        return 1 / len(self) + 1 / (self.k - 1)

    @property
    def nbytes(self) -> int:
        return sum(fold.rows.nbytes + fold.sample.truth.nbytes for fold in self.each)

    @property
    def design(self) -> str:
        return counted(len(self), "fold") + (f" in {self.repeats} repeats" if self.repeats > 1 else "")


NO_FOLDS = Folds()


class _Numbering(NamedTuple):
    fold: Array  # shape (rows,): from 0, through all repeats
    names: list[str]
    repeat: Array  # shape (folds,)


def _number(dataset: Dataset, fold: str | None, repeat: str | None, rows: Array | slice) -> _Numbering:
    """Without a column of folds, each repeat stands for one."""
    labels = [dataset.labels[name] for name in (repeat, fold) if name]
    sizes = [len(own.names) for own in labels]
    cells = np.ravel_multi_index([own.codes[rows] for own in labels], sizes)
    used = np.flatnonzero(np.bincount(cells))
    codes = np.unravel_index(used, sizes)
    names = [
        ", ".join(own.names[code] for own, code in zip(labels, one, strict=True)) for one in zip(*codes, strict=True)
    ]
    named = [found[1] for name in names if (found := _REPEAT_IN_A_NAME.search(name))]
    repeats = codes[0] if repeat else np.array(named if len(named) == len(names) else [0] * len(names))
    return _Numbering(used.searchsorted(cells), names, np.unique(repeats, return_inverse=True)[1])


def keep_rows_with_folds(rows: RowFilter, columns: Columns) -> None:
    """Leaves out those without a fold or a repeat, and refuses what cannot be a cross-validation."""
    if not columns.folding:
        return
    dataset = rows.dataset
    taken = [columns.truth, columns.count, *columns.measures, *(name for m in columns.models for name in m.columns)]
    for name in columns.folding:
        if name in taken or columns.fold == columns.repeat:
            raise CutlineError(f'Column "{name}" cannot tell the fold or the repeat, as it has another role too.')
        rows.remove(f'"{name}" is missing', np.flatnonzero(dataset.labels[name].codes < 0))
    if not rows.kept.any():
        return
    found = _number(dataset, columns.fold, columns.repeat, rows.kept)
    if found.repeat.max() and not columns.id:
        raise CutlineError(
            f'By "{columns.folding[0]}", each case is predicted in several repeats. Without a column of IDs these '
            "would count as different cases, and intervals would be too narrow.",
            "Name it with --id.",
            "id",
        )
    if columns.fold and MOST_FOLDS < len(found.names) < len(found.fold):
        raise CutlineError(
            f"There are {len(found.names):,} folds, and Cutline averages over at most {MOST_FOLDS}. "
            f'Check that "{columns.fold}" tells the fold.'
        )


def repeats_explain_ids(cohort: Cohort, columns: Columns) -> bool:
    """Whether no ID has several cases in one repeat."""
    if not columns.folding or (ids := cohort.sample.cluster) is None or cohort.sample.n > cohort.sample.rows:
        return False
    found = _number(cohort.dataset, columns.fold, columns.repeat, cohort.rows.in_dataset(slice(None)))
    return not len(_twice(ids, found.repeat[found.fold]))


def _twice(ids: Array, within: Array) -> Array:
    """The rows whose ID came before with the same value of `within`."""
    is_again = np.ones(len(ids), dtype=bool)
    is_again[np.unique(ids.astype(np.int64) * (int(within.max()) + 1) + within, return_index=True)[1]] = False
    return np.flatnonzero(is_again)


def folded(progress: Progress, cohort: Cohort, fold: str, repeat: str | None) -> Folds:
    return _folded(cohort, fold, repeat)


@remembered
def _folded(cohort: Cohort, fold: str, repeat: str | None) -> Folds:
    found = _number(cohort.dataset, fold, repeat, cohort.rows.in_dataset(slice(None)))
    in_each = np.bincount(found.repeat)
    k, repeats, notes = int(in_each.min()), len(in_each), []
    if len(found.names) == cohort.sample.n:
        return Folds(notes=(Note(phrase(f"Each fold holds one case (leave-one-out), {_POOLED}.")),))
    if k < 2:
        where = " in a repeat" if repeats > 1 else ""
        return Folds(notes=(Note(f'"{fold}" has only one fold{where}, {_POOLED}.', warns=True),))
    if (ids := cohort.sample.cluster) is not None:
        in_one_fold = _twice(ids, found.fold)
        in_several = np.setdiff1d(_twice(ids, found.repeat[found.fold]), in_one_fold)
        times = np.unique(np.bincount(ids))
        if repeats == 1 and len(in_several) and not len(in_one_fold) and len(times) == 1 and times[0] <= k / 2:
            # Repeats that no column names, as with iterations that are numbered throughout.
            k, repeats = k // int(times[0]), int(times[0])
            text = phrase(
                f"Every ID lies in {repeats} folds, so these are taken as {repeats} repeats of {k} folds. "
                "If they are one repeat, the models were tested on IDs that they were fitted on, and look too good."
            )
            notes.append(Note(text, warns=True))
        elif len(in_several):
            effect = "If the models were tested on IDs that they were fitted on, the results flatter them."
            notes.append(_naming(cohort, in_several, "in several folds of one repeat", effect))
        if len(in_one_fold):
            effect = "Each row counts as a case, which is wrong if it is the same case twice."
            notes.append(_naming(cohort, in_one_fold, "more than once in one fold", effect))
    if in_each.max() > in_each.min():
        text = f"The repeats have {k} to {in_each.max()} folds. Intervals allow for {k}, which gives the widest."
        notes.append(Note(text, warns=True))
    order, sizes = found.fold.argsort(kind="stable"), np.bincount(found.fold)
    parts = zip(found.names, np.split(order, sizes.cumsum()[:-1]), strict=True)
    return Folds(tuple(Fold(name, rows, cohort.sample.take(rows)) for name, rows in parts), k, repeats, tuple(notes))


def _naming(cohort: Cohort, rows: Array, where: str, effect: str) -> Note:
    ids = cohort.rows.ids.take(rows).unique()
    fact = f"{counted(len(ids), 'ID')} {'lies' if len(ids) == 1 else 'lie'} {where}"
    names = ", ".join(f'"{name}"' for name in ids[:4].to_pylist()) + ("…" if len(ids) > 4 else "")
    return Note(
        joined(". ", [f"{fact}: {names}", phrase(effect)]),
        warns=True,
        is_private=True,
        in_general=phrase(f"{fact}. {effect}"),
    )
