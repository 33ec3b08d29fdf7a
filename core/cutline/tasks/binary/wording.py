"""What a threshold does, in sentences."""

from cutline.inference.result import Interval, Result
from cutline.metrics.method import Method
from cutline.study.wording import range_text
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.fitted import FittedModel
from cutline.tasks.binary.population import among, denominator
from cutline.text import level
from cutline.vocabulary import phrase

_RULING_OUT, _RULING_IN = "For ruling out: of", "For ruling in: of"
_AIMS = {
    "assured-sensitivity": _RULING_OUT,
    "sensitivity": _RULING_OUT,
    "npv": _RULING_OUT,
    "specificity": _RULING_IN,
    "ppv": _RULING_IN,
}


def plain_sentence(
    cut: Cut, classes: Classes, sensitivity: Result, specificity: Result, prevalence: float | None = None
) -> str:
    """What the matrix means for a round number of cases, with the range that the intervals allow."""
    if cut.unknown:
        text = "The results at this threshold are undefined, because {why}. Move it out of that range."
        return cut.words(text, why=cut.unknown)
    share = prevalence or cut.matrix.positives / cut.matrix.n
    base = denominator(share, sensitivity.value)
    positives = among(share, base)

    def about(share: float, low: float | None, high: float | None, of: int) -> tuple[str, str]:
        plausible = ""
        if low is not None and high is not None and among(high, of) > among(low, of):
            plausible = f" (plausibly {among(low, of):,} to {among(high, of):,})"
        if among(share, of):
            return f"about {among(share, of):,}", plausible
        return "hardly any" if share else "none", plausible

    whom = (
        f"{cut.words.either(test='people', model='cases')} in your population"
        if prevalence
        else cut.words("cases like these")
    )
    name = "positive" if classes.positive_name == "Positive" else classes.positive_name
    what = f"have the event by {classes.by_when}" if classes.by_when else f"are {name}"
    aim = _AIMS.get(cut.threshold.rule.goal.key, "Of") if cut.threshold.rule and cut.splits else "Of"
    parts = [f"{aim} {base:,} {whom}, {positives:,} {what}"]
    if sensitivity.value is not None:
        found, plausible = about(sensitivity.value, sensitivity.low, sensitivity.high, positives)
        missed = positives - among(sensitivity.value, positives)
        rest = f"{missed:,}" if missed or sensitivity.value == 1 else "hardly any"
        parts[0] += f": {found} are found{plausible} and {rest} missed"
    if specificity.value is not None:
        low, high = [None if end is None else 1 - end for end in (specificity.high, specificity.low)]
        alarms, plausible = about(1 - specificity.value, low, high, base - positives)
        parts.append(cut.words(f"Of the others, {alarms}{plausible} are flagged in error"))
        if aim == _RULING_OUT:
            # Whoever sets out to miss few wants to know how many are then spared.
            cleared = base - positives - among(1 - specificity.value, base - positives)
            parts[-1] += f", and {cleared:,} are rightly ruled out" if cleared else ""
    return ". ".join(parts) + "."


def range_sentence(interval: Interval, method: Method) -> str:
    if interval.low is None:
        return phrase("The threshold has no plausible range, because {why}.", why=interval.reason)
    return phrase(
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
