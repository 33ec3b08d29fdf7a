"""From an edit in the figure editor to its painted preview."""

import time

import numpy as np
from PySide6.QtTest import QTest

from benchmarks.frames import application, opened, wait_until
from support import driver

EDITS = 40


def preview_after_an_edit(table, added=(), **options):
    """The 95th percentile in milliseconds, over typing, ticking and choosing. `added` are the titles of panels."""
    with opened(table, "Threshold", **options) as window:
        driver.export(window, "ROC curve", "Export figure…")
        wait_until(lambda: driver.dialog_of(window, "figure_dialog"))
        editor, times = driver.dialog_of(window, "figure_dialog"), []
        for title in added:
            wait_until(lambda: not editor.is_busy)
            next(
                own for own in driver.find(editor, "figure_add_panel").menu().actions() if own.text() == title
            ).trigger()
        editor.draft.choose(0)
        edits = [
            ("Axes", "figure_title", lambda field: QTest.keyClicks(field, "a")),
            ("Axes", "figure_x_log", driver.click),
            ("Lines", "figure_name_0", lambda field: QTest.keyClicks(field, "b")),
            ("Show", "figure_show_bands", driver.click),
            ("Page", "figure_font_size", lambda field: field.setCurrentIndex(2 if field.currentIndex() != 2 else 3)),
        ]
        for at in range(EDITS):
            tab, name, edit = edits[at % len(edits)]
            wait_until(lambda: not editor.is_busy)
            driver.click_tab(editor.tabs, tab)
            field, before, start = driver.find(editor, name), editor.preview.image, time.perf_counter()
            edit(field)
            wait_until(lambda: not editor.is_busy)
            application.processEvents()
            times.append(time.perf_counter() - start)
            assert editor.preview.image != before
        editor.reject()
    return 1000 * np.percentile(times, 95)
