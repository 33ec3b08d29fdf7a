"""What the window says of thresholds and risks."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.driver import click, find, shown_threshold, type_into
from support.tables import Results, study


@pytest.mark.parametrize(("explored", "origin"), [(False, "Given by the user."), (True, "Chosen by hand")])
def test_unticking_in_advance_gives_back_the_earlier_origin(window, show, explored, origin):
    show(study())
    if explored:
        QTest.keyClick(find(window, "roc_plot"), Qt.Key.Key_Right)
    type_into(find(window, "threshold"), "0.3")
    click(find(window, "in_advance"))
    assert find(window, "threshold_origin").text() == "Specified in advance."
    click(find(window, "in_advance"))
    assert find(window, "threshold_origin").text().startswith(origin)


def test_a_grey_zone_says_how_its_line_was_set(window, show, page):
    show(pd.DataFrame({"y": np.arange(90) % 2, "a": np.arange(90) % 3 + 1}), threshold=2)
    page("In practice")
    click(find(window, "grey_zone"))
    assert find(window, "second_threshold").text() == "3"
    assert "a starting value" in find(window, "about_zones").text()
    type_into(find(window, "second_threshold"), "1")
    assert "given by the user" in find(window, "about_zones").text()


def test_two_scores_leave_no_room_for_a_grey_zone(window, show, page):
    show(study().assign(a=lambda table: 2 + (table.a > 0.5)))
    page("In practice")
    assert not find(window, "grey_zone").isEnabled()
    assert "no room" in find(window, "about_zones").text()


def test_reversing_a_model_keeps_its_goal(window, show, settle):
    table = show(study(strengths=(-1.5,), risks=False), choose="sensitivity=0.9")
    click(find(window, "flip"))
    settle()
    expected = Results(table, score="a", lower_is_positive="a", choose="sensitivity=0.9", metric="threshold")
    assert shown_threshold(window) == expected("threshold").value
    assert "90%" in find(window, "threshold_origin").text()


def test_the_calibration_sentence_is_that_of_the_command_line(window, show, page):
    table = show(study(400, strengths=(2,), places=3))
    page("Calibration && benefit")
    shown = find(window, "calibration_sentence").text().replace("\u200b", "").split("\n")[0]
    assert "predicted" in shown
    assert shown in Results(table, score="a").notes
