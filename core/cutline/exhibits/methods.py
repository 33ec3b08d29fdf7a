"""The methods paragraph, written from the methods that the report's own results name."""

import platform
import re
from collections.abc import Sequence
from importlib.metadata import version

from cutline.exhibits.document import Document
from cutline.exhibits.fold_sheets import folds_method
from cutline.exhibits.group_report import grouping_method
from cutline.exhibits.kinds import kind_of
from cutline.exhibits.ranking import ranking_methods
from cutline.exhibits.references import OF_METRICS, OF_TECHNIQUES, cite
from cutline.exhibits.sheet import Estimate
from cutline.exhibits.sheets import for_print
from cutline.inference.result import Technique
from cutline.questions import Ruling
from cutline.setup.composition import Kind, Section
from cutline.study.both_sets import FIRST_SET
from cutline.study.folds import folds_of
from cutline.study.slices import unlabelled_of
from cutline.study.study import Study
from cutline.text import counted, level, listed
from cutline.work import Work

_ABBREVIATIONS = {
    "AUC": "area under the curve",
    "ICI": "integrated calibration index",
    "KS": "Kolmogorov–Smirnov statistic",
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
_HOW_ANSWERED = {
    Ruling.LOWEST: "Results that were given as text, such as those not detected, ranked below all numbers{where}.",
    Ruling.HIGHEST: "Results that were given as text, such as those off the scale, ranked above all numbers{where}.",
    Ruling.MISSING: "Some codes or texts{where} were taken to mean that a value was missing.",
}
_GUIDELINES = {Kind.DIAGNOSTIC: ("STARD", "stard"), Kind.VALIDATION: ("TRIPOD+AI", "tripod")}


def _abbreviations(document: Document) -> str:
    words = {word for one in document.estimates for word in re.findall(r"\w+", one.metric.short)}
    used = {"CI": "confidence interval"} | {short: long for short, long in _ABBREVIATIONS.items() if short in words}
    return "Abbreviations: " + "; ".join(f"{short}, {long}" for short, long in sorted(used.items())) + "."


def methods_paragraphs(study: Study, work: Work, document: Document, of_the_tasks: Sequence[list[str]]) -> list[str]:
    """Of what the document shows, with marks for the sources."""
    estimates = [estimate for estimate in document.estimates if estimate.result.method]
    analyses = _definitions(study, estimates)
    if folds := folds_of(study, work):
        analyses.append(study.words(folds_method(folds)))
    if Section.RANKING in document.starts:
        analyses += ranking_methods(study, work)
    if Section.SUBGROUPS in document.starts:
        analyses.append(grouping_method(study))
    by_period = Section.SUBGROUPS in document.starts and any(own.period for own in study.setup.groupings)
    if by_period or (Section.NEW_DATA in document.starts and unlabelled_of(study, work)):
        analyses.append(f"A shift in the predictions was measured by the population stability index{cite('yurdakul')}.")
    paragraphs = [
        [*_cases(study), *_readings(study)],
        [*(text for own in of_the_tasks for text in own), *analyses],
        _uncertainty(study, estimates),
        [*_software(study), *_guideline(study)],
        [_abbreviations(document)],
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _cases(study: Study) -> list[str]:
    cohort, columns, words = study.cohort, study.setup.columns, study.words
    names, cases = listed(study.subjects, 99, quote=False), counted(cohort.sample.n, words("case"))
    verb, cases = ("were", f"the same {cases}") if len(study.subjects) > 1 else ("was", cases)
    subject = words("The models" if len(study.subjects) > 1 else "The model")
    truth = words.either(test="the reference standard", model="the outcome")
    sentences = [f'{subject} {names} {verb} evaluated against {truth}, "{columns.outcome_name}", on {cases}.']
    if cohort.sample.frequency is not None:
        text = 'Each row of the data stood for the number of cases given in "{count}".'
        sentences.append(words(text, count=columns.count))
    if columns.weight:
        text = (
            'Each case was weighted by "{weight}" (Kish\'s effective sample size{source}: {size}). Variances came from '
            "the weighted influences of the cases, and the intervals of shares and ratios from the number of equal "
            "cases that would have that variance."
        )
        sentences.append(
            words(text, weight=columns.weight, source=cite("kish"), size=f"{cohort.sample.effective_n:,.0f}")
        )
    if where := study.setup.where:
        also = ", in the new data too" if study.new_files or study.setup.split else ""
        sentences.append(f"Only the rows where {cohort.rows.in_words(*where)} were studied{also}.")
    if cohort.rows.left_out:
        rows = counted(cohort.rows.rows_left_out, "row")
        sentences.append(f"Rows that could not be used were left out ({rows}); nothing was imputed.")
    if cohort.sample.cluster is not None:
        text = (
            "The cases came from {ids}, so each variance was multiplied by a design effect{source}, estimated from the "
            "cases' influences summed by ID, and any bootstrap drew whole IDs."
        )
        sentences.append(words(text, ids=counted(cohort.sample.clusters, "ID"), source=cite("kish")))
    on_new_data = words(study.task.on_new_data)
    if split := study.setup.split:
        sentences.append(f"Rows where {cohort.rows.in_words(split.condition)} were held out{on_new_data}.")
    elif study.new_files:
        sentences.append(f"{study.new_files.name} was a second data set{on_new_data}.")
    return sentences


def _readings(study: Study) -> list[str]:
    """How cells that hold no plain number were read. They are not quoted, as one may be about a single person."""
    columns, numbers, sentences = study.setup.columns, study.cohort.dataset.numbers, []
    for ruling, text in _HOW_ANSWERED.items():
        if answers := [answer for answer in columns.answers if answer.ruling is ruling]:
            names = dict.fromkeys(columns.names.of(answer.column) for answer in answers if answer.column)
            sentences.append(text.format(where=f" in {listed(names)}" if names else ""))
    shown = (name for model in columns.models if model.name not in study.setup.unread for name in model.columns)
    if bounded := [name for name in shown if name in numbers and len(numbers[name].below) + len(numbers[name].above)]:
        names_text = listed(map(columns.names.of, bounded))
        sentences.append(f"In {names_text}, results beyond a limit of measurement ranked just beyond that limit.")
    return sentences


def _definitions(study: Study, estimates: Sequence[Estimate]) -> list[str]:
    metrics = dict.fromkeys(one.metric for one in estimates if one.metric.key in OF_METRICS)
    cited = dict.fromkeys(study.words(metric.in_sentence) + cite(OF_METRICS[metric.key]) for metric in metrics)
    return [f"The published definitions were used for {listed(cited, 99, quote=False)}."] if cited else []


def _by_method(study: Study, estimates: Sequence[Estimate]) -> str:
    names: dict[Technique, dict[str, None]] = {}
    for metric, result, *_ in estimates:
        assert result.method is not None
        names.setdefault(result.method.technique, {})[for_print(study.words(metric.in_sentence), study)] = None
    return "; ".join(
        f"for {listed(own, 99, quote=False)}, {study.words(technique.phrase)}{cite(*OF_TECHNIQUES.get(technique, ()))}"
        for technique, own in names.items()
    )


def _uncertainty(study: Study, estimates: Sequence[Estimate]) -> list[str]:
    method, words, sentences = study.setup.method, study.words, []
    alone = [one for one in estimates if not one.result.versus and one.metric.requires != "rule"]
    if single := _by_method(study, alone):
        sentences.append(
            f"The {level(method.confidence)} confidence intervals (CI) were obtained as follows: {single}."
        )
    differences = [one for one in estimates if one.result.versus and one.result.method]
    apart = [one for one in differences if one.result.method and one.result.method.technique is Technique.BETWEEN]
    if paired := _by_method(study, [one for one in differences if one not in apart]):
        sentences.append(f"Differences from {study.reference.name} were assessed as follows: {paired}.")
    if between := _by_method(study, apart):
        sentences.append(words("Differences between sets of cases were assessed as follows: {how}.", how=between))
    if any(one.result.p is not None for one in estimates):
        sentences.append(_p_values(study, apart))
    if resampled := [one.result.method for one in estimates if one.result.method and one.result.method.resamples]:
        resamples = f"{method.resamples:,} unstratified resamples (seed {method.seed})"
        sentences.append(f"Bootstraps{cite('efron')} had {resamples}.")
    if any(procedure.skipped for procedure in resampled):
        sentences.append("Resamples in which a figure was undefined were skipped for that figure.")
    return sentences


def _p_values(study: Study, between_sets: Sequence[Estimate]) -> str:
    """Those between subgroups are adjusted across the groups of one model, which `grouping_method` tells."""
    adjusted = study.words("adjusted across the models by Holm's method") + cite("holm")
    references = {one.result.versus for one in between_sets}
    if len(study.subjects) > 2 and references - {FIRST_SET}:
        return f"P values were two-sided and, apart from those between subgroups, {adjusted}."
    if len(study.subjects) > 2:
        return f"P values were two-sided and {adjusted}."
    if len(study.subjects) == 2 and FIRST_SET in references:
        return f"P values were two-sided. Those for the new data were {adjusted}."
    return "P values were two-sided."


def _guideline(study: Study) -> list[str]:
    """Cutline cannot know how a study was designed, and so never says that it complies."""
    if (guideline := _GUIDELINES.get(kind_of(study))) is None:
        return []
    name, source = guideline
    return [f"The results given here are among those that {name}{cite(source)} asks for."]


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
