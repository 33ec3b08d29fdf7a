"""The cohort split by a column. Every group keeps the thresholds of the whole."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cutline.analysis.cohort import Cohort
from cutline.analysis.cuts import Cut
from cutline.analysis.model import Cases, Model, Outcomes
from cutline.analysis.results import Result, rank_ahead
from cutline.analysis.study import Study, Subject
from cutline.analysis.tasks.cohort import TaskCohort
from cutline.analysis.work import Work
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Method, Metric
from cutline.progress import Progress, part
from cutline.questions import Unanswered
from cutline.reading.cells import is_missing, looks_numeric
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.setup import Grouping
from cutline.statistics.tally import Array
from cutline.text import Particular, counted, exact, listed, typed_number

NO_VALUE = "(no value)"
SMALL_CLASS, SMALL_GROUP = 10, 30
MOST_FRACTIONS = 20
CALIBRATION = [METRICS[key] for key in ("observed_expected", "calibration_intercept", "calibration_slope", "brier")]
CHANCE = "Groups also differ by chance, and are not tested against each other."


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    cases: Outcomes
    models: dict[str, Any]  # of the same kind as the cohort's
    ids: Array | None = None  # as the cohort numbers them

    @property
    def why_small(self) -> str:
        """Empty for a group that is large enough to say something."""
        if not isinstance(self.cases, Cases):
            return f"fewer than {SMALL_GROUP} cases" * (self.cases.n < SMALL_GROUP)
        is_small = min(self.cases.positives, self.cases.negatives) < SMALL_CLASS
        return f"fewer than {SMALL_CLASS} positives or negatives" * is_small


@dataclass(frozen=True, eq=False)
class Groups:
    groups: list[Group]
    notes: list[str]

    @property
    def nbytes(self) -> int:
        return sum(model.nbytes for group in self.groups for model in group.models.values())


def has_calibration(study: Study) -> bool:
    return isinstance(study.active, Cut) and study.active.model.gives_risks


def sizes_of(cases: Outcomes) -> dict[str, int]:
    return {"Cases": cases.n} | ({"Positives": cases.positives} if isinstance(cases, Cases) else {})


def split(progress: Progress, cohort: Cohort | TaskCohort, grouping: Grouping) -> Groups:
    labels = _labels(part(progress, 0, 2), cohort, grouping)
    codes = labels.codes[cohort.in_dataset(slice(None))]
    codes = np.where(codes < 0, len(labels.names), codes).astype(np.int16)
    order, sizes = codes.argsort(kind="stable"), np.bincount(codes, minlength=len(labels.names) + 1)
    groups: list[Group] = []
    for name, rows in zip([*labels.names, NO_VALUE], np.split(order, sizes.cumsum()[:-1]), strict=True):
        progress(0.5 + len(groups) / len(sizes) / 2)
        if len(rows):
            cases: Any = cohort.cases.subset(rows)
            models = {key: model.subset(cases, rows) for key, model in cohort.models.items()}
            groups.append(Group(name, cases, models, None if cohort.cases.ids is None else cohort.cases.ids[rows]))
    notes = list(labels.notes if grouping.cuts else map(Particular, labels.notes))  # they quote the groups' names
    if small := [group for group in groups if group.why_small]:
        names = listed(group.name for group in small)
        notes.append(Particular(f"Small groups, with {small[0].why_small}, say little: {names}."))
    return Groups(groups, notes)


def split_and_rank(progress: Progress, cohort: Cohort | TaskCohort, grouping: Grouping, method: Method) -> Groups:
    found = split(part(progress, 0, 2), cohort, grouping)
    for done, group in enumerate(found.groups):
        progress(0.5 + done / len(found.groups) / 2)
        for model in group.models.values():
            if isinstance(model, Model):
                rank_ahead(model, method)
    return found


class Line(NamedTuple):
    name: str
    why_small: str
    subject: Subject
    results: list[Result]


def groups_of(study: Study, work: Work) -> Groups | None:
    grouping, method = study.setup.grouping, study.setup.method.without_threshold
    return work.get(split_and_rank, study.cohort, grouping, method) if grouping else Groups([], [])


def results_by_group(
    study: Study, metrics: Sequence[Metric], versus: bool, work: Work, withheld: Collection[str] = ()
) -> list[Line]:
    """For all cases, and each group once they are known: the active model's, or its difference from the reference."""
    lines, found = [], groups_of(study, work)
    for group in (None, *(found.groups if found else ())):
        if group and group.name in withheld:
            continue
        subjects = study.within(group.models) if group else study.subjects
        subject = subjects[study.active.name]
        results = (
            study.differences(subjects[study.reference.name], [subject], metrics, work)
            if versus
            else study.results(subject, metrics, work)
        )
        lines.append(Line(group.name if group else "All cases", group.why_small if group else "", subject, results))
    return lines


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


def _labels(progress: Progress, cohort: Cohort | TaskCohort, grouping: Grouping) -> Labels:
    if grouping.cuts:
        return _ranges(cohort.dataset.numbers_of(progress, grouping.column), grouping)
    advice = "Cut it into ranges with --cut, as in --cut 50 --cut 65."
    try:
        labels = cohort.dataset.labels_of(progress, grouping.column)
    except Unanswered:
        raise
    except CutlineError as error:
        raise CutlineError(error.cause, advice * (error.field == "group"), error.field) from None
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
        notes.append(f'In "{grouping.column}", {values} with < or > could be in several groups: {NO_VALUE} has them.')
    if len(numbers.unreadable):
        notes.append(
            Particular(
                f'In "{grouping.column}", {counted(len(numbers.unreadable), "cell")} with text '
                f"({listed(numbers.unreadable.unique()[:1000], most=4)}) went to the group {NO_VALUE}."
            )
        )
    return Labels(np.where(missing, -1, codes), tuple(names), tuple(notes))
