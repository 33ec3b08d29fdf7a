"""The groups in which the active model does worst, as results and in words."""

from dataclasses import dataclass

import numpy as np

from cutline.data.binning import Searchable, searchable
from cutline.data.cohort import Cohort, Model
from cutline.inference.result import Reason, Result
from cutline.metrics.definition import Metric
from cutline.progress import Progress
from cutline.setup.conditions import Condition
from cutline.statistics.losses import losses_of
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array
from cutline.statistics.weak_spots import DEEPEST, LEVEL, rows_of, search
from cutline.study.study import Study
from cutline.study.wording import value_text
from cutline.text import counted, listed, p_value
from cutline.vocabulary import phrase
from cutline.work import Work

WEAK_SPOT = "weak_spot"
PICKED = Reason("the search picked this group for doing badly, so an interval would mislead")
IN_A_PROJECT = (
    "Weak spots were not searched for: a project holds only the columns in use. "
    "File > Reload source brings back the rest."
)
NOT_RULED_OUT = "That does not rule out a group that is small or only a little worse, or one that needs other columns."
SHIFTS = " Nor does the search look for scores that are all too high or too low in a group."
HOW_CONFIRMED = (
    "Each group was found in one half of the {units} and confirmed in the other, which gives its adjusted p. "
    "The figures are from all of its cases, so they may overstate the gap."
)


@dataclass(frozen=True, eq=False)
class WeakSpot:
    conditions: tuple[Condition, ...]
    rows: Array  # for each row of the cohort, whether it is in the group
    cohort: Cohort
    rest: Cohort
    p: float
    p_adjusted: float

    @property
    def name(self) -> str:
        return self.cohort.rows.in_words(*self.conditions)


@dataclass(frozen=True, eq=False)
class WeakSpots:
    spots: list[WeakSpot]
    searched: int  # columns
    skipped: dict[str, str]
    why_none: str = ""  # where there was no search

    @property
    def nbytes(self) -> int:
        return sum(m.nbytes for spot in self.spots for own in (spot.cohort, spot.rest) for m in own.models.values())


def weak_spots_of(study: Study, work: Work) -> WeakSpots | None:
    """None until they are ready. Only for a pair of tests do thresholds have a part in the search."""
    cohort, timing = study.cohort, study.setup.columns.timing
    if cohort.dataset.files.is_stored:
        return WeakSpots([], 0, {}, IN_A_PROJECT)
    if (columns := work.get(searchable, cohort, timing.columns if timing else ())) is None:
        return None
    return work.get(find_weak_spots, cohort, study.active.model, columns)


def find_weak_spots(
    progress: Progress, cohort: Cohort, model: Model, columns: Searchable, deepest: int = DEEPEST
) -> WeakSpots:
    sample = cohort.sample
    if not columns.columns:
        return WeakSpots([], 0, columns.skipped, "The file has no other column to search for weak spots.")
    if isinstance(sample, BinarySample) and not sample.has_both_classes:
        return WeakSpots([], 0, {}, phrase("A search for weak spots needs cases of both classes."))
    losses = losses_of(sample, model.predictions, model.column.lower_is_positive)
    mistakes = None if losses.strata > 1 else _mistakes(sample.truth, model.predictions)
    spots = []
    for path, p, p_adjusted in search(progress, losses, columns.columns, deepest):
        rows = rows_of(columns.columns, path)
        if mistakes is not None:
            inside, outside = (np.average(mistakes, weights=losses.mass * side) for side in (rows, ~rows))
            if inside <= outside:  # it does badly only for such easy cases, and the figures would not show that
                continue
        own, rest = (cohort.take(np.flatnonzero(side)) for side in (rows, ~rows))
        for one in (*own.models.values(), *rest.models.values()):
            progress(1.0)
            one.prepare()
        conditions = tuple(columns.conditions[column][at] for column, at in path)
        spots.append(WeakSpot(conditions, rows, own, rest, p, p_adjusted))
    return WeakSpots(spots, len(columns.columns), columns.skipped)


def _mistakes(truth: Array, predictions: Array) -> Array:
    return np.asarray(np.abs(predictions - truth) if truth.dtype.kind == "f" else predictions != truth)


def searched_metric(study: Study) -> Metric:
    """The one that the loss of the search stands for."""
    if isinstance(study.cohort.sample, BinarySample):
        key = "balanced_accuracy" if study.active.model.column.predicts_labels else "roc_auc"
    else:
        key = "mae" if study.cohort.sample.truth.dtype.kind == "f" else "accuracy"
    return study.task.metrics.get(key, study.main_metrics[0])


def _both_sides(study: Study, spot: WeakSpot, work: Work) -> list[Result]:
    sides = study.within(spot.cohort), study.within(spot.rest)
    return [own.estimate(own.active, searched_metric(study), work) for own in sides]


def weak_spot_summary(study: Study, work: Work) -> tuple[list[Result], list[str]]:
    """The results and the sentences, where a search was asked for."""
    if not study.setup.weak_spots or (found := weak_spots_of(study, work)) is None:
        return [], []
    sentences = (_sentence(study, spot, work) for spot in found.spots)
    return _results(study, found, work), [finding(study, found), *sentences, *search_notes(study, found)]


def _results(study: Study, found: WeakSpots, work: Work) -> list[Result]:
    """The value is the group's figure minus the rest's."""
    results = []
    for spot in found.spots:
        own, rest = _both_sides(study, spot, work)
        gap = None if own.value is None or rest.value is None else own.value - rest.value
        results.append(
            Result(
                study.active.name,
                WEAK_SPOT,
                gap,
                p=spot.p,
                p_adjusted=spot.p_adjusted,
                group=" and ".join(condition.text for condition in spot.conditions),
                reason=PICKED if gap is not None else (own.reason or rest.reason),
                origin=f"{searched_metric(study).short} minus the rest's, on all rows; "
                "p from the half that did not find the group",
            )
        )
    return results


def _sentence(study: Study, spot: WeakSpot, work: Work) -> str:
    metric = searched_metric(study)
    own, rest = (value_text(metric, one, 0) for one in _both_sides(study, spot, work))
    return (
        f"Where {spot.name} ({counted(spot.cohort.sample.n, study.words('case'))}), {metric.in_sentence} is {own}, "
        f"against {rest} in the other {spot.rest.sample.n:,} (adjusted p: {p_value(spot.p_adjusted)})."
    )


def finding(study: Study, found: WeakSpots) -> str:
    if found.why_none:
        return study.words.of(found.why_none)
    search = f"A search of {counted(found.searched, 'column')}"
    if not found.spots:
        limits = NOT_RULED_OUT + SHIFTS if isinstance(study.cohort.sample, BinarySample) else NOT_RULED_OUT
        return f"{search} confirmed no group in which {study.active.name} does worse than in the rest. {limits}"
    return f"{search} confirmed {counted(len(found.spots), 'group')} in which {study.active.name} does worse."


def search_notes(study: Study, found: WeakSpots) -> list[str]:
    units = "cases" if study.cohort.sample.cluster is None else "IDs"
    notes = [study.words(HOW_CONFIRMED.format(units=units))] if found.spots else []
    by_cause: dict[str, list[str]] = {}
    for name, cause in found.skipped.items():
        by_cause.setdefault(cause, []).append(name)
    skipped = "; ".join(f"{listed(names, most=8)} ({study.words.of(cause)})" for cause, names in by_cause.items())
    return [*notes, f"Not searched: {skipped}."] if skipped else notes


def search_method() -> str:
    return phrase(
        "Other columns were searched, alone and in twos and threes, for groups with a high loss among cases of the "
        "same true outcome. Groups found in either random half of the data were tested in turn in the other half, "
        f"one-sided, until the first failure, at a level of {LEVEL:.0%} in all."
    )
