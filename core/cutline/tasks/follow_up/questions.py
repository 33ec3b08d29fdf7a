"""The question that the models of follow-up raise: a chance of survival in place of a risk."""

import re
from collections.abc import Iterator

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.dataset import Dataset
from cutline.setup.columns import Columns, ModelColumn
from cutline.tasks.binary.questions import positive_rows
from cutline.tasks.binary.separation import separation
from cutline.vocabulary import phrase


def survival_questions(dataset: Dataset, columns: Columns) -> Iterator[Question]:
    for model in columns.models:
        is_open = model.name in dataset.numbers and not (model.lower_is_positive or model.not_risk)
        if is_open and not dataset.is_settled(model.name) and _looks_like_survival(dataset, columns, model):
            yield _about_survival(model.name)


def _looks_like_survival(dataset: Dataset, columns: Columns, model: ModelColumn) -> bool:
    scores = dataset.numbers[model.name].values
    if not len(finite := scores[np.isfinite(scores)]) or finite.min() < 0 or finite.max() > 1:
        return False
    if Answer(Ruling.SURVIVAL, model.name) in columns.answers:
        scores = -scores  # in the order that the file has
    events = positive_rows(dataset, columns)
    apart = separation(scores, events, dataset.has_outcome & ~events, dataset.counts)
    return apart.area < 0.5 and (apart.is_beyond_chance or bool(re.search(r"(?i)surv|free", model.name)))


def _about_survival(name: str) -> Question:
    replies = (
        Reply("It is the chance of no event: use 1 minus it", "", (Answer(Ruling.SURVIVAL, name),)),
        Reply(
            "It is the risk of the event",
            f'"{name}" is the risk of the event.',
            (Answer(Ruling.AS_IS, name, "survival"),),
        ),
    )
    return Question(
        name,
        phrase('"{name}" looks like a chance of survival: it is lower for cases with the event.', name=name),
        replies,
    )
