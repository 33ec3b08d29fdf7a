"""The Bland–Altman view of the Errors page."""

import numpy as np
import pandas as pd
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from support import driver
from support.driver import choose, find, texts


def test_the_limits_as_differences_and_as_ratios_with_their_note_and_a_click(window, show, settle):
    random = np.random.default_rng(4)
    y = random.lognormal(2, 0.8, 200)
    table = pd.DataFrame({"y": y, "a": y * random.lognormal(0.05, 0.2, 200), "b": y - 5})
    show(table, task="regression")
    plot, errors, logs = find(window, "residual_plot"), table.a - y, np.log(table.a / y)

    def said():
        return " ".join(own.text() for own in window.findChildren(QLabel) if own.isVisible()).replace("\u200b", "")

    choose(find(window, "residual_view"), "Bland–Altman: differences")
    settle()
    low, high = errors.mean() + np.array([-1.96, 1.96]) * errors.std()
    assert f"from {-low:.2f} below to {high:.2f} above" in said()
    assert "grow with the value" in said()
    assert {row[0]: row[1] for row in texts(find(window, "error_metrics"))}["Upper limit of agreement"] == f"{high:.2f}"

    choose(find(window, "residual_view"), "Bland–Altman: ratios")
    settle()
    low, high = np.exp(logs.mean() + np.array([-1.96, 1.96]) * logs.std())
    assert f"{low:.3f} to {high:.2f} times" in said()
    assert "grow with the value" not in said()
    at = int(y.argmax())
    place = driver.pixel(plot, (y[at] + table.a[at]) / 2, logs[at] / np.log(10))
    QTest.mouseClick(plot.viewport(), driver.LEFT, pos=place)
    settle()
    cases = find(window, "cases")
    assert texts(cases)[cases.currentIndex().row()][0] == str(at + 2)
