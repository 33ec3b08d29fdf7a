"""The tables in a folder, or those that a pattern such as *.csv matches."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from cutline.errors import CutlineError
from cutline.reading import limits
from cutline.reading.labels import natural_order
from cutline.reading.table import refusing_failures

ENDINGS = (
    *("csv", "tsv", "tab", "gz", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "feather", "arrow", "json", "jsonl"),
    *("ndjson", "sav", "zsav", "dta", "sas7bdat", "xpt", "npy", "npz"),
)


def with_folders_opened(paths: Iterable[Path]) -> list[Path]:
    paths = [found for path in paths for found in _matching(path)]
    return [found for path in paths for found in (tables_in(path) if os.path.isdir(path) else [path])]  # noqa: PTH112 (it never raises)


def _matching(path: Path) -> list[Path]:
    """The shells of Windows leave * and ? to the program. Brackets are only part of a name there."""
    if os.path.lexists(path) or not set("*?") & set(str(path).removeprefix(path.drive)):
        return [path]
    found = [Path(name) for name in glob.glob(str(path).replace("[", "[[]"))]  # noqa: PTH207 (it skips hidden files)
    if found := [one for one in found if not one.name.startswith("~$")]:  # Excel's mark on an open workbook
        return sorted(found, key=lambda one: natural_order(str(one)))
    raise CutlineError(f"No file matches {path}.")


def tables_in(folder: Path) -> list[Path]:
    """Text files count only where there is nothing else: beside tables they are notes."""
    with refusing_failures(folder.name):
        inside = [path for path in folder.iterdir() if not path.name.startswith((".", "~$"))]
    is_partitioned = any(path.is_dir() and "=" in path.name for path in inside)
    if is_partitioned or sum(path.name.startswith("part-") for path in inside) > 1:
        raise CutlineError(
            f"{folder.name} is a folder that holds a table in parts, each with only some of the rows. "
            "Save the table as one file, and open that."
        )
    for endings in (ENDINGS, ("txt", "dat")):
        if found := [path for path in inside if path.suffix.lower()[1:] in endings and path.is_file()]:
            if len(found) > limits.MODELS:
                raise CutlineError(f"{folder.name} holds {len(found):,} tables, and the limit is {limits.MODELS}.")
            return sorted(found, key=lambda path: natural_order(path.name))
    raise CutlineError(f"{folder.name} is a folder without a table in it.")
