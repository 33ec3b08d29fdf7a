"""How new data differ from the first set: each metric's difference with its test, and the verdict."""

from typing import Any, NamedTuple

import pyarrow as pa

from cutline.data.rows import KeptRows
from cutline.inference.between import People, Side, between
from cutline.inference.result import Reason, Result
from cutline.inference.subjects import Subject, with_holm
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.reading.ids import number_ids
from cutline.study.study import Study
from cutline.study.wording import interval_text, p_phrase, value_text, with_interval
from cutline.text import level
from cutline.vocabulary import phrase
from cutline.work import Work

FIRST_SET = "first set"
FLATTERED = Reason(
    phrase("exploratory: the threshold was chosen on the first set, which flatters it there"), "exploratory"
)


class Change(NamedTuple):
    """One metric of one model, in the first set and in the new data."""

    metric: Metric
    first: Subject
    second: Subject
    before: Result
    after: Result
    difference: Result


def _people(progress: Progress, first: KeptRows, second: KeptRows) -> tuple[People, People] | tuple[None, None]:
    """One ID is taken for one person in both sets."""
    if (ours := first.ids) is None or (theirs := second.ids) is None:
        return None, None
    chunks = [chunk.cast(pa.large_string()) for ids in (ours, theirs) for chunk in ids.chunks]
    numbers = number_ids(pa.chunked_array(chunks))
    return People(numbers[: len(ours)]), People(numbers[len(ours) :])


def set_difference(
    first: Subject, second: Subject, rows: KeptRows, new_rows: KeptRows, metric: Metric, method: Method, work: Work
) -> Result:
    """The second less the first."""
    found = second.blank(metric)._replace(versus=FIRST_SET)
    if (people := work.get_for(first.sample.rows + second.sample.rows, _people, rows, new_rows)) is None:
        return found._replace(pending=True)
    sides = Side("the first set", first, people[0]), Side("the new data", second, people[1])
    return between(*sides, metric, method, work)._replace(versus=FIRST_SET, group=None)


def set_differences(study: Study, new: Study, metric: Metric, work: Work) -> list[Result]:
    """One for each shown model, with Holm's adjustment across them."""

    def difference(subject: Any) -> Result:
        sets = subject, new.subjects[subject.name], study.cohort.rows, new.cohort.rows
        found = set_difference(*sets, metric, study.setup.method, work)
        is_flattered = found.p is not None and study.owes_to_these_data(subject, metric)
        return found._replace(p=None, reason=FLATTERED) if is_flattered else found

    return with_holm(list(map(difference, study.subjects.values())))


def changes(study: Study, new: Study, metric: Metric, work: Work) -> list[Change]:
    pairs = ((subject, new.subjects[name]) for name, subject in study.subjects.items())
    return [
        Change(metric, first, second, study.result(first, metric, work), new.result(second, metric, work), difference)
        for (first, second), difference in zip(pairs, set_differences(study, new, metric, work), strict=True)
    ]


def compared_metrics(study: Study) -> list[Metric]:
    """The few that the sets are compared on where there is no room for all."""
    calibration = [metric for metric in study.calibration_metrics if metric.key == "observed_expected"]
    return list(dict.fromkeys([*study.main_metrics, study.ranking_metric, *calibration]))


def _judged_on(study: Study, new: Study, name: str) -> list[Metric]:
    """The first main metric and the one that ranks the models, or else the first that can be tested.

    The results have no part in choosing them.
    """
    first, second = study.subjects[name], new.subjects[name]
    candidates = (own for own in (study.ranking_metric, *study.main_metrics) if own.better)
    usable = [own for own in candidates if not (first.lacks(own) or second.lacks(own))]
    unflattered = [own for own in usable if not study.owes_to_these_data(first, own)]
    leading = [own for own in dict.fromkeys([study.main_metrics[0], study.ranking_metric]) if own in unflattered]
    return leading or (unflattered or usable or study.main_metrics)[:1]


def set_verdict(study: Study, new: Study, name: str, work: Work) -> str:
    """Empty until it is ready."""
    metrics, at = _judged_on(study, new, name), list(study.subjects).index(name)
    found = [changes(study, new, metric, work)[at] for metric in metrics]
    if any(change.difference.pending for change in found):
        return ""
    known = [change for change in found if change.difference.value is not None]
    return " ".join(_verdict(study, change, is_alone=len(known) == 1) for change in known)


def _verdict(study: Study, change: Change, is_alone: bool) -> str:
    """One of two starts with its metric, as they may disagree."""
    metric, found, name, n = change.metric, change.difference, change.first.name, change.first.sample.n
    confidence, what = study.setup.method.confidence, study.words(metric.in_sentence)
    before, after = (value_text(metric, own, n) for own in (change.before, change.after))
    figures = f"is {after}, against {before} in the first set"
    if found.p_adjusted is None:
        why = study.words.of(found.reason)
        return f"For {name} the sets cannot be tested, because {why}. On the new data {what} {figures}."
    adjusted = "Holm's " if found.p_adjusted != found.p else ""
    test = f"{value_text(metric, found, n)}, {level(confidence)} interval {interval_text(metric, found, n)}"
    test += f", {adjusted}{p_phrase(found.p_adjusted)}"
    if found.value and found.is_significant(confidence):
        finding = f"does {'better' if found.value * metric.better > 0 else 'worse'} on the new data"
    else:
        finding = "shows no clear change on the new data, which does not rule one out"
    if is_alone:
        return f"{name} {finding}: {what} {figures} ({test})."
    return f"On {what}, {name} {finding}: it {figures} ({test})."


def validation_sentence(study: Study, new: Study, work: Work) -> str:
    """The verdict on the active model, and its other figures on both sets."""
    verdict, sentences = set_verdict(study, new, study.active.name, work), []
    name = f"{level(study.setup.method.confidence)} interval"
    in_the_verdict = _judged_on(study, new, study.active.name) if verdict else []
    for metric in (own for own in study.carried_metrics if own not in in_the_verdict):
        old, there = study.estimate(study.active, metric, work), new.result(new.active, metric, work)
        if old.value is not None and there.value is not None:
            sentences.append(
                f"{study.words(f'On the new cases {metric.in_sentence}')} is {with_interval(metric, there, 0, name)}, "
                f"against {metric.show(old.value, 0)} in the first set."
            )
    if any(study.owes_to_these_data(study.active, metric) for metric in study.carried_metrics):
        sentences.append(
            study.words("The threshold was chosen on the first set, so some drop at it is to be expected.")
        )
    return "\n\n".join(filter(None, [verdict, " ".join(sentences)]))
