"""A setup put to data again: those in a project, or those in its sources as they are now."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.project.file import Saved
from cutline.project.schema import StoredData
from cutline.questions import Answer
from cutline.reading.files import Files
from cutline.reading.formats import open_table
from cutline.reading.source import Source
from cutline.setup.setup import Setup
from cutline.study.opening import analyse_ahead
from cutline.study.study import Study


def applied(progress: Progress, saved: Saved) -> Study:
    files, setup, view, new_files = saved
    for name in (*setup.columns.request.names, *(one.column for one in setup.conditions)):
        if files.find(name) != name:
            raise CutlineError(f'The column "{name}" is now named "{files.find(name)}". Open the file afresh.')
    return replace(analyse_ahead(progress, files, setup), view=view, new_files=new_files)


def read_again(progress: Progress, sources: Sequence[Source], like: Files | StoredData, setup: Setup) -> Files:
    named = [setup.columns.truth, *(name for model in setup.columns.models for name in model.columns)]
    tables = (open_table(part(progress, at, len(sources)), source, named) for at, source in enumerate(sources))
    return Files(tuple(tables), like.by_row_order, like.keys)


def reloaded(progress: Progress, study: Study, sources: Sequence[Source], answers: Sequence[Answer] = ()) -> Study:
    """`sources` stand for those of `study.tables`, which may have changed or moved. `answers` add to the study's."""
    old, new_files = study.cohort.dataset.files, study.new_files
    own, new = sources[: len(old.tables)], sources[len(old.tables) :]
    files = read_again(part(progress, 0, 3), own, old, study.setup)
    if new_files and all(source.path for source in new):
        new_files = read_again(part(progress, 1, 3), new, new_files, study.setup)
    return applied(part(progress, 2, 3), Saved(files, study.setup.answering(answers), study.view, new_files))
