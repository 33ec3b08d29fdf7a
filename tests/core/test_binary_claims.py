"""What is said and drawn of a yes-or-no question, where a link, a limit, weights or a new name could make it false."""

import io

import numpy as np
import pandas as pd
import pytest

from cutline.exhibits.figure import Marker, Trace
from cutline.metrics.goals import GOALS, Rule
from cutline.options import Options
from cutline.output import cases_as_csv
from cutline.run import study_of
from cutline.setup.composition import Composition, Kind
from cutline.setup.thresholds import Link
from cutline.tasks.binary.gains import profit_plot
from cutline.tasks.binary.group_figures import roc_by_group
from cutline.tasks.binary.risk_figures import decision_plot
from cutline.work import Work
from support.reports import report_on, text_of
from support.tables import Results, study

FIND_MOST = Rule(GOALS["sensitivity"], 0.95)


@pytest.fixture
def table():
    table, random = study(300), np.random.default_rng(0)
    return table.assign(t=random.uniform(1, 100, 300), w=random.uniform(1, 9, 300), said=(table.b > 0.5).astype(int))


@pytest.fixture
def limited(table):
    """With `a` given as <0.3 below that limit."""
    return table.assign(a=["<0.3" if risk < 0.3 else f"{risk:.3f}" for risk in table.a], site=table.index % 2)


def analysed(table, **options):
    return study_of([table], Options.of({"truth": "y", "resamples": 0} | options))


def report_for(analysis, active, kind=Kind.BUSINESS):
    return text_of(report_on(analysis.viewed(active=active), Composition(kind=kind)))


@pytest.mark.parametrize("link", ["own", "value"])
def test_a_goal_is_told_only_of_the_threshold_that_it_chose(table, link):
    analysis = analysed(table, score=["a", "b"], predicted="said", either="a,b", link=link)
    analysis = analysis.with_threshold("a", FIND_MOST)
    assert (table.b >= analysis.cuts["b"].value)[table.y == 1].mean() < 0.95
    assert "The goal for that threshold: find at least 95%" in report_for(analysis, "a")
    for name in ("b", "said", "a or b"):
        said = report_for(analysis, name)
        assert "The goal for that threshold" not in said
        follows_a = name == "a or b" or (name, link) == ("b", "value")
        assert ("The goal for the threshold of a: find at least 95%" in said) == follows_a


def test_the_aim_stays_when_a_link_replaces_the_active_models_goal(table):
    analysis = analysed(table, score=["a", "b"]).with_rule(FIND_MOST, for_all=True).with_link(Link.SENSITIVITY)
    assert "The aim was to rule out" in report_for(analysis, "b", Kind.VALIDATION)
    assert "That threshold was set to give the same sensitivity as a" in report_for(analysis, "b")


def test_with_follow_up_the_decision_counts_the_cases_that_are_flagged(table):
    analysis = analysed(table, score="a", time="t", horizon=50, choose="top=60")
    assert (table.a >= analysis.active.value).sum() == 60
    assert "It flags 60 of these 300 cases, and finds an estimated " in report_for(analysis, "a")


@pytest.mark.parametrize("places", [1, 12])
def test_a_link_that_misses_blames_ties_only_where_there_are_some(table, places):
    table = table[:90].assign(b=table.b.round(places))
    said = Results(table, score=["a", "b"], link="sensitivity", threshold="a=0.6", weight="w", resamples=0).notes
    assert "the cases have unequal weights. They are not compared on equal terms." in said
    assert ("tied" in said) == table.b.duplicated().any()


def test_a_threshold_inside_a_range_is_neither_outside_the_scores_nor_matched(limited):
    said = Results(limited, score=["a", "b"], link="specificity", threshold="a=0.2", resamples=0).notes
    assert "lies outside" not in said
    assert "b cannot have the same specificity as a, as the results of a are undefined there." in said
    assert "outside the scores of a (<0.3 to " in Results(limited, score="a", threshold=2, resamples=0).notes


def test_the_range_of_the_scores_has_minus_signs_and_no_exponent():
    table = pd.DataFrame({"y": [0, 1, 0, 1], "a": [-0.11, 0.4, 0.2, 84_000]})
    said = Results(table, score="a", threshold=-5, resamples=0).notes
    assert "The threshold −5 lies outside the scores of a (−0.11 to 84000)." in said


def test_no_plot_shows_a_result_at_a_threshold_inside_a_range(limited):
    analysis = analysed(limited, score="a", group="site", amount="w", threshold=0.5)
    for plot in (decision_plot, profit_plot):
        line = next(mark for mark in plot(analysis, Work()).marks if isinstance(mark, Trace))
        assert np.array_equal(np.isnan(line.y), (line.x > 0) & (line.x < 0.3))
    for typed, points in (("0.5", 2), ("0.2", 0)):
        marks = roc_by_group(analysis.with_typed(typed), Work()).marks
        assert sum(isinstance(mark, Marker) for mark in marks) == points


def test_a_renamed_model_still_lists_its_labels_and_grades(table):
    words = {0: "well", 1: "ill"}
    grades = pd.cut(table.a, 3, labels=["low", "middling", "high"]).astype(str)
    table = table.assign(y=table.y.map(words), said=table.said.map(words), g=grades)
    options = {"positive": "ill", "predicted": "said", "score": "g", "grades": "g=low,middling,high"}
    analysis = analysed(table, name={"said": "Doctor", "g": "Grade"}, **options)
    listed = pd.read_csv(io.StringIO(cases_as_csv(analysis, ["all"]))).sort_values("File row")
    assert (list(listed.Doctor), list(listed.Grade)) == (list(table.said), list(table.g))
