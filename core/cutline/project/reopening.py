"""A setup put to data again: those in a project, or those in its sources as they are now."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cutline.analysis.building import analyse_ahead
from cutline.analysis.study import Study
from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.project import schema
from cutline.project.file import read_project
from cutline.project.recovery import Recovery
from cutline.project.schema import StoredData
from cutline.project.tables import source_of
from cutline.questions import Answer
from cutline.reading.files import Files
from cutline.reading.formats import open_table
from cutline.reading.source import Source
from cutline.setup import Setup


def applied(progress: Progress, files: Files, setup: Setup, new_files: Files | None) -> Study:
    for name in filter(None, (*setup.columns.wanted.names, setup.split.column if setup.split else None)):
        if files.find(name) != name:
            raise CutlineError(f'The column "{name}" is now named "{files.find(name)}". Open the file afresh.')
    return analyse_ahead(progress, files, setup).keeping(new_files)


def _read_again(progress: Progress, sources: Sequence[Source], like: Files | StoredData, setup: Setup) -> Files:
    named = [setup.columns.truth, *(name for model in setup.columns.models for name in model.columns)]
    tables = (open_table(part(progress, at, len(sources)), source, named) for at, source in enumerate(sources))
    return Files(tuple(tables), like.by_row_order, like.keys)


def reloaded(progress: Progress, study: Study, sources: Sequence[Source], answers: Sequence[Answer] = ()) -> Study:
    """`sources` stand for the study's own, which may have changed or moved. `answers` add to those that it has."""
    files = _read_again(part(progress, 0, 2), sources, study.cohort.dataset.files, study.setup)
    return applied(part(progress, 1, 2), files, study.setup.answering(answers), study.new_files)


def recovered(progress: Progress, recovery: Recovery, pasted: str, answers: Sequence[Answer] = ()) -> Study:
    """`pasted` stands in for cells that were pasted, of which nothing is kept."""
    setup = schema.restore(recovery.setup).answering(answers)

    def from_sources(data: StoredData) -> Files:
        sources = [replace(source_of(source), pasted="" if source.path else pasted) for source in data.sources]
        return _read_again(progress, sources, data, setup)

    files = new_files = None
    if recovery.project and recovery.is_from_project:
        files, _, new_files = read_project(progress, Path(recovery.project))
    if recovery.new_data is None or new_files is None or new_files.name != recovery.new_data.sources[0].name:
        new_files = from_sources(recovery.new_data) if recovery.new_data else None
    if files is None or len(files.tables) != len(recovery.data.sources):
        files = from_sources(recovery.data)
    return applied(progress, files, setup, new_files)
