"""Which metrics to lead with, from what errors cost and what the data are like."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from cutline.metrics.definition import Metric
from cutline.setup.setup import Setup
from cutline.study.study import Study
from cutline.text import listed, percent

if TYPE_CHECKING:
    from cutline.tasks.task import Task

BALANCED = 0.5  # the rarest class has at least this share of the commonest's cases
CAVEATS = (
    "For a decision, net benefit and calibration tell more than F1: they ask whether acting on the model does "
    "more good than harm, and whether its risks come true.",
    "No metric shows whether these test data are like the cases that the model will meet. Only the way they were "
    "collected can.",
)


class Concern(NamedTuple):
    words: str
    keys: tuple[str, ...]
    why: str
    beta: float | None = None
    if_unbalanced: tuple[str, ...] = ()
    first: tuple[str, ...] = ()  # what the data call for, whatever the concern,
    last: tuple[str, ...] = ()
    besides: str = ""  # and why


ONLY_IF_BALANCED = "Accuracy suits only balanced classes with equal costs."
_LACKS = {
    "amounts": "an amount for each case",
    "scores": "scores",
    "risks": "probabilities",
    "order": "a class order (Columns dialog)",
}


class Advice(NamedTuple):
    metrics: list[Metric]
    reasons: list[str]
    beta: float | None

    def applied_to(self, setup: Setup) -> Setup:
        method = replace(setup.method, beta=self.beta or setup.method.beta)
        return replace(setup, method=method, leading=tuple(metric.key for metric in self.metrics), rank_by=None)


def balance(sizes: Sequence[float]) -> str:
    """Of the classes that occur."""
    return "balanced" if min(sizes) >= BALANCED * max(sizes) else "not balanced"


def advise(task: "Task", concern: Concern, study: Study | None, sizes: Sequence[float] = ()) -> Advice:
    """`sizes` are those of the study's classes."""
    keys, reasons = concern.keys, [concern.why]
    if concern.if_unbalanced and not sizes:
        others = listed((task.metrics[key].in_sentence for key in concern.if_unbalanced), quote=False)
        reasons.append(f"Where one class is much commoner, use {others}.")
    elif concern.if_unbalanced and balance(sizes) != "balanced":
        keys = concern.if_unbalanced
        reasons.append(f"Here, always answering the commonest class is {percent(max(sizes) / sum(sizes))} accurate.")
    metrics = [task.metrics[key] for key in dict.fromkeys([*concern.first, *keys, *concern.last])]
    reasons += filter(None, [concern.besides])
    if study:
        lacking = [metric for metric in metrics if all(own.lacks(metric) for own in study.subjects.values())]
        metrics = [metric for metric in metrics if metric not in lacking]
        reasons += [f"{m.short} needs {_LACKS[m.requires or '']}, which this analysis lacks." for m in lacking[:1]]
    return Advice(metrics, reasons, concern.beta)
