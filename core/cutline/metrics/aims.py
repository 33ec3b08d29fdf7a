"""The figure that a rule is about, with the rule's own weight and prevalence."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, cast

from cutline.metrics.amounts import PROFIT, profit
from cutline.metrics.binary import METRICS, cost
from cutline.metrics.definition import AmountMetric, MatrixMetric, Metric, Unit
from cutline.metrics.goals import GOALS, Rule
from cutline.statistics.intervals import POSITIVE_NUMBERS
from cutline.statistics.tally import ratio

OUT_OF_BAG_KEYS = [f"{goal.figure}_out_of_bag" for goal in GOALS.values() if goal.figure]


class Aim(NamedTuple):
    here: MatrixMetric | AmountMetric
    out_of_bag: Metric


def _figure(rule: Rule, key: str) -> MatrixMetric | AmountMetric:
    if key == "profit":
        return replace(PROFIT, of=lambda takings, given: profit(takings, rule.target, given.total))
    if key == "cost":
        return MatrixMetric(
            key="cost",
            short="Cost",
            meaning="The false alarms, and so many more for each miss, in as many cases as these.",
            formula="cost ratio × FN + FP",
            span="0 or more; lower is better",
            use="Where a miss is known to cost so many false alarms.",
            limits="It grows with the number of cases.",
            unit=Unit.AMOUNT,
            better=-1,
            of=lambda m, given: ratio(cost(m, rule.target) * given.total, m.n),
            scale=POSITIVE_NUMBERS,
        )
    usual = cast(MatrixMetric, METRICS[key])
    return replace(usual, of=lambda m, given: usual.of(m, given._replace(beta=rule.target)))


def _in_population(metric: Any, prevalence: float) -> Any:
    if isinstance(known := METRICS.get(f"{metric.key}_at_prevalence"), MatrixMetric):
        return replace(known, of=lambda m, given: known.of(m, given._replace(prevalence=prevalence)))
    there = replace(
        metric,
        short=f"{metric.short} in my population",
        alias="",
        formula="with each class weighted to the prevalence that you gave",
        of=lambda counts, given: metric.of(counts.at_prevalence(prevalence), given),
    )
    return replace(there, form=lambda *_: None, share=None) if isinstance(there, MatrixMetric) else there


@lru_cache(64)
def aim_of(rule: Rule | None) -> Aim | None:
    """None where sensitivity and specificity say it all."""
    if rule is None or (key := rule.goal.figure) is None:
        return None
    here = _in_population(_figure(rule, key), rule.prevalence) if rule.prevalence else _figure(rule, key)
    out_of_bag = replace(
        METRICS["sensitivity_out_of_bag"],
        key=f"{key}_out_of_bag",
        short=f"{here.short}, new cases",
        meaning=f"The {here.in_sentence} to expect on as many new cases, when the threshold is chosen by this rule.",
        formula="choose again on each resample; the mean of this figure on the cases left out",
        span=here.span,
        unit=here.unit,
        near_the_ends=here.near_the_ends,
    )
    return Aim(here, out_of_bag)
