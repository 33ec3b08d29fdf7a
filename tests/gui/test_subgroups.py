"""Subgroups opens on suggestions, tests its groups, and keeps several groupings."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cutline.exhibits.figure import ASIDE
from support.driver import choose, click, find, texts, type_into
from support.tables import study

TABLE = study(240).assign(site=np.resize(["North"] * 3 + ["South"] * 2, 240), age=np.arange(240) % 60 + 20)


def test_from_a_suggestion_to_differences_curves_and_a_second_grouping(window, show, page, settle):
    table, state = show(TABLE), window.session.state
    page("Subgroups")
    assert find(window, "suggestion_0").text() == "By site"
    click(find(window, "suggestion_0"))
    settle()
    north, south = (roc_auc_score(rows.y, rows.a) for _, rows in table.groupby("site"))
    assert f"Against North: South, {south - north:+.3f}".replace("-", "−") in find(window, "group_verdict").text()

    choose(find(window, "group_subject"), "Differences between groups")
    choose(find(window, "group_reference"), "South")
    menu = find(window, "group_metrics").menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith("NPV")).trigger()
    settle()
    cleared = (1 - table.y[table.a < 0.5]).groupby(table.site).mean()
    expected = [f"{north - south:+.3f}", f"{100 * (cleared.North - cleared.South):+.1f} points"]
    (row,) = texts(find(window, "subgroups"))
    assert [row[0], row[1], row[5]] == ["North", *(text.replace("-", "−") for text in expected)]

    choose(find(window, "group_subject"), "Curves by group")
    settle()
    labels = {mark.label.partition(ASIDE)[0] for mark in find(window, "group_roc").figure.marks}
    assert labels == {"Chance", "North (n = 144)", "South (n = 96)"}

    click(find(window, "group_add"))
    choose(find(window, "group_column"), "age")
    choose(find(window, "crossed_column"), "site")
    settle()
    assert [own.text for own in state.study.setup.groupings] == ["site", "age*site"]
    young = str(((table.age < 50) & (table.site == "North")).sum())
    assert texts(find(window, "subgroups"))[1][:2] == ["age < 50 × North", young]
    click(find(window, "group_remove"))
    assert (state.study.grouping.text, state.study.grouping.reference) == ("site", "South")
    state.undo()
    assert len(state.study.setup.groupings) == 2


def test_many_groups_show_no_number_until_it_is_that_of_the_threshold_in_force(window, show, page, settle):
    table = show(study(1500).assign(ward=[f"W{at % 50}" for at in range(1500)]), score="a", group="ward", resamples=0)
    page("Subgroups")
    for threshold in (0.5, 0.3):
        type_into(find(window, "threshold"), str(threshold))
        if threshold != 0.5:
            assert {row[1] for row in texts(find(window, "subgroups"))} == {"…"}
        settle()
        rows = {row[0]: row for row in texts(find(window, "subgroups"))}
        assert len(rows) == 51
        for name, own in table.groupby("ward"):
            assert float(rows[name][3]) == pytest.approx(roc_auc_score(own.y, own.a), abs=0.00051)
            assert float(rows[name][4][:-1]) == pytest.approx(100 * (own.a[own.y == 1] >= threshold).mean(), abs=0.051)
