"""The analysis of a yes-or-no question. Everything shown is a function of it, and each edit returns a new one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cutline.analysis.cohort import Cohort
from cutline.analysis.cuts import Cut, own_cut, resolve_cuts
from cutline.analysis.differences import differences
from cutline.analysis.model import Model
from cutline.analysis.results import Result, applicable, model_results
from cutline.analysis.study import StudyOf
from cutline.analysis.tasks.cohort import TaskCohort
from cutline.analysis.work import Work
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Metric
from cutline.metrics.goals import Rule
from cutline.setup import Columns, Link, Origin, Setup, Threshold, ZoneLines
from cutline.statistics.tally import first_reaching, last_within
from cutline.text import typed_number

_LEFT_OPEN_BY_LINK = {Link.SENSITIVITY: "specificity", Link.SPECIFICITY: "sensitivity", Link.FLAGGED: "sensitivity"}


def _typed_over(cut: Cut, typed: str, explored: bool) -> Threshold:
    """A value typed after exploring, or one that repeats a choice made on these data, owes something to them."""
    value = typed_number(typed)
    shown = re.sub(r"^(-?\d*),(\d+%?)$", r"\1.\2", typed)  # it is shown among numbers with a point
    repeats = not cut.is_fixed and cut.model.sweep.index(value) == cut.index
    return Threshold(value, Origin.HAND if explored or repeats else Origin.GIVEN, shown)


@dataclass(frozen=True, eq=False)
class Analysis(StudyOf[Cut]):
    cohort: Cohort
    whole: TaskCohort | None = None  # where a limit, or one class against the rest, made the question

    @property
    def source(self) -> Cohort | TaskCohort:
        return self.whole or self.cohort

    @property
    def models(self) -> dict[str, Model]:
        return self.cohort.models

    @property
    def subjects(self) -> dict[str, Cut]:
        return self.cuts

    @property
    def baseline(self) -> Cut:
        return own_cut(self.cohort.baseline)

    @property
    def usual_deciding_key(self) -> str:
        if not all(model.has_scores for model in self.models.values()):
            return "balanced_accuracy"
        if self.setup.method.partial:
            return "partial_auc"
        first, *others = {cut.threshold.rule for cut in self.cuts.values()}
        by_rule = first.goal.leaves_open if first and not others else None
        return by_rule or _LEFT_OPEN_BY_LINK.get(self.link, "roc_auc")

    @property
    def subgroup_metrics(self) -> list[Metric]:
        return [METRICS[key] for key in ("roc_auc", "sensitivity", "specificity", "ppv")]

    def metrics(self, subjects: Iterable[Cut]) -> list[Metric]:
        return applicable(subjects, self.setup.method)

    def listed_metrics(self, subjects: Iterable[Cut], leading_only: bool) -> list[Metric]:
        """Beside a threshold that flags everyone, what other samples would choose reads as a claim about it."""
        cuts = list(subjects)
        has_rule = any(cut.threshold.rule and cut.splits for cut in cuts)
        return [m for m in super().listed_metrics(cuts, leading_only) if has_rule or m.requires != "rule"]

    def results(self, subject: Cut, metrics: Sequence[Metric], work: Work) -> list[Result]:
        return model_results(subject, metrics, self.setup.method, work)

    def differences(
        self, reference: Cut, subjects: Sequence[Cut], metrics: Sequence[Metric], work: Work
    ) -> list[Result]:
        return differences(reference, subjects, metrics, self.setup.method, work)

    def within(self, models: Mapping[str, Model]) -> dict[str, Cut]:
        return {name: cut.kept_for(models[name]) for name, cut in self.cuts.items()}

    @property
    def link(self) -> Link:
        if self.setup.link is not None:
            return self.setup.link
        scored = [model for model in self.models.values() if model.has_scores]
        one_scale = all(model.is_risk for model in scored) and len({model.sweep.sign for model in scored}) == 1
        return Link.VALUE if one_scale or self.setup.limit else Link.OWN

    @property
    def leader(self) -> str:
        """The model that the other thresholds follow. Predicted labels have no value to follow."""
        able = [name for name, model in self.models.items() if model.has_scores or self.link is not Link.VALUE]
        return self.setup.leader if self.setup.leader in able else next(iter(able or self.models))

    @cached_property
    def cuts(self) -> dict[str, Cut]:
        return resolve_cuts(self.models, self.setup.thresholds, self.link, self.leader)

    def with_threshold(self, name: str, threshold: Threshold | Rule) -> "Analysis":
        return self.changed(thresholds={**self.setup.thresholds, name: threshold}, leader=name, active=name)

    def with_typed(self, typed: str) -> "Analysis":
        explored = self.active.is_by_hand or isinstance(self.setup.thresholds.get(self.leader), Rule)
        return self.with_threshold(self.active.name, _typed_over(self.active, typed, explored))

    def with_second_typed(self, typed: str) -> "Analysis":
        second = self.second_cut(self.active.name) or self.active
        return self.with_second(second.name, _typed_over(second, typed, second.is_by_hand))

    def moved_to(self, name: str, index: int, second: bool = False) -> "Analysis":
        """A model's threshold, or its second one, moved by hand to an index of its sweep."""
        sweep = self.models[name].sweep
        threshold = Threshold(sweep.threshold(min(max(index, sweep.first), sweep.tally.last)), Origin.HAND)
        return self.with_second(name, threshold) if second else self.with_threshold(name, threshold)

    def with_rule(self, rule: Rule, for_all: bool) -> "Analysis":
        """Refuses a rule that cannot be met."""
        active = self.active.model.name
        chosen = self.with_threshold(active, rule)
        if for_all:
            chosen = chosen.changed(
                thresholds=dict.fromkeys(self.setup.thresholds.keys() | self.models, rule), link=Link.OWN
            )
        if rule.goal.weight:  # the metrics and the cost that are shown take on the rule's weight
            chosen = chosen.changed(method=replace(self.setup.method, **{rule.goal.weight: rule.target}))  # type: ignore[arg-type]
        _ = chosen.cuts
        return chosen

    def second_cut(self, name: str) -> Cut | None:
        lines = self.setup.zones.get(name)
        return Cut(self.models[name], lines.second) if lines and self.models[name].has_scores else None

    def with_second(self, name: str, threshold: Threshold | None) -> "Analysis":
        """A second threshold, which bounds a grey zone together with the model's own."""
        zones = {other: lines for other, lines in self.setup.zones.items() if other != name}
        return self.changed(zones=zones | ({name: ZoneLines(threshold)} if threshold else {}), active=name)

    @property
    def why_no_grey_zone(self) -> str:
        """Empty where the active model has room for one."""
        model = self.active.model
        if not model.has_scores:
            return f"{model.name} gives labels, so there is no room for a grey zone."
        if not model.cases.has_both_classes:
            return "A grey zone takes both positive and negative cases."
        if model.sweep.tally.last < 3:
            return f"{model.name} gives fewer than three different scores, so there is no room for a grey zone."
        return ""

    def with_grey_zone(self) -> "Analysis":
        """The second line starts near 95% specificity; if the threshold is that strict, near 95% sensitivity."""
        if self.why_no_grey_zone:
            raise CutlineError(self.why_no_grey_zone)
        cut = self.active
        sweep, tally = cut.model.sweep, cut.model.sweep.tally
        strict = int(last_within(tally.fp, int(tally.negatives) // 20))
        lenient = int(first_reaching(tally.tp, int(tally.positives) - int(tally.positives) // 20))
        # The line must leave cases on both of its sides, and between itself and the threshold.
        can_be_stricter, can_be_more_lenient = cut.index > 1, cut.index + 1 < tally.last
        if can_be_stricter and (strict < cut.index or not can_be_more_lenient):
            index = min(max(strict, 1), cut.index - 1)
        else:
            index = min(max(lenient, cut.index + 1), tally.last - 1)
        return self.with_second(cut.name, Threshold(sweep.threshold(index), Origin.START))

    def with_link(self, link: Link) -> "Analysis":
        return self.changed(thresholds=self._standing_thresholds(), link=link, leader=self.active.model.name)

    def _standing_thresholds(self) -> dict[str, Threshold | Rule]:
        """The thresholds as they stand, to keep when a link ends."""
        standing = dict(self.setup.thresholds)
        for name, cut in self.cuts.items():
            if cut.threshold.origin is Origin.MATCHED:
                standing[name] = replace(cut.threshold, origin=Origin.UNLINKED)
            elif cut.model.has_scores and cut.threshold.origin not in (Origin.DEFAULT, Origin.LIMIT, Origin.RULE):
                standing[name] = cut.threshold
        return standing

    def setup_showing(self, hidden: frozenset[str]) -> Setup:
        # A model that comes back may be on another scale, so a link that was only the default is judged afresh.
        return replace(super().setup_showing(hidden), thresholds=self._standing_thresholds())

    def setup_with(self, columns: Columns) -> Setup:
        """Other columns, keeping each threshold that still means what it meant."""
        before = {replace(model, not_risk=False) for model in self.setup.columns.models}
        same = {model.name for model in columns.models if replace(model, not_risk=False) in before}
        names = {model.name for model in columns.models}
        setup = super().setup_with(columns)
        if columns.task is not self.setup.columns.task or (self.whole and not (setup.limit or setup.one_class)):
            return setup
        # A value means nothing once the direction is reversed, but a goal does.
        either_way = {replace(model, lower_is_positive=False) for model in before}
        standing = self._standing_thresholds()
        kept = same | {
            model.name
            for model in columns.models
            if isinstance(standing.get(model.name), Rule)
            and replace(model, not_risk=False, lower_is_positive=False) in either_way
        }
        return replace(
            setup,
            thresholds={name: threshold for name, threshold in standing.items() if name in kept},
            zones={name: lines for name, lines in self.setup.zones.items() if name in same},
            link=self.setup.link if same == names or self.setup.link is not Link.VALUE else None,
            leader=self.leader if self.leader in kept else next((n for n in self.models if n in same), None),
        )
