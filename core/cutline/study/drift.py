"""New data without an outcome: what the models answer there, and how far their predictions have moved."""

from typing import Any, NamedTuple

import numpy as np

from cutline.data.unlabelled import Unlabelled
from cutline.inference import subjects as inference
from cutline.inference.result import Reason, Result
from cutline.metrics.without_outcome import SHIFT
from cutline.progress import Progress
from cutline.remembering import remembered
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.shift import Binned
from cutline.statistics.tally import Array
from cutline.study.both_sets import Change, set_difference
from cutline.study.study import Study, Tendency
from cutline.study.wording import p_phrase, shift_size, with_interval
from cutline.text import counted, level
from cutline.vocabulary import phrase
from cutline.work import Work

ONE_VALUE = Reason("every prediction is the same, so no shift could show")
ONLY_TESTED = Reason("it is tested against what chance alone would give")
IN_A_RANGE = Reason(phrase("some scores are only given as a range, which holds the threshold"))


class Drift(NamedTuple):
    """Of one model."""

    changes: list[Change]
    shift: Result


@remembered
def without_outcome(sample: Sample) -> Sample:
    """Censoring plays no part. Reweighing does, as cases without an outcome cannot have been sampled by it."""
    is_reweighed = isinstance(sample, BinarySample) and sample.is_reweighed
    weight = sample.weight if is_reweighed else sample.sampling_weight
    return Sample(np.zeros(sample.rows), sample.frequency, weight, sample.cluster)


class _Judged:
    """A study as the argument of a piece, which stays the same while the subject does."""

    def __init__(self, study: Study, subject: Any) -> None:
        self.study, self.subject = study, subject

    def __hash__(self) -> int:
        return hash(self.subject)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Judged) and self.subject == other.subject


def _tendencies(progress: Progress, judged: _Judged, new: Unlabelled) -> list[tuple[Tendency, Tendency]]:
    study, subject = judged.study, judged.subject
    first = study.tendencies(subject, subject.model.predictions, without_outcome(subject.sample))
    later = subject.model.predictions_among(new.predictions)
    pairs = list(zip(first, study.tendencies(subject, later, new.sample), strict=True))
    for own in (tendency.subject for pair in pairs for tendency in pair):
        _ = own.known_matrix  # a pass over the rows
    return pairs


def _shift(progress: Progress, model: Any, new: Unlabelled, are_classes: bool) -> Result:
    binned = Binned.of(model.predictions, without_outcome(model.sample), are_classes)
    found = Result(model.name, SHIFT.key)
    if (shift := binned.shift(model.predictions_among(new.predictions), new.sample)) is None:
        return found._replace(reason=ONE_VALUE)
    return found._replace(value=shift.value, p=shift.p, reason=ONLY_TESTED)


class Histograms(NamedTuple):
    edges: Array  # on a log scale, powers of ten
    shares: Array  # shape (2, bars): of the first set, and of the new data
    beyond: int  # cases outside the edges
    is_log: bool


def histograms(progress: Progress, model: Any, new: Unlabelled) -> Histograms:
    """Without the few far outliers that would squash the rest, and on a log scale where most would crowd near 0."""
    sets = (model.predictions, without_outcome(model.sample)), (model.predictions_among(new.predictions), new.sample)
    finite = (own[np.isfinite(own)].astype(float).clip(-1e150, 1e150) for own, _ in sets)
    marks = np.array(
        [np.quantile(own, [0.002, 0.5, 0.998], method="nearest") for own in finite if len(own)] or [np.zeros(3)]
    )
    low, middle, high = marks.min(), marks[0, 1], marks.max()
    if is_log := bool(low > 0 and middle - low < (high - low) / 10):
        low, high = np.log10([low, high])
    bars = int(np.clip(min(sample.n for _, sample in sets) ** 0.5, 10, 40))
    room = max(high - low, 1e-6 * abs(high)) / 100 or 0.5
    edges = np.linspace(low - room, high + room, bars + 1)
    cuts = 10**edges if is_log else edges
    shares = [
        np.histogram(own.clip(*cuts[[0, -1]]), cuts, weights=sample.mass)[0] / sample.total for own, sample in sets
    ]
    beyond = sum(
        sample.n - int(np.histogram(own, cuts[[0, -1]], weights=sample.frequency)[0][0]) for own, sample in sets
    )
    return Histograms(edges, np.array(shares), beyond, is_log)


def _may_be_on_either_side(subject: Any, new: Unlabelled) -> bool:
    """Some case is given as a range such as <10 that holds the subject's threshold, if it has one."""
    if parts := getattr(subject, "parts", ()):
        return any(_may_be_on_either_side(part, new) for part in parts)
    if (threshold := getattr(subject, "value", None)) is None or (bounds := new.bounds[subject.name]) is None:
        return bool(getattr(subject, "unknown", ""))
    scores: Array = new.predictions[subject.name]
    return bool(
        subject.unknown
        or (threshold > 0 and (scores[bounds < 0] >= threshold).any())
        or (scores[bounds > 0] < threshold).any()
    )


def drifts(study: Study, new: Unlabelled, work: Work) -> dict[str, Drift] | None:
    """For each shown model; None until they are ready."""
    method, subjects = study.setup.method, list(study.subjects.values())
    pairs = [work.get(_tendencies, _Judged(study, subject), new) for subject in subjects]
    shifts = [work.get(_shift, subject.model, new, study.predicts_classes(subject)) for subject in subjects]
    if None in pairs or None in shifts:
        return None

    def change(subject: Any, first: Tendency, second: Tendency) -> Change:
        metric = first.metric
        results = [inference.result(one.subject, metric, method, work) for one in (first, second)]
        results.append(set_difference(first.subject, second.subject, study.cohort.rows, new.rows, metric, method, work))
        if _may_be_on_either_side(subject, new):
            results = [Result(one.model, one.metric, versus=one.versus, reason=IN_A_RANGE) for one in results]
        before, after, difference = (one._replace(of_class=first.of_class) for one in results)
        return Change(metric, first.subject, second.subject, before, after, difference)

    changes = [[change(subject, *pair) for pair in own or ()] for subject, own in zip(subjects, pairs, strict=True)]
    adjusted = iter(inference.with_holm([one.difference for own in changes for one in own]))
    return {
        subject.name: Drift([one._replace(difference=next(adjusted)) for one in own], shift)
        for subject, own, shift in zip(subjects, changes, inference.with_holm([*filter(None, shifts)]), strict=True)
    }


def drift_results(found: dict[str, Drift]) -> list[Result]:
    return [
        result
        for drift in found.values()
        for result in (*(own for one in drift.changes for own in (one.after, one.difference)), drift.shift)
    ]


def drift_sentence(study: Study, name: str, drift: Drift, new: Unlabelled) -> str:
    method, sentences = study.setup.method, []
    most_moved = max(drift.changes, key=lambda one: abs(one.difference.value or 0))
    metric = most_moved.metric
    if most_moved.before.value is not None and most_moved.after.value is not None:
        what = study.words(metric.in_sentence)
        if of_class := most_moved.after.of_class:
            what += f' as "{of_class}"'
        there = with_interval(metric, most_moved.after, 0, f"{level(method.confidence)} interval")
        sentences.append(
            f"For {name}, the {what} among the {counted(new.sample.n, study.words('new case'))} is {there}, "
            f"against {metric.show(most_moved.before.value, 0)} in the first set."
        )
    if (shift := drift.shift).value is not None and shift.p_adjusted is not None:
        figures = f"PSI {SHIFT.show(shift.value, 0)}, {p_phrase(shift.p_adjusted)}"
        sentences.append(
            f"Its predictions show a {shift_size(shift.value)} shift ({figures})."
            if shift.is_significant(method.confidence)
            else f"Its predictions show no clear shift ({figures})."
        )
    return " ".join(sentences)
