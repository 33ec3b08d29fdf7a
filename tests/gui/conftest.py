import gc

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from cutline.options import Options
from cutline_gui.main_window import MainWindow
from support.driver import (
    answer,
    choose,
    click,
    click_tab,
    dialog_of,
    drop,
    find,
    is_idle,
    menu,
    pick_file,
    shown_matrix,
)


@pytest.fixture
def window(qtbot, tmp_path):
    gc.disable()  # as in the application: a worker must not finalise a Qt object
    window = MainWindow(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat), tmp_path / "recovery")
    qtbot.addWidget(window, before_close_func=MainWindow.close_unasked)
    _ = window.session
    window.showNormal()
    window.resize(1366, 740)
    qtbot.waitActive(window)
    yield window
    window.close_unasked()
    QApplication.clipboard().clear()
    gc.collect()
    gc.enable()


@pytest.fixture
def settle(qtbot, window):
    """Wait until nothing is being worked out."""
    return lambda: qtbot.waitUntil(lambda: is_idle(window), timeout=30_000)


@pytest.fixture
def show(window, settle, tmp_path):
    """Open a table straight on its results, as a command line with the columns does."""

    def show(table, wait=True, **options):
        table.to_csv(path := tmp_path / "study.csv", index=False)
        models = [name for name in table if len(name) == 1 and name != "y"]
        window.session.opener.open_paths(
            [path], Options.of({"truth": "y", ("predicted" if "task" in options else "score"): models} | options)
        )
        if wait:
            settle()
            assert window.session.state.is_open
            QApplication.processEvents()  # lays the page out
        return table

    return show


@pytest.fixture
def page(window, settle):
    def page(title, view=None):
        click_tab(find(window, "pages"), title)
        if view:
            click_tab(find(window, "compare_views"), view)
        settle()

    return page


@pytest.fixture
def wait_for(qtbot, window):
    def wait_for(name="columns_dialog"):
        qtbot.waitUntil(lambda: dialog_of(window, name) is not None)
        dialog = dialog_of(window, name)
        qtbot.waitUntil(lambda: not hasattr(dialog, "work") or dialog.work.busy_seconds is None)
        return dialog

    return wait_for


@pytest.fixture
def offer(window, wait_for, tmp_path):
    """Drop a file on the window, and return the columns dialog."""

    def offer(content, encoding="utf-8"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        drop(window, tmp_path / "table.csv")
        return wait_for()

    return offer


@pytest.fixture
def confirm(window, wait_for, settle):
    def confirm():
        click(find(wait_for(), "confirm"))
        settle()
        return shown_matrix(window)

    return confirm


@pytest.fixture
def save(window, settle, tmp_path):
    """Save the project under a name, and return what the notice before it said."""

    def save(name="p"):
        menu(window, "Save project as")
        said = answer(window, "Choose where…")
        pick_file(window, tmp_path / name)
        settle()
        return said

    return save


@pytest.fixture
def open_new_data(window, page, settle):
    def open_new_data(path):
        page("New data")
        click(find(window, "open_new_data"))
        pick_file(window, path)
        settle()

    return open_new_data


@pytest.fixture
def hold_out(window, page, settle):
    def hold_out(column, value):
        page("New data")
        choose(find(window, "split_column"), column)
        settle()
        choose(find(window, "split_value"), value)
        settle()

    return hold_out
