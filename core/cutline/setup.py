"""The user's choices, as immutable values. The window and the command line both build a `Setup`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from cutline.metrics.definition import Method
from cutline.metrics.goals import Rule

MOST_MODELS = 8  # in the window, where each needs a column and a colour


@dataclass(frozen=True)
class ModelColumn:
    name: str
    predicts_labels: bool = False
    lower_is_positive: bool = False
    not_risk: bool = False  # its scores may lie within 0..1, but are not probabilities
    grades: tuple[str, ...] = ()  # text results from lowest to highest, scored 1, 2, 3...


@dataclass(frozen=True)
class Wanted:
    """The columns to read, by how they are read."""

    truth: str
    labels: frozenset[str]  # with the truth
    numbers: frozenset[str]
    count: str | None
    id: str | None


@dataclass(frozen=True)
class Columns:
    truth: str
    models: tuple[ModelColumn, ...]
    positive: str | None = None  # None: by convention, as for 1 and 0
    negatives: tuple[str, ...] = ()  # empty: the one other label
    count: str | None = None
    id: str | None = None
    also_positive: tuple[str, ...] = ()

    @property
    def wanted(self) -> Wanted:
        as_labels = frozenset(model.name for model in self.models if model.predicts_labels or model.grades)
        as_numbers = frozenset(model.name for model in self.models) - as_labels
        return Wanted(self.truth, as_labels | {self.truth}, as_numbers, self.count, self.id)

    def with_model(self, name: str, **changes: Any) -> "Columns":
        return replace(self, models=tuple(replace(m, **changes) if m.name == name else m for m in self.models))


class Origin(Enum):
    DEFAULT = "the default, not chosen on these data"
    ADVANCE = "specified in advance"
    HAND = "chosen by hand on these data"
    RULE = "chosen on these data"
    UNLINKED = "kept from a link, so chosen on these data"
    MATCHED = "matched to another model on these data"


@dataclass(frozen=True)
class Threshold:
    value: float
    origin: Origin
    typed: str = ""
    rule: Rule | None = None  # the rule that chose it


@dataclass(frozen=True)
class ZoneLines:
    """The two thresholds that bound a grey zone."""

    second: Threshold
    first: Threshold | None = None  # None: the model's own threshold


@dataclass(frozen=True)
class Split:
    """Rows with this value are held out, to check thresholds that were set on the rest."""

    column: str
    value: str
    held_out: bool = False  # which side is meant


class Link(Enum):
    """How the other models' thresholds follow the leader's."""

    OWN = "own"
    VALUE = "value"
    SENSITIVITY = "sensitivity"
    SPECIFICITY = "specificity"
    FLAGGED = "flagged"


@dataclass(frozen=True)
class Grouping:
    column: str
    cuts: tuple[float, ...] = ()  # for a numeric column; a cut belongs to the group above it


@dataclass(frozen=True)
class Setup:
    """A model name that is None, or not among the shown models, means the first shown model."""

    columns: Columns
    method: Method = field(default_factory=Method)
    thresholds: Mapping[str, Threshold | Rule] = field(default_factory=dict)  # only those that the user set
    link: Link | None = None  # None: by value where all scores are risks, else each model's own
    leader: str | None = None
    active: str | None = None
    reference: str | None = None
    hidden: frozenset[str] = frozenset()
    baseline: bool = False
    band: bool = True  # on the ROC plot
    grouping: Grouping | None = None
    zones: Mapping[str, ZoneLines] = field(default_factory=dict)
    split: Split | None = None
