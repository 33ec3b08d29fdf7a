"""The other views on Choose."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QWidget

from support.driver import choose, click, drag_line, find, texts, type_into

RANDOM = np.random.default_rng(0)
Y = np.arange(100) % 4 == 0
ROWS = pd.DataFrame({"y": Y.astype(int), "a": (RANDOM.normal(size=100) + Y).round(4), "loss": np.arange(100) + 1})


def test_gains_drag_bands_are_kept_and_profit_follows_its_cost(window, show, page, settle):
    show(ROWS, amount="loss", resamples=0)
    page("Choose")
    state, plot = window.session.state, find(window, "trade_off_plot")
    choose(find(window, "plot_view"), "Cumulative gains")
    drag_line(plot, plot.gripped("threshold"), 0.2)
    assert state.study.active.matrix.flagged == 20

    choose(find(window, "table_view"), "Score bands")
    assert len(texts(find(window, "gains"))) == 10
    type_into(find(window, "band_cuts"), "1 0")
    settle()
    assert state.study.setup.bands == {"a": (0, 1)}
    assert [row[1] for row in texts(find(window, "gains"))][::2] == [str((ROWS.a >= 1).sum()), str((ROWS.a < 0).sum())]

    click(find(window, "goal:profit"))
    settle()
    choose(find(window, "plot_view"), "Profit")
    type_into(find(window, "alert_cost"), "15")
    settle()
    ordered = ROWS.sort_values("a", ascending=False)
    profits = (ordered.y * ordered.loss - 15).cumsum().to_numpy()
    assert profits[state.study.active.matrix.flagged - 1] == profits.max()
    assert texts(find(window, "expected"))[0][0] == "Profit"


def test_a_plain_file_offers_no_money_and_a_budget_takes_a_share(window, show, page, settle):
    show(ROWS, resamples=0)
    page("Choose")
    assert not window.findChild(QWidget, "goal:profit").isVisible()
    assert find(window, "plot_view").findText("Profit") == -1
    type_into(find(window, "target:top").field, "7%")
    settle()
    assert window.session.state.study.active.matrix.flagged == 7
