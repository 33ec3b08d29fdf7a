"""Where a model's risks are clearly wrong, in words: on average, in their spread, and along the curve."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.inference.result import Result
from cutline.inference.single import why_too_few_ids
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.statistics.calibration import RiskSums, risk_sums
from cutline.statistics.estimators import ObservedOverExpected
from cutline.statistics.intervals import critical_z
from cutline.statistics.significance import normal_p
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array
from cutline.tasks.binary.model import BinaryModel
from cutline.text import counted, exact, percent
from cutline.vocabulary import joined, phrase
from cutline.work import Work

NEEDED = ("observed_expected", "calibration_slope")
CHECKS = 3  # the average, the spread and the curve
# As shares of the cases from the highest risk down: overlapping fifths, and the ends, where curves go astray most.
ENDS = (0.005, 0.025, 0.05, 0.1)
STRETCHES = (
    *((tenth / 10, (tenth + 2) / 10) for tenth in range(9)),
    *((0, share) for share in ENDS),
    *((1 - share, 1) for share in ENDS),
)


class Stretch(NamedTuple):
    """The cases with risks from `lowest` to `highest`."""

    lowest: float
    highest: float
    cases: int
    sums: RiskSums
    p: float


def calibration_sentence(model: BinaryModel, results: Mapping[str, Result], method: Method, work: Work) -> str | None:
    """`results` has the table's figures for `NEEDED`. None until all is worked out."""
    ratio, slope = (results[key] for key in NEEDED)
    found = work.get_for(model.sample.rows, _stretches, model)
    if found is None or ratio.pending or slope.pending:
        return None
    whole, worst = found
    rates, certain = _rates(whole.sums), _certain_and_wrong(model)
    if lack := why_too_few_ids(model.sample):
        return _joined(f"The calibration of {model.name} ({rates}) cannot be judged, because {lack}.", certain)

    average_p, alpha = _p_of_average(model, whole, ratio, method), 1 - method.confidence
    if not risks_are_off(model, results, method, work):
        if model.was_fitted_here:
            return phrase(
                f"{{name}} was fitted to these cases ({rates}), so only new data can test its calibration.",
                name=model.name,
            )
        return _joined(certain, _no_clear_fault(model, rates, ratio, slope, bool(certain)))

    faults = [certain, _spread(model, slope, bool(certain)), _curve(model, worst) if worst.p < alpha else None]
    if average_p < alpha:
        direction = "too high" if whole.sums.expected > whole.sums.observed else "too low"
        return _joined(f"The risks of {model.name} are {direction} on average ({rates}).", *faults)
    return _joined(*faults, f"Its average risk is not clearly off ({rates}).")


def risks_are_off(model: BinaryModel, results: Mapping[str, Result], method: Method, work: Work) -> bool:
    """Whether a check finds a clear fault. False until all is worked out."""
    ratio, slope = (results[key] for key in NEEDED)
    found = work.get_for(model.sample.rows, _stretches, model)
    if found is None or ratio.pending or slope.pending or why_too_few_ids(model.sample):
        return False
    (whole, worst), slope_p = found, _p_from_interval(slope, 1, method)
    least = min(_p_of_average(model, whole, ratio, method), worst.p, 1 if slope_p is None else slope_p)
    # Each check at the full level would find fault with every eighth good model, so one must pass a stricter one.
    return least < (1 - method.confidence) / CHECKS


def _joined(*sentences: str | None) -> str:
    return joined(" ", filter(None, sentences))


def _rates(sums: RiskSums) -> str:
    """With enough places to show which is the greater."""
    predicted, observed, places = sums.expected / sums.n, sums.observed / sums.n, 1
    while places < 6 and percent(predicted, places) == percent(observed, places) and abs(predicted - observed) > 1e-8:
        places += 1
    return f"{percent(predicted, places)} predicted, {percent(observed, places)} observed"


def _p_from_interval(result: Result, ideal: float, method: Method) -> float | None:
    """Below the level exactly where the table's interval excludes the ideal."""
    if result.value is None or result.low is None or result.high is None:
        return None
    margin = result.value - result.low if result.value > ideal else result.high - result.value
    return normal_p(result.value - ideal, margin / critical_z(method.confidence)) if margin > 0 else None


def _p_of_average(model: BinaryModel, whole: Stretch, ratio: Result, method: Method) -> float:
    by_table = _p_from_interval(ratio, 1, method)
    if by_table is None:
        return whole.p
    if not model.sample.is_plain:
        return by_table  # it finds what IDs and weights do, where `whole.p` assumes the worst
    return max(by_table, whole.p)  # with a handful of positives, the interval alone is too sure


def _no_clear_fault(model: BinaryModel, rates: str, ratio: Result, slope: Result, some_were_wrong: bool) -> str:
    if some_were_wrong:
        text = f"Its average risk is not clearly off ({rates})."
    else:
        text = f"These data show no clear error in the risks of {model.name} (on average, {rates})."
    named = ((ratio, "observed / expected"), (slope, "the slope"))
    if doubts := [name for result, name in named if result.excludes(1)]:
        text += f" For {' and '.join(doubts)} the interval excludes 1, but among {CHECKS} checks that can be chance."
    return text


def _certain_and_wrong(model: BinaryModel) -> str:
    """The slope is fitted without risks of 0 and 1, so it cannot speak for them."""
    at_one, above_zero = model.cases_behind.matrix(1), model.cases_behind.matrix(math.ulp(0))
    if not (wrong := at_one.fp + above_zero.fn):
        return ""
    certain = counted(model.cases_at_0_or_1, "case")
    fault = f"is too sure: it gives {certain} a risk of exactly 0 or 1, and is wrong about {wrong:,}."
    return _joined(model.name, phrase(fault))


def _spread(model: BinaryModel, slope: Result, some_were_wrong: bool) -> str | None:
    if slope.low is None or slope.high is None or not slope.excludes(1):
        return None
    whose = "Its other risks" if some_were_wrong else f"The risks of {model.name}"
    if slope.high < 0:
        return f"{whose} run the wrong way: the higher ones come true less often."
    if slope.high < 1:
        return f"{whose} are too extreme: high risks are overstated against low ones."
    if some_were_wrong:
        return None  # advice to spread the risks further would make the graver fault worse
    return f"{whose} are too moderate: high and low risks should lie further apart."


def _curve(model: BinaryModel, stretch: Stretch) -> str:
    # Scores as they are written, so that the range picks out just these cases.
    low, high = exact(stretch.lowest), exact(stretch.highest)
    if max(len(low), len(high)) > 8:
        low, high = f"about {stretch.lowest:.3g}", f"{stretch.highest:.3g}"
    where = f"of {low}" if stretch.lowest == stretch.highest else f"from {low} to {high}"
    verb = "overstates" if stretch.sums.expected > stretch.sums.observed else "understates"
    return _joined(
        model.name, phrase(f"{verb} risks {where} ({counted(stretch.cases, 'case')}: {_rates(stretch.sums)}).")
    )


def _stretches(progress: Progress, model: BinaryModel) -> tuple[Stretch, Stretch]:
    """All cases; and the stretch that is most clearly off, with a p that allows for the search."""
    sweep, sample = model.sweep, model.sample
    everything = 0, sweep.tally.last
    spans = sorted({_span(sweep, sample.total * start, sample.total * stop) for start, stop in STRETCHES})
    edges = np.unique([everything, *spans])
    sums = np.array([risk_sums(sweep, start, stop) for start, stop in pairwise(edges)])
    steps = None  # for each row, which of the sums it is in
    if not sample.is_plain:
        steps = model.step_of_each(sweep.thinned(edges))

    def stretch(span: tuple[int, int]) -> Stretch:
        progress(span[0] / sweep.tally.last)
        own = slice(*edges.searchsorted(span))
        total, alike = RiskSums(*map(float, sums[own].sum(axis=0))), 1.0
        if steps is not None:
            alike = _alike(model, np.flatnonzero((steps >= own.start) & (steps < own.stop)))
        lowest, highest = sweep.score(span[1]), sweep.score(span[0] + 1)
        return Stretch(lowest, highest, _cases_between(model, lowest, highest), total, total.p(alike))

    whole = stretch(everything)
    if sample.censored:  # their risks are known, and count towards what is expected
        whole = whole._replace(
            sums=whole.sums._replace(expected=ObservedOverExpected(sample, model.predictions).expected)
        )
    # A stretch of nothing but 0, or of 1, is the business of `_certain_and_wrong`.
    uncertain = [one for one in map(stretch, spans) if one.highest > 0 and one.lowest < 1]
    worst = min(uncertain, key=lambda one: one.p, default=whole._replace(p=1.0))
    return whole, worst._replace(p=min(1.0, worst.p * len(spans)))


def _cases_between(model: BinaryModel, lowest: float, highest: float) -> int:
    """With both ends, and with the censored cases, for which the others stand."""
    cases = model.every_case
    return int(cases.matrix(lowest).flagged - cases.matrix(math.nextafter(highest, math.inf)).flagged)


def _alike(model: BinaryModel, rows: Array) -> float:
    """The weight of one independent case among these, were the cases of an ID copies of one."""
    sample = model.sample
    mass = np.ones(len(rows)) if sample.mass is None else sample.mass[rows].astype(float)
    if sample.cluster is None:
        assert sample.weight is not None
        weight = sample.weight[rows]
    else:
        weight = np.bincount(sample.cluster[rows], mass).take(sample.cluster[rows])
    if sample.weight is None:
        return float(np.average(weight, weights=mass))
    # Where weights go with the outcome, it is those of the cases with large errors that count.
    by_error = mass * (sample.truth[rows] - model.predictions[rows]) ** 2
    return float(max(weight @ mass / mass.sum(), weight @ by_error / (by_error.sum() or 1)))


def _span(sweep: Sweep, start: float, stop: float) -> tuple[int, int]:
    """The indices around these places among the ranked cases, keeping ties together."""
    if sweep.tally.tp.dtype.kind == "f":
        start, stop = start * (1 + 1e-9), stop * (1 - 1e-9)
    return sweep.tally.last_flagging(start), sweep.tally.first_flagging(stop)
