"""What a threshold does, in sentences."""

from cutline.inference.result import Interval, Result
from cutline.metrics.method import Method
from cutline.study.wording import range_text
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.fitted import FittedModel
from cutline.tasks.binary.population import among
from cutline.text import level


def plain_sentence(
    cut: Cut, classes: Classes, sensitivity: Result, specificity: Result, prevalence: float | None = None
) -> str:
    """What the matrix means for a round number of cases, with the range that the intervals allow."""
    if cut.unknown:
        return f"The results at this threshold are undefined, because {cut.unknown}. Move it out of that range."
    share, base = prevalence or cut.matrix.positives / cut.matrix.n, 1000
    while 0 < min(share, 1 - share) * base < 9.999:
        base *= 10
    cells = () if sensitivity.value is None else (sensitivity.value * share, (1 - sensitivity.value) * share)
    while any(0 < cell * base < 1 for cell in cells) and base < 100_000:
        base *= 10  # so that rounding hides neither the found nor the missed
    positives = among(share, base)

    def about(share: float, ends: tuple[float | None, float | None], of: int) -> tuple[str, str]:
        low, high = ends
        has_range = low is not None and high is not None and among(high, of)
        plausible = f" (plausibly {among(low or 0, of):,} to {among(high or 0, of):,})" if has_range else ""
        if among(share, of):
            return f"about {among(share, of):,}", plausible
        return "hardly any" if share else "none", plausible

    whom = "people in your population" if prevalence else "cases like these"
    what = f"have the event by {classes.by_when}" if classes.by_when else f"are {classes.positive_name}"
    parts = [f"Of {base:,} {whom}, {positives:,} {what}"]
    if sensitivity.value is not None:
        found, plausible = about(sensitivity.value, (sensitivity.low, sensitivity.high), positives)
        missed = positives - among(sensitivity.value, positives)
        rest = f"{missed:,}" if missed or sensitivity.value == 1 else "hardly any"
        parts[0] += f": {found} are found{plausible} and {rest} missed"
    if specificity.value is not None:
        ends = [None if end is None else 1 - end for end in (specificity.high, specificity.low)]
        alarms, plausible = about(1 - specificity.value, (ends[0], ends[1]), base - positives)
        parts.append(f"Of the others, {alarms}{plausible} are flagged in error")
    return ". ".join(parts) + "."


def range_sentence(interval: Interval, method: Method) -> str:
    if interval.low is None:
        return f"The threshold has no plausible range, because {interval.reason}."
    return (
        f"Other samples like this one would give other thresholds: {level(method.confidence)} of resamples chose one "
        f"from {range_text(interval.low, interval.high)}. The plots hatch that range, or thicken the curve."
    )


def how_judged(added: Cut) -> str:
    if isinstance(added.model, FittedModel):
        if added.model.fitting.is_cross_fitted:
            return "Each case is judged by a fit that did not see it."
        return "Judged on the rows that fitted it, as rows with large counts cannot be held out."
    if added.is_fixed:
        return "Judged at thresholds that these data did not set."
    return "Exploratory: these data set a threshold in it."
