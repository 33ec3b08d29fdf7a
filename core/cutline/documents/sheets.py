"""The tables of results."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from cutline.analysis.agreement import agreement
from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.matrix_view import Shown, classes_with_totals, matrix_texts, with_totals
from cutline.analysis.results import Result
from cutline.analysis.study import Study, Subject
from cutline.analysis.subgroups import CALIBRATION, results_by_group, sizes_of
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.notes import commonest_confusions, estimates
from cutline.analysis.tasks.results import class_metrics, right_or_wrong
from cutline.analysis.wording import UNDEFINED, p_text
from cutline.analysis.work import Work
from cutline.analysis.zones import ZONES, zone_results, zones_of
from cutline.documents.sheet import Entry, Estimate, Number, Share, Sheet
from cutline.errors import CutlineError
from cutline.metrics.catalogue import COUNTS, ZONE_METRICS
from cutline.metrics.definition import Metric, Unit
from cutline.text import level, percent, prevalence_text

Row = list[Entry]
Columns = Mapping[str, Subject]  # by heading
CELLS = ("tp", "fn", "fp", "tn")


def interval_name(study: Study) -> str:
    return f"{level(study.setup.method.confidence)} CI"


def context_of(study: Study) -> dict[str, str]:
    if isinstance(study, Analysis):
        return {"Positive": study.cohort.classes.definition}
    return {"Outcome": study.setup.columns.truth}


def sheet(study: Study, name: str, caption: str, headings: Sequence[str], rows: Sequence[Row]) -> Sheet:
    return Sheet(name, caption, context_of(study), interval_name(study), headings, rows)


def for_print(name: str, study: Study) -> str:
    """A reader does not know whose population is meant, and would take new cases for a second data set."""
    prevalence, name = study.setup.method.prevalence, name.replace(", new cases", ", out of bag (range)")
    return name.replace("in my population", f"at a prevalence of {prevalence_text(prevalence)}") if prevalence else name


def _estimate(study: Study, subject: Subject, metric: Metric, work: Work) -> Entry:
    if isinstance(study, TaskAnalysis) and subject is study.baseline:  # a yardstick, which needs no interval
        (value,) = estimates(study.baseline, [metric], work)
        kind = Share if metric.unit is Unit.PERCENT else float
        return "" if value is None else Number(kind(value), metric.show(value, subject.cases.n))
    return Estimate(metric, study.results(subject, [metric], work)[0], subject.cases.n)


def named(subject: Subject) -> str:
    return f"{subject.name}, flagged when {subject.condition}" if isinstance(subject, Cut) else subject.name


def metrics_sheet(
    study: Study, work: Work, columns: Columns, metrics: Sequence[Metric], caption: str = "", with_counts: bool = True
) -> Sheet:
    subjects, rows = list(columns.values()), list[Row]()
    cuts = [subject for subject in subjects if isinstance(subject, Cut)]
    if cuts and any(metric.requires != "risks" for metric in metrics):
        rows.append(["Flagged when", *(cut.condition for cut in cuts)])
        rows += [
            [COUNTS[key], *(UNDEFINED if cut.unknown else getattr(cut.matrix, key) for cut in cuts)]
            for key in CELLS
            if with_counts
        ]
    rows += [[for_print(m.name, study), *(_estimate(study, subject, m, work) for subject in subjects)] for m in metrics]
    return sheet(study, "Metrics", caption or "Performance.", ["Metric", *columns], rows)


def matrix_sheet(study: Study, work: Work, shown: Shown = Shown.COUNTS) -> Sheet:
    subject = study.active
    if isinstance(study, Analysis):
        subject.require_known()
        classes, counts = study.cohort.classes, with_totals(subject.matrix)
        true, predicted = [classes.positive_name, classes.negative_name], ["Flagged", "Not flagged"]
    else:
        true = predicted = list(subject.classes)
        counts = classes_with_totals(subject.confusion)
    texts = matrix_texts(counts, shown)

    def entry(row: int, at: int) -> Entry:
        total = counts[row][-1] if shown is Shown.ROW_SHARES else counts[-1][at]
        if shown is Shown.COUNTS:
            return counts[row][at]
        return Number(Share(counts[row][at] / total), texts[row][at]) if total else texts[row][at]

    rows: list[Row] = [
        [name, *(entry(row, at) for at in range(len(counts)))] for row, name in enumerate([*true, "Total"])
    ]
    caption = f"True class (rows) against the answers of {named(subject)}: {shown.value.lower()}."
    found = sheet(study, "Confusion matrix", caption, ["Truth", *predicted, "Total"], rows)
    return replace(found, context={**found.context, "Model": named(subject)})


def _test(result: Result) -> Entry:
    return p_text(result) if result.p_adjusted is None else Number(result.p_adjusted, p_text(result))


def differences_sheet(study: Study, work: Work, metrics: Sequence[Metric]) -> Sheet:
    by_key, n, reference = {metric.key: metric for metric in metrics}, study.cohort.cases.n, study.reference
    results = study.differences(reference, list(study.subjects.values()), metrics, work)
    by_class = any(result.of_class is not None for result in results)
    rows: list[Row] = [
        [
            for_print(by_key[r.metric].name, study),
            *[r.of_class or ""] * by_class,
            r.model,
            Estimate(by_key[r.metric], r, n),
            _test(r),
        ]
        for r in results
    ]
    p = "p (Holm)" if len(study.subjects) > 2 else "p"
    headings = ["Metric", *["Class"] * by_class, "Model", f"Difference from {reference.name}", p]
    return sheet(study, "Differences", f"Each model minus {reference.name}, on the same cases.", headings, rows)


def disagreements_sheet(study: Study, work: Work) -> Sheet:
    reference, rows = study.reference, list[Row]()
    for name, subject in study.subjects.items():
        if subject is not reference and isinstance(study, Analysis):
            reference.require_known()
            subject.require_known()
            counts = agreement(reference, subject, work) or ()
            rows += [[name, study.cohort.classes.name(not at), *own] for at, own in enumerate(counts)]
        elif subject is not reference:
            rows.append([name, "Any class", *(work.get(right_or_wrong, reference, subject) or ())])
    headings = ["Model", "Truth", "Both right", f"Only {reference.name} right", "Only this model right", "Both wrong"]
    return sheet(study, "Disagreements", f"Cases that each model and {reference.name} get right.", headings, rows)


def classes_sheet(analysis: TaskAnalysis, work: Work) -> Sheet:
    model, metrics = analysis.active, class_metrics([analysis.active])
    results = [analysis.results(model, [metric], work) for metric in metrics]
    rows: list[Row] = [
        [
            name,
            int(model.confusion.true[at]),
            *(Estimate(m, own[at], model.cases.n) for m, own in zip(metrics, results, strict=True)),
        ]
        for at, name in enumerate(model.classes)
    ]
    headings = ["Class", "Cases", *(metric.short for metric in metrics)]
    return sheet(analysis, "Each class", f"{model.name} for each class against the rest.", headings, rows)


def confusions_sheet(analysis: TaskAnalysis, work: Work, most: int = 20) -> Sheet:
    model = analysis.active
    rows: list[Row] = [
        [model.classes[true], model.classes[predicted], cases, Number(Share(share), percent(share))]
        for true, predicted, cases, share in commonest_confusions(model, most)
    ]
    headings = ["True class", "Predicted as", "Cases", "Share of the true class"]
    return sheet(analysis, "Commonest confusions", f"The commonest confusions of {model.name}.", headings, rows)


def subgroups_sheet(
    study: Study, work: Work, versus: bool = False, withheld: Collection[str] = (), calibration: bool = False
) -> Sheet:
    if study.setup.grouping is None:
        raise CutlineError("Pick a column to split by first.")
    metrics, rows = CALIBRATION if calibration else study.subgroup_metrics, list[Row]()
    sizes = slice(1 if calibration else None)  # its intervals are long, and need the room
    for line in results_by_group(study, metrics, versus, work, withheld):
        cases = line.subject.cases
        estimates = (Estimate(metric, result, cases.n) for metric, result in zip(metrics, line.results, strict=True))
        rows.append(
            [line.name + " (small group)" * bool(line.why_small), *[*sizes_of(cases).values()][sizes], *estimates]
        )
    whose, column = named(study.active) + f", minus {study.reference.name}" * versus, study.setup.grouping.column
    whose = f"Calibration of {study.active.name}" if calibration else whose
    headings = [column, *[*sizes_of(study.cohort.cases)][sizes], *(metric.short for metric in metrics)]
    found = sheet(study, "Subgroups", f"{whose}, by {column}.", headings, rows)
    return replace(found, context={**found.context, "Model": whose})


def zones_sheet(analysis: Analysis, work: Work) -> Sheet:
    cut, classes = analysis.active, analysis.cohort.classes
    if (zones := zones_of(analysis, cut.name)) is None:
        raise CutlineError("Add a grey zone first.")
    zones.rule_in.require_known()
    zones.rule_out.require_known()
    results = {(result.zone, result.metric): result for result in zone_results(zones, analysis.setup.method, work)}
    rows: list[Row] = [
        [
            name,
            condition,
            *(int(results[zone, key].value or 0) for key in ("positives", "negatives")),
            *(Estimate(metric, results[zone, key], cut.cases.n) for key, metric in ZONE_METRICS.items()),
        ]
        for (zone, name), condition in zip(ZONES.items(), zones.conditions, strict=True)
    ]
    headings = [
        "Zone",
        cut.name,
        classes.positive_name,
        classes.negative_name,
        *(m.short for m in ZONE_METRICS.values()),
    ]
    return sheet(analysis, "Zones", f"The zones of {cut.name}.", headings, rows)
