"""The sidebar and the Ranking view, with more models than can be shown at once."""

import re
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.metrics import accuracy_score, roc_auc_score

from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Link
from support.driver import answer, choose, click, click_cell, find, menu
from support.tables import study

NAMES = list("abcdefghij")


def test_many_models_are_ranked_ticked_sorted_and_searched(window, show, page, settle):
    random, y = np.random.default_rng(2), np.arange(200) % 2
    scores = {name: (0.3 * at - 0.5) * (y - 0.5) + random.normal(size=200) for at, name in enumerate(NAMES)}
    table = show(pd.DataFrame({"y": y} | {name: 1 / (1 + np.exp(-own)) for name, own in scores.items()}))
    areas = {name: roc_auc_score(y, table[name]) for name in NAMES}
    order, state, models = sorted(NAMES, key=areas.get, reverse=True), window.session.state, find(window, "models")
    assert (set(state.study.subjects), state.study.active.name) == (set(order[:4]), order[0])
    lines = [models.item(at).text().split("\n") for at in range(10)]
    assert [line[:2] for line in lines] == [[name, f"AUC {areas[name]:.3f}"] for name in order]
    assert [len(line) == 3 for line in lines] == [areas[name] < 0.5 for name in order]

    page("Compare")
    ranking = find(window, "ranking")

    def column(at):
        return [ranking.item(row, at).text() for row in range(10)]

    assert ranking.isVisible()
    assert (column(2), column(3)) == (order, [f"{areas[name]:.3f}" for name in order])
    sentence = find(window, "verdict").text().replace("\u200b", "")
    assert f"{order[0]} comes first" in sentence
    assert f"{column(5).count('yes')} of the 10 models could be the best" in sentence

    colours = {name: state.study.number_of(name) for name in order[1:4]}
    for row in (0, 4, 5, 6, 7, 8, 9):  # hides the first, and asks for one too many
        click_cell(ranking, row, 0)
        settle()
    assert set(state.study.subjects) == set(order[1:9])
    assert sorted(map(state.study.number_of, order[1:9])) == list(range(8))
    assert {name: state.study.number_of(name) for name in colours} == colours

    header = ranking.horizontalHeader()
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(header.sectionPosition(2) + 20, 10))
    choose(find(window, "verdict_metric"), "Accuracy")
    settle()
    assert (column(2), column(3)) == (NAMES, [f"{accuracy_score(y, table[name] >= 0.5):.1%}" for name in NAMES])

    QTest.keyClicks(find(window, "model_search"), "C")
    assert [order[at] for at in range(10) if not models.isRowHidden(at)] == ["c"]


def test_closing_frees_the_rows_of_a_ranking(qtbot, window, show):
    show(study(60, strengths=[1] * 10), resamples=0)
    rows = weakref.ref(window.session.state.study.cohort.sample)
    menu(window, "Close")
    qtbot.waitUntil(lambda: rows() is None)


def test_a_goal_for_every_model_holds_for_those_that_are_shown_or_added_later(window, show, page, settle):
    table, state = show(study(200, strengths=[2, 1, 1, 1]), score=list("abc"), resamples=0), window.session.state
    state.show_or_hide("c")
    page("Choose")
    click(find(window, "goal:sensitivity"))
    state.show_or_hide("c")
    columns = state.study.setup.columns
    state.rebuild(state.study.setup_with(replace(columns, models=(*columns.models, ModelColumn("d")))))
    settle()
    assert list(state.study.cuts) == list("abcd")
    for name, cut in state.study.cuts.items():
        positives = np.sort(table[name][table.y == 1])[::-1]
        assert cut.matrix.tp == (positives >= cut.value).sum() == np.ceil(0.95 * len(positives))


def test_a_hidden_model_that_cannot_meet_the_goal_says_so_and_spoils_no_ranking(window, show, page, settle):
    show(study(300, strengths=[2, 1.5]).assign(c=lambda own: 1 - own.a), resamples=0)
    state = window.session.state
    state.show_or_hide("c")
    page("Choose")
    click(find(window, "goal:ppv"))
    page("Compare", "Ranking")
    ranking = find(window, "ranking")
    assert [ranking.item(row, 2).text() for row in range(3)] == list("abc")
    assert [ranking.item(row, 3).text().endswith("%") for row in range(3)] == [True, True, False]
    state.show_or_hide("c")
    assert re.search("cannot be met for c.*first choose a goal that it can meet", answer(window, "OK"))
    state.change(lambda own: own.with_link(Link.SPECIFICITY))
    state.show_or_hide("c")
    settle()
    assert list(state.study.cuts) == list("abc")
