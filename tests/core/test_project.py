"""Saving and opening projects."""

import json
import os
import random
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cutline
from cutline import CutlineError
from cutline.options import Options
from cutline.progress import Cancelled, unwatched
from cutline.project.reopening import reloaded
from cutline.reading import memory
from cutline.reading.source import Source
from cutline.run import study_of
from support import projects
from support.projects import everything, save_project
from support.reports import report_on, text_of
from support.tables import counted_by_hand, spread_over_rows, study

FIXTURES = Path(__file__).parent / "projects"


def opened(path, **options):
    return study_of([path], Options.of(options))


def rewritten(source, target, edit):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        manifest = json.loads(old.read("project.json"))
        edit(manifest)
        new.writestr("project.json", json.dumps(manifest))
        for name in old.namelist()[1:]:
            new.writestr(name, old.read(name))
    return target


@pytest.mark.parametrize("make", projects.STUDIES)
def test_a_project_gives_the_same_results_and_notes_without_its_source(tmp_path, make):
    (sources := tmp_path / "sources").mkdir()
    original = make(sources)
    save_project(unwatched, original, tmp_path / "p.cutline")
    expected = everything(original)
    sources.rename(tmp_path / "gone")
    again = opened(tmp_path / "p.cutline")
    assert (again.setup, everything(again)) == (original.setup, expected)
    assert [table.checksum for table in again.tables] == [table.checksum for table in original.tables]
    save_project(unwatched, again, tmp_path / "p.cutline")
    assert everything(opened(tmp_path / "p.cutline")) == expected


@pytest.mark.parametrize("make", projects.OF_FORMAT_1)
def test_projects_of_format_1_open_whole(tmp_path, make):
    """Never make these files anew: they stand for what users have saved."""
    stored, fresh = opened(FIXTURES / f"version1_{make.__name__}.cutline"), make(tmp_path)
    fresh = fresh.changed(method=replace(fresh.setup.method, auc_interval="logit"))  # what they were saved with
    assert stored.setup == replace(fresh.setup, columns=replace(fresh.setup.columns, answers=()))
    for found, wanted in zip(everything(stored)[0], everything(fresh)[0], strict=True):
        assert found == pytest.approx(wanted)


@pytest.mark.parametrize("make", projects.OF_FORMAT_2)
def test_projects_of_format_2_open_whole(tmp_path, make):
    """Nor these, once the format is released."""
    stored, fresh = opened(FIXTURES / f"version2_{make.__name__}.cutline"), make(tmp_path)
    assert stored.setup == fresh.setup
    for found, wanted in zip(everything(stored)[0], everything(fresh)[0], strict=True):
        assert found == pytest.approx(wanted)


def test_a_hidden_model_is_kept_and_an_unused_column_is_not(tmp_path):
    original = projects.joined(tmp_path)
    save_project(unwatched, original.changed(hidden=frozenset("c")), tmp_path / "p.cutline")
    again = opened(tmp_path / "p.cutline")
    assert list(again.subjects) == ["a", "b"]
    assert again.cohort.sample.n == original.cohort.sample.n + 3  # the rows that the second file lacks are back
    assert list(again.cohort.dataset.files.columns) == ["y", "a", "b", "id", "age", "c"]


def test_the_command_line_may_change_a_projects_intervals_and_nothing_else():
    path = FIXTURES / "version1_values.cutline"
    usual, narrow = (cutline.evaluate(path, metric="mae", **options) for options in ({}, {"confidence": 0.8}))
    assert narrow.value.equals(usual.value)
    assert set(narrow.low > usual.low) == set(narrow.high < usual.high) == {True}
    with pytest.raises(CutlineError, match="--limit does not apply"):
        cutline.evaluate(path, limit=3)
    with pytest.raises(CutlineError, match="opened on its own"):
        cutline.evaluate([path, path], truth="y", score="a")


def test_a_newer_format_is_refused_by_name(tmp_path):
    newer = {"version": 3, "written_by": "Cutline 9.1", "setup": "something else"}
    path = rewritten(
        FIXTURES / "version1_values.cutline", tmp_path / "p.cutline", lambda manifest: manifest.update(newer)
    )
    with pytest.raises(CutlineError, match=r"newer version \(Cutline 9.1, format 3\).*Update Cutline"):
        opened(path)


def test_reloading_puts_the_setup_to_the_updated_source_also_after_both_have_moved(tmp_path):
    (folder := tmp_path / "here").mkdir()
    study(50).to_csv(folder / "t.csv", sep=";", decimal=",")
    save_project(unwatched, opened(folder / "t.csv", truth="y", score="a", threshold=0.3), folder / "p.cutline")
    folder = folder.rename(tmp_path / "there")
    (table := study(90, seed=2)).to_csv(folder / "t.csv")
    stored = opened(folder / "p.cutline")
    fresh = reloaded(unwatched, stored, [table.source for table in stored.tables])
    assert fresh.active.matrix._asdict() == counted_by_hand(table.y, table.a, 0.3)


@pytest.mark.parametrize("nameless", [True, False])
@pytest.mark.parametrize("failure", ["full disk", "cancelled"])
def test_a_failed_save_leaves_the_old_file_whole_and_nothing_else(tmp_path, monkeypatch, failure, nameless):
    found, path = opened(study(), truth="y", score="a"), tmp_path / "p.cutline"
    path.write_bytes(b"old")
    if not nameless:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)

    def fail(*_):
        raise Cancelled if failure == "cancelled" else OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Cancelled if failure == "cancelled" else CutlineError) as raised:
        save_project(unwatched, found, path)
    assert failure == "cancelled" or "the disk is full" in str(raised.value)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the unfinished file has a name")
def test_being_killed_in_mid_save_leaves_the_old_file_and_no_data(tmp_path):
    (path := tmp_path / "p.cutline").write_bytes(b"old")
    program = (
        "import os, sys, pathlib; from cutline.saving import replacing\n"
        "with replacing(pathlib.Path(sys.argv[1])) as file: file.write(bytes(10**6)); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == -signal.SIGKILL
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_a_save_never_replaces_the_source_by_any_name(tmp_path):
    study().to_csv(source := tmp_path / "t.csv")
    os.link(source, tmp_path / "same.cutline")
    with pytest.raises(CutlineError, match="never overwritten"):
        save_project(unwatched, opened(source, truth="y", score="a"), tmp_path / "same.cutline")
    assert len(pd.read_csv(source)) == 200


def is_data_or_a_refusal(path):
    try:
        return len(cutline.evaluate(path, resamples=0)) > 0
    except CutlineError as error:
        return bool(error.cause)


def test_a_damaged_project_is_refused_or_unharmed(tmp_path):
    whole, choose, path = (FIXTURES / "version1_values.cutline").read_bytes(), random.Random(0), tmp_path / "p.cutline"
    expected = cutline.evaluate(FIXTURES / "version1_values.cutline", resamples=0)
    for trial in range(int(os.environ.get("CUTLINE_FUZZ", 150))):
        at = choose.randrange(len(whole))
        path.write_bytes(whole[:at] if trial % 5 == 0 else whole[:at] + choose.randbytes(2) + whole[at + 2 :])
        try:
            found = cutline.evaluate(path, resamples=0)
        except CutlineError:
            continue
        assert found.equals(expected)


def places(value, path=()):
    yield path
    if isinstance(value, list):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from places(item, (*path, key))


STRANGE = [
    None,
    "",
    "y",
    "a",
    "id",
    "age",
    "nan",
    "inf",
    "c1",
    "row",
    "regression",
    -1,
    0,
    1,
    1e30,
    True,
    [],
    {},
    ["a"],
    [999],
]


@given(st.sampled_from(sorted(FIXTURES.glob("*.cutline"))), st.integers(1, 10**6), st.sampled_from(STRANGE))
def test_a_manifest_with_a_strange_value_gives_data_or_a_refusal(tmp_path_factory, path, at, strange):
    def edit(manifest):
        *keys, last = (found := list(places(manifest))[1:])[at % len(found)]
        for key in keys:
            manifest = manifest[key]
        manifest[last] = strange

    target = tmp_path_factory.getbasetemp() / "strange.cutline"
    assert is_data_or_a_refusal(rewritten(path, target, edit))


def test_a_project_of_format_1_asks_nothing_and_keeps_the_numbers_that_it_had():
    """Its source had non-detects, 999, "<10", labels in two cases and repeated IDs. The CSV has those numbers."""
    had = pd.read_csv(FIXTURES / "version1_doubtful.csv", keep_default_na=False, na_values=[""])
    found = cutline.evaluate(FIXTURES / "version1_doubtful.cutline")
    found = found[found.metric.isin(had.metric) & ~found.versus.str.contains(" = |each other", na=False)]  # added since
    for field in ("metric", "group"):
        assert found[field].fillna("").tolist() == had[field].fillna("").tolist()
    assert found.value.astype(float).tolist() == pytest.approx(had.value.tolist(), nan_ok=True)
    assert "in advance" not in " ".join(found.attrs["notes"])


def test_the_missing_codes_of_format_1_still_apply_to_the_reloaded_source(tmp_path):
    stored = opened(FIXTURES / "version1_doubtful.cutline")
    table = study(40, places=2).assign(version="A")
    table.assign(a=table.a.where(table.index > 2, 77)).to_csv(path := tmp_path / "t.csv", index=False)
    assert reloaded(unwatched, stored, [Source(path)]).cohort.sample.n == 37


def sizes(found):
    return {record["group"]: record["value"] for record in everything(found)[0] if record["metric"] == "n"}


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["ND", "7", "17", "27"], {"lowest": "x=ND", "where": ["x!=7", "x<20"]}, {None: 60}),
        (
            ["ND", "7", "17", "27"],
            {"lowest": "x=ND", "where": "x!=7", "group": "x", "cut": 20},
            {None: 90, "< 20": 60, "≥ 20": 30},
        ),
        (
            ["01", "02", "03"],
            {"where": "x>=2", "group": "x", "relabel": "x=03=late"},
            {None: 80, "02": 40, "late": 40},
        ),
        (
            ["15/01/2020", "15/01/2021", "15/01/2022"],
            {"where": "x!=15/01/2020", "split": "x>=2022-01-01"},
            {None: 40, "validation set": 40},
        ),
    ],
)
def test_a_column_that_is_used_both_as_labels_and_as_numbers_or_dates_is_kept_as_both(
    tmp_path, cells, options, expected
):
    table = study(120).assign(x=cells * (120 // len(cells)))
    found = opened(table, truth="y", score="a", resamples=0, **options)
    for _ in range(2):
        assert sizes(found) == expected
        save_project(unwatched, found, tmp_path / "p.cutline")
        found = opened(tmp_path / "p.cutline")
    assert sizes(found) == expected


def test_a_caution_that_names_ids_still_reaches_the_report_of_a_project(tmp_path):
    table = spread_over_rows(study(60))
    found = opened(pd.concat([table, table[:1].assign(a=0.9)]), truth="y", score="a", id="record_id", resamples=0)
    save_project(unwatched, found, tmp_path / "p.cutline")
    again = opened(tmp_path / "p.cutline")
    assert [note.warns for note in again.cohort.notes() if "were not merged" in note.text] == [True]
    text = text_of(report_on(again))
    assert "were not merged." in text
    assert "R0" not in text


def test_the_grouping_in_view_stays_in_view_when_an_earlier_one_cannot_be_saved(tmp_path):
    table = study(60).assign(code=["AA", "Aa"] * 30, sex=["F", "M"] * 30, site=["N", "S", "W"] * 20)
    found = opened(table, truth="y", score="a", group=["code", "sex", "site"])  # "code" raises a question
    save_project(unwatched, found.viewed(grouping=1), tmp_path / "p.cutline")
    again = opened(tmp_path / "p.cutline")
    assert ([own.column for own in again.setup.groupings], again.grouping.column) == (["sex", "site"], "sex")


def test_a_project_that_memory_cannot_hold_is_not_called_damaged(monkeypatch):
    monkeypatch.setattr(memory, "BYTES_PER_ROW", 2**50)
    monkeypatch.setattr(memory, "room", lambda: 2**30)  # only Linux says how much there is
    with pytest.raises(CutlineError, match=r"^There is not enough memory for this project"):
        opened(FIXTURES / "version1_values.cutline")
