"""The plots along time, on which the horizon is a line."""

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    GUIDE,
    INK,
    WHOLE,
    Axis,
    Figure,
    Frame,
    Mark,
    Marker,
    Patch,
    Ruler,
    Style,
    Trace,
    Words,
    model_style,
)
from cutline.tasks.follow_up.incidence import MOST_TIMES, Incidence, incidences
from cutline.tasks.follow_up.over_time import AUC, TITLE, areas_over_time, followed_over_time
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline.tasks.follow_up.times import round_times, ticks_of
from cutline.text import counted, level
from cutline.work import Work

INCIDENCE = "Events over time"
TOPS = (0.001, 0.005, 0.02, 0.05, 0.1, 0.25, 0.5, 1)  # few, so that the axis seldom changes in a drag
FINEST = 0.012  # in the window, the least length of a piece of a curve, as a share of the plot
LINE = 0.105  # of the numbers at risk, as a share of the height of the curves


def _time_axis(study: FollowUpStudy, noun: str, room: float) -> Axis:
    longest = float(study.follow_up.times[-1])
    span = -room * longest, (1 + room) * longest
    return Axis(study.time_label(noun), span, zooms=False, ticks=tuple(ticks_of(study.follow_up)))


def _horizon(study: FollowUpStudy) -> Ruler:
    return Ruler(INK, x=study.horizon, label=f"Horizon: {study.cohort.timing.moment(study.horizon)}", grip="horizon")


def _context(study: FollowUpStudy) -> str:
    return f"Event: {study.event}; {counted(study.cohort.sample.n, study.words('case'))}{study.cohort.rows.side}"


def _steps(side: Incidence, style: Style, label: str) -> Trace:
    rises = np.diff(side.risks, prepend=0) > 0
    x, y = side.times[rises].repeat(2), side.risks[rises].repeat(2)
    return Trace(np.r_[0, x, side.times[-1]], np.r_[0, 0, y], style, label)


def _thinned(curve: Trace, width: float, height: float) -> Trace:
    """Without the corners that are too close to be seen, which would take most of a frame to paint."""
    along = (curve.x / width + curve.y / height) / FINEST  # both only rise
    kept = (np.diff(np.floor(along), prepend=-1) > 0) | (np.diff(along, append=np.inf) > 1)
    return curve._replace(x=curve.x[kept], y=curve.y[kept])


def incidence_plot(study: FollowUpStudy, work: Work, frame: Frame = WHOLE) -> Figure:
    """With the numbers at risk in a band below zero."""
    cut, follow_up = study.active, study.follow_up
    if cut.unknown:
        raise CutlineError(cut.unprintable)
    sides = incidences(cut, follow_up)
    highest = max(float(side.risks.max(initial=0)) for side in sides)
    top = next((top for top in TOPS if top >= highest), 1)
    labels = study.words("Flagged"), study.words("Not flagged")
    styles = model_style(study.number_of(cut.name))._replace(dashes=()), Style("grey", (3, 1.5), 1.3)
    x = _time_axis(study, "Time", 0.02 + 0.012 * len(f"{follow_up.n:,}"))
    curves = (_steps(*own) for own in zip(sides, styles, labels, strict=True) if len(own[0].times))
    marks: list[Mark] = [curve if frame.is_printed else _thinned(curve, x.span[1], top) for curve in curves]
    marks += [Ruler(Style("pale"), y=0), _horizon(study)]
    heading = study.words("Number at risk (upper row: flagged)")
    marks.append(Words(x.span[0] / 2, -0.7 * LINE * top, heading, (0, 0.5), is_faint=True, is_tabular=True))
    for line, side in enumerate(sides, 1):
        for tick, cases in zip(x.ticks, side.at_risk, strict=True):
            marks.append(Words(tick, -(0.7 + line) * LINE * top, f"{cases:,}", (0.5, 0.5), is_tabular=True))
    span = -3.4 * LINE * top, 1.03 * top
    y = Axis("Cumulative incidence", span, "percent", zooms=False, ticks=tuple(round_times(0, top, 5)))
    how = "Aalen–Johansen" if follow_up.has_competing_events else "one minus Kaplan–Meier"
    weighted = "" if follow_up.weight is None else "; weighted, unlike the numbers at risk"
    whom = study.words.either(test=f"those who test positive on {cut.name}", model=f"the cases that {cut.name} flags")
    caption = f"Cumulative incidence ({how}{weighted}) among {whom}, and among the others."
    if len(follow_up.times) > MOST_TIMES:
        caption += f" For the curves, the times are grouped into at most {MOST_TIMES:,} steps."
    return Figure(INCIDENCE, caption, f"{cut.caption}. {_context(study)}", x, y, marks, 0.9)


def over_time_plot(study: FollowUpStudy, work: Work, frame: Frame = WHOLE) -> Figure | None:
    if (areas := areas_over_time(study, work)) is None:
        return None
    horizons, lowest = np.array(list(areas)), 0.5
    marks: list[Mark] = [Ruler(GUIDE, y=0.5, label="Chance"), _horizon(study)]
    for cut in map(study.cuts.__getitem__, followed_over_time(study)):
        style = model_style(study.number_of(cut.name), cut.name == study.active.name)
        results = [own[cut.name] for own in areas.values()]
        value, low, high = np.array([(own.value, own.low, own.high) for own in results], dtype=float).T
        marks.append(Trace(horizons, value, style, cut.name))
        lowest = float(np.nanmin([lowest, *value, *low]))
        if style.is_in_front and (known := np.isfinite(low + high)).any():
            outline = np.r_[horizons[known], horizons[known][::-1]], np.r_[low[known], high[known][::-1]]
            label = f"Pointwise {level(study.setup.method.confidence)} band of {cut.name}"
            marks.append(Patch(*outline, style._replace(opacity=0.15), label))
        if (now := study.estimate(cut, AUC, work).value) is not None and now >= lowest:
            marks.append(Marker(study.cohort.horizon, now, style._replace(is_in_front=False), cut.name, cut.name))
    y = Axis("ROC AUC", (float(np.floor(10 * lowest)) / 10 - 0.02, 1.01), zooms=False)
    caption = study.words(
        "ROC AUC for the event by each horizon, where enough cases have had it and enough are still followed."
    )
    return Figure(TITLE, caption, _context(study), _time_axis(study, "Horizon", 0.02), y, marks, 0.7)
