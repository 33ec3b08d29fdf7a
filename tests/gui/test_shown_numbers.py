"""What each plot and table of the window draws and exports, against numbers worked out by hand.

A new plot, table or export button fails here until it has an entry under its object name.
"""

import re
from functools import partial

import numpy as np
import pytest

from support import expected_plots as plots
from support import expected_tables as tables
from support import printed, shown
from support.by_hand import ALL, BINARY, CLASSES, CROWD, NEW, SITES, VALUES, roughly
from support.driver import choose, click, find
from support.expected_tables import assert_rows, metric, says, side_by_side

BOTH_MODELS, BOTH_SETS = [("a", ALL), ("b", ALL)], [("b", ALL), ("b", NEW)]


def table(check, **given):
    return lambda hand, view: check(hand, shown.table(view), **given)


def plot(check, **given):
    def checked(hand, view):
        """The button beside a plot must be that plot's own."""
        check(hand, shown.drawing(view), **given)
        title = "Grey zone" if view.objectName() == "zone_plot" else view.accessibleName()
        assert find(view.parentWidget(), f"export:{title}").isEnabled()

    return checked


def exports(**checks):
    def check(hand, button):
        made = shown.exported(button)
        assert set(made) == set(checks)
        for kind, one in made.items():
            checks[kind](hand, printed.readings(one)[0])

    return check


def columns(hand, rows, of, needed=None):
    side_by_side(hand, rows[1:], of, needed or hand.LEADING)


def metrics_of_active(hand, rows):
    """The last column holds the cases behind a share, or what a model that knows nothing would get."""
    columns(hand, [[name, f"{value} {ends}"] for name, value, ends, _ in rows], [("b", ALL)])
    for name, *_, last in rows[1:]:
        if hand is BINARY:
            share = hand.shares(*hand.columns("b"), "b").get(metric(name))
            assert last == (f"{share[0]} of {share[1]}" if share else "")
        else:
            assert says(last, hand.baseline(metric(name)))


def sets_of(hand):
    """Only the yes-or-no study has new data."""
    return BOTH_SETS if hand is BINARY else BOTH_SETS[:1]


def matrices(hand, rows, of):
    """Other tasks have only the names of the columns here."""
    if hand is not BINARY:
        assert rows[1:] == [["", "a", "b"] if of == BOTH_MODELS else ["", "First set"]]
        return
    expected = [["Flagged when"], ["Positive"], ["Negative"]]
    for model, own in of:
        tp, fp, fn, tn = hand.counts(model, own)
        expected[0] += [f"≥ {hand.thresholds[model]} {tp + fp} flagged", ""]
        expected[1] += [f"{tp} found (TP)", f"{fn} missed (FN)"]
        expected[2] += [f"{fp} false alarms (FP)", f"{tn} cleared (TN)"]
    if of == BOTH_SETS:  # its card is too narrow for a caption in each cell
        names = "Positive found | missed", "Negative false alarms | cleared"
        expected[1:] = [
            [name, *(cell.split()[0] for cell in row[1:])] for name, row in zip(names, expected[1:], strict=True)
        ]
    assert rows[2:] == expected
    assert rows[1][1::2] == (["a", "b"] if of == BOTH_MODELS else ["First set", "New: part = new"])


def predictive_values(hand, view):
    rows = shown.table(view)
    assert_rows([shown.second_lines_of_headings(view)[1:]], [[hand.rows.y.mean(), hand.PREVALENCE]])
    here_and_there = [
        [hand.estimate(name + where, "b") for where in ("", " in my population")] for name in ("PPV", "NPV")
    ]
    assert_rows([row[1:] for row in rows], [["In these data", "In my population"], *here_and_there])
    assert [metric(row[0]) for row in rows[1:]] == ["PPV", "NPV"]


def risk_metrics(hand, rows):
    by_metric = [list(column) for column in zip(*rows, strict=True)]
    assert by_metric[0][1:] == ["a", "b"]
    columns(hand, by_metric, BOTH_MODELS, tables.RISKS)


def assert_forest(view, estimates, models, reference):
    for place, text in shown.forest_ticks(view):
        assert says(text, place)
    for (model, (value, *ends), line, _), wanted, owner in zip(shown.forest(view), estimates, models, strict=True):
        assert (model, value, line) == (owner, pytest.approx(wanted.value), pytest.approx(reference))
        assert ends == pytest.approx([wanted.low, wanted.high], abs=wanted.slack + 1e-6)


def differences(hand, view):
    headings, *rows = shown.table(view)
    joined = [[name, model, f"{value} {ends}", *p.split(" ", 1)] for name, model, value, ends, p, _ in rows]
    assert all(row[4] in tables.name_of_test(hand, metric(row[0])) for row in joined)  # in short, below its p
    named = [[*row[:4], tables.name_of_test(hand, metric(row[0]))] for row in joined]
    tables.differences(hand, [[*headings[:3], headings[4], "Test"], *named])
    assert_forest(view, [hand.difference(metric(row[0])) for row in rows], "b" * len(rows), 0)
    assert [row[3] for row in shown.forest(view)] == [float(row[3].lstrip("<")) >= 0.05 for row in joined]


def subgroups(hand, view, names=None, versus=False):
    rows = shown.table(view)
    tables.subgroups(hand, [row[:-1] for row in rows], names=names, versus=versus)
    name = rows[0][-1].partition(";")[0]
    wanted = [hand.difference(name, own) if versus else hand.estimate(name, "b", own) for own in (ALL, *SITES)]
    assert_forest(view, wanted, "bbbb", wanted[0].value)
    values, pixels = np.ravel([row[1] for row in shown.forest(view)]), np.ravel(shown.painted_forest(view, "b"))
    scale = np.polyfit(values, pixels, 1)
    assert scale[0] > 0
    assert pixels == pytest.approx(np.polyval(scale, values), abs=2.5)


def subgroups_figure(hand, drawing):
    """The window plots the metric that the groups are tested on."""
    plots.subgroups_forest(hand, drawing, name=deciding(hand) if hand is CLASSES else None)


def deciding(hand):
    return {BINARY: "Partial AUC", CLASSES: "Balanced accuracy", VALUES: "RMSE"}[hand]


def models_forest(hand, view):
    estimates = [hand.estimate(deciding(hand), model) for model in "ab"]
    assert_forest(view, estimates, "ab", estimates[0].value)
    headings, *rows = shown.table(view)
    assert_rows([row[0].split() for row in rows], [["a", estimates[0].value], ["b", estimates[1].value]])
    assert headings[1] == ("better →" if hand is CLASSES else "← better")


def ranking(hand, rows):
    """Of two models, one is ruled out where their one-sided test says so; these differ by far more, or far less."""
    estimates = {model: hand.estimate(deciding(hand), model) for model in "ab"}
    best, other = sorted("ab", key=lambda model: estimates[model].value, reverse=hand is not VALUES)
    gap = hand.difference(deciding(hand))
    assert [row[:2] for row in rows[1:]] == [["1", best], ["2", other]]
    assert [row[-1] for row in rows[1:]] == ["yes", "yes" if gap.low < 0 < gap.high else "no"]
    assert all(says(row[2].split()[0], estimates[row[1]].value) for row in rows[1:])


def tint_of(gain):
    if gain.low < 0 < gain.high:
        return None
    return "right" if gain.value > 0 else "wrong"


def compare_classes(hand, view):
    names = {one: f"Sensitivity of {one}" for one in hand.NAMES}
    expected = [[one, hand.estimate(name, "a"), hand.difference(name)] for one, name in names.items()]
    assert_rows(shown.table(view), [["Class", "a", "b"], *expected])
    tints = [tint_of(gain) for *_, gain in expected]
    assert any(tints)
    assert [row[-1] for row in shown.tints(view)] == tints


def comparison(hand, rows):
    """It exports the view that is shown."""
    if rows[0][-1] == "Best":
        rows = [row[:-1] for row in rows]
    if rows[0][0] == "Rank":
        ranking(hand, rows)
    elif rows[0][0] == "Class":
        tables.class_differences(hand, rows, "Sensitivity")
    else:
        {"a": tables.metrics, "Model": tables.differences, "Truth": tables.disagreements}[rows[0][1]](hand, rows)


def differences_figure(hand, drawing):
    names = {at: name.removesuffix(": b") for at, name in drawing.ticks[1].items() if name}
    if set(names.values()) == {"a", "b"}:  # the ranking's
        for at, model in names.items():
            drawing.take_at("point", hand.estimate(deciding(hand), model).value, at, model)
        return
    assert names[0] == deciding(hand)
    for at, name in names.items():
        drawing.take_at("point", hand.difference(name).value / plots.scale_below(drawing, at)[1], at, "b")


CHECKED_ELSEWHERE = {"gains", "folds"}  # these studies do not show them
# `test_new_data.py` checks these, here and in the core's tests.
OF_NEW_DATA = {"sets_plot", "sets_changes", "sets_further", "sets_drift", "drift_plot"} | {
    f"export:{name}" for name in ("Both sets", "Differences from the first set", "Predictions in both sets")
}
CHECKED_ELSEWHERE |= OF_NEW_DATA
CHECKS = {
    "roc_plot": plot(plots.roc, marked="b"),
    "pr_plot": plot(plots.precision_recall, marked="b"),
    "compare_roc_plot": plot(plots.roc),
    "compare_pr_plot": plot(plots.precision_recall),
    "score_plot": plot(plots.scores),
    "zone_plot": plot(plots.scores),
    "trade_off_plot": plot(plots.trade_off),
    "calibration_plot": plot(plots.calibration),
    "decision_plot": plot(plots.decision),
    "agreement_plot": plot(plots.agreement),
    "residual_plot": plot(plots.residuals),
    "spread_plot": plot(plots.spread),
    **dict.fromkeys(("confusion_matrix", "class_matrix"), table(tables.matrix)),
    **dict.fromkeys(("metrics", "class_metrics", "error_metrics"), table(metrics_of_active)),
    "expected": table(tables.expectation),
    "thresholds": table(tables.every_threshold),
    "predictive_values": predictive_values,
    "zones": table(tables.zones),
    "compare_matrices": table(matrices, of=BOTH_MODELS),
    "compare_metrics": table(columns, of=BOTH_MODELS),
    "sets_matrices": table(matrices, of=BOTH_SETS),
    "sets_metrics": table(lambda hand, rows: columns(hand, rows, sets_of(hand))),
    "differences": differences,
    "disagreements": table(tables.disagreements),
    "risk_metrics": table(risk_metrics),
    "subgroups": subgroups,
    "cases": table(tables.cases),
    "confusions": table(tables.confusions),
    "each_class": table(tables.each_class),
    "compare_forest": models_forest,
    "compare_classes": compare_classes,
    "ranking": lambda hand, view: ranking(hand, [row[1:-1] for row in shown.table(view)]),
    "largest_errors": table(tables.cases, most=20),
    "export:ROC curve": exports(figure=plots.roc),
    "export:Precision–recall curve": exports(figure=plots.precision_recall),
    "export:Scores by outcome": exports(figure=plots.scores),
    "export:Confusion matrix": exports(figure=plots.matrix, table=tables.matrix),
    "export:Metrics": exports(table=tables.one_model),
    "export:At each threshold": exports(figure=plots.trade_off),
    "export:Thresholds": exports(table=tables.every_threshold),
    "export:What to expect": exports(table=tables.expectation),
    "export:In my population": exports(figure=plots.people, table=tables.predictive_values),
    "export:Grey zone": exports(figure=plots.scores, table=tables.zones),
    "export:Comparison": exports(figure=differences_figure, table=comparison),
    "export:Calibration": exports(figure=plots.calibration),
    "export:Decision curve": exports(figure=plots.decision),
    "export:Measures": exports(table=partial(tables.metrics, needed=tables.RISKS)),
    "export:Subgroups": exports(figure=subgroups_figure, table=tables.subgroups),
    "export:Cases": exports(table=tables.cases),
    "export:New data": exports(table=lambda hand, rows: columns(hand, rows, sets_of(hand))),
    "export:Each class": exports(table=tables.each_class),
    "export:Commonest confusions": exports(table=tables.confusions),
    "export:Each model": exports(figure=lambda hand, drawing: plots.models_forest(hand, drawing, deciding(hand))),
    "export:Predicted against observed": exports(figure=plots.agreement),
    "export:Residuals or agreement": exports(figure=plots.residuals),
    "export:Distribution of the residuals": exports(figure=plots.spread),
    "export:Largest errors": exports(table=partial(tables.cases, most=20)),
}


@pytest.fixture
def open_study(window, show, settle):
    def open_study(hand, **options):
        show(hand.file, **hand.options | options)
        window.session.state.view(**hand.changes)
        settle()

    return open_study


def titles(tabs):
    return [tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)]


def tour(window, page):
    """Bring each page, and each view of the comparison, to the front."""
    for title in titles(find(window, "pages")):
        page(title)
        for view in titles(find(window, "compare_views")) if title == "Compare" else [None]:
            page(title, view)
            yield title


@pytest.mark.parametrize("hand", [BINARY, CLASSES, VALUES], ids=["binary", "classes", "values"])
def test_all_in_the_window_shows_the_numbers_worked_out_by_hand(window, open_study, page, hand):
    open_study(hand)
    checked = set()
    for _ in tour(window, page):
        for widget in shown.exhibits(window):
            name = widget.objectName()
            assert name in CHECKS or name in CHECKED_ELSEWHERE, f"{name!r} needs a check"
            if widget.isVisible() and name not in OF_NEW_DATA and (name not in checked or name == "export:Comparison"):
                CHECKS[name](hand, widget)
                checked.add(name)
    never_shown = {"disagreements"} if hand is VALUES else set()
    assert {widget.objectName() for widget in shown.exhibits(window)} - checked <= never_shown | CHECKED_ELSEWHERE


def test_a_crowd_on_log_axes_is_drawn_as_its_density_with_the_counts_around_the_limit(window, open_study, page):
    open_study(CROWD, resamples=0)
    page("Errors")
    for name in ("agreement_plot", "residual_plot"):
        CHECKS[name](CROWD, find(window, name))


def test_the_other_views_of_a_table_show_the_numbers_worked_out_by_hand(window, open_study, page, settle):
    open_study(BINARY)
    for view in ("% of each row", "% of each column"):
        choose(find(window, "matrix_mode"), view)
        table(tables.matrix, shown=view)(BINARY, find(window, "confusion_matrix"))
        check = exports(figure=partial(plots.matrix, shown=view), table=partial(tables.matrix, shown=view))
        check(BINARY, find(window, "export:Confusion matrix"))
    page("In practice")
    people = ", ".join(f"{count} {words}" for words, count in plots.thousand_people(BINARY).items())
    assert find(window, "people").accessibleName() == people
    page("New data")
    said = find(window, "validation_sentence").text().replace("\u200b", "").replace("95% interval", "")
    areas = [[BINARY.value("Partial AUC", "b", NEW), BINARY.value("Partial AUC", "b")]]
    assert_rows(re.findall(r"On partial AUC, [^:]*: it is (.*?), against (.*?) in the first set", said), areas)
    page("Subgroups")
    for choice, given in (("Its calibration", {"names": tables.RISKS[:4]}), ("Difference from a", {"versus": True})):
        choose(find(window, "group_subject"), choice)
        settle()
        subgroups(BINARY, find(window, "subgroups"), **given)
    check = exports(figure=partial(plots.subgroups_forest, versus=True), table=partial(tables.subgroups, versus=True))
    check(BINARY, find(window, "export:Subgroups"))
    choose(find(window, "group_metric"), "Specificity")
    settle()
    subgroups(BINARY, find(window, "subgroups"), versus=True)


def test_what_to_expect_of_a_rule_is_what_it_does_on_the_cases_left_out_of_resamples(window, open_study, page, settle):
    (y, scores), draws = BINARY.columns("b"), []
    for at in np.random.default_rng(0).integers(len(y), size=(300, len(y))):
        candidates, out = np.unique(scores[at]), ~np.isin(np.arange(len(y)), at)
        flagged = scores >= candidates[:, None]
        best = flagged[(flagged[:, at[y[at]]].mean(axis=1) - flagged[:, at[~y[at]]].mean(axis=1)).argmax()]
        draws.append((best[out & y].mean(), 1 - best[out & ~y].mean()))
    open_study(BINARY)
    page("Choose")
    click(find(window, "goal:youden"))
    settle()
    for row, own in zip(shown.table(find(window, "expected"))[1:], np.transpose(draws), strict=True):
        value, *ends = (float(number[0]) / 100 for number in tables.NUMBER.finditer(row[2]))
        wanted = roughly(own.mean(), own)
        assert value == pytest.approx(wanted.value, abs=0.025)
        assert ends == pytest.approx([wanted.low, wanted.high], abs=wanted.slack)
