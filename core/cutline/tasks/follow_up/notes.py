"""Whether the data speak against censoring being independent of a model's scores, and what its weights hide."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cutline.notes import Note
from cutline.progress import Progress
from cutline.remembering import remembered
from cutline.setup.thresholds import Link
from cutline.statistics.follow_up import AtHorizon, FollowUp, censoring_trend
from cutline.statistics.sweep import SortedScores
from cutline.statistics.tally import Array
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.follow_up.cohort import FollowUpCohort
from cutline.text import listed
from cutline.vocabulary import phrase
from cutline.work import Work

CLEAR = 2.576  # standard errors, for p < 0.01
# Less than this hazard ratio for one standard deviation of the ranks, or this share of the cases, moves no result much.
MATERIAL_RATIO, MATERIAL_SHARE = 1.2, 0.05


@remembered
def _ranks(ordered: SortedScores, follow_up: FollowUp) -> Array:
    """For each row, with mean 0 and variance 1; higher is more suspicious. Ties share their rank."""
    mass = np.ones(follow_up.rows) if follow_up.mass is None else follow_up.mass.take(ordered.order)
    bounds = np.flatnonzero(ordered.ends_a_tie)
    before = np.cumulative_sum(mass, include_initial=True)[bounds]
    centred = np.repeat(before[-1] - before[:-1] - before[1:], np.diff(bounds)).astype(float)
    ranks = np.empty(follow_up.rows)
    ranks[ordered.order] = centred / (math.sqrt(np.average(centred**2, weights=mass)) or 1)
    return ranks


def _dependence(progress: Progress, model: BinaryModel, sample: AtHorizon) -> int:
    """1 where suspicious cases are censored sooner, -1 where they are censored later, and else 0."""
    follow_up = sample.follow_up
    if follow_up.weight is not None:
        # Unweighted, sampling by outcome would pass for it. A censored case of typical weight counts as one.
        assert sample.is_censored is not None
        assert follow_up.mass is not None
        sample = replace(sample, frequency=follow_up.mass / follow_up.take(sample.is_censored).unit)
    effect, error = censoring_trend(sample, _ranks(model.ordered, follow_up))
    error *= math.sqrt(follow_up.n / follow_up.clusters)  # at worst, the cases of an ID are copies
    return int(np.sign(effect)) if abs(effect) > max(CLEAR * error, math.log(MATERIAL_RATIO)) else 0


def censoring_notes(cohort: FollowUpCohort, models: Iterable[BinaryModel], work: Work) -> list[Note]:
    sample = cohort.sample
    if sample.censored < MATERIAL_SHARE * sample.n:
        return []
    found = {model.name: work.get_for(sample.rows, _dependence, model, sample) for model in models}
    return [
        Note(
            phrase(
                f"Cases at {risk} risk according to {{names}} are censored sooner than the others. "
                "The results assume that censoring is independent of the scores, so they may be biased.",
                names=listed(names, quote=False),
            ),
            warns=True,
        )
        for direction, risk in ((1, "higher"), (-1, "lower"))
        if (names := [name for name, own in found.items() if own == direction])
    ]


def workload_notes(cuts: Sequence[Cut]) -> list[Note]:
    """Where a budget or a link is about the number flagged, which the weights for censoring only estimate."""
    is_linked = any(cut.link is Link.FLAGGED for cut in cuts)
    has_budget = any(cut.threshold.rule and cut.threshold.rule.goal.counts_every_case for cut in cuts)
    known = [cut for cut in cuts if not cut.unknown]
    if not ((is_linked or has_budget) and known and (sample := known[0].sample).censored):
        return []
    what = "The share flagged and the link are" if is_linked else "The share flagged is"
    text = f"{what} weighted for censoring. Counting each of the {sample.n:,} cases once, the number flagged is"
    each = (f"{cut.model.every_case.matrix(cut.value).flagged:,} for {cut.name}" for cut in known)
    return [Note(phrase(f"{text} {{each}}.", each=listed(each, 99, quote=False)))]
