"""The table of weak spots, and what a report may say of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cutline.data.groups import Group, Groups
from cutline.exhibits.document import Document
from cutline.exhibits.sheet import Entry, Item, Sheet, Tip
from cutline.exhibits.sheets import metric_item, sheet, value_item
from cutline.exhibits.withholding import FEWEST_PEOPLE, exposes
from cutline.metrics.definition import Metric
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.study.weak_spots import WeakSpot, finding, search_method, search_notes, searched_metric, weak_spots_of
from cutline.study.wording import value_text
from cutline.text import counted, p_value
from cutline.work import Work

REST = "All other cases"


def weak_spots_sheet(study: Study, work: Work, spots: Sequence[WeakSpot] | None = None) -> Sheet:
    """Each group has a row, and below it one for the cases outside it."""
    if spots is None:
        spots = found.spots if (found := weak_spots_of(study, work)) else []
    metrics = list(dict.fromkeys([searched_metric(study), *study.main_metrics]))
    metrics = [metric for metric in metrics if not study.active.lacks(metric)][:4]
    rows = list[list[Entry]]()
    for spot in spots:
        why_small = study.words.of(spot.cohort.why_small)
        tip = partial(Tip, spot.name, f"It has {why_small}." if why_small else "")
        name = Item(spot.name, detail="small group" if why_small else "", is_strong=True, tip=tip)
        p = Item(p_value(spot.p_adjusted), spot.p_adjusted)
        for cohort, title, last in ((spot.cohort, name, p), (spot.rest, Item(study.words(REST)), Item(""))):
            figures = (_figure(study.within(cohort), metric, work, cohort is spot.cohort) for metric in metrics)
            rows.append([title, *cohort.sizes.values(), *figures, last])
    names = (metric_item(study, metric, is_short=True) for metric in metrics)
    headings: list[Entry] = ["Group", *study.cohort.sizes, *names, "Adjusted p"]
    whose = study.active.caption
    table = sheet(
        study,
        "Weak spots",
        study.words("Weak spots of {whose}, on all cases of each group.", whose=whose),
        headings,
        rows,
        whose,
    )
    return replace(table, unprintable="" if spots else "There is no weak spot to list.")


def _figure(study: Study, metric: Metric, work: Work, is_strong: bool) -> Item:
    result = study.estimate(study.active, metric, work)
    item = Item(value_text(metric, result, 0)) if result.value is None else value_item(study, metric, result.value, 0)
    about = study.words.of(result.reason) if result.reason else study.words(metric.meaning)
    return replace(item, is_strong=is_strong, tip=partial(Tip, study.words(metric.name), about))


def report_weak_spots(
    document: Document, study: Study, work: Work, withheld: Sequence[frozenset[str]], told: list[WeakSpot]
) -> None:
    """`withheld` are those of each grouping. `told` are the spots that the report has shown, and it grows."""
    if (found := weak_spots_of(study, work)) is None:
        return
    shown, subgroups = [], [groups_of(own, work) or Groups([], []) for own in study.by_grouping]
    for spot in found.spots:
        splits = [*subgroups, *(_as_split(study, own) for own in (*told, spot))]
        hidden = [*map(set, withheld), *(set[str]() for _ in (*told, spot))]
        is_small = any(own.why_small or own.sample.clusters < FEWEST_PEOPLE for own in (spot.cohort, spot.rest))
        if not (is_small or exposes(study.cohort.sample, splits, hidden)):
            shown.append(spot)
            told.append(spot)
    document.heading("Weak spots", 2)
    left_out = (
        f"Not shown: {counted(len(found.spots) - len(shown), 'group')}, for being small, or so like other groups here "
        "that the difference could identify someone."
    )
    document.paragraph(
        finding(study, found),
        left_out if len(shown) < len(found.spots) else "",
        "" if found.why_none else study.words(search_method()),
        *search_notes(study, found),
    )
    if shown:
        document.table(weak_spots_sheet(study, work, shown))


def _as_split(study: Study, spot: WeakSpot) -> Groups:
    """Of this study's rows, which may be more or fewer than those that the spot was found in."""
    ours, its = (own.rows.in_dataset(np.arange(own.sample.rows)) for own in (study.cohort, spot.cohort))
    inside = np.isin(ours, its)
    sides = (spot.name, spot.cohort, np.flatnonzero(inside)), (REST, spot.rest, np.flatnonzero(~inside))
    return Groups([Group(name, cohort, None, rows) for name, cohort, rows in sides if len(rows)], [])
