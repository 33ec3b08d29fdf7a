"""What a study is to show, and what is assumed of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cutline.errors import CutlineError
from cutline.metrics.method import Method
from cutline.text import exact, level, listed, parse_prevalence, typed_number
from cutline.vocabulary import Vocabulary, joined, phrase

QUESTIONS = {
    "precision": "Estimate with a given precision",
    "target": "Show that a target is exceeded",
    "compare": "Tell two models apart",
    "validate": "Validate a risk model",
}
METRICS = {"sensitivity": "sensitivity", "specificity": "specificity", "roc_auc": "AUC"}


class Input(NamedTuple):
    title: str  # {} is the metric
    about: str
    low: float = 0.001
    high: float = 0.999
    default: float | None = None
    is_share: bool | None = False  # it is written in percent; None: unless the metric is the AUC


INPUTS = {
    "prevalence": Input("Prevalence", "the share of positives among the cases to be recruited", 1e-5, 1, is_share=True),
    "expected": Input("Expected {}", "the true value that is assumed", high=0.9999, is_share=None),
    "other": Input(
        "The other model's {}", "the true value that is assumed for the other model", high=0.9999, is_share=None
    ),
    "width": Input(
        "Width of the {} interval",
        "the interval's whole width: 10% is about ±5%",
        1e-4,
        0.9,
        default=0.1,
        is_share=None,
    ),
    "target": Input("Target to exceed", "what the lower end of the interval is to exceed", 0.1, is_share=True),
    "correlation": Input("Correlation of the scores", "of the two models' scores, within each class", -0.99, 0.999),
    "disagreement": Input(
        "They disagree on", "the share of that class on which the two give different answers", 0, 1, is_share=True
    ),
    "power": Input("Power", "the chance that the study shows it", 0.5, 0.999, default=0.8, is_share=True),
    "oe_width": Input("Width for observed / expected", "the width for observed / expected", 1e-3, 2, default=0.2),
    "slope_width": Input(
        "Width for the calibration slope", "the width for the calibration slope", 1e-3, 2, default=0.2
    ),
    "risk_threshold": Input("Risk threshold (optional)", "the risk at which to judge net benefit", is_share=True),
    "benefit_width": Input(
        "Width for net benefit / prevalence", "the width for net benefit over the prevalence", 1e-3, 2, default=0.2
    ),
}


def metrics_for(question: str) -> list[str]:
    return {"target": ["sensitivity", "specificity"], "validate": ["roc_auc"]}.get(question, list(METRICS))


def inputs_for(question: str, metric: str) -> list[str]:
    own = {
        "precision": ["width"],
        "target": ["target", "power"],
        "compare": ["other", "correlation" if metric == "roc_auc" else "disagreement", "power"],
        "validate": ["width", "oe_width", "slope_width", "risk_threshold", "benefit_width"],
    }
    return ["prevalence", "expected", *own[question]]


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def title_of(name: str, metric: str) -> str:
    return INPUTS[name].title.format(METRICS[metric])


def written(name: str, metric: str, value: float) -> str:
    is_share = INPUTS[name].is_share
    return level(value) if is_share or (is_share is None and metric != "roc_auc") else exact(value)


@dataclass(frozen=True)
class Design:
    question: str
    metric: str
    figures: Mapping[str, float]  # by the names in `INPUTS`
    method: Method = field(default_factory=Method)
    # How many times the variance of normal scores the positives and the negatives give to an AUC, or a difference.
    spread: tuple[float, float] = (1, 1)
    words: Vocabulary = Vocabulary.MODEL

    def __getitem__(self, name: str) -> float:
        return self.figures[name]

    def text(self, name: str) -> str:
        return written(name, self.metric, self[name])

    @property
    def share(self) -> float:
        """Of the cases, those that a sensitivity or specificity rests on."""
        return 1 - self["prevalence"] if self.metric == "specificity" else self["prevalence"]


def checked_metric(question: str, metric: str | None) -> str:
    if not isinstance(question, str) or question not in QUESTIONS:
        raise CutlineError(f"The question comes first, and is {listed(QUESTIONS, last='or')}.")
    offered = metrics_for(question)
    if metric is None and len(offered) == 1:
        return offered[0]
    if metric is None or metric not in offered:
        raise CutlineError(f"This plan is for {listed(offered, last='or')}.", "Name one with --metric.")
    return metric


def design_of(
    question: str, metric: str, given: Mapping[str, object], method: Method, spread: tuple[float, float] = (1, 1)
) -> Design:
    """From numbers or their texts. Refuses what is missing, out of range or of no use to the question."""
    names, figures = inputs_for(question, metric), {}
    if unused := [option(name) for name in given if name not in names]:
        raise CutlineError(f"This plan has no use for {listed(unused, quote=False)}.")
    for name in names:
        about, title, typed = INPUTS[name], title_of(name, metric), str(given.get(name, "")).strip()
        if not typed:
            if about.default is not None:
                figures[name] = about.default
            elif name != "risk_threshold":
                raise CutlineError(phrase(f'"{title}" is needed: {about.about}.'), f"Give {option(name)}.")
            continue
        try:
            figures[name] = value = parse_prevalence(typed) if name == "prevalence" else typed_number(typed)
        except CutlineError as error:
            raise CutlineError(joined(": ", [phrase(title), error.cause]), f"Change {option(name)}.") from None
        if not about.low <= value <= about.high:
            low, high = (written(name, metric, end) for end in (about.low, about.high))
            hint = f" For a percentage, type {typed}%." if 1 < value < 100 and "%" in high and "%" not in typed else ""
            cause = joined(" ", [phrase(f'"{title}" runs from {low} to {high},'), f"not {typed}.{hint}"])
            raise CutlineError(cause, f"Change {option(name)}.")
    if figures["prevalence"] == 1 and metric != "sensitivity":
        raise CutlineError(f"At a prevalence of 100% there are no negatives, and so no {METRICS[metric]}.")
    return Design(question, metric, figures, method, spread)
