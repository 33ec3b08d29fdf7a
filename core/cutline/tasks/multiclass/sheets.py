"""The tables of an outcome of several classes."""

from dataclasses import replace
from functools import partial
from typing import cast

from cutline.exhibits.matrix import Shown, confusion_sheet
from cutline.exhibits.sheet import Entry, Estimate, Item, Sheet, Tip, count_item, share_item
from cutline.exhibits.sheets import estimate_of, metric_item, model_item, sheet
from cutline.metrics.definition import Metric
from cutline.tasks.multiclass.cases import ClassCases
from cutline.tasks.multiclass.notes import commonest_confusions
from cutline.tasks.multiclass.study import MulticlassStudy
from cutline.text import count_text, counted, percent
from cutline.work import Work

MOST_CONFUSIONS = 20


def class_matrix_sheet(study: MulticlassStudy, work: Work, shown: Shown = Shown.COUNTS) -> Sheet:
    """With weights, the cases behind each cell are its second line, and stand again below the totals for exports."""
    model, is_weighted = study.active, study.active.sample.weight is not None
    classes, cases = model.classes, model.confusion.cases.astype(int).tolist()
    counts = model.confusion.counts.tolist() if is_weighted else cases

    def tip(true: int, predicted: int) -> Tip:
        count, margins = counts[true][predicted], model.margins
        totals = {
            f"truly {classes[true]}": margins.true[true],
            f"predicted as {classes[predicted]}": margins.predicted[predicted],
        }
        shares = (f"{percent(count / total)} of those {words}." for words, total in totals.items() if total)
        title = f"Truly {classes[true]}, predicted as {classes[predicted]}"
        weight = f", with a total weight of {count_text(count, model.sample.total)}" if is_weighted else ""
        return Tip(title, " ".join([f"{counted(cases[true][predicted], study.words('case'))}{weight}.", *shares]))

    def described(true: int, predicted: int, item: Item) -> Item:
        behind, detail = cases[true][predicted], ""
        if is_weighted and item.value:
            detail = study.words.either(test=f"n = {behind:,}", model=counted(behind, "case"))
        action = ClassCases(classes[true], classes[predicted])
        return replace(item, detail=detail, action=action, tip=partial(tip, true, predicted))

    table = confusion_sheet(study, counts, (classes, classes), shown, described)
    *rows, totals = table.rows
    listing = (
        [*row[:-1], replace(cast(Item, row[-1]), action=ClassCases(name))]
        for row, name in zip(rows, classes, strict=True)
    )
    rows = [*listing, totals]
    if is_weighted:
        for name, own in zip(classes, cases, strict=True):
            rows.append([study.words("{name} (cases)", name=name), *own, sum(own)])
    return replace(table, rows=rows)


def classes_sheet(study: MulticlassStudy, work: Work) -> Sheet:
    """A click on a class's name asks for that class."""
    model, rows = study.active, list[list[Entry]]()
    metrics = study.class_metrics([model])
    sizes = model.confusion.cases.sum(axis=1), model.confusion.cases.sum(axis=0)
    for name, own, true, predicted in zip(model.classes, model.each_class, *sizes, strict=True):
        remark = "" if predicted else "never predicted"
        title = Item(name, detail=remark if true else "never true", action=name)
        rows.append([title, int(true), *(estimate_of(study, own, metric, work) for metric in metrics)])
    headings: list[Entry] = [
        "Class",
        study.words("Cases"),
        *(metric_item(study, metric, is_short=True) for metric in metrics),
    ]
    return sheet(study, "Each class", f"{model.name} for each class against the rest.", headings, rows)


def class_differences_sheet(study: MulticlassStudy, work: Work, metric: Metric) -> Sheet:
    """The reference's value for each class, and the other models' differences from it."""
    reference, rows = study.reference, list[list[Entry]]()
    for number, name in enumerate(study.cohort.classes):
        differences = (
            Estimate(metric, result, study.subjects[result.model].each_class[number], study.setup.method)
            for result in study.class_differences(metric, number, work)
        )
        rows.append([name, estimate_of(study, reference.each_class[number], metric, work), *differences])
    others = (name for name in study.subjects if name != reference.name)
    headings = [replace(model_item(study, name), in_print=f"{name} − {reference.name}") for name in others]
    caption = study.words(
        metric.short + " of {name} for each class, and the other models' differences from it.", name=reference.name
    )
    caption += " These are means of folds." if study.over_folds else ""
    return sheet(study, "Each class", caption, ["Class", model_item(study, reference.name), *headings], rows)


def confusions_sheet(study: MulticlassStudy, work: Work) -> Sheet:
    model, rows, is_weighted = study.active, [], study.active.sample.weight is not None
    for true, predicted, cases, count, share in commonest_confusions(model, MOST_CONFUSIONS):
        names = model.classes[true], model.classes[predicted]
        counts = (count_item(own, model.sample.total) for own in ((cases, count) if is_weighted else (cases,)))
        items = *map(Item, names), *counts, share_item(share)
        rows.append([replace(item, action=ClassCases(*names)) for item in items])
    names_and_printed = (
        ("Truly", "True class"),
        ("Taken for", "Predicted as"),
        (study.words("Cases"), ""),
        *([("Weight", "Sum of weights")] if is_weighted else []),
        ("Of class", "Share of the true class"),
    )
    headings = [Item(name, in_print=printed) for name, printed in names_and_printed]
    return sheet(study, "Commonest confusions", f"The commonest confusions of {model.name}.", headings, rows)
