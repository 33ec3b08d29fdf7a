"""Rows under the header that describe the columns: their types, units or full titles."""

import re
from itertools import zip_longest

from cutline.reading.cells import is_missing, looks_numeric
from cutline.reading.header import Grid, is_import_ids

CAUSE = "a row that describes the columns"
MOST_ROWS = 3
COMPARED_ROWS = 1000

_TYPE = re.compile(
    r"(?i)continuous|discrete|categorical|category|nominal|ordinal|numeric|number|integer|double|real|decimal|"
    r"string|text|character|factor|logical|boolean|object|datetime(64.*)?|(u?int|float)\d*|[fiu](8|16|32|64)|"
    r"str|bool|chr|dbl|fct|lgl|num|(var)?char(\(\d+\))?|<(chr|dbl|int|fct|lgl|ord|date|dttm|num|char|fctr)>"
)
_ORANGE_ROLES = re.compile(r"((class|meta|weight|ignore|[cmwi]|\S+=\S+)( |$))+")
_UNIT = re.compile(
    r"(?i)\(.+\)|\[.+\]|[^\s/]*[^\W\d][^\s/]*/\S+|10\S+/\S+|[%‰°$€£-]|°[CF]|[kcmµμunp]?(g|m|l|s|mol|v|pa|hz)[23²³]?|"
    r"years?|yrs?|months?|weeks?|days?|hours?|min(utes)?|sec(onds)?|[cdh]|mmhg|bpm|pp[mb]|a\.?u\.?|i?u|units?|"
    r"percent|points|probability|ratio|usd|eur|gbp"
)
_RULE = re.compile(r"[-=:+| ]{3,}")


def describing_rows(rows: dict[int, list[str]]) -> dict[int, str]:
    """Their numbers and the cause. `rows` are the first below the header, by number, without empty ones."""
    numbers = list(rows)[:MOST_ROWS]
    grid = [[cell.strip() for cell in row[:200]] for row in list(rows.values())[:COMPARED_ROWS]]
    count = 0
    for at, row in enumerate(grid[: min(MOST_ROWS, len(grid) - 1)]):
        if is_import_ids(row):  # Qualtrics; the row above holds the questions, whatever they look like
            count = at + 1
        elif at == count and _describes(row, grid[at + 1 :], follows_one=at > 0):
            count += 1
    return dict.fromkeys(numbers[:count], CAUSE)


def _describes(row: list[str], below: Grid, follows_one: bool) -> bool:
    """A case with text for its score, such as "ND", must stay a case, so that text alone is no evidence."""
    filled = {at: cell for at, cell in enumerate(row) if not is_missing(cell)}
    # Orange lists a column's classes, which may be "0 1".
    if not filled or any(looks_numeric(cell) and " " not in cell for cell in filled.values()):
        return False
    if all(map(_RULE.fullmatch, filled.values())):
        return True
    columns = [[cell for cell in column if not is_missing(cell)] for column in zip_longest(*below, fillvalue="")]
    columns += [[] for _ in row[len(columns) :]]
    if any(cell.casefold() in map(str.casefold, columns[at]) for at, cell in filled.items()):
        return False
    if follows_one and all(map(_ORANGE_ROLES.fullmatch, filled.values())):
        return True
    # The next rows may describe the columns too.
    values = [column[MOST_ROWS - 1 :] or column[-1:] for column in columns]
    if all(_TYPE.fullmatch(cell) or _lists(cell, values[at]) for at, cell in filled.items()):
        return True
    numeric = [at for at, column in enumerate(values) if 2 * sum(map(bool, map(looks_numeric, column))) > len(column)]
    over_numbers = [filled[at] for at in numeric if at in filled]
    if not over_numbers:
        return False
    if all(_UNIT.fullmatch(cell) or _TYPE.fullmatch(cell) for cell in over_numbers):
        return True
    # Titles: another text over each column of numbers, and one over a column of classes that is none of them.
    over_classes = any(len(values[at]) >= 5 * len(set(values[at])) > 0 for at in filled)
    return over_classes and len(set(over_numbers)) == len(numeric) and not any(map(_starts_as_number, over_numbers))


def _lists(cell: str, values: list[str]) -> bool:
    listed = [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", cell)]
    return len(listed) > 1 and bool(values) and set(values) <= set(listed)


def _starts_as_number(cell: str) -> bool:
    """As a value with a lab's mark does."""
    return bool(re.match(r"\W*\d", cell))
