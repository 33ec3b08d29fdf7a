"""The table and the figure of fairness."""

from collections.abc import Collection
from dataclasses import replace

from cutline.errors import CutlineError
from cutline.exhibits.document import Document
from cutline.exhibits.figure import Figure
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.sheet import Entry, Estimate, Forest, ForestLine, Item, Sheet
from cutline.exhibits.sheets import estimate_of, metric_item, sheet
from cutline.metrics.fairness import RATIOS
from cutline.tasks.binary.fairness import (
    CANNOT_ALL_BE_EQUAL,
    HOW_TESTED,
    Fairness,
    fairness_of,
    fairness_sentence,
)
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import shortened
from cutline.work import Work

TOO_FEW = "Fairness needs two groups or more."
MOST_PLOTTED = 8  # groups besides the reference, in a report's figure


def _needed(found: Fairness | None) -> Fairness:
    if found is None:
        raise CutlineError(TOO_FEW)
    return found


def _by(study: BinaryStudy) -> str:
    return study.grouping.title(study.setup.columns.names) if study.grouping else "Group"


def fairness_sheet(study: BinaryStudy, work: Work, found: Fairness | None = None) -> Sheet:
    """Each group's values; below them, its gaps and ratios. `found` is worked out unless it is given."""
    found, cut, method = _needed(found or fairness_of(study, work)), study.active, study.setup.method
    rows = list[list[Entry]]()
    for at, group in enumerate([found.reference, *found.others], -1):
        own, small = study.within(group.cohort), ", small group" if group.cohort.why_small else ""
        detail = f"{'reference, ' if at < 0 else ''}n = {group.cohort.sample.n:,}{small}"
        title = Item(group.name, detail=detail, in_print=f"{group.name} ({detail})", is_strong=True)
        rows.append([title, *(estimate_of(own, own.active, metric, work) for metric in found.gaps)])
        if at < 0:
            continue
        gaps = (Estimate(metric, results[at], cut, method) for metric, results in found.gaps.items())
        ratios = (Estimate(RATIOS[metric], results[at], cut, method) for metric, results in found.ratios.items())
        rows.append([Item("    Gap", in_print=f"{group.name}: gap"), *gaps])
        rows.append([Item("    Ratio", in_print=f"{group.name}: ratio"), "", *ratios])
    headings: list[Entry] = [_by(study), *(metric_item(study, metric, is_short=True) for metric in found.gaps)]
    caption = f"Fairness of {cut.caption}, by {_by(study)}. Gaps and ratios are against {found.reference.name}."
    return replace(sheet(study, "Fairness", caption, headings, rows, cut.caption), unprintable=cut.unprintable)


def fairness_figure(study: BinaryStudy, work: Work, found: Fairness | None = None) -> Figure:
    """A forest plot of the ratios."""
    found, cut, method = _needed(found or fairness_of(study, work)), study.active, study.setup.method
    axis, lines = forest_axis((own for results in found.ratios.values() for own in results), 1.0), []
    for metric, results in found.ratios.items():
        for result in results:
            estimate = Estimate(RATIOS[metric], result, cut, method)
            name = f"{study.words(metric.short)}: {shortened(str(result.group), 22)}"
            lines.append(ForestLine(name, estimate, study.number_of(cut.name), axis, not estimate.is_clear))
    label, key = f"Ratio to {found.reference.name}", "A filled marker is a clear gap, after Holm's adjustment"
    caption = f"Fairness of {cut.caption}: each group of {_by(study)} over {found.reference.name}."
    forest = Forest(label, "", caption, study.statement, axis, lines, "No gap", key)
    return forest_figure(replace(fairness_sheet(study, work, found), forest=forest))


def report_fairness(document: Document, study: BinaryStudy, work: Work, withheld: Collection[str]) -> None:
    """Of the active model."""
    if (found := fairness_of(study, work, withheld)) is None:
        return
    document.paragraph(f"Fairness of {study.active.name}: {fairness_sentence(study, found)}")
    document.table(fairness_sheet(study, work, found), CANNOT_ALL_BE_EQUAL, HOW_TESTED)
    if len(found.others) <= MOST_PLOTTED:
        document.figures([fairness_figure(study, work, found)])
