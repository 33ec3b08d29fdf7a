"""One or more opened tables seen as one set of columns."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from cutline.errors import CutlineError, Field
from cutline.reading.stored import StoredTable
from cutline.reading.table import Table
from cutline.text import label_key, listed


@dataclass(frozen=True)
class Files:
    tables: tuple[Table, ...]
    by_row_order: bool = False  # pair rows by position, not by ID
    keys: tuple[str | None, ...] = ()  # the ID column of each added table; None: named as in the first

    @property
    def name(self) -> str:
        return " + ".join(table.name for table in self.tables)

    @property
    def is_stored(self) -> bool:
        """Whether they came out of a project."""
        return isinstance(self.tables[0], StoredTable)

    @cached_property
    def columns(self) -> dict[str, tuple[Table, str]]:
        """Each column's table and its name there. A name that an earlier table has gets its file's name added."""
        columns: dict[str, tuple[Table, str]] = {}
        for table in self.tables:
            for own_name in table.names:
                name = own_name
                while name in columns:
                    name += f" ({table.name})"
                columns[name] = table, own_name
        return columns

    def preview(self, name: str) -> list[str]:
        table, own_name = self.columns[name]
        return table.preview[own_name]

    def find(self, name: str, field: Field = "models") -> str:
        return find_column(name, list(self.columns), self.name, field)

    def refuse_unused(self, used: Collection[str]) -> None:
        """A file is added for its models, so results without any of them would be taken for theirs."""
        owners = {self.columns[name][0] for name in used if name in self.columns}
        for table in self.tables[1:]:
            if table not in owners and not isinstance(table, StoredTable):
                own = [name for name, (owner, _) in self.columns.items() if owner is table]
                raise CutlineError(
                    f"{table.name} is added, but gives no model. Use one of its columns ({listed(own, most=8)}), "
                    "or leave the file out.",
                    field="models",
                )

    def key_of(self, table: Table, id_column: str) -> str:
        """The column of this table that holds the IDs."""
        given = dict(zip(self.tables[1:], self.keys, strict=False)).get(table)
        return find_column(given or self.columns[id_column][1], table.names, table.name, "id")


def find_column(name: str, names: list[str], where: str, field: Field) -> str:
    """The column of this name or, failing that, the only one that differs in letter case and spaces alone."""
    alike = [name] if name in names else [other for other in names if label_key(other) == label_key(name)]
    if len(alike) == 1:
        return alike[0]
    if repeats := alike or [other for other in names if other.startswith(f"{name} (column ")]:
        raise CutlineError(f'{where} has several columns named "{name}". Use one of {listed(repeats)}.', field=field)
    from difflib import get_close_matches

    closest_first = dict.fromkeys(get_close_matches(name, names) + names if len(names) > 40 else names)
    raise CutlineError(
        f'{where} has no column "{name}". Its columns are {listed(closest_first, most=40)}.', field=field
    )
