"""What a reader should know about the cases of a yes-or-no question, whatever the thresholds."""

from collections.abc import Iterable, Mapping

import numpy as np

from cutline.data.cohort import FEW_CASES
from cutline.notes import Note
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.model import BinaryModel
from cutline.text import counted, listed, percent, prevalence_text
from cutline.vocabulary import phrase

RARE = 0.1 - 1e-12  # weights that come to exactly a tenth may add up to a hair less
FEW_EFFECTIVE = 15


def balance_notes(sample: BinarySample) -> list[Note]:
    notes = []
    for count, kind in ((sample.positives, "positive"), (sample.negatives, "negative")):
        if not count:
            text = f"There are no {kind} cases, so there are no curves and some metrics are undefined."
            notes.append(Note(phrase(text), warns=True))
        elif count < FEW_CASES:
            text = f"With only {counted(count, kind + ' case')}, no answer is firm: read the intervals."
            notes.append(Note(phrase(text), warns=True))
    if sample.weight is not None and sample.has_both_classes:
        for kind, total, heavy in zip(("positives", "negatives"), sample.totals, sample.unseen_weights, strict=True):
            if total / heavy < FEW_EFFECTIVE and not notes:
                text = f"The weights are so uneven that a few heavy {kind}, sampled or not, can decide the results."
                notes.append(Note(f"{text} The intervals may be too narrow.", warns=True))
    if 0 < sample.prevalence < RARE:
        notes.append(
            Note(
                f"Positives are rare ({percent(sample.prevalence)}), so accuracy and the ROC curve can "
                "look good while most alarms are false. Read the precision–recall curve."
            )
        )
    return notes


def reweighing_note(sample: BinarySample, prevalence: float) -> Note:
    there = f"a prevalence of {prevalence_text(prevalence)}"
    if sample.is_reweighed:
        what = f"all results are weighted to {there}."
    else:
        own = prevalence_text(float(f"{sample.prevalence:.3g}"))
        what = (
            f"the first set and the held-out rows are together weighted to {there}. Each keeps those weights, and has "
            f"a prevalence of its own: {own} in the first set. A goal that depends on the "
            f"prevalence is still met at {prevalence_text(prevalence)}."
        )
    totals = (
        "Counts, amounts and budgets assume that the over-represented class was kept whole, and only the other was "
        "sampled. For any other design, a column of weights gives the totals."
    )
    return Note(f"These data were sampled by outcome, so {what} {totals}")


def reweighed_apart_note(prevalence: float) -> Note:
    """For a second file."""
    return Note(
        f"They are weighted to a prevalence of {prevalence_text(prevalence)} by themselves. That fixes their "
        "prevalence, so a real change in it cannot show in any result, such as the PPV or observed / expected."
    )


def range_notes(models: Iterable[BinaryModel]) -> list[Note]:
    """Ranks and thresholds allow for a risk such as "<0.3", but calibration takes a number."""
    return [
        Note(
            f"Risks of {model.name} that are given as {listed((one.text for one in model.ranges), 3)} count as that "
            "limit in calibration, the Brier score and the log loss. Those may be off, unless the true risks lie "
            "close to it.",
            warns=True,
        )
        for model in models
        if model.gives_risks and model.ranges
    ]


def new_data_doubts(known: Mapping[str, BinaryModel], new: Mapping[str, BinaryModel]) -> list[Note]:
    def middle(model: BinaryModel) -> float:
        return abs(model.sweep.score((model.sweep.tally.last + 1) // 2))

    first, second = (next(iter(models.values())).sweep for models in (known, new))
    # Any two samples rank alike under a model that is nearly perfect, so that alone shows nothing.
    if (
        first.tally.last > 10
        and np.array_equal(first.tally.cells(), second.tally.cells())
        and (np.count_nonzero(np.diff(first.tally.fp, 2)) > 9 or np.array_equal(first.keys, second.keys))
    ):
        text = "Both sets rank their cases in exactly the same way, so they are probably the same data."
        return [Note(phrase(text), warns=True)]
    return [
        Note(f"The middle score of {name} is over ten times larger in one set. Do the units differ?", warns=True)
        for name, model in new.items()
        if all(one.has_scores and one.predictions.min() >= 0 for one in (model, known[name]))
        and max(sizes := [middle(model), middle(known[name])]) > 10 * min(sizes) > 0
    ]
