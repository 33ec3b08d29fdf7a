"""What each plot must draw. The window and print share the checks, and each check must account for every mark."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve, roc_curve

from support.by_hand import ALL, SITES, loess, wilson
from support.expected_tables import says, square


class Mark(NamedTuple):
    """A point, line, segment, area, region, bars, image, text, upright or level, in the units of the axes.

    A text lies where its middle is, or on that side of its anchor. The x of bars are their left and right ends;
    the y of an image are its shades, by row from the lowest y.
    """

    kind: str
    x: np.ndarray
    y: np.ndarray
    model: str | None = None  # whose colour it has
    label: str = ""  # what the legend calls it; or the text itself
    hollow: bool | None = None  # None where that cannot be told


@dataclass
class Drawing:
    marks: list[Mark]
    labels: tuple[str, str]  # of the axes
    view: tuple[tuple[float, float], tuple[float, float]]
    ticks: tuple[dict[float, str], dict[float, str]]
    is_print: bool
    legend: list[str] = field(default_factory=list)

    def take(self, kind, model=None, where=lambda mark: True, label=""):
        """Remove and return the first mark that fits. Only print has a legend for everything."""
        for at, mark in enumerate(self.marks):
            is_named = label in mark.label or not (self.is_print or mark.label)
            if (mark.kind, mark.model) == (kind, model) and is_named and where(mark):
                return self.marks.pop(at)
        pytest.fail(
            f"No such {kind} of {model} {label}, among {[mark for mark in self.marks if mark.kind == kind][:9]}"
        )

    def take_at(self, kind, x, y, model=None, label="", slack=0):
        def is_there(mark):
            return all(
                np.shape(own) == np.shape(wanted) and np.allclose(own, wanted, 0, slack + 1e-6)
                for own, wanted in ((mark.x, x), (mark.y, y))
            )

        mark = self.take(kind, model, is_there, label)
        if kind in ("point", "upright", "level"):
            for place, span in zip((x, y), self.view, strict=True):
                assert np.size(place) == 0 or min(span) <= place <= max(span), f"{mark} is out of view"
        return mark

    def take_upright(self, x, label=""):
        self.take_at("upright", x, [], label=label)

    def take_level(self, y, label=""):
        self.take_at("level", [], y, label=label)

    def finish(self, x_label, y_label, log=(False, False)):
        """Nothing else is drawn, the axes are these, and each tick says where it is."""
        assert [mark for mark in self.marks if mark.kind != "text"] == []
        assert (x_label in self.labels[0], y_label in self.labels[1]) == (True, True), self.labels
        for ticks, is_log, (start, stop) in zip(self.ticks, log, self.view, strict=True):
            if is_log is None:  # its ticks are names
                continue
            for place, text in ticks.items():
                number = float(text.rstrip("%").replace("−", "-").replace(",", ""))
                linear = 100 * abs(place) if "%" in text else place
                assert number == pytest.approx(10**place if is_log else linear, abs=1e-9)
            assert start < stop
            assert len(ticks) >= 2

    def assert_shows(self, x, y):
        for values, span in zip((x, y), self.view, strict=True):
            assert min(span) <= np.min(values)
            assert np.max(values) <= max(span)

    def assert_legend_has(self, before, estimate):
        if self.is_print:
            (entry,) = [text for text in self.legend if before in text]
            assert says(entry.partition(before)[2].partition(")")[0].replace("95% CI", ""), estimate), entry


def _corners(x, y):
    return set(zip(np.round(x, 9), np.round(y, 9), strict=True))


def _area(mark):
    return abs(mark.x @ np.roll(mark.y, 1) - mark.y @ np.roll(mark.x, 1)) / 2


def _assert_band(mark, at, draws):
    """The outline runs along one edge and back along the other."""
    half = len(mark.x) // 2
    edges = [(mark.x[:half], mark.y[:half]), (mark.x[half:][::-1], mark.y[half:][::-1])]
    found = np.sort([np.interp(at, np.sort(x), y[np.argsort(x)]) for x, y in edges], axis=0)
    wanted = np.quantile(draws, [0.025, 0.975], axis=0)
    assert (np.abs(found - wanted) < 0.3 * (wanted[1] - wanted[0])).all(), (found, wanted)
    assert np.ptp(found, axis=0).sum() == pytest.approx(np.ptp(wanted, axis=0).sum(), rel=0.2)


@cache
def _resampled(hand, statistic):
    y, scores = hand.columns("b")
    return [statistic(y[at], scores[at]) for at in np.random.default_rng(0).integers(len(y), size=(200, len(y)))]


ALONG = (0.2, 0.4, 0.6)
CELL_NAMES = (("found (TP)", "missed (FN)"), ("false alarms (FP)", "cleared (TN)"))


def _sensitivities(y, scores):
    return [np.mean(scores[y] > np.quantile(scores[~y], 1 - rate)) for rate in ALONG]


def _smoothed(y, scores):
    return [loess(scores, y.astype(float), risk) for risk in ALONG]


def _operating_points(hand, drawing, place, models):
    """The window also has a line each way through the active point."""
    for model in models:
        drawing.take_at("point", *place(*hand.counts(model)), model)
    second = place(*hand.counts("b", threshold=hand.RULE_IN))
    assert drawing.take_at("point", *second, "b", f"second threshold of b, ≥ {hand.RULE_IN}").hollow is not False
    if not drawing.is_print:
        x, y = place(*hand.counts("b"))
        drawing.take_upright(x)
        drawing.take_level(y)


def roc(hand, drawing, marked="ab"):
    for model in "ab":
        line = drawing.take("line", model, label=f"{model}: A")
        fpr, tpr, _ = roc_curve(*hand.columns(model), drop_intermediate=False)
        assert _corners(line.x, line.y) <= _corners(fpr, tpr)
        assert np.trapezoid(line.y, line.x) == pytest.approx(hand.value("ROC AUC", model))
        drawing.assert_legend_has(f"{model}: AUC", hand.estimate("ROC AUC", model))
    _operating_points(hand, drawing, lambda tp, fp, fn, tn: (fp / (fp + tn), tp / (tp + fn)), marked)
    drawing.take_at("line", [0, 1], [0, 1], label="Chance")
    band = drawing.take("area", "b", lambda mark: mark.x.max() == 1, "95% band of b")
    _assert_band(band, ALONG, _resampled(hand, _sensitivities))
    partial = drawing.take("area", "b", label="Partial AUC of b")
    assert (partial.x.max(), _area(partial)) == pytest.approx((0.3, hand.value("Partial AUC", "b")))
    drawing.assert_shows([0, 1], [0, 1])
    drawing.finish("1 − specificity", "Sensitivity")


def precision_recall(hand, drawing, marked="ab"):
    for model in "ab":
        line = drawing.take("line", model, label=f"{model}: A")
        precision, recall, _ = precision_recall_curve(*hand.columns(model))
        assert _corners(line.x[2::2], line.y[2::2]) <= _corners(recall, precision)
        assert np.trapezoid(line.y, line.x) == pytest.approx(hand.value("Average precision", model))
        drawing.assert_legend_has(f"{model}: AP", hand.estimate("Average precision", model))
    _operating_points(hand, drawing, lambda tp, fp, fn, tn: (tp / (tp + fn), tp / (tp + fp)), marked)
    drawing.take_at("line", [0, 1], [hand.rows.y.mean()] * 2, label="Prevalence")
    drawing.assert_shows([0, 1], [0, 1])
    drawing.finish("Sensitivity", "PPV")


def _assert_bars(drawing, bars, values, sign=1):
    """A gap may be left between them, and a threshold may split one."""
    edges = np.r_[bars.x[0, 0], (bars.x[1, :-1] + bars.x[0, 1:]) / 2, bars.x[1, -1]].round(9)
    assert sign * bars.y == pytest.approx(np.histogram(values, edges)[0] / len(values))
    assert sign * bars.y.sum() == pytest.approx(1)
    drawing.assert_shows(values, bars.y)


def scores(hand, drawing, model="b"):
    (y, given), threshold = hand.columns(model), hand.thresholds[model]
    _assert_bars(drawing, drawing.take("bars", model), given[y])
    _assert_bars(drawing, drawing.take("bars"), given[~y], -1)
    drawing.take("text", None, lambda mark: mark.y > 0, "Positive")
    drawing.take("text", None, lambda mark: mark.y < 0, "Negative")
    drawing.take_level(0)
    drawing.take_upright(threshold, f"Flagged when ≥ {threshold}")
    drawing.take("region", model, lambda mark: mark.x[0] == pytest.approx(threshold) and mark.x[1] >= given.max())
    if model == "b":
        drawing.take_upright(hand.RULE_IN, f"Rule in: ≥ {hand.RULE_IN}")
        drawing.take_upright(hand.RULE_OUT, f"Rule out: < {hand.RULE_OUT}")
        drawing.take("region", None, lambda mark: np.allclose(mark.x, [hand.RULE_OUT, hand.RULE_IN]), "Grey zone")
    drawing.finish(model, "Share of the class")


def trade_off(hand, drawing):
    worst = max(hand.cost(0, hand.rows.y.sum()), hand.cost((~hand.rows.y).sum(), 0))
    for label, model, formula in (
        ("Sensitivity", "b", lambda tp, fp, fn, tn: tp / (tp + fn)),
        ("Specificity", "b", lambda tp, fp, fn, tn: tn / (tn + fp)),
        ("PPV", "b", lambda tp, fp, fn, tn: tp / (tp + fp) if tp + fp else np.nan),
        ("Cost", None, lambda tp, fp, fn, tn: hand.cost(fp, fn) / worst),
    ):
        line = drawing.take("line", model, label=label)
        assert (line.x[0] <= 0, line.x[-1] >= 1, label in line.label) == (True, True, True)
        assert line.y[::7] == pytest.approx([formula(*hand.counts("b", ALL, at)) for at in line.x[::7]], nan_ok=True)
    drawing.take_upright(hand.thresholds["b"], f"Flagged when ≥ {hand.thresholds['b']}")
    drawing.finish("b", "")


def against_the_cut_off(hand, drawing, model="b"):
    y, given = hand.columns(model)
    for label, share in (("Sensitivity", lambda at: given[y] >= at), ("Specificity", lambda at: given[~y] < at)):
        line = drawing.take("line", model, label=label)
        assert line.y[::7] == pytest.approx([share(at).mean() for at in line.x[::7]])
    drawing.take_upright(hand.thresholds[model], f"≥ {hand.thresholds[model]}")
    drawing.finish(model, "Sensitivity and specificity")


def calibration(hand, drawing):
    for model in "ab":
        (y, risks), line = hand.columns(model), drawing.take("line", model, label=f"{model}: slope")
        assert (line.x.min(), line.x.max()) == pytest.approx((risks.min(), risks.max()))
        assert line.y[::5] == pytest.approx([loess(risks, y.astype(float), at) for at in line.x[::5]], abs=1e-6)
        drawing.assert_legend_has(f"{model}: slope", hand.estimate("Calibration slope", model))
    y, risks = hand.columns("b")
    lowest = np.sort(risks)[::-1][np.linspace(0, len(y), 11).round().astype(int)[1:] - 1]  # of each tenth
    for low, high in zip(lowest, [np.inf, *lowest], strict=False):
        tenth = (low <= risks) & (risks < high)
        risk, share = risks[tenth].mean(), wilson(y[tenth].sum(), tenth.sum())
        drawing.take_at("point", risk, share.value, "b")
        drawing.take_at("segment", [risk, risk], [share.low, share.high], "b")
    _assert_band(drawing.take("area", "b", label="95% band of b"), ALONG, _resampled(hand, _smoothed))
    for is_positive, whose in ((True, "b"), (False, None)):
        bars = drawing.take("area", whose, label="risks of b" if whose else "")
        edges, heights = bars.x[:102:2], np.abs(bars.y[1:101:2] - bars.y[0])
        counts = np.histogram(risks[y == is_positive], edges.round(12))[0]
        assert heights / heights.max() == pytest.approx(np.where(counts, (counts / counts.max()).clip(0.06), 0))
        assert (bars.y.max() < 0, bars.y.max() > bars.y[0]) == (True, is_positive)
    drawing.take_at("line", [0, 1], [0, 1], label="Perfect")
    drawing.finish("Predicted risk", "Observed proportion")


def decision(hand, drawing):
    y, floor = hand.rows.y.to_numpy(), drawing.view[1][0]
    for model, label in (("a", "a"), ("b", "b"), (None, "Flag all")):
        line = drawing.take("line", model, lambda mark: len(mark.x) > 2, label)
        risks = hand.columns(model)[1] if model else np.ones(len(y))
        wanted = np.array([hand.net_benefit(y, risks, at) for at in line.x[::5]])
        assert line.y[::5].clip(floor) == pytest.approx(wanted.clip(floor))
        assert (line.x[0], line.x[-1]) == pytest.approx((0, 1), abs=0.01)
    drawing.take_at("line", [0, 1], [0, 0], label="Flag none")
    drawing.take_upright(hand.thresholds["b"], f"when ≥ {hand.thresholds['b']}")
    drawing.assert_shows([0, 1], [0, y.mean()])
    drawing.finish("Threshold", "Net benefit")


def matrix(hand, drawing, model="b", shown="Counts"):
    counts, true, answers = square(hand, model)
    assert drawing.ticks == (dict(enumerate(answers)), dict(enumerate(true)))
    totals = {"Counts": 1, "% of each row": counts.sum(1, keepdims=True), "% of each column": counts.sum(0)}[shown]
    for (row, column), value in np.ndenumerate(counts / totals):
        text = drawing.take_at("text", column, row).label
        assert says(text, value), (text, value)
        assert len(counts) > 2 or text.endswith(CELL_NAMES[row][column])
    image, shares = drawing.take("image"), counts / (counts.sum(1, keepdims=True) if shown == "Counts" else totals)
    assert list(image.x) == [-0.5, len(counts) - 0.5] * 2
    assert list(image.y.argsort(axis=None)) == list(shares.argsort(axis=None))
    drawing.marks = [mark for mark in drawing.marks if mark.kind != "segment"]  # the lines between the cells
    across = f"Predicted by {model}, flagged when" if len(counts) == 2 else f"Predicted by {model}"
    drawing.finish(across, "Tru", (None, None))


def thousand_people(hand):
    ill = round(1000 * hand.PREVALENCE)
    found, cleared = round(ill * hand.value("Sensitivity", "b")), round((1000 - ill) * hand.value("Specificity", "b"))
    return {"found": found, "missed": ill - found, "false alarms": 1000 - ill - cleared, "cleared": cleared}


def people(hand, drawing):
    assert len({(mark.x, mark.y) for mark in drawing.marks}) == len(drawing.marks) == 1000
    for words, count in thousand_people(hand).items():
        own = [(mark.model, mark.hollow) for mark in drawing.marks if mark.label == f"{count} {words}"]
        assert own == [("b" if words in ("found", "missed") else None, words in ("missed", "cleared"))] * count


def _forest(drawing, rows, label):
    """Each row has a name, a model and an estimate. Returns the points."""
    assert drawing.ticks[1] == {at: name for at, (name, _, _) in enumerate(rows)}
    points = []
    for at, (_, model, estimate) in enumerate(rows):
        points.append(drawing.take_at("point", estimate.value, at, model))
        ends = drawing.take_at("segment", [estimate.low, estimate.high], [at, at], model, slack=estimate.slack).x
        text = drawing.take("text", None, lambda mark, at=at: mark.y == at).label
        assert says(text, estimate._replace(low=ends[0], high=ends[1], slack=0)), text
        drawing.assert_shows(ends, at)
    drawing.finish(label, "", (False, None))
    return points


def models_forest(hand, drawing, name):
    drawing.take_upright(hand.value(name, "a"), "The reference, a")
    _forest(drawing, [(model, model, hand.estimate(name, model)) for model in "ab"], name)


def differences_forest(hand, drawing, names):
    """Each metric has a row, and below it a scale whose ends are printed."""
    drawing.take_upright(0)
    assert [name for name in drawing.ticks[1].values() if name] == [f"{name}: b" for name in names]
    for at, name in zip(range(0, 3 * len(names), 3), names, strict=True):
        estimate, (low, high) = hand.difference(name), scale_below(drawing, at)
        assert low == -high
        point = drawing.take_at("point", estimate.value / high, at, "b")
        assert point.hollow == (hand.p(name) >= 0.05)
        scaled, slack = [estimate.low / high, estimate.high / high], estimate.slack / high
        ends = np.array(drawing.take_at("segment", scaled, [at, at], "b", slack=slack).x) * high
        assert high / 2 <= max(abs(ends)) <= high
        text = drawing.take("text", None, lambda mark, at=at: mark.y == at).label
        assert says(text, estimate._replace(low=ends[0], high=ends[1], slack=0)), text


def scale_below(drawing, row):
    texts = [mark.label for mark in drawing.marks if mark.kind == "text" and row < mark.y < row + 1]
    return sorted(float(text.split()[0].replace("−", "-")) / (100 if "points" in text else 1) for text in texts)


def subgroups_forest(hand, drawing, model="b", versus=False, name=None):
    name, rows = name or hand.BY_GROUP[0], []
    for group in (ALL, *SITES):
        estimate = hand.difference(name, group) if versus else hand.estimate(name, model, group)
        rows.append((f"{group} (n = {len(hand.sets[group]):,})", model, estimate))
    drawing.take_upright(rows[0][2].value, ALL)
    label = f"{name} of {model} minus a" if versus else f"{name} of {model}"
    assert not any(point.hollow for point in _forest(drawing, rows, label))


def _cloud(drawing, x, y, model):
    drawing.assert_shows(x, y)
    if len(x) < 1000:
        found = sorted((mark.x, mark.y) for mark in drawing.marks if (mark.kind, mark.model) == ("point", model))
        assert np.array(found) == pytest.approx(np.array(sorted(zip(x, y, strict=True))))
        drawing.marks = [mark for mark in drawing.marks if (mark.kind, mark.model) != ("point", model)]
        return
    image = drawing.take("image")
    counts = np.histogram2d(y, x, image.y.shape, [image.x[2:], image.x[:2]])[0]
    assert ((image.y > 0) == (counts > 0)).all()
    assert np.corrcoef(image.y[counts > 0], np.log(counts[counts > 0]))[0, 1] > 0.999


def agreement(hand, drawing, model="b"):
    (y, predicted), log = hand.columns(model), "log_axes" in hand.changes
    place = np.log10 if log else np.asarray
    _cloud(drawing, place(y), place(predicted), model)
    drawing.take("line", None, lambda mark: np.allclose(mark.x, mark.y), "No error")
    if hand.limit:
        drawing.take_upright(place(hand.limit), f"the limit, ≥ {hand.limit}")
        drawing.take_level(place(hand.limit))
        for words, is_ill, is_flagged in (("found", 1, 1), ("missed", 1, 0), ("false", 0, 1), ("cleared", 0, 0)):
            count = np.sum(((y >= hand.limit) == is_ill) & ((predicted >= hand.limit) == is_flagged))
            text = drawing.take("text", label=f"{count:,} {words}")
            assert (text.x > place(hand.limit), text.y > place(hand.limit)) == (is_ill, is_flagged)
    drawing.assert_legend_has(f"{model}: RMSE", hand.estimate("RMSE", model))
    drawing.assert_legend_has("R²", hand.estimate("R²", model))
    drawing.finish("Observed", "Predicted", (log, log))


def residuals(hand, drawing, model="b"):
    (y, predicted), log = hand.columns(model), "log_axes" in hand.changes
    _cloud(drawing, np.log10(predicted) if log else predicted, predicted - y, model)
    drawing.take_level(0, "No error")
    drawing.assert_legend_has(f"{model}: Bias", hand.estimate("Bias", model))
    drawing.finish("Predicted", "predicted − observed", (log, False))


def bland_altman(hand, drawing, model="b"):
    (y, predicted), log = hand.columns(model), "log_axes" in hand.changes
    _cloud(drawing, np.log10((predicted + y) / 2) if log else (predicted + y) / 2, predicted - y, model)
    drawing.take_level(0, "No error")
    for name in ("Bias", "Lower limit of agreement", "Upper limit of agreement"):
        wanted = hand.estimate(name, model)
        drawing.take_level(wanted.value, name.lower())
        drawing.assert_legend_has(name.lower(), wanted)
        band = drawing.take("area")
        reach = (wanted.high - wanted.low) / 3
        assert (band.y.min(), band.y.max()) == pytest.approx((wanted.low, wanted.high), abs=reach)
    drawing.assert_legend_has(f"{model}: Lin's concordance", hand.estimate("Lin's concordance", model))
    drawing.finish("Mean of predicted and observed", "Predicted − observed", (log, False))


def spread(hand, drawing, model="b"):
    y, predicted = hand.columns(model)
    _assert_bars(drawing, drawing.take("bars", model), predicted - y)
    drawing.take_upright(0)
    drawing.assert_legend_has(f"{model}: MAE", hand.estimate("MAE", model))
    drawing.finish("Residual", "Share of the cases")
