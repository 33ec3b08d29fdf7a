"""Finding the header among title rows, and the footer among the last rows."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import zip_longest

from cutline.reading.cells import is_missing, looks_numeric
from cutline.reading.source import NO_HEADER

Grid = list[list[str]]

SEARCHED_ROWS = 50
_SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum|mean|average|median|minimum|maximum|st(andard|d)\.? ?dev(iation)?\.?|variance|"
    r"cut-?off|threshold|auc|number of .*|"
    r"mittelwert|durchschnitt|summe|gesamt|moyenne|somme|media|promedio|totale|gemiddelde|totaal)"
    r"( (score|value|of .*|\(.*\)))?\s*[:=]?"
)
_COULD_BE_A_NAME = re.compile(r"(?i)(n|sd|se|std|avg|min|max|count)\.?\s*[:=]?")


def find_header(grid: Grid, named: Collection[str] = ()) -> int:
    """The header's row, from 1: the one that holds the named columns, or else has most words not seen again below."""
    grid = [[cell.strip() for cell in row[:200]] for row in grid[: 4 * SEARCHED_ROWS]]
    if len(grid) > 2 and is_import_ids(grid[2]):
        return 1
    uses = [Counter(cell.casefold() for cell in column) for column in zip_longest(*grid, fillvalue="")]
    wanted = {" ".join(name.casefold().split()) for name in named}

    def merit(index: int) -> tuple[int, int]:
        row = grid[index]
        words = [(at, cell) for at, cell in enumerate(row) if not (is_missing(cell) or looks_numeric(cell))]
        # A header may be repeated where files were joined end to end.
        may_repeat = row == next(filter(any, grid)) and len(words) == len(row) and 3 * grid.count(row) < len(grid)
        most_uses = grid.count(row) if may_repeat else 1
        named_columns = wanted.intersection(" ".join(cell.casefold().split()) for cell in row)
        return len(named_columns), sum(uses[at][word.casefold()] <= most_uses for at, word in words)

    filled = [index for index, row in enumerate(grid) if any(row)]
    merits = {index: merit(index) for index in filled if index < SEARCHED_ROWS}
    if not merits:
        return filled[0] + 1 if filled else NO_HEADER
    best = max(merits.values())
    most_named, most_words = best
    tied = [index for index in merits if merits[index] == best]
    if not most_named and (not most_words or len(tied) > max(len(merits) / 2, 3)):
        # No row stands out. A first row without numbers is still a header.
        return NO_HEADER if any(map(looks_numeric, grid[filled[0]])) else filled[0] + 1
    first_with_numbers = next((index for index in merits if any(map(looks_numeric, grid[index]))), None)
    if not most_named and first_with_numbers == filled[0] and _same_shape(grid[filled[0]], grid[filled[-1]]):
        return NO_HEADER  # the odd row out is a data row with text where a number belongs
    after_a_gap = [index for index in tied if index and not any(grid[index - 1]) and _above_data(grid, index)]
    return (after_a_gap or tied)[0] + 1


def without_titles(grid: Grid) -> Grid:
    """Cut at its spaces, a title has as many words as a header. An empty row and more words below it give it away."""
    first_with_numbers = next((at for at, row in enumerate(grid) if any(map(looks_numeric, row))), 0)
    gaps = [at for at in range(first_with_numbers - 1) if not any(grid[at]) and any(grid[at + 1])]
    start = max(gaps, default=0)
    return [[] for _ in range(start)] + grid[start:]


def is_import_ids(row: list[str]) -> bool:
    """The last of the three header rows that Qualtrics writes."""
    return any(re.match(r"""\{["']ImportId["']""", cell) for cell in row)


def _same_shape(first: list[str], second: list[str]) -> bool:
    return [bool(looks_numeric(cell)) for cell in first] == [bool(looks_numeric(cell)) for cell in second]


def _above_data(grid: Grid, index: int) -> bool:
    """Whether fewer rows stand above this one than below, as for a header and unlike a footnote."""
    return sum(map(any, grid[:index])) <= sum(map(any, grid[index + 1 :]))


def column_names(header: list[str], width: int) -> list[str]:
    """A name for each column. Blank and repeated headers get the column's number, so none is picked by accident."""
    written = [" ".join(cell.split()) for cell in header] + [""] * (width - len(header))
    uses = Counter(written)
    names: dict[str, None] = {}
    for number, name in enumerate(written, 1):
        if not name:
            name = f"Column {number}"
        elif uses[name] > 1:
            name = f"{name} (column {number})"
        while name in names:
            name += "*"
        names[name] = None
    return list(names)


def find_footer(last_rows: dict[int, list[str]], first_rows: Grid) -> dict[int, str]:
    """Summary rows such as "Mean" at the table's end, as row number and word. `last_rows` has no empty rows."""
    footer: dict[int, str] = {}
    doubtful: dict[int, str] = {}
    for number, row in reversed(last_rows.items()):
        filled = [(at, cell.strip()) for at, cell in enumerate(row) if cell.strip()]
        at, word = next(((at, cell) for at, cell in filled if not looks_numeric(cell)), (0, ""))
        is_a_value = any(
            sum(other[at].strip() == word for other in rows) > 1 for rows in (first_rows, last_rows.values())
        )
        if not is_a_value and _SUMMARY.fullmatch(word):
            footer[number] = word
        elif not is_a_value and _COULD_BE_A_NAME.fullmatch(word) and at == filled[0][0]:
            if number - 1 in last_rows:
                doubtful[number] = word
            else:  # an empty row sets it apart
                footer[number] = word
        elif len(filled) > 1:
            break
    return (footer | doubtful) if footer or len(doubtful) > 1 else {}
