"""Every figure's marks and every table's cells, against numbers worked out by hand.

A new figure or table fails here until it has an entry in `MADE`, or in `REPORTED` if the report builds it itself.
"""

import re
from functools import cache, partial
from unittest import mock

import pytest

from support import expected_plots as plots
from support import expected_tables as tables
from support import printed
from support.by_hand import BINARY, NEW, STUDIES

TASKS = ("binary", "classes", "values")
VIEWS = ("Counts", "% of each row", "% of each column")
TESTED = ("ROC AUC", "Sensitivity", "Specificity", "Accuracy")
CALIBRATION = tables.RISKS[:4]
AGREEMENT, RESIDUALS = "Predicted against observed", "Residuals against predicted"
MATRICES = {"binary": "matrix_sheet", "classes": "class_matrix_sheet"}


def forest(maker, study, given, check):
    return "forest_figure", study, {"table": (maker, given)}, check


# The function that makes it, the study, its other arguments, and the check.
MADE = [
    ("roc", "binary", {}, plots.roc),
    ("precision_recall", "binary", {}, plots.precision_recall),
    ("scores", "binary", {}, plots.scores),
    ("trade_off", "binary", {}, plots.trade_off),
    ("sensitivity_and_specificity", "binary", {}, plots.against_the_cut_off),
    ("people", "binary", {}, plots.people),
    ("calibration_plot", "binary", {}, plots.calibration),
    ("decision_plot", "binary", {}, plots.decision),
    *(
        ("matrix_figure", study, {"table": (maker, {"shown": view}), "shown": view}, partial(plots.matrix, shown=view))
        for study, maker in MATRICES.items()
        for view in VIEWS
    ),
    *(("scatter_plot", study, {"kind": AGREEMENT}, plots.agreement) for study in ("values", "crowd")),
    *(("scatter_plot", study, {"kind": RESIDUALS}, plots.residuals) for study in ("values", "crowd")),
    ("spread_plot", "values", {}, plots.spread),
    *(("bland_altman_plot", study, {}, plots.bland_altman) for study in ("values", "crowd")),
    forest("models_sheet", "classes", {"metric": "Accuracy"}, partial(plots.models_forest, name="Accuracy")),
    forest("models_sheet", "values", {"metric": "MAE"}, partial(plots.models_forest, name="MAE")),
    forest("differences_sheet", "binary", {"metrics": TESTED}, partial(plots.differences_forest, names=TESTED)),
    forest("subgroups_sheet", "binary", {"metrics": ["ROC AUC"]}, plots.subgroups_forest),
    forest(
        "subgroups_sheet",
        "values",
        {"metrics": ["MAE", "RMSE"], "plotted": "RMSE", "versus": True},
        partial(plots.subgroups_forest, versus=True),
    ),
    ("models_sheet", "values", {"metric": "MAE"}, partial(tables.each_model, name="MAE")),
    *(
        (
            "model_sheet",
            study,
            {"metrics": STUDIES[study].LEADING, "with_baseline": study != "binary"},
            tables.one_model,
        )
        for study in TASKS
    ),
    ("risks_sheet", "binary", {}, partial(tables.metrics, needed=tables.RISKS)),
    ("counts_sheet", "binary", {}, tables.counts),
    ("origins_sheet", "binary", {}, tables.thresholds),
    ("expectation_sheet", "binary", {}, tables.expectation),
    ("predictive_values_sheet", "binary", {}, tables.predictive_values),
    (
        "class_differences_sheet",
        "classes",
        {"metric": "Sensitivity"},
        partial(tables.class_differences, name="Sensitivity"),
    ),
    *(("metrics_sheet", study, {"metrics": STUDIES[study].LEADING}, tables.metrics) for study in TASKS),
    *(("differences_sheet", study, {"metrics": STUDIES[study].LEADING}, tables.differences) for study in TASKS),
    *(
        (maker, study, {"shown": view}, partial(tables.matrix, shown=view))
        for study, maker in MATRICES.items()
        for view in VIEWS
    ),
    *(("disagreements_sheet", study, {}, tables.disagreements) for study in TASKS[:2]),
    ("classes_sheet", "classes", {}, tables.each_class),
    ("confusions_sheet", "classes", {}, tables.confusions),
    *(("subgroups_sheet", study, {"metrics": STUDIES[study].BY_GROUP}, tables.subgroups) for study in TASKS),
    ("subgroups_sheet", "binary", {"metrics": BINARY.BY_GROUP, "versus": True}, partial(tables.subgroups, versus=True)),
    ("subgroups_sheet", "binary", {"metrics": CALIBRATION}, partial(tables.subgroups, names=CALIBRATION)),
    *(("group_differences_sheet", own, {"metrics": STUDIES[own].BY_GROUP}, tables.between_groups) for own in TASKS),
    ("zones_sheet", "binary", {}, tables.zones),
    ("thresholds_sheet", "binary", {}, tables.every_threshold),
    *(("cases_sheet", study, {}, tables.cases) for study in TASKS),
    ("largest_errors_sheet", "values", {"most": 7}, partial(tables.cases, most=7)),
    ("left_out_sheet", "binary", {}, tables.left_out),
    ("flow_sheet", "binary", {}, tables.flow),
    ("missing_sheet", "binary", {}, tables.missing),
]

# By task, the metrics that each table of a report must have.
USUAL = {
    "binary": ("ROC AUC", "Sensitivity", "Specificity"),
    "classes": ("Accuracy",),
    "values": ("RMSE", "MAE", "Bias"),
}

# How a caption starts, and the check. A model that the caption names is passed on.
MODEL = "(?P<model>[ab])"
FOR_PAPERS = "Flow of |by outcome, with a dot|at several thresholds"  # checked in `test_figures_for_papers.py`
OF_BOTH_SETS = "The new data minus| in both sets, of |In the new data, the zones"  # checked in `test_new_data.py`
REPORTED = {
    r"The flow of rows\.": tables.flow,
    "The flow of rows in the new data": partial(tables.flow, own=NEW),
    "Of all the rows read": tables.missing,
    "The thresholds": tables.thresholds,
    "Each model's result against": tables.counts,
    "Performance (of|over)|Errors of each model": tables.metrics,
    "Calibration, and net benefit at 0.33": partial(tables.metrics, needed=(*CALIBRATION, "Net benefit")),
    "Performance on the new data": partial(tables.metrics, own=NEW, needed=(*tables.COUNTS, *USUAL["binary"])),
    "Each model minus a": tables.differences,
    "Cases that each model and a get right": tables.disagreements,
    "The zones of b": tables.zones,
    f"{MODEL}, (flagged when .*, )?by site": tables.subgroups,
    f"Differences for {MODEL}(, flagged when .*)?: each group by site": tables.between_groups,
    f"Calibration of {MODEL}, by site": partial(tables.subgroups, names=CALIBRATION),
    rf"True class \(rows\) against the answers of {MODEL}": tables.matrix,
    f"{MODEL} for each class": tables.each_class,
    "ROC curves": plots.roc,
    "Precision–recall curves": plots.precision_recall,
    f"Scores of {MODEL}": plots.scores,
    f"Sensitivity and specificity of {MODEL}": plots.against_the_cut_off,
    "Calibration: smoothed": plots.calibration,
    "Decision curves": plots.decision,
    f"(ROC AUC|Accuracy|RMSE) of {MODEL}, by site": plots.subgroups_forest,
    f"Confusion matrix of {MODEL}": plots.matrix,
    f"{AGREEMENT}, for {MODEL}": plots.agreement,
    f"{RESIDUALS}, for {MODEL}": plots.residuals,
    f"Bland–Altman: differences, for {MODEL}": plots.bland_altman,
    f"Distribution of the residuals of {MODEL}": plots.spread,
}


@pytest.fixture(scope="module")
def printer(tmp_path_factory):
    return cache(lambda study: printed.Printer(STUDIES[study], tmp_path_factory.mktemp(study)))


@pytest.fixture(scope="module")
def reports(printer):
    return {study: printer(study).report() for study in TASKS}


def test_every_figure_and_table_has_a_check():
    names = {name for name, maker in printed.makers().items() if not printed.is_checked_elsewhere(maker.__module__)}
    assert names == {maker for maker, *_ in MADE}


@pytest.mark.parametrize(("maker", "study", "given", "check"), MADE, ids=[f"{one[0]}-{one[1]}" for one in MADE])
def test_a_figure_or_table_shows_the_numbers_worked_out_by_hand(printer, maker, study, given, check):
    for reading in printed.readings(printer(study).make(maker, **given)):
        check(STUDIES[study], reading)


@pytest.mark.parametrize("study", TASKS)
def test_all_in_a_report_shows_the_numbers_worked_out_by_hand(reports, study):
    texts, figures, _ = reports[study]
    for caption, reading in (*texts, *((caption, printed.drawn(figure)) for caption, figure in figures)):
        if re.search(f"{OF_BOTH_SETS}|{FOR_PAPERS}", caption):
            continue
        found = [(match, check) for start, check in REPORTED.items() if (match := re.match(start, caption))]
        assert len(found) == 1, f"{caption!r} needs one check"
        ((match, check),) = found
        with mock.patch.object(STUDIES[study], "LEADING", USUAL[study]):
            check(STUDIES[study], reading, **match.groupdict())


def test_these_reports_hold_every_kind_of_table_and_figure_once(reports):
    reached = {line for _, _, lines in reports.values() for line in lines if not line[0].endswith("new_data.py")}
    assert printed.lines_that_add_to_a_report() == reached
    captions = [[caption for caption, _ in (*texts, *figures)] for texts, figures, _ in reports.values()]
    assert [len(set(own)) for own in captions] == [len(own) for own in captions]
    assert [start for start in REPORTED if not any(re.match(start, one) for own in captions for one in own)] == []
