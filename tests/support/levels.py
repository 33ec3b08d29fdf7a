"""Cutline's intervals and tests in many studies drawn from a scenario, held against its truths."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.stats import norm

from cutline.data.cohort import Model
from cutline.errors import CutlineError
from cutline.inference.result import FEW_DECIDE
from cutline.inference.subjects import differences, result
from cutline.metrics.binary import METRICS
from cutline.metrics.follow_up import CONCORDANCES
from cutline.metrics.goals import GOALS, YOUDEN, Rule
from cutline.metrics.method import Method
from cutline.metrics.multiclass import CLASS_METRICS, MULTICLASS_METRICS
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Link, Origin, Threshold
from cutline.statistics.follow_up import FollowUp
from cutline.statistics.ranking import PartialRange
from cutline.statistics.sample import BinarySample, Sample
from cutline.tasks.binary.choosing import choose
from cutline.tasks.binary.cuts import own_cut, resolve_cuts
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.multiclass.model import MulticlassModel
from cutline.work import Work
from support.scenarios import Binary, Draw, Scenario
from support.truths import BETA, ELSEWHERE, MOST_FPR, truths

SEED = 1
METHOD = Method(beta=BETA, prevalence=ELSEWHERE, partial=PartialRange("specificity", 1 - MOST_FPR))
Z = norm.isf(0.025)


class Tallies(defaultdict):
    """For a measure and a metric, what each study gave. A study in which it is undefined gives nothing."""

    def __init__(self) -> None:
        super().__init__(list)

    def means(self, measure: str) -> dict[str, float]:
        return {key: float(np.mean(found)) for (own, key), found in self.items() if own == measure}


def _binary_models(scenario: Binary, draw: Draw) -> dict[str, BinaryModel]:
    sample, as_labels = BinarySample(draw.truth, None, draw.weight, draw.ids), scenario.as_labels
    if draw.time is not None:
        sample = FollowUp(draw.ending, None, draw.weight, draw.ids, time=draw.time).at(1)
    if scenario.is_reweighed:
        sample = replace(sample, weight=None).reweighed(scenario.prevalence)
    return {
        name: BinaryModel(ModelColumn(name, predicts_labels=as_labels), sample, getattr(draw, name)) for name in "ab"
    }


def subjects_of(scenario: Scenario, draw: Draw) -> dict:
    """For the name of each truth: the metric, and the two things that it judges."""
    if isinstance(scenario, Binary):
        threshold = Threshold(scenario.prevalence, Origin.ADVANCE)
        cuts = [own_cut(model, threshold) for model in _binary_models(scenario, draw).values()]
        return {key: (metric, *cuts) for key, metric in (METRICS | CONCORDANCES).items()}
    sample = Sample(draw.truth, None, draw.weight, draw.ids)
    if scenario.task == "regression":
        models = [Model(ModelColumn(name), sample, getattr(draw, name)) for name in "ab"]
        return {key: (metric, *models) for key, metric in REGRESSION_METRICS.items()}
    classes = tuple(map(str, range(draw.a.shape[1])))
    models = [
        MulticlassModel(ModelColumn(name), sample, chances.argmax(axis=1), classes, True, tuple(chances.T), True)
        for name, chances in (("a", draw.a), ("b", draw.b))
    ]
    lasts = [model.each_class[-1] for model in models]
    of_class = {f"{key} of a class": (metric, *lasts) for key, metric in CLASS_METRICS.items()}
    return {key: (metric, *models) for key, metric in MULTICLASS_METRICS.items()} | of_class


def _holds(found, true: float) -> bool:
    return found.low - 1e-12 <= true <= (math.inf if found.high is None else found.high + 1e-12)


def simulate(scenario: Scenario, studies: int, only: tuple[str, ...] = (), seed: int = SEED) -> Tallies:
    (values, gaps), tallies = truths(scenario), Tallies()
    for study in range(studies):
        draw, work = scenario.draw(np.random.default_rng([seed, study])), Work()
        subjects = subjects_of(scenario, draw)
        for key in only or scenario.only or values:
            metric, a, b = subjects[key]
            if (found := result(a, metric, METHOD, work)).low is not None:
                tallies["coverage", key].append(_holds(found, values[key]))
                tallies["covered or warned", key].append(_holds(found, values[key]) or found.reason == FEW_DECIDE)
                tallies["warned", key].append(found.reason == FEW_DECIDE)
                if found.high is not None:
                    tallies["width", key].append(found.high - found.low)
                if usual := _usual_interval(key, scenario, draw):
                    tallies["usual width", key].append(usual[1] - usual[0])
                    tallies["usual coverage", key].append(usual[0] <= values[key] <= usual[1])
            if metric.better or key == "bias":
                _count_difference(tallies, key, differences(a, [b], metric, METHOD, work)[0], gaps[key])
    return tallies


def _count_difference(tallies: Tallies, key: str, found, true: float | None) -> None:
    if found.p is None:
        return
    tallies["false positives" if true == 0 else "power", key].append(found.p < 0.05)
    tallies["disagreements", key].append(found.excludes(0) != (found.p < 0.05))
    if true is not None:
        tallies["coverage of differences", key].append(_holds(found, true))


def _usual_interval(key: str, scenario: Scenario, draw: Draw) -> tuple[float, float] | None:
    """Plain DeLong's and Wilson's, which take all rows as independent."""
    if type(scenario) is not Binary or scenario.weights or key not in ("roc_auc", "sensitivity"):
        return None
    positives, negatives = np.sort(draw.a[draw.truth]), np.sort(draw.a[~draw.truth])
    if key == "sensitivity":
        n, share = len(positives), np.mean(positives >= scenario.prevalence)
        centre, margin = share + Z**2 / (2 * n), Z * math.sqrt(share * (1 - share) / n + (Z / (2 * n)) ** 2)
        return (centre - margin) / (1 + Z**2 / n), (centre + margin) / (1 + Z**2 / n)
    below = [
        (others.searchsorted(own) + others.searchsorted(own, "right")) / (2 * len(others))
        for own, others in ((positives, negatives), (negatives, positives))
    ]
    area, margin = below[0].mean(), Z * math.sqrt(sum(own.var(ddof=1) / len(own) for own in below))
    return max(area - margin, 0), min(area + margin, 1)


def simulate_choosing(scenario: Binary, link: Link, studies: int, seed: int = SEED) -> Tallies:
    """Differences where each model is at Youden's optimum, or b is linked to a at a's fixed threshold."""
    tallies, method = Tallies(), replace(METHOD, resamples=200)
    given = dict.fromkeys("ab", YOUDEN) if link is Link.OWN else {"a": Threshold(scenario.prevalence, Origin.ADVANCE)}
    for study in range(studies):
        models, work = _binary_models(scenario, scenario.draw(np.random.default_rng([seed, study]))), Work()
        cuts = resolve_cuts(models, given, link, "a")
        for key in ("sensitivity", "specificity", "youden", "f1"):
            (found,) = differences(cuts["a"], [cuts["b"]], METRICS[key], replace(method, seed=study), work)
            _count_difference(tallies, key, found, 0 if scenario.weaker == 1 else None)
    return tallies


def simulate_assuring(scenario: Binary, target: float, studies: int, seed: int = SEED) -> tuple[float, float]:
    """The shares of the studies in which the assured rule is refused, and in which its threshold misses the target."""
    population = replace(scenario, weights="").draw(np.random.default_rng(2**40), 200_000)
    positives, refused, missed = population.a[population.truth], 0, 0
    for study in range(studies):
        model = _binary_models(scenario, scenario.draw(np.random.default_rng([seed, study])))["a"]
        try:
            missed += np.mean(positives >= choose(model, Rule(GOALS["assured-sensitivity"], target)).threshold) < target
        except CutlineError:
            refused += 1
    return refused / studies, missed / studies
