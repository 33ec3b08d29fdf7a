"""The description of a table: for the window, for a document, and as plain values for a spreadsheet."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cutline.errors import CutlineError
from cutline.exhibits.forest_axis import ForestAxis
from cutline.inference.result import FEW_DECIDE, Result, Technique
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric, Unit
from cutline.metrics.method import Method
from cutline.progress import Progress
from cutline.study.wording import (
    UNDEFINED,
    explanation,
    interval_text,
    places_for,
    uncertainty,
    value_text,
    with_interval,
)
from cutline.text import count_text, percent
from cutline.vocabulary import Vocabulary

OUT_OF_BAG = "An out-of-bag figure has its range over the resamples, which is wider than a confidence interval."

BEST = "The best value among the models, which need not differ from the others by more than chance."


class Percentage(float):
    """A fraction that is shown as a percentage."""


Value = str | float | int


def for_spreadsheet(metric: Metric, value: float) -> float:
    return Percentage(value) if metric.unit is Unit.PERCENT else float(value)


class Tip:
    """What the window says of an entry that is pointed at."""

    def __init__(self, title: str, *paragraphs: str) -> None:
        self.title, self.paragraphs = title, paragraphs


@dataclass(frozen=True)
class Item:
    """A name or a number, with what the window adds to it."""

    text: str
    value: float | None = None  # for a spreadsheet; None for text
    detail: str = ""  # a second, smaller line
    in_print: str = ""  # where a reader needs other words than the user
    model: int | None = None  # whose marker it has
    is_strong: bool = False
    is_right: bool | None = None  # for a count of right or wrong answers,
    strength: float | None = None  # and its shade in a heat map, from 0 to 1
    action: Any = None  # what a click asks for
    tip: Callable[[], Tip] | None = field(default=None, compare=False)


def share_item(share: float) -> Item:
    return Item(percent(share), Percentage(share))


def count_item(count: float, total: float) -> Item:
    return Item(count_text(count, total), count)


class Estimate(NamedTuple):
    metric: Metric
    result: Result
    subject: Subject
    method: Method
    is_best: bool = False  # of the models, in this metric
    places: int | None = None  # a sheet sets them, to match its neighbours'
    words: Vocabulary = Vocabulary.MODEL

    @property
    def n(self) -> int:
        return self.subject.sample.n

    @property
    def is_clear(self) -> bool:
        return self.result.is_significant(self.method.confidence)

    def tip(self) -> Tip:
        metric, result, words = self.metric, self.result, self.words
        name = words(metric.name) + ("" if result.of_class is None else f" of {result.of_class}")
        if result.versus is None:
            best = [words(BEST)] if self.is_best else []
            return Tip(name, *explanation(metric, result, self.subject, self.method, words), *best)
        is_of_groups = result.method is not None and result.method.technique is Technique.BETWEEN
        title = f"{name}: {result.group if is_of_groups else result.model} − {result.versus}"
        return Tip(title, words(metric.meaning), uncertainty(metric, result, self.n, self.method, words))

    @property
    def text(self) -> str:
        return value_text(self.metric, self.result, self.n, self.places)

    @property
    def interval(self) -> str:
        return interval_text(self.metric, self.result, self.n, self.places)

    @property
    def values(self) -> list[Value]:
        metric, result = self.metric, self.result
        ends = ["" if end is None else for_spreadsheet(metric, end) for end in (result.low, result.high)]
        return [UNDEFINED if result.value is None else for_spreadsheet(metric, result.value), *ends]


Entry = str | int | Item | Estimate


def text_of(entry: Entry) -> str:
    """As it is printed."""
    if isinstance(entry, Item):
        return entry.in_print or entry.text
    if isinstance(entry, int):
        return f"{entry:,}"
    return entry if isinstance(entry, str) else entry.text


def is_text(entry: Entry) -> bool:
    return isinstance(entry, str) or (isinstance(entry, Item) and entry.value is None and entry.is_right is None)


def _with_even_places(rows: Sequence[Sequence[Entry]], decimals: int | None = None) -> Sequence[Sequence[Entry]]:
    """A metric keeps one number of places in a row and, unless its values can differ by powers of ten, in all."""
    most: dict[Hashable, int] = {}

    def kind(at: int, one: Estimate) -> Hashable:
        is_bounded = one.metric.unit in (Unit.PERCENT, Unit.INDEX)
        return one.metric, one.result.versus is None, None if is_bounded else at

    for at, row in enumerate(rows):
        for one in row:
            if isinstance(one, Estimate):
                key = kind(at, one)
                most[key] = max(places_for(one.metric, one.result, one.n, decimals), most.get(key, 0))
    return [
        [one._replace(places=most[kind(at, one)]) if isinstance(one, Estimate) else one for one in row]
        for at, row in enumerate(rows)
    ]


class ForestLine(NamedTuple):
    name: str
    estimate: Estimate
    model: int | None
    axis: ForestAxis | None  # None: it is not plotted
    is_hollow: bool = False


class Forest(NamedTuple):
    """A plot with a line for each row of a table. The window has it as a last column, and print as a figure."""

    label: str
    heading: str
    caption: str
    context: str
    axis: ForestAxis  # that of the first line; the others may have their own
    lines: Sequence[ForestLine]
    reference: str = ""  # what its upright line is
    key: str = ""


@dataclass(frozen=True)
class Flat:
    """One value in each cell. The rows may be millions, and are made as they are written."""

    name: str
    headings: Sequence[str]
    size: int
    rows: Callable[[Progress], Iterable[Sequence[Value]]]
    context: Mapping[str, str] = field(default_factory=dict)  # true of every row, such as what is positive
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Sheet:
    name: str  # for a file
    caption: str
    context: Mapping[str, str]
    interval: str  # what an interval is called
    headings: Sequence[Entry]
    rows: Sequence[Sequence[Entry]]
    head_rows: int = 0  # so many of them say what the columns are, above the estimates
    forest: Forest | None = None
    unprintable: str = ""  # why only the window, where it can be mended, may show it
    decimals: int | None = None  # in print, so many for a fraction such as an AUC, and two fewer for a percentage

    def __post_init__(self) -> None:
        if any(one.places is None for one in self.estimates):
            object.__setattr__(self, "rows", _with_even_places(self.rows))

    def in_print(self) -> "Sheet":
        return self if self.decimals is None else replace(self, rows=_with_even_places(self.rows, self.decimals))

    def printed_values(self, lines: Sequence[ForestLine]) -> list[str]:
        """Each line's value with its interval."""
        rows = _with_even_places([[line.estimate] for line in lines], self.decimals)
        evened = (one for (one,) in rows if isinstance(one, Estimate))
        return [with_interval(one.metric, one.result, one.n, places=one.places) for one in evened]

    @property
    def estimates(self) -> list[Estimate]:
        return [entry for row in self.rows for entry in row if isinstance(entry, Estimate)]

    def has_estimates(self, column: int) -> bool:
        return any(isinstance(row[column], Estimate) for row in self.rows)

    def is_text(self, column: int) -> bool:
        return all(is_text(row[column]) for row in self.rows)

    def without_column(self, at: int) -> "Sheet":
        headings, *rows = ([*row[:at], *row[at + 1 :]] for row in (self.headings, *self.rows))
        return replace(self, headings=headings, rows=rows)

    def transposed(self, corner: str) -> "Sheet":
        (_, *headings), *rows = zip(self.headings, *self.rows, strict=True)
        return replace(self, headings=[corner, *headings], rows=rows)

    def naming_the_best(self) -> "Sheet":
        """For a spreadsheet, whose numbers can bear no mark: a last column says where the best value is."""
        if not any(estimate.is_best for estimate in self.estimates):
            return self

        def best_in(row: Sequence[Entry]) -> str:
            return ", ".join(one.subject.name for one in row if isinstance(one, Estimate) and one.is_best)

        return replace(self, headings=[*self.headings, "Best"], rows=[[*row, best_in(row)] for row in self.rows])

    def printable(self) -> "Sheet":
        if self.unprintable:
            raise CutlineError(self.unprintable)
        return self

    @property
    def notes(self) -> list[str]:
        """Why a value, an interval or a test is missing, or must be read with care."""
        reasons: dict[str, dict[str, None]] = {}
        for one in (estimate for estimate in self.estimates if estimate.result.reason):
            metric, result = one.metric, one.result
            name, where = one.words(metric.short), ""
            if result.value is None:
                where = "where undefined, "
            elif result.low is None:
                where = "where there is no interval, "
            elif result.reason == FEW_DECIDE:  # nothing in its cell shows that
                name += self._where_few_decide(metric)
            reasons.setdefault(f"{where}{one.words.of(result.reason)}", {})[name] = None
        notes = [f"{', '.join(names)}: {reason}." for reason, names in reasons.items()]
        return [OUT_OF_BAG, *notes] if any(own.metric.requires == "rule" for own in self.estimates) else notes

    def _where_few_decide(self, metric: Metric) -> str:
        """The columns, or else the rows, in brackets. Empty where it holds for all of this metric's estimates."""
        places = []
        for row in self.rows:
            is_its_row = isinstance(row[0], Item) and row[0].text.startswith((metric.name, metric.short))
            for heading, entry in zip(self.headings, row, strict=True):
                if isinstance(entry, Estimate) and entry.metric is metric and entry.result.reason == FEW_DECIDE:
                    places.append(text_of(heading if is_its_row else row[0]))
        is_everywhere = len(places) == sum(estimate.metric is metric for estimate in self.estimates)
        return "" if is_everywhere else f" ({', '.join(places)})"

    def flat(self) -> Flat:
        """Each end of an interval gets a column."""
        return self.naming_the_best()._flat()

    def _flat(self) -> Flat:
        has_ends = [self.has_estimates(at) for at in range(len(self.printable().headings))]

        def cells(entry: Entry, has_ends: bool) -> list[Value]:
            if isinstance(entry, Estimate):
                return entry.values
            if isinstance(entry, Item):
                entry_value: Value = text_of(entry) if entry.value is None else entry.value
            else:
                entry_value = entry
            return [entry_value, "", ""] if has_ends else [entry_value]

        headings = []
        for name, own in zip(map(text_of, self.headings), has_ends, strict=True):
            headings += [name, f"{name}: {self.interval}, from", f"{name}: {self.interval}, to"] if own else [name]
        rows = [[value for pair in zip(row, has_ends, strict=True) for value in cells(*pair)] for row in self.rows]
        methods = {f"{one.metric.short}: {one.result.method}.": None for one in self.estimates if one.result.method}
        return Flat(self.name, headings, len(rows), lambda _: rows, self.context, [self.caption, *self.notes, *methods])
