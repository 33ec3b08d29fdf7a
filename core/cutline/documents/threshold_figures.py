"""The figures of a yes-or-no question."""

import numpy as np

from cutline.analysis import curves
from cutline.analysis.analysis import Analysis
from cutline.analysis.curves import PrecisionRecallCurve, RocCurve, curve_of, roc_band
from cutline.analysis.cuts import Cut
from cutline.analysis.distribution import ScoreAxis, histogram, score_axis
from cutline.analysis.matrix_view import CAPTIONS, Shown, matrix_texts, with_totals
from cutline.analysis.population import PEOPLE, expected_people, whole_people
from cutline.analysis.reliability import calibration, calibration_extent, decision_curve, treat_all
from cutline.analysis.resampling import outline, why_too_few_ids
from cutline.analysis.trade_off import PLOTTED, trade_off_lines
from cutline.analysis.wording import with_interval
from cutline.analysis.work import Work
from cutline.analysis.zones import zones_of
from cutline.documents.figure import (
    GREY,
    INK,
    PREFERRED_BREAK,
    Area,
    Axis,
    Bars,
    Curve,
    Figure,
    Mark,
    Points,
    Rule,
    Shades,
    Style,
)
from cutline.documents.shared_figures import style_of
from cutline.documents.sheets import interval_name, named
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.text import level, percent

UNIT, STEPS = (-0.02, 1.02), 400
GUIDE, THRESHOLD = Style(GREY, (1, 2)), Style(INK, width=0.9)


def _curves(analysis: Analysis, kind: type[curves.Curve], key: str, name: str, work: Work) -> list[Mark]:
    marks: list[Mark] = []
    for cut in analysis.cuts.values():
        if (curve := curve_of(cut.model, kind)) is None:
            raise CutlineError("A curve needs both positive and negative cases.")
        cut.require_known()
        (x,), (y,) = curve.at(np.array([cut.index]))
        point = (float(x), float(y)) if cut.matrix.flagged or kind is RocCurve else None
        line, label = curves.Line(np.empty(0), np.empty(0)), f"{cut.name}: predicted labels"
        if cut.model.has_scores:
            line = curve.through(np.union1d(curve.indices((0, 1), (0, 1), STEPS), [cut.index]))
            (result,) = analysis.results(cut, [METRICS[key]], work)
            area = with_interval(METRICS[key], result, cut.cases.n, interval_name(analysis))
            label = (
                f"{cut.name}, {'marked' if point else 'none flagged'} at {cut.condition}:{PREFERRED_BREAK}{name} {area}"
            )
        marks.append(Curve(*line, style_of(analysis, cut.name), label, point))
    assert curve is not None
    return [*marks, Curve(*curve.guide(), GUIDE, kind.guide_label.capitalize())]


def roc(analysis: Analysis, work: Work) -> Figure:
    marks, model, setup = _curves(analysis, RocCurve, "roc_auc", "AUC", work), analysis.active.model, analysis.setup
    style = style_of(analysis, model.name)
    if model.has_scores and setup.band and setup.method.resamples and not why_too_few_ids(model.cases):
        band = work.get(roc_band, model, setup.method.without_threshold)
        assert band is not None
        marks.append(Area(*outline(band), style, f"Pointwise {level(setup.method.confidence)} band of {model.name}"))
    if model.has_scores and setup.method.partial:
        area = RocCurve(model).partial_area(setup.method.partial)
        marks.append(Area(*area, Style(GREY), f"Partial AUC of {model.name}"))
    x, y = Axis(RocCurve.x_label, UNIT, "percent"), Axis(RocCurve.y_label, UNIT, "percent")
    return Figure("ROC curve", "ROC curves, with each operating point marked.", analysis.cohort.statement, x, y, marks)


def precision_recall(analysis: Analysis, work: Work) -> Figure:
    kind = PrecisionRecallCurve
    return Figure(
        "Precision-recall curve",
        "Precision–recall curves, with each operating point marked. AP is average precision.",
        analysis.cohort.statement,
        Axis(kind.x_label, UNIT, "percent"),
        Axis(kind.y_label, UNIT, "percent"),
        _curves(analysis, kind, "average_precision", "AP", work),
    )


def _scored(analysis: Analysis) -> Cut:
    if not analysis.active.model.has_scores:
        raise CutlineError(f"{analysis.active.name} gives labels, so it has no scores to draw.")
    return analysis.active


def _threshold_rules(analysis: Analysis, axis: ScoreAxis) -> list[Mark]:
    """A threshold beyond the plot is named, and not drawn in a false place."""
    cut, zones = analysis.active, zones_of(analysis, analysis.active.name)
    lines = [(cut, f"Flagged when {cut.condition}", THRESHOLD)]
    if zones:
        conditions = zones.conditions
        lines = [(zones.rule_in, f"Rule in: {conditions[0]}", THRESHOLD)]
        lines.append((zones.rule_out, f"Rule out: {conditions[2]}", THRESHOLD._replace(dashes=(4, 2))))
    return [
        Rule(style, x=axis.place(line.value), label=label)
        if axis.low <= axis.place(line.value) <= axis.high
        else Curve(np.empty(0), np.empty(0), style, f"{label}, beyond the plot")
        for line, label, style in lines
    ]


def _of_scores(label: str, axis: ScoreAxis) -> Axis:
    return Axis(label + ", log scale" * axis.is_log, (axis.low, axis.high), "log" if axis.is_log else "plain")


def scores(analysis: Analysis, work: Work) -> Figure:
    cut, classes = _scored(analysis), analysis.cohort.classes
    axis = score_axis(cut.model)
    bins = histogram(cut.model, axis)
    room, top = np.ptp(bins.edges) / 50, 1.08 * max(bins.positives.max(), bins.negatives.max(), 0.003)
    axis = axis._replace(low=float(bins.edges[0] - room), high=float(bins.edges[-1] + room))
    marks: list[Mark] = [
        Bars(bins.edges, bins.positives, style_of(analysis, cut.name), f"{classes.positive_name} (above the line)"),
        Bars(bins.edges, -bins.negatives, Style(GREY), f"{classes.negative_name} (below the line)", hatched=True),
        Rule(Style(INK, width=0.5), y=0),
        *_threshold_rules(analysis, axis),
    ]
    x = _of_scores(cut.name + f" ({bins.beyond:,} out of view)" * bool(bins.beyond), axis)
    y = Axis("Share of the class", (-top, top), "percent")
    return Figure(
        "Scores by outcome", f"Scores of {cut.name}, by outcome.", analysis.cohort.statement, x, y, marks, 0.7
    )


def trade_off(analysis: Analysis, work: Work) -> Figure:
    cut, method = _scored(analysis), analysis.setup.method
    axis, style = score_axis(cut.model), style_of(analysis, cut.name)
    names = [*(METRICS[key].short for key in PLOTTED), "Cost, relative to the worst"]
    styles = [
        *(style._replace(dashes=dashes) for dashes in ((), (4, 1.5), (1, 1.3))),
        Style(GREY, (6, 1.5, 1, 1.5), width=1),
    ]
    lines = zip(trade_off_lines(cut.model, axis, method), styles, names, strict=True)
    marks = [*(Curve(*line, style, name) for line, style, name in lines), *_threshold_rules(analysis, axis)]
    x, y = _of_scores(f"Threshold on {cut.name}", axis), Axis("Value", UNIT, "percent")
    caption = f"{cut.name} at each threshold."
    return Figure("At each threshold", caption, analysis.cohort.statement, x, y, marks, 0.7)


def matrix(analysis: Analysis, work: Work, shown: Shown = Shown.COUNTS) -> Figure:
    cut, classes = analysis.active, analysis.cohort.classes
    cut.require_known()
    counts = with_totals(cut.matrix)
    texts = matrix_texts(counts, shown)
    shares = np.array(counts)[:2, :2] / np.array(counts)[:2, 2:].clip(1)
    cells = [[f"{texts[row][at]}\n{CAPTIONS[row][at]}" for row in (0, 1)] for at in (0, 1)]
    x = Axis(named(cut), (-0.5, 1.5), names=["Flagged", "Not flagged"])
    y = Axis("Truth", (1.5, -0.5), names=[classes.positive_name, classes.negative_name])
    marks = [
        Shades(
            0.7 * shares.T,
            style_of(analysis, cut.name),
            f"Shade: share of the row. Numbers: {shown.value.lower()}",
            cells,
        )
    ]
    return Figure("Confusion matrix", f"Confusion matrix of {cut.name}.", analysis.cohort.statement, x, y, marks, 0.62)


def people(analysis: Analysis, work: Work) -> Figure:
    cut, cases = analysis.active, analysis.cohort.cases
    if not cases.has_both_classes:
        raise CutlineError("This needs both positive and negative cases.")
    cut.require_known()
    prevalence = analysis.setup.method.prevalence or cases.positives / cases.n
    counts, style = whole_people(expected_people(cut.matrix, prevalence)), style_of(analysis, cut.name)
    down, across = np.divmod(np.arange(PEOPLE), 40)
    marks, start = list[Mark](), 0
    for count, words, look in (
        (counts.tp, "found", style._replace(marker="o")),
        (counts.fn, "missed", style._replace(marker="o")),
        (counts.fp, "false alarms", Style(GREY, marker="s")),
        (counts.tn, "cleared", Style("#b0b0b0", marker="s")),
    ):
        own, start = slice(start, start + count), start + count
        is_flagged = words in ("found", "false alarms")
        marks.append(Points(across[own], down[own], look, f"{count:,} {words}", "solid" if is_flagged else "hollow"))
    context = (
        f"{PEOPLE:,} people with a prevalence of {percent(prevalence)}. Positive: {analysis.cohort.classes.definition}"
    )
    x, y = Axis(named(cut), (-0.7, 39.7), "none"), Axis("", (24.7, -0.7), "none")
    return Figure("A thousand people", f"What {cut.name} does for {PEOPLE:,} people.", context, x, y, marks, 0.68)


def _with_risks(analysis: Analysis) -> list[Cut]:
    if not (cuts := [cut for cut in analysis.cuts.values() if cut.model.gives_risks]):
        raise CutlineError("This needs a model whose scores are risks.")
    return cuts


def calibration_plot(analysis: Analysis, work: Work) -> Figure:
    cuts, method, marks, found = _with_risks(analysis), analysis.setup.method, list[Mark](), {}
    front = analysis.active if analysis.active in cuts else cuts[0]
    for cut in cuts:
        one, style = work.get(calibration, cut.model, method.without_threshold), style_of(analysis, cut.name)
        assert one is not None
        found[cut.model] = one
        slope = METRICS["calibration_slope"]
        (result,) = analysis.results(cut, [slope], work)
        label = (
            f"{cut.name}:{PREFERRED_BREAK}slope {with_interval(slope, result, cut.cases.n, interval_name(analysis))}"
        )
        if len(one.curve.x):
            marks.append(Curve(*one.curve, style, label))
            label = f"Groups of cases by risk, for {cut.name}"
        if cut is front or not len(one.curve.x):
            marks.append(Points(*one.points, style, label, "hollow", one.bars and (one.bars.low, one.bars.high)))
        if cut is front and one.band:
            marks.append(Area(*outline(one.band), style, f"Pointwise {level(method.confidence)} band of {cut.name}"))
    top = calibration_extent(found, front.model)
    marks.append(Curve(np.array([0, 1]), np.array([0, 1]), GUIDE, "Perfect calibration"))
    x, y = (
        Axis(label, (-0.02 * top, 1.02 * top), "percent") for label in ("Predicted risk", "Share that are positive")
    )
    caption = "Calibration: smoothed share of positives against the predicted risk."
    return Figure("Calibration", caption, analysis.cohort.statement, x, y, marks)


def decision_plot(analysis: Analysis, work: Work) -> Figure:
    cuts, cases = _with_risks(analysis), analysis.cohort.cases
    front = analysis.active if analysis.active in cuts else cuts[0]
    thresholds, most = np.arange(0, 398) / 400, max(cases.positives, 1) / cases.n
    lines = [(decision_curve(cut.model, thresholds), style_of(analysis, cut.name), cut.name) for cut in cuts]
    lines.append((treat_all(front.model, thresholds), Style(GREY, (6, 3), width=0.9), "Treat all"))
    marks: list[Mark] = [Curve(x, np.maximum(y, -most), style, name) for (x, y), style, name in lines]
    marks += [Rule(GUIDE._replace(width=0.9), y=0, label="Treat none")]
    marks += [Rule(THRESHOLD, x=front.value, label=f"Threshold {front.text}")] * (0 <= front.value <= 1)
    x, y = Axis("Threshold risk", (0, 1)), Axis("Net benefit", (-0.25 * most, 1.1 * most))
    return Figure(
        "Decision curve", "Decision curves: net benefit at each threshold.", analysis.cohort.statement, x, y, marks
    )
