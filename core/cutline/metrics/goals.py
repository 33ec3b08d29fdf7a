"""The rules for choosing a threshold, each defined once: its words, its target and how it picks."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.metrics.binary import METRICS, cost
from cutline.metrics.definition import MatrixMetric, Parameters
from cutline.statistics import rules
from cutline.statistics.tally import Array, Matrix, Tally, Values, ratio, slack
from cutline.text import exact, level, percent, prevalence_text, typed_number
from cutline.vocabulary import phrase

_IN_THOUSANDS = re.compile(r"\+?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")  # any other comma is a decimal one


class Setting(NamedTuple):
    """What a rule needs to know besides the counts."""

    target: float
    first: int = 0  # the strictest attainable index
    heaviest_positive: float = 1  # the most that one independent positive counts for


@dataclass(frozen=True, eq=False)
class Goal:
    key: str
    words: str  # with {} for the target
    advice: str
    target: Literal["share", "ratio", "count", "price", None] = None
    presets: tuple[float, ...] = ()  # the first is the usual one
    weight: Literal["cost_ratio", "beta", "alert_cost", None] = None  # the option and field that is its target
    aim: str = field(kw_only=True)  # in a paper's words, with {it} for the condition and {target}
    told_by: tuple[str, ...] = ()  # the figures that tell a report's reader how well it was met
    term: str = ""  # the standard one, where its words lack it
    off_the_corners: bool = False  # its pick can lie within a run of negatives
    needs_both_classes: bool = True
    depends_on_prevalence: bool = False
    needs_amounts: bool = False
    figure: str | None = None  # what it is about, besides sensitivity and specificity
    counts_every_case: bool = False  # censored ones too
    leaves_open: str | None = None  # the metric that tells models apart once they all meet it
    merit: Callable[[Tally, float], Array] | None = None  # for a rule that takes a maximum
    pick: Callable[[Tally, Setting], Values] | None = None  # for the others: the index, or `UNMET`
    why_unmet: Callable[[Tally, Setting], str] = lambda tally, setting: phrase(
        "no threshold that these scores allow meets it"
    )

    def number(self, text: str) -> float:
        """As a number, 100% would pass for a count of one case."""
        target = typed_number(text)
        if self.target == "count" and "%" in text and target >= 1:
            raise CutlineError(phrase("A share of the cases lies below 100%, and is not {text}.", text=text.strip()))
        return target

    def target_text(self, target: float) -> str:
        if self.target == "share" or (self.target == "count" and target < 1):
            return level(target)
        return f"{target:,.0f}" if self.target == "count" else exact(target)


@dataclass(frozen=True)
class Rule:
    goal: Goal
    target: float = 0.0
    prevalence: float | None = None  # that it chooses for, if not that of the data

    def __post_init__(self) -> None:
        target, kind = self.target, self.goal.target
        if kind == "share" and not (0 < target < 1 or (target == 1 and self.goal.key != "assured-sensitivity")):
            raise CutlineError(
                f"The target is a share above 0 and below 100%, such as 0.95 or 95%, not {exact(target)}."
            )
        if kind == "ratio" and not 1e-6 <= target <= 1e6:
            raise CutlineError(f"The weight is a number above 0, such as 2, not {exact(target)}.")
        if kind == "count" and not (0 < target < 1 or (1 <= target <= 1e15 and float(target).is_integer())):
            raise CutlineError(
                phrase(f"The number of cases is a whole number above 0, or a share such as 5%; not {exact(target)}.")
            )
        if kind == "price" and not 0 <= target <= 1e30:
            raise CutlineError(phrase(f"The cost of a flag is 0 or more, not {exact(target)}."))

    @classmethod
    def typed(cls, goal: Goal, text: str) -> "Rule":
        """In a sentence about percentages, 95 means 95%."""
        if goal.target is None:
            return cls(goal)
        if goal.target in ("count", "price") and _IN_THOUSANDS.fullmatch(text.strip()):
            text = text.replace(",", "")
        target = goal.number(text)
        if goal.target == "share" and target > 1 and "%" not in text:
            target = typed_number(f"{text}%")
        return cls(goal, target)

    @property
    def words(self) -> str:
        there = f", at a prevalence of {prevalence_text(self.prevalence)}" if self.prevalence else ""
        of_the = " of the" if self.is_share_of_cases else ""
        return phrase(self.goal.words.format(self.goal.target_text(self.target) + of_the) + there)

    @property
    def is_share_of_cases(self) -> bool:
        return self.goal.target == "count" and self.target < 1

    def for_population(self, prevalence: float | None) -> "Rule":
        return (
            replace(self, prevalence=prevalence) if self.goal.depends_on_prevalence or self.is_share_of_cases else self
        )

    def weighed(self, tally: Tally) -> Tally:
        return tally.at_prevalence(self.prevalence) if self.prevalence else tally

    def pick(self, tally: Tally, first: int = 0, heaviest_positive: float = 1) -> Values:
        if self.goal.pick:
            return self.goal.pick(self.weighed(tally), Setting(self.target, first, heaviest_positive))
        return rules.most_sensitive(tally, self.optima(tally, first))

    def optima(self, tally: Tally, first: int = 0) -> Array:
        merit, tally = self.goal.merit, self.weighed(tally)
        assert merit is not None
        return rules.optima(tally.at_each(lambda part: merit(part, self.target)), first, slack(tally.tp))


def _everywhere(tally: Tally) -> Matrix:
    tp, fp = tally.tp.astype(float), tally.fp.astype(float)
    return Matrix(tp, fp, tp[..., -1:] - tp, fp[..., -1:] - fp)


def _metric(key: str) -> Callable[[Tally, float], Array]:
    metric = METRICS[key]
    assert isinstance(metric, MatrixMetric)
    return lambda tally, beta: metric.of(_everywhere(tally), Parameters(beta))


def _scaled_youden(tally: Tally, _: float) -> Array:
    """Times positives times negatives: whole numbers, and half the work."""
    merit: Array = tally.tp * tally.fp[..., -1:].astype(float) - tally.fp * tally.tp[..., -1:].astype(float)
    return merit


def _independent(positives: float, setting: Setting) -> int:
    """Cases that share an ID assure no more than one case does, and nor do those that weigh as much as one."""
    return max(round(positives / setting.heaviest_positive), 1)


def _assured(tally: Tally, setting: Setting) -> Values:
    sizes = [_independent(positives, setting) for positives in np.ravel(tally.positives).tolist()]
    shares = np.reshape([rules.assuring(setting.target, size) / size for size in sizes], np.shape(tally.positives))
    needed = np.where(tally.positives > 0, rules.at_least(shares, tally.positives), np.inf)
    return rules.finding(tally, needed, setting.first)


def _too_few_to_assure(tally: Tally, setting: Setting) -> str:
    have = _independent(float(tally.positives), setting)
    there = (
        f"there are {have:,}"
        if setting.heaviest_positive == 1
        else f"given their IDs or weights, these count for {have:,}"
    )
    return (
        f"that takes at least {rules.fewest_to_assure(setting.target):,} positives, and {there}. "
        f"They can assure at most {math.floor(1000 * (1 - rules.ASSURANCE) ** (1 / have)) / 10}%"
    )


def _specific(tally: Tally, setting: Setting) -> Values:
    most = tally.negatives - rules.at_least(setting.target, tally.negatives)
    return rules.most_sensitive(tally, tally.fp <= np.asarray(most)[..., None], setting.first)


def _precise(tally: Tally, setting: Setting) -> Values:
    return rules.most_sensitive(
        tally, tally.at_each(lambda t: (t.tp >= rules.at_least(setting.target, t.flagged)) & (t.tp > 0))
    )


def _short_of(target: float, best: float) -> str:
    """With enough places to show that it is less: 98.96% is not 99%."""
    places = next((places for places in range(1, 12) if round(100 * best, places) < round(100 * target, 10)), 12)
    return percent(best, places)


def _best_precision(tally: Tally, setting: Setting) -> str:
    best = float((tally.tp[1:] / tally.flagged[1:]).max())
    return phrase(f"the highest PPV at any threshold is {_short_of(setting.target, best)}")


def _reassuring(tally: Tally, setting: Setting) -> Values:
    def meets(part: Tally) -> Array:
        matrix = _everywhere(part)
        return np.asarray((matrix.tn >= rules.at_least(setting.target, matrix.cleared)) & (matrix.tn > 0))

    return rules.most_specific(tally, tally.at_each(meets), setting.first)


def _best_npv(tally: Tally, setting: Setting) -> str:
    matrix = _everywhere(tally)
    values = np.nan_to_num(ratio(matrix.tn, matrix.cleared))[setting.first :]
    return phrase(f"the highest NPV at any threshold is {_short_of(setting.target, float(values.max()))}")


def _most_profitable(tally: Tally, setting: Setting) -> Values:
    assert tally.amount is not None
    profits = tally.amount - setting.target * tally.flagged.astype(float)
    return rules.most_sensitive(tally, rules.optima(profits, setting.first, slack(profits)))


def _top(tally: Tally, setting: Setting) -> Values:
    cases = (tally.positives + tally.negatives) * np.float64(setting.target) if setting.target < 1 else setting.target
    index = tally.last_flagging(cases * (1 + slack(tally.tp)))
    return np.where(index >= setting.first, index, rules.UNMET)


_RULING_OUT, _RULING_IN = ("npv", "lr_negative"), ("ppv", "lr_positive")
_GOALS = (
    Goal(
        "assured-sensitivity",
        "Be sure to find {} of new positives",
        "For ruling out. It leaves a margin, so that in 95 studies of 100 the target holds on new cases too.",
        "share",
        (0.9, 0.8, 0.95, 0.99),
        leaves_open="specificity",
        pick=_assured,
        why_unmet=_too_few_to_assure,
        aim="rule out {it}, with a sensitivity that is assured to be at least {target}",
        told_by=_RULING_OUT,
        term="sensitivity",
    ),
    Goal(
        "sensitivity",
        "Find at least {} of the positives",
        "For ruling out, with the fewest false alarms. On new cases it misses its target about half the time.",
        "share",
        (0.95, 0.8, 0.9, 0.99, 1),
        leaves_open="specificity",
        pick=lambda tally, s: rules.finding(tally, rules.at_least(s.target, tally.positives), s.first),
        aim="rule out {it}, with a sensitivity of at least {target}",
        told_by=_RULING_OUT,
        term="sensitivity",
    ),
    Goal(
        "specificity",
        "Clear at least {} of the negatives",
        "For ruling in: the best sensitivity with this specificity.",
        "share",
        (0.9, 0.8, 0.95, 0.99, 1),
        leaves_open="sensitivity",
        pick=_specific,
        aim="rule in {it}, with a specificity of at least {target}",
        told_by=_RULING_IN,
        term="specificity",
    ),
    Goal(
        "ppv",
        "At least {} of flags should be right",
        "The best sensitivity with this PPV. It holds only at the prevalence that it was chosen for.",
        "share",
        (0.8, 0.25, 0.5, 0.9, 0.95),
        leaves_open="sensitivity",
        depends_on_prevalence=True,
        pick=_precise,
        why_unmet=_best_precision,
        figure="ppv",
        aim="rule in {it}, with a PPV of at least {target}",
        told_by=_RULING_IN,
        term="PPV",
    ),
    Goal(
        "npv",
        "At least {} of all-clears should be right",
        "The best specificity with this NPV. It holds only at the prevalence that it was chosen for.",
        "share",
        (0.99, 0.9, 0.95, 0.98, 0.995),
        leaves_open="specificity",
        depends_on_prevalence=True,
        pick=_reassuring,
        why_unmet=_best_npv,
        figure="npv",
        aim="rule out {it}, with an NPV of at least {target}",
        told_by=_RULING_OUT,
        term="NPV",
    ),
    Goal(
        "top",
        "We can review {} cases",
        "As many cases are flagged as this number allows, or a share such as 5%. Tied scores go together.",
        "count",
        (200, 0.01, 0.05, 0.1, 10, 20, 50, 100, 500, 1000, 2000, 5000),
        off_the_corners=True,
        needs_both_classes=False,
        leaves_open="sensitivity",
        counts_every_case=True,
        pick=_top,
        figure="flagged_share",
        aim="find {it} while reviewing at most {target} cases",
        told_by=("ppv",),
    ),
    Goal(
        "profit",
        "Make the most profit, if a flag costs {}",
        "The most amount found, less this cost for each flag, right or wrong.",
        "price",
        (100, 1, 10, 50, 500, 1000),
        weight="alert_cost",
        off_the_corners=True,
        needs_amounts=True,
        leaves_open="profit",
        depends_on_prevalence=True,
        pick=_most_profitable,
        figure="profit",
        aim="make the most profit, at a cost of {target} for each flag",
        told_by=("profit",),
    ),
    Goal(
        "cost",
        "A miss is {} times as bad as a false alarm",
        "The least total cost, at the prevalence of these data or at the one that you give under In practice.",
        "ratio",
        (9, 0.5, 1, 2, 4, 19, 99),
        weight="cost_ratio",
        depends_on_prevalence=True,
        merit=lambda tally, times: -cost(_everywhere(tally), times),
        figure="cost",
        aim="keep the cost of errors lowest, where a miss is {target} times as bad as a false alarm",
        told_by=("ppv", "npv"),
    ),
    Goal(
        "f-beta",
        "Recall counts {} times as much as precision",
        "The highest F-beta.",
        "ratio",
        (2, 0.5, 1, 3),
        weight="beta",
        depends_on_prevalence=True,
        merit=_metric("f_beta"),
        figure="f_beta",
        aim="reach the highest F-beta, with β = {target}",
        told_by=("f_beta",),
    ),
    Goal(
        "youden",
        "Balance sensitivity and specificity (Youden)",
        "The highest Youden's index. It ignores prevalence and what errors cost.",
        merit=_scaled_youden,
        aim="balance sensitivity and specificity",
    ),
    Goal(
        "mcc",
        "Agree best with the outcome (MCC)",
        "The highest Matthews correlation.",
        off_the_corners=True,
        depends_on_prevalence=True,
        merit=_metric("mcc"),
        figure="mcc",
        aim="agree best with the outcome, by the MCC",
        told_by=("mcc",),
    ),
)

GOALS = {goal.key: goal for goal in _GOALS}
YOUDEN = Rule(GOALS["youden"])
