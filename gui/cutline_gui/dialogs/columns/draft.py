"""The choices made so far in the columns dialog, and what they lead to. No Qt."""

import re
from dataclasses import dataclass, field

from cutline.analysis.classes import conventional_positive
from cutline.analysis.cohort import Cohort, build_cohort, label_totals
from cutline.analysis.work import Work
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading import proposals
from cutline.reading.dataset import Dataset, load_dataset
from cutline.reading.files import Files
from cutline.reading.formats import open_table
from cutline.reading.labels import label_key, parse_labels
from cutline.reading.proposals import Profiles
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Table
from cutline.setup import MOST_MODELS, Columns, ModelColumn, Wanted
from cutline.text import listed

UNORDERED = ("",)  # grades that the user has yet to put in order


@dataclass
class Outcome:
    """As far as the draft could be taken: each field is None until the work before it is done."""

    tables: list[Table | None] = field(default_factory=list)
    files: Files | None = None
    profiles: Profiles | None = None
    dataset: Dataset | None = None
    columns: Columns | None = None
    cohort: Cohort | None = None
    problem: CutlineError | None = None


class Draft:
    """A choice that the user has not made follows the proposal."""

    def __init__(self, sources: list[Source], files: Files | None, columns: Columns | None) -> None:
        self.sources = sources
        self.by_row_order = bool(files and files.by_row_order)
        self.keys = dict(enumerate(files.keys, 1)) if files else {}
        self.truth = columns.truth if columns else None
        self.positive = columns.positive if columns else None
        self.negatives = columns.negatives if columns and columns.negatives else None
        self.also_positive = columns.also_positive if columns else ()
        self.models = columns.models if columns else ()
        self.id, self.count = (columns.id, columns.count) if columns else (None, None)
        self.totals: dict[str, int] = {}  # of the outcome's labels
        self.opened = {table.source: table for table in files.tables} if files else {}
        self.chosen = {"truth", "models", "id", "count"} if columns else set[str]()
        self._proposed_for: tuple[object, ...] = ()
        self._known_tables = len(self.opened) if columns else 0

    def choose(self, name: str, value: object) -> None:
        self.chosen.add(name)
        setattr(self, name, value)
        if name == "truth":
            self.positive, self.totals = None, {}
        if name in ("truth", "positive"):
            self.negatives, self.also_positive = None, ()
        if name == "negatives":
            self.also_positive = tuple(label for label in self.also_positive if label not in (self.negatives or ()))
        if name == "also_positive":
            self.negatives = tuple(label for label in self.negatives or () if label not in self.also_positive)
        if name in ("truth", "id", "count"):
            self.models = tuple(model for model in self.models if model.name != value)

    def work_out(self, work: Work) -> Outcome:
        outcome = Outcome()
        try:
            self._advance(outcome, work)
        except CutlineError as error:
            outcome.problem = error
        return outcome

    def _advance(self, outcome: Outcome, work: Work) -> None:
        for source in self.sources:
            outcome.tables.append(table := self.opened.get(source) or work.get(open_table, source))
            if table is None:
                return
        tables = tuple(filter(None, outcome.tables))
        self.opened = {table.source: table for table in tables}
        keys = tuple(self.keys.get(at) if self.keys.get(at) in table.names else None for at, table in enumerate(tables))
        outcome.files = files = Files(tables, self.by_row_order, keys[1:] if any(keys) else ())
        is_small = all(len(table.head) < PREVIEW_ROWS for table in tables)
        size = sum(table.head.size for table in tables) * (1 if is_small else 1000)
        outcome.profiles = profiles = work.get_for(size, proposals.profile, files)
        if profiles is None:
            return
        self._propose(files, profiles)
        if self.truth is None:
            raise CutlineError("Choose the column that holds the true outcome.", field="truth")
        ordered = tuple(model for model in self.models if model.grades != UNORDERED)
        wanted = Columns(self.truth, ordered, count=self.count, id=self.id).wanted
        if (loaded := work.get_for(size, _load, files, wanted)) is None:
            return
        outcome.dataset, self.totals = loaded
        self._propose_classes()
        if self._propose(files, profiles):  # which of two complementary columns is the model depends on the class
            outcome.tables, outcome.dataset = [], None
            self._advance(outcome, work)
            return
        if not 0 < len(self.models) <= MOST_MODELS:
            raise CutlineError(
                f"Tick up to {MOST_MODELS} columns that hold scores or predictions, or add models from another file.",
                field="models",
            )
        if unordered := [model.name for model in self.models if model.grades == UNORDERED]:
            raise CutlineError(f"Put the grades of {listed(unordered)} in order.", field="models")
        if not self.negatives and len(self.totals) > 1:
            raise CutlineError("Tick at least one label as negative.", field="positive")
        outcome.columns = Columns(
            self.truth, self.models, self.positive, self.negatives or (), self.count, self.id, self.also_positive
        )
        outcome.cohort = work.get_for(size, build_cohort, outcome.dataset, outcome.columns, frozenset[str]())

    def _propose(self, files: Files, profiles: Profiles) -> bool:
        """Fill in what the user has not chosen, and say whether that changed the models."""
        if (files, self.truth, self.positive, self.id, self.count) == self._proposed_for:
            return False
        for name, propose in (
            ("truth", proposals.propose_truth),
            ("id", lambda profiles: proposals.propose_id(profiles) or _shared_column(files)),
            ("count", proposals.propose_count),
        ):
            value = getattr(self, name)
            if (value is not None and value not in profiles) or name not in self.chosen:
                self.chosen.discard(name)
                setattr(self, name, proposed := propose(profiles))
                if name == "truth" and proposed != value:
                    self.positive, self.negatives, self.totals = None, None, {}
        if len(files.tables) > max(self._known_tables, 1) and self.id is None:
            self.id = proposals.propose_id(profiles) or _shared_column(files)
        before, taken = self.models, {self.id, self.count, *self.keys.values()}
        self.models = tuple(model for model in self.models if model.name in profiles and model.name != self.truth)
        if self.truth and ("models" not in self.chosen or (before and not self.models)):
            seen = profiles[self.truth].labels
            positive = self.positive or (proposals.propose_positive(seen) if seen else "")
            self.models = proposals.propose_models(profiles, self.truth, positive, taken)
        if self.truth and 0 < self._known_tables < len(files.tables):  # a file is added for its models
            added = {name: profiles[name] for name, (table, _) in files.columns.items() if table is files.tables[-1]}
            found = proposals.propose_models(
                {self.truth: profiles[self.truth]} | added, self.truth, self.positive or "", taken
            )
            self.choose("models", (*self.models, *(model for model in found if model not in self.models))[:MOST_MODELS])
        self._known_tables = len(files.tables)
        self._proposed_for = files, self.truth, self.positive, self.id, self.count
        return self.models != before

    def _propose_classes(self) -> None:
        if not self.totals:
            return
        spelling = {label_key(label): label for label in self.totals}
        lone_negative = conventional_positive(list(self.totals)) if len(self.totals) == 1 else None
        known = spelling.get(label_key(self.positive or ""))
        self.positive = known or lone_negative or proposals.propose_positive(self.totals)
        if self.negatives is None or len(self.totals) <= 2:
            self.negatives = proposals.propose_negatives(self.totals, self.positive)
        self.negatives = tuple(spelling[key] for key in map(label_key, self.negatives) if key in spelling)
        self.also_positive = tuple(spelling[key] for key in map(label_key, self.also_positive) if key in spelling)

    def model_for(self, name: str, profiles: Profiles) -> ModelColumn:
        """What a column that has just been ticked probably holds."""
        if self.truth and proposals.holds_labels(profiles[name], profiles[self.truth]):
            return ModelColumn(name, predicts_labels=True)
        return ModelColumn(name, grades=() if profiles[name].is_numeric else UNORDERED)


def _shared_column(files: Files) -> str | None:
    """A column that every file has, and whose values differ from row to row."""
    first, *added = files.tables
    # An unnamed index is a row number, and joining on it would pair rows by order unasked.
    named = [name for name in first.names if not re.match(r"Column \d+$|Unnamed|index$", name)]
    shared = [name for name in named if added and all(name in table.names for table in added)]
    return next((name for name in shared if _could_be_key(added[0].preview[name])), None)


def _could_be_key(cells: list[str]) -> bool:
    return len(set(cells)) > 0.9 * len(cells) and not any("." in cell or "," in cell for cell in cells)


def _load(progress: Progress, files: Files, wanted: Wanted) -> tuple[Dataset, dict[str, int]]:
    dataset = load_dataset(progress, files, wanted)
    names = dataset.labels[wanted.truth].names
    totals = label_totals(dataset)
    return dataset, totals if len(totals) > 1 else dict.fromkeys(names, 0) | totals


def labels_of(progress: Progress, files: Files, name: str) -> tuple[str, ...]:
    table, own_name = files.columns[name]
    cells = table.read(progress, [own_name])
    column = cells.frame[own_name].drop(list(cells.not_cases))
    return parse_labels(column, table.value_labels.get(own_name, {}), "models").names
