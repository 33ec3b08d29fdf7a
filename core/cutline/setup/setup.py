"""All that decides a study's results. The window, the command line and a project each build a `Setup`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from cutline.errors import CutlineError
from cutline.metrics.goals import Rule
from cutline.metrics.method import Method
from cutline.questions import Answer
from cutline.setup.added import AddedModel, refuse_unfit
from cutline.setup.columns import Columns, Role
from cutline.setup.composition import Composition
from cutline.setup.conditions import Condition, Sign
from cutline.setup.grouping import Grouping
from cutline.setup.names import Names
from cutline.setup.styles import Styles
from cutline.setup.thresholds import Link, Threshold, ZoneLines
from cutline.text import exact, listed, typed_number
from cutline.vocabulary import Vocabulary

MOST_MODELS = 500
MOST_SHOWN = 8  # at once in the window or a report, where each needs a column and a colour
MOST_CUTS = 49
OPPOSITE_SIGNS: dict[str, Any] = {"≥": "<", ">": "≤", "≤": ">", "<": "≥"}


@dataclass(frozen=True)
class Split:
    """Rows that meet this condition are held out, to check thresholds that were set on the rest."""

    column: str
    value: str
    held_out: bool = False  # which side is meant
    sign: Sign = "="

    @property
    def condition(self) -> Condition:
        return Condition(self.column, self.sign, self.value)


@dataclass(frozen=True)
class Limit:
    """Makes a yes-or-no question of a measured value: is it beyond this?"""

    value: float
    sign: Literal["≥", ">", "≤", "<"] = "≥"

    def __post_init__(self) -> None:
        if not math.isfinite(self.value):
            raise CutlineError("A limit is a finite number.")

    @classmethod
    def typed(cls, text: str, usual_sign: str = "≥") -> "Limit":
        """From "50", "> 50" or "<= 3.9"."""
        text = text.strip().replace(">=", "≥").replace("<=", "≤")
        sign: Any = text[0] if text.startswith(tuple(OPPOSITE_SIGNS)) else usual_sign
        return cls(typed_number(text.removeprefix(sign)), sign)

    @property
    def lower_is_positive(self) -> bool:
        return self.sign in "≤<"

    @property
    def first_value(self) -> float:
        """The nearest value that meets it."""
        if self.sign in "≥≤":
            return self.value
        return math.nextafter(self.value, math.inf if self.sign == ">" else -math.inf)

    @property
    def opposite(self) -> "Limit":
        return Limit(self.value, OPPOSITE_SIGNS[self.sign])

    @property
    def condition(self) -> str:
        return f"{self.sign} {exact(self.value)}"


class Asked(NamedTuple):
    """What makes the cases that are judged of the cases that were read."""

    limit: Limit | None
    one_class: str | None
    horizon: float | None
    reweighed_to: float | None

    def of(self, columns: Columns) -> "Setup":
        method = Method(prevalence=self.reweighed_to, reweigh=self.reweighed_to is not None)
        return Setup(columns, method, limit=self.limit, one_class=self.one_class, horizon=self.horizon)


@dataclass(frozen=True)
class Setup:
    """A model name that is None, or not among the shown models, means the first shown model."""

    columns: Columns
    method: Method = field(default_factory=Method)
    thresholds: Mapping[str, Threshold | Rule] = field(default_factory=dict)  # only those that the user set
    link: Link | None = None  # None: by value where all scores are risks, else each model's own
    leader: str | None = None
    reference: str | None = None
    hidden: frozenset[str] = frozenset()
    baseline: bool = False
    groupings: tuple[Grouping, ...] = ()
    zones: Mapping[str, ZoneLines] = field(default_factory=dict)
    split: Split | None = None
    limit: Limit | None = None  # in regression
    one_class: str | None = None  # among several, the class that is set against the rest
    horizon: float | None = None  # in follow-up, where it is another than the one that the models predict for
    leading: tuple[str, ...] = ()  # the metrics that matter most to the user, by key
    rank_by: str | None = None  # the key of the metric that the models are ranked and judged by
    weak_spots: bool = False  # whether the other columns are searched for them
    colours: tuple[str, ...] = ()  # with more models than colours: which has each, or ""
    where: tuple[Condition, ...] = ()  # only the rows that meet them all are studied
    bands: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # by model, the cuts; none: tenths
    fairness: bool = False  # the results and the report of a yes-or-no question have its ratios between groups
    group_metrics: tuple[str, ...] = ()  # the keys of those that groups are compared on; none: the task's main ones
    added: tuple[AddedModel, ...] = ()  # they follow the models of the columns
    vocabulary: Vocabulary | None = None  # None: the one that the data suggest
    styles: Styles = field(default_factory=Styles)
    composition: Composition = field(default_factory=Composition)

    def __post_init__(self) -> None:
        columns, roles = self.columns, self.columns.task.roles
        refuse_unfit(self.added, columns, self.limit is not None or self.one_class is not None)
        names = self.model_names
        if len(names) > MOST_MODELS:
            raise CutlineError(
                f"Cutline takes up to {MOST_MODELS} models, and these are {len(names):,}.", field="models"
            )
        if not set(names) - self.hidden:
            raise CutlineError("A study needs a model to show.", field="models")
        if len(set(names)) < len(names) or any(
            columns.truth in (one.as_read.name, *one.columns) for one in columns.models
        ):
            raise CutlineError("The outcome and each model are different columns.", field="models")
        if unsuited := [model.name for model in columns.models if not model.suits(roles)]:
            raise CutlineError(f"For this task, {listed(unsuited)} cannot be a model.", field="models")
        in_other_roles = [columns.truth, columns.count, *(name for model in columns.models for name in model.columns)]
        for name in columns.measures:
            if name in in_other_roles or columns.measures.count(name) > 1:
                raise CutlineError(f'Column "{name}" is given two roles.', field="models")
        if (columns.timing is None) == (Role.FOLLOW_UP in roles):
            raise CutlineError("Follow-up, and no other kind of outcome, has a time.", "See --time.", "time")
        if any(len(cuts) > MOST_CUTS or not all(map(math.isfinite, cuts)) for cuts in self.bands.values()):
            raise CutlineError(f"Bands take up to {MOST_CUTS} cuts, each a finite number.")
        if self.horizon is not None and not 0 < self.horizon < math.inf:
            raise CutlineError("The horizon is a time above 0.", field="time")
        for choice, role, name in (
            (self.limit, Role.LIMIT, "limit"),
            (self.one_class, Role.ONE_CLASS, "single class"),
            (self.horizon, Role.FOLLOW_UP, "horizon"),
            (columns.amount, Role.POSITIVE_CLASS, "column of amounts"),
            (self.method.reweigh or None, Role.REWEIGHING, "reweighing by outcome"),
        ):
            if choice is not None and role not in roles:
                raise CutlineError(f"This task has no use for a {name}.", field="task")

    @property
    def model_names(self) -> list[str]:
        """Shown or hidden: those of the columns, and then the added ones."""
        return [model.name for model in self.columns.models] + [own.name for own in self.added]

    @property
    def shown_added(self) -> tuple[AddedModel, ...]:
        return tuple(own for own in self.added if own.name not in self.hidden)

    @property
    def unread(self) -> frozenset[str]:
        """The hidden models, but for those that a shown one is made of."""
        return self.hidden.difference(*(own.parts for own in self.shown_added))

    def with_added(self, added: Iterable[AddedModel]) -> "Setup":
        """These in place of the earlier ones. What was chosen for one that goes is dropped."""
        added = tuple(added)
        names = {model.name for model in self.columns.models} | {own.name for own in added}
        return replace(
            self,
            added=added,
            hidden=self.hidden & names if names - self.hidden else frozenset(),
            thresholds={name: own for name, own in self.thresholds.items() if name in names},
            zones={name: own for name, own in self.zones.items() if name in names},
            bands={name: own for name, own in self.bands.items() if name in names},
        )

    def goal_of(self, names: Iterable[str]) -> Rule | None:
        """The one that these models share. A new model takes it on, so that it is judged alike."""
        shared = {self.thresholds.get(name) for name in names}
        return rule if len(shared) == 1 and isinstance(rule := shared.pop(), Rule) else None

    def with_columns(self, columns: Columns) -> "Setup":
        """What belonged to another task, outcome or model is dropped, and so is what was set on another scale."""
        rescaled = columns.rescaled_since(self.columns)
        columns = columns.without_units(rescaled)
        names = {model.name for model in columns.models}
        stays = Role.POSITIVE_CLASS in columns.task.roles or columns.task is self.columns.task
        added = tuple(own for own in self.added if stays and names >= set(own.parts) and own.name not in names)
        names |= {own.name for own in added}
        hidden = self.hidden & names if names - self.hidden else frozenset()
        if columns.task is not self.columns.task:
            method = replace(self.method, reweigh=False)
            setup = Setup(columns, method, groupings=self.groupings, split=self.split, where=self.where, added=added)
            return replace(
                setup, hidden=hidden, vocabulary=self.vocabulary, styles=self.styles, composition=self.composition
            )
        horizon = self.horizon if columns.timing == self.columns.timing else None
        bands = {name: cuts for name, cuts in self.bands.items() if name in names - rescaled}
        thresholds = {n: own for n, own in self.thresholds.items() if n not in rescaled or isinstance(own, Rule)}
        zones = {name: lines for name, lines in self.zones.items() if name not in rescaled}
        setup = replace(self, columns=columns, hidden=hidden, horizon=horizon, bands=bands, added=added)
        setup = replace(setup, thresholds=thresholds, zones=zones)
        if not columns.amount:
            kept = {n: own for n, own in thresholds.items() if not (isinstance(own, Rule) and own.goal.needs_amounts)}
            setup = replace(setup, thresholds=kept, method=replace(self.method, alert_cost=None))
        return setup if columns.truth == self.columns.truth else setup.asking()

    def named(self, names: Names) -> "Setup":
        """Each choice follows its model, or its class, to the new name."""
        columns, earlier = self.columns.named(names), self.columns.names

        def now(name: str) -> str:
            added = next((own for own in self.added if own.name == name), None)
            return added.renamed(now).name if added else names.of(earlier.column_behind(name))

        return replace(
            self,
            columns=columns,
            added=tuple(own.renamed(now) for own in self.added),
            thresholds={now(name): own for name, own in self.thresholds.items()},
            zones={now(name): own for name, own in self.zones.items()},
            bands={now(name): own for name, own in self.bands.items()},
            leader=self.leader and now(self.leader),
            reference=self.reference and now(self.reference),
            hidden=frozenset(map(now, self.hidden)),
            colours=tuple(map(now, self.colours)),
            one_class=self.one_class and names.of_class(earlier.class_behind(self.one_class)),
        )

    def answering(self, answers: Iterable[Answer]) -> "Setup":
        return replace(self, columns=self.columns.answering(answers))

    @property
    def conditions(self) -> list[Condition]:
        """Those that choose the rows."""
        return [*self.where, *([self.split.condition] if self.split else [])]

    @property
    def slicing_columns(self) -> list[str]:
        """Those that make the subgroups, the filter and the held-out rows."""
        return [*(name for own in self.groupings for name in own.columns), *(own.column for own in self.conditions)]

    @property
    def asked(self) -> "Asked":
        return Asked(self.limit, self.one_class, self.horizon, self.method.prevalence if self.method.reweigh else None)

    def asking(self, limit: Limit | None = None, one_class: str | None = None) -> "Setup":
        """Another yes-or-no question, to which the thresholds of the last do not apply."""
        if (limit, one_class) == (self.limit, self.one_class):
            return self
        setup = self if limit or one_class is not None else self.with_added(())
        return replace(setup, limit=limit, one_class=one_class, thresholds={}, zones={}, link=None, leader=None)
