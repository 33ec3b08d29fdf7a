"""What a reader should know about predicted classes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutline.notes import Note
from cutline.tasks.multiclass.model import MulticlassModel
from cutline.text import listed, percent
from cutline.vocabulary import phrase

FEW_IN_A_CLASS = 10


class Mistake(NamedTuple):
    true: int
    predicted: int
    cases: int
    total: float  # the same, or the sum of their weights
    share: float  # of the true class


def commonest_confusions(model: MulticlassModel, most: int) -> list[Mistake]:
    confusion, true = model.confusion, model.margins.true
    wrong = confusion.counts * (1 - np.eye(len(model.classes)))
    places = np.unravel_index((-wrong).argsort(axis=None, kind="stable")[:most], wrong.shape)
    return [
        Mistake(at[0], at[1], int(confusion.cases[at]), confusion.as_count(wrong[at]), wrong[at] / true[at[0]])
        for at in zip(*(axis.tolist() for axis in places), strict=True)
        if wrong[at]
    ]


def class_notes(models: Sequence[MulticlassModel]) -> list[Note]:
    classes, true, notes = np.array(models[0].classes), models[0].margins.true, []
    for model in models:
        predicted = model.margins.predicted
        if len(never := classes[(predicted == 0) & (true > 0)]):
            notes.append(Note(f"{model.name} never predicts {listed(never, last='or')}.", True))
        if len(untrue := classes[(predicted > 0) & (true == 0)]):
            text = "{name} predicts {untrue}, which no case truly is. Check the spelling and coding."
            notes.append(Note(phrase(text, name=model.name, untrue=listed(untrue)), True))
    if len(absent := classes[true == 0]):
        notes.append(
            Note(
                phrase(
                    "No case is {absent}. Balanced accuracy and the AUCs leave that out; macro F1 "
                    "counts it as 0 if it is ever predicted.",
                    absent=listed(absent, last="or"),
                )
            )
        )
    if len(few := classes[(true > 0) & (models[0].confusion.cases.sum(axis=1) < FEW_IN_A_CLASS)]):
        notes.append(
            Note(phrase(f"Classes with fewer than {FEW_IN_A_CLASS} cases say little: {{few}}.", few=listed(few)))
        )
    commonest = true.max() * (1 + 1e-12)  # sums of weights are rounded
    if no_better := [model.name for model in models if model.margins.right <= commonest]:
        text = f"The accuracy of {listed(no_better, quote=False)} is no better than always answering"
        text += f' "{classes[true.argmax()]}" ({percent(true.max() / true.sum())}).'
        notes.append(Note(text, about_metric="accuracy"))
    return notes
