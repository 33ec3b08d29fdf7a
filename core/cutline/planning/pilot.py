"""The figures that a plan takes from data at hand."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cutline.errors import CutlineError
from cutline.inference.result import Result
from cutline.inference.spread import of_each_row
from cutline.planning import areas
from cutline.planning.design import METRICS, inputs_for
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array
from cutline.study.study import Study
from cutline.study.wording import interval_text
from cutline.text import level
from cutline.vocabulary import Vocabulary
from cutline.work import Work

PLACES = 4
TOO_WIDE = 0.2


@dataclass
class Pilot:
    names: list[str]  # the model, and the other where there is one
    cases: int
    figures: dict[str, dict[str, float]] = field(default_factory=dict)  # by metric
    intervals: dict[str, str] = field(default_factory=dict)  # by metric: of the first model's value,
    paired_intervals: dict[str, str] = field(default_factory=dict)  # and of the difference
    spread: tuple[float, float] = (1, 1)  # as in a `Design`: of the first model's AUC,
    paired_spread: tuple[float, float] = (1, 1)  # and of the difference
    is_tuned: bool = False  # a threshold was picked from these cases
    has_more_models: bool = False

    def figures_for(self, question: str, metric: str) -> dict[str, float]:
        return {name: value for name, value in self.figures[metric].items() if name in inputs_for(question, metric)}

    def spread_for(self, question: str, metric: str) -> tuple[float, float]:
        if metric != "roc_auc":
            return 1, 1
        return self.paired_spread if question == "compare" else self.spread

    def notes_for(self, question: str, metric: str, words: Vocabulary) -> list[str]:
        is_paired = question == "compare"
        names = " and ".join(self.names if is_paired else self.names[:1])
        notes = [f"The figures start from {names} in {self.cases:,} {words('cases')}."]
        if interval := (self.paired_intervals if is_paired else self.intervals).get(metric):
            notes[0] += (
                f" The observed difference is itself uncertain ({interval}): the true one may be smaller, or none. "
                "Plan for the smallest difference that would matter."
                if is_paired
                else f" The observed {METRICS[metric]} is itself uncertain ({interval}): try less hopeful values too."
            )
        if self.is_tuned and metric != "roc_auc":
            notes.append(
                words("A threshold picked from these cases flatters them. The new study must fix it in advance.")
            )
        if is_paired and self.has_more_models:
            notes.append(
                words("The plan is for these two alone: Holm's adjustment for more models would take more cases.")
            )
        return notes


def why_no_pilot(study: Study) -> str:
    """Empty where a plan can start from its data."""
    sample = study.cohort.sample
    if not isinstance(sample, BinarySample):
        return "A plan is for a yes-or-no outcome, and these data have another kind."
    features = {
        "repeated IDs": sample.cluster is not None,
        "censored follow-up": sample.censored > 0,
        "weights": sample.weight is not None,
        "cross-validation folds": bool(study.setup.columns.fold),
    }
    if feature := next((name for name, is_there in features.items() if is_there), None):
        return study.words(
            f"A plan is for independent cases that count alike, and would not hold for data with {feature}."
        )
    if min(sample.positives, sample.negatives) < 2:
        return study.words("A plan from data takes two cases of each class.")
    return ""


def undecided(study: Study, work: Work) -> str | None:
    """A model that the verdict cannot tell from the reference, if a plan can say what would."""
    if study.deciding_metric.key not in METRICS or why_no_pilot(study):
        return None
    family, confidence = study.differences([study.deciding_metric], work), study.setup.method.confidence
    names = [one.model for one in family if one.p_adjusted is not None and not one.is_significant(confidence)]
    return study.active.name if study.active.name in names else next(iter(names), None)


def too_wide(study: Study, work: Work) -> str | None:
    """The active model's sensitivity or specificity, whichever has the wider interval, if that is wide."""
    if why_no_pilot(study):
        return None
    found = study.results(study.active, study.carried_metrics, work)
    widths = {one.metric: one.high - one.low for one in found if one.low is not None and one.high is not None}
    return max(widths, key=widths.__getitem__) if max(widths.values(), default=0) > TOO_WIDE else None


def pilot_of(study: Study, work: Work, name: str | None = None) -> Pilot:
    """For a model, by default the active one, against the reference or else the next model."""
    if why := why_no_pilot(study):
        raise CutlineError(why, "Type the figures, without a file.")
    own, method = study.subjects[name or study.active.name], study.setup.method
    others = [one for one in (study.reference, *study.subjects.values()) if one.name != own.name]
    cuts = [own, *others[:1]]
    sample, offered = own.sample, {metric.key: metric for metric in study.metrics(cuts)}
    pilot = Pilot([cut.name for cut in cuts], sample.n, has_more_models=len(study.subjects) > 2)
    pilot.is_tuned = not all(cut.is_fixed for cut in cuts)
    for key in METRICS:
        figures = pilot.figures[key] = {"prevalence": method.prevalence or float(f"{sample.prevalence:.{PLACES}g}")}
        results = [study.result(cut, offered[key], work) for cut in cuts]
        for figure, result in zip(("expected", "other"), results, strict=False):
            if result.value is not None:
                # No plan can expect 100%, so that starts from the middle of its interval.
                is_extreme = result.value in (0, 1) and result.low is not None and result.high is not None
                middle = ((result.low or 0) + (result.high or 0)) / 2
                figures[figure] = round(middle if is_extreme else result.value, PLACES)
        shown: list[Result] = [results[0], *study.family(cuts[-1], [own], offered[key], work)]
        for texts, result in zip((pilot.intervals, pilot.paired_intervals), shown, strict=False):
            if result.low is not None:
                ends = interval_text(offered[key], result, sample.n)
                texts[key] = f"{level(method.confidence)} interval {ends}"
        if key == "roc_auc":
            _add_spreads(pilot, cuts, sample)
        elif {"expected", "other"} <= figures.keys():
            figures["disagreement"] = _disagreement(cuts, sample, key == "sensitivity", figures)
    return pilot


def _mean_within(sample: BinarySample, positive: bool, values: Array) -> float:
    rows = sample.truth == positive
    return float(np.average(values[rows], weights=None if sample.frequency is None else sample.frequency[rows]))


def _disagreement(cuts: list[Any], sample: BinarySample, positive: bool, figures: dict[str, float]) -> float:
    first, second = (cut.model.sweep.flags(cut.model.predictions, cut.value) for cut in cuts)
    share, a, b = _mean_within(sample, positive, first != second), figures["expected"], figures["other"]
    return round(min(max(share, abs(a - b)), a + b, 2 - a - b), PLACES)  # rounding must not make it impossible


def _add_spreads(pilot: Pilot, cuts: list[Any], sample: BinarySample) -> None:
    """DeLong's variances, as multiples of those of normal scores. A small pilot is not trusted to show less."""
    figures = pilot.figures["roc_auc"]
    values = [figures.get(name, 0) for name in ("expected", "other")]
    if not 0 < values[0] < 1:
        return

    def variances(influences: Array) -> Array:
        """Of the placements: shape (2,), among the positives and among the negatives."""
        sizes = {True: sample.positives, False: sample.negatives}
        return np.array([size**2 * _mean_within(sample, side, influences**2) for side, size in sizes.items()])

    def spread(seen: Array, normal: float) -> tuple[float, float]:
        in_all = float(seen @ [1 - sample.prevalence, sample.prevalence])  # the smaller class counts for more
        if in_all <= normal:
            return 1, 1
        return float(seen[0] / normal), float(seen[1] / normal)

    first = of_each_row(sample, cuts[0].model.roc_area.influence())
    pilot.spread = spread(variances(first), areas.placement_variance(values[0]))
    if not 0 < values[1] < 1:
        return
    second = of_each_row(sample, cuts[1].model.roc_area.influence())
    apart, own = variances(first - second), [variances(one).sum() for one in (first, second)]
    seen = (sum(own) - apart.sum()) / 2 / (math.sqrt(own[0] * own[1]) or 1)
    # The correlation of normal scores whose placements would be as correlated as these are.
    tried, scale = np.linspace(-0.99, 0.99, 199), math.sqrt(math.prod(map(areas.placement_variance, values)))
    implied = [areas.covariance(values[0], values[1], one / 2) / scale for one in tried]
    figures["correlation"] = correlation = round(float(np.interp(seen, implied, tried)), 2)
    pilot.paired_spread = spread(apart, areas.paired_variance(values[0], values[1], correlation))
