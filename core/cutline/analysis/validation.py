"""The same columns and thresholds on cases that had no part in setting them."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from cutline.analysis.analysis import Analysis
from cutline.analysis.asking import questions_about
from cutline.analysis.cohort import Cohort, build_cohort
from cutline.analysis.cuts import Cut
from cutline.analysis.model import Model
from cutline.analysis.notes import Note, data_notes
from cutline.analysis.results import Result, rank_ahead
from cutline.analysis.wording import interval_text
from cutline.analysis.work import Work
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Method
from cutline.progress import Progress, part
from cutline.questions import Ruling, Unanswered, refuse_open
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.loading import load_dataset
from cutline.setup import Columns, Origin, Split, Threshold
from cutline.text import Bias, counted, label_key, level

GROUP = "validation set"


@dataclass(frozen=True, eq=False)
class NewData:
    name: str
    cohort: Cohort
    models: dict[str, Model]  # by their names in the development data
    notes: list[Note]

    @property
    def nbytes(self) -> int:
        return sum(model.nbytes for model in self.models.values())

    def cuts(self, analysis: Analysis) -> dict[str, Cut]:
        return {name: _carried(cut, self.models[name]) for name, cut in analysis.cuts.items()}


def _carried(cut: Cut, model: Model) -> Cut:
    if cut.is_fixed:
        return Cut(model, cut.threshold)
    return Cut(model, Threshold(cut.value, Origin.CARRIED, cut.threshold.typed))


def new_data_of(analysis: Analysis, work: Work) -> NewData | None:
    """None where there are none, or until they are ready."""
    setup, source = analysis.setup, analysis.setup.split or analysis.new_files
    return (
        work.get(_new_data, analysis.cohort, setup.columns, source, setup.method.without_threshold) if source else None
    )


def _new_data(progress: Progress, cohort: Cohort, columns: Columns, source: Files | Split, method: Method) -> NewData:
    shown = tuple(model.column for model in cohort.models.values())
    columns = replace(columns, positive=cohort.classes.positive, negatives=cohort.classes.negatives)
    if isinstance(source, Split):
        name, dataset, split = f"{source.column} = {source.value}", cohort.dataset, replace(source, held_out=True)
        columns = replace(columns, models=shown)
    else:
        name, split, (dataset, columns) = source.name, None, new_dataset(part(progress, 0, 2), cohort, columns, source)
    try:
        found = build_cohort(part(progress, 1, 2), dataset, columns, frozenset(), split)
    except Unanswered:
        raise
    except CutlineError as error:
        raise CutlineError(f"In the new data ({name}): {error.cause}") from None
    models = {
        known.name: replace(model, column=known, beyond_unit=not cohort.models[known.name].lies_within_unit)
        for known, model in zip(shown, found.models.values(), strict=True)
    }
    for model in models.values():
        progress(1.0)
        rank_ahead(model, method)
    # What was noted in reading a file is about both of its sides, and is said with the first.
    own = [note for note in data_notes(found) if not (split and note.text in dataset.notes)]
    notes = [note._replace(text=type(note.text)(f"New data. {note.text}")) for note in own]
    biases = [Note(Bias(f"New data. {text}"), True) for text in found.biases if not split]
    return NewData(name, found, models, [*biases, *_overlap(cohort, found), *_rescaled(cohort, models), *notes])


def new_dataset(
    progress: Progress, cohort: Cohort, columns: Columns, files: Files, every_model: bool = False
) -> tuple[Dataset, Columns]:
    """The columns of the shown models or, with `every_model`, of all models that the files have."""
    models = [model.column for model in cohort.models.values()]
    if every_model:
        hidden = [model for model in columns.models if model.name not in cohort.models]
        names = set(map(label_key, files.columns))
        models = [model for model in (*models, *hidden) if label_key(model.name) in names]
    columns = _as_named_in(files, replace(columns, models=tuple(models)), needs_ids=cohort.cases.ids is not None)
    read_before = (one.narrowed_to(columns.wanted) for one in cohort.dataset.new_data if one.files == files)
    known = next(filter(None, read_before), None)
    dataset = load_dataset(progress, files, columns.wanted, known)
    if known is None:
        cohort.dataset.new_data.append(dataset.as_read)
    refuse_open(questions_about(dataset, columns), dataset.wanted.answers)
    return dataset, columns


def _as_named_in(files: Files, columns: Columns, needs_ids: bool) -> Columns:
    """Only an ID column whose IDs never repeated may be absent: the others change the results."""
    try:
        ids = columns.id and files.find(columns.id)
    except CutlineError:
        if needs_ids:
            raise
        ids = None
    models = tuple(replace(model, name=files.find(model.name)) for model in columns.models)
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
    return replace(columns, truth=files.find(columns.truth), models=models, count=count, id=ids, answers=answers)


def _overlap(development: Cohort, new: Cohort) -> list[Note]:
    first, second = (next(iter(one.models.values())).sweep for one in (development, new))
    # Any two samples rank alike under a model that is nearly perfect, so that alone shows nothing.
    if (
        first.tally.last > 10
        and np.array_equal(first.tally.cells(), second.tally.cells())
        and (first.vertices.tally.last > 10 or np.array_equal(first.keys, second.keys))
    ):
        return [Note("Both sets rank their cases in exactly the same way, so they are probably the same data.", True)]
    if development.dataset.ids is None or new.dataset.ids is None:
        return []
    ours, theirs = (
        one.dataset.ids if one.kept is None else one.dataset.ids.take(one.kept) for one in (development, new)
    )
    shared = pc.sum(pc.is_in(pc.unique(theirs), pc.unique(ours), skip_nulls=True), min_count=0).as_py()
    text = f"Both sets have {counted(shared, 'ID')} in common. If those are the same people, the new data are not new."
    return [Note(text, warns=True)] if shared else []


def _rescaled(development: Cohort, models: dict[str, Model]) -> list[Note]:
    def middle(model: Model) -> float:
        return abs(model.sweep.score((model.sweep.tally.last + 1) // 2))

    return [
        Note(f"The middle score of {name} is over ten times larger in one set. Do the units differ?", True)
        for name, model in models.items()
        if all(one.has_scores and one.scores.min() >= 0 for one in (model, development.models[name]))
        and max(sizes := [middle(model), middle(development.models[name])]) > 10 * min(sizes) > 0
    ]


def validation_sentence(here: list[Result], there: list[Result], method: Method) -> str:
    """For the same metrics on both sets."""
    sentences = []
    for old, new in zip(here, there, strict=True):
        metric = METRICS[new.metric]
        if old.value is not None and new.value is not None:
            interval = (
                f" ({level(method.confidence)} interval {interval_text(metric, new, 0)})" if new.low is not None else ""
            )
            sentences.append(
                f"On the new cases {metric.in_sentence} is {metric.show(new.value, 0)}{interval}, "
                f"against {metric.show(old.value, 0)} on these data."
            )
    return " ".join(sentences)
