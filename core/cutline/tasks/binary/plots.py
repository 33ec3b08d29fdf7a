"""The figures of a yes-or-no question, by their short names."""

from cutline.exhibits.catalogue import Plot
from cutline.exhibits.matrix import Shown, matrix_figure
from cutline.tasks.binary.both_sets import PLOTS_OF_NEW_DATA
from cutline.tasks.binary.curve_figures import precision_recall, roc
from cutline.tasks.binary.dots import MOST_DOTS, dots
from cutline.tasks.binary.fairness_exhibits import fairness_figure
from cutline.tasks.binary.flow import flow_figure
from cutline.tasks.binary.gains import gains_plot, lift_plot, profit_plot
from cutline.tasks.binary.group_figures import calibration_by_group, roc_by_group
from cutline.tasks.binary.risk_figures import calibration_plot, decision_plot
from cutline.tasks.binary.score_figures import people, scores, sensitivity_and_specificity, trade_off
from cutline.tasks.binary.sheets import matrix_sheet
from cutline.tasks.binary.study import BinaryStudy


def _ranks(study: BinaryStudy) -> bool:
    return study.cohort.sample.has_both_classes and any(model.has_scores for model in study.models.values())


def _active_ranks(study: BinaryStudy) -> bool:
    return study.cohort.sample.has_both_classes and study.active.model.has_scores


def _has_risks(study: BinaryStudy) -> bool:
    return study.cohort.sample.has_both_classes and any(model.gives_risks for model in study.models.values())


_FOR_A_CURVE = "scores, and cases of both classes"
_RANKING = _FOR_A_CURVE, _ranks
_RISKS = "scores that are risks, and cases of both classes", _has_risks
_SCORES = "a model with scores", lambda study: study.active.model.has_scores
_RANKED = _FOR_A_CURVE, _active_ranks

PLOTS = {
    "roc": Plot(roc, *_RANKING),
    "pr": Plot(precision_recall, *_RANKING),
    "matrix": Plot(lambda study, work: matrix_figure(study, matrix_sheet(study, work), Shown.COUNTS)),
    "scores": Plot(scores, *_SCORES),
    "thresholds": Plot(trade_off, *_SCORES),
    "cut-offs": Plot(sensitivity_and_specificity, *_SCORES),
    "dots": Plot(
        dots,
        f"scores for up to {MOST_DOTS:,} cases",
        lambda study: study.active.model.has_scores and study.cohort.sample.n <= MOST_DOTS,
    ),
    "flow": Plot(flow_figure),
    "gains": Plot(gains_plot, *_RANKED),
    "lift": Plot(lift_plot, *_RANKED),
    "profit": Plot(
        profit_plot, f"an amount, {_FOR_A_CURVE}", lambda study: bool(study.cohort.rows.amount) and _active_ranks(study)
    ),
    "people": Plot(people, "cases of both classes", lambda study: study.cohort.sample.has_both_classes),
    "calibration": Plot(calibration_plot, *_RISKS),
    "fairness": Plot(fairness_figure, "--group", lambda study: study.grouping),
    "decision": Plot(decision_plot, *_RISKS),
    "group-roc": Plot(roc_by_group, f"--group, {_FOR_A_CURVE}", lambda study: study.grouping and _ranks(study)),
    "group-calibration": Plot(
        calibration_by_group, "--group, and risks", lambda study: study.grouping and study.active.model.gives_risks
    ),
    **PLOTS_OF_NEW_DATA,
}
