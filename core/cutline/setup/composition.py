"""What the user wants in the report. What is left unsaid follows from the kind of study."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from cutline.errors import CutlineError
from cutline.text import listed

DECIMALS = range(2, 6)


class Kind(StrEnum):
    DIAGNOSTIC = "diagnostic"
    VALIDATION = "validation"
    BUSINESS = "business"


class Section(StrEnum):
    """In the order of a paper."""

    SUMMARY = "summary"
    INTRODUCTION = "introduction"
    METHODS = "methods"
    DATA = "data"
    FLOW = "flow"
    PERFORMANCE = "performance"
    ROC = "roc"
    PRECISION_RECALL = "precision-recall"
    DOTS = "dots"
    SCORES = "scores"
    CUT_OFFS = "cut-offs"
    GREY_ZONE = "grey-zone"
    CALIBRATION = "calibration"
    INCIDENCE = "incidence"
    AGREEMENT = "agreement"
    GAINS = "gains"
    FOLDS = "folds"
    RANKING = "ranking"
    COMPARISON = "comparison"
    DISAGREEMENTS = "disagreements"
    FITTED = "fitted"
    SUBGROUPS = "subgroups"
    WEAK_SPOTS = "weak-spots"
    NEW_DATA = "new-data"
    NOTES = "notes"
    DISCUSSION = "discussion"


class Cautions(StrEnum):
    """Where they go. There is no way to leave them out."""

    FIRST = "first"
    SUMMARY = "summary"
    NOTES = "notes"


WITH_METRICS = (
    Section.PERFORMANCE,
    Section.CALIBRATION,
    Section.FOLDS,
    Section.COMPARISON,
    Section.SUBGROUPS,
    Section.NEW_DATA,
)


@dataclass(frozen=True)
class Composition:
    kind: Kind | None = None  # None: the one that the data suggest
    title: str = ""
    authors: str = ""
    sections: tuple[Section, ...] | None = None  # in order. Those that the study gives nothing for are skipped
    metrics: Mapping[Section, tuple[str, ...]] = field(default_factory=dict)  # the keys, for a section's table
    texts: Mapping[Section, str] = field(default_factory=dict)  # the user's own, with a paragraph on each line
    decimals: int | None = None  # of a fraction; None: by the number of cases
    decimal_mark: Literal[".", ","] = "."
    cautions: Cautions = Cautions.SUMMARY

    def __post_init__(self) -> None:
        if self.decimals is not None and (type(self.decimals) is not int or self.decimals not in DECIMALS):
            raise CutlineError(f"A report has {DECIMALS[0]} to {DECIMALS[-1]} decimals, not {self.decimals!r}.")
        if self.sections and len(set(self.sections)) < len(self.sections):
            raise CutlineError("A report has each section once.")
        for section, keys in self.metrics.items():
            if section not in WITH_METRICS:
                tables = listed(WITH_METRICS, quote=False)
                raise CutlineError(f"The metrics can be chosen for {tables}; not for {section}.")
            if not keys:
                raise CutlineError(f"The table in {section} needs a metric.")
