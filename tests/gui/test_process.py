"""The application as a whole process: its start, its errors, its memory, and that it stays off the network."""

import gc
import os
import subprocess
import sys
import textwrap
import weakref
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from cutline_gui import command
from cutline_gui.faults import Faults
from cutline_gui.pages.binary.threshold import ThresholdPage
from support.driver import answer, click, dialog_of, find, shown_matrix, type_into
from support.tables import counted_by_hand, study

PRELUDE = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
from cutline.options import Options
from cutline_gui import application

folder, options = Path(sys.argv[1]), Options.of({"truth": "y", "score": ["a", "b"]})
# Not the user's own settings and crash records, on any system.
application.QSettings = lambda *_: QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
QStandardPaths.writableLocation = lambda _: str(folder)

def drive(script):
    '''Run the real application. The script yields each condition that it waits for.'''
    run_loop = QApplication.exec

    def with_script(self):
        window = next(widget for widget in self.topLevelWidgets() if widget.inherits("QMainWindow"))
        steps, timer = script(window), QTimer(window, interval=5)
        waiting = [next(steps)]
        timer.timeout.connect(lambda: waiting[0]() and waiting.__setitem__(0, next(steps, lambda: False)))
        timer.start()
        return run_loop()

    QApplication.exec = with_script
    sys.exit(application.run([], Options()))
"""


def run(tmp_path, script, before=""):
    parts = before, PRELUDE, script, "drive(script)"
    program = "\n".join(map(textwrap.dedent, parts))
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True, timeout=90)
    errors = [line for line in done.stderr.splitlines() if "This plugin does not support" not in line]
    assert (done.returncode, errors) == (0, [])
    return done.stdout.splitlines()


def test_the_start_screen_comes_before_pandas_and_closing_during_a_job_exits_cleanly(tmp_path):
    study(150_000).to_csv(tmp_path / "t.csv")
    script = """
        def script(window):
            print(window.isVisible(), "pandas" in sys.modules)
            yield lambda: window.has_session
            window.session.opener.open_paths([folder / "t.csv"], options)
            yield lambda: window.session.workspace.isVisible() and window.updatesEnabled()
            print(window.session.state.work.busy_seconds is not None)
            window.close()
    """
    assert run(tmp_path, script) == ["True False", "True"]


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_no_socket_is_opened_from_opening_to_the_report(tmp_path):
    study().to_excel(tmp_path / "t.xlsx")
    watch = """
        import sys
        sys.addaudithook(lambda event, _: event.startswith(("socket.", "urllib.")) and print(event))
    """
    script = """
        def script(window):
            import contextlib, os, re
            from cutline.work import Work
            from cutline.export.report_files import export_report
            from cutline.project.contents import contents_of
            from cutline.project.file import write_project
            session, state, sockets = window.session, window.session.state, set()

            def idle():  # native code is beyond the audit hook, so its descriptors are looked at too
                for name in os.listdir("/proc/self/fd"):
                    with contextlib.suppress(FileNotFoundError):
                        sockets.update(re.findall(r"socket:\\[(\\d+)", os.readlink(f"/proc/self/fd/{name}")))
                return not (state.errand.job or state.outputs.errand.job or state.work.busy_seconds)

            session.opener.open_paths([folder / "t.xlsx"], options)
            yield idle
            for page in session.workspace.offered:
                session.workspace.show_page(page)
                yield idle
            study, start = session.state.study, session.state.outputs.start
            start("", lambda p: write_project(p, contents_of(p, study), folder / "p.cutline", {}), print)
            for name in ("r.pdf", "r.docx"):
                start("", lambda progress, name=name: export_report(progress, study, Work(), folder / name), print)
            yield idle
            local = set(Path("/proc/self/net/unix").read_text().split())
            print(sockets - local, "PySide6.QtNetwork" in sys.modules)
            window.close()
    """
    assert run(tmp_path, script, watch) == ["None"] * 3 + ["set() False"]


@pytest.mark.skipif(sys.platform != "linux", reason="it sets a resource limit")
def test_under_a_memory_cap_a_large_file_gets_a_message_and_the_open_work_survives(tmp_path):
    study().to_csv(tmp_path / "small.csv")
    (tmp_path / "large.csv").write_text("y,a,b\n" + "1,0.5,0.25\n0,0.4,0.75\n" * 4_000_000)
    script = """
        def script(window):
            import re, resource
            state = window.session.state
            window.session.opener.open_paths([folder / "small.csv"], options)
            yield lambda: state.is_open and state.work.busy_seconds is None
            used = 1024 * int(re.search(r"VmSize:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
            resource.setrlimit(resource.RLIMIT_AS, (used + 300 * 2**20, resource.RLIM_INFINITY))
            window.session.opener.open_paths([folder / "large.csv"], options)
            yield lambda: window.findChild(QMessageBox)
            print(window.findChild(QMessageBox).text(), state.study.cohort.sample.n, sep="\\n")
            window.close()
    """
    message, cases = run(tmp_path, script)
    assert message.startswith("There is not enough memory for large.csv")
    assert cases == "200"


def test_an_unexpected_error_shows_details_without_case_data_and_keeps_the_work(
    qtbot, window, show, monkeypatch, capsys
):
    table = show(study())
    with monkeypatch.context() as broken:
        broken.setattr(sys, "excepthook", Faults(window).report)
        broken.setattr(ThresholdPage, "draw", lambda page, study: {}[" ".join(["Jane", "Doe"])])
        type_into(find(window, "threshold"), "0.3")
        qtbot.waitUntil(lambda: dialog_of(window, "fault_dialog") is not None)
    click(find(window, "copy_details"))
    details = QGuiApplication.clipboard().text()
    assert "KeyError" in details
    assert "workspace.py" in details
    assert "Jane" not in details + capsys.readouterr().err
    click(find(window, "confirm"))
    window.session.draw()
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.3)


def test_running_out_of_memory_in_the_same_place_is_told_again(qtbot, window):
    faults = Faults(window)

    def is_told():
        faults.report(MemoryError, MemoryError(), None)
        return dialog_of(window, "message") is not None

    for _ in range(2):
        qtbot.waitUntil(is_told)
        assert "not enough memory" in answer(window, "OK")


def test_opening_file_after_file_keeps_nothing_of_the_earlier_ones(window, show, settle):
    earlier, widgets = [], []
    for seed in range(6):
        show(study(seed=seed).assign(site=np.resize(["N", "S"], 200)), group="site", resamples=100)
        for page in window.session.workspace.offered:
            window.session.workspace.show_page(page)
            settle()
        earlier.append(weakref.ref(window.session.state.study.cohort.dataset))
        earlier.append(weakref.ref(window.session.state.study.cohort.sample))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        widgets.append(len(window.findChildren(QWidget)))
    gc.collect()
    assert [reference() is None for reference in earlier] == [True] * 10 + [False] * 2
    assert max(widgets[1:]) - min(widgets[1:]) < 10


def launch(**environment):
    """The command on the xcb platform, without a screen."""
    own = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [Path(sys.executable).with_name("cutline")]
    return subprocess.run(command, env=own | {"QT_QPA_PLATFORM": "xcb"} | environment, capture_output=True, text=True)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings its own libraries")
@pytest.mark.parametrize(("library", "package"), [("libEGL.so.1", "libegl1"), ("libxcb-cursor.so.0", "libxcb-cursor0")])
def test_a_missing_library_is_named_with_its_package(tmp_path, library, package):
    (tmp_path / library).touch()  # found first, and of no use
    done = launch(LD_LIBRARY_PATH=str(tmp_path))
    assert done.returncode == 2
    assert package in next(line for line in done.stderr.splitlines() if "apt install" in line).split()
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a screen")
def test_without_a_screen_the_commands_that_need_none_are_named():
    done = launch()
    assert (done.returncode, "cutline evaluate" in done.stderr) == (2, True)


def test_pasting_works_before_the_libraries_have_loaded(tmp_path):
    script = """
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest

        def script(window):
            QApplication.clipboard().setText("y\\ta\\n1\\t0.8\\n0\\t0.3")
            print(window.has_session)
            keys = QKeySequence(QKeySequence.StandardKey.Paste)[0]
            QTest.keyClick(window, keys.key(), keys.keyboardModifiers())
            yield QApplication.activeModalWidget
            print(QApplication.activeModalWidget().windowTitle())
            window.close_unasked()
    """
    assert run(tmp_path, script) == ["False", "Which column is which?"]


def test_files_that_macos_sends_open_together_once_the_question_in_front_is_answered(tmp_path):
    table = study().rename_axis("id")
    table[["y", "a"]].to_csv(tmp_path / "one.csv")
    table[["b"]].to_csv(tmp_path / "two.csv")
    script = """
        from PySide6.QtGui import QFileOpenEvent

        def script(window):
            opener, asked = window.session.opener, []
            open_paths = opener.open_paths
            opener.open_paths = lambda paths: (asked.append([path.name for path in paths]), open_paths(paths))
            (question := QMessageBox(window)).open()
            for name in ("one.csv", "two.csv"):
                QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(folder / name)))
            yield lambda: True
            print(asked)
            question.accept()
            yield QApplication.activeModalWidget
            print(asked, QApplication.activeModalWidget().windowTitle())
            window.close_unasked()
    """
    assert run(tmp_path, script) == ["[]", "[['one.csv', 'two.csv']] Which column is which?"]


@pytest.mark.parametrize(
    ("words", "status", "expected"),
    [
        ("evaluate t.csv --truth y --score a", 0, "AUC"),
        ("evaluate absent.csv", 2, "absent.csv"),
        ("--no-such-option", 2, "unrecognized arguments: --no-such-option"),
    ],
)
def test_without_a_console_what_a_command_prints_is_shown(qapp, tmp_path, monkeypatch, words, status, expected):
    study().to_csv(tmp_path / "t.csv")
    shown = []

    def read_and_close():
        shown.append(qapp.activeModalWidget().findChild(QPlainTextEdit).toPlainText())
        qapp.activeModalWidget().accept()

    with monkeypatch.context() as windowed:
        windowed.chdir(tmp_path)
        for name, value in {"argv": ["cutline", *words.split()], "stdout": None, "stderr": None}.items():
            windowed.setattr(sys, name, value)
        QTimer.singleShot(0, read_and_close)
        with pytest.raises(SystemExit) as ended:
            sys.exit(command.main())
    assert ended.value.code == status
    assert expected in shown[0]
