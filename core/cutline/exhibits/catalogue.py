"""The figures by their short names. A task lists its own in `Task.plots`, and these serve every task."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from cutline.errors import CutlineError
from cutline.exhibits.figure import Figure
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.group_sheets import group_differences_sheet, subgroups_sheet
from cutline.exhibits.new_data import drift_plot
from cutline.exhibits.over_time import metric_over_time, outcome_over_time, shift_over_time
from cutline.exhibits.sheets import differences_sheet, models_sheet
from cutline.metrics.definition import Metric
from cutline.setup.styles import Panel
from cutline.study.folds import as_judged
from cutline.study.slices import new_data_of, unlabelled_of
from cutline.study.study import Study
from cutline.study.trend import is_by_period
from cutline.text import listed
from cutline.work import Work


class Plot(NamedTuple):
    make: Callable[[Any, Work], Figure | None]  # from a study of its task
    needs: str = ""  # in words, what `applies` asks for
    applies: Callable[[Any], object] = lambda study: True


class MetricPlot(NamedTuple):
    """Of one metric, which the user may choose."""

    make: Callable[[Study, Work, Metric], Figure]
    needs: str = ""
    applies: Callable[[Any], object] = lambda study: True


_BY_PERIOD = "--group with --period", is_by_period
TITLES = {
    "roc": "ROC curve",
    "pr": "Precision–recall curve",
    "matrix": "Confusion matrix",
    "scores": "Scores by outcome",
    "dots": "Every case as a dot",
    "thresholds": "At each threshold",
    "cut-offs": "Sensitivity and specificity",
    "flow": "Flow of cases",
    "gains": "Cumulative gains",
    "people": "In a population",
    "decision": "Decision curve",
    "incidence": "Events over time",
    "auc_over_time": "AUC over time",
    "agreement": "Predicted against observed",
    "bland-altman": "Bland–Altman",
    "errors": "Distribution of the residuals",
    "models": "Each model",
    "group-roc": "ROC curves by group",
    "group-calibration": "Calibration by group",
    "group-differences": "Differences between groups",
    "time": "Over time",
    "time-outcome": "Outcome over time",
    "time-shift": "Shift over time",
    "new-roc": "ROC curves of both sets",
    "new-pr": "Precision–recall curves of both sets",
    "new-calibration": "Calibration of both sets",
    "new-errors": "Errors in both sets",
    "new-predictions": "Predictions in both sets",
}


def of_both_sets(title: str, needs: str = "", applies: Callable[[Any], object] = lambda study: True) -> Plot:
    """One of `Task.plots_of_both_sets`."""

    def make(study: Study, work: Work) -> Figure | None:
        new = new_data_of(study, work)
        plot = new and study.task.plots_of_both_sets(study, new.study).get(title)
        return plot(study, new.study, work) if new and plot else None

    def has_both(study: Study) -> object:
        return (study.new_files or study.setup.split) and applies(study)

    return Plot(make, f"--validate or --split{needs}", has_both)


def _drift(study: Study, work: Work) -> Figure | None:
    new = unlabelled_of(study, work)
    return None if new is None else drift_plot(study.parts[0], new, work)


def models_forest(study: Study, work: Work, metric: Metric) -> Figure:
    return forest_figure(models_sheet(as_judged(study, work), work, metric))


def _differences(study: Study, work: Work, metric: Metric) -> Figure:
    return forest_figure(differences_sheet(as_judged(study, work), work, [metric]))


FOR_EVERY_TASK: dict[str, Plot | MetricPlot] = {
    "time": MetricPlot(metric_over_time, *_BY_PERIOD),
    "time-outcome": Plot(outcome_over_time, *_BY_PERIOD),
    "time-shift": Plot(shift_over_time, *_BY_PERIOD),
    "new-predictions": Plot(_drift, "--validate, with new data that have no outcome", lambda study: study.new_files),
    "models": MetricPlot(models_forest),
    "differences": MetricPlot(_differences, "two models or more", lambda study: len(study.subjects) > 1),
    "group-differences": MetricPlot(
        lambda study, work, metric: forest_figure(group_differences_sheet(study, work, [metric])),
        "--group",
        lambda study: study.grouping,
    ),
    "subgroups": MetricPlot(
        lambda study, work, metric: forest_figure(subgroups_sheet(study, work, [metric], metric)),
        "--group",
        lambda study: study.grouping,
    ),
}


def plots_of(study: Study) -> Mapping[str, tuple[Plot | MetricPlot, Study]]:
    """Each with the study that it shows. Where a yes-or-no question is asked, a name that both have means that."""
    own = {name: (plot, part) for part in study.parts for name, plot in part.task.plots.items()}
    return {**own, **{name: (plot, study) for name, plot in FOR_EVERY_TASK.items()}}


def offered(study: Study) -> dict[str, str]:
    """The titles of those that apply, by their short names."""
    names = (name for name, (plot, part) in plots_of(study).items() if plot.applies(part))
    return {name: study.words(TITLES.get(name, name.capitalize())) for name in names}


def panel_figure(study: Study, panel: Panel, work: Work) -> Figure | None:
    """Of a panel that a style has saved. None where it was made for other data, and these have no such figure."""
    model = panel.model and study.setup.columns.names.of(panel.model)
    try:
        return named_figure(study, panel.kind, work, model if model in study.subjects else None, panel.metric)
    except CutlineError:
        return None


def named_figure(study: Study, name: str, work: Work, model: str | None = None, key: str | None = None) -> Figure:
    """`model` is the one in front, and `key` the metric of a forest plot."""
    if model is not None and model not in study.subjects:
        raise CutlineError(f'There is no model "{model}". The models are {listed(study.subjects, 20)}.')
    study = study.viewed(active=model or study.active.name)
    plots = plots_of(study)
    others = f"These apply: {listed(offered(study), 99, quote=False)}."
    if name not in plots:
        raise CutlineError(f'There is no figure "{name}" for this kind of outcome. {others}')
    plot, part = plots[name]
    if not plot.applies(part):
        raise CutlineError(f'The figure "{name}" needs {plot.needs}. {others}')
    if isinstance(plot, MetricPlot):
        part = next((one for one in reversed(study.parts) if key in one.task.metrics), part)
        metrics = {metric.key: metric for metric in part.metrics(part.subjects.values())}
        if key is not None and key not in metrics:
            raise CutlineError(f'There is no metric "{key}" here. There are {listed(metrics, 99, quote=False)}.')
        return plot.make(part, work, metrics[key] if key else part.deciding_metric)
    if key is not None:
        raise CutlineError(f'The figure "{name}" is not of one metric, so --metric does not apply.')
    if (figure := plot.make(part, work)) is None:
        raise CutlineError(f'These data leave nothing to draw in "{name}".')
    return figure
