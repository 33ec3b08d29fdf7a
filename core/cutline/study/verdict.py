"""One sentence on which model is better."""

from cutline.inference.result import EXPLORATORY, MEAN_OF_FOLDS, Result
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.study.wording import interval_text, p_phrase, places_for, value_text
from cutline.text import level, listed
from cutline.vocabulary import Vocabulary, either


def verdict(
    metric: Metric, family: list[Result], n: int, method: Method, interval: str = "", decimals: int | None = None
) -> str:
    """A phrase. `family` holds each model's difference from the reference in one metric."""
    test, model = (
        _verdict(metric, family, n, method, interval, decimals, words) for words in (Vocabulary.TEST, Vocabulary.MODEL)
    )
    return either(test=test, model=model)


def _verdict(
    metric: Metric, family: list[Result], n: int, method: Method, interval: str, decimals: int | None, words: Vocabulary
) -> str:
    reference, subject = family[0].versus, words(f"On {metric.in_sentence}")
    if family[0].group == MEAN_OF_FOLDS:
        subject += " as a mean of folds"
    if any(result.pending for result in family):
        return f"{subject}, the comparison with {reference} is being worked out…"
    tested = [result for result in family if result.p_adjusted is not None]
    if not tested:
        if any(result.reason == EXPLORATORY for result in family):
            return subject + words(" there is no verdict: with a threshold picked from these cases, it is exploratory.")
        return f"{subject} there is no verdict: {words.of(family[0].reason)}."

    def side(result: Result) -> int:
        if not (result.value and result.is_significant(method.confidence)):
            return 0
        return metric.better if result.value > 0 else -metric.better

    def names(direction: int) -> list[str]:
        return [result.model for result in tested if side(result) == direction]

    clauses = [
        f"{_named(models, 'and', words)} {'does' if len(models) == 1 else 'do'} {word} than {reference}"
        for models, word in ((names(1), "better"), (names(-1), "worse"))
        if models
    ]
    if undecided := names(0):
        clauses.append(f"these data cannot tell {_named(undecided, 'or', words)} apart from {reference}")
    untested = listed((result.model for result in family if result.p_adjusted is None), quote=False)
    evidence = _evidence(metric, tested, n, method, interval or f"{level(method.confidence)} interval", decimals)
    if family[0].group == MEAN_OF_FOLDS:
        evidence = f"corrected resampled t test, {evidence}"
    sentence = f"{subject}, {'; '.join(clauses)} ({evidence})"
    return f"{sentence}; {untested} could not be tested." if untested else f"{sentence}."


def _named(models: list[str], last: str, words: Vocabulary) -> str:
    """Too many long names bury the verdict; the table of differences has them all."""
    names = listed(models, quote=False, last=last)
    return names if len(models) < 3 or len(names) <= 100 else words(f"{len(models)} of the models")


def _evidence(metric: Metric, tested: list[Result], n: int, method: Method, interval: str, decimals: int | None) -> str:
    if len(tested) > 1:
        lost = [
            result.model for result in tested if result.excludes(0) and not result.is_significant(method.confidence)
        ]
        caveat = f"; before it, the interval for {listed(lost, quote=False)} excludes zero" if lost else ""
        return f"with Holm's adjustment for {len(tested)} comparisons{caveat}"
    (result,) = tested
    assert result.p_adjusted is not None
    places = places_for(metric, result, n, decimals)
    facts = [f"difference {value_text(metric, result, n, places)}"]
    if result.low is not None:
        facts.append(f"{interval} {interval_text(metric, result, n, places)}")
    facts.append(p_phrase(result.p_adjusted))
    return ", ".join(facts)
