"""Saying in the window that risks are in percent."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from support.driver import choose, click, find, menu, shown_matrix, shown_threshold, type_into
from support.followed import followed
from support.tables import counted_by_hand, study

SHARES = study(200, strengths=(1.5,), places=3)
PERCENT = SHARES.assign(a=(100 * SHARES.a).round(1))


def risks(window):
    return window.session.state.study.active.model.predictions


def test_the_calibration_page_offers_it_and_undo_takes_it_back(window, show, page, settle):
    show(PERCENT)
    type_into(find(window, "threshold"), "30")
    page("Calibration && benefit")
    click(offer := find(window, "risks_in_percent"))
    settle()
    assert not offer.isVisible()
    assert risks(window).tolist() == SHARES.a.tolist()
    page("Threshold")
    assert "Flag when its risk is" in [own.text() for own in window.findChildren(QLabel) if own.isVisible()]
    assert 0 < shown_threshold(window) < 1
    assert shown_matrix(window) == counted_by_hand(SHARES.y, SHARES.a, shown_threshold(window))
    menu(window, "Undo")
    settle()
    assert shown_threshold(window) == 30
    assert shown_matrix(window) == counted_by_hand(PERCENT.y, PERCENT.a, 30)


def test_scores_beyond_100_get_no_such_offer(window, show, page):
    show(PERCENT.assign(a=2 * PERCENT.a))
    page("Calibration && benefit")
    assert find(window, "turn_into_risk")
    with pytest.raises(ValueError, match="not enough values"):
        find(window, "risks_in_percent")


def test_the_columns_dialog_offers_it(window, offer, confirm):
    choose(find(offer(PERCENT), "kind:a"), "Risks in percent")
    assert confirm() == counted_by_hand(SHARES.y, SHARES.a, 0.5)


def test_percentages_of_survival_raise_their_question(window, show, page, settle, wait_for):
    table = followed(300)
    table["a"] = (100 - 100 * table.risk).round(1)
    show(table, truth="event", time="days", horizon=730)
    page("Calibration && benefit")
    click(find(window, "risks_in_percent"))
    dialog = wait_for("questions_dialog")
    choose(find(dialog, "question:0"), "It is the chance of no event")
    click(find(dialog, "confirm"))
    settle()
    assert risks(window) == pytest.approx(1 - np.asarray(table.a) / 100)
