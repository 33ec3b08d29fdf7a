"""A seeded walk of user actions over awkward tables. CUTLINE_WALK_STEPS and CUTLINE_WALK_SEED make other walks."""

import os
import random

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QTableView,
)

from cutline.exhibits.sheets import metric_item
from cutline.inference.result import FEW_DECIDE
from cutline.options import Options
from cutline.progress import unwatched
from cutline.study.opening import analyse
from cutline.study.wording import interval_text, value_text
from cutline.work import QUICK_ROWS, Work
from cutline_gui.views.plot import Plot
from cutline_gui.views.sheet_view import MetricTable
from cutline_gui.widgets.export_button import ExportButton
from support import driver
from support.tables import columns_for, graded, measured, study

STEPS = int(os.environ.get("CUTLINE_WALK_STEPS", 70))
Key = Qt.Key


def extras(table):
    return table.assign(site=np.resize(["North", "South", "North", None], len(table)), age=np.arange(len(table)) % 47)


TABLES = {
    "risks with gaps": (extras(study(80, strengths=(2, 1, 0))).assign(b=lambda t: t.b.where(t.index % 9 > 0)), {}),
    "ties and infinities": (
        extras(study(40, places=-1, risks=False)).assign(b=lambda t: t.b.replace({-10: -np.inf, 10: np.inf})),
        {"lower_is_positive": "b"},
    ),
    "repeated IDs": (extras(study(60)).assign(id=np.arange(60) // 3), {"id": "id"}),
    "counts and labels": (
        extras(study(30, places=1)).assign(c=lambda t: (t.a > 0.4) * 1, weight=np.arange(30) % 4),
        {"score": ["a", "b"], "predicted": "c", "count": "weight"},
    ),
    "weights and IDs": (
        extras(study(60)).assign(id=np.arange(60) // 2, share=(np.arange(60) % 7) / 100),
        {"id": "id", "weight": "share"},
    ),
    "sampled by outcome": (extras(study(50, places=1)), {"prevalence": 0.01, "reweigh": True}),
    "follow-up": (
        extras(study(70, places=2)).assign(months=np.arange(70) * 7 % 31, share=np.arange(70) % 3 + 1),
        {"time": "months", "horizon": 20, "weight": "share"},
    ),
    "added models": (
        extras(study(90, strengths=(1.5, 1, 0.5))).assign(c=lambda t: np.exp(5 * t.c)),
        {"either": "a,b", "both": "c,a", "combine": "a,c", "log": "c", "recalibrate": "b"},
    ),
    "all at once": (
        extras(study(120, places=2)).assign(
            months=np.arange(120) * 7 % 31,
            share=np.arange(120) % 3 + 1,
            id=np.arange(120) // 2,
            part=np.arange(120) // 2 % 3,
        ),
        {
            "time": "months",
            "horizon": 20,
            "weight": "share",
            "id": "id",
            "fold": "part",
            "where": "age>=5",
            "either": "a,b",
            "recalibrate": "a",
        },
    ),
    "tiny": (extras(pd.DataFrame({"y": [1, 0, 0], "a": [1.0, 0.0, 1.0], "b": 0.3})), {}),
    "classes": (
        extras(graded(40)).assign(b=lambda t: t.b.replace("mild", "other")),
        {"task": "multiclass", "class_scores": columns_for(), "as_is": "b"},
    ),
    "values": (extras(measured(50) - 20).assign(b=lambda t: t.b.where(t.index % 9 > 0)), {"task": "regression"}),
    "constant values": (extras(pd.DataFrame({"y": 0.0, "a": [0.0, 1e-9, 0], "b": 1e200})), {"task": "regression"}),
    "many rows": (extras(study(QUICK_ROWS + 1, places=2)), {}),  # so that there are jobs to interrupt
    "one class": (extras(study(20).assign(y=0)), {}),
}


def act(window, area, choose):
    """One action in `area`, which is the workspace or a dialog."""

    def one(kind):
        found = [w for w in area.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return choose.choice(found) if found else None

    def somewhere(widget):
        return QPoint(choose.randrange(widget.width()), choose.randrange(widget.height()))

    action = choose.choice(["tab", "tab", "drag", "key", "button", "combo", "type", "cell", "model", "goal", "undo"])
    if area is not window.session.workspace and action in ("model", "goal", "undo"):
        action = "combo"
    if action == "tab" and (tabs := one(QTabBar)):
        QTest.mouseClick(tabs, driver.LEFT, pos=tabs.tabRect(choose.randrange(tabs.count())).center())
    elif action == "drag" and (plot := one(Plot)):
        handles = [handle for handle in plot.handles() if handle.isVisible()]
        start = driver.pixel(plot, *choose.choice(handles).pos().toTuple()) if handles else somewhere(plot)
        driver.drag(plot, start, somewhere(plot))
    elif action == "key" and (slider := one(QSlider)):
        QTest.keyClick(slider, choose.choice([Key.Key_Left, Key.Key_PageUp, Key.Key_Home, Key.Key_End]))
    elif action == "key" and (plot := one(Plot)):
        QTest.keyClick(
            plot, choose.choice([Key.Key_Left, Key.Key_PageUp, Key.Key_Home, Key.Key_End, Key.Key_Plus, Key.Key_0])
        )
    elif action == "button" and (button := one(QAbstractButton)) and not getattr(button, "menu", lambda: None)():
        button.click()
    elif action == "combo" and (combo := one(QComboBox)) and combo.count():
        combo.setCurrentIndex(choose.randrange(combo.count()))
        combo.textActivated.emit(combo.currentText())
    elif action == "type" and (field := one(QLineEdit)):
        driver.type_into(field, choose.choice(["0", "0.3", "1", "-5", "20", "inf", "1e308", "x", "", "50%"]))
    elif action == "cell" and (table := one(QTableView)):
        QTest.mouseClick(table.viewport(), driver.LEFT, pos=somewhere(table.viewport()))
    elif action == "model":
        models = window.session.workspace.sidebar.models
        if choose.random() < 0.4:
            driver.tick(models, choose.randrange(models.count()))
        else:
            models.setCurrentRow(choose.randrange(models.count()))
    elif action == "goal" and (goals := area.sidebar.threshold.choose).isVisible() and goals.isEnabled():
        entry = choose.choice(goals.menu().actions())
        (choose.choice(entry.menu().actions()) if entry.menu() else entry).trigger()
    elif action == "undo":
        choose.choice([window.session.state.undo, window.session.state.redo])()


def command(window, choose, folder):
    """One action from the menus, or on a job that is running."""
    session = window.session
    action = choose.choice(
        [
            "Columns",
            "Columns",
            "Statistics",
            "Which",
            "Reload",
            "Filter",
            "Names",
            "Report",
            "Close",
            "save",
            "reopen",
            "open",
            "stop",
            "copy",
            "figure",
        ]
    )
    if action == "open" or not session.state.is_open:
        table, options = TABLES[name := choose.choice(list(TABLES))]
        if not (path := folder / f"{name}.csv").exists():
            table.to_csv(path, index=False)
        models = {"predicted" if "task" in options else "score": [name for name in "abc" if name in table]}
        session.opener.open_paths([path], Options.of({"truth": "y", "resamples": 100} | models | options))
    elif action == "reopen" and (folder / "p.cutline").exists():
        session.opener.open_paths([folder / "p.cutline"])
    elif action == "stop":
        session.activity.button.click()
    elif action == "copy" and (buttons := [b for b in window.findChildren(ExportButton) if b.isVisible()]):
        exports = choose.choice(buttons)
        exports.request(choose.choice(list(exports.offered)), to_clipboard=True)
    elif action == "figure" and (
        buttons := [b for b in window.findChildren(ExportButton) if b.isVisible() and "figure" in b.offered]
    ):
        choose.choice(buttons).request("figure", to_clipboard=False)
    elif action[0].isupper() or action == "save":
        actions = [entry for menu in window.menuBar().findChildren(QMenu) for entry in menu.actions()]
        start = "Save project" if action == "save" else action
        next(entry for entry in actions if entry.text().replace("&", "").startswith(start)).trigger()


def answer_dialogs(window, choose, folder):
    """Work in the dialog on top for a while, then accept or dismiss it."""
    for _ in range(30):
        QApplication.processEvents()
        if not (dialogs := [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]):
            return
        dialog = QApplication.activeModalWidget() or dialogs[-1]
        if isinstance(dialog, QFileDialog):
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            saves = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave and dialog.defaultSuffix() == "cutline"
            if saves:
                driver.pick_file(window, folder / "p.cutline")
            else:
                dialog.reject()
        elif dialog.inherits("QMessageBox"):
            choose.choice(dialog.buttons()).click()
        elif dialog.inherits("QColorDialog"):
            dialog.accept()
        elif choose.random() < 0.7:
            act(window, dialog, choose)
        elif choose.random() < 0.8:
            dialog.confirm.click()
        else:
            dialog.reject()
    for dialog in window.findChildren(QDialog):
        dialog.reject()


def assert_shows_what_the_core_computes(window):
    """Against an analysis that is built afresh from the files and the setup, sharing nothing with the window's."""
    shown, workspace = window.session.state.study, window.session.workspace
    parts = analyse(unwatched, shown.cohort.dataset.files, shown.setup).following(shown).parts
    fresh = next((part for part in parts if part.task is workspace.shown.task), parts[0])
    for table in workspace.page.findChildren(MetricTable):
        by_name = {metric_item(fresh, metric).text: metric for metric in fresh.metrics([fresh.active])}
        for name, value, interval, *_ in driver.texts(table) if table.isVisible() else ():
            (result,), n = fresh.results(fresh.active, [by_name[name]], Work()), fresh.cohort.sample.n
            assert value == value_text(by_name[name], result, n)
            star = "*" if result.reason == FEW_DECIDE else ""
            assert interval == interval_text(by_name[name], result, n) + star
    if workspace.page.title == "Threshold" and workspace.page.shown.currentIndex() == 0:
        cut, cases = fresh.active, fresh.cohort.sample
        scores, mass = cut.model.predictions, np.ones(cases.rows) if cases.mass is None else cases.mass
        flagged = scores <= cut.value if cut.model.column.lower_is_positive else scores >= cut.value
        by_hand = [mass[(cases.truth == positive) & (flagged == flag)].sum() for positive in (1, 0) for flag in (1, 0)]
        cells = [text for row in driver.texts(workspace.page.matrix)[:2] for text in row[1:3]]
        slack = 0 if cases.weight is None else 6e-4 * mass.sum()
        assert [float(text.replace(",", "")) for text in cells] == pytest.approx(by_hand, abs=slack)


@pytest.mark.parametrize("name", TABLES)
def test_no_walk_raises_or_shows_a_stale_number(window, show, settle, tmp_path, name):
    (table, options), choose = TABLES[name], random.Random(name + os.environ.get("CUTLINE_WALK_SEED", ""))
    window.session.workspace.pages.resting.setInterval(0)  # as for a user who rests between the steps
    show(table, resamples=100, **options)
    for step in range(STEPS):
        if choose.random() < 0.12 or not window.session.state.is_open:
            command(window, choose, tmp_path)
        elif window.session.workspace.isEnabled():
            act(window, window.session.workspace, choose)
        answer_dialogs(window, choose, tmp_path)
        if step % 4 == 0:
            settle()
            answer_dialogs(window, choose, tmp_path)
            settle()
            if window.session.state.is_open and not window.session.state.work.paused:
                assert_shows_what_the_core_computes(window)
    settle()
    QApplication.processEvents()
    for widget in (window.session.workspace.tabs, *window.findChildren(MetricTable)):
        assert not widget.isVisible() or driver.on_screen(widget) == driver.painted_afresh(widget)
