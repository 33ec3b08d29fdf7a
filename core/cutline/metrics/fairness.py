"""The measures of fairness, and their ratios between two groups."""

from dataclasses import dataclass

from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric, Unit
from cutline.text import places_off

FAIRNESS = [METRICS[key] for key in ("flagged_share", "sensitivity", "fpr", "ppv", "observed_expected")]


@dataclass(frozen=True, eq=False, kw_only=True)
class Ratio(Metric):
    def usual_places(self, value: float, n: int) -> int:
        return 2 if value < 10 else super().usual_places(value, n)

    def places_to_tell(self, value: float, places: int) -> int:
        return places_off(value, places, (0, 1))

    def digits(self, value: float, n: int, difference: bool = False, places: int | None = None) -> str:
        """Unlike a difference, it has no sign."""
        return super().digits(value, n, False, places)


RATIOS: dict[Metric, Metric] = {
    metric: Ratio(
        key=f"{metric.key}_ratio",
        short=f"{metric.short} ratio",
        meaning=f"A group's {metric.in_sentence} over that of the reference group.",
        formula="the group's value / the reference group's",
        span="0 upwards; 1 where they are equal",
        use="To see whether a model serves groups alike.",
        limits="Where prevalence differs, these ratios cannot all be 1.",
        unit=Unit.RATIO,
        better=0,
    )
    for metric in FAIRNESS
}
RATIO_BY_KEY = {metric.key: metric for metric in RATIOS.values()}
