"""Where the analysed cases came from: the flow of rows, and what was missing."""

import numpy as np

from cutline.exhibits.sheet import Entry, Sheet, share_item
from cutline.exhibits.sheets import sheet
from cutline.study.study import Study


def flow_sheet(study: Study) -> Sheet:
    """In rows of the files; where a row stands for several cases, in cases too."""
    cohort, dataset = study.cohort, study.cohort.dataset
    surplus = [
        group
        for group in cohort.rows.left_out
        if any(group is own for groups in dataset.surplus.values() for own in groups)
    ]
    read, analysed = len(dataset.rows), cohort.sample.rows
    steps: list[tuple[str, int | str, int | str]] = [
        (
            f"Read from {dataset.files.tables[0].name}",
            read,
            "" if dataset.counts is None else int(dataset.counts.clip(0).sum()),
        )
    ]
    steps += [(f"Read from {group.file}, and left out: {group.cause}", len(group.row_numbers), "") for group in surplus]
    if cohort.rows.split and not cohort.rows.split.held_out:
        strays = (group for groups in dataset.surplus.values() for group in groups)
        steps += [(f"Read from {g.file}, and in neither set: {g.cause}", len(g.row_numbers), "") for g in strays]
    dropped = [group for group in cohort.rows.left_out if not any(group is other for other in surplus)]
    steps += [(f"Left out: {group.cause}", len(group.row_numbers), group.cases) for group in dropped]
    if not cohort.rows.left_out:
        steps.append(("Left out", 0, 0))
    empty = 0 if dataset.counts is None else int((dataset.counts == 0).sum())
    if empty:
        steps.append(("With a count of 0", empty, 0))
    if cohort.rows.split:
        held_out = read - analysed - empty - sum(len(group.row_numbers) for group in dropped)
        steps.append(
            (
                f"{'Not new' if cohort.rows.split.held_out else 'Held out as new data'}, by {cohort.rows.split.column}",
                held_out,
                "",
            )
        )
    steps.append(("Analysed", analysed, cohort.sample.n))
    for name, rows in cohort.strata.items():
        cases = rows.sum() if cohort.sample.frequency is None else cohort.sample.frequency[rows].sum()
        steps.append((f"of which {name}", int(rows.sum()), int(cases)))
    width = 2 if dataset.counts is None else 3
    rows_shown: list[list[Entry]] = [list(step[:width]) for step in steps]
    return sheet(study, "Flow of rows", "The flow of rows.", ["Step", "Rows", "Cases"][:width], rows_shown)


def missing_sheet(study: Study) -> Sheet:
    """Empty where nothing is missing."""
    dataset = study.cohort.dataset
    used = [
        study.setup.columns.truth,
        *(name for m in study.setup.columns.models if m.name in study.subjects for name in m.columns),
    ]
    missing = {
        name: int(
            (dataset.labels[name].codes < 0).sum()
            if name in dataset.labels
            else np.isnan(dataset.numbers[name].values).sum()
        )
        for name in used
    }
    shares = {name: count / len(dataset.rows) for name, count in missing.items() if any(missing.values())}
    rows: list[list[Entry]] = [[name, missing[name], share_item(share)] for name, share in shares.items()]
    caption = "Of all the rows read, those without a usable value in each column."
    return sheet(study, "Missing data", caption, ["Column", "Rows", "Share of the rows read"], rows)
