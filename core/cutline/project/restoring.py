"""From a crash record back to a study: on the data that it had, or else with a word about the difference."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.project import schema
from cutline.project.file import Saved, read_project
from cutline.project.places import Places
from cutline.project.recovery import Recovery
from cutline.project.reopening import applied, read_again
from cutline.project.schema import StoredData
from cutline.questions import Answer
from cutline.reading.files import Files
from cutline.reading.source import Source
from cutline.study.study import Study
from cutline.tasks.typed_counts import TypedCounts


class Restored(NamedTuple):
    study: Study
    project: Path | None  # None also where saving would put other data in the project's place
    differences: list[str]  # sentences


def restored(
    progress: Progress, recovery: Recovery, places: Places, pasted: str, answers: Sequence[Answer] = ()
) -> Restored:
    """`pasted` stands in for cells that were pasted, of which nothing is kept."""
    setup, view = schema.restore(recovery.setup)
    setup, differences = setup.answering(answers), list[str]()
    project = Path(recovery.project) if recovery.project else None
    saved = saved_new = None
    if project:
        try:
            saved, _, _, saved_new = read_project(progress, project, places)
        except CutlineError as error:
            if recovery.is_from_project:
                raise
            differences.append(error.cause)

    def from_sources(data: StoredData) -> Files:
        sources = [
            Source(Path(one.path), layout=one.layout) if one.path else Source(pasted=pasted, layout=one.layout)
            for one in data.sources
        ]
        return read_again(progress, sources, data, setup)

    def chosen(data: StoredData, stored: Files | None) -> Files:
        """An unchanged source is as good as the project, and has the other columns too."""
        nonlocal project
        if stored and recovery.is_from_project and _is_same(stored, data):
            return stored
        try:
            fresh = from_sources(data)
        except CutlineError:
            if stored is None:
                raise
        else:
            if _is_same(fresh, data):
                return fresh
            if stored is None:
                project = None
                differences.append(f"{_doubt(data)} These results are for the data as they are now.")
                return fresh
        differences.append(f"{_doubt(data)} These results are for the data as they were saved in {recovery.name}.")
        return stored

    if recovery.typed_counts:
        files = Files((TypedCounts(recovery.typed_counts),))
    elif saved and recovery.is_from_project:
        files = saved
        if _has_checksums(recovery.data) and not _is_same(saved, recovery.data):
            differences.append(f"{recovery.name} has since been saved with other data. These results are for those.")
    else:
        needed = {*setup.columns.request.names, *(one.column for one in setup.conditions)}
        files = chosen(recovery.data, saved if saved and needed <= saved.columns.keys() else None)
    for name in dict.fromkeys(name for own in setup.groupings for name in own.columns if name not in files.columns):
        differences.append(f'They lack "{name}", so the subgroups are left out.')
    new_files = None
    if new := recovery.new_data:
        stored_new = saved_new if saved_new and saved_new.name == new.sources[0].name else None
        try:
            # The first release recorded no checksums, and took the paths of a project's new data on trust.
            new_files = stored_new if stored_new and not _has_checksums(new) else chosen(new, stored_new)
        except CutlineError as error:
            differences.append(f"The new data are left out. {error.cause}")
    return Restored(applied(progress, Saved(files, setup, view, new_files)), project, differences)


def _has_checksums(data: StoredData) -> bool:
    return all(source.sha256 for source in data.sources)


def _is_same(files: Files, data: StoredData) -> bool:
    return _has_checksums(data) and [one.checksum for one in files.tables] == [one.sha256 for one in data.sources]


def _doubt(data: StoredData) -> str:
    name = " + ".join(source.name for source in data.sources)
    if not data.sources[0].path:
        return "The clipboard does not hold the cells that were pasted."
    if _has_checksums(data):
        return f"{name} has changed or gone since Cutline read it."
    return f"{name} may have changed since Cutline read it."
