"""Working without a mouse."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QRadioButton, QWidget

from support.driver import dialog_of, find
from support.tables import graded, measured, study

Key = Qt.Key


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)


def tab_round(key):
    stops = [QApplication.focusWidget()]
    while len(stops) < 100:
        press(key)
        if QApplication.focusWidget() in stops:
            return stops
        stops.append(QApplication.focusWidget())
    raise AssertionError("Tab never comes round")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (study(120), {}),
        (measured(120), {"task": "regression", "limit": 30}),
        (graded(120)[["y", "b"]], {"task": "multiclass"}),
    ],
    ids=["binary", "regression", "multiclass"],
)
def test_tab_reaches_every_control_of_every_page_and_changes_nothing(window, show, settle, table, options):
    show(table, resamples=100, **options)
    workspace, before = window.session.workspace, window.session.state.study
    for kind in list(workspace.offered):
        workspace.show_page(kind)
        settle()
        workspace.page.first_focus.setFocus()
        controls = {
            widget
            for widget in workspace.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            if widget.focusProxy() is None and not isinstance(widget, QRadioButton)  # arrows move among those
        }
        forwards, backwards = tab_round(Key.Key_Tab), tab_round(Key.Key_Backtab)
        assert len(controls) > 3, kind.title
        assert controls <= set(forwards), kind.title
        assert controls <= set(backwards), kind.title
        assert window.session.state.study is before, kind.title


def test_tab_goes_in_reading_order_and_marks_a_field_that_the_style_does_not(window, show):
    show(study(120))
    find(window, "roc_options").setFocus()
    names = [widget.objectName() for widget in tab_round(Key.Key_Tab)]
    wanted = ["roc_options", "roc_plot", "pr_plot", "score_plot", "matrix_mode", "metrics", "meaning", "threshold"]
    assert [name for name in names if name in wanted] == wanted
    find(window, "matrix_mode").setFocus()
    assert find(window, "focus_ring").parent() is find(window, "matrix_mode")
    find(window, "roc_plot").setFocus()
    assert not [ring for ring in window.findChildren(QWidget, "focus_ring") if ring.isVisible()]


def test_enter_presses_the_button_that_has_the_focus(window):
    find(window, "type_counts").setFocus()
    press(Key.Key_Return)
    QTest.keyClick(find(window, "dismiss"), Key.Key_Return)
    assert not dialog_of(window, "counts_dialog")
    QTest.keyClick(find(window, "open"), Key.Key_Return)
    assert window.findChild(QFileDialog).isVisible()
