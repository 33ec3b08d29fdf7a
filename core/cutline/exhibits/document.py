"""The model of a document, which the PDF and the Word file are both written from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from cutline.exhibits.figure import PAGE_MM, Figure, Panels, Printable, Size
from cutline.exhibits.sheet import BEST, Entry, Estimate, Sheet, is_text, text_of
from cutline.exhibits.styling import caption_of
from cutline.text import printable

LONE_MM = 90
NARROW = 0.7  # of the page, for a table of two columns
CAUTION = "Caution:"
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
    shares: list[float]  # of the page's width, for each column
    stacks: bool  # intervals go below their values, for want of room
    notes: list[str]


class Pictures(NamedTuple):
    """One figure, or two as lettered panels."""

    label: str
    caption: str
    figures: list[Figure]
    size: Size

    @property
    def picture(self) -> Printable:
        return _as_one(self.figures)


def _as_one(figures: list[Figure]) -> Printable:
    return Panels(figures) if len(figures) > 1 else figures[0]


class References(NamedTuple):
    items: list[str]


Block = Heading | Paragraph | Bullets | PrintedTable | Pictures | References


class Finish(NamedTuple):
    """What is done to all that goes into a document, but for the user's own paragraphs."""

    text: Callable[[str], str] = str
    number: Callable[[str], str] = str  # for a cell that holds nothing of the user's
    figure: Callable[[Figure], Figure] = lambda figure: figure
    marks_best: bool = True
    cites_its_parts: bool = False  # journals want each table and figure named in the text


@dataclass
class Document:
    title: str
    subtitle: str
    blocks: list[Block] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    authors: str = ""
    finish: Finish = field(default_factory=Finish)
    starts: dict[str, int] = field(default_factory=dict)  # by section, its first block
    quoted: list[Estimate] = field(default_factory=list)  # in sentences, whether or not a table has them
    _waiting: list[Block] = field(default_factory=list)
    _citing: int | None = None  # the paragraph that names the tables and figures under the last heading

    @property
    def estimates(self) -> list[Estimate]:
        return [*(estimate for sheet in self.sheets for estimate in sheet.estimates), *self.quoted]

    def open_with(self, own_text: str) -> None:
        """The user's paragraphs wait for the headings of their section. Any that are still waiting go in first."""
        self.blocks += self._waiting
        self._waiting = [Paragraph(printable(line).strip()) for line in own_text.splitlines() if line.strip()]

    def _add(self, block: Block) -> None:
        self.open_with("")
        if not (self.finish.cites_its_parts and isinstance(block, PrintedTable | Pictures)):
            self.blocks.append(block)
        elif self._citing is None:
            self._citing = len(self.blocks)
            self.blocks += [_citation([block]), block]
        else:
            self.blocks.append(block)
            self.blocks[self._citing] = _citation(self.blocks[self._citing :])

    def _text(self, text: str) -> str:
        return printable(self.finish.text(text))

    def heading(self, text: str, level: int = 1) -> None:
        """It replaces one that nothing followed."""
        self.drop_idle_headings(level)
        self.blocks.append(Heading(self._text(text), level))
        self._citing = None

    def drop_idle_headings(self, level: int = 1) -> None:
        while self.blocks and isinstance(last := self.blocks[-1], Heading) and last.level >= level:
            self.blocks.pop()

    def leads_on(self, at: int) -> bool:
        """Whether a block is all that stands between a heading and a table or figure, and so should stay with that."""
        around = self.blocks[max(at - 1, 0) : at + 2]
        return len(around) == 3 and isinstance(around[0], Heading) and isinstance(around[2], PrintedTable | Pictures)

    def paragraph(self, *sentences: str) -> None:
        if text := " ".join(map(self._text, filter(None, sentences))):
            self._add(Paragraph(text))

    def bullets(self, items: Sequence[str]) -> None:
        if items:
            self._add(Bullets([self._text(item) for item in dict.fromkeys(items)]))

    def table(self, sheet: Sheet, *notes: str) -> None:
        if not sheet.printable().rows:
            return
        self.sheets.append(sheet := sheet.in_print())
        headings = [self._text(text_of(heading)) for heading in sheet.headings]
        are_texts = [sheet.is_text(at) for at in range(len(headings))]
        rows = [[self._cell(entry) for entry in row] for row in sheet.rows]
        needs, stacks = _widths(headings, rows, are_texts)
        # The eye loses a row that is mostly space.
        width = NARROW if len(needs) == 2 and sum(needs) < NARROW * CHARACTERS_ACROSS else 1
        about = [f"In brackets: {sheet.interval}."] if sheet.estimates else []
        if self.finish.marks_best and (best := next((one for one in sheet.estimates if one.is_best), None)):
            about.append(f"† {best.words(BEST)}")
        about += [f"{name}: {value}." for name, value in sheet.context.items() if name not in ("Model", "Test")]
        self._add(
            PrintedTable(
                f"Table {len(self.sheets)}.",
                self._text(sheet.caption),
                headings,
                rows,
                are_texts,
                [need / sum(needs) * width for need in needs],
                stacks,
                [self._text(note) for note in (" ".join(about), *sheet.notes, *notes) if note],
            )
        )

    def _cell(self, entry: Entry) -> tuple[str, str]:
        if is_text(entry):
            return self._text(text_of(entry)), ""
        interval = _bracketed(entry, self.finish.marks_best) if isinstance(entry, Estimate) else ""
        return printable(self.finish.number(text_of(entry))), self.finish.number(interval)

    def figures(self, figures: Sequence[Figure]) -> None:
        """Narrow ones go in pairs, and a single one joins a single one just before it."""
        waiting = [self.finish.figure(figure) for figure in figures]
        last = self.blocks[-1] if self.blocks and len(waiting) == 1 and not self._waiting else None
        if isinstance(last, Pictures) and not (last.picture.is_wide or waiting[0].is_wide):
            self.blocks.pop()
            waiting[:0] = last.figures
        while waiting:
            count = 1 if any(figure.is_wide for figure in waiting[:2]) else 2
            own, waiting = waiting[:count], waiting[count:]
            number = 1 + sum(isinstance(block, Pictures) for block in self.blocks)
            size = Size(PAGE_MM if own[0].is_wide or len(own) == 2 else LONE_MM)
            self._add(Pictures(f"Figure {number}.", printable(caption_of(_as_one(own))), own, size))


def _citation(blocks: Sequence[Block]) -> Paragraph:
    named, link = [], " and "
    for noun, kind in (("Table", PrintedTable), ("Figure", Pictures)):
        numbers = [block.label.removeprefix(noun).strip(" .") for block in blocks if isinstance(block, kind)]
        if len(numbers) == 1:
            named.append(f"{noun} {numbers[0]}")
        elif len(numbers) == 2:
            named.append(f"{noun}s {numbers[0]} and {numbers[1]}")
            link = ", and "  # or one "and" would run into the next
        elif numbers:
            named.append(f"{noun}s {numbers[0]} to {numbers[-1]}")
    return Paragraph(f"See {link.join(named)}.")


def _bracketed(estimate: Estimate, marks_best: bool) -> str:
    interval = f"({estimate.interval})" if estimate.interval else ""
    return f"{interval} †".lstrip() if estimate.is_best and marks_best else interval


def _widths(headings: list[str], rows: list[list[tuple[str, str]]], is_text: list[bool]) -> tuple[list[int], bool]:
    """Each column's width in characters, and whether the intervals must go below their values."""
    columns = list(zip(headings, zip(*rows, strict=True), strict=True))
    needs = [_needs(heading, [" ".join(cell) for cell in cells]) for heading, cells in columns]
    if is_text[-1] and len(needs) > 1:  # a remark at the end of a row can wrap
        needs[-1] = _narrowed(needs[-1], sum(needs), least=26)
    stacks = sum(needs) > CHARACTERS_ACROSS
    if stacks:
        needs = [_needs(heading, [part for cell in cells for part in cell]) for heading, cells in columns]
    for least in (26, 14):  # names can wrap, and numbers cannot
        for at in sorted(compress(range(len(needs)), is_text), key=needs.__getitem__, reverse=True):
            needs[at] = _narrowed(needs[at], sum(needs), least)
    return needs, stacks


def _narrowed(need: int, total: int, least: int) -> int:
    """A column's width, less what the table is too wide by."""
    return max(min(need, least), need - max(total - CHARACTERS_ACROSS, 0))


def _needs(heading: str, texts: list[str]) -> int:
    """About how many characters wide a column should be. Headings and long texts wrap."""
    longest_word = max(map(len, heading.split()), default=0)
    return 3 + max(min(longest_word + 2, 16), min(len(heading) // 2 + 1, 16), min(max(map(len, texts)), 44))
