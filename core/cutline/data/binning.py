"""The columns without a role, cut into the bins and conditions that a search for weak spots tries."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline.data.cohort import Cohort
from cutline.errors import CutlineError
from cutline.progress import Progress, part, unwatched
from cutline.questions import Unanswered
from cutline.reading.cells import is_missing, looks_numeric
from cutline.reading.dataset import Dataset
from cutline.reading.days import Dates, shown_days
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.setup.conditions import Condition, Sign
from cutline.statistics.tally import Array
from cutline.statistics.weak_spots import FEWEST_CASES, Binned
from cutline.text import exact
from cutline.vocabulary import phrase

CUTS, MOST_LABELS = 20, 60
AN_ID, TEXT, NO_GROUPS = "an ID", "an ID or free text", "no groups large enough"
QUESTION, UNREADABLE = "an open question, which splitting by it asks", "unreadable"
_NAMED_AS_ID = re.compile(r"(?i:(^|[\W_])(id|uuid|mrn)$|^(index|row|unnamed: \d+)$)|[a-z]I[Dd]$")
_LIKE_A_DATE = re.compile(r"\s*(\d{1,4}[-/. ]+\w{1,9}[-/., ]+(\d{4}|\d\d?)(?!\d)|[^\W\d]{3,9}\.? \d\w*,? \d{4})").match


@dataclass(frozen=True, eq=False)
class Searchable:
    columns: list[Binned]  # for the cohort's rows
    conditions: list[list[Condition]]  # of each column, in the order of its `members`
    skipped: dict[str, str]  # why, by column

    @property
    def nbytes(self) -> int:
        return sum(column.codes.nbytes for column in self.columns)


class _Skip(Exception):
    pass


def searchable(progress: Progress, cohort: Cohort, times: tuple[str, ...]) -> Searchable:
    """`times` are the columns of the follow-up. Each file is read once, and only the bins are kept."""
    dataset, found = cohort.dataset, Searchable([], [], {})
    files, originals = dataset.files, list(_originals(cohort, times))
    names = [name for name in files.columns if name not in dataset.request.names]
    found.skipped.update({name: AN_ID for name in names if _NAMED_AS_ID.search(name)})
    for at, table in enumerate(files.tables):
        own = {name: files.columns[name][1] for name in names if files.columns[name][0] is table}
        if not (own := {name: there for name, there in own.items() if name not in found.skipped}):
            continue
        step = part(progress, at, len(files.tables))
        kinds = {name: _kind(files.preview(name)) for name in own}
        cells = table.read(part(step, 0, 2), set(own.values()), {own[name] for name in own if kinds[name] is Numbers})
        for done, name in enumerate(own):
            step(0.5 + done / len(own) / 2)
            try:
                holding = dataset.holding(name, dataset.lined_up(table, cells, name))
                column, conditions = _binned(holding, cohort, name, kinds[name])
                if copied := next((what for what, original in originals if _is_copy(column, original)), None):
                    raise _Skip(phrase(f"a copy of {copied}"))
            except _Skip as cause:
                found.skipped[name] = str(cause)
            except Unanswered:
                found.skipped[name] = QUESTION
            except CutlineError as error:
                found.skipped[name] = TEXT if error.field == "group" else UNREADABLE
            else:
                found.columns.append(column)
                found.conditions.append(conditions)
    return found


def _kind(preview: list[str]) -> type[Labels] | type[Numbers]:
    present = [cell for cell in preview if not is_missing(cell)]
    if sum(bool(_LIKE_A_DATE(cell)) for cell in present) > 0.8 * len(present):
        return Dates
    is_numeric = sum(bool(looks_numeric(cell)) for cell in present) > 0.8 * len(present)
    return Numbers if is_numeric and len(set(present)) > CUTS else Labels


def _binned(dataset: Dataset, cohort: Cohort, name: str, kind: type) -> tuple[Binned, list[Condition]]:
    """`dataset` holds the column's cells already, so there is no progress to watch."""
    if kind is Labels and (labels := dataset.labels_if_few(unwatched, name)):
        # The first rows may be blank or all alike, so what the column holds is known only now.
        is_numeric = all(map(looks_numeric, labels.names))
        has_limits = any(label[0] in "<>≤≥" for label in labels.names)
        if not (is_numeric and (len(labels.names) > CUTS or has_limits)):
            numbers = dataset.numbers_of(unwatched, name) if is_numeric and len(labels.names) > 2 else None
            return _by_label(cohort, name, labels, numbers)
    numbers = (dataset.dates_of if kind is Dates else dataset.numbers_of)(unwatched, name)
    if len(numbers.unreadable) > np.isfinite(numbers.values).sum():
        raise _Skip(TEXT)
    return _by_cut(cohort, name, numbers)


def _by_label(cohort: Cohort, name: str, labels: Labels, numbers: Numbers | None) -> tuple[Binned, list[Condition]]:
    """With `numbers`, the labels have an order too."""
    codes = cohort.rows.of_kept(labels.codes)
    sizes = np.bincount(codes + 1, cohort.sample.frequency, len(labels.names) + 1)[1:]
    common = sorted(at for at in np.argsort(-sizes, kind="stable")[:MOST_LABELS] if sizes[at] >= 2 * FEWEST_CASES)
    common = common if numbers is None else np.flatnonzero(sizes).tolist()
    if not common or np.count_nonzero(sizes) < 2:
        raise _Skip(TEXT if np.count_nonzero(sizes) > CUTS else NO_GROUPS)
    bins = np.arange(len(common) + 2)  # then the rarer labels, and the missing
    of_label = np.full(len(labels.names) + 1, len(common), np.uint8)
    of_label[common], of_label[-1] = bins[:-2], bins[-1]
    members = {Condition(name, "=", labels.names[label]): bins == at for at, label in enumerate(common)}
    if numbers is not None:
        values = np.array([*(numbers.values[(labels.codes == label).argmax()] for label in common), np.nan, np.nan])
        for cut in np.unique(values[np.isfinite(values)])[1:]:
            members |= {Condition(name, "<", exact(cut)): values < cut, Condition(name, "≥", exact(cut)): values >= cut}
    elif np.count_nonzero(sizes) > 2:
        others = ((labels.names[label], (bins != at) & (bins != bins[-1])) for at, label in enumerate(common))
        members |= {Condition(name, "≠", label): own for label, own in others}
    return Binned(of_label.take(codes), np.array(list(members.values()))), list(members)


def _by_cut(cohort: Cohort, name: str, numbers: Numbers) -> tuple[Binned, list[Condition]]:
    values, is_date = cohort.rows.of_kept(numbers.values), isinstance(numbers, Dates) and not numbers.are_day_numbers
    ordered = np.sort(values[np.isfinite(values)]).astype(float)
    if not len(ordered):
        raise _Skip(NO_GROUPS)
    if not is_date and _counts_rows(numbers.values, ordered):
        raise _Skip(AN_ID)
    edges = ordered[(np.linspace(0.01, 0.99, CUTS + 1) * len(ordered)).astype(int)].tolist()
    roundest = _roundest_day if is_date else _roundest
    # A cell such as <10 lies on neither side of a lower cut.
    low = max(ordered[0], numbers.values[numbers.below].max(initial=-np.inf))
    high = min(ordered[-1], numbers.values[numbers.above].min(initial=np.inf))
    cuts = sorted({cut for pair in pairwise(edges) if low < (cut := roundest(*pair)) <= high})
    if not cuts:
        raise _Skip(NO_GROUPS)
    codes = np.zeros(len(values), np.uint8)
    for cut in cuts:
        codes += values >= values.dtype.type(cut)
    codes[np.isnan(values)] = len(cuts) + 1
    texts = [text[:10] for text in shown_days(np.array(cuts))] if is_date else [exact(cut) for cut in cuts]
    bins, members = np.arange(len(cuts) + 2), dict[Condition, Array]()
    for at, text in enumerate(texts):
        sides: dict[Sign, Array] = {"<": bins <= at, "≥": (bins > at) & (bins <= len(cuts))}
        members |= {Condition(name, sign, text): own for sign, own in sides.items()}
    return Binned(codes, np.array(list(members.values()))), list(members)


def _counts_rows(values: Array, ordered: Array) -> bool:
    """Whole numbers that never repeat, and that rise with the rows or lie too close for that to be chance."""
    if len(ordered) <= CUTS or (np.diff(ordered) == 0).any() or (ordered % 1).any():
        return False
    return bool((np.diff(values) > 0).all() or len(ordered) ** 2 > 20 * (ordered[-1] - ordered[0]))


def _roundest(low: float, high: float) -> float:
    """Above `low` and up to `high`."""
    if low >= high:
        return high
    if low < 0 <= high:
        return 0.0
    start = math.floor(math.log10(max(abs(low), abs(high))))
    for power in range(start, max(start - 16, -300), -1):
        for step in (10, 5):
            if low < (cut := float(f"{math.floor(high / (step * 10.0 ** (power - 1)) + 1e-9) * step}e{power - 1}")):
                return cut
    return high


def _roundest_day(low: float, high: float) -> float:
    """The start of a year, a month or a day."""
    day = np.datetime64(math.floor(high), "D")
    starts = (float(day.astype(f"datetime64[{unit}]").astype("datetime64[D]").astype(int)) for unit in "YM")
    return next((start for start in starts if start > low), float(math.floor(high)))


def _originals(cohort: Cohort, times: Sequence[str]) -> Iterator[tuple[str, Array]]:
    """What a column must not repeat: the numbers of classes, or else ranks as floats."""
    dataset, truth = cohort.dataset, cohort.sample.truth
    named = {dataset.request.truth: "the outcome"} | dict.fromkeys(times, "the time of follow-up")
    for model in list(cohort.models.values())[:8]:
        named |= dict.fromkeys(model.column.columns[:10], "a model")
    if truth.dtype.kind == "b":
        yield "the outcome", truth.astype(np.int16)
    for name, what in named.items():
        if name in dataset.labels:
            yield what, cohort.rows.of_kept(dataset.labels[name].codes) + 1
        elif name in dataset.numbers:
            values = cohort.rows.of_kept(dataset.numbers[name].values)
            _, steps, sizes = np.unique(values, return_inverse=True, return_counts=True)
            yield what, (sizes.cumsum() - sizes / 2)[steps]


def _is_copy(column: Binned, original: Array) -> bool:
    """Whether the column's bins leave next to nothing of the original's variation, or are mere ranges of it."""
    codes, bins = column.codes.astype(np.intp), column.members.shape[1]
    sizes = np.bincount(codes, minlength=bins)
    if 3 * np.count_nonzero(sizes) > len(codes):  # so few rows, as in a table of counts, fit anything
        return False
    if original.dtype.kind != "f":
        classes = int(original.max()) + 1
        table = np.bincount(codes * classes + original, minlength=bins * classes).reshape(bins, -1).astype(float)
        left = (sizes - (table**2).sum(axis=1) / sizes.clip(1)).sum()
        return bool(left < 0.1 * (len(codes) - (table.sum(axis=0) ** 2).sum() / len(codes)))
    centred = original - original.mean()
    if (np.bincount(codes, centred, bins) ** 2 / sizes.clip(1)).sum() > 0.97 * (centred @ centred):
        return True
    lowest, highest = np.full(bins, np.inf), np.full(bins, -np.inf)
    np.minimum.at(lowest, codes, original)
    np.maximum.at(highest, codes, original)
    lowest, highest = np.sort(lowest[sizes > 0]), np.sort(highest[sizes > 0])
    return bool((highest[:-1] < lowest[1:]).all())
