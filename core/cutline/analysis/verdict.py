"""One sentence on which model is better, and a note where ROC curves cross."""

import numpy as np

from cutline.analysis import resampling
from cutline.analysis.analysis import Analysis
from cutline.analysis.differences import EXPLORATORY
from cutline.analysis.model import Model
from cutline.analysis.notes import Note
from cutline.analysis.results import Result
from cutline.analysis.wording import interval_text, value_text
from cutline.metrics.definition import Method, Metric
from cutline.statistics.ranking import sensitivity_at, sensitivity_margins
from cutline.text import level, listed, p_value, percent

CROSSING_GAP = 0.02  # each curve must lead by this much sensitivity somewhere
CROSSING_Z = 2.58  # and by this many standard errors: more than for one test, as the whole curve is searched


def is_significant(result: Result, method: Method) -> bool:
    return result.p_adjusted is not None and result.p_adjusted < round(1 - method.confidence, 12)


def verdict(metric: Metric, family: list[Result], n: int, method: Method, interval: str = "") -> str:
    """`family` holds each model's difference from the reference in one metric."""
    reference, subject = family[0].versus, f"On {metric.in_sentence}"
    if any(result.pending for result in family):
        return f"{subject}, the comparison with {reference} is being worked out…"
    tested = [result for result in family if result.p_adjusted is not None]
    if not tested:
        if any(result.reason == EXPLORATORY for result in family):
            return f"{subject} there is no verdict: with a threshold picked from these cases, it is exploratory."
        return f"{subject} there is no verdict: {family[0].reason}."

    def names(direction: int) -> list[str]:
        return [result.model for result in tested if _side(result, method) * metric.better == direction]

    clauses = [
        f"{_named(models, 'and')} {'does' if len(models) == 1 else 'do'} {word} than {reference}"
        for models, word in ((names(1), "better"), (names(-1), "worse"))
        if models
    ]
    if undecided := names(0):
        clauses.append(f"these data cannot tell {_named(undecided, 'or')} apart from {reference}")
    if untested := [result.model for result in family if result.p_adjusted is None]:
        clauses.append(f"{listed(untested, quote=False)} could not be tested")
    evidence = _evidence(metric, tested, n, method, interval or f"{level(method.confidence)} interval")
    return f"{subject}, {'; '.join(clauses)} ({evidence})."


def _side(result: Result, method: Method) -> int:
    """1 or -1 for a difference that is clearly above or below zero."""
    if not (result.value and is_significant(result, method)):
        return 0
    side = 1 if result.value > 0 else -1
    # Thresholds that are set again in each resample can put the resamples, and so the test, on the other side.
    far_end = result.high if side > 0 else result.low
    return 0 if far_end is not None and far_end * side < 0 else side


def _named(models: list[str], last: str) -> str:
    """Too many long names bury the verdict; the table of differences has them all."""
    names = listed(models, quote=False, last=last)
    return names if len(models) < 3 or len(names) <= 100 else f"{len(models)} of the models"


def _evidence(metric: Metric, tested: list[Result], n: int, method: Method, interval: str) -> str:
    def excludes_zero(result: Result) -> bool:
        return result.low is not None and result.high is not None and (result.low > 0 or result.high < 0)

    if len(tested) > 1:
        lost = [result.model for result in tested if excludes_zero(result) and not is_significant(result, method)]
        caveat = f"; before it, the interval for {listed(lost, quote=False)} excludes zero" if lost else ""
        return f"with Holm's adjustment for {len(tested)} comparisons{caveat}"
    (result,) = tested
    assert result.p_adjusted is not None
    facts = [f"difference {value_text(metric, result, n)}"]
    if result.low is not None:
        facts.append(f"{interval} {interval_text(metric, result, n)}")
    facts.append(f"p = {p_value(result.p_adjusted)}".replace("= <", "< "))
    disagree = result.low is not None and excludes_zero(result) != is_significant(result, method)
    return ", ".join(facts) + ("; test and interval disagree, and the test decides" if disagree else "")


def crossing_notes(analysis: Analysis) -> list[Note]:
    """Only where each curve leads somewhere by more than chance would give."""
    reference, cases = analysis.reference.model, analysis.cohort.cases
    others = [model for model in analysis.models.values() if model.has_scores and model is not reference]
    if not (others and reference.has_scores and cases.has_both_classes) or resampling.why_too_few_ids(cases):
        return []
    fpr, sizes = np.linspace(0, 1, 501), resampling.ids_by_class(cases)

    def clearest_lead(first: Model, second: Model) -> str | None:
        """The specificity at which the first is most clearly ahead."""
        lead = sensitivity_at(first.sweep.tally, fpr) - sensitivity_at(second.sweep.tally, fpr)
        below, _ = sensitivity_margins(first.sweep.tally, fpr, *sizes, CROSSING_Z)
        _, above = sensitivity_margins(second.sweep.tally, fpr, *sizes, CROSSING_Z)
        spare = lead - np.maximum(np.hypot(below, above), CROSSING_GAP)
        return percent(1 - fpr[spare.argmax()], 0) if spare.max() > 0 else None

    return [
        Note(
            f"The ROC curves of {model.name} and {reference.name} cross, so the better one depends on the threshold: "
            f"{model.name} finds more near {ahead} specificity, {reference.name} near {behind}."
        )
        for model in others
        if (ahead := clearest_lead(model, reference)) and (behind := clearest_lead(reference, model))
    ]
