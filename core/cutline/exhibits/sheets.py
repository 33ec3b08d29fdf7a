"""The tables of results that every task has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cutline.exhibits.best import with_best_marked
from cutline.exhibits.forest_axis import centred_axis, forest_axis
from cutline.exhibits.sheet import Entry, Estimate, Forest, ForestLine, Item, Sheet, Tip, for_spreadsheet
from cutline.inference.result import Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric, Unit
from cutline.setup.names import with_unit
from cutline.study.study import RIGHT_OR_WRONG, Agreement, Study
from cutline.study.wording import PENDING, counts_text, p_text, places_for
from cutline.text import level, prevalence_text, shortened
from cutline.vocabulary import Vocabulary
from cutline.work import Work

NO_HEAD = slice(0)


def interval_name(study: Study) -> str:
    return f"{level(study.setup.method.confidence)} CI"


def sheet(
    study: Study, name: str, caption: str, headings: Sequence[Entry], rows: Sequence[Sequence[Entry]], model: str = ""
) -> Sheet:
    """Phrases and estimates are given the study's vocabulary."""
    words = study.words

    def worded(entry: Entry) -> Entry:
        if isinstance(entry, Estimate):
            return entry if entry.words is words else entry._replace(words=words)
        return words.of(entry) if isinstance(entry, str) else entry

    context = study.cohort.context | ({words("Model"): model} if model else {})
    headings, *rows = ([*map(worded, row)] for row in (headings, *rows))
    decimals = study.setup.composition.decimals
    return Sheet(words.of(name), words.of(caption), context, interval_name(study), headings, rows, decimals=decimals)


def for_print(name: str, study: Study) -> str:
    """A reader does not know whose population is meant, and would take new cases for a second data set."""
    prevalence, name = study.setup.method.prevalence, name.replace(study.words(", new cases"), ", out of bag (range)")
    return name.replace("in my population", f"at a prevalence of {prevalence_text(prevalence)}") if prevalence else name


def metric_item(study: Study, metric: Metric, is_short: bool = False) -> Item:
    unit = study.unit if metric.unit is Unit.QUANTITY and study.whole is None else ""
    name = study.words(metric.short if is_short else metric.name)
    name = with_unit(name, f"{unit}, squared" if unit and metric.key == "mse" else unit)

    def tip() -> Tip:
        return Tip(*map(study.words, (metric.name, metric.meaning, metric.formula, metric.limits)))

    return Item(name, in_print=for_print(name, study), is_strong=metric.key in study.setup.leading, tip=tip)


def model_item(study: Study, name: str) -> Item:
    return Item(name, model=study.number_of(name))


def estimate_of(study: Study, subject: Subject, metric: Metric, work: Work) -> Estimate:
    return Estimate(metric, study.result(subject, metric, work), subject, study.setup.method, words=study.words)


def value_item(study: Study, metric: Metric, value: float, n: int) -> Item:
    """A value without an interval, from `n` cases. In print it has the decimals of the estimates around it."""
    places = places_for(metric, Result("", metric.key, value), n, study.setup.composition.decimals)
    return Item(metric.show(value, n), for_spreadsheet(metric, value), in_print=metric.show(value, n, places=places))


def _yardstick(study: Study, metric: Metric, work: Work) -> Entry:
    """What the baseline achieves, which needs no interval."""
    if (value := study.estimate(study.baseline, metric, work).value) is None:
        return ""
    return value_item(study, metric, value, study.cohort.sample.n)


def model_sheet(study: Study, work: Work, metrics: Sequence[Metric], with_baseline: bool) -> Sheet:
    """Of the active model. The last column has what the baseline achieves, or else the counts behind a share."""
    subject, rows = study.active, list[list[Entry]]()
    for metric in metrics:
        estimate = estimate_of(study, subject, metric, work)
        last = _yardstick(study, metric, work) if with_baseline else counts_text(metric, subject)
        rows.append([replace(metric_item(study, metric), tip=estimate.tip), estimate, last])
    counts = study.words("Cases") if subject.sample.weight is None else "Weighted"
    headings = ["Metric", "Value", study.baseline.name if with_baseline else counts]
    return sheet(study, "Metrics", f"Performance of {subject.caption}.", headings, rows, subject.caption)


def metrics_sheet(
    study: Study,
    work: Work,
    columns: Mapping[str, Any],
    metrics: Sequence[Metric],
    caption: str = "Performance.",
    head: slice = slice(None),
    with_baseline: bool = False,
    marks_best: bool = False,
) -> Sheet:
    """Subjects side by side, by heading. `head` picks among the rows that the task puts above the metrics.

    `with_baseline` adds a column for what the baseline achieves, without intervals. `marks_best` looks at all of the
    study's models, also those without a column here.
    """
    subjects = list(columns.values())
    above = [] if head == NO_HEAD else study.head_rows(subjects)[head]
    rows, rivals = list[list[Entry]](), list(study.subjects.values()) if marks_best else []
    for metric in metrics:
        marked = with_best_marked([estimate_of(study, own, metric, work) for own in rivals]) if rivals else []
        known = {one.subject.name: one for one in marked}
        estimates = (known.get(own.name) or estimate_of(study, own, metric, work) for own in subjects)
        rows.append([metric_item(study, metric), *estimates])
    headings = [Item(heading, model=study.number_of(subject.name)) for heading, subject in columns.items()]
    if with_baseline:
        headings.append(Item(study.baseline.name))
        above = [[*row, ""] for row in above]
        rows = [[*row, _yardstick(study, metric, work)] for row, metric in zip(rows, metrics, strict=True)]
    return replace(sheet(study, "Metrics", caption, ["Metric", *headings], [*above, *rows]), head_rows=len(above))


def models_sheet(study: Study, work: Work, metric: Metric) -> Sheet:
    """One metric of each model, with its forest plot."""
    estimates = {name: estimate_of(study, subject, metric, work) for name, subject in study.subjects.items()}
    results = [estimate.result for estimate in estimates.values()]
    axis = forest_axis(results, estimates[study.reference.name].result.value, metric.unit is Unit.PERCENT)
    lines = [ForestLine(name, estimate, study.number_of(name), axis) for name, estimate in estimates.items()]
    better, line = "better →" if metric.better > 0 else "← better", f"The reference, {study.reference.name}"
    caption = study.words(f"{metric.short} of each model{', as a mean of folds' if study.over_folds else ''}.")
    short, rows = study.words(metric.short), list(estimates.items())
    forest = Forest(short, better, caption, study.statement, axis, lines, line)
    return replace(sheet(study, short, caption, [study.words("Model"), short], rows), forest=forest)


def differences_sheet(study: Study, work: Work, metrics: Sequence[Metric]) -> Sheet:
    """With a forest plot, in which each metric has its own scale."""
    method, reference, words = study.setup.method, study.reference.name, study.words
    families = {metric: study.differences([metric], work) for metric in metrics}
    axes = {
        metric: centred_axis(family) if len(metrics) > 1 else forest_axis(family, 0.0, metric.unit is Unit.PERCENT)
        for metric, family in families.items()
    }
    rows, lines = list[list[Entry]](), []
    for metric, family in families.items():
        for result in family:
            estimate = Estimate(metric, result, study.subjects[result.model], method, words=words)
            technique = result.method.technique if result.method and result.p is not None else None
            short, test = (technique.short, words(technique.label)) if technique else ("", "")
            p = Item(words(p_text(result)), result.p_adjusted, short, is_strong=estimate.is_clear, tip=estimate.tip)
            rows.append([metric_item(study, metric), model_item(study, result.model), estimate, p, test])
            name, number = f"{words(metric.short)}: {shortened(result.model, 22)}", study.number_of(result.model)
            lines.append(ForestLine(name, estimate, number, axes.get(metric), is_hollow=not estimate.is_clear))
    label = f"{'Mean difference over folds' if study.over_folds else 'Difference'} from {reference}"
    headings: list[Entry] = [
        "Metric",
        words("Model"),
        Item("Difference", in_print=label),
        "p (Holm)" if len(study.subjects) > 2 else "p",
    ]
    heading = "← lower    own scales    higher →" if len(metrics) > 1 else "← lower    higher →"
    axis, key = next(iter(axes.values()), centred_axis([])), "A filled marker is a significant difference"
    forest = Forest(label, heading, f"{label}.", study.statement, axis, lines, key=key)
    how = "as a mean of folds" if study.over_folds else "on the same cases"
    caption = words(f"Each model minus {{reference}}, {how}.", reference=reference)
    headings.append(words.either(test="Method", model="Test"))
    return replace(sheet(study, "Differences", caption, headings, rows), forest=forest)


def disagreements_sheet(study: Study, work: Work) -> Sheet:
    reference, rows, unknown = study.reference.name, list[list[Entry]](), ""
    others = [name for name in study.subjects if name != reference]
    for name in others:
        for agreement in study.agreement(study.subjects[name], work):
            unknown = unknown or study.words.of(agreement.why_unknown)
            rows.append(
                [model_item(study, name), agreement.cases, *(_agreeing(agreement, at, study.words) for at in range(4))]
            )
    unweighted = "" if study.cohort.sample.weight is None else ", each counted once"
    other = others[0] if len(others) == 1 else study.words("this model")
    headings = [
        study.words("Model"),
        "Truth",
        "Both right",
        f"Only {reference} right",
        f"Only {other} right",
        "Both wrong",
    ]
    found = sheet(
        study,
        "Disagreements",
        study.words(f"Cases that each model and {{reference}} get right{unweighted}.", reference=reference),
        headings,
        rows,
    )
    return replace(found, unprintable=unknown)


def _agreeing(agreement: Agreement, at: int, words: Vocabulary) -> Item:
    if agreement.why_unknown:
        return Item("?", tip=lambda: Tip("", words.of(agreement.why_unknown)))
    first, second = RIGHT_OR_WRONG[at]
    count = None if agreement.counts is None else agreement.counts[at]
    return Item(
        PENDING if count is None else f"{count:,}",
        count,
        is_strong=first != second,
        is_right=first and second,
        action=agreement.selections[at],
        tip=lambda: Tip("", words("Click to list these cases.")),
    )
