"""The user's choices that change how metrics and intervals are computed."""

import math
from dataclasses import dataclass
from typing import Literal

from cutline.errors import CutlineError
from cutline.remembering import lazy
from cutline.statistics.ranking import PartialRange
from cutline.text import exact
from cutline.vocabulary import phrase

MOST_RESAMPLES = 100_000


@dataclass(frozen=True)
class Method:
    confidence: float = 0.95
    resamples: int = 2000
    seed: int = 1
    auc_interval: Literal["guarded", "logit", "plain"] = "guarded"
    proportion_interval: Literal["wilson", "exact"] = "wilson"
    beta: float = 1.0
    cost_ratio: float = 1.0  # of a miss to a false alarm
    partial: PartialRange | None = None
    prevalence: float | None = None  # in the user's own population
    reweigh: bool = False  # the cases were sampled by outcome, and are weighted to that prevalence
    alert_cost: float | None = None  # of each flag, in the unit of the amounts
    agreement_ratios: bool = False  # measured values agree by their ratios, and not only their differences

    def __post_init__(self) -> None:
        def require(holds: bool, name: str, rule: str, value: float) -> None:
            if not holds:
                raise CutlineError(f"{rule}, not {exact(value)}.", f"Change --{name}.")

        rule = "The confidence level is a fraction from 0.5 to below 1, such as 0.95"
        require(0.5 <= self.confidence < 1, "confidence", rule, self.confidence)
        require(1e-6 <= self.beta <= 1e6, "beta", "Beta is a number above 0, such as 2", self.beta)
        rule = "The cost ratio is a number above 0, such as 2"
        require(1e-6 <= self.cost_ratio <= 1e6, "cost-ratio", rule, self.cost_ratio)
        if self.alert_cost is not None:
            require(
                0 <= self.alert_cost <= 1e30, "alert-cost", phrase("The cost of a flag is 0 or more"), self.alert_cost
            )
        require(0 <= self.seed <= 2**53, "seed", f"The seed is a whole number from 0 to {2**53:,}", self.seed)
        fewest = math.ceil(round(2 / (1 - self.confidence), 6))
        if 0 < self.resamples < fewest:
            cause = f"Resamples: {self.resamples} is too few for an interval. It takes at least {fewest}."
            raise CutlineError(cause, f"Give --resamples {fewest} or more, or 0.")
        rule = f"The resamples are a whole number from 0 to {MOST_RESAMPLES:,}"
        require(0 <= self.resamples <= MOST_RESAMPLES, "resamples", rule, self.resamples)
        if self.prevalence is not None:
            rule = "A prevalence runs from 1 in 100,000 to below 100%, as in 5%, 0.05 or 1 in 20"
            require(1e-5 <= self.prevalence <= 1 - 1e-5, "prevalence", rule, self.prevalence)
        if self.reweigh and self.prevalence is None:
            raise CutlineError("Reweighing needs the prevalence of the population.", "Give --prevalence too.")
        if self.partial and not 0 <= self.partial.low < self.partial.high <= 1:
            cause = "The range of the partial AUC runs from a lower to a higher share, within 0 to 100%."
            raise CutlineError(
                cause, "Give --partial a range within 0..1, as in sensitivity=0.8 or specificity=0.8:0.95."
            )

    @lazy
    def for_intervals(self) -> "Method":
        """Without what only changes estimates, so that an interval is not worked out again for that."""
        return Method(self.confidence, self.resamples, self.seed, self.auc_interval, self.proportion_interval)
