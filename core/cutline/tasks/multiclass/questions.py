"""The questions that an outcome of several classes and its models raise together."""

from collections.abc import Iterator

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.codes import is_usual_code
from cutline.reading.dataset import Dataset
from cutline.reading.labels import Labels, natural_order
from cutline.setup.columns import Columns
from cutline.tasks.label_questions import Meanings, coding_questions
from cutline.tasks.multiclass.binding import binding_question
from cutline.text import counted, label_key
from cutline.vocabulary import phrase


def multiclass_questions(dataset: Dataset, columns: Columns) -> Iterator[Question | None]:
    if dataset.labels[columns.truth].names:
        yield from _class_code_questions(dataset.as_read, columns)
        yield from coding_questions(dataset, columns, _readings)
        yield from (binding_question(dataset, columns, model) for model in columns.models if model.class_scores)


def _readings(
    columns: Columns, true: tuple[str, ...], predicted: tuple[str, ...], matched: Meanings
) -> tuple[Meanings, Meanings]:
    if all(name.isdigit() for name in predicted) and len(predicted) == len(true):  # as from 0, for classes from 1
        return matched, dict(zip(predicted, sorted(true, key=natural_order), strict=True))
    strangers = [name for name in predicted if name not in matched]
    never = [name for name in true if name not in matched.values()]
    if len(strangers) == len(never) == 1:
        return matched, matched | {strangers[0]: never[0]}
    return matched, {}


def _class_code_questions(dataset: Dataset, columns: Columns) -> Iterator[Question]:
    """Codes such as -100 that only the outcome holds, or only a model's answers."""
    truth = dataset.labels[columns.truth]
    predicted = {model.name: dataset.labels[model.name] for model in columns.models if model.predicts_labels}
    known = {label_key(name) for labels in predicted.values() for name in labels.names}
    headers = [name for model in columns.models for name in model.class_scores]
    headers += [answer.value for answer in columns.answers if answer.ruling is Ruling.CLASS_SCORES]
    if not dataset.is_settled(columns.truth) and columns.models:
        for code in _codes_among(truth):
            if code not in known and not any(code in header for header in headers):
                yield _about_class_code(columns.truth, truth, code, "which no model ever predicts")
    for name, labels in predicted.items():
        if dataset.is_settled(name):
            continue
        for code in _codes_among(labels):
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
    return Question(name, phrase(f'"{{name}}" holds {{code}} in {rows}, {clause}.', name=name, code=code), replies)
