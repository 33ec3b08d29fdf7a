"""Each model's threshold: its value, and how it came about."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from cutline.inference.fitting import Allowance
from cutline.inference.result import EXPLORATORY, HELD_EQUAL, Reason
from cutline.inference.subjects import Pairing, Subject, unmet_need
from cutline.metrics.definition import AmountMetric, MatrixMetric, Metric, ModelMetric
from cutline.metrics.goals import YOUDEN, Rule
from cutline.remembering import lazy
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Link, Origin, Threshold
from cutline.statistics import rules
from cutline.statistics.sample import BinarySample, Pair, Sample
from cutline.statistics.tally import Array, Matrix, Tally, Values
from cutline.tasks.binary.choosing import choose
from cutline.tasks.binary.model import BinaryModel
from cutline.text import exact, listed
from cutline.vocabulary import Vocabulary, phrase

MATCHING: dict[Link, Callable[[Tally, Matrix], Values]] = {
    Link.SENSITIVITY: rules.same_sensitivity,
    Link.SPECIFICITY: rules.same_specificity,
    Link.FLAGGED: rules.same_number_flagged,
}
LINK_NAMES = {
    Link.OWN: phrase("each model's own"),
    Link.VALUE: "same value",
    Link.SENSITIVITY: "same sensitivity",
    Link.SPECIFICITY: "same specificity",
    Link.FLAGGED: phrase("same number flagged"),
}


LACKING = {
    "scores": Reason(phrase("predicted labels do not rank the cases; this needs scores")),
    "risks": Reason("this needs risks: scores within 0 to 1, with higher meaning positive"),
    "amounts": Reason(phrase("this needs an amount for each case")),
    "rule": Reason(phrase("this needs a threshold that a rule chose")),
}
_HELD_BY_LINK = {
    Link.SENSITIVITY: ("sensitivity",),
    Link.SPECIFICITY: ("specificity", "fpr"),
    Link.FLAGGED: ("flagged_share",),
}


def rule_in_sentence(rule: Rule) -> str:
    return f"{rule.words[0].lower()}{rule.words[1:]}"


@dataclass(frozen=True)
class Flagging:
    """A model that flags the steps of its sweep from `start` to `stop`: at a threshold, or in one zone."""

    model: BinaryModel
    start: int
    stop: int

    is_table: ClassVar[bool] = True
    places = np.arange(4)

    @property
    def sample(self) -> BinarySample:
        return self.model.sample

    @property
    def units(self) -> Pair:
        return self.sample.units

    @property
    def unseen_weights(self) -> Pair:
        return self.sample.unseen_weights

    @property
    def cells(self) -> Self:
        return self

    @lazy
    def matrix(self) -> Matrix:
        before, within = (self.model.sweep.matrix_at(index) for index in (self.start, self.stop))
        if not self.start:
            return within
        return Matrix(within.tp - before.tp, within.fp - before.fp, within.fn + before.tp, within.tn + before.fp)

    @property
    def totals(self) -> Array:
        return np.array(self.matrix)

    @lazy
    def sums(self) -> Array:
        """As `Tally.sums`, where the cases have amounts."""
        amount = self.model.sweep.tally.amount
        assert amount is not None
        found = amount[self.stop] - amount[self.start]
        return np.array([*self.matrix, found, amount[-1] - found], dtype=float)

    def of_rows(self) -> Array:
        sweep, scores = self.model.sweep, self.model.predictions
        cleared = ~sweep.flags(scores, sweep.threshold(self.stop))
        if self.start:
            cleared |= sweep.flags(scores, sweep.threshold(self.start))
        return np.asarray(2 * cleared.view(np.uint8) + ~self.sample.truth)


@dataclass(frozen=True)
class Cut(Subject):
    """A model at a threshold. Where `leader` is set, the threshold follows it through `link`."""

    model: BinaryModel
    threshold: Threshold
    leader: "Cut | None" = None
    link: Link = Link.OWN
    parts: "tuple[Cut, ...]" = ()  # of either or both of two tests
    words: Vocabulary = field(default=Vocabulary.MODEL, compare=False)  # its study's

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def sample(self) -> BinarySample:
        return self.model.sample

    @property
    def allowance(self) -> Allowance:
        return self.model.allowance

    @property
    def value(self) -> float:
        return self.threshold.value

    @lazy
    def index(self) -> int:
        return self.model.sweep.index(self.value)

    @lazy
    def table(self) -> Flagging:
        return Flagging(self.model, 0, self.index)

    @property
    def matrix(self) -> Matrix:
        return self.table.matrix

    @property
    def cases_behind(self) -> Matrix:
        """The matrix with each case counting once."""
        return self.matrix if self.sample.weight is None else self.model.cases_behind.matrix(self.value)

    @property
    def censored(self) -> tuple[int, int]:
        """How many censored cases it flags, and how many it does not."""
        matrix = self.model.with_censored.matrix(self.value)
        return matrix.tp, matrix.fn

    @property
    def known_matrix(self) -> Matrix | None:
        return None if self.unknown else self.matrix

    @property
    def caption(self) -> str:
        return f"{self.name}, {self.words('flagged when')} {self.beside_the_name}"

    def lacks(self, metric: Metric) -> Reason | None:
        if metric.requires == "risks" and self.model.is_risk and self.model.other_horizon:
            return Reason(f"its risks are for {self.model.other_horizon}, and not for this horizon")
        has = {
            "scores": self.model.has_scores,
            "risks": self.model.gives_risks,
            "amounts": self.sample.amount is not None,
            "rule": self.threshold.rule is not None,
        }
        return None if metric.requires is None or has[metric.requires] else LACKING[metric.requires]

    def why_undefined(self, metric: Metric) -> Reason | None:
        if self.unknown and not isinstance(metric, ModelMetric) and metric.key != "prevalence":
            return self.lacks(metric) or Reason(self.unknown)
        return self.lacks(metric) or unmet_need(metric, self.matrix)

    def as_judged_by(self, metric: Metric) -> "Cut":
        return Cut(self.model, Threshold(1.0, Origin.DEFAULT)) if isinstance(metric, ModelMetric) else self

    def restates(self, metric: Metric) -> str:
        return self.model.ranks_like if metric.requires == "scores" else self.name

    def paired_with(self, reference: "Cut", metric: Metric) -> Pairing:
        from cutline.tasks.binary.resampling import matrices_set_again

        if self.is_twin_of(reference, metric):
            return Pairing(
                no_interval=Reason(phrase("recalibration does not reorder the cases, so there is nothing to test"))
            )
        if not isinstance(metric, MatrixMetric | AmountMetric):
            return Pairing()
        is_priced = isinstance(metric, MatrixMetric) and metric.priced_by_threshold
        if is_priced and reference.value != self.value:
            return Pairing(
                no_difference=Reason(phrase(f"a difference in {metric.in_sentence} needs one shared threshold"))
            )
        are_linked = (reference.leader or reference) == (self.leader or self)
        if are_linked and any(metric.key in _HELD_BY_LINK.get(one.link, ()) for one in (reference, self)):
            return Pairing(no_interval=HELD_EQUAL)
        by_hand = reference.is_by_hand or self.is_by_hand
        # No resample sets a pair's thresholds again, so nor may it set the other's, which could be one of its parts.
        has_chosen_pair = any(one.parts and not one.is_fixed for one in (reference, self))
        if has_chosen_pair or (reference.stays and self.stays):
            return Pairing(is_exploratory=by_hand)
        if is_priced:
            return Pairing(no_interval=EXPLORATORY)
        return Pairing(
            is_exploratory=by_hand, set_again=lambda work, method: work.get(matrices_set_again, reference, self, method)
        )

    @property
    def stays(self) -> bool:
        """Whether another sample would have the same threshold: no rule or link sets it."""
        return self.threshold.origin not in (Origin.RULE, Origin.MATCHED)

    @lazy
    def unknown(self) -> str:
        """Why the matrix is not known, where the threshold lies inside a range such as "<10"; else empty."""
        inside = [one.text for one in self.model.ranges if one.holds(self.value)]
        text = "cases given as {cells} may lie on either side of {value}"
        return phrase(text, cells=listed(inside, 3), value=self.text) if inside else ""

    @property
    def unprintable(self) -> str:
        """For an output that has no way to show an undefined count."""
        text = "For {name}, {why}. Set a threshold outside that range."
        return self.unknown and self.words(text, name=self.name, why=self.unknown)

    def on_unknown_side(self, rows: Array | slice) -> Array:
        scores = self.model.predictions[rows]
        held = [one.held_as for one in self.model.ranges if one.holds(self.value)]
        return np.isin(scores, held) if held else np.zeros(len(scores), dtype=bool)

    @property
    def is_fixed(self) -> bool:
        """Whether the threshold owes nothing to these data."""
        return self.threshold.origin in (Origin.DEFAULT, Origin.LIMIT, Origin.GIVEN, Origin.ADVANCE, Origin.CARRIED)

    @property
    def is_by_hand(self) -> bool:
        return self.threshold.origin in (Origin.HAND, Origin.UNLINKED) or (
            self.leader is not None and self.leader.is_by_hand
        )

    @property
    def splits(self) -> bool:
        """Whether it flags some cases and clears others."""
        return bool(self.matrix.flagged and self.matrix.cleared)

    @property
    def sign(self) -> str:
        return "≤" if self.model.column.lower_is_positive else "≥"

    @property
    def text(self) -> str:
        return self.threshold.typed or exact(self.value)

    @property
    def grade(self) -> str | None:
        """For graded results, the least suspicious grade that is flagged."""
        grades, rounded = self.model.column.grades, math.floor if self.model.column.lower_is_positive else math.ceil
        return grades[rounded(self.value) - 1] if 1 <= self.value <= len(grades) else None

    @property
    def condition(self) -> str:
        """When a case is flagged, as in "≥ 0.22"."""
        if not self.model.has_scores:
            return "predicted positive"
        return f"{self.sign} {self.text} {self.model.column.unit}".rstrip() + (f" ({self.grade})" if self.grade else "")

    @property
    def beside_the_name(self) -> str:
        return f"risk {self.condition}" if self.model.derives_its_risk else self.condition

    @property
    def how_set(self) -> str:
        """A phrase, as results for programs hold it too."""
        if self.leader is not None:
            return phrase("{link} as {leader}, on these data", link=LINK_NAMES[self.link], leader=self.leader.name)
        rule = self.threshold.rule
        return phrase(self.threshold.origin.value + (f": {rule_in_sentence(rule)}" if rule else ""))

    @property
    def owner(self) -> BinaryModel:
        return self.model

    def kept_for(self, model: BinaryModel) -> "Cut":
        """The same threshold for another model or other rows, where it is not chosen again."""
        kept = self.threshold if self.is_fixed else replace(self.threshold, origin=Origin.HAND, rule=None)
        return Cut(model, kept, words=self.words)


def own_cut(model: BinaryModel, given: Threshold | Rule | None = None) -> Cut:
    if not model.has_scores:
        return Cut(model, Threshold(1.0, Origin.DEFAULT))
    if isinstance(given, Threshold):
        return Cut(model, given)
    if given is None and model.limit is not None:
        value = model.limit.first_value  # for a strict limit, the roundest threshold that flags the same cases
        is_strict = value != model.limit.value
        return Cut(
            model, Threshold(model.sweep.threshold(model.sweep.index(value)) if is_strict else value, Origin.LIMIT)
        )
    if given is None and model.is_risk:
        return Cut(model, Threshold(0.5, Origin.DEFAULT))
    if given or model.sample.has_both_classes:
        rule = given or YOUDEN
        return Cut(model, Threshold(choose(model, rule).threshold, Origin.RULE, rule=rule))
    # With one class there is no optimum, so start in the middle of the scores.
    return Cut(model, Threshold(model.sweep.threshold((model.sweep.tally.last + 1) // 2), Origin.START))


def resolve_cuts(
    models: Mapping[str, BinaryModel], given: Mapping[str, Threshold | Rule], link: Link, leader: str
) -> dict[str, Cut]:
    lead = own_cut(models[leader], given.get(leader))
    cuts = {}
    for name, model in models.items():
        if name == leader:
            cuts[name] = lead
        elif link is Link.OWN or not model.has_scores or (link is Link.VALUE and not lead.model.has_scores):
            cuts[name] = own_cut(model, given.get(name))
        elif link is Link.VALUE and lead.threshold.origin is Origin.LIMIT:
            cuts[name] = own_cut(model)
        elif link is not Link.VALUE:
            value = model.sweep.threshold(int(MATCHING[link](model.sweep.tally, lead.matrix)))
            cuts[name] = Cut(model, Threshold(value, Origin.MATCHED), lead, link)
        elif lead.threshold.origin is Origin.RULE:
            cuts[name] = Cut(model, Threshold(lead.value, Origin.MATCHED), lead, link)
        else:
            cuts[name] = Cut(model, lead.threshold)
    return cuts


def answering(name: str, sample: Sample, flags: Array) -> Cut:
    """For the share flagged among cases without an outcome. The flags stand in for it."""
    column = ModelColumn(name, predicts_labels=True)
    return own_cut(BinaryModel(column, sample.with_outcome(flags), flags.astype(np.float32)))
