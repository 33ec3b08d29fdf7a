"""The study of a yes-or-no question, whose subjects are the models at their thresholds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

from cutline.data.cohort import Cohort
from cutline.errors import CutlineError
from cutline.exhibits.sheet import Entry
from cutline.inference.result import NO_RESAMPLES, Result
from cutline.inference.subjects import Subject
from cutline.metrics.binary import METRICS
from cutline.metrics.definition import AmountMetric, MatrixMetric, Metric
from cutline.metrics.goals import Rule
from cutline.notes import Note, warnings_first
from cutline.progress import Progress
from cutline.remembering import lazy
from cutline.setup.columns import Columns
from cutline.setup.setup import Setup
from cutline.setup.thresholds import Link, Origin, Threshold, ZoneLines
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array, first_reaching, last_within
from cutline.study.study import Agreement, Study, Tendency
from cutline.tasks.binary.agreement import agreement
from cutline.tasks.binary.cases import FlaggedCases
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.binary.curves import PrecisionRecallCurve, curve_of
from cutline.tasks.binary.cuts import Cut, answering, own_cut, resolve_cuts
from cutline.tasks.binary.fitted_words import fitted_notes
from cutline.tasks.binary.matrix import threshold_rows
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.notes import by_hand_notes, crossing_notes, model_notes, pair_notes
from cutline.tasks.binary.pairs import PairModel
from cutline.tasks.binary.resampling import expectation
from cutline.text import typed_number
from cutline.work import Work, side_by_side

_LEFT_OPEN_BY_LINK = {Link.SENSITIVITY: "specificity", Link.SPECIFICITY: "sensitivity", Link.FLAGGED: "sensitivity"}


def _typed_over(cut: Cut, typed: str, explored: bool) -> Threshold:
    """A value typed after exploring, or one that repeats a choice made on these data, owes something to them."""
    value = typed_number(typed)
    shown = re.sub(r"^(-?\d*),(\d+%?)$", r"\1.\2", typed)  # it is shown among numbers with a point
    repeats = not cut.is_fixed and cut.model.sweep.index(value) == cut.index
    return Threshold(value, Origin.HAND if explored or repeats else Origin.GIVEN, shown)


@dataclass(frozen=True, eq=False)
class BinaryStudy(Study):
    cohort: BinaryCohort

    judges_right_or_wrong = True

    @property
    def models(self) -> dict[str, BinaryModel]:
        """Those that are shown. Unlike the cohort's, a pair among them is at its parts' thresholds."""
        return {name: cut.model for name, cut in self.cuts.items()} if self._pairs else self.cohort.models

    @lazy
    def _pairs(self) -> dict[str, PairModel]:
        return {name: model for name, model in self.cohort.models.items() if isinstance(model, PairModel)}

    @property
    def model_names(self) -> list[str]:
        return self.setup.model_names

    @property
    def subjects(self) -> dict[str, Cut]:
        return self.cuts

    @property
    def active(self) -> Cut:
        return self.cuts[super().active.name]

    @property
    def baseline(self) -> Cut:
        return replace(own_cut(self.cohort.baseline), words=self.words)

    @property
    def usual_deciding_key(self) -> str:
        if not all(model.has_scores for model in self.models.values()):
            return "balanced_accuracy"
        if self.setup.method.partial:
            return "partial_auc"
        first, *others = {cut.threshold.rule for cut in self.single_cuts.values()}
        by_rule = first.goal.leaves_open if first and not others else None
        key = by_rule or _LEFT_OPEN_BY_LINK.get(self.link, "roc_auc")
        return "amount_found_share" if key == "sensitivity" and self.cohort.sample.amount is not None else key

    @property
    def main_metrics(self) -> list[Metric]:
        return [METRICS[key] for key in ("roc_auc", "sensitivity", "specificity", "ppv")]

    @property
    def outcome_measure(self) -> tuple[Cut, Metric]:
        return self.active, METRICS["prevalence"]

    @property
    def carried_metrics(self) -> list[Metric]:
        return [METRICS["sensitivity"], METRICS["specificity"]]

    @property
    def calibration_metrics(self) -> list[Metric]:
        keys = "observed_expected", "calibration_intercept", "calibration_slope", "brier"
        return [METRICS[key] for key in keys] if self.active.model.gives_risks else []

    def metrics(self, subjects: Iterable[Cut]) -> list[Metric]:
        """Those that need scores are listed even for labels, to say why they are undefined."""
        method, allowed = self.setup.method, set(super().metrics(subjects))
        listed = (m for m in METRICS.values() if m in allowed or (m.requires == "scores" and m.applies(method)))
        return [metric for metric in listed if method.resamples or metric.requires != "rule"]

    def listed_metrics(self, subjects: Iterable[Cut], leading_only: bool) -> list[Metric]:
        """Beside a threshold that flags everyone, what other samples would choose reads as a claim about it."""
        cuts = list(subjects)
        has_rule = any(cut.threshold.rule and cut.splits for cut in cuts)
        return [m for m in super().listed_metrics(cuts, leading_only) if has_rule or m.requires != "rule"]

    def result(self, subject: Any, metric: Metric, work: Work) -> Result:
        if metric.requires != "rule" or subject.why_undefined(metric):
            return super().result(subject, metric, work)
        if not self.setup.method.resamples:
            return Result(subject.name, metric.key, reason=NO_RESAMPLES)
        found = expectation(subject, self.setup.method, work)
        value, interval = found.metrics[metric.key] if found else (None, None)
        return Result(subject.name, metric.key, value).with_interval(interval)

    def differences(self, metrics: Iterable[Metric], work: Work, subjects: Sequence[Subject] = ()) -> list[Result]:
        return super().differences([metric for metric in metrics if metric.requires != "rule"], work, subjects)

    def agreement(self, subject: Cut, work: Work) -> list[Agreement]:
        return agreement(self.reference, subject, self.cohort.classes, work)

    def head_rows(self, subjects: Sequence[Cut]) -> list[list[Entry]]:
        return threshold_rows(subjects, self.cohort.classes)

    def notes(self, subjects: Sequence[Cut], work: Work) -> list[Note]:
        crossing = crossing_notes(self, work) if len(subjects) > 1 else []
        notes = [
            *pair_notes(self, subjects, work),
            *model_notes(self, list(subjects)),
            *fitted_notes(cut.model for cut in subjects),
            *self.cohort.notes(),
        ]
        return [note.in_words(self.words) for note in warnings_first(notes) + crossing]

    def tendencies(self, subject: Cut, predictions: Array, sample: Sample) -> list[Tendency]:
        flags = subject.model.sweep.flags(predictions, subject.value)
        return [Tendency(METRICS["flagged_share"], answering(subject.name, sample, flags))]

    def owes_to_these_data(self, subject: Cut, metric: Metric) -> bool:
        is_at_the_threshold = isinstance(metric, MatrixMetric | AmountMetric) and metric.key != "prevalence"
        return is_at_the_threshold and not subject.is_fixed

    def new_data_notes(self) -> list[Note]:
        return by_hand_notes(self.single_cuts.values())

    @property
    def all_cases(self) -> FlaggedCases:
        return FlaggedCases()

    def work_ahead(self, progress: Progress) -> None:
        areas = [metric for metric in METRICS.values() if metric.requires == "scores"]

        def rank(model: BinaryModel) -> None:
            progress(list(self.cohort.single_models).index(model.name) / len(self.cohort.single_models))
            model.prepare()
            _ = model.cases_behind
            if model.sample.censored:
                _ = model.with_censored
            if model.has_scores and model.sample.has_both_classes:
                _ = [m.estimator(model, self.setup.method).value for m in areas if m.applies(self.setup.method)]
                _ = cast(PrecisionRecallCurve, curve_of(model, PrecisionRecallCurve)).best_precisions

        side_by_side(rank, list(self.cohort.single_models.values()), self.size // 2)

    def within(self, cohort: Cohort, is_new: bool = False) -> Self:
        """The thresholds stay as they are. In a subgroup, one that these data chose allows no test."""

        def kept(cut: Cut) -> Threshold:
            if cut.is_fixed:
                return cut.threshold
            return Threshold(cut.value, Origin.CARRIED if is_new else Origin.HAND, cut.threshold.typed)

        thresholds = {name: kept(cut) for name, cut in self.single_cuts.items()}
        zones = {
            name: ZoneLines(kept(second), lines.first and kept(Cut(second.model, lines.first)))
            for name, lines in self.setup.zones.items()
            if is_new and name in self.models and (second := self.second_cut(name))
        }
        return super().within(cohort, is_new).changed(thresholds=thresholds, link=Link.OWN, zones=zones, bands={})

    @property
    def link(self) -> Link:
        if self.setup.link is not None:
            return self.setup.link
        scored = [model for model in self.cohort.single_models.values() if model.has_scores]
        one_scale = all(model.is_risk for model in scored) and len({model.sweep.sign for model in scored}) == 1
        return Link.VALUE if one_scale or self.setup.limit else Link.OWN

    @property
    def leader(self) -> str:
        """The model that the other thresholds follow. Predicted labels have no value to follow."""
        models = self.cohort.single_models
        able = [name for name, model in models.items() if model.has_scores or self.link is not Link.VALUE]
        return self.setup.leader if self.setup.leader in able else next(iter(able or models))

    @lazy
    def cuts(self) -> dict[str, Cut]:
        single = self.single_cuts
        pairs = {name: pair.at([single[part] for part in pair.added.parts]) for name, pair in self._pairs.items()}
        return {name: pairs.get(name) or single[name] for name in self.cohort.models}

    @lazy
    def single_cuts(self) -> dict[str, Cut]:
        """Without the pairs, and with their hidden parts."""
        given = {
            name: own.for_population(self.setup.method.prevalence) if isinstance(own, Rule) else own
            for name, own in self.setup.thresholds.items()
        }
        cuts = resolve_cuts(self.cohort.single_models, given, self.link, self.leader)
        return {name: replace(cut, words=self.words) for name, cut in cuts.items()}

    def with_threshold(self, name: str, threshold: Threshold | Rule) -> "BinaryStudy":
        return self.changed(thresholds={**self.setup.thresholds, name: threshold}, leader=name).viewed(active=name)

    def with_typed(self, typed: str, name: str | None = None) -> "BinaryStudy":
        """For the active model, unless another is named."""
        cut = self.single_cuts[name or self.active.name]
        explored = cut.is_by_hand or isinstance(self.setup.thresholds.get(self.leader), Rule)
        return self.with_threshold(cut.name, _typed_over(cut, typed, explored))

    def with_second_typed(self, typed: str) -> "BinaryStudy":
        second = self.second_cut(self.active.name) or self.active
        return self.with_second(second.name, _typed_over(second, typed, second.is_by_hand))

    def moved_to(self, name: str, index: int, second: bool = False) -> "BinaryStudy":
        """A model's threshold, or its second one, moved by hand to an index of its sweep."""
        sweep = self.cohort.single_models[name].sweep
        threshold = Threshold(sweep.threshold(min(max(index, sweep.first), sweep.tally.last)), Origin.HAND)
        return self.with_second(name, threshold) if second else self.with_threshold(name, threshold)

    def with_rule(self, rule: Rule, for_all: bool) -> "BinaryStudy":
        """Refuses a rule that cannot be met."""
        active = self.active.model.name
        chosen = self.with_threshold(active, rule)
        if for_all:
            # Hidden ones too: one that is shown later, or ranked, must be judged alike.
            pairs = {own.name for own in self.setup.added if not own.is_fitted}
            names = [name for name in self.setup.model_names if name not in pairs]
            chosen = chosen.changed(thresholds=dict.fromkeys(names, rule), link=Link.OWN)
        if rule.goal.weight:  # the metrics and the cost that are shown take on the rule's weight
            chosen = chosen.changed(method=replace(self.setup.method, **{rule.goal.weight: rule.target}))  # type: ignore[arg-type]
        _ = chosen.cuts
        return chosen

    def with_alert_cost(self, cost: float) -> "BinaryStudy":
        """Thresholds that were chosen for profit are chosen again."""
        thresholds = {
            name: replace(own, target=cost) if isinstance(own, Rule) and own.goal.weight == "alert_cost" else own
            for name, own in self.setup.thresholds.items()
        }
        chosen = self.changed(method=replace(self.setup.method, alert_cost=cost), thresholds=thresholds)
        _ = chosen.cuts
        return chosen

    def with_bands(self, cuts: tuple[float, ...] | None) -> "BinaryStudy":
        """For the active model: no cuts for tenths, and None for no bands."""
        name = self.active.name
        bands = {other: own for other, own in self.setup.bands.items() if other != name}
        return self.changed(bands=bands if cuts is None else bands | {name: cuts})

    def second_cut(self, name: str) -> Cut | None:
        lines = self.setup.zones.get(name)
        return (
            Cut(self.models[name], lines.second, words=self.words) if lines and self.models[name].has_scores else None
        )

    def with_second(self, name: str, threshold: Threshold | None) -> "BinaryStudy":
        """A second threshold, which bounds a grey zone together with the model's own."""
        zones = {other: lines for other, lines in self.setup.zones.items() if other != name}
        return self.changed(zones=zones | ({name: ZoneLines(threshold)} if threshold else {})).viewed(active=name)

    @property
    def why_no_grey_zone(self) -> str:
        """Empty where the active model has room for one."""
        model = self.active.model
        if not model.has_scores:
            return f"{model.name} gives labels, so there is no room for a grey zone."
        if not model.sample.has_both_classes:
            return self.words("A grey zone takes both positive and negative cases.")
        if model.sweep.tally.last < 3:
            return f"{model.name} gives fewer than three different scores, so there is no room for a grey zone."
        return ""

    def with_grey_zone(self) -> "BinaryStudy":
        """The second line starts near 95% specificity; if the threshold is that strict, near 95% sensitivity."""
        if self.why_no_grey_zone:
            raise CutlineError(self.why_no_grey_zone)
        cut = self.active
        sweep, tally = cut.model.sweep, cut.model.sweep.tally
        strict = int(last_within(tally.fp, tally.negatives / 20))
        lenient = int(first_reaching(tally.tp, tally.positives - tally.positives / 20))
        # The line must leave cases on both of its sides, and between itself and the threshold.
        can_be_stricter, can_be_more_lenient = cut.index > 1, cut.index + 1 < tally.last
        if can_be_stricter and (strict < cut.index or not can_be_more_lenient):
            index = min(max(strict, 1), cut.index - 1)
        else:
            index = min(max(lenient, cut.index + 1), tally.last - 1)
        return self.with_second(cut.name, Threshold(sweep.threshold(index), Origin.START))

    def with_link(self, link: Link) -> "BinaryStudy":
        leader = (self.active.parts or [self.active])[0].name
        return self.changed(thresholds=self._standing_thresholds(), link=link, leader=leader)

    def _standing_thresholds(self) -> dict[str, Threshold | Rule]:
        """The thresholds as they stand, to keep when a link ends."""
        standing = dict(self.setup.thresholds)
        for name, cut in self.single_cuts.items():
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
        same -= columns.rescaled_since(self.setup.columns)
        names = {model.name for model in columns.models}
        setup = super().setup_with(columns)
        same |= {own.name for own in setup.added if same >= set(own.parts)}
        names |= {own.name for own in setup.added}
        if columns.task is not self.setup.columns.task or (self.whole and not (setup.limit or setup.one_class)):
            return setup
        # A value means nothing once the direction is reversed, but a goal does.
        either_way = {replace(model, lower_is_positive=False) for model in before}
        standing = {
            name: own
            for name, own in self._standing_thresholds().items()
            if name in setup.thresholds or not isinstance(own, Rule)
        }
        kept = same | {
            model.name
            for model in columns.models
            if isinstance(standing.get(model.name), Rule)
            and replace(model, not_risk=False, lower_is_positive=False) in either_way
        }
        thresholds = {name: threshold for name, threshold in standing.items() if name in kept}
        if rule := setup.goal_of(own.name for own in columns.models if own.name in kept and not own.predicts_labels):
            thresholds |= dict.fromkeys(names.difference(self.setup.model_names), rule)
        return replace(
            setup,
            thresholds=thresholds,
            zones={name: lines for name, lines in self.setup.zones.items() if name in same},
            link=self.setup.link if same == names or self.setup.link is not Link.VALUE else None,
            leader=self.leader if self.leader in kept else next((n for n in self.models if n in same), None),
        )
