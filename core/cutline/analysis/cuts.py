"""Each model's threshold: its value, and how it came about."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cutline.analysis.choosing import choose
from cutline.analysis.model import Cases, Model
from cutline.errors import CutlineError
from cutline.metrics.definition import Method
from cutline.metrics.goals import YOUDEN, Rule
from cutline.setup import Link, Origin, Threshold
from cutline.statistics import rules
from cutline.statistics.tally import Array, Matrix, Tally, Values
from cutline.text import exact, listed

MATCHING: dict[Link, Callable[[Tally, Matrix], Values]] = {
    Link.SENSITIVITY: rules.same_sensitivity,
    Link.SPECIFICITY: rules.same_specificity,
    Link.FLAGGED: rules.same_number_flagged,
}
LINK_NAMES = {
    Link.OWN: "each model's own",
    Link.VALUE: "same value",
    Link.SENSITIVITY: "same sensitivity",
    Link.SPECIFICITY: "same specificity",
    Link.FLAGGED: "same number flagged",
}


@dataclass(frozen=True)
class Cut:
    """A model at a threshold. Where `leader` is set, the threshold follows it through `link`."""

    model: Model
    threshold: Threshold
    leader: "Cut | None" = None
    link: Link = Link.OWN

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def cases(self) -> Cases:
        return self.model.cases

    @property
    def value(self) -> float:
        return self.threshold.value

    @cached_property
    def index(self) -> int:
        return self.model.sweep.index(self.value)

    @cached_property
    def matrix(self) -> Matrix:
        return Matrix(*map(int, self.model.sweep.tally.matrix(self.index)))

    @cached_property
    def unknown(self) -> str:
        """Why the matrix is not known, where the threshold lies inside a range such as "<10"; else empty."""
        inside = [one.text for one in self.model.ranges if one.holds(self.value)]
        return f"cases given as {listed(inside, 3)} may lie on either side of {self.text}" if inside else ""

    def require_known(self) -> None:
        """For an output that has no way to show an undefined count."""
        if self.unknown:
            raise CutlineError(f"For {self.name}, {self.unknown}. Set a threshold outside that range.")

    def on_unknown_side(self, rows: Array | slice) -> Array:
        scores = self.model.scores[rows]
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
        return f"{self.sign} {self.text}" + (f" ({self.grade})" if self.grade else "")

    @property
    def how_set(self) -> str:
        if self.leader is not None:
            return f"{LINK_NAMES[self.link]} as {self.leader.model.name}, on these data"
        rule = self.threshold.rule
        return self.threshold.origin.value + (f": {rule.words[0].lower()}{rule.words[1:]}" if rule else "")

    def method(self, method: Method) -> Method:
        """The method, with what the metrics need to know of this threshold."""
        return replace(method, risk_threshold=self.value) if self.model.gives_risks else method

    def kept_for(self, model: Model) -> "Cut":
        """The same threshold for another model or other rows, where it is not chosen again."""
        return Cut(model, self.threshold if self.is_fixed else replace(self.threshold, origin=Origin.HAND, rule=None))


def own_cut(model: Model, given: Threshold | Rule | None = None) -> Cut:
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
    if given or model.cases.has_both_classes:
        rule = given or YOUDEN
        return Cut(model, Threshold(choose(model, rule).threshold, Origin.RULE, rule=rule))
    # With one class there is no optimum, so start in the middle of the scores.
    return Cut(model, Threshold(model.sweep.threshold((model.sweep.tally.last + 1) // 2), Origin.START))


def resolve_cuts(
    models: Mapping[str, Model], given: Mapping[str, Threshold | Rule], link: Link, leader: str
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
