"""Thresholds as the user sets them."""

import math
from dataclasses import dataclass
from enum import Enum

from cutline.errors import CutlineError
from cutline.metrics.goals import Rule
from cutline.vocabulary import phrase


class Origin(Enum):
    DEFAULT = "the default, not chosen on these data"
    LIMIT = "set by the limit"
    GIVEN = "given by the user"  # who has not said where it came from
    ADVANCE = "specified in advance"
    HAND = "chosen by hand on these data"
    RULE = "chosen on these data"
    START = "a starting value, worked out from these data"
    CARRIED = "set on the other data, and kept unchanged"  # for a validation set
    UNLINKED = "kept from a link, so chosen on these data"
    MATCHED = "matched to another model on these data"


@dataclass(frozen=True)
class Threshold:
    value: float
    origin: Origin
    typed: str = ""
    rule: Rule | None = None  # the rule that chose it

    def __post_init__(self) -> None:
        if math.isnan(self.value):
            raise CutlineError(phrase("A threshold is a number."))


@dataclass(frozen=True)
class ZoneLines:
    """The two thresholds that bound a grey zone."""

    second: Threshold
    first: Threshold | None = None  # None: the model's own threshold


class Link(Enum):
    """How the other models' thresholds follow the leader's."""

    OWN = "own"
    VALUE = "value"
    SENSITIVITY = "sensitivity"
    SPECIFICITY = "specificity"
    FLAGGED = "flagged"
