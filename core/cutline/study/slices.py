"""A study on other rows: each subgroup, and cases that had no part in setting its thresholds."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import pyarrow.compute as pc

from cutline.data.cohort import Cohort
from cutline.data.filtering import rows_where
from cutline.data.folds import repeats_explain_ids
from cutline.data.groups import Groups, grouped
from cutline.data.rows import RowFilter
from cutline.data.unlabelled import Unlabelled, unlabelled
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress, part
from cutline.questions import Answer, Ruling, Unanswered, refuse_open
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.labels import matching
from cutline.reading.loading import load_dataset
from cutline.setup.columns import ColumnRequest, Columns
from cutline.setup.conditions import Condition
from cutline.setup.setup import Asked, Split
from cutline.study.opening import cohort_of, questions_about
from cutline.study.study import Study
from cutline.text import counted, label_key
from cutline.vocabulary import phrase
from cutline.work import Work

_OF_THE_FIRST_SET = Ruling.WEIGHT, Ruling.TIME  # roles that new data have only if it does


def groups_of(study: Study, work: Work) -> Groups | None:
    """None until they are ready. `study.within` gives the study of each."""
    if study.grouping is None:
        return Groups([], [])
    return work.get(grouped, study.cohort, replace(study.grouping, reference=None))


class NewData(NamedTuple):
    name: str
    study: Study
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class _NewCohort:
    name: str
    cohort: Cohort
    notes: list[Note]

    @property
    def nbytes(self) -> int:
        return sum(model.nbytes for model in self.cohort.models.values())


def new_data_of(study: Study, work: Work) -> NewData | None:
    """None where there are none, where they have no outcome, or until they are ready."""
    if not isinstance(new := _new_cases(study, work), _NewCohort):
        return None
    return NewData(new.name, study.within(new.cohort, is_new=True), [*new.notes, *study.new_data_notes()])


def unlabelled_of(study: Study, work: Work) -> Unlabelled | None:
    """New data that have no outcome yet. They are about the task as a whole, and not its yes-or-no question."""
    return new if isinstance(new := _new_cases(study, work), Unlabelled) and study.whole is None else None


def _new_cases(study: Study, work: Work) -> _NewCohort | Unlabelled | None:
    setup = study.setup
    if (source := setup.split or study.new_files) is None:
        return None
    question = setup.asked if study.whole else setup.asked._replace(limit=None, one_class=None)
    return work.get(_new_cohort, study.source, study.cohort, setup.columns, question, source)


def _new_cohort(
    progress: Progress,
    whole: Cohort,
    own: Cohort,
    columns: Columns,
    question: Asked,
    source: Files | Split,
) -> _NewCohort | Unlabelled:
    """`own` is `whole`, or what the question has made of it."""
    known = list(whole.models.values())
    shown = replace(whole.settled(columns), models=tuple(model.column for model in known))
    if isinstance(source, Split):
        name, split = whole.rows.in_words(source.condition), replace(source, held_out=True)
        dataset, as_named = whole.dataset, replace(shown, fold=None, repeat=None)
    else:
        name, split = source.name, None
        dataset, as_named = new_dataset(part(progress, 0, 2), whole, shown, source)
    try:
        where = as_named_in_new_data(dataset.files, whole.rows.filtered.conditions if whole.rows.filtered else ())
        if why := _why_no_outcome(progress, dataset, as_named, split):
            used = [*filter(None, [as_named.weight]), *(name for model in as_named.models for name in model.columns)]
            rows = RowFilter(dataset, used, as_named.names)
            if where or split:
                rows.keep(progress, where, split, is_new=True)
            return own.added_to(unlabelled(name, whole, rows, as_named, why))
        found = cohort_of(part(progress, 1, 2), dataset, as_named, split=split, where=where, is_new=True)
        pairs = zip(known, found.models.values(), strict=True)
        found = replace(found, models={old.name: model.standing_for(old) for old, model in pairs})
        study = columns.task.study(part(progress, 1, 2), found, question.of(shown))
        study = replace(study, cohort=study.cohort.with_added_of(own))
    except Unanswered:
        raise
    except CutlineError as error:
        raise CutlineError(phrase("In the new data ({name}): {cause}", name=name, cause=error.cause)) from None
    study.work_ahead(progress)
    # What was noted in reading a file is about both of its sides, and is said with the first.
    of_the_file = [note.reworded(columns.names.in_text) for note in dataset.notes] if split else []
    notes = [note.after("New data.") for note in study.cohort.notes() if note not in of_the_file]
    biases = [note.after("New data.") for note in found.rows.notes if note.is_bias and not split]
    return _NewCohort(
        name,
        study.cohort,
        [*biases, *_unused_weights(dataset), *_shared_ids(whole, found), *own.doubts_about(study.cohort), *notes],
    )


def _why_no_outcome(progress: Progress, dataset: Dataset, columns: Columns, split: Split | None) -> str:
    """Empty where some new case has one."""
    empty = f'"{columns.truth}" is empty'
    if split is None:
        is_there = dataset.request.truth == columns.truth
        return "" if is_there else f'"{columns.truth}" is empty, or no column has that name'
    if Answer(Ruling.MISSING_IS_NEGATIVE, columns.truth) in columns.answers:
        return ""
    return "" if dataset.has_outcome[rows_where(progress, dataset, [split.condition]).meets].any() else empty


def as_named_in_new_data(files: Files, where: tuple[Condition, ...]) -> tuple[Condition, ...]:
    return tuple(replace(condition, column=files.find(condition.column)) for condition in where)


def _shared_ids(development: Cohort, new: Cohort) -> list[Note]:
    if (ours := development.rows.ids) is None or (theirs := new.rows.ids) is None:
        return []
    shared = pc.sum(pc.is_in(pc.unique(theirs), pc.unique(ours), skip_nulls=True), min_count=0).as_py()
    text = f"Both sets have {counted(shared, 'ID')} in common. If those are the same cases, the new data are not new."
    return [Note(phrase(text), warns=True)] if shared else []


def new_dataset(
    progress: Progress, cohort: Cohort, columns: Columns, files: Files, every_model: bool = False
) -> tuple[Dataset, Columns]:
    """The columns of the shown models or, with `every_model`, of all models that the files have.

    Where the files have no outcome, the dataset's request names a prediction in its place.
    """
    models = [model.column for model in cohort.models.values()]
    if every_model:
        hidden = [model for model in columns.models if model.name not in cohort.models]
        held = set(map(label_key, files.columns))
        models = [model for model in (*models, *hidden) if held.issuperset(map(label_key, model.columns))]
    # New data come from no cross-validation, so IDs that only told its repeats apart are not needed either.
    needs_ids = cohort.sample.cluster is not None and not repeats_explain_ids(cohort, columns)
    names, first = columns.names, replace(columns, models=tuple(models), fold=None, repeat=None).as_read
    columns = _as_named_in(files, first, needs_ids)
    spelt = {old.name: new.name for old, new in zip(first.models, columns.models, strict=True)}
    columns = columns.named(names.respelt(spelt | {first.truth: columns.truth}))

    def read(request: ColumnRequest) -> Dataset:
        read_before = (one.narrowed_to(request) for one in cohort.dataset.new_data if one.files == files)
        known = next(filter(None, read_before), None)
        dataset = load_dataset(progress, files, request, known)
        if known is None:
            cohort.dataset.new_data.append(dataset.as_read)
        return dataset

    if columns.truth in files.columns and (dataset := read(columns.request)).has_outcome.any():
        questions = questions_about(progress, dataset, columns)
    else:
        columns = replace(columns, timing=None, amount=None)
        dataset = read(columns.request.without_outcome(columns.models[0].columns[0]))
        questions = dataset.questions
    refuse_open([one for one in questions if one.role not in _OF_THE_FIRST_SET], dataset.request.answers)
    if timing := columns.timing:  # no new case need have had a competing event
        statuses = dataset.labels[columns.truth].names
        key = matching(statuses)
        competing = tuple(name for name in timing.competing if key(name) in map(key, statuses))
        columns = replace(columns, timing=replace(timing, competing=competing))
    return dataset, columns


def _unused_weights(dataset: Dataset) -> list[Note]:
    unused = (one for one in dataset.questions if one.role is Ruling.WEIGHT and one.is_open(dataset.request.answers))
    return [
        Note(f'The new data are not weighted by "{one.column}", as the first set has no weights.', warns=True)
        for one in unused
    ]


def _as_named_in(files: Files, columns: Columns, needs_ids: bool) -> Columns:
    """The outcome and the amounts may be absent, and so may IDs that never repeated. The others change the results."""
    try:
        ids = columns.id and files.find(columns.id)
    except CutlineError:
        if needs_ids:
            raise
        ids = None
    models = tuple(
        replace(model, class_scores=tuple(map(files.find, model.class_scores)))
        if model.class_scores
        else replace(model, name=files.find(model.name))
        for model in columns.models
    )
    count = columns.count and files.find(columns.count)
    spelt = {label_key(name): name for name in files.columns}

    def as_spelt(name: str) -> str:
        return name if name in files.columns else spelt.get(label_key(name), name)

    answers = tuple(
        replace(
            answer,
            column=answer.column and as_spelt(answer.column),
            value=files.find(answer.value) if answer.ruling is Ruling.SCORE_FOR else answer.value,
        )
        for answer in columns.answers
    )
    is_there = any(name.startswith(f"{columns.truth} (column ") for name in files.columns)
    is_there = is_there or label_key(columns.truth) in spelt
    truth = files.find(columns.truth) if is_there else columns.truth
    if timing := columns.timing if is_there else None:
        timing = replace(timing, time=files.find(timing.time), start=timing.start and files.find(timing.start))
    has_amounts = is_there and label_key(columns.amount or "") in spelt  # without them, they are judged on all else
    return replace(
        columns,
        truth=truth,
        models=models,
        count=count,
        id=ids,
        answers=answers,
        weight=columns.weight and files.find(columns.weight),
        timing=timing,
        amount=files.find(columns.amount) if columns.amount and has_amounts else None,
    )
