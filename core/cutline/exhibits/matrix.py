"""A confusion matrix of any size, as a table and as a figure."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum

import numpy as np

from cutline.exhibits.figure import Axis, Figure, Shades, model_style
from cutline.exhibits.sheet import Entry, Item, Percentage, Sheet, count_item, share_item, text_of
from cutline.exhibits.sheets import sheet
from cutline.study.study import Study
from cutline.study.wording import UNDEFINED
from cutline.text import fixed, significant

NUMBERED_CLASSES = 50


class Shown(Enum):
    COUNTS = "Counts"
    ROW_SHARES = "% of each row"
    COLUMN_SHARES = "% of each column"


def confusion_sheet(
    study: Study,
    counts: Sequence[Sequence[float]],
    names: tuple[Sequence[str], Sequence[str]],
    shown: Shown,
    described: Callable[[int, int, Item], Item],
) -> Sheet:
    """`counts` and `names` are by true class, then by answer. `described` adds to each cell but the totals."""
    true, answers = names
    size, table = len(true), [[*row, sum(row)] for row in counts]
    table.append([sum(column) for column in zip(*table, strict=True)])

    def entry(row: int, column: int) -> Item:
        count, total = table[row][column], table[-1][column] if shown is Shown.COLUMN_SHARES else table[row][-1]
        if shown is Shown.COUNTS:
            item = count_item(count, table[-1][-1])
        else:
            item = share_item(count / total) if total else Item(UNDEFINED)
        if size in (row, column):
            return item
        return described(row, column, replace(item, is_right=row == column, strength=count / (total or 1)))

    rows: list[list[Entry]] = [
        [name, *(entry(row, at) for at in range(size + 1))] for row, name in enumerate([*true, "Total"])
    ]
    caption = f"True class (rows) against the answers of {study.active.caption}: {shown.value.lower()}."
    caption += "" if study.cohort.sample.weight is None else study.words(" The cases are weighted.")
    return sheet(study, "Confusion matrix", caption, ["Truth", *answers, "Total"], rows, study.active.caption)


def matrix_figure(study: Study, table: Sheet, shown: Shown) -> Figure:
    """`table` is a `confusion_sheet`."""
    model, size = study.active, len(table.headings) - 2
    cells = [[item for item in row[1:-1] if isinstance(item, Item)] for row in table.rows[:size]]
    by_answer = list(zip(*cells, strict=True))
    texts = []
    shades = np.array([[item.strength for item in column] for column in by_answer], dtype=float) ** 0.7
    key = f"Shade: share of the {'column' if shown is Shown.COLUMN_SHARES else 'row'}"
    if size <= NUMBERED_CLASSES:
        texts = [[_cell_text(item, is_brief=size > 12) for item in column] for column in by_answer]
        key += f". Numbers: {shown.value.lower()}"
    span, style = (-0.5, size - 0.5), model_style(study.number_of(model.name))
    if size == 2:
        shades *= 0.7  # pale enough for two lines of text
    x = Axis(f"Predicted by {model.caption}", span, names=[text_of(name) for name in table.headings[1:-1]])
    y = Axis("True class", (span[1], span[0]), names=[text_of(row[0]) for row in table.rows[:size]])
    return Figure(
        "Confusion matrix",
        f"Confusion matrix of {model.name}.",
        study.statement,
        x,
        y,
        [Shades(shades, style, key, (span, span), texts)],
        min(0.3 + 0.15 * size, 0.95),
        is_wide=size > 8,
        unprintable=table.unprintable,
    )


def _cell_text(item: Item, is_brief: bool) -> str:
    return briefly(item) if is_brief else "\n".join(filter(None, [item.text, item.detail]))


def briefly(item: Item) -> str:
    """A count or a share in at most four characters, and none for no cases."""
    if not (value := item.value):
        return ""
    if isinstance(value, Percentage):
        if value < 0.01:
            return "<1"
        return ">99" if 0.99 < value < 1 else fixed(100 * value, 0)
    for unit, size in zip("TGMk", (10**12, 10**9, 10**6, 1000), strict=True):
        if value >= max(0.9995 * size, 1000):
            return fixed(value / size, 1 if value < 9.95 * size else 0) + unit
    return str(value) if isinstance(value, int) else significant(value, 2).removeprefix("0")
