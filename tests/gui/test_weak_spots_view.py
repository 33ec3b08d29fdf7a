"""Weak spots in the window: one click finds them, and each opens as its cases or as a subgroup."""

from PySide6.QtWidgets import QPushButton
from sklearn.metrics import roc_auc_score

from cutline.progress import unwatched
from cutline.project.contents import contents_of
from support.driver import click, click_cell, find
from support.planted import is_planted, table_of


def test_a_weak_spot_is_found_listed_and_kept(window, show, page, settle):
    table = table_of("scores", 3000, 1, planted=True, further=0)
    show(table, truth="y", score="p")
    true, state = is_planted(table), window.session.state
    page("Subgroups")
    click(next(one for one in window.findChildren(QPushButton) if one.text() == "Find weak spots" and one.isVisible()))
    settle()
    spots = find(window, "weak_spots")
    assert spots.item(0, 0).text() == "site = North and age ≥ 60"
    for row, part in enumerate((table[true], table[~true])):
        expected = [f"{len(part):,}", f"{part.y.sum():,}", f"{roc_auc_score(part.y, part.p):.3f}"]
        assert [spots.item(row, at).text() for at in (1, 2, 3)] == expected
    assert state.study.setup.weak_spots
    for is_reported in (False, True):
        click(find(window, "weak_spots_reported"))
        assert state.study.setup.weak_spots == is_reported
    assert set(contents_of(unwatched, state.study).names.data) == {"y", "p"}

    click_cell(spots, 0, spots.columnCount() - 1)
    settle()
    assert find(window, "case_count").text().startswith(f"{true.sum()} rows")
    assert find(window, "case_filter").currentText() == "site = North and age ≥ 60"

    page("Subgroups")
    click_cell(spots, 0, spots.columnCount() - 2)
    settle()
    assert find(window, "subgroups").item(1, 1).text() == str(true.sum())
    assert set(contents_of(unwatched, state.study).names.data) == {"y", "p", "site", "age"}
