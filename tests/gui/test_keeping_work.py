"""The window loses no work, and swaps or drops no data unannounced."""

import errno
import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest

from cutline import saving
from cutline.metrics.method import Method
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project.file import names_held
from cutline.run import study_of
from cutline.tasks.typed_counts import study_of_counts
from support.driver import answer, choose, click, dialog_of, find, menu, pick_file, shown_matrix, type_into
from support.projects import save_project
from support.tables import Results, counted_by_hand, measured, study


@pytest.fixture
def crash_and_restore(window, settle, tmp_path):
    def crash_and_restore():
        (record,) = (tmp_path / "recovery").glob("*.json")
        shutil.copy(record, record.with_stem("crashed"))
        window.session.project.start(None)
        click(find(window, "restore"))
        settle()

    return crash_and_restore


def test_restoring_keeps_the_projects_data_when_the_source_was_made_anew(
    window, show, save, crash_and_restore, tmp_path
):
    table = show(study(), resamples=0)
    save()
    type_into(find(window, "threshold"), "0.2")
    study(90, seed=4).to_csv(tmp_path / "study.csv")
    crash_and_restore()
    assert "as they were saved in p.cutline" in answer(window, "OK")
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.2)


def test_typed_counts_are_offered_back(window, crash_and_restore):
    window.session.project.start(study_of_counts(["Ill", "Well"], [[31, 4], [9, 56]], False, Method()))
    crash_and_restore()
    assert shown_matrix(window) == {"tp": 31, "fn": 4, "fp": 9, "tn": 56}
    assert dialog_of(window, "message") is None


def test_a_full_disk_leaves_the_last_crash_record_whole(window, show, crash_and_restore, monkeypatch):
    table, unfinished = show(study(), resamples=0), saving._unfinished
    type_into(find(window, "threshold"), "0.2")

    @contextmanager
    def full(part):
        with unfinished(part) as file:
            yield file
            file.truncate(10)
            raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(saving, "_unfinished", full)
    type_into(find(window, "threshold"), "0.7")
    crash_and_restore()
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.2)


def test_a_project_that_changed_elsewhere_is_not_replaced_unasked(window, show, settle, save, tmp_path):
    table, path = show(study(), resamples=0), tmp_path / "p.cutline"
    save()
    save_project(unwatched, study_of([path], Options()).with_typed("0.7"), path)
    type_into(find(window, "threshold"), "0.2")
    menu(window, "Save project", exactly=True)
    settle()
    assert "has changed" in answer(window, "Save a copy…")
    answer(window, "Choose where…")
    pick_file(window, tmp_path / "copy")
    settle()
    for name, threshold in (("p.cutline", 0.7), ("copy.cutline", 0.2)):
        assert Results(tmp_path / name, truth=None).matrix("a") == counted_by_hand(table.y, table.a, threshold)


def test_a_subgroup_that_cannot_be_read_is_left_out_with_a_word(window, show, page, save, tmp_path):
    show(study().assign(site=np.resize(["N", "S"], 200)), resamples=0)
    (tmp_path / "study.csv").unlink()
    page("Subgroups")
    choose(find(window, "group_column"), "site")
    save()
    assert 'subgroups by "site" are left out' in answer(window, "OK")
    assert names_held(tmp_path / "p.cutline").data == ["y", "a", "b"]


def test_a_removed_id_leaves_the_project_and_the_source_is_still_found(window, show, settle, save, tmp_path):
    show(study().assign(name=[f"Jane {at}" for at in range(200)]), id="name", threshold=0.3, resamples=0)
    (tmp_path / "sent").mkdir()
    save("sent/p")
    window.session.opener.open_paths([path := tmp_path / "sent" / "p.cutline"])
    settle()
    state = window.session.state
    state.rebuild(state.study.setup_with(replace(state.study.setup.columns, id=None)))
    menu(window, "Save project", exactly=True)
    settle()
    assert 'will lose "name"' in answer(window, "Save")
    settle()
    assert names_held(path).data == ["y", "a", "b"]
    (table := study(90, seed=4)).to_csv(tmp_path / "study.csv")
    menu(window, "Reload source")
    settle()
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.3)


def test_undo_and_reloading_leave_the_axes_as_they_were_chosen(window, show, settle):
    show(measured(), task="regression")
    type_into(find(window, "limit"), "30")
    click(find(window, "log_axes"))
    menu(window, "Undo")
    assert (find(window, "limit").text(), find(window, "log_axes").isChecked()) == ("", True)
    menu(window, "Reload source")
    settle()
    assert find(window, "log_axes").isChecked()
