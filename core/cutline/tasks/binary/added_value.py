"""What the last part of a combination adds to the others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from cutline.errors import CutlineError
from cutline.inference import subjects as inference
from cutline.inference.fitting import last_term_test
from cutline.inference.result import Reason, Result
from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric
from cutline.progress import Progress
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.logistic import logits_of, risk_of
from cutline.study.wording import with_interval
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.fitted import FittedModel, model_of_fitting
from cutline.text import level, listed, p_value
from cutline.vocabulary import Vocabulary, either
from cutline.work import Work

if TYPE_CHECKING:
    from cutline.tasks.binary.study import BinaryStudy

GAINS = "roc_auc", "brier", "net_benefit"
TEST = "likelihood_ratio_test"
# As results they have keys of their own, and no direction, so that no verdict takes them for a comparison of models.
ADDED_METRICS = {
    f"added_{key}": replace(METRICS[key], key=f"added_{key}", short=f"Change in {METRICS[key].in_sentence}", better=0)
    for key in GAINS
}
ADDED_METRICS[TEST] = Metric(
    key=TEST,
    short="Likelihood-ratio χ²",
    meaning="How much better a combination fits with its last marker than without.",
    formula="the deviance without it − the deviance with it",
    span="0 or more",
    use="To test whether a marker adds to the others.",
    limits="A better fit need not change any decision.",
    better=0,
)


class AddedValue(NamedTuple):
    sentence: str
    test: Result  # the likelihood-ratio statistic, with its p
    gains: list[Result]  # in roc_auc, brier and net_benefit. Their `versus` names the model without the last part
    is_useful: bool = False  # the test says so, and so does the Brier score on cases that did not fit it


def has_added_value(model: object) -> bool:
    """A subgroup and new data have none, as they were not fitted."""
    return isinstance(model, FittedModel) and len(model.terms) > 1 and model.was_fitted_here


class _Without(NamedTuple):
    model: FittedModel  # fitted in the same folds
    ranking: FittedModel  # a lone marker's own order, which cross-fitting would only blur, to the gain's advantage
    statistic: float
    p: float


def _without_the_last(progress: Progress, model: FittedModel) -> _Without | Reason:
    full, added = model.fitting, model.added.without_last
    try:
        smaller = model_of_fitting(progress, added, model.terms[:-1], replace(full, values=full.values[:-1]))
    except CutlineError as error:
        return Reason(either(test=Vocabulary.TEST.of(error.cause).rstrip("."), model=error.cause.rstrip(".")))
    own = smaller.fitting
    ranking = smaller
    if len(added.parts) == 1:
        ranking = replace(smaller, predictions=risk_of(logits_of(own.coefficients, own.values)))
    smaller.prepare()
    ranking.prepare()
    gain = max(smaller.fitting.deviance - full.deviance, 0)
    test = last_term_test(full.sample, full.dealt.order, full.problem, full.whole, full.mass, gain)
    return _Without(smaller, ranking, *test)


def added_value(study: "BinaryStudy", name: str, work: Work) -> AddedValue | None:
    """None until it is ready, and for a model that is no combination fitted on these cases."""
    cut, method = study.cuts[name], study.setup.method
    model = cut.model
    if not (isinstance(model, FittedModel) and has_added_value(model)):
        return None
    if (found := work.get(_without_the_last, model)) is None:
        return None
    *others, last = model.added.parts
    if isinstance(found, Reason):
        return AddedValue(
            f"What {last} adds is undefined, because {study.words.of(found)}.", Result(name, TEST, reason=found), []
        )
    smaller, ranking, statistic, p = found
    gains = []
    for key in GAINS:
        without = Cut(ranking if key == "roc_auc" else smaller, Threshold(cut.value, Origin.GIVEN))
        gains += inference.differences(without, [cut], METRICS[key], method, work)
    if any(gain.pending for gain in gains):
        return None
    fits_better = p < 1 - method.confidence
    # In small samples the test rejects a little too often, so a claim takes half of its level.
    is_useful = p < (1 - method.confidence) / 2 and (gains[GAINS.index("brier")].value or 0) < 0
    rest = listed(others, quote=False)
    if is_useful:
        finding = f"{last} adds to {rest}"
    elif fits_better:
        finding = f"There is only weak evidence that {last} adds to {rest}"
    else:
        finding = f"These data do not show that {last} adds to {rest}"
    shown = p_value(p)
    test = f"{'' if cut.sample.is_plain else 'robust '}likelihood-ratio χ² = {statistic:.2f}"
    changes = [_change(gain, cut, f"{level(method.confidence)} CI") for gain in gains if gain.value is not None]
    sentence = f"{finding} ({test}, p {shown if shown[0] in '<≤' else '= ' + shown})."
    sentence += f" It changes {listed(changes, quote=False)}."
    return AddedValue(sentence, Result(name, TEST, statistic, p=p, p_adjusted=p, versus=smaller.name), gains, is_useful)


def added_results(study: "BinaryStudy", keys: Sequence[str], work: Work) -> list[Result]:
    if ADDED_METRICS.keys().isdisjoint(keys):
        return []
    results = []
    for name in study.models:
        if value := added_value(study, name, work):
            results += [value.test, *(gain._replace(metric=f"added_{gain.metric}") for gain in value.gains)]
    return [result for result in results if result.metric in keys]


def _change(gain: Result, cut: Cut, interval: str) -> str:
    metric = METRICS[gain.metric]
    at = f" at {cut.text}" if gain.metric == "net_benefit" else ""
    return f"the {metric.in_sentence}{at} by {with_interval(metric, gain, cut.sample.n, interval)}"
