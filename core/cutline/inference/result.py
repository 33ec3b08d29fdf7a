"""A result, with how it was obtained and what it lacks. These are values, and become text last."""

from enum import Enum
from typing import NamedTuple

from cutline.statistics.sample import BinarySample, Sample
from cutline.text import listed
from cutline.vocabulary import phrase


class Technique(Enum):
    """Each has a name for a table, and a phrase for the report's methods."""

    WILSON = "Wilson", "Wilson's score method"
    CLOPPER_PEARSON = "Clopper-Pearson", "the Clopper-Pearson method"
    LOG = "log method", "the log method"
    KOOPMAN = "Koopman score", "where a cell was zero, Koopman's score method"
    BAYES = "the likelihood ratio's, through Bayes' rule", "the likelihood ratio's interval, through Bayes' rule"
    SQUARE_AND_ADD = "Newcombe square-and-add", "Newcombe's square-and-add method"
    MAXIMUM = (
        "square-and-add, allowing for the maximum",
        "Newcombe's square-and-add method, reaching further down to allow for the bias of a maximum",
    )
    DELONG = "DeLong", "DeLong's method"
    DELONG_LOGIT = "DeLong, logit scale", "DeLong's variance on the logit scale"
    DELONG_GUARDED = (
        "DeLong, logit scale, guarded",
        "DeLong's variance on the logit scale, widened towards Newcombe's score interval where few cases informed it",
    )
    AREA_GUARDED = (
        "jackknife, logit scale, guarded",
        "each case's influence on the logit scale, widened towards a score interval where few cases informed it",
    )
    WALD = "Wald", "the Wald method"
    ORDER_STATISTICS = "order statistics", "order statistics"
    DELTA = "delta method", "the delta method, with two pseudo-observations added to the table"
    JACKKNIFE = "jackknife", "the jackknife with Satterthwaite's degrees of freedom, allowing for skewness"
    PAIRED_DELONG = "paired DeLong", "DeLong's method for paired curves"
    MCNEMAR = "exact McNemar", "the exact McNemar test, with a paired delta-method interval made to agree with it"
    PAIRED_DELTA = "paired delta method", "the paired delta method, with four pseudo-observations added to the table"
    PAIRED_JACKKNIFE = "paired jackknife", "the paired jackknife, with Satterthwaite's degrees of freedom"
    CHOOSING_AGAIN = (
        "paired bootstrap, thresholds set again",
        "the standard error of a paired bootstrap that set the thresholds again in each resample",
    )
    BETWEEN = (
        "score method between groups",
        "a score-type statistic that joins the intervals of estimates on different rows",
    )
    INVERSION = (
        "simulation, allowing for noise",
        "the true distances under which the estimate was not unusual, in simulations of the smooth curve's noise",
    )
    MOVER_GUARDED = (
        "MOVER, widened by the jackknife",
        "the method of variance estimates recovery (MOVER), widened to the jackknife's ends, allowing for skewness",
    )
    CORRECTED_T = "corrected resampled t", "the corrected resampled t method over the folds"
    OUT_OF_BAG = "range over resamples, out of bag", "the range over the resamples"
    CHOICES = "range of the choices in resamples", "the range of the choices in the resamples"

    def __init__(self, label: str, phrase: str) -> None:
        self.label, self.phrase = label, phrase

    @property
    def short(self) -> str:
        """For a table's cell in the window."""
        return {Technique.CHOOSING_AGAIN: "paired bootstrap", Technique.CORRECTED_T: "corrected t"}.get(
            self, self.label
        )


class Procedure(NamedTuple):
    technique: Technique
    resamples: int = 0
    skipped: int = 0  # resamples in which the figure was undefined
    allows_for: tuple[str, ...] = ()

    def on(self, sample: Sample) -> "Procedure":
        is_censored = isinstance(sample, BinarySample) and sample.censored > 0
        given = sample.adjustment.given if is_censored and sample.adjustment else sample.weight
        features = {"IDs": sample.cluster is not None, "weights": given is not None, "censoring": is_censored}
        return self._replace(allows_for=tuple(name for name, is_there in features.items() if is_there))

    def __str__(self) -> str:
        parts = [self.technique.label]
        if self.allows_for:
            parts.append(f"allowing for {listed(self.allows_for, quote=False)}")
        if self.resamples:
            parts.append(f"{self.resamples:,} resamples")
        return ", ".join(parts) + (f" ({self.skipped:,} undefined and skipped)" if self.skipped else "")


class Reason(NamedTuple):
    """Why a value, an interval or a test is missing, or must be read with care. It follows "because"."""

    text: str
    in_place_of_p: str = "no test"
    has_lower_end: bool = False  # the value is infinite, and its interval need not be

    def __str__(self) -> str:
        return self.text


MEAN_OF_FOLDS = "mean of folds"  # a result's group

NO_RESAMPLES = Reason("it needs resampling, which is switched off")
NO_VARIANCE = Reason("its variance is zero here, which does not make the estimate certain")
FEW_DECIDE = Reason(phrase("a few cases decide it, so the interval may be too narrow"))
EXPLORATORY = Reason(
    phrase("exploratory: a threshold was picked from these very cases, so no test is valid"), "exploratory"
)
HELD_EQUAL = Reason(phrase("the thresholds were linked to match on this, so there is nothing to test"), "linked")


class Interval(NamedTuple):
    """An end that is None has a `reason`, or is infinite. That of a difference has the `p` that goes with it."""

    low: float | None = None
    high: float | None = None
    method: Procedure | None = None
    reason: Reason | None = None
    p: float | None = None


class FoldSpread(NamedTuple):
    deviation: float  # the sample standard deviation
    least: float
    most: float


class Result(NamedTuple):
    model: str
    metric: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    method: Procedure | None = None
    p: float | None = None
    p_adjusted: float | None = None
    versus: str | None = None
    group: str | None = None
    zone: str | None = None
    of_class: str | None = None
    reason: Reason | None = None
    origin: str | None = None  # how a threshold was set
    pending: bool = False  # the interval, and perhaps the value, is still being computed
    spread: FoldSpread | None = None  # of a mean of folds
    grouping: str | None = None  # which one the group is of, where a study has several

    def with_interval(self, interval: Interval | None) -> "Result":
        if interval is None:
            return self._replace(pending=True)
        low, high, method, reason, p = interval
        return self._replace(low=low, high=high, method=method, reason=self.reason or reason, p=p)

    def is_significant(self, confidence: float) -> bool:
        return self.p_adjusted is not None and self.p_adjusted < round(1 - confidence, 12)

    def excludes(self, value: float) -> bool:
        return self.low is not None and self.high is not None and not self.low <= value <= self.high
