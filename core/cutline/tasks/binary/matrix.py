"""The four cells of a yes-or-no matrix, as entries of a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cutline.exhibits.sheet import Entry, Item, Tip, count_item
from cutline.metrics.binary import COUNTS
from cutline.study.wording import UNDEFINED
from cutline.tasks.binary.cases import CELLS, FlaggedCases
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cuts import Cut
from cutline.text import count_text, counted
from cutline.vocabulary import phrase

CAPTIONS = {"tp": "found", "fn": "missed", "fp": "false alarms", "tn": "cleared"}


def matrix_item(cut: Cut, classes: Classes, cell: str, item: Item) -> Item:
    """`item` holds the cell's count or share. With weights, its second line has the cases behind that."""
    (positive, flagged), caption = CELLS[cell], f"{CAPTIONS[cell]} ({cell.upper()})"
    is_weighted, behind = cut.sample.weight is not None, getattr(cut.cases_behind, cell)

    def tip() -> Tip:
        if cut.unknown:
            return Tip("", f"Unknown, because {cut.words.of(cut.unknown)}.")
        verb = cut.words("flagged" if flagged else "not flagged")
        count = f"{behind:,} {classes.name(positive)}, {verb} by {cut.name}."
        if is_weighted:
            count += f" Their weights add up to {count_text(getattr(cut.matrix, cell), cut.sample.total)}."
        return Tip(caption[0].upper() + caption[1:], count)

    cases = FlaggedCases(positive, ((cut.name, flagged),))
    shown = Item("?", in_print=UNDEFINED) if cut.unknown else item
    in_cases = counted(behind, "false alarm") if cell == "fp" else f"{counted(behind, 'case')} {CAPTIONS[cell]}"
    if cut.sample.n >= 10_000:  # there is no room for more
        in_cases = counted(behind, "case")
    in_cases = cut.words.either(test=f"n = {behind:,}", model=in_cases)  # nor for the longer word
    detail = in_cases if is_weighted and not cut.unknown else caption
    return replace(shown, detail=detail, is_right=positive == flagged, action=cases, tip=tip)


def censored_items(cut: Cut) -> list[Item]:
    """The censored cases that are flagged, those that are not, and all of them."""
    tip = partial(Tip, "Censored", "Followed for less than the horizon, without the event. Others stand for them.")
    flags = ((cut.name, True),), ((cut.name, False),), ()
    return [
        Item("?")
        if cut.unknown and own
        else Item(f"{count:,}", count, action=FlaggedCases(flags=own, censored=True), tip=tip)
        for count, own in zip((*cut.censored, cut.sample.censored), flags, strict=True)
    ]


def threshold_rows(cuts: Sequence[Cut], classes: Classes) -> list[list[Entry]]:
    """When each model flags a case, and then the four cells of its matrix."""

    def condition(cut: Cut) -> Item:
        text = cut.condition if cut.model.has_scores else "labels"
        if cut.parts:
            text = "by its parts"
        detail = f"{'?' if cut.unknown else count_text(cut.matrix.flagged, cut.sample.total)} {cut.words('flagged')}"
        return Item(
            text,
            detail=detail,
            in_print=cut.condition,
            tip=lambda: Tip(cut.condition if cut.parts else "", cut.words.of(cut.how_set)),
        )

    rows: list[list[Entry]] = [[phrase("Flagged when"), *map(condition, cuts)]]
    for cell, (positive, _) in CELLS.items():
        name = Item(classes.name(positive), detail=CAPTIONS[cell], in_print=COUNTS[cell])
        counts = (count_item(getattr(cut.matrix, cell), cut.sample.total) for cut in cuts)
        rows.append([name, *(matrix_item(cut, classes, cell, one) for cut, one in zip(cuts, counts, strict=True))])
    return rows
