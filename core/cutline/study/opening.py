"""From files and a setup to a study."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from cutline.data.cohort import Cohort
from cutline.data.folds import keep_rows_with_folds
from cutline.data.rows import RowFilter
from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.questions import Question, refuse_open
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.loading import load_dataset
from cutline.reading.memory import give_back_after
from cutline.setup.columns import Columns
from cutline.setup.conditions import Condition
from cutline.setup.setup import Setup, Split
from cutline.study.study import Study

_MADE_FROM: WeakKeyDictionary[Cohort, tuple[object, ...]] = WeakKeyDictionary()


def cohort_of(
    progress: Progress,
    dataset: Dataset,
    columns: Columns,
    hidden: frozenset[str] = frozenset(),
    split: Split | None = None,
    previous: Cohort | None = None,
    where: tuple[Condition, ...] = (),
    is_new: bool = False,
) -> Cohort:
    """What `previous` has worked out is used again where its rows are the same."""
    if previous and _MADE_FROM.get(previous) == (dataset, columns, hidden, split, where):
        return previous
    shown = [model for model in columns.models if model.name not in hidden]
    rows = RowFilter(
        dataset, [columns.truth, *columns.measures, *(name for model in shown for name in model.columns)], columns.names
    )
    if where or split:
        rows.keep(progress, where, split, is_new)
    if columns.weight:
        rows.weigh_by(columns.weight)
    keep_rows_with_folds(rows, columns)
    cohort = columns.task.cohort(progress, rows, columns.as_read, [model.as_read for model in shown], previous)
    cohort = cohort.named(shown)
    _MADE_FROM[cohort] = dataset, columns, hidden, split, where
    return cohort


def other_side_of(progress: Progress, cohort: Cohort, columns: Columns) -> Cohort | None:
    """The cases across its split. None without one, or where none can be judged, as when they have no outcome yet."""
    if (split := cohort.rows.split) is None:
        return None
    other = replace(split, held_out=not split.held_out)
    columns = replace(cohort.settled(columns), models=tuple(model.column for model in cohort.models.values()))
    if other.held_out:  # those rows need no fold
        columns = replace(columns, fold=None, repeat=None)
    where = cohort.rows.filtered.conditions if cohort.rows.filtered else ()
    try:
        return cohort_of(progress, cohort.dataset, columns, split=other, where=where, is_new=other.held_out)
    except CutlineError:  # it is raised where they are judged as new data
        return None


def questions_about(progress: Progress, dataset: Dataset, columns: Columns) -> list[Question]:
    """All of them, answered or not. Hidden models count too, so that showing one never asks."""
    return [*dataset.questions, *filter(None, columns.task.questions(dataset, columns.as_read))]


def analyse(progress: Progress, files: Files, setup: Setup, previous: Cohort | None = None) -> Study:
    """Read the columns, unless `previous` already holds them, and find the rows to analyse."""
    kept = tuple(own for own in setup.groupings if files.columns.keys() >= set(own.columns))
    if kept != setup.groupings:
        setup = replace(setup, groupings=kept)  # a column went with its file, or in a reload
    columns = setup.columns
    dataset = load_dataset(part(progress, 0, 3), files, columns.request, previous.dataset if previous else None)
    refuse_open(questions_about(progress, dataset, columns), dataset.request.answers)
    give_back_after(len(dataset.rows))
    cohort = cohort_of(part(progress, 1, 3), dataset, columns, setup.unread, setup.split, previous, setup.where)
    return columns.task.study(part(progress, 2, 3), cohort, cohort.fitting(setup) if previous else setup)


def analyse_ahead(progress: Progress, files: Files, setup: Setup, previous: Cohort | None = None) -> Study:
    """Like `analyse`, with all that takes a pass over the rows done too, so that moving a threshold takes none."""
    from cutline.study.ranking import with_the_best_shown

    study = with_the_best_shown(part(progress, 1, 3), analyse(part(progress, 0, 3), files, setup, previous))
    for own in study.parts:
        own.work_ahead(part(progress, 2, 3))
    try:
        _ = study.subjects
    except CutlineError as error:
        if previous is None:
            raise
        text = "With the rows that this would leave, {cause} First give that model another threshold."
        if study.source.models.keys() - previous.models.keys():
            text = "{cause} To show that model, first choose a goal that it can meet, or link the thresholds."
        raise CutlineError(study.words(text, cause=error.cause)) from None
    return study
