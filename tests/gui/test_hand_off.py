"""Copying the rule, and a window on data in memory."""

import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import cutline
from cutline.inputs import call_of
from support.driver import find
from support.tables import study


def test_data_in_memory_open_and_their_rule_is_copied(window, settle):
    table = study(60)
    window.session.opener.open_held(*call_of(None, table, {"truth": table.y, "score": table.a, "threshold": 0.31}))
    settle()
    assert window.session.state.study.active.matrix.tp == ((table.a >= 0.31) & (table.y == 1)).sum()
    assert window.session.state.study.new_files
    formats = find(window, "choose").menu().actions()[-1].menu()
    formats.popup(window.pos())
    QTest.mouseClick(formats, Qt.MouseButton.LeftButton, pos=formats.actionGeometry(formats.actions()[1]).center())
    (rule,) = json.loads(QApplication.clipboard().text())["rules"]
    assert (rule["score"], rule["operator"], rule["threshold"]) == ({"column": "a"}, ">=", 0.31)


def test_show_returns_while_the_window_is_open(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    process = cutline.show(study(60), truth="y", score="a")
    try:
        assert process.returncode is None
    finally:
        process.kill()
    assert process.wait() != 0


def test_the_file_menu_copies_the_rule_too(window, show):
    show(study(60), score="a", threshold=0.31, resamples=0)
    (exports,) = [own for own in window.findChildren(QMenu) if own.title() == "Copy or &export"]
    exports.popup(window.pos())
    formats = exports.actions()[-1].menu()
    formats.popup(window.pos())
    QTest.mouseClick(formats, Qt.MouseButton.LeftButton, pos=formats.actionGeometry(formats.actions()[2]).center())
    exports.close()
    assert '"a" >= 0.31' in QApplication.clipboard().text()
