"""The report of an analysis: what it holds, and in what order. It has no row for any single case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from cutline.analysis import notes, subgroups
from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.expectation import plausible_range
from cutline.analysis.reliability import benefit_sentence
from cutline.analysis.risk_faults import NEEDED, calibration_sentence
from cutline.analysis.study import Study, Subject
from cutline.analysis.tasks.analysis import TaskAnalysis, parts_of
from cutline.analysis.tasks.notes import task_notes, task_sentence
from cutline.analysis.tasks.scatter import Scatter
from cutline.analysis.validation import new_data_of
from cutline.analysis.verdict import crossing_notes, verdict
from cutline.analysis.wording import range_text, with_interval
from cutline.analysis.work import Work
from cutline.analysis.zones import zones_of
from cutline.documents import provenance, shared_figures, sheets, task_figures, threshold_figures
from cutline.documents.document import Document
from cutline.documents.methods import abbreviations_in, methods_paragraphs
from cutline.documents.sheets import Row
from cutline.documents.withholding import FEWEST_PEOPLE, withheld_groups
from cutline.metrics.catalogue import METRICS, SAME_ELSEWHERE
from cutline.metrics.definition import Metric
from cutline.text import Particular, counted, level, printable

AnyStudy = TypeVar("AnyStudy", bound=Study)

MODELS_ACROSS, CLASSES_ACROSS, GROUPS_DOWN = 4, 8, 40
RATES = [METRICS["sensitivity"], METRICS["specificity"]]
SCOPE = (
    "This report gives results that the STARD and TRIPOD+AI guidelines ask for: the cross-tabulation, estimates with "
    "their intervals, missing data and, where they were requested, subgroups. It does not make a study comply with "
    "either. How the cases were selected and their outcome established is for the authors to describe."
)


def build_report(study: Study, work: Work) -> Document:
    whole, question = parts_of(study)
    parts: list[Study] = [part for part in (whole, question) if part]
    title = "Evaluation of prediction models" if len(study.subjects) > 1 else "Evaluation of a prediction model"
    document = Document(
        printable(title), printable(f"{study.cohort.dataset.files.name}, {date.today().day} {date.today():%B %Y}")
    )
    document.heading("Summary")
    for bias in study.cohort.biases:
        document.paragraph(f"Caution: {bias}")
    for part in parts:
        part.prepare(work, *(part.listed_metrics(part.subjects.values(), leading) for leading in (False, True)))
        _summary(document, part, work)
    remarks = [note for part in parts for note in _notes(part, work)]
    remarks += _new_data_summary(document, question, work) if question else []
    remarks = [note._replace(text=note.for_print) for note in remarks if note.for_print]
    for text in dict.fromkeys(note.text for note in remarks if note.warns):
        document.paragraph(f"Caution: {text}")
    document.heading("Data")
    document.table(
        provenance.flow_sheet(parts[-1]),
        "A row with several faults counts under the first." * (len(parts[-1].cohort.left_out) > 1),
    )
    document.table(provenance.missing_sheet(parts[0], work))
    if whole:
        document.heading("All classes" if whole.cohort.classes else "Predicted values")
        (_classes if whole.cohort.classes else _values)(document, whole, work)
        _comparison(document, whole, work)
        _subgroups(document, whole, work, study)
    if question:
        document.heading(f"Yes or no: {question.cohort.classes.definition}" if whole else "Results")
        _thresholds(document, question, work)
        for section in (_performance, _comparison, _risks, _zones):
            section(document, question, work)
        _subgroups(document, question, work, study)
        _new_data(document, question, work)
    if others := [note.text for note in remarks if not note.warns]:
        document.heading("Notes")
        document.bullets(others)
    document.heading("Methods")
    for paragraph in methods_paragraphs(study, document.sheets):
        document.paragraph(paragraph)
    document.paragraph(SCOPE)
    document.paragraph(abbreviations_in(document))
    return document


def _notes(study: Study, work: Work) -> list[notes.Note]:
    subjects = list(study.subjects.values())
    if isinstance(study, TaskAnalysis):
        return task_notes(study.cohort, subjects, work)
    assert isinstance(study, Analysis)
    elsewhere = [notes.Note(f"A predictive value at another prevalence: {SAME_ELSEWHERE}")]
    return [
        *notes.all_notes(study, subjects),
        *crossing_notes(study),
        *notes.risk_notes(subjects),
        *(elsewhere if study.setup.method.prevalence else ()),
    ]


def _each(study: AnyStudy) -> Iterator[AnyStudy]:
    return (study.changed(active=name) for name in study.subjects)


def _summary(document: Document, study: Study, work: Work) -> None:
    method, n, items = study.setup.method, study.cohort.cases.n, []
    interval = sheets.interval_name(study)
    for subject in study.subjects.values():
        if isinstance(study, Analysis):
            items.append(_threshold_sentence(study, subject, interval, work) + _calibration(study, subject, work))
        elif isinstance(study, TaskAnalysis):
            items.append(task_sentence(study.cohort, subject, method, work, interval))
    document.paragraph(f"{study.cohort.statement}.")
    document.bullets([*filter(None, items)])
    scored = [subject for name, subject in study.subjects.items() if study.cohort.models[name].has_scores]
    contests = {study.deciding_metric: list(study.subjects.values())}
    if isinstance(study, Analysis) and study.reference in scored and not method.partial:
        contests.setdefault(METRICS["roc_auc"], scored)  # a model that gives labels has no part in this one
    for metric, subjects in contests.items():
        if len(subjects) > 1:
            family = study.differences(study.reference, subjects, [metric], work)
            document.paragraph(verdict(metric, family, n, method, interval))


def _calibration(analysis: Analysis, cut: Cut, work: Work) -> str:
    if not (cut.model.gives_risks and cut.cases.has_both_classes):
        return ""
    results = {r.metric: r for r in analysis.results(cut, [METRICS[key] for key in NEEDED], work)}
    return f" {calibration_sentence(cut.model, results, analysis.setup.method, work)}"


def _threshold_sentence(analysis: Analysis, cut: Cut, interval: str, work: Work, how: str = "") -> str:
    cut.require_known()
    metrics, matrix = [METRICS["roc_auc"], *RATES], cut.matrix
    auc, sensitivity, specificity = (
        with_interval(metric, result, matrix.n, interval) if result.value is not None else ""
        for metric, result in zip(metrics, analysis.results(cut, metrics, work), strict=True)
    )
    found = f"finds {matrix.tp:,} of the {counted(matrix.positives, 'positive case')}, a sensitivity of {sensitivity}"
    alarms = f"wrongly flags {matrix.fp:,} of the {counted(matrix.negatives, 'negative case')}"
    deeds = [found] * bool(sensitivity) + [f"{alarms}, a specificity of {specificity}"] * bool(specificity)
    who = (
        f"{cut.name} has a ROC AUC of {auc}. At scores {cut.condition} ({how or cut.threshold.origin.value}) it"
        if auc
        else cut.name
    )
    return f"{who} {', and '.join(deeds)}."


def _metric_tables(
    document: Document, study: Study, work: Work, subjects: Sequence[Subject], metrics: Sequence[Metric], caption: str
) -> None:
    across = -(-len(subjects) // -(-len(subjects) // MODELS_ACROSS))
    for start in range(0, len(subjects), across):
        columns = {subject.name: subject for subject in subjects[start : start + across]}
        text = caption + " (continued)" * bool(start) + "."
        document.table(sheets.metrics_sheet(study, work, columns, metrics, text, with_counts=False))


def _values(document: Document, analysis: TaskAnalysis, work: Work) -> None:
    models = [*analysis.subjects.values(), analysis.baseline]
    metrics = analysis.listed_metrics(models, leading_only=False)
    _metric_tables(document, analysis, work, models, metrics, "Errors of each model, and of always predicting the mean")
    document.figures([task_figures.scatter_plot(one, work, kind) for one in _each(analysis) for kind in Scatter])
    document.figures([task_figures.spread_plot(one, work) for one in _each(analysis)])


def _classes(document: Document, analysis: TaskAnalysis, work: Work) -> None:
    models = list(analysis.subjects.values())
    _metric_tables(
        document, analysis, work, models, analysis.listed_metrics(models, False), "Performance over all classes"
    )
    for one in _each(analysis):
        document.heading(one.active.name, 2)
        document.figures([task_figures.class_matrix(one, work)])
        is_small = len(analysis.cohort.classes) <= CLASSES_ACROSS
        document.table(sheets.matrix_sheet(one, work) if is_small else sheets.confusions_sheet(one, work))
        document.table(sheets.classes_sheet(one, work))


def _thresholds(document: Document, analysis: Analysis, work: Work) -> None:
    rows: list[Row] = []
    for cut in analysis.cuts.values():
        how = cut.how_set if cut.model.has_scores else "it gives labels, so it has no threshold"
        if plausible := plausible_range(cut, analysis.setup.method, work):
            how += f"; {level(analysis.setup.method.confidence)} of resamples chose from {range_text(*plausible)}"
        rows.append([cut.name, cut.condition, how[0].upper() + how[1:]])
        if zones := zones_of(analysis, cut.name):
            lines = zip(("Rule in", "Rule out"), zones.conditions[::2], (zones.rule_in, zones.rule_out), strict=True)
            rows += [[f"{cut.name}: {name.lower()}", when, line.how_set.capitalize()] for name, when, line in lines]
    headings = ["Model", "Threshold", "How it was set"]
    document.table(sheets.sheet(analysis, "Thresholds", "The thresholds, and how each was set.", headings, rows))


def _performance(document: Document, analysis: Analysis, work: Work) -> None:
    cuts, classes = analysis.compared, analysis.cohort.classes
    rows: list[Row] = []
    for cut in cuts:
        tp, fp, fn, tn = cut.matrix
        rows += [[cut.name, "Flagged", tp, fp, tp + fp], ["", "Not flagged", fn, tn, fn + tn]]
    rows.append(
        ["All cases", "", analysis.cohort.cases.positives, analysis.cohort.cases.negatives, analysis.cohort.cases.n]
    )
    (share,) = analysis.results(analysis.reference, [METRICS["prevalence"]], work)
    prevalence = with_interval(METRICS["prevalence"], share, analysis.cohort.cases.n, sheets.interval_name(analysis))
    headings = ["Model", "Result", classes.positive_name, classes.negative_name, "Total"]
    document.table(
        sheets.sheet(analysis, "Counts", "Each model's result against the true outcome.", headings, rows),
        f"The prevalence is {prevalence}.",
    )
    _metric_tables(document, analysis, work, cuts, _threshold_metrics(analysis), "Performance of each model")
    scored = [name for name, model in analysis.models.items() if model.has_scores]
    if scored and analysis.cohort.cases.has_both_classes:
        document.figures([threshold_figures.roc(analysis, work), threshold_figures.precision_recall(analysis, work)])
    document.figures([threshold_figures.scores(analysis.changed(active=name), work) for name in scored])


def _threshold_metrics(analysis: Analysis) -> list[Metric]:
    """Less those that stand elsewhere, those that no model allows, and an F-beta that is just F1."""
    needs = {"risks", *["scores"] * (not any(model.has_scores for model in analysis.models.values()))}
    keys = {"prevalence", *["f_beta"] * (analysis.setup.method.beta == 1)}
    listed = analysis.listed_metrics(analysis.cuts.values(), leading_only=False)
    return [metric for metric in listed if metric.requires not in needs and metric.key not in keys]


def _comparison(document: Document, study: Study, work: Work) -> None:
    if len(study.subjects) > 1:
        document.heading("Comparison", 2)
        listed = study.listed_metrics(study.subjects.values(), leading_only=True)
        differences = sheets.differences_sheet(study, work, list(dict.fromkeys([study.deciding_metric, *listed])))
        defined = [
            row
            for row, one in zip(differences.rows, differences.estimates, strict=True)
            if one.result.value is not None
        ]
        document.table(replace(differences, rows=defined))
        if isinstance(study, Analysis) or study.active.classes:
            document.table(sheets.disagreements_sheet(study, work))


def _risks(document: Document, analysis: Analysis, work: Work) -> None:
    own = [cut for cut in analysis.cuts.values() if cut.model.gives_risks]
    if not (own and analysis.cohort.cases.has_both_classes):
        return
    front = analysis.active if analysis.active in own else own[0]
    cuts, metrics = [front.kept_for(cut.model) for cut in own], [m for m in METRICS.values() if m.requires == "risks"]
    document.heading("Calibration and net benefit", 2)
    items = []
    for cut in cuts:
        (benefit,) = analysis.results(cut, [METRICS["net_benefit"]], work)
        items.append(f"{cut.name}. {benefit_sentence(cut, benefit)}")
    document.bullets(items)
    _metric_tables(document, analysis, work, cuts, metrics, f"Calibration, and net benefit at {front.text}")
    document.figures(
        [threshold_figures.calibration_plot(analysis, work), threshold_figures.decision_plot(analysis, work)]
    )


def _zones(document: Document, analysis: Analysis, work: Work) -> None:
    if names := [name for name in analysis.models if zones_of(analysis, name)]:
        document.heading("Grey zone", 2)
    for name in names:
        document.table(sheets.zones_sheet(analysis.changed(active=name), work))


def _subgroups(document: Document, study: Study, work: Work, whole_study: Study) -> None:
    """`study` is the part of `whole_study` that this section is about."""
    if (grouping := study.setup.grouping) is None or (found := subgroups.groups_of(study, work)) is None:
        return
    splits = (subgroups.groups_of(part, work) for part in parts_of(whole_study) if part)
    withheld = withheld_groups([split for split in splits if split])
    groups = [group for group in found.groups if group.name not in withheld]
    small = next((group.why_small for group in groups if group.why_small), "")
    document.heading(f"Subgroups by {grouping.column}", 2)
    unit = "cases" if study.cohort.cases.ids is None else "IDs"
    left_out = (
        f"Not shown: {counted(len(found.groups) - len(groups), 'group')}. One below {FEWEST_PEOPLE} {unit} could "
        "identify someone, and so could the difference between all cases and the rest, so others may go with it."
    )
    document.paragraph(
        subgroups.CHANCE if groups else "",
        "Every group keeps the threshold of all cases." if isinstance(study, Analysis) else "",
        f"A small group has {small}, and says little." if small else "",
        left_out if len(groups) < len(found.groups) else "",
        *(note for note in found.notes if not isinstance(note, Particular)),
    )
    for one in _each(study) if groups else ():
        document.table(sheets.subgroups_sheet(one, work, withheld=withheld))
        if subgroups.has_calibration(one):
            document.table(sheets.subgroups_sheet(one, work, withheld=withheld, calibration=True))
        metric = study.subgroup_metrics[isinstance(one, Analysis) and not one.active.model.has_scores]
        for at in range(0, len(groups), GROUPS_DOWN):
            part = slice(at, at + GROUPS_DOWN)
            document.figures([shared_figures.subgroups_forest(one, work, metric, part=part, withheld=withheld)])


def _new_data_summary(document: Document, analysis: Analysis, work: Work) -> list[notes.Note]:
    """Returns the notes on the new data."""
    if (new := new_data_of(analysis, work)) is None:
        return []
    if new.cohort.cases.id_count < FEWEST_PEOPLE:
        document.paragraph(f"The new data are not shown: with fewer than {FEWEST_PEOPLE}, they could identify someone.")
        return []
    document.paragraph(f"The same thresholds were applied to new data ({new.name}). {new.cohort.statement}.")
    interval = sheets.interval_name(analysis)
    document.bullets(
        [_threshold_sentence(analysis, cut, interval, work, "unchanged") for cut in new.cuts(analysis).values()]
    )
    own = [note._replace(in_general=note.in_general and f"New data. {note.in_general}") for note in new.notes]
    return [*own, *notes.by_hand_notes(analysis.cuts.values())]


def _new_data(document: Document, analysis: Analysis, work: Work) -> None:
    if (new := new_data_of(analysis, work)) is None or new.cohort.cases.id_count < FEWEST_PEOPLE:
        return
    cuts, flow = new.cuts(analysis), provenance.flow_sheet(replace(analysis, cohort=new.cohort))
    document.heading(f"New data: {new.name}", 2)
    document.table(replace(flow, caption="The flow of rows in the new data."))
    metrics = [
        metric
        for metric in analysis.listed_metrics(cuts.values(), True)
        if metric in _threshold_metrics(analysis) and metric.requires != "rule"
    ]
    for start in range(0, len(cuts), MODELS_ACROSS):
        columns = dict(list(cuts.items())[start : start + MODELS_ACROSS])
        document.table(
            sheets.metrics_sheet(analysis, work, columns, metrics, "Counts and performance on the new data.")
        )
