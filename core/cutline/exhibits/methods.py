"""The methods paragraph, written from the methods that the report's own results name."""

import platform
import re
from collections.abc import Sequence
from importlib.metadata import version

from cutline.exhibits.document import Document
from cutline.exhibits.group_report import grouping_methods
from cutline.exhibits.sheet import Estimate, Sheet
from cutline.exhibits.sheets import for_print
from cutline.inference.result import Technique
from cutline.study.both_sets import FIRST_SET
from cutline.study.study import Study
from cutline.text import counted, level, listed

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


def methods_paragraphs(study: Study, of_the_task: Sequence[str], sheets: Sequence[Sheet]) -> list[str]:
    estimates = [estimate for sheet in sheets for estimate in sheet.estimates if estimate.result.method]
    paragraphs = [*_cases(study), *of_the_task], _uncertainty(study, estimates), _software(study)
    return [" ".join(sentences) for sentences in paragraphs]


def _cases(study: Study) -> list[str]:
    cohort, columns = study.cohort, study.setup.columns
    names, cases = listed(study.subjects, 99, quote=False), counted(cohort.sample.n, "case")
    verb, cases = ("were", f"the same {cases}") if len(study.subjects) > 1 else ("was", cases)
    sentences = [f'{names} {verb} evaluated against "{columns.outcome_name}" on {cases}.']
    if cohort.sample.frequency is not None:
        sentences.append(f'Each row of the data stood for the number of cases given in "{columns.count}".')
    if columns.weight:
        sentences.append(
            f'Each case was weighted by "{columns.weight}" (Kish\'s effective sample size: '
            f"{cohort.sample.effective_n:,.0f}). Variances came from the weighted influences of the cases, and the "
            "intervals of shares and ratios from the number of equal cases that would have that variance."
        )
    if where := study.setup.where:
        also = ", in the new data too" if study.new_files or study.setup.split else ""
        sentences.append(f"Only the rows where {cohort.rows.in_words(*where)} were studied{also}.")
    if cohort.rows.left_out:
        rows = counted(cohort.rows.rows_left_out, "row")
        sentences.append(f"Rows that could not be used were left out ({rows}); nothing was imputed.")
    if cohort.sample.cluster is not None:
        ids = counted(cohort.sample.clusters, "ID")
        sentences.append(
            f"The cases came from {ids}, so each variance was multiplied by a design effect, estimated from the cases' "
            "influences summed by ID, and any bootstrap drew whole IDs."
        )
    if split := study.setup.split:
        sentences.append(f"Rows where {cohort.rows.in_words(split.condition)} were held out{study.task.on_new_data}.")
    elif study.new_files:
        sentences.append(f"{study.new_files.name} was a second data set{study.task.on_new_data}.")
    return sentences + grouping_methods(study)


def _by_method(study: Study, estimates: Sequence[Estimate]) -> str:
    names: dict[str, dict[str, None]] = {}
    for metric, result, *_ in estimates:
        assert result.method is not None
        names.setdefault(result.method.technique.phrase, {})[for_print(metric.in_sentence, study)] = None
    return "; ".join(f"for {listed(own, 99, quote=False)}, {phrase}" for phrase, own in names.items())


def _uncertainty(study: Study, estimates: Sequence[Estimate]) -> list[str]:
    method, sentences = study.setup.method, []
    if single := _by_method(
        study, [one for one in estimates if not one.result.versus and one.metric.requires != "rule"]
    ):
        sentences.append(
            f"The {level(method.confidence)} confidence intervals (CI) were obtained as follows: {single}."
        )
    differences = [one for one in estimates if one.result.versus and one.result.method]
    apart = [one for one in differences if one.result.method and one.result.method.technique is Technique.BETWEEN]
    if between := _by_method(study, apart):
        sentences.append(f"Differences between sets of cases were assessed as follows: {between}.")
    if paired := _by_method(study, [one for one in differences if one not in apart]):
        sentences.append(f"Differences from {study.reference.name} were assessed as follows: {paired}.")
    if any(one.result.p is not None for one in estimates):
        adjusted = " and adjusted across the models by Holm's method" if len(study.subjects) > 2 else ""
        sentences.append(f"P values were two-sided{adjusted}.")
        if len(study.subjects) == 2 and any(one.result.versus == FIRST_SET for one in apart):
            sentences.append("Those for the new data were adjusted across the models by Holm's method.")
    if resampled := [one.result.method for one in estimates if one.result.method and one.result.method.resamples]:
        sentences.append(f"Bootstraps had {method.resamples:,} unstratified resamples (seed {method.seed}).")
    if any(procedure.skipped for procedure in resampled):
        sentences.append("Resamples in which a figure was undefined were skipped for that figure.")
    return sentences


def _software(study: Study) -> list[str]:
    libraries = listed((f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas")), quote=False)
    sentences = [
        f"The analysis used Cutline {version('cutline')}, with Python {platform.python_version()}, {libraries}."
    ]
    for table in (one for whole in study.tables for one in whole.parts):
        if table.checksum:
            sentences.append(f"The SHA-256 checksum of {table.name} was {table.checksum}.")
        elif table.source.path:
            sentences.append(f"{table.name} has changed or gone since it was read, so it has no checksum.")
    return sentences
