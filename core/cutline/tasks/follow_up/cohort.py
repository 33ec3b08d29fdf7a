"""The cases and models of follow-up, at a horizon."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from cutline.data.rows import MISSING, NEITHER, RowFilter
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.questions import Answer, Ruling
from cutline.reading.days import Dates
from cutline.reading.labels import matching
from cutline.reading.times import is_named_for_censoring
from cutline.setup.columns import DAYS_IN, Columns, ModelColumn, Timing
from cutline.setup.setup import Setup
from cutline.statistics.decimals import widened
from cutline.statistics.follow_up import CENSORED, COMPETING, EVENT, AtHorizon, FollowUp
from cutline.statistics.tally import Array
from cutline.tasks.binary.classes import NEGATIVE, POSITIVE, Classes, resolve_classes
from cutline.tasks.binary.cohort import BinaryCohort, model_of, occurring_labels, scores_of
from cutline.text import counted, exact, listed, percent
from cutline.vocabulary import joined, phrase

FEW_FOLLOWED, SMALL_SHARE = 15, 0.1


@dataclass(frozen=True, eq=False, kw_only=True)
class FollowUpCohort(BinaryCohort):
    sample: AtHorizon
    timing: Timing

    @property
    def horizon(self) -> float:
        return self.sample.horizon

    @property
    def as_read(self) -> "FollowUpCohort":
        """At the horizon that the models predict for."""
        return cast(FollowUpCohort, super().as_read)

    def at(self, horizon: float) -> "FollowUpCohort":
        """Refuses one past all follow-up. It sorts nothing again."""

        def make() -> FollowUpCohort:
            assert self.timing.horizon is not None
            sample = _at(self.sample.follow_up, horizon, self.timing)
            own_horizon = self.timing.moment(self.timing.horizon)
            models = {name: model.on(sample, own_horizon) for name, model in self.models.items()}
            classes = replace(self.classes, by_when=self.timing.moment(horizon))
            return replace(self, sample=sample, models=models, classes=classes)

        return self if horizon == self.horizon else self.remade(horizon, make)

    def job(self, verb_ending: str) -> str:
        event = f'"{self.classes.outcome}" is {self.classes.positives_text} by {self.classes.by_when}'
        return joined(" ", [phrase(f"find{verb_ending} the cases"), f"where {event}: {self._share()}"])

    def _share(self, noun: str = "") -> str:
        sample = self.sample
        return f"{sample.positives:,} of {sample.n:,}{noun}, and {sample.censored:,} censored earlier"

    @property
    def weighting(self) -> str:
        if self.sample.why_unknown:
            return ""
        size = f"; effective size {self.sample.effective_n:,.0f}" if self.rows.weight else ""
        return f" (risk {percent(self.sample.prevalence)}{size})"

    @property
    def measures(self) -> dict[str, Array]:
        time, timing = self.sample.follow_up.time, self.timing
        times = {f"Followed ({timing.unit_name})": time.round(3)} if timing.start else {timing.time: time}
        return times | super().measures

    @property
    def strata(self) -> dict[str, Array]:
        assert self.sample.is_censored is not None
        return super().strata | {"censored before the horizon": self.sample.is_censored}

    def fitting(self, setup: Setup) -> Setup:
        is_out_of_reach = setup.horizon is not None and setup.horizon > self.sample.follow_up.times[-1]
        return replace(setup, horizon=None) if is_out_of_reach or setup.horizon == self.timing.horizon else setup

    def notes(self) -> list[Note]:
        sample, notes = self.sample, []
        if sample.censored:
            count = "counts" if sample.censored == 1 else "count"
            text = (
                f"{counted(sample.censored, 'case')} censored before {{when}} {count} through the weights of the "
                "others. That assumes that censoring is independent of the scores."
            )
            notes.append(Note(phrase(text, when=self.classes.by_when)))
            followed = sample.still_followed
            if followed < FEW_FOLLOWED or sample.follow_up.uncensored[self._last_step] < SMALL_SHARE:
                are, they_stand = ("is", "it stands") if followed == 1 else ("are", "they stand")
                text = f"Only {counted(followed, 'case')} of {sample.n:,} {are} still followed at {{when}}, and "
                text += f"{they_stand} for many. An earlier horizon is firmer."
                notes.append(Note(phrase(text, when=self.classes.by_when), warns=True))
        return [*notes, *super().notes()]

    @property
    def _last_step(self) -> int:
        return int(self.sample.follow_up.times.searchsorted(self.horizon))


def _at(follow_up: FollowUp, horizon: float, timing: Timing) -> AtHorizon:
    if horizon > (longest := float(follow_up.times[-1])):
        reach = timing.moment(float(f"{longest:.6g}"))
        cause = f'The horizon of {exact(horizon)} lies past all follow-up: the longest in "{timing.time}" is {reach}.'
        raise CutlineError(f"{cause} Is it in the same unit?", field="time")
    return follow_up.at(horizon)


def follow_up_cohort(rows: RowFilter, columns: Columns, shown: list[ModelColumn]) -> FollowUpCohort:
    dataset, timing = rows.dataset, columns.timing
    if timing is None:
        raise CutlineError(phrase("Choose the column that says how long each case was followed."), field="time")
    status = dataset.labels[columns.truth]
    classes, competing = _statuses(columns, timing, status.names, occurring_labels(rows))
    endings = {POSITIVE: EVENT, NEGATIVE: CENSORED, NEITHER: NEITHER}
    roles = [
        COMPETING if name in competing else endings[role]
        for name, role in zip(status.names, classes.roles(status.names), strict=True)
    ]
    if_missing = CENSORED if Answer(Ruling.MISSING_IS_NEGATIVE, columns.truth) in columns.answers else MISSING
    ending = rows.remove_by_label(columns.truth, status, roles, "no event, censoring or competing event", if_missing)
    rows.remove_uncounted()
    time = durations(rows, timing)
    scores = {model: scores_of(dataset, columns, model, classes, rows) for model in shown}
    rows.price_by(columns.amount, ending == EVENT)
    kept = rows.finish()
    if timing.horizon is None:
        raise CutlineError(phrase("Give the horizon: the time by which the models predict the event."), field="time")
    plain = kept.sample(ending)
    follow_up = FollowUp(
        plain.truth, plain.frequency, plain.weight, plain.cluster, amount=plain.amount, time=kept.of_kept(time)
    )
    sample, classes = _at(follow_up, timing.horizon, timing), replace(classes, by_when=timing.moment(timing.horizon))
    models = {model.name: model_of(model, sample, scores[model], kept) for model in shown}
    return FollowUpCohort(kept, sample=sample, models=models, classes=classes, timing=timing)


def _statuses(
    columns: Columns, timing: Timing, known: tuple[str, ...], occurring: list[str]
) -> tuple[Classes, list[str]]:
    """The event as the positive class and censoring as the negative one; and the labels of competing events."""
    key = matching(known)
    if absent := [name for name in timing.competing if key(name) not in map(key, known)]:
        cause = f'Column "{columns.truth}" has no label "{absent[0]}". Its labels are {listed(known)}.'
        raise CutlineError(cause, field="positive")
    competing = [name for name in known if key(name) in map(key, timing.competing)]
    events = filter(None, (columns.positive, *columns.also_positive))
    if both := [name for name in events if key(name) in map(key, competing)]:
        raise CutlineError(f'"{both[0]}" cannot be both the event and a competing one.', field="positive")
    others = [name for name in occurring if name not in competing]
    if columns.positive is None and is_named_for_censoring(columns.truth):
        cause = f'By its name, "{columns.truth}" may mark the censored cases or the events.'
        raise CutlineError(cause, "Say which label is the event, with --positive.", "positive")
    if len(others) > 2 + len(columns.also_positive) and not columns.negatives:
        raise CutlineError(
            f'Column "{columns.truth}" holds {listed(occurring)}, and Cutline does not guess what each means.',
            "Name the event with --positive, each competing event with --competing, and censoring with --negative.",
            "positive",
        )
    negatives = tuple(name for name in columns.negatives if key(name) not in map(key, competing))
    return resolve_classes(replace(columns, negatives=negatives), known, others), competing


def durations(rows: RowFilter, timing: Timing) -> Array:
    """For every row of the dataset, in the horizon's unit."""
    if timing.start is None:
        remedy = "If it holds the last date of follow-up, name the column of the first with --start."
        return widened(rows.amounts(timing.time, "a time of follow-up", "time", remedy))
    start, end = (rows.numbers(name, field="time").astype(float) for name in timing.columns)
    read = [rows.dataset.numbers[name] for name in timing.columns]
    if len({dates.are_day_numbers for dates in read if isinstance(dates, Dates)}) > 1:
        cause = f'One of "{timing.start}" and "{timing.time}" holds dates, and the other plain numbers.'
        raise CutlineError(f"{cause} Follow-up takes two dates, or a duration and no start.", field="time")
    with np.errstate(invalid="ignore"):
        days = (end - start).round(9)
    if len(wrong := np.flatnonzero(rows.kept & ~((days >= 0) & np.isfinite(days)))):
        where = listed(map(str, rows.dataset.rows[wrong]), most=5, quote=False)
        cause = f'"{timing.time}" lies before "{timing.start}" in {"row" if len(wrong) == 1 else "rows"} {where}.'
        raise CutlineError(f"{cause} Mend the dates, or empty those cells.", field="time")
    return np.asarray(days / DAYS_IN[timing.unit or "days"])
