"""Which metrics to lead with, from what errors cost and what the data are like."""

from dataclasses import replace
from typing import NamedTuple

from cutline.analysis.analysis import Analysis
from cutline.analysis.notes import RARE
from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.notes import FAR_ABOVE, estimates, has_outliers
from cutline.analysis.work import Work
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Metric
from cutline.metrics.multiclass import MULTICLASS_METRICS
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.setup import Setup, Task
from cutline.text import listed, percent

CATALOGUES = {Task.BINARY: METRICS, Task.MULTICLASS: MULTICLASS_METRICS, Task.REGRESSION: REGRESSION_METRICS}
BALANCED = 0.5  # the rarest class has at least this share of the commonest's cases
CAVEATS = (
    "For a clinical decision, net benefit and calibration tell more than F1: they ask whether acting on the model does "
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


_WEIGHTED = "F-beta balances precision and recall, with {} counting twice as much."
_EQUAL = "Accuracy suits only balanced classes with equal costs."
CONCERNS = {
    Task.BINARY: (
        Concern(
            "A miss is what costs most",
            ("sensitivity", "npv"),
            "Recall says how many positives are found; NPV, how far no flag can be trusted.",
        ),
        Concern(
            "A false alarm is what costs most",
            ("ppv", "specificity"),
            "Precision says how many flags are right; specificity, how many negatives are left alone.",
        ),
        Concern("Both matter, a miss more", ("f_beta", "sensitivity", "ppv"), _WEIGHTED.format("recall"), 2),
        Concern(
            "Both matter, a false alarm more", ("f_beta", "ppv", "sensitivity"), _WEIGHTED.format("precision"), 0.5
        ),
        Concern("Both cost the same", ("accuracy",), _EQUAL, if_unbalanced=("mcc", "balanced_accuracy", "f1")),
        Concern("I only need to rank the cases", ("roc_auc",), "ROC AUC judges the ranking, at no one threshold."),
        Concern(
            "A patient's treatment depends on the risk",
            ("net_benefit", "calibration_intercept", "calibration_slope"),
            "Set the threshold to the risk at which acting is worthwhile, and read Calibration & benefit.",
        ),
    ),
    Task.MULTICLASS: (
        Concern("All mistakes cost the same", ("accuracy",), _EQUAL, if_unbalanced=("mcc", "balanced_accuracy")),
        Concern(
            "Missing a rare class is as bad as missing a common one",
            ("balanced_accuracy", "f1_macro"),
            "These count each class the same. Read each class's sensitivity too.",
        ),
        Concern(
            "The classes are ordered, and a near miss costs less",
            ("kappa_quadratic",),
            "The weighted kappa charges a mistake by how far it is off.",
        ),
        Concern(
            "The probabilities themselves will be used",
            ("log_loss", "roc_auc_macro"),
            "These judge the probabilities, not only the class with the highest.",
        ),
    ),
    Task.REGRESSION: (
        Concern(
            "A large error is much worse than a small one",
            ("rmse",),
            "RMSE is the usual choice: it is in the outcome's own unit, and squares each error before averaging.",
        ),
        Concern(
            "There are outliers, which should not decide",
            ("mae", "median_absolute_error"),
            "MAE counts an error in proportion to its size.",
        ),
        Concern(
            "It matters whether a limit is passed",
            ("bias", "rmse"),
            "A bias shifts cases across the limit. Set the limit on the left, and read sensitivity and PPV for it.",
        ),
        Concern(
            "I compare outcomes on different scales",
            ("r2",),
            "R² has no unit: it compares the errors with those of always predicting the mean.",
        ),
        Concern("An error matters relative to the true value", ("mape",), "MAPE is the error as a percentage."),
    ),
}
_LACKS = {"scores": "scores", "risks": "probabilities", "order": "a class order (Columns dialog)"}


class Advice(NamedTuple):
    metrics: list[Metric]
    reasons: list[str]
    beta: float | None

    def applied_to(self, setup: Setup) -> Setup:
        method = replace(setup.method, beta=self.beta or setup.method.beta)
        return replace(setup, method=method, leading=tuple(metric.key for metric in self.metrics))


def task_of(study: Study) -> Task:
    return Task.BINARY if isinstance(study, Analysis) else study.setup.columns.task


def _class_sizes(study: Study) -> list[float]:
    if isinstance(study, Analysis):
        return [study.cohort.cases.positives, study.cohort.cases.negatives]
    return [size for size in study.active.confusion.true if size] if study.active.classes else []


def _about_the_errors(study: Study, work: Work) -> str:
    """Empty until the estimates are in."""
    if None in estimates(study.active, [REGRESSION_METRICS["rmse"], REGRESSION_METRICS["mae"]], work):
        return ""
    if has_outliers(study.active, work):
        return f"In these data, outliers drive the RMSE of {study.active.name}: it is over {FAR_ABOVE} times the MAE."
    return f"In these data, the RMSE of {study.active.name} is at most {FAR_ABOVE} times its MAE: no sign of outliers."


def about_the_data(study: Study, work: Work) -> str:
    n, sizes = study.cohort.cases.n, _class_sizes(study)
    if not sizes:
        return _about_the_errors(study, work)
    if len(sizes) == 1:
        return "In these data all cases are of one class."
    balance = "balanced" if min(sizes) >= BALANCED * max(sizes) else "not balanced"
    if isinstance(study, TaskAnalysis):
        return f"In these data the classes are {balance}: from {percent(min(sizes) / n)} to {percent(max(sizes) / n)}."
    rare = " Positives are rare." if 0 < sizes[0] < RARE * n else ""
    return f"In these data {percent(sizes[0] / n)} of the cases are positive, so the classes are {balance}.{rare}"


def advise(task: Task, concern: Concern, study: Study | None) -> Advice:
    """`study` poses this task. Without one, the advice is general."""
    keys, reasons, sizes = concern.keys, [concern.why], _class_sizes(study) if study else []
    others = listed((CATALOGUES[task][key].in_sentence for key in concern.if_unbalanced), quote=False)
    if concern.if_unbalanced and not study:
        reasons.append(f"Where one class is much commoner, use {others}.")
    elif concern.if_unbalanced and min(sizes) < BALANCED * max(sizes):
        keys = concern.if_unbalanced
        reasons.append(f"Here, always answering the commonest class is {percent(max(sizes) / sum(sizes))} accurate.")
    if task is Task.BINARY and (not sizes or sizes[0] < RARE * sum(sizes)):
        if sizes:
            keys = ("average_precision", *keys) if "roc_auc" in keys else (*keys, "average_precision")
        reasons.append("Where positives are rare, read the precision–recall curve, which average precision sums up.")
    metrics = [CATALOGUES[task][key] for key in keys]
    if study:
        offered = study.metrics(study.subjects.values())
        has_scores = any(model.has_scores for model in study.cohort.models.values())
        lacking = [m for m in metrics if m not in offered or (m.requires == "scores" and not has_scores)]
        metrics = [metric for metric in metrics if metric not in lacking]
        reasons += [f"{m.short} needs {_LACKS[m.requires or '']}, which this analysis lacks." for m in lacking[:1]]
    return Advice(metrics, reasons, concern.beta)
