"""Applying a rule to a model."""

from typing import NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.metrics.goals import Rule, Setting
from cutline.remembering import remembered
from cutline.statistics.rules import UNMET
from cutline.statistics.tally import Tally, Values
from cutline.tasks.binary.model import BinaryModel
from cutline.vocabulary import phrase


class Pick(NamedTuple):
    threshold: float
    equals: tuple[float, ...]  # other thresholds that do as well


def pick(model: BinaryModel, rule: Rule, tally: Tally) -> Values:
    """An index of the model's own counts, or one for each resample of them."""
    return rule.pick(tally, model.sweep.first, model.sample.heaviest_positive)


@remembered
def choose(model: BinaryModel, rule: Rule) -> Pick:
    """Refuses a rule that cannot be met."""
    sample, whole = model.sample, model.sweep
    if rule.goal.counts_every_case and not rule.prevalence and sample.censored and sample.adjustment:
        given = sample.sampling_mass
        whole = model.ordered.sweep(sample.truth, np.ones(sample.rows, int) if given is None else given)
    sweep = whole if rule.goal.off_the_corners or whole.first else whole.corners

    def refusal(why: str) -> str:
        return phrase('"{rule}" cannot be met for {name}: {why}.', rule=rule.words, name=model.name, why=why)

    if rule.goal.needs_amounts and sample.amount is None:
        raise CutlineError(refusal(phrase("that takes an amount for each case")), "Name its column with --amount.")
    if (rule.goal.needs_both_classes or rule.prevalence) and not sample.has_both_classes:
        raise CutlineError(refusal(phrase("that takes both positive and negative cases")))
    if (index := int(rule.pick(sweep.tally, sweep.first, sample.heaviest_positive))) == UNMET:
        setting = Setting(rule.target, sweep.first, sample.heaviest_positive)
        raise CutlineError(refusal(rule.goal.why_unmet(rule.weighed(sweep.tally), setting)))

    def threshold(at: int) -> float:
        return whole.threshold(whole.index_from(sweep, at))

    equals = np.flatnonzero(rule.optima(sweep.tally, sweep.first) if rule.goal.merit else [])[::-1][:10]
    return Pick(threshold(index), tuple(threshold(at) for at in equals if at != index))
