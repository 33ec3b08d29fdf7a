"""The JSON in a project, and its translation to and from a `Setup`.

Users' files depend on every name here, also on the fields of the dataclasses that stand in it. Changing one takes a
new `VERSION` and a migration.
"""

import math
from dataclasses import fields
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from cutline.errors import CutlineError
from cutline.metrics.goals import GOALS, Rule
from cutline.metrics.method import Method
from cutline.project.migrations import upgraded
from cutline.questions import Answer
from cutline.reading.source import SEPARATORS, Layout
from cutline.reading.table import LongColumn
from cutline.setup.added import AddedModel
from cutline.setup.columns import Columns, ModelColumn, Timing
from cutline.setup.composition import Composition
from cutline.setup.conditions import Condition
from cutline.setup.grouping import Grouping
from cutline.setup.names import Names
from cutline.setup.setup import Limit, Setup, Split
from cutline.setup.styles import Styles
from cutline.setup.thresholds import Link, Origin, Threshold, ZoneLines
from cutline.setup.view import View
from cutline.tasks.registry import task_named
from cutline.vocabulary import Vocabulary

FORMAT, VERSION = "cutline-project", 2
Count = Annotated[int, Meta(ge=0, le=2**53)]
T = TypeVar("T")


class StoredThreshold(Struct, tag="value", tag_field="kind"):
    value: float
    origin: Literal["default", "limit", "given", "advance", "hand", "rule", "start", "unlinked", "matched"]
    typed: str = ""


class StoredRule(Struct, tag="rule", tag_field="kind"):
    goal: str
    target: float


class StoredZone(Struct):
    second: StoredThreshold
    first: StoredThreshold | None = None


class StoredColumns(Struct):
    truth: str
    models: tuple[ModelColumn, ...]
    positive: str | None = None
    negatives: tuple[str, ...] = ()
    count: str | None = None
    id: str | None = None
    also_positive: tuple[str, ...] = ()
    task: str = "binary"
    class_order: tuple[str, ...] = ()
    answers: tuple[Answer, ...] = ()
    weight: str | None = None
    timing: Timing | None = None
    names: Names = msgspec.field(default_factory=Names)
    fold: str | None = None
    repeat: str | None = None
    amount: str | None = None


class StoredSetup(Struct, forbid_unknown_fields=True):
    """A setup and a view."""

    columns: StoredColumns
    method: Method
    thresholds: dict[str, StoredThreshold | StoredRule]
    zones: dict[str, StoredZone]
    link: Link | None
    leader: str | None
    active: str | None
    reference: str | None
    hidden: frozenset[str]
    baseline: bool
    band: bool
    split: Split | None
    limit: Limit | None
    one_class: str | None
    log_axes: bool
    leading: tuple[str, ...]
    horizon: float | None = None
    rank_by: str | None = None
    weak_spots: bool = False
    colours: tuple[str, ...] = ()
    where: tuple[Condition, ...] = ()
    bands: dict[str, tuple[float, ...]] = {}
    groupings: tuple[Grouping, ...] = ()
    grouping: Count = 0
    fairness: bool = False
    bland_altman: bool = False
    group_metrics: tuple[str, ...] = ()
    added: tuple[AddedModel, ...] = ()
    vocabulary: Vocabulary | None = None
    styles: Styles = msgspec.field(default_factory=Styles)
    composition: Composition = msgspec.field(default_factory=Composition)


class StoredNote(Struct):
    text: str
    kind: Literal["plain", "caution", "particular"] = "plain"
    warns: bool = False  # of a particular one, which names rows or IDs: it is a caution too
    in_general: str = ""  # and what a report says in its place


class StoredColumn(Struct):
    name: str
    field: str  # in the Parquet file
    notes: list[StoredNote] = []
    unreadable: dict[str, list[Count]] = {}  # by text, the positions that held it in place of a number
    below: list[Count] = []  # the positions of cells such as <5
    above: list[Count] = []
    is_date: bool = False  # its numbers are days since 1970
    origin: LongColumn | None = None


class StoredSource(Struct):
    name: str
    path: str | None  # in a project, only the file's name. None: pasted, typed in, or given from Python
    layout: Layout
    sha256: str | None = None
    from_project: str | None = None  # the path relative to the project's folder, if the file lay in it
    place: str | None = None  # a random key, under which the user's own settings hold the whole path
    columns: list[StoredColumn] = []
    second_readings: list[StoredColumn] = []  # of those columns that are in use both as labels and as numbers or dates
    unusable: dict[str, list[Count]] = {}  # by cause, the positions that it has no case for
    surplus: dict[str, list[Count]] = {}  # by cause, its own row numbers that have no position


class StoredData(Struct):
    sources: Annotated[list[StoredSource], Meta(min_length=1)]
    by_row_order: bool
    keys: tuple[str | None, ...]
    notes: list[StoredNote] = []

    def __post_init__(self) -> None:
        for layout in (source.layout for source in self.sources):
            if layout.separator not in (None, *SEPARATORS) or layout.decimal not in (None, ".", ","):
                raise ValueError("unknown separator or decimal mark")


class Stamp(Struct):
    format: str
    version: int
    written_by: str = "Cutline"


class Manifest(Stamp, kw_only=True):
    setup: StoredSetup
    data: StoredData
    new_data: StoredData | None = None


def encode(stored: Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_finite(msgspec.to_builtins(stored, order="deterministic")))) + b"\n"


def _finite(value: Any) -> Any:
    """JSON has no infinity, so it is written as text."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and not (value and isinstance(value[0], int)):
        return [_finite(item) for item in value]
    return repr(value) if isinstance(value, float) and math.isinf(value) else value


def decode(text: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind, strict=False)


def decode_any_version(text: bytes, kind: type[T]) -> T:
    try:
        stored = upgraded(msgspec.json.decode(text))
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise msgspec.ValidationError(f"it lacks what its version has: {error}") from None
    return msgspec.convert(stored, kind, strict=False)


def store(setup: Setup, view: View) -> StoredSetup:
    def line(threshold: Threshold) -> StoredThreshold:
        origin: Any = threshold.origin.name.lower()
        return StoredThreshold(float(threshold.value), origin, threshold.typed)

    parts = _fields_of(setup) | _fields_of(view)
    columns: dict[str, Any] = _fields_of(setup.columns) | {"task": setup.columns.task.key}
    parts["columns"] = StoredColumns(**columns)
    parts["thresholds"] = {
        name: StoredRule(given.goal.key, given.target) if isinstance(given, Rule) else line(given)
        for name, given in setup.thresholds.items()
    }
    parts["zones"] = {
        name: StoredZone(line(z.second), line(z.first) if z.first else None) for name, z in setup.zones.items()
    }
    return StoredSetup(**parts)


def _fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def restore(stored: StoredSetup) -> tuple[Setup, View]:
    """The values check themselves, and refuse what no user could have chosen."""

    def line(threshold: StoredThreshold) -> Threshold:
        return Threshold(threshold.value, Origin[threshold.origin.upper()], threshold.typed)

    def rule(given: StoredRule) -> Rule:
        if given.goal not in GOALS:
            raise CutlineError("it names an unknown rule")
        return Rule(GOALS[given.goal], given.target)

    parts = msgspec.structs.asdict(stored)
    view = View(**{field.name: parts.pop(field.name) for field in fields(View)})
    columns: dict[str, Any] = msgspec.structs.asdict(stored.columns) | {"task": task_named(stored.columns.task)}
    parts["columns"] = Columns(**columns).named(stored.columns.names)
    parts["thresholds"] = {
        name: rule(given) if isinstance(given, StoredRule) else line(given) for name, given in stored.thresholds.items()
    }
    parts["zones"] = {
        name: ZoneLines(line(z.second), line(z.first) if z.first else None) for name, z in stored.zones.items()
    }
    return Setup(**parts), view
