"""The cohort split by a column."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cutline.data.cohort import Cohort
from cutline.data.filtering import rows_where
from cutline.data.periods import period_labels
from cutline.errors import CutlineError
from cutline.inference.between import People
from cutline.notes import Note
from cutline.progress import Progress, part
from cutline.questions import Unanswered
from cutline.reading.cells import is_missing, looks_numeric
from cutline.reading.dataset import Dataset
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.remembering import lazy
from cutline.setup.grouping import Grouping
from cutline.statistics.tally import Array
from cutline.text import counted, exact, listed, typed_number
from cutline.vocabulary import phrase
from cutline.work import side_by_side

NO_VALUE = "(no value)"
THE_REST = "the rest"
MOST_FRACTIONS = 20
MOST_CROSSED = 1000


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    cohort: Cohort
    people: Array | None  # each row's cluster, as the whole cohort numbers them
    rows: Array  # of the whole cohort

    @lazy
    def who(self) -> People | None:
        return None if self.people is None else People(self.people)


@dataclass(frozen=True, eq=False)
class Groups:
    groups: list[Group]
    notes: list[Note]

    @property
    def nbytes(self) -> int:
        return sum(model.nbytes for group in self.groups for model in group.cohort.models.values())


def grouped(progress: Progress, cohort: Cohort, grouping: Grouping) -> Groups:
    labels = _labels(part(progress, 0, 2), cohort, grouping)
    codes = labels.codes[cohort.rows.in_dataset(slice(None))]
    codes = np.where(codes < 0, len(labels.names), codes).astype(np.int16)
    order, sizes = codes.argsort(kind="stable"), np.bincount(codes, minlength=len(labels.names) + 1)
    by_name = zip([*labels.names, NO_VALUE], np.split(order, sizes.cumsum()[:-1]), strict=True)

    def group(name: str, rows: Array) -> Group:
        progress(0.75)
        own, cluster = cohort.take(rows), cohort.sample.cluster
        for model in own.models.values():
            model.prepare()
        return Group(name, own, None if cluster is None else cluster[rows], rows)

    occurring = [(name, rows) for name, rows in by_name if len(rows)]
    groups = side_by_side(lambda named: group(*named), occurring, cohort.sample.rows)
    # Notes on labels quote the groups' names.
    is_cut = bool(grouping.cuts) and not grouping.crossed
    notes = [note if is_cut else replace(note, is_private=True) for note in labels.notes]
    if small := [group for group in groups if group.cohort.why_small]:
        names = listed(group.name for group in small)
        text = phrase("Small groups, with {few}, say little: {names}.", few=small[0].cohort.why_small, names=names)
        notes.append(Note(text, is_private=True))
    return Groups(groups, notes)


def suggested_cut(preview: list[str]) -> float | None:
    """The median, for a column that looks like a measurement."""
    present = [cell for cell in preview if not is_missing(cell)]
    values = []
    for cell in filter(looks_numeric, present):
        try:
            values.append(typed_number(cell))
        except CutlineError:
            continue
    if len(set(values)) <= 10 or len(values) < 0.8 * len(present):
        return None
    return float(f"{np.median(values):.2g}")


def column_to_group(progress: Progress, dataset: Dataset, factor: Grouping) -> Labels | Numbers:
    """The column as it is read for that, and as a project stores it."""
    if factor.period:
        return dataset.dates_of(progress, factor.column)
    return (dataset.numbers_of if factor.cuts else dataset.labels_of)(progress, factor.column)


def _labels(progress: Progress, cohort: Cohort, grouping: Grouping) -> Labels:
    if grouping.conditions:
        match = rows_where(progress, cohort.dataset, grouping.conditions, strict=False)
        codes = np.select([match.meets, match.fails], [0, 1], -1)
        return Labels(codes, (grouping.text, THE_REST), match.notes)
    if not grouping.crossed:
        return _of_a_column(progress, cohort, grouping)
    return _crossed(*(_told_apart(_of_a_column(progress, cohort, own), own) for own in grouping.factors))


def _told_apart(labels: Labels, factor: Grouping) -> Labels:
    """Beside another column's label, a number or a range needs its column's name."""
    if factor.period or not (factor.cuts or all(map(looks_numeric, labels.names))):
        return labels
    return replace(labels, names=tuple(f"{factor.column} {name}" for name in labels.names))


def _crossed(first: Labels, second: Labels) -> Labels:
    """A row that lacks either value has no group."""
    is_known, across = (first.codes >= 0) & (second.codes >= 0), len(second.names)
    pairs, found = np.unique((first.codes.astype(np.int64) * across + second.codes)[is_known], return_inverse=True)
    if len(pairs) > MOST_CROSSED:
        raise CutlineError(f"This crossing makes {len(pairs):,} groups, and Cutline takes up to {MOST_CROSSED:,}.")
    codes = np.full(len(is_known), -1)
    codes[is_known] = found
    names = tuple(f"{first.names[pair // across]} × {second.names[pair % across]}" for pair in pairs)
    return Labels(codes, names, (*first.notes, *second.notes))


def _of_a_column(progress: Progress, cohort: Cohort, grouping: Grouping) -> Labels:
    cohort.dataset.refuse_slicing_if_converted(grouping.column)
    if grouping.period:
        return period_labels(progress, cohort, grouping.column, grouping.period)
    if grouping.cuts:
        return _ranges(cohort.dataset.numbers_of(progress, grouping.column), grouping)
    advice = "Cut it into ranges with --cut, as in --cut 50 --cut 65."
    try:
        labels = cohort.dataset.labels_of(progress, grouping.column)
    except Unanswered:
        raise
    except CutlineError as error:
        raise CutlineError(error.cause, advice if error.field == "group" else "", error.field) from None
    if sum(bool(looks_numeric(key)) and not key.lstrip("-").isdigit() for key in labels.keys) > MOST_FRACTIONS:
        raise CutlineError(
            f'Column "{grouping.column}" holds measurements, which need cutting into ranges.', advice, "group"
        )
    return labels


def _ranges(numbers: Numbers, grouping: Grouping) -> Labels:
    missing = np.isnan(numbers.values)
    if missing.all():
        raise CutlineError(
            f'Column "{grouping.column}" holds no numbers, so it cannot be cut into ranges.', field="group"
        )
    cuts = sorted(set(grouping.cuts))
    edges = [exact(cut) for cut in cuts]
    names = [f"< {edges[0]}", *(f"{low} to < {high}" for low, high in pairwise(edges)), f"≥ {edges[-1]}"]
    codes = np.array(cuts, dtype=numbers.values.dtype).searchsorted(numbers.values, "right")
    notes = list(numbers.notes)
    # "<10" is held as the number just below 10, but may lie below any cut above 0.
    floor = 0 if np.nanmin(numbers.values[numbers.values > -np.inf], initial=0) >= 0 else -np.inf
    lowest_code = np.searchsorted(cuts, floor, "right")
    unsure = np.r_[numbers.below[codes[numbers.below] > lowest_code], numbers.above[codes[numbers.above] < len(cuts)]]
    if len(unsure):
        missing[unsure] = True
        values = counted(len(unsure), "value")
        notes.append(
            Note(f'In "{grouping.column}", {values} with < or > could be in several groups: {NO_VALUE} has them.')
        )
    if len(numbers.unreadable):
        notes.append(
            Note(
                f'In "{grouping.column}", {counted(len(numbers.unreadable), "cell")} with text '
                f"({listed(numbers.unreadable.unique()[:1000], most=4)}) went to the group {NO_VALUE}.",
                is_private=True,
            )
        )
    return Labels(np.where(missing, -1, codes), tuple(names), tuple(notes))
