"""The methods paragraph, written from the methods that the report's own results name."""

import platform
import re
from collections.abc import Sequence
from importlib.metadata import version

from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.reliability import has_curve
from cutline.analysis.resampling import FEWEST_IDS
from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import TaskAnalysis, parts_of
from cutline.documents.document import Document
from cutline.documents.sheet import Estimate, Sheet
from cutline.documents.sheets import for_print
from cutline.text import counted, exact, level, listed, prevalence_text

_PHRASES = {  # by how a result's method starts
    "Wilson, on": "where it was 0 or 100%, Wilson's score method on the number of IDs",
    "Wilson": "Wilson's score method",
    "Clopper": "the Clopper-Pearson method",
    "log method": "the log method",
    "Koopman": "where a cell was zero, Koopman's score method",
    "Newcombe": "Newcombe's square-and-add method",
    "DeLong, logit": "DeLong's variance on the logit scale",
    "DeLong": "DeLong's method",
    "paired DeLong": "DeLong's method for paired curves",
    "Wald": "the Wald method",
    "the likelihood": "the likelihood ratio's interval, through Bayes' rule",
    "infinitesimal": "the infinitesimal jackknife",
    "exact McNemar": "the exact McNemar test, with a paired percentile bootstrap for the interval",
}
_ABBREVIATIONS = {
    "AUC": "area under the curve",
    "LR": "likelihood ratio",
    "MAE": "mean absolute error",
    "MAPE": "mean absolute percentage error",
    "MCC": "Matthews correlation coefficient",
    "MSE": "mean squared error",
    "NPV": "negative predictive value",
    "PPV": "positive predictive value",
    "RMSE": "root mean squared error",
    "ROC": "receiver operating characteristic",
}


def abbreviations_in(document: Document) -> str:
    words = {
        word for sheet in document.sheets for one in sheet.estimates for word in re.findall(r"\w+", one.metric.short)
    }
    used = {"CI": "confidence interval"} | {short: long for short, long in _ABBREVIATIONS.items() if short in words}
    return "Abbreviations: " + "; ".join(f"{short}, {long}" for short, long in sorted(used.items())) + "."


def methods_paragraphs(study: Study, sheets: Sequence[Sheet]) -> list[str]:
    whole, question = parts_of(study)
    estimates = [estimate for sheet in sheets for estimate in sheet.estimates if estimate.result.method]
    sentences = [*_cases(study), *(_whole(whole) if whole else ()), *(_question(question) if question else ())]
    return [" ".join([*sentences, *_uncertainty(study, estimates)]), " ".join(_software(study))]


def _cases(study: Study) -> list[str]:
    cohort, columns = study.cohort, study.setup.columns
    sentences = [f"{listed(study.subjects, 99, quote=False)} {'were' if len(study.subjects) > 1 else 'was'} evaluated"]
    sentences[0] += (
        f' against "{columns.truth}" on {"the same " * (len(study.subjects) > 1)}{counted(cohort.cases.n, "case")}.'
    )
    if cohort.cases.counts is not None:
        sentences.append(f'Each row of the data stood for the number of cases given in "{columns.count}".')
    if cohort.left_out:
        rows = counted(cohort.rows_left_out, "row")
        sentences.append(f"Rows that could not be used were left out ({rows}); nothing was imputed.")
    if cohort.cases.ids is not None:
        ids = counted(cohort.cases.id_count, "ID")
        sentences.append(f"The cases came from {ids}, so intervals and tests were based on whole IDs.")
        sentences.append(f"A figure that rested on fewer than {FEWEST_IDS} IDs was neither resampled nor tested.")
    if grouping := study.setup.grouping:
        cuts = f", cut at {listed(map(exact, grouping.cuts), 99, quote=False)}" * bool(grouping.cuts)
        sentences.append(f'Subgroups were formed by "{grouping.column}"{cuts}, and were not tested against each other.')
    return sentences


def _how_set(cut: Cut) -> str:
    if cut.threshold.rule:
        return f'chosen on these data by the rule "{cut.threshold.rule.words}"'
    return f"set to give the {cut.how_set}" if cut.leader else cut.how_set


def _whole(analysis: TaskAnalysis) -> list[str]:
    models, classes = list(analysis.subjects.values()), analysis.cohort.classes
    if not classes:
        return [
            "An error was the predicted minus the observed value, and R² was 1 minus the ratio of the squared errors "
            "to those of predicting the mean."
        ]
    sentences = ["Each class was also judged against the rest; macro averages weighted the classes equally."]
    if any(model.has_scores for model in models):
        sentences.append("Where a model scored each class, the highest score gave its predicted class.")
    if models[0].is_ordered:
        sentences.append(
            f"The weighted kappa had quadratic weights over the order {listed(classes, 100, quote=False)}."
        )
    return sentences


def _question(analysis: Analysis) -> list[str]:
    method, cuts = analysis.setup.method, [cut for cut in analysis.cuts.values() if cut.model.has_scores]
    sentences = [f"A case was positive when {analysis.cohort.classes.definition}."]
    alike: dict[tuple[str, str], list[str]] = {}
    for cut in cuts:
        alike.setdefault((cut.condition, _how_set(cut)), []).append(cut.name)
    for (condition, how), names in alike.items():
        sentences.append(
            f"{listed(names, 99, quote=False)} flagged a case at a score {condition}; that threshold was {how}."
        )
    if any(cut.threshold.rule and cut.splits for cut in cuts) and method.resamples:
        sentences.append(
            "To estimate performance on new cases, the threshold was chosen again in each resample and judged on the "
            "cases left out of it."
        )
    if analysis.setup.zones.keys() & analysis.models.keys():
        sentences.append("A second threshold bounded a grey zone, and each zone was given its likelihood ratio.")
    if split := analysis.setup.split:
        held_out = f"Rows where {split.column} = {split.value} were held out"
        sentences.append(f"{held_out}, and the main thresholds were then applied to them unchanged.")
    elif analysis.new_files:
        sentences.append(f"The main thresholds were applied unchanged to a second data set, {analysis.new_files.name}.")
    if cuts:
        sentences.append("Average precision was the area under the precision–recall curve drawn as steps.")
    if span := method.partial:
        sentences.append(f"The partial AUC covered {span.axis} from {level(span.low)} to {level(span.high)}.")
    if method.beta != 1:
        sentences.append(f"F-beta had β = {exact(method.beta)}.")
    if method.prevalence:
        sentences.append(
            f"Predictive values were also worked out for a prevalence of {prevalence_text(method.prevalence)}."
        )
    if any(cut.model.gives_risks for cut in cuts) and analysis.cohort.cases.has_both_classes:
        is_smoothed = any(cut.model.gives_risks and has_curve(cut.model) for cut in cuts)
        plotted = "by a local quadratic smoother" if is_smoothed else "in groups of cases"
        sentences.append(
            f"Calibration was assessed by logistic regression on the logit of the risk and {plotted}, "
            "and clinical usefulness by decision curves."
        )
    return sentences


def _phrase(method: str) -> str:
    if known := next((phrase for start, phrase in _PHRASES.items() if method.startswith(start)), None):
        return known if ";" in method or "McNemar" not in method else "the exact McNemar test"
    details = (
        ("thresholds set again", ", setting the thresholds again in each resample"),
        ("large-sample", ", in which all but the most outlying cases were replaced by their normal limit"),
    )
    return f"a {'paired ' * ('paired' in method)}percentile bootstrap" + "".join(
        t for part, t in details if part in method
    )


def _by_method(study: Study, estimates: Sequence[Estimate]) -> str:
    names: dict[str, dict[str, None]] = {}
    for metric, result, _ in estimates:
        names.setdefault(_phrase(result.method or ""), {})[for_print(metric.in_sentence, study)] = None
    return "; ".join(f"for {listed(own, 99, quote=False)}, {phrase}" for phrase, own in names.items())


def _uncertainty(study: Study, estimates: Sequence[Estimate]) -> list[str]:
    method, sentences = study.setup.method, []
    if single := _by_method(
        study, [one for one in estimates if not one.result.versus and one.metric.requires != "rule"]
    ):
        sentences.append(
            f"The {level(method.confidence)} confidence intervals (CI) were obtained as follows: {single}."
        )
    if paired := _by_method(study, [one for one in estimates if one.result.versus]):
        sentences.append(f"Differences from {study.reference.name} were assessed as follows: {paired}.")
    if any(one.result.p is not None for one in estimates):
        adjusted = " and adjusted across the models by Holm's method" if len(study.subjects) > 2 else ""
        sentences.append(f"P values were two-sided{adjusted}.")
    if method.resamples:
        skipped = " Resamples in which a metric was undefined were skipped for that metric."
        was_skipped = any("skipped" in (one.result.method or "") for one in estimates)
        sentences.append(
            f"Bootstraps had {method.resamples:,} unstratified resamples (seed {method.seed}).{skipped * was_skipped}"
        )
    return sentences


def _software(study: Study) -> list[str]:
    libraries = listed((f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas")), quote=False)
    sentences = [
        f"The analysis used Cutline {version('cutline')}, with Python {platform.python_version()}, {libraries}."
    ]
    for table in study.tables:
        if table.checksum:
            sentences.append(f"The SHA-256 checksum of {table.name} was {table.checksum}.")
        elif table.source.path:
            sentences.append(f"{table.name} has changed or gone since it was read, so it has no checksum.")
    return sentences
