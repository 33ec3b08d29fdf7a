"""The questions that the outcome and the models raise together."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.analysis.classes import conventional_positive
from cutline.analysis.verification import verification_question
from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.codes import is_usual_code
from cutline.reading.dataset import Dataset
from cutline.reading.labels import Labels, natural_order
from cutline.reading.proposals import MODEL, NOT_A_MODEL, Profile, holds_labels, profile_of, words_in
from cutline.setup import Columns, ModelColumn, Task
from cutline.statistics.tally import Array
from cutline.text import counted, label_key, listed, percent

FEWEST_CONFIDENCES = 20  # fewer scores can all lie above one half by chance
STANDARD_ERRORS = 3


def questions_about(dataset: Dataset, columns: Columns) -> list[Question]:
    """All of them, answered or not. Hidden models count too, so that showing one never asks."""
    if columns.task is Task.REGRESSION or not dataset.labels[columns.truth].names:
        return dataset.questions
    questions: list[Question | None] = [*dataset.questions]
    models = [model for model in columns.models if not dataset.is_settled(model.columns[0])]
    if columns.task is Task.BINARY:
        questions += [_confidence_question(dataset, columns, model) for model in models]
        if not dataset.is_settled(columns.truth):
            questions.append(verification_question(dataset, columns))
    else:
        questions += _class_code_questions(dataset.as_read, columns)
    questions += [_coding_question(dataset.as_read, columns, model.name) for model in models if model.predicts_labels]
    return [question for question in questions if question]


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


def _class_code_questions(dataset: Dataset, columns: Columns) -> Iterator[Question]:
    """Codes such as -100 that only the outcome holds, or only a model's answers."""
    truth = dataset.labels[columns.truth]
    predicted = {model.name: dataset.labels[model.name] for model in columns.models if model.predicts_labels}
    known = {label_key(name) for labels in predicted.values() for name in labels.names}
    headers = [name for model in columns.models for name in model.class_scores]
    if not dataset.is_settled(columns.truth) and columns.models:
        for code in _codes_among(truth):
            if code not in known and not any(code in header for header in headers):
                yield _about_class_code(columns.truth, truth, code, "which no model ever predicts")
    for name, labels in predicted.items():
        for code in _codes_among(labels) if not dataset.is_settled(name) else ():
            if code not in truth.names:
                yield _about_class_code(name, labels, code, "which no case truly is")


def _codes_among(labels: Labels) -> list[str]:
    """A code stands apart from the classes' own numbers, which may run up to 99, but not below 0."""
    codes = [name for name in labels.names if is_usual_code(name) or name == "255"]
    return [code for code in codes if code.startswith("-") or str(int(float(code)) - 2) not in labels.names]


def _about_class_code(name: str, labels: Labels, code: str, clause: str) -> Question:
    rows = counted(int(np.count_nonzero(labels.codes == labels.names.index(code))), "row")
    replies = (
        Reply("No value", f'In "{name}", {code} ({rows}) counts as no value.', (Answer(Ruling.MISSING, name, code),)),
        Reply("A class", f'In "{name}", {code} ({rows}) is a class.', (Answer(Ruling.AS_IS, name, code),)),
    )
    return Question(name, f'"{name}" holds {code} in {rows}, {clause}.', replies)


def _coding_question(dataset: Dataset, columns: Columns, name: str) -> Question | None:
    """Where a model's labels are not the outcome's, and fit it far better when they are paired another way."""
    truth, predicted = dataset.labels[columns.truth], dataset.labels[name]
    true_keys, keys = ([label_key(label) for label in labels.names] for labels in (truth, predicted))
    if set(keys) <= set(true_keys) or not (both := (truth.codes >= 0) & (predicted.codes >= 0)).any():
        return None
    cells = truth.codes[both].astype(int) * len(keys) + predicted.codes[both]
    weights = None if dataset.counts is None else dataset.counts[both].clip(0)
    counts = np.bincount(cells, weights, len(true_keys) * len(keys)).reshape(len(true_keys), len(keys))
    plain, other = _pairings(columns, truth.names, predicted.names)

    def right(pairing: dict[str, str]) -> float:
        return float(sum(counts[truth.names.index(new), predicted.names.index(old)] for old, new in pairing.items()))

    by_chance = sum(
        counts[truth.names.index(new)].sum() * counts[:, predicted.names.index(old)].sum() for old, new in other.items()
    ) / max(counts.sum(), 1)
    is_better = columns.task is Task.BINARY or right(other) > right(plain)
    if not (
        other and counts.any() and is_better and right(other) - by_chance > STANDARD_ERRORS * _agreement_error(counts)
    ):
        return None
    changed = {old: new for old, new in other.items() if label_key(old) != label_key(new)}
    meanings = listed((f'"{old}" is "{new}"' for old, new in changed.items()), most=4, quote=False)
    replies = (
        Reply(f"In it, {meanings}", "", tuple(Answer(Ruling.RELABEL, name, *pair) for pair in changed.items())),
        Reply("Its labels are right", f'The labels of "{name}" stand.', (Answer(Ruling.AS_IS, name, "coding"),)),
    )
    shares = (percent(right(pairing) / counts.sum(), 0) for pairing in (plain, other))
    evidence = '"{}" has other labels than "{}": it is right in {} of the rows, but in {} if they are paired otherwise.'
    return Question(name, evidence.format(name, columns.truth, *shares), replies)


def _pairings(
    columns: Columns, true: tuple[str, ...], predicted: tuple[str, ...]
) -> tuple[dict[str, str], dict[str, str]]:
    """By predicted label, the true one that it means: as Cutline would read it, and in the likeliest other way."""
    spelt = {label_key(name): name for name in true}
    plain = {name: spelt[label_key(name)] for name in predicted if label_key(name) in spelt}
    if columns.task is Task.BINARY:
        flag, positive = conventional_positive(list(predicted)), spelt.get(label_key(columns.positive or ""))
        is_by_convention = flag == "1" and not plain and not conventional_positive(list(true))
        if positive is None or not (is_by_convention and len(true) == len(predicted) == 2):
            return plain, {}
        (negative,) = set(true) - {positive}
        plain = {name: positive if name == flag else negative for name in predicted}
        return plain, {name: negative if name == flag else positive for name in predicted}
    strangers = [name for name in predicted if name not in plain]
    never = [name for name in true if name not in plain.values()]
    if all(name.isdigit() for name in predicted) and len(predicted) == len(true):  # as from 0, for classes from 1
        return plain, dict(zip(predicted, sorted(true, key=natural_order), strict=True))
    return plain, plain | {strangers[0]: never[0]} if len(strangers) == len(never) == 1 else {}


def _agreement_error(counts: Array) -> float:
    """About the standard error of the cases on a diagonal of this table, if rows and columns are independent."""
    spreads = [1 - ((totals / totals.sum()) ** 2).sum() for totals in (counts.sum(axis=0), counts.sum(axis=1))]
    return math.sqrt(counts.sum() * spreads[0] * spreads[1] / max(len(counts) - 1, 1))
