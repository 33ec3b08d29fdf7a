"""What reviewing the most suspicious cases brings: gains, lift and profit. A typed prevalence steers all three."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    ASIDE,
    GUIDE,
    INK,
    WHOLE,
    Axis,
    Figure,
    Frame,
    Mark,
    Marker,
    Ruler,
    Span,
    Trace,
    for_caption,
    model_style,
)
from cutline.exhibits.sheet import Entry, Sheet
from cutline.exhibits.sheets import estimate_of, metric_item, model_item, sheet
from cutline.metrics.amounts import profit
from cutline.metrics.binary import METRICS
from cutline.progress import Progress
from cutline.setup.names import with_unit
from cutline.statistics.amounts import Takings
from cutline.statistics.tally import Array, ratio
from cutline.tasks.binary.curve_figures import FAINT, STEPS, UNIT
from cutline.tasks.binary.curves import Line
from cutline.tasks.binary.distribution import ScoreAxis, score_axis
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.score_figures import along_scores, scored, threshold_marks
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import exact, prevalence_text
from cutline.work import Work

GAINS, LIFT, PROFIT = "Cumulative gains", "Lift", "Profit"


class Shares(NamedTuple):
    flagged: Array  # of all cases
    found: Array  # of the positives
    amount: Array | None  # of their amount


@dataclass(frozen=True)
class Gains:
    """Needs cases of both classes."""

    model: BinaryModel
    prevalence: float | None

    def at(self, indices: Array) -> Shares:
        tally, prevalence = self.model.sweep.tally, self.prevalence or self.model.sample.prevalence
        found, amount = tally.tp[indices] / tally.positives, tally.amount
        flagged = prevalence * found + (1 - prevalence) * (tally.fp[indices] / tally.negatives)
        return Shares(flagged, found, None if amount is None else ratio(amount[indices], amount[-1]))

    def around(self, shares: Array) -> Array:
        """Shape (2, shares): the indices on either side of each share flagged, by bisection."""
        low, high = np.zeros(len(shares), dtype=int), np.full(len(shares), self.model.sweep.tally.last)
        while (high - low > 1).any():
            is_within = self.at(middle := (low + high) // 2).flagged <= shares
            low, high = np.where(is_within, middle, low), np.where(is_within, high, np.maximum(middle, low + 1))
        return np.array([low, high])

    def nearest(self, share: float) -> int:
        both = self.around(np.array([share]))[:, 0]
        return int(both[np.abs(self.at(both).flagged - share).argmin()])


def gains_of(study: BinaryStudy, name: str) -> Gains:
    return Gains(study.models[name], study.setup.method.prevalence)


def _drawn(progress: Progress, gains: Gains, span: Span) -> Shares:
    """Within a tie, cases are taken as if at random."""
    even = np.linspace(span[0], span[1], STEPS).clip(0, 1)
    known = gains.at(np.unique(gains.around(even)))
    x = np.union1d(even, known.flagged)
    amount = None if known.amount is None else np.interp(x, known.flagged, known.amount)
    return Shares(x, np.interp(x, known.flagged, known.found), amount)


def _check(study: BinaryStudy) -> None:
    if not scored(study).sample.has_both_classes:
        raise CutlineError(study.words("A curve needs both positive and negative cases."))


def _there(study: BinaryStudy) -> str:
    prevalence = study.setup.method.prevalence
    return f", at a prevalence of {prevalence_text(prevalence)}" if prevalence else ""


def _by_share(study: BinaryStudy, work: Work, frame: Frame, is_lift: bool) -> list[Mark]:
    _check(study)

    def line(flagged: Array, found: Array) -> Line:
        return (
            Line(flagged[flagged > 0], found[flagged > 0] / flagged[flagged > 0]) if is_lift else Line(flagged, found)
        )

    marks: list[Mark] = [Trace(np.array([0.0, 1]), np.array([1.0 if is_lift else 0.0, 1]), GUIDE, "Chance")]
    for cut in (cut for cut in study.cuts.values() if cut.model.has_scores):
        gains, is_active = gains_of(study, cut.name), cut.name == study.active.name
        style = model_style(study.number_of(cut.name), is_active)
        style = style._replace(opacity=1 if is_active or frame.is_printed else FAINT)
        shares, point = work.now(_drawn, gains, frame.x or UNIT), gains.at(np.array([cut.index]))
        marks.append(Trace(*line(shares.flagged, shares.found), style, cut.name))
        if is_active and shares.amount is not None and not is_lift:
            dotted = style._replace(dashes=(1.5, 1.5), width=0.9)
            marks.append(Trace(shares.flagged, shares.amount, dotted, f"{cut.name}: share of the amount"))
        for x, y in zip(*line(point.flagged, point.found), strict=True):
            label = f"{cut.name}{ASIDE}{cut.name} at {cut.beside_the_name}"
            marks.append(Marker(float(x), float(y), style, label, cut.name))
        if is_active:
            marks.append(
                Ruler(INK, x=float(point.flagged[0]), label=ASIDE + study.words.of(cut.caption), grip="threshold")
            )
    return marks


def _figure(study: BinaryStudy, name: str, caption: str, x: Axis, y: Axis, marks: list[Mark]) -> Figure:
    unprintable = next(filter(None, (cut.unprintable for cut in study.cuts.values())), "")
    return Figure(name, caption, study.statement, x, y, marks, 0.7, unprintable=unprintable)


def _share_axis(study: BinaryStudy) -> Axis:
    return Axis(study.words("Share of the cases flagged") + _there(study), UNIT, "percent")


def gains_plot(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    y, marks = Axis("Share of the positives found", UNIT, "percent"), _by_share(study, work, frame, is_lift=False)
    return _figure(
        study, GAINS, study.words("Cumulative gains, from the most suspicious case down."), _share_axis(study), y, marks
    )


def lift_plot(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    marks, (left, right) = _by_share(study, work, frame, is_lift=True), frame.x or UNIT
    start = max(left, 0) + (right - left) / 100  # the first few cases would decide the height
    top = max(float(own.y[own.x >= start].max(initial=1)) for own in marks if isinstance(own, Trace))
    top = max([top, *(own.y for own in marks if isinstance(own, Marker) and frame.is_printed)])
    y = Axis("Lift: PPV over prevalence", (0, 1.1 * top), zooms=False)
    return _figure(study, LIFT, study.words("Lift, from the most suspicious case down."), _share_axis(study), y, marks)


def _profits(progress: Progress, gains: Gains, axis: ScoreAxis, alert_cost: float) -> Line:
    sweep, places = gains.model.sweep, np.linspace(axis.low, axis.high, STEPS)
    takings = Takings.of(sweep.tally.sums(sweep.indices(axis.score(places))))
    takings = takings.at_prevalence(gains.prevalence) if gains.prevalence else takings
    return Line(places, profit(takings, alert_cost, gains.model.sample.total))


def profit_plot(study: BinaryStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    """Without the cost of a flag, it shows the amount found."""
    _check(study)
    cut, cost = study.active, study.setup.method.alert_cost
    if cut.sample.amount is None:
        raise CutlineError(study.words("Profit needs an amount for each case."), "Name its column with --amount.")
    axis, style = score_axis(cut.model), model_style(study.number_of(cut.name))._replace(dashes=())
    line = work.now(_profits, gains_of(study, cut.name), axis.zoomed_to(frame.x), cost or 0.0)
    known = np.where(cut.model.is_unknown_at(axis.score(line.x)), np.nan, line.y)
    name = "Amount found" if cost is None else study.words("Profit, if a flag costs {cost}", cost=exact(cost))
    marks = [
        Ruler(GUIDE, y=0),
        Trace(line.x, known, style, "" if frame.is_printed else name + _there(study)),
        *for_caption(threshold_marks(study, work, axis)),
    ]
    low, high = min(float(line.y.min()), 0), max(float(line.y.max()), 0)
    low = max(low, -high) if high else low  # the loss from flagging everyone would flatten the peak
    room = (high - low) / 20 or 1
    x = along_scores(with_unit(study.words("Threshold on {name}", name=cut.name), cut.model.column.unit), axis)
    y = Axis("Amount found" if cost is None else PROFIT, (low - room, high + room), zooms=False)
    return _figure(
        study,
        PROFIT,
        study.words("{what}, for {name} at each threshold.", what=name + _there(study), name=cut.name),
        x,
        y,
        marks,
    )


def gains_sheet(study: BinaryStudy, work: Work) -> Sheet:
    listed = study.metrics(study.cuts.values())
    money = [metric for metric in listed if metric.requires == "amounts"]
    if METRICS["profit"] in money:  # which takes the place of the amount found
        money.remove(METRICS["amount_found"])
    metrics = [METRICS["flagged_share"], METRICS["lift"], *(money or [METRICS["sensitivity"]])]
    metrics += [METRICS["ks"], METRICS["gini"]]
    rows: list[list[Entry]] = [
        [model_item(study, name), *(estimate_of(study, cut, metric, work) for metric in metrics)]
        for name, cut in study.cuts.items()
    ]
    headings: list[Entry] = [study.words("Model"), *(metric_item(study, metric, is_short=True) for metric in metrics)]
    return sheet(
        study, "Gains", study.words("Gains on these data at each model's threshold, with KS and Gini."), headings, rows
    )
