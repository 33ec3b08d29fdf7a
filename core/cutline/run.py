"""Tables and options to an analysis and its summary: the path that the command line and Python share."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from cutline.errors import CutlineError
from cutline.options import Options, flag
from cutline.progress import Progress, part, unwatched
from cutline.project.file import read_project
from cutline.project.places import Places
from cutline.project.reopening import applied
from cutline.reading.files import Files
from cutline.reading.folders import with_folders_opened
from cutline.reading.formats import is_project, open_table
from cutline.reading.source import Held, Source
from cutline.reading.table import Table
from cutline.requirements import Findings, Requirement, check
from cutline.reshaping import configured, shaped_like
from cutline.setup.setup import Setup
from cutline.study.group_results import refuse_unfit_group_metrics
from cutline.study.naming import refuse_unknown_classes
from cutline.study.opening import analyse
from cutline.study.ranking import refuse_unfit_metric
from cutline.study.study import Study
from cutline.study.summary import Summary, summarise
from cutline.text import listed
from cutline.vocabulary import Vocabulary

TableLike = pd.DataFrame | Held | str | os.PathLike[str]


def open_files(progress: Progress, given: Sequence[TableLike], options: Options) -> Files:
    tables: list[Table] = []
    layout = options.layout()
    given = [one for table in given for one in _inside(table)]
    for done, table in enumerate(given):
        if isinstance(table, pd.DataFrame):
            table = Held(f"table {done + 1}" if len(given) > 1 else "The table", table)
        tables.append(open_table(part(progress, done, len(given)), Source.of(table, layout), options.named_columns))
    return Files(tuple(tables), options.by_row_order)


def _inside(table: TableLike) -> Sequence[TableLike]:
    """A folder stands for its tables."""
    return with_folders_opened([Path(table).expanduser()]) if isinstance(table, str | os.PathLike) else [table]


def run(given: Sequence[TableLike], options: Options, required: Sequence[Requirement] = ()) -> tuple[Summary, Findings]:
    study = study_of(given, options)
    summary = summarise(unwatched, study, list(dict.fromkeys(options.metric)))
    return summary, check(study, summary, required)


def study_of(given: Sequence[TableLike], options: Options, validate: Sequence[TableLike] = ()) -> Study:
    options.method()  # a slip in an option is reported before a large file is read
    if len(given) == 1 and isinstance(given[0], str | os.PathLike) and is_project(path := Path(given[0]).expanduser()):
        return from_project(unwatched, path, options, {}, validate)
    files = open_files(unwatched, given, options)
    if not options.names_the_columns:
        raise CutlineError(
            "Name the outcome with --truth, and each model with --score, --predicted or --class-scores. "
            f"The columns are {listed(files.columns, most=40)}."
        )
    files, setup = configured(unwatched, files, options)
    refuse_unused_files(files, setup)
    study = analyse(unwatched, files, setup)
    refuse_unfit_metric(study)
    refuse_unfit_group_metrics(study)
    refuse_unknown_classes(study)
    return with_new_data(study, validate or options.validate, options)


def refuse_unused_files(files: Files, setup: Setup) -> None:
    files.refuse_unused([*setup.columns.request.names - {setup.columns.id}, *setup.slicing_columns])


def from_project(
    progress: Progress, path: Path, options: Options, places: Places, validate: Sequence[TableLike] = ()
) -> Study:
    """Only the intervals and the vocabulary can be changed from outside. New data replace any that it holds."""
    saved = read_project(part(progress, 0, 2), path, places)
    changeable = [field.name for field in Options.declared().values() if field.metadata["section"] == "intervals"]
    given = options.given
    if fixed := [name for name in given if name not in (*changeable, "metric", "validate", "vocabulary")]:
        raise CutlineError(
            f"A project holds its own setup, so {flag(fixed[0])} does not apply. Change it in the window."
        )
    asked = options.method()
    method = replace(saved.setup.method, **{name: getattr(asked, name) for name in changeable if name in given})
    new = validate or options.validate
    if new and saved.setup.split:
        raise CutlineError("This project holds rows out as its validation set, so --validate does not apply.")
    words = Vocabulary(options.vocabulary) if options.vocabulary else saved.setup.vocabulary
    study = applied(part(progress, 1, 2), saved._replace(setup=replace(saved.setup, method=method, vocabulary=words)))
    return with_new_data(study, new, options)


def with_new_data(study: Study, given: Sequence[TableLike], options: Options) -> Study:
    if not given:
        return study
    if study.setup.split:
        raise CutlineError("Give either --validate or --split, not both.")
    return replace(study, new_files=shaped_like(unwatched, open_files(unwatched, given, options), study.tables[0]))
