"""The model of a document, which the PDF and the Word file are both written from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cutline.exhibits.figure import PAGE_MM, Figure, Size
from cutline.exhibits.sheet import BEST, Estimate, Sheet, text_of
from cutline.text import printable

HALF_MM = 83
CHARACTERS_ACROSS = 112  # of a table, with the space between its columns


class Heading(NamedTuple):
    text: str
    level: int


class Paragraph(NamedTuple):
    text: str


class Bullets(NamedTuple):
    items: list[str]


class PrintedTable(NamedTuple):
    label: str
    caption: str
    headings: list[str]
    rows: list[list[tuple[str, str]]]  # each cell's text, and the interval that goes with it
    is_text: list[bool]  # for each column; the others hold numbers
    shares: list[float]  # of the width, for each column
    stacks: bool  # intervals go below their values, for want of room
    notes: list[str]


class Pictures(NamedTuple):
    """One figure, or two side by side."""

    label: str
    caption: str
    figures: list[Figure]
    size: Size


Block = Heading | Paragraph | Bullets | PrintedTable | Pictures


@dataclass
class Document:
    title: str
    subtitle: str
    blocks: list[Block] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)

    def heading(self, text: str, level: int = 1) -> None:
        self.blocks.append(Heading(printable(text), level))

    def paragraph(self, *sentences: str) -> None:
        if text := " ".join(filter(None, sentences)):
            self.blocks.append(Paragraph(printable(text)))

    def bullets(self, items: Sequence[str]) -> None:
        if items:
            self.blocks.append(Bullets([printable(item) for item in dict.fromkeys(items)]))

    def table(self, sheet: Sheet, *notes: str) -> None:
        if not sheet.printable().rows:
            return
        self.sheets.append(sheet)
        headings = [printable(text_of(heading)) for heading in sheet.headings]
        is_text = [sheet.is_text(at) for at in range(len(headings))]
        rows = [
            [(printable(text_of(entry)), _bracketed(entry) if isinstance(entry, Estimate) else "") for entry in row]
            for row in sheet.rows
        ]
        needs, stacks = _widths(headings, rows, is_text)
        about = [f"In brackets: {sheet.interval}."] if sheet.estimates else []
        about += [f"† {BEST}"] if any(estimate.is_best for estimate in sheet.estimates) else []
        about += [f"{name}: {value}." for name, value in sheet.context.items() if name != "Model"]
        self.blocks.append(
            PrintedTable(
                f"Table {len(self.sheets)}.",
                printable(sheet.caption),
                headings,
                rows,
                is_text,
                [need / sum(needs) for need in needs],
                stacks,
                [printable(note) for note in (" ".join(about), *sheet.notes, *notes) if note],
            )
        )

    def figures(self, figures: Sequence[Figure]) -> None:
        """Narrow ones go in pairs."""
        waiting = list(figures)
        while waiting:
            count = 1 if any(figure.is_wide for figure in waiting[:2]) else 2
            own, waiting = waiting[:count], waiting[count:]
            number = 1 + sum(isinstance(block, Pictures) for block in self.blocks)
            sides = ("Left: ", "Right: ") if len(own) == 2 else ("",)
            caption = " ".join(side + figure.caption for side, figure in zip(sides, own, strict=True))
            size = Size(PAGE_MM if own[0].is_wide else HALF_MM if len(own) == 2 else 100)
            self.blocks.append(Pictures(f"Figure {number}.", printable(caption), own, size))


def _bracketed(estimate: Estimate) -> str:
    interval = f"({estimate.interval})" if estimate.interval else ""
    return f"{interval} †".lstrip() if estimate.is_best else interval


def _widths(headings: list[str], rows: list[list[tuple[str, str]]], is_text: list[bool]) -> tuple[list[int], bool]:
    """Each column's width in characters, and whether the intervals must go below their values."""
    columns = list(zip(headings, zip(*rows, strict=True), strict=True))
    needs = [_needs(heading, [" ".join(cell) for cell in cells]) for heading, cells in columns]
    if is_text[-1] and len(needs) > 1:  # a remark at the end of a row can wrap
        needs[-1] = _narrowed(needs[-1], sum(needs), least=26)
    stacks = sum(needs) > CHARACTERS_ACROSS
    if stacks:
        needs = [_needs(heading, [part for cell in cells for part in cell]) for heading, cells in columns]
    if is_text[0]:  # names can wrap, and numbers cannot
        needs[0] = _narrowed(needs[0], sum(needs), least=14)
    return needs, stacks


def _narrowed(need: int, total: int, least: int) -> int:
    """A column's width, less what the table is too wide by."""
    return max(min(need, least), need - max(total - CHARACTERS_ACROSS, 0))


def _needs(heading: str, texts: list[str]) -> int:
    """About how many characters wide a column should be. Headings and long texts wrap."""
    longest_word = max(map(len, heading.split()), default=0)
    return 3 + max(min(longest_word + 2, 16), min(len(heading) // 2 + 1, 16), min(max(map(len, texts)), 44))
