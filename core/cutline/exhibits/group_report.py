"""The subgroups in a report."""

from collections.abc import Callable

from cutline.exhibits.document import Document
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.group_sheets import group_differences_sheet, grouping_title, subgroups_sheet
from cutline.exhibits.kinds import kind_of
from cutline.exhibits.references import cite
from cutline.exhibits.sheets import interval_name
from cutline.exhibits.withholding import FEWEST_PEOPLE
from cutline.metrics.definition import Metric
from cutline.setup.composition import Kind
from cutline.setup.grouping import Grouping
from cutline.setup.names import Names
from cutline.study.between_groups import Compared, verdict_metric
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.study.trend import is_by_period, periods_of, trend_sentences, usual_metric
from cutline.text import counted, exact, listed
from cutline.work import Work

GROUPS_DOWN = 40


def report_groups(
    document: Document,
    study: Study,
    work: Work,
    withheld: frozenset[str],
    how_judged: str,
    forest_metric: Callable[[Study], Metric],
) -> None:
    """Of the grouping in view."""
    found = groups_of(study, work)
    assert found is not None
    groups = [group for group in found.groups if group.name not in withheld]
    small = next((group.cohort.why_small for group in groups if group.cohort.why_small), "")
    document.heading(f"Subgroups by {grouping_title(study)}", 2)
    unit = study.words("cases") if study.cohort.sample.cluster is None else "IDs"
    left_out = (
        f"Not shown: {counted(len(found.groups) - len(groups), 'group')}. One below {FEWEST_PEOPLE} {unit} could "
        f"identify someone, and so could the difference between {study.words('all cases')} and the rest, so others "
        "may go with it."
    )
    compared, is_whole = Compared.of(study, found, withheld), len(groups) == len(found.groups)
    document.paragraph(
        how_judged,
        f"A small group has {study.words.of(small)}, and says little." if small else "",
        "" if is_whole else left_out,
        "Only the groups that are shown were tested." if compared and not is_whole else "",
        *(note.for_print for note in found.notes),
    )
    if not groups:
        return
    for name in study.subjects:
        one = study.viewed(active=name)
        metrics, tested = one.group_metrics, verdict_metric(one)
        plotted = forest_metric(one) if forest_metric(one) in metrics else tested
        document.table(table := subgroups_sheet(one, work, metrics, plotted, withheld=withheld))
        if compared:
            document.paragraph(compared.verdict(name, tested, work, interval_name(study)))
            document.table(group_differences_sheet(one, work, metrics, tested, withheld))
        if one.calibration_metrics:
            calibration = subgroups_sheet(one, work, one.calibration_metrics, withheld=withheld)
            for _ in range(len(one.cohort.sizes) - 1):  # only the cases stay: the intervals need the room
                calibration = calibration.without_column(2)
            document.table(calibration)
        for at in range(1, len(groups) + 1, GROUPS_DOWN):
            document.figures([forest_figure(table, [0, *range(at, min(at + GROUPS_DOWN, len(groups) + 1))])])


def groups_in_brief(study: Study, work: Work, withheld: frozenset[str]) -> str:
    """For the active model and the grouping in view."""
    name, found = study.active.name, groups_of(study, work)
    if is_by_period(study):
        periods = periods_of(study, work, withheld)
        return f"{name} over time: {trend_sentences(study, periods, usual_metric(study), work)}" if periods[1:] else ""
    compared = found and Compared.of(study, found, withheld)
    if not compared:
        return ""
    # Risks can rank the cases alike in every group, and yet be too high in one.
    calibration = study.calibration_metrics[:1] if kind_of(study) is Kind.VALIDATION else []
    metrics = dict.fromkeys([verdict_metric(study), *calibration])
    verdicts = (compared.verdict(name, metric, work, interval_name(study)) for metric in metrics)
    return f"By {grouping_title(study)}: {' '.join(verdicts)}"


def grouping_method(study: Study) -> str:
    ways = "; and by ".join(_in_words(own, study.setup.columns.names) for own in study.setup.groupings)
    has_ids = study.cohort.sample.cluster is not None
    with_ids = " Where IDs spanned the groups, that test was Hotelling's F instead." if has_ids else ""
    return (
        f"Subgroups were formed by {ways}. Within each grouping and metric, each group was compared with a reference "
        f"group, with Holm's adjustment{cite('holm')}, and one chi-squared test asked whether the groups "
        f"differ at all.{with_ids}"
    )


def _in_words(grouping: Grouping, names: Names) -> str:
    def factor(own: Grouping) -> str:
        cuts = f", cut at {listed(map(exact, own.cuts), 99, quote=False)}" if own.cuts else ""
        return f'"{names.of(own.column)}"{cuts}' + (f", for each {own.period}" if own.period else "")

    return " crossed with ".join(map(factor, grouping.factors)) or f"{grouping.title(names)}, against the rest"
