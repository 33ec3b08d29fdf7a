"""A model through time: each period against the first, and the shift in its predictions."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from cutline.data.cohort import Cohort, Model
from cutline.data.groups import NO_VALUE, Group, Groups
from cutline.inference.between import Side, against, between
from cutline.inference.result import Reason, Result
from cutline.inference.subjects import with_holm
from cutline.metrics.definition import Metric
from cutline.metrics.without_outcome import SHIFT
from cutline.progress import Progress
from cutline.statistics.shift import Binned, Shift
from cutline.study.between_groups import Compared, grouping_named
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.study.wording import shift_size, with_interval
from cutline.text import fixed, level, listed
from cutline.work import Work

ONE_BIN = Reason("the predictions that it is measured from are all the same")


def is_by_period(study: Study) -> bool:
    return bool(study.grouping and study.grouping.period and not study.grouping.crossed)


def periods_of(study: Study, work: Work, withheld: Collection[str] = ()) -> tuple[Group, ...]:
    """In order. Empty until they are ready."""
    found = groups_of(study, work) if is_by_period(study) else None
    return tuple(own for own in (found.groups if found else ()) if own.name != NO_VALUE and own.name not in withheld)


class Trend(NamedTuple):
    """Where there are halves, their test and those of the periods each get half of the level."""

    changes: list[Result]  # of each period after the first, from the first
    halves: Result | None  # the later half of the cases, less the earlier; with three periods or more

    @property
    def all(self) -> list[Result]:
        return [*self.changes, *([self.halves] if self.halves else [])]


def trend_of(study: Study, periods: tuple[Group, ...], metric: Metric, work: Work) -> Trend:
    """Of the active model."""
    if len(periods) < 2:
        return Trend([], None)
    method, (first, *later) = study.setup.method, _sides(study, periods)
    changes = with_holm(against(first, later, metric, method, work))
    if len(periods) == 2:
        return Trend(changes, None)
    halves = Result(study.active.name, metric.key, pending=True)
    if pooled := work.get_for(study.size, _halves, study.cohort, periods):
        before, after = _sides(study, pooled.groups)
        (halves,) = with_holm([between(before, after, metric, method, work)])
    *changes, halves = (
        own if own.p_adjusted is None else own._replace(p_adjusted=min(2 * own.p_adjusted, 1.0))
        for own in (*changes, halves)
    )
    return Trend(changes, halves)


def _sides(study: Study, groups: Sequence[Group]) -> list[Side]:
    return Compared(study, groups, [study.within(own.cohort) for own in groups], groups[0]).sides(study.active.name)


def _halves(progress: Progress, cohort: Cohort, periods: tuple[Group, ...]) -> Groups:
    """Whole periods, divided by their sizes alone."""
    so_far = np.cumsum([own.cohort.sample.n for own in periods])
    at = int(np.abs(so_far[:-1] - so_far[-1] / 2).argmin()) + 1

    def pooled(run: Sequence[Group]) -> Group:
        progress(0.5)
        name = run[0].name if len(run) == 1 else f"{run[0].name} to {run[-1].name}"
        rows, cluster = np.sort(np.concatenate([own.rows for own in run])), cohort.sample.cluster
        taken = cohort.take(rows)
        for model in taken.models.values():
            model.prepare()
        return Group(name, taken, None if cluster is None else cluster[rows], rows)

    return Groups([pooled(periods[:at]), pooled(periods[at:])], [])


def trend_sentence(study: Study, trend: Trend, metric: Metric) -> str:
    """Empty until the tests are in."""
    if not trend.changes:
        return study.words("All dated cases are in one period, so nothing can be said of a change.")
    if any(own.pending for own in trend.all):
        return ""
    confidence, n, first = study.setup.method.confidence, study.cohort.sample.n, trend.changes[0].versus
    words, what = study.words, study.words(metric.in_sentence)
    if all(own.p is None for own in trend.all):
        return f"A change in {what} cannot be tested, because {words.of(trend.all[-1].reason)}."

    def way(result: Result) -> str:
        rose = (result.value or 0) > 0
        if not metric.better:
            return "higher" if rose else "lower"
        return "better" if rose == (metric.better > 0) else "worse"

    halves, sentences = trend.halves, list[str]()
    size = with_interval(metric, halves, n, f"{level(confidence)} CI") if halves and halves.p is not None else ""
    clear: dict[str, list[str]] = {}
    for own in trend.changes:
        if own.is_significant(confidence):
            clear.setdefault(way(own), []).append(str(own.group))
    for word, names in clear.items():
        when = listed(names, quote=False) if len(names) < 5 else f"{len(names)} periods from {names[0]} on"
        sentences.append(f"In {when}, {'it' if sentences else what} was clearly {word} than in {first}.")
    if halves and halves.p_adjusted is not None and halves.is_significant(confidence):
        which = words("the later half of the cases ({when}) than in the earlier", when=halves.group)
        sentences.append(f"{words(metric.short)} was {way(halves)} in {which}: a change of {size}.")
    if sentences:
        return " ".join(sentences) + ("" if clear else f" No single period differs clearly from {first}.")
    unclear = f"No change in {what} is clear, which does not show that there was none."
    if not (halves and size):
        return unclear
    return f"{unclear} {words('The later half of the cases')} ({halves.group}) differs from the earlier by {size}."


class Shifted(NamedTuple):
    result: Result  # its p is adjusted for the number of periods
    by_chance: float | None = None  # what one period stays below without a shift, at the study's level


def shifts_of(study: Study, name: str, periods: tuple[Group, ...], work: Work) -> list[Shifted]:
    """Of a model, for each period after the first."""
    if len(periods) < 2:
        return []
    blanks = [Result(name, SHIFT.key, group=own.name) for own in periods[1:]]
    shifts = work.get(_shifts, tuple(study.within(own.cohort).subjects[name].model for own in periods))
    if shifts is None:
        return [Shifted(blank._replace(pending=True)) for blank in blanks]
    confidence, results = study.setup.method.confidence, []
    limits = [shift.by_chance(confidence) if shift else None for shift in shifts]
    for blank, shift, limit in zip(blanks, shifts, limits, strict=True):
        if shift is None or limit is None:
            results.append(blank._replace(reason=ONE_BIN))
            continue
        chance = f"{level(confidence)} of such periods stay below {fixed(limit, 3)} by chance alone"
        reason = Reason(f"it has a p-value instead: against {periods[0].name}, {chance}")
        results.append(blank._replace(value=shift.value, p=shift.p, reason=reason))
    return list(map(Shifted, with_holm(results), limits))


def _shifts(progress: Progress, models: tuple[Model, ...]) -> list[Shift | None]:
    first, *later = models
    are_classes = first.column.predicts_labels or first.predictions.dtype.kind != "f"
    binned, shifts = Binned.of(first.predictions, first.sample, are_classes), []
    for done, own in enumerate(later):
        progress(done / len(later))
        shifts.append(binned.shift(own.predictions, own.sample))
    return shifts


def shift_sentence(study: Study, shifts: Sequence[Shifted], first: str) -> str:
    if not (tested := [own.result for own in shifts if own.result.p_adjusted is not None]):
        return ""
    if not (clear := [own for own in tested if own.is_significant(study.setup.method.confidence)]):
        return f"The predictions have not clearly shifted since {first}."
    most = max(clear, key=lambda own: own.value or 0)
    value = most.value or 0
    how_far = f"PSI {fixed(value, 2)}, by convention {shift_size(value)}"
    if len(clear) == 1:
        return f"In {most.group}, the predictions had shifted from those of {first} ({how_far})."
    when = f"In {len(clear)} periods from {clear[0].group} on"
    return f"{when}, the predictions had shifted from those of {first}, most in {most.group} ({how_far})."


def trend_sentences(study: Study, periods: tuple[Group, ...], metric: Metric, work: Work) -> str:
    """What happened to the active model."""
    if not periods:
        return ""
    shift = shift_sentence(study, shifts_of(study, study.active.name, periods, work), periods[0].name)
    change = trend_sentence(study, trend_of(study, periods, metric, work), metric)
    return f"{change} {shift}".strip() if change else ""


def outcome_results(study: Study, periods: Sequence[Group], work: Work) -> list[tuple[Any, Result]]:
    """`Study.outcome_measure` in each period, with what it was measured on."""
    if study.outcome_measure is None:
        return []
    whole, metric = study.outcome_measure
    subjects = [whole.kept_for(own.cohort.models[whole.name]) for own in periods]
    return [(subject, study.result(subject, metric, work)) for subject in subjects]


def period_results(study: Study, keys: Sequence[str], work: Work) -> tuple[list[Result], list[str]]:
    """The shifts, and each model's sentences. `keys` are those that were asked for; none stands for all."""
    results, sentences = list[Result](), []
    asked = [study.task.metrics[key] for key in keys if key in study.task.metrics]
    has_shifts = study.whole is None and (not keys or SHIFT.key in keys)  # a limit's question would repeat them
    for by in filter(is_by_period, study.by_grouping):
        periods, among = periods_of(by, work), grouping_named(by)
        for name in study.subjects:
            if has_shifts:
                results += [shift.result._replace(grouping=among) for shift in shifts_of(by, name, periods, work)]
            own = by.viewed(active=name)
            if asked:
                text = trend_sentence(own, trend_of(own, periods, asked[0], work), asked[0])
                sentences.append(f"{name} over time: {text}")
            elif not keys:
                sentences.append(f"{name} over time: {trend_sentences(own, periods, usual_metric(own), work)}")
    return results, sentences


def usual_metric(study: Study) -> Metric:
    """The first of the subgroups' metrics that the active model can have."""
    return next((own for own in study.group_metrics if not study.active.lacks(own)), study.group_metrics[0])
