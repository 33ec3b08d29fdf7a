"""The tables of subgroups."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.sheet import Entry, Estimate, Forest, ForestLine, Item, Sheet, Tip
from cutline.exhibits.sheets import metric_item, sheet
from cutline.metrics.definition import Metric, Unit
from cutline.study.between_groups import Compared
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.study.wording import p_text
from cutline.work import Work


def grouping_title(study: Study) -> str:
    return study.grouping.title(study.setup.columns.names) if study.grouping else "Group"


def _group_item(name: str, why_small: str) -> Item:
    if not why_small:
        return Item(name)
    tip = partial(Tip, name, f"It has {why_small}.")
    return Item(name, detail="small group", in_print=f"{name} (small group)", tip=tip)


def subgroups_sheet(
    study: Study,
    work: Work,
    metrics: Sequence[Metric],
    plotted: Metric | None = None,
    versus: bool = False,
    withheld: Collection[str] = (),
) -> Sheet:
    """The active model's results, or its differences from the reference: for all cases, and each group once known."""
    found, plotted = groups_of(study, work), plotted or metrics[0]
    groups = [group for group in (found.groups if found else ()) if group.name not in withheld]
    slices = [
        (study.words("All cases"), study, ""),
        *((g.name, study.within(g.cohort), study.words.of(g.cohort.why_small)) for g in groups),
    ]
    rows, lines, number = list[list[Entry]](), [], study.number_of(study.active.name)
    for name, own, small in slices:
        results = own.differences(metrics, work, [own.active]) if versus else own.results(own.active, metrics, work)
        estimates = [
            Estimate(*pair, own.active, own.setup.method, words=study.words)
            for pair in zip(metrics, results, strict=True)
        ]
        title = Item(name, is_strong=True) if own is study else _group_item(name, small)
        rows.append([title, *own.cohort.sizes.values(), *estimates])
        name = f"{name} (n = {own.cohort.sample.n:,})"
        lines.append(ForestLine(name, estimates[metrics.index(plotted)], number, None, is_hollow=bool(small)))
    # A small group's interval may run off the window's plot, rather than squash the others.
    spanned = [x.estimate.result._replace(low=None, high=None) if x.is_hollow else x.estimate.result for x in lines]
    axis = forest_axis(spanned, lines[0].estimate.result.value, plotted.unit is Unit.PERCENT)
    name, whose = study.active.name, study.active.caption
    if versus:
        name, whose = f"{name} minus {study.reference.name}", f"{whose}, minus {study.reference.name}"
        whose += ", with the folds pooled" if study.setup.columns.fold else ""
    elif metrics == study.calibration_metrics:
        whose = f"Calibration of {name}"
    column = grouping_title(study)
    label = f"{study.words(plotted.short)} of {name}"
    forest = Forest(
        label,
        study.words(f"{plotted.short}; the line is all cases"),
        f"{label}, by {column}.",
        study.statement,
        axis,
        [line._replace(axis=axis) for line in lines],
        study.words("All cases"),
        next((f"A hollow marker is a group with {small}" for _, _, small in slices if small), ""),
    )
    headings: list[Entry] = [
        column,
        *study.cohort.sizes,
        *(metric_item(study, metric, is_short=True) for metric in metrics),
    ]
    found_sheet = sheet(study, "Subgroups", f"{whose}, by {column}.", headings, rows, whose)
    return replace(found_sheet, forest=forest, unprintable="" if study.grouping else "Pick a column to split by first.")


def group_differences_sheet(
    study: Study, work: Work, metrics: Sequence[Metric], plotted: Metric | None = None, withheld: Collection[str] = ()
) -> Sheet:
    """The active model in each group, less that in the reference group. The plotted metric has its p."""
    plotted, model, column = plotted or metrics[0], study.active.name, grouping_title(study)
    headings: list[Entry] = [column, *(metric_item(study, metric, is_short=True) for metric in metrics)]
    if (compared := Compared.of(study, groups_of(study, work), withheld)) is None:
        empty = sheet(study, "Differences between groups", "", headings, [])
        return replace(empty, unprintable="A difference takes two groups.")
    others = [pair for pair in zip(compared.groups, compared.studies, strict=True) if pair[0] is not compared.reference]
    families = [compared.differences(model, metric, work) for metric in metrics]
    axis = forest_axis(families[metrics.index(plotted)], 0.0, plotted.unit is Unit.PERCENT)
    rows, lines = list[list[Entry]](), []
    for (group, own), *results in zip(others, *families, strict=True):
        estimates = [
            Estimate(*pair, own.active, own.setup.method, words=study.words)
            for pair in zip(metrics, results, strict=True)
        ]
        tested = estimates[metrics.index(plotted)]
        p = Item(
            study.words(p_text(tested.result)), tested.result.p_adjusted, is_strong=tested.is_clear, tip=tested.tip
        )
        rows.append([_group_item(group.name, study.words.of(group.cohort.why_small)), *estimates, p])
        lines.append(ForestLine(group.name, tested, study.number_of(model), axis, is_hollow=not tested.is_clear))
    what, short = study.words(plotted.in_sentence), study.words(plotted.short)
    headings.append(f"{'p (Holm)' if len(others) > 1 else 'p'} for {what}")
    each, label = f"each group by {column} minus {compared.reference.name}", f"Difference in {what}"
    heading, key = f"{short}, minus {compared.reference.name}", "A filled marker is a significant difference"
    forest = Forest(label, heading, f"{label} of {model}: {each}.", study.statement, axis, lines, key=key)
    whose = study.active.caption
    found = sheet(study, "Differences between groups", f"Differences for {whose}: {each}.", headings, rows, whose)
    return replace(found, forest=forest)
