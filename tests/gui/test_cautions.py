"""Every caution that the window gives reaches the report."""

import numpy as np
from PySide6.QtWidgets import QLabel, QWidget

from support.driver import drag_line, find
from support.reports import report_on, text_of
from support.tables import study


def test_every_caution_on_any_page_is_in_the_report(window, show, page, hold_out):
    table = study(90, strengths=(1.5, -1), places=2).assign(
        set=np.resize(["dev", "dev", "test"], 90), id=np.arange(90) // 2
    )
    table.loc[:29, "a"] = None
    show(table, id="id", resamples=100)
    plot = find(window, "roc_plot")
    drag_line(plot, plot.vertical, 0.3)
    hold_out("set", "test")
    cautions, tabs = set(), find(window, "pages")
    for at in range(tabs.count()):
        page(tabs.tabText(at))
        for notes in (one for one in window.findChildren(QWidget, "notes") if one.isVisible()):
            warnings = (
                one for one in notes.findChildren(QLabel) if one.property("role") == "warning" and one.isVisible()
            )
            cautions |= {one.text().replace("\u200b", "").split(". ")[0] for one in warnings} - {"!"}
    report = text_of(report_on(window.session.state.study))
    assert len(cautions) >= 6
    assert any("moved by hand" in caution for caution in cautions)
    assert [caution for caution in cautions if f"Caution: {caution}" not in report] == []
