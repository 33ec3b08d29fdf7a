"""The questions that a yes-or-no outcome and its models raise together."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.dataset import Dataset
from cutline.reading.labels import conventional_positive
from cutline.reading.proposals import MODEL, NOT_A_MODEL, Profile, holds_labels, profile_of, words_in
from cutline.setup.columns import Columns, ModelColumn
from cutline.tasks.binary.verification import STANDARD_ERRORS, verification_question
from cutline.tasks.label_questions import Meanings, coding_questions
from cutline.text import label_key

FEWEST_CONFIDENCES = 20  # fewer scores can all lie above one half by chance


def binary_questions(dataset: Dataset, columns: Columns) -> Iterator[Question | None]:
    if not dataset.labels[columns.truth].names:
        return
    for model in columns.models:
        if not dataset.is_settled(model.name):
            yield _confidence_question(dataset, columns, model)
    if not dataset.is_settled(columns.truth):
        yield verification_question(dataset, columns)
    # Where one class is rare, a reading that does worse than chance can still be right in most rows.
    yield from coding_questions(dataset, columns, _readings, must_fit_better=False)


def _readings(
    columns: Columns, true: tuple[str, ...], predicted: tuple[str, ...], matched: Meanings
) -> tuple[Meanings, Meanings]:
    """1 is taken for a flag by convention, where the outcome has words."""
    flag = conventional_positive(list(predicted))
    positive = next((name for name in true if label_key(name) == label_key(columns.positive or "")), None)
    is_by_convention = flag == "1" and not matched and not conventional_positive(list(true))
    if positive is None or not (is_by_convention and len(true) == len(predicted) == 2):
        return matched, {}
    (negative,) = set(true) - {positive}
    usual = {name: positive if name == flag else negative for name in predicted}
    return usual, {name: negative if name == flag else positive for name in predicted}


def _confidence_question(dataset: Dataset, columns: Columns, model: ModelColumn) -> Question | None:
    if model.name not in dataset.numbers or model.lower_is_positive:
        return None
    scores = dataset.numbers[model.name].values
    if (scores[:1000] < 0.5).any() or np.count_nonzero(~np.isnan(scores)) < FEWEST_CONFIDENCES:
        return None
    low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
    if not (0.5 <= low < high <= 1 or 50 <= low < high <= 100):
        return None
    if (labels := _predicted_labels_beside(dataset, columns.truth, model.name)) is None:
        return None
    replies = (
        Reply(
            f'It is the confidence in "{labels}"',
            "",
            (Answer(Ruling.SCORE_FOR, model.name, labels),),
        ),
        Reply(
            "It is a score for the positive class",
            f'"{model.name}" is a score for the positive class, whatever "{labels}" says.',
            (Answer(Ruling.AS_IS, model.name, "confidence"),),
        ),
    )
    evidence = f'"{model.name}" never falls below one half, whichever label "{labels}" predicts.'
    return Question(model.name, evidence, replies)


def _predicted_labels_beside(dataset: Dataset, truth_name: str, score_name: str) -> str | None:
    """A column of two labels that is named as a prediction, or beside a model's score acts like one."""
    files = dataset.files
    truth, score = profile_of(files, truth_name), profile_of(files, score_name)
    found = {}
    for name, (table, header) in files.columns.items():
        if name == truth_name or table is not files.columns[score_name][0] or words_in(header) & NOT_A_MODEL:
            continue
        column = profile_of(files, name)
        if len(column.labels) == 2 and holds_labels(column, truth) and not column.is_cut_from(score):
            is_named = column.is_named_as_predicted
            agreement = _agreement(column, truth) if table is files.columns[truth_name][0] else 0.0
            if is_named or (score.words & MODEL and (agreement > STANDARD_ERRORS or "label" in column.words)):
                found[name] = len(column.words & score.words), is_named, agreement
    return max(found, key=found.__getitem__, default=None)


def _agreement(labels: Profile, truth: Profile) -> float:
    """How many standard errors the association of two columns' first rows lies from none."""
    pairs = [(label_key(a), label_key(b)) for a, b in zip(labels.cells, truth.cells, strict=True)]
    firsts = np.array([(a == pairs[0][0], b == pairs[0][1]) for a, b in pairs], dtype=float)
    if not firsts.std(axis=0).all():
        return 0.0
    return abs(float(np.corrcoef(firsts.T)[0, 1])) * math.sqrt(len(pairs))
