"""A project can be saved whatever happens to its sources, and gives away no more than it must."""

import json
import os
import zipfile
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest

from cutline import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project import recovery
from cutline.project.contents import contents_of
from cutline.project.file import Saved
from cutline.project.places import located
from cutline.project.reopening import applied, reloaded
from cutline.project.restoring import restored
from cutline.project.schema import StoredSource
from cutline.reading.source import Layout
from cutline.run import study_of
from cutline.saving import refuse_to_replace, replacing
from cutline.setup.grouping import Grouping
from cutline.study.slices import new_data_of
from cutline.work import Work
from support import projects
from support.projects import save_project
from support.tables import study


def opened(path, **options):
    return study_of([path], Options.of(options))


@pytest.fixture
def first(tmp_path):
    study(60).assign(site=np.resize(["<5", "7", ">9", "8.5"], 60)).to_csv(tmp_path / "t.csv", index=False)
    study(40, seed=3).to_csv(tmp_path / "new.csv", index=False)
    return opened(tmp_path / "t.csv", truth="y", score=["a", "b"], validate=tmp_path / "new.csv", resamples=0)


def new_cases(found):
    return new_data_of(found, Work()).study.cohort.sample.n


def saved_and_opened(found, folder):
    save_project(unwatched, found, folder / "p.cutline")
    return opened(folder / "p.cutline")


@pytest.mark.parametrize("mishap", [Path.unlink, lambda path: path.write_text("other")])
def test_new_data_that_were_shown_are_saved_from_memory(first, tmp_path, mishap):
    assert new_cases(first) == 40
    mishap(tmp_path / "new.csv")
    assert new_cases(saved_and_opened(first, tmp_path)) == 40


def test_a_source_that_was_only_touched_can_still_be_read(first, tmp_path):
    os.utime(tmp_path / "t.csv", (1, 1))
    assert contents_of(unwatched, first.changed(groupings=(Grouping("site"),))).names.data == ["y", "a", "b", "site"]


def test_a_subgroup_with_an_open_question_does_not_block_a_save(tmp_path):
    study(60).assign(gene=np.resize(["AA", "Aa"], 60)).to_csv(tmp_path / "t.csv", index=False)
    found = opened(tmp_path / "t.csv", truth="y", score="a").changed(groupings=(Grouping("gene"),))
    assert saved_and_opened(found, tmp_path).grouping is None


def test_a_subgroup_column_saved_as_numbers_keeps_its_texts(first, tmp_path):
    again = saved_and_opened(first.changed(groupings=(Grouping("site", (6.0,)),)), tmp_path)
    labels = again.cohort.dataset.labels_of(unwatched, "site")
    assert labels.mapped(list(labels.names), "").tolist() == ["<5", "7", ">9", "8.5"] * 15


def test_reloading_reads_the_new_data_too(first, tmp_path):
    stored = saved_and_opened(first, tmp_path)
    study(70, seed=5).to_csv(tmp_path / "new.csv")
    assert new_cases(reloaded(unwatched, stored, [table.source for table in stored.tables])) == 70


def test_the_source_is_spared_under_another_root_and_name(tmp_path):
    (source := tmp_path / "t.csv").touch()
    os.link(source, tmp_path / "same.csv")
    spelled = Path(f"//?/{source}" if os.name == "nt" else f"/{source}")  # as a share and its drive letter differ
    with pytest.raises(CutlineError, match="never overwritten"):
        refuse_to_replace(tmp_path / "same.csv", [spelled])


def test_no_note_quotes_an_id_once_that_column_is_removed(tmp_path):
    stored = saved_and_opened(projects.joined(tmp_path), tmp_path)
    assert '"031"' in " ".join(note.text for note in stored.cohort.dataset.notes)
    setup = stored.setup_with(replace(stored.setup.columns, id=None))
    again = saved_and_opened(applied(unwatched, Saved(stored.cohort.dataset.files, setup, stored.view, None)), tmp_path)
    assert '"031"' not in " ".join(note.text for note in again.cohort.dataset.notes)


def test_a_project_names_no_folder(first, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    save_project(unwatched, first, elsewhere / "p.cutline")
    with zipfile.ZipFile(elsewhere / "p.cutline") as archive:
        text = archive.read("project.json").decode()
    assert (tmp_path.name in text, "../" in text, "t.csv" in text) == (False, False, True)


@pytest.mark.parametrize("is_home", [True, False])
def test_a_path_in_a_project_is_followed_only_within_its_folder_or_the_home(tmp_path, monkeypatch, is_home):
    (far := tmp_path / "far").mkdir()
    (far / "t.csv").touch()
    monkeypatch.setattr(Path, "home", lambda: far if is_home else tmp_path / "home")
    source = StoredSource("t.csv", str(far / "t.csv"), Layout(), from_project="../far/t.csv")
    assert located(source, tmp_path / "near", {}).parent == (far if is_home else tmp_path / "near")


@pytest.mark.parametrize("has_project", [True, False])
@pytest.mark.parametrize("version", [1, 2])
def test_restoring_after_the_source_changed_says_so_and_prefers_the_project(first, tmp_path, has_project, version):
    save_project(unwatched, first, project := tmp_path / "p.cutline")
    content = msgspec.json.decode(recovery.record(first, project if has_project else None, None))
    if version == 1:
        content |= {"version": 1, "new_data": None}
        del content["fingerprint"], content["typed_counts"], content["data"]["sources"][0]["sha256"]
    (tmp_path / "record.json").write_text(json.dumps(content))
    study(90, seed=9).to_csv(tmp_path / "t.csv")
    found = restored(unwatched, recovery.recorded(tmp_path / "record.json"), {}, "")
    assert (found.study.cohort.sample.n, found.project) == ((60, project) if has_project else (90, None))
    (difference,) = found.differences
    assert "changed" in difference


@pytest.mark.parametrize(("refusals", "content"), [(2, b"new"), (99, b"old")])
def test_a_file_that_another_program_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch, refusals, content):
    (path := tmp_path / "p.cutline").write_bytes(b"old")
    move, tries = Path.replace, iter(range(100))

    def held(part, target):
        if next(tries) < refusals:
            raise PermissionError(13, "held")
        return move(part, target)

    monkeypatch.setattr(Path, "replace", held)
    outcome = nullcontext() if content == b"new" else pytest.raises(CutlineError, match="another program has it open")
    with outcome, replacing(path) as file:
        file.write(b"new")
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [content]
