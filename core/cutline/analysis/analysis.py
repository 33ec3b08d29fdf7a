"""Everything shown is a function of an `Analysis`. Each edit returns a new one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from cutline.analysis.cohort import Cohort, build_cohort
from cutline.analysis.curves import PrecisionRecallCurve, curve_of
from cutline.analysis.cuts import Cut, own_cut, resolve_cuts
from cutline.analysis.model import Model
from cutline.analysis.results import rank_ahead
from cutline.errors import CutlineError
from cutline.metrics.goals import Rule
from cutline.progress import Progress, part
from cutline.reading.dataset import load_dataset
from cutline.reading.files import Files
from cutline.setup import Columns, Link, Origin, Setup, Threshold, ZoneLines
from cutline.statistics.tally import first_reaching, last_within
from cutline.text import typed_number


@dataclass(frozen=True, eq=False)
class Analysis:
    cohort: Cohort
    setup: Setup
    new_files: Files | None = None  # to check the thresholds on

    @property
    def models(self) -> dict[str, Model]:
        return self.cohort.models

    def _shown_or_first(self, name: str | None) -> str:
        return name if name in self.models else next(iter(self.models))

    @property
    def link(self) -> Link:
        if self.setup.link is not None:
            return self.setup.link
        scored = [model for model in self.models.values() if model.has_scores]
        one_scale = all(model.is_risk for model in scored) and len({model.sweep.sign for model in scored}) == 1
        return Link.VALUE if one_scale else Link.OWN

    @property
    def leader(self) -> str:
        """The model that the other thresholds follow. Predicted labels have no value to follow."""
        able = [name for name, model in self.models.items() if model.has_scores or self.link is not Link.VALUE]
        return self.setup.leader if self.setup.leader in able else next(iter(able or self.models))

    @cached_property
    def cuts(self) -> dict[str, Cut]:
        return resolve_cuts(self.models, self.setup.thresholds, self.link, self.leader)

    @property
    def active(self) -> Cut:
        return self.cuts[self._shown_or_first(self.setup.active)]

    @property
    def reference(self) -> Cut:
        return self.cuts[self._shown_or_first(self.setup.reference)]

    @property
    def compared(self) -> list[Cut]:
        """The models, and the baseline where it is shown."""
        return [*self.cuts.values(), *([own_cut(self.cohort.baseline)] if self.setup.baseline else [])]

    def changed(self, **changes: Any) -> "Analysis":
        """For changes that leave the rows and the models as they are."""
        return replace(self, setup=replace(self.setup, **changes))

    def with_threshold(self, name: str, threshold: Threshold | Rule) -> "Analysis":
        return self.changed(thresholds={**self.setup.thresholds, name: threshold}, leader=name, active=name)

    def with_typed(self, typed: str) -> "Analysis":
        """A value typed after exploring, or one that repeats a choice made on these data, was not set in advance."""
        cut, value = self.active, typed_number(typed)
        explored = cut.is_by_hand or isinstance(self.setup.thresholds.get(self.leader), Rule)
        repeats = not cut.is_fixed and cut.model.sweep.index(value) == cut.index
        return self.with_threshold(
            cut.model.name, Threshold(value, Origin.HAND if explored or repeats else Origin.ADVANCE, typed)
        )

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
        if rule.goal.key in ("cost", "f-beta"):  # the metrics and the cost that are shown take on the rule's weight
            weight = {"cost_ratio" if rule.goal.key == "cost" else "beta": rule.target}
            chosen = chosen.changed(method=replace(self.setup.method, **weight))  # type: ignore[arg-type]
        _ = chosen.cuts
        return chosen

    def second_cut(self, name: str) -> Cut | None:
        lines = self.setup.zones.get(name)
        return Cut(self.models[name], lines.second) if lines and self.models[name].has_scores else None

    def with_second(self, name: str, threshold: Threshold | None) -> "Analysis":
        """A second threshold, which bounds a grey zone together with the model's own."""
        zones = {other: lines for other, lines in self.setup.zones.items() if other != name}
        return self.changed(zones=zones | ({name: ZoneLines(threshold)} if threshold else {}), active=name)

    def with_grey_zone(self) -> "Analysis":
        """The second line starts at 95% specificity; if the threshold is already that strict, at 95% sensitivity."""
        cut = self.active
        tally = cut.model.sweep.tally
        strict = int(last_within(tally.fp, int(tally.negatives) // 20))
        lenient = int(first_reaching(tally.tp, int(tally.positives) - int(tally.positives) // 20))
        return self.moved_to(cut.model.name, strict if strict < cut.index else lenient, second=True)

    def with_link(self, link: Link) -> "Analysis":
        return self.changed(thresholds=self._standing_thresholds(), link=link, leader=self.active.model.name)

    def _standing_thresholds(self) -> dict[str, Threshold | Rule]:
        """The thresholds as they stand, to keep when a link ends."""
        standing = dict(self.setup.thresholds)
        for name, cut in self.cuts.items():
            if cut.threshold.origin is Origin.MATCHED:
                standing[name] = replace(cut.threshold, origin=Origin.UNLINKED)
            elif cut.model.has_scores and cut.threshold.origin in (Origin.ADVANCE, Origin.HAND, Origin.UNLINKED):
                standing[name] = cut.threshold
        return standing

    def setup_showing(self, hidden: frozenset[str]) -> Setup:
        # A model that comes back may be on another scale, so a link that was only the default is judged afresh.
        return replace(self.setup, hidden=hidden, thresholds=self._standing_thresholds())

    def setup_with(self, columns: Columns) -> Setup:
        """Other columns, keeping each threshold that still means what it meant."""
        before = {replace(model, not_risk=False) for model in self.setup.columns.models}
        same = {model.name for model in columns.models if replace(model, not_risk=False) in before}
        names = {model.name for model in columns.models}
        return replace(
            self.setup,
            columns=columns,
            thresholds={name: kept for name, kept in self._standing_thresholds().items() if name in same},
            zones={name: lines for name, lines in self.setup.zones.items() if name in same},
            link=self.setup.link if same == names or self.setup.link is not Link.VALUE else None,
            leader=self.leader if self.leader in same else next((n for n in self.models if n in same), None),
            hidden=self.setup.hidden & names if names - self.setup.hidden else frozenset(),
        )


def analyse(progress: Progress, files: Files, setup: Setup, previous: Cohort | None = None) -> Analysis:
    """Read the columns, unless `previous` already holds them, and find the rows to analyse."""
    wanted = setup.columns.wanted
    if previous and (previous.dataset.files, previous.dataset.wanted) == (files, wanted):
        dataset = previous.dataset
    else:
        dataset = load_dataset(part(progress, 0, 2), files, wanted)
    cohort = build_cohort(part(progress, 1, 2), dataset, setup.columns, setup.hidden, setup.split, previous)
    return Analysis(cohort, setup)


def analyse_ahead(progress: Progress, files: Files, setup: Setup, previous: Cohort | None = None) -> Analysis:
    """Like `analyse`, with all that takes a pass over the rows done too, so that moving a threshold takes none."""
    analysis = analyse(part(progress, 0, 2), files, setup, previous)
    for done, model in enumerate(analysis.models.values()):
        progress(0.5 + done / len(analysis.models) / 2)
        rank_ahead(model, setup.method)
        if isinstance(curve := curve_of(model, PrecisionRecallCurve), PrecisionRecallCurve):
            _ = curve.best_precisions
    try:
        _ = analysis.cuts
    except CutlineError as error:
        if previous is None:
            raise
        cause = f"With the rows that this would leave, {error.cause} First give that model another threshold."
        raise CutlineError(cause) from None
    return analysis
