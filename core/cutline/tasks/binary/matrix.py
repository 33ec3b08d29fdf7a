"""The four cells of a yes-or-no matrix, as entries of a table."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.exhibits.sheet import Entry, Item, Tip
from cutline.metrics.binary import COUNTS
from cutline.study.wording import UNDEFINED
from cutline.tasks.binary.cases import CELLS, FlaggedCases
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cuts import Cut

CAPTIONS = {"tp": "found", "fn": "missed", "fp": "false alarms", "tn": "cleared"}


def matrix_item(cut: Cut, classes: Classes, cell: str, item: Item) -> Item:
    """`item` holds the cell's count or share."""
    (positive, flagged), caption = CELLS[cell], f"{CAPTIONS[cell]} ({cell.upper()})"

    def tip() -> Tip:
        if cut.unknown:
            return Tip("", f"Unknown, because {cut.unknown}.")
        verb = "flagged" if flagged else "not flagged"
        count = f"{getattr(cut.matrix, cell):,} {classes.name(positive)}, {verb} by {cut.name}."
        return Tip(caption[0].upper() + caption[1:], count)

    cases = FlaggedCases(positive, ((cut.name, flagged),))
    shown = Item("?", in_print=UNDEFINED) if cut.unknown else item
    return replace(shown, detail=caption, is_right=positive == flagged, action=cases, tip=tip)


def threshold_rows(cuts: Sequence[Cut], classes: Classes) -> list[list[Entry]]:
    """When each model flags a case, and then the four cells of its matrix."""

    def condition(cut: Cut) -> Item:
        text, flagged = cut.condition if cut.model.has_scores else "labels", f"{cut.matrix.flagged:,}"
        detail = f"{'?' if cut.unknown else flagged} flagged"
        return Item(text, detail=detail, in_print=cut.condition, tip=lambda: Tip("", cut.how_set))

    rows: list[list[Entry]] = [["Flagged when", *map(condition, cuts)]]
    for cell, (positive, _) in CELLS.items():
        counts = [getattr(cut.matrix, cell) for cut in cuts]
        name = Item(classes.name(positive), detail=CAPTIONS[cell], in_print=COUNTS[cell])
        rows.append(
            [name, *(matrix_item(cut, classes, cell, Item(f"{n:,}", n)) for cut, n in zip(cuts, counts, strict=True))]
        )
    return rows
