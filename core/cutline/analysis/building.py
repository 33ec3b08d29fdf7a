"""From files and a setup to the analysis of its task."""

from dataclasses import replace

from cutline.analysis.analysis import Analysis
from cutline.analysis.asking import questions_about
from cutline.analysis.cohort import Cohort, build_cohort
from cutline.analysis.curves import PrecisionRecallCurve, curve_of
from cutline.analysis.model import Model
from cutline.analysis.results import rank_ahead
from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.cohort import TaskCohort, build_task_cohort
from cutline.analysis.work import side_by_side
from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.questions import refuse_open
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.loading import load_dataset
from cutline.setup import Setup, Task

Previous = Cohort | TaskCohort | None


def cohort_for(progress: Progress, dataset: Dataset, setup: Setup, previous: Previous = None) -> Cohort | TaskCohort:
    if setup.columns.task is Task.BINARY:
        known = previous if isinstance(previous, Cohort) else None
        return build_cohort(progress, dataset, setup.columns, setup.hidden, setup.split, known)
    whole = previous if isinstance(previous, TaskCohort) else None
    return build_task_cohort(progress, dataset, setup.columns, setup.hidden, whole)


def analyse(progress: Progress, files: Files, setup: Setup, previous: Previous = None) -> Study:
    """Read the columns, unless `previous` already holds them, and find the rows to analyse."""
    if setup.grouping and setup.grouping.column not in files.columns:
        setup = replace(setup, grouping=None)  # the column went with its file, or in a reload
    dataset = load_dataset(part(progress, 0, 2), files, setup.columns.wanted, previous.dataset if previous else None)
    refuse_open(questions_about(dataset, setup.columns), dataset.wanted.answers)
    cohort = cohort_for(part(progress, 1, 2), dataset, setup, previous)
    if isinstance(cohort, Cohort):
        return Analysis(cohort, setup)
    if previous and setup.one_class is not None and cohort.class_number(setup.one_class) is None:
        setup = setup.asking()  # the class went with a model or its rows
    question = setup.limit or setup.one_class
    return TaskAnalysis(cohort, setup) if question is None else Analysis(cohort.asked(question), setup, whole=cohort)


def analyse_ahead(progress: Progress, files: Files, setup: Setup, previous: Previous = None) -> Study:
    """Like `analyse`, with all that takes a pass over the rows done too, so that moving a threshold takes none."""
    study = analyse(part(progress, 0, 2), files, setup, previous)
    if isinstance(whole := study.source, TaskCohort) and whole.classes:
        _ = [model.confusion for model in (*whole.models.values(), whole.baseline)]
    if not isinstance(study, Analysis):
        return study
    models = list(study.models.values())

    def rank(model: Model) -> None:
        progress(0.5 + models.index(model) / len(models) / 2)
        rank_ahead(model, setup.method)
        if isinstance(curve := curve_of(model, PrecisionRecallCurve), PrecisionRecallCurve):
            _ = curve.best_precisions

    side_by_side(rank, models, study.size // 2)  # this takes less memory than the pieces that come later
    try:
        _ = study.cuts
    except CutlineError as error:
        if previous is None:
            raise
        cause = f"With the rows that this would leave, {error.cause} First give that model another threshold."
        raise CutlineError(cause) from None
    return study
