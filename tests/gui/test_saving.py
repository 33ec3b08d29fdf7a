"""Projects, crash recovery and exports in the window."""

import re
import subprocess
import sys
import threading
import weakref
from functools import partial

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from PySide6.QtCore import QLocale, QSettings, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from cutline import cli
from cutline.project.file import names_held
from cutline_gui.application import start_session_soon
from cutline_gui.main_window import MainWindow
from cutline_gui.widgets.export_button import ExportButton
from support import driver
from support.driver import answer, choose, click, dialog_of, export, find, menu, pick_file, shown_matrix, type_into
from support.tables import Results, columns_for, counted_by_hand, graded, measured, study


def test_what_was_saved_is_what_the_command_line_prints_and_what_opens_again(window, show, settle, save, tmp_path):
    show(study().assign(name="Jane Doe"))
    assert not window.isWindowModified()
    driver.drag_line(plot := find(window, "roc_plot"), plot.vertical, 0.37)
    shown, origin = shown_matrix(window), find(window, "threshold_origin").text()
    assert window.isWindowModified()
    assert 'case-level data: all 200 rows of "y", "a" and "b".' in save()
    assert (window.windowTitle(), window.isWindowModified()) == ("p.cutline[*] – Cutline", False)
    (tmp_path / "study.csv").unlink()
    assert Results(tmp_path / "p.cutline", truth=None).matrix("a") == shown
    menu(window, "Close")
    menu(window, "p.cutline")
    settle()
    assert (shown_matrix(window), find(window, "threshold_origin").text()) == (shown, origin)
    type_into(find(window, "threshold"), "0.2")
    window.session.state.undo()
    assert not window.isWindowModified()


def test_closing_with_changes_asks_and_cancel_keeps_the_work(qtbot, window, show, save, tmp_path):
    table = show(study())
    save()
    type_into(find(window, "threshold"), "0.2")
    window.close()
    answer(window, "Cancel")
    assert window.isVisible()
    window.close()
    answer(window, "Save")
    qtbot.waitUntil(lambda: not window.isVisible())
    assert Results(tmp_path / "p.cutline", truth=None).matrix("a") == counted_by_hand(table.y, table.a, 0.2)
    assert not list((tmp_path / "recovery").iterdir())


def test_opening_another_file_asks_first_and_a_failed_save_keeps_the_work(window, show, settle, save, tmp_path):
    show(study())
    type_into(find(window, "threshold"), "0.2")
    (tmp_path / "folder").mkdir()
    save("folder/p")
    type_into(find(window, "threshold"), "0.25")
    (tmp_path / "folder").rename(tmp_path / "unplugged")
    window.session.opener.open_paths([tmp_path / "unplugged" / "p.cutline"])
    answer(window, "Save")
    settle()
    assert "its folder does not exist" in answer(window, "OK")
    assert (driver.shown_threshold(window), window.isWindowModified()) == (0.25, True)
    window.session.opener.open_paths([tmp_path / "unplugged" / "p.cutline"])
    answer(window, "Don't save")
    settle()
    assert driver.shown_threshold(window) == 0.2


def test_reloading_applies_the_setup_and_asks_where_a_source_has_gone(window, show, settle, tmp_path):
    before = show(study(), threshold=0.3)
    (table := study(500, seed=4)).to_csv(tmp_path / "moved.csv")
    (tmp_path / "study.csv").unlink()
    menu(window, "Reload source")
    pick_file(window, tmp_path / "moved.csv")
    settle()
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.3)
    table.drop(columns="b").to_csv(tmp_path / "moved.csv")
    menu(window, "Reload source")
    settle()
    assert 'no column "b"' in answer(window, "OK")
    window.session.state.undo()
    assert shown_matrix(window) == counted_by_hand(before.y, before.a, 0.3)


CRASH = """
import os, sys, pathlib
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from cutline.options import Options
from cutline_gui.main_window import MainWindow
folder, application = pathlib.Path(sys.argv[1]), QApplication([])
window = MainWindow(QSettings(str(folder / "crashed.ini"), QSettings.Format.IniFormat), folder / "recovery")
window.session.opener.open_paths([folder / "t.csv"], Options.of({"truth": "y", "score": "a", "id": "id"}))
while not window.session.state.is_open:
    application.processEvents()
window.session.state.change(lambda study: study.with_typed("0.35"))
os.kill(os.getpid(), 9)  # on Windows, os._exit would unload libraries, which can wait for ever on a killed thread
"""


def test_after_a_crash_the_setup_is_offered_back_and_no_case_data_were_kept(qtbot, show, tmp_path):
    (table := study().assign(id=[f"P{at}x" for at in range(200)])).to_csv(tmp_path / "t.csv")
    show(study(seed=1))  # a window that is still open has a record too, which is not to be offered
    assert subprocess.run([sys.executable, "-c", CRASH, tmp_path], capture_output=True).stderr == b""
    kept = "".join(path.read_text() for path in (tmp_path / "recovery").iterdir())
    assert ("0.35" in kept, "P7x" in kept, str(table.a[0])[:8] in kept) == (True, False, False)
    again = MainWindow(QSettings(str(tmp_path / "again.ini"), QSettings.Format.IniFormat), tmp_path / "recovery")
    qtbot.addWidget(again, before_close_func=MainWindow.close_unasked)
    again.show()
    start_session_soon(again)
    qtbot.waitUntil(lambda: again.has_session)
    assert "t.csv" in find(again, "interrupted").text()
    click(find(again, "restore"))
    qtbot.waitUntil(lambda: driver.shows_a_study(again))
    assert (shown_matrix(again), again.isWindowModified()) == (counted_by_hand(table.y, table.a, 0.35), True)
    assert again.session.project.record.interrupted() is None


def test_a_figure_exports_at_the_chosen_size_and_on_white_in_the_dark_theme(qtbot, window, show, settle, tmp_path):
    show(study())
    window.set_theme("Dark")
    settle()
    export(window, "ROC curve", "Export figure…")
    settle()
    choose(find(window, "figure_format"), "PNG")
    for name, text in (("figure_width", "127"), ("figure_height", "254"), ("figure_dpi", "100")):
        find(window, name).setValue(int(text))
    qtbot.waitUntil(lambda: not find(window, "figure_preview").image.isNull(), timeout=20_000)
    click(find(window, "confirm"))
    pick_file(window, tmp_path / "roc v1.2")
    settle()
    with Image.open(tmp_path / "roc v1.2.png") as picture:
        assert (picture.size, picture.convert("RGB").getpixel((1, 1))) == ((500, 1000), (255, 255, 255))


def test_a_table_copies_by_keyboard_and_an_export_spares_the_source(window, show, settle, tmp_path):
    table = show(study())
    find(window, "confusion_matrix").setFocus()
    QTest.keyClick(find(window, "confusion_matrix"), Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    settle()
    content, matrix = QGuiApplication.clipboard().mimeData(), counted_by_hand(table.y, table.a, 0.5)
    assert content.text().splitlines()[1].split("\t")[:3] == ["Positive", str(matrix["tp"]), str(matrix["fn"])]
    assert matrix["tn"] in map(float, re.findall(r'sdval="(.*?)"', content.html()))
    export(window, "Metrics", "Export table…")
    settle()
    window.findChild(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    pick_file(window, tmp_path / "study.csv")
    settle()
    assert "never overwritten" in answer(window, "OK")
    assert len(pd.read_csv(tmp_path / "study.csv")) == 200


def test_a_copied_table_follows_the_users_locale(window, show, settle):
    table, usual = show(study()), QLocale()
    matrix = counted_by_hand(table.y, table.a, 0.5)
    QLocale.setDefault(QLocale("de_DE"))
    try:
        export(window, "Metrics", "Copy table")
        settle()
    finally:
        QLocale.setDefault(usual)
    sensitivity = f"{matrix['tp'] / (matrix['tp'] + matrix['fn']):.1%}"
    assert f"\t{sensitivity.replace('.', ',')}\t" in QGuiApplication.clipboard().text()


def test_the_report_is_written_from_the_file_menu(window, show, settle, tmp_path):
    show(study(), resamples=100)
    menu(window, "Report")
    click(dialog_of(window, "report_dialog").confirm)
    pick_file(window, tmp_path / "report")
    settle()
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (study(), {"choose": "youden", "rule_out": 0.2, "rule_in": 0.7, "split": "site=S", "prevalence": 0.1}),
        (graded(), {"task": "multiclass", "class_scores": columns_for()}),
        (measured(), {"task": "regression"}),
    ],
)
def test_every_plot_and_table_of_every_page_can_be_copied(window, show, settle, page, table, options):
    show(table.assign(site=np.resize(["N", "S"], len(table))), group="site", resamples=100, **options)
    clipboard = QGuiApplication.clipboard()
    for kind in window.session.workspace.offered:
        page(kind.title.replace("&", "&&"))
        shown = window.session.workspace.page
        cards = {exports.parentWidget(): exports for exports in shown.findChildren(ExportButton)}
        for view in shown.findChildren(QWidget):
            if view.isVisible() and (view.inherits("QTableView") or view.inherits("QGraphicsView")):
                assert any(card.isAncestorOf(view) for card in cards), view.objectName()
        for exports in (own for own in cards.values() if own.isVisible()):
            for exhibit in exports.offered:
                clipboard.clear()
                exports.request(exhibit, to_clipboard=True)
                settle()
                assert not dialog_of(window, "message"), dialog_of(window, "message").text()
                if exhibit == "figure":
                    assert clipboard.image().width() > 900
                else:
                    assert "\t" in clipboard.text()
    clipboard.clear()


def test_a_copied_figure_is_the_png_that_the_command_writes(window, show, settle, tmp_path):
    show(study(), resamples=0)
    export(window, "ROC curve", "Copy figure")
    settle()
    arguments = [str(tmp_path / "study.csv"), "--truth=y", "--score=a", "--score=b", "-o", str(tmp_path / "roc.png")]
    assert cli.main("figure", ["roc", "--dpi=300", *arguments]) == 0
    copied, written = QGuiApplication.clipboard().image(), QImage(tmp_path / "roc.png")
    assert copied.dotsPerMeterX() == copied.dotsPerMeterY() == written.dotsPerMeterX()  # its size on paper
    assert copied == written.convertedTo(copied.format())


def test_a_study_that_is_closed_during_an_export_stays_whole_for_it_and_is_freed_afterwards(qtbot, window, show):
    def export_of(model, _):
        sweep = model.sweep
        has_begun.set()
        return may_end.wait(20) and model.sweep is sweep

    show(study(), resamples=0)
    state, has_begun, may_end, found = window.session.state, threading.Event(), threading.Event(), []
    rows = weakref.ref(state.study.cohort.sample)
    state.outputs.start("Writing", partial(export_of, state.study.active.model), found.append)
    qtbot.waitUntil(has_begun.is_set)
    menu(window, "Close")
    qtbot.waitUntil(lambda: not state.steps.are_waiting)
    may_end.set()
    qtbot.waitUntil(lambda: found == [True] and rows() is None)


def test_saving_again_tells_of_a_column_that_is_gained_and_of_one_that_is_lost(
    window, show, settle, save, page, tmp_path
):
    show(study().assign(site=np.resize(["N", "S"], 200), ward=np.resize(list("ABC"), 200)), group="site", resamples=0)
    save()
    page("Subgroups")
    choose(find(window, "group_column"), "ward")
    menu(window, "Save project", exactly=True)
    settle()
    said = answer(window, "Save")
    assert 'all 200 rows of "ward".' in said
    assert 'p.cutline will lose "site".' in said
    settle()
    assert names_held(tmp_path / "p.cutline").data == ["y", "a", "b", "ward"]


def until_cancelled(progress):
    while True:
        progress(0.5)


@pytest.mark.parametrize("entry", ["Statistics", "Report"])
def test_a_close_that_waited_for_a_save_ends_what_was_begun_meanwhile(window, show, settle, save, entry):
    show(study())
    save()
    type_into(find(window, "threshold"), "0.2")
    menu(window, "Close")
    (button,) = [button for button in dialog_of(window, "message").buttons() if button.text() == "Save"]
    button.click()  # no events are handled in between, so the save is still running
    menu(window, entry)
    window.session.state.errand.start("Updating", until_cancelled, window.session.state.commit)
    assert QApplication.activeModalWidget() is not None
    settle()
    assert (window.session.state.is_open, QApplication.activeModalWidget()) == (False, None)


def test_a_title_typed_for_one_study_stays_out_of_the_next(window, show):
    show(study())
    click(window.session.workspace.report_button)
    QTest.keyClicks(find(dialog_of(window, "report_dialog"), "report_title"), "Of the first")
    show(study(30))  # as when the system hands over a file
    assert dialog_of(window, "report_dialog") is None
    assert window.session.state.study.setup.composition.title == ""


def test_the_sidebar_of_one_study_takes_no_input_for_the_next(window, show):
    show(study())
    field, takes_input = find(window, "threshold"), []
    at_the_first_chance = partial(QTimer.singleShot, 0, lambda: takes_input.append(field.isVisible()))
    window.session.state.opened.connect(at_the_first_chance)
    show(measured(30), task="regression")
    assert takes_input == [False]
