"""What the choices in the columns dialog lead to, with a proposal for each that is still open. No Qt."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from cutline.data.cohort import Cohort
from cutline.data.rows import label_totals
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading import proposals, times
from cutline.reading.arrays import lack_ids
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.formats import open_table
from cutline.reading.labels import conventional_positive, matching, parse_labels
from cutline.reading.loading import load_dataset
from cutline.reading.proposals import Profiles
from cutline.reading.shapes import spread_answers, spread_models
from cutline.reading.table import PREVIEW_ROWS, Table
from cutline.setup.columns import UNORDERED, ColumnRequest, Columns, ModelColumn, Role
from cutline.setup.setup import MOST_MODELS, Setup
from cutline.study.opening import cohort_of, questions_about
from cutline.tasks.registry import propose_task, propose_truth
from cutline.text import listed
from cutline.vocabulary import phrase
from cutline.work import Work
from cutline_gui.dialogs.columns.choices import MOST_STATUSES, STATUSES, Choices
from cutline_gui.dialogs.columns.horizon import span_of
from cutline_gui.dialogs.columns.roles import COLUMN_ROLES, OF_CASES


@dataclass
class Outcome:
    """As far as the draft could be taken: each field is None until the work before it is done."""

    tables: list[Table | None] = field(default_factory=list)
    files: Files | None = None
    profiles: Profiles | None = None
    dataset: Dataset | None = None
    columns: Columns | None = None
    cohort: Cohort | None = None
    replies: list[tuple[Question, Reply]] = field(default_factory=list)
    problem: CutlineError | None = None


class Draft(Choices):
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
        if lack_ids(tables) != self._lacked_ids:  # proposed once, so that the user can choose otherwise
            self.by_row_order = self._lacked_ids = not self._lacked_ids
        is_small = all(len(table.head) < PREVIEW_ROWS for table in tables)
        size = sum(table.head.size for table in tables) * (1 if is_small else 1000)
        needs_a_shape = self.shaping.look_at(tables, self.roles["fold"])
        if (files := self._files(outcome, work, size, tables)) is None:
            return
        outcome.files = files
        outcome.profiles = profiles = work.get_for(size, proposals.profile, files)
        if profiles is None:
            return
        self._propose(files, profiles)
        if self.truth is None:
            raise CutlineError(_no_outcome(profiles), field="truth")
        self.answers = tuple(answer for answer in self.answers if _is_about(answer, files))
        self._proposed_answers = tuple(answer for answer in self._proposed_answers if _is_about(answer, files))
        answers = (*self.answers, *self._proposed_answers)
        if (loaded := self._load(work, size, files, self._columns(answers).request)) is None:
            return
        outcome.dataset, self.totals = loaded
        if Role.POSITIVE_CLASS in self.task.roles:
            self._propose_classes()
        if (timing := self._timing()) and self._columns(answers).request == outcome.dataset.request:
            if (span := work.get_for(size, span_of, outcome.dataset, timing.columns, self.models)) is None:
                return
            self.horizon.propose(timing, span, self.models)
        has_changed = self._propose(files, profiles)  # the task and the models depend on the classes, now known
        if not has_changed:
            if (questions := work.get_for(size, questions_about, outcome.dataset, self._columns(answers))) is None:
                return
            has_changed = self._propose_answers(questions, outcome)
        if needs_a_shape and self.models and not (has_changed or self.shaping.is_known):
            self._settle_shape(tables)
            has_changed = True
        if has_changed:
            outcome.tables, outcome.dataset, outcome.replies = [], None, []
            self._advance(outcome, work)
            return
        self._check(files)
        outcome.columns = self._columns(answers)
        outcome.cohort = work.get_for(size, cohort_of, outcome.dataset, outcome.columns)

    def _files(self, outcome: Outcome, work: Work, size: int, tables: tuple[Table, ...]) -> Files | None:
        """With a row for each case, once it is known which columns hold the predictions."""
        shaping = self.shaping
        if shaping.by and len(tables) > 1 and not shaping.is_stacked:
            raise CutlineError("A table in long form is opened alone, or with others that have the same columns.")
        if shaping.is_known:
            long = outcome.files = Files(tables[:1])  # so that the roles can be mended if the rows cannot be paired
            try:
                table = shaping.widened(work, size, tables, self._columns(()), self.by_row_order)
            except CutlineError:
                outcome.profiles = work.get_for(size, proposals.profile, long)
                raise
            if table:
                self.roles["repeat"], self.answers = table.repeat, spread_answers(self.answers, table)
            return Files((table,)) if table else None
        if shaping.is_stacked:
            return Files(tables[:1])
        keys = tuple(self.keys.get(at) if self.keys.get(at) in table.names else None for at, table in enumerate(tables))
        return Files(tables, self.by_row_order, keys[1:] if any(keys) else ())

    def _settle_shape(self, tables: tuple[Table, ...]) -> None:
        self.shaping.settle(self._columns((*self.answers, *self._proposed_answers)), tables)
        # Each model's confidence goes with its own labels, which the wide table's columns no longer show.
        self.answers += tuple(answer for answer in self._proposed_answers if answer.ruling is Ruling.SCORE_FOR)
        if self.shaping.is_stacked and not (self.id or "id" in self.chosen):
            self.roles["id"] = _shared_column(Files(tables[:2]))
        self._task_was_given |= "task" not in self.chosen
        self.chosen |= {"task", "truth", "id", "repeat", "fold"}
        self._known_tables = 0
        if self.shaping.has_models:
            self._forget_models()

    def _load(
        self, work: Work, size: int, files: Files, request: ColumnRequest
    ) -> tuple[Dataset, dict[str, int]] | None:
        """In two steps, so that another answer does not read the file again."""
        read = self._known
        if read is None or (read.files, read.request) != (files, request):
            read = work.get_for(size, load_dataset, files, replace(request, answers=()), self._known)
        return None if read is None else work.get_for(size, _answered, read, request)

    def _propose_answers(self, questions: list[Question], outcome: Outcome) -> bool:
        """Fill in the replies, and say whether a proposal has changed."""
        own, proposed = self._columns(self.answers).request.answers, list[Answer]()
        for name, question in self._role_questions.items():
            if question.column == self.in_use.get(name) and COLUMN_ROLES[name].keeps_its_question:
                outcome.replies.append((question, question.replies[0]))
        if self.shaping.asked and (given := self.shaping.reply_given(self.roles["repeat"])):
            outcome.replies.append((self.shaping.asked, given))
        for question in questions:
            if self.shaping.by and (question.is_about_shape or question.role is Ruling.ID) and not self.shaping.table:
                continue  # about the long table, which is on its way out
            if (reply := question.reply_in(own)) is None:
                reply = question.replies[0]
                if question.is_about_shape:
                    if not self._touched & {"model_column", "repeat"}:
                        self.reply(question, reply)
                        return True
                    outcome.replies.append((question, question.replies[-1]))
                    proposed += question.replies[-1].answers
                    continue
                if question.role:
                    if question.role.value not in self._touched:
                        self.reply(question, reply)
                        return True
                    reply = question.replies[1]  # the user has just taken that role away
                proposed += reply.answers
            outcome.replies.append((question, reply))
        before, self._proposed_answers = self._proposed_answers, tuple(proposed)
        return before != self._proposed_answers

    def _check(self, files: Files) -> None:
        if not 0 < len(self.models) <= MOST_MODELS:
            raise CutlineError(
                self.words(
                    f"Tick up to {MOST_MODELS} columns that hold {self.task.predictions}, "
                    "or add models from another file."
                ),
                field="models",
            )
        if unordered := [model.name for model in self.models if model.grades == UNORDERED]:
            raise CutlineError(f"Put the grades of {listed(unordered)} in order.", field="models")
        if Role.POSITIVE_CLASS in self.task.roles and not self.negatives and len(self.totals) > 1:
            if not self.has_follow_up:
                raise CutlineError("Tick at least one label as negative.", field="positive")
            if unused := [label for label in self.totals if self.status_of(label) is None]:
                raise CutlineError(f"No status is censored. Say what {listed(unused[:1])} means.", field="positive")
        if timing := self._timing():
            if len(self.totals) > MOST_STATUSES:
                raise CutlineError(f"A status has up to {MOST_STATUSES} different values.", field="truth")
            if timing.start is None and self.needs_a_start:
                raise CutlineError(f'"{timing.time}" holds dates, so choose the start date too.', field="time")
            self.horizon.check()
        slicing = self._earlier.slicing_columns if self._earlier else []
        files.refuse_unused([*self._columns(self.answers).request.names - {self.id}, *slicing])
        if self._earlier:
            _refuse_lost_conditions(self._earlier, files)

    def _propose(self, files: Files, profiles: Profiles) -> bool:
        """Fill in what the user has not chosen, and say whether that changed the models."""
        if self._basis(files) == self._proposed_for:
            return False
        proposers: dict[str, Callable[[], str | None]] = {
            "truth": lambda: propose_truth(profiles, self.task if "task" in self.chosen else None),
            "id": lambda: proposals.propose_id(profiles) or _shared_column(files),
            "count": lambda: proposals.propose_count(profiles, self.truth),
            "time": lambda: self._proposed_time(files),
            "start": lambda: self._proposed_start(files),
        }
        for name in ("truth", *self.roles):
            value = self.roles.get(name, self.truth)
            if (value is not None and value not in profiles) or name not in self.chosen:
                self.chosen.discard(name)
                proposed = proposers[name]() if name in proposers else None
                if name in self.roles:
                    self.roles[name] = proposed
                elif proposed != value:
                    self.truth, self.positive, self.negatives, self.totals = proposed, None, None, {}
        if len(files.tables) > max(self._known_tables, 1) and self.id is None:
            self.roles["id"] = proposals.propose_id(profiles) or _shared_column(files)
        before, task_before, taken = self.models, self.task, {*self.in_use.values(), *self.keys.values()}
        if self.truth and "task" not in self.chosen:
            self.task = propose_task(profiles, self.truth, self.classes(profiles))
            if self.task is not task_before:
                self._forget_models()
        usable = profiles.keys() - {self.truth}
        self.models = tuple(model for model in self.models if usable.issuperset(model.columns))
        if self.truth and ("models" not in self.chosen or (before and not self.models)):
            self._take(self._proposed_models(profiles, taken))
        if self.truth and 0 < self._known_tables < len(files.tables):  # a file is added for its models
            added = {name: profiles[name] for name, (table, _) in files.columns.items() if table is files.tables[-1]}
            found = self._proposed_models({self.truth: profiles[self.truth]} | added, taken)
            self._take((*self.models, *(model for model in found if model not in self.models)))
            self.chosen.add("models")
        self._known_tables, self.needs_a_start = len(files.tables), self._has_dates(files)
        self._proposed_for = self._basis(files)
        return (self.models, self.task) != (before, task_before)

    def _proposed_time(self, files: Files) -> str | None:
        if not self.has_follow_up:
            return None
        taken = {self.truth, *(self.roles[role.name] for role in OF_CASES), *(model.name for model in self.models)}
        return next((timing.time for timing in times.possible_timings(files, set(filter(None, taken)))), None)

    def _proposed_start(self, files: Files) -> str | None:
        return times.propose_start(files, [self.in_use["time"]]) if self._has_dates(files) else None

    def _has_dates(self, files: Files) -> bool:
        return (time := self.in_use.get("time")) is not None and times.holds_dates(files, time)

    def _take(self, models: tuple[ModelColumn, ...]) -> None:
        self.models, self.more_models = models[:MOST_MODELS], [model.name for model in models[MOST_MODELS:]]

    def _basis(self, files: Files) -> tuple[object, ...]:
        return files, self.task, self.truth, self.positive, tuple(self.totals), tuple(self.roles.values())

    def classes(self, profiles: Profiles) -> list[str]:
        """The outcome's labels: of the first rows, until all have been read."""
        return list(self.totals or (profiles[self.truth].labels if self.truth and self.truth in profiles else ()))

    def _proposed_models(self, profiles: Profiles, taken: set[str | None]) -> tuple[ModelColumn, ...]:
        assert self.truth is not None
        shaping = self.shaping
        if shaping.table and shaping.long_models:
            return spread_models(shaping.long_models, shaping.table)
        if shaping.has_models and not shaping.table and (name := shaping.predictions) and name in profiles:
            families = (family for family in self.families(profiles).values() if name in family.columns)
            return (next(families, None) or self.model_for(name, profiles),)
        taken = taken | {name for name, column in profiles.items() if proposals.names_a_weight(column.header)}
        taken |= {*shaping.by}
        if Role.POSITIVE_CLASS in self.task.roles:
            taken |= {name for name, column in profiles.items() if proposals.names_an_amount(column.header)}
        free = {name: column for name, column in profiles.items() if name == self.truth or name not in taken}
        return tuple(self.task.proposed_models(free, self._columns(()), self.classes(profiles)))

    def _propose_classes(self) -> None:
        if not self.totals:
            return
        key = matching(self.totals)
        spelling = {key(label): label for label in self.totals}
        lone_negative = conventional_positive(list(self.totals)) if len(self.totals) == 1 else None
        known = spelling.get(key(self.positive or ""))
        if self.has_follow_up:
            self.positive = known or lone_negative or times.propose_event(self.truth or "", self.totals)
            if self.negatives is None:
                self._propose_statuses(self.positive)
        else:
            self.positive = known or lone_negative or proposals.propose_positive(self.totals)
            if self.negatives is None or len(self.totals) <= 2:
                self.negatives = proposals.propose_negatives(self.totals, self.positive)
        for name in STATUSES:
            setattr(self, name, tuple(spelling[own] for own in map(key, getattr(self, name)) if own in spelling))

    def _propose_statuses(self, event: str) -> None:
        free = {label: total for label, total in self.totals.items() if label == event or not self.status_of(label)}
        self.negatives = times.propose_censored(self.truth or "", free, event)
        self.competing += tuple(label for label in free if label != event and label not in self.negatives)

    def families(self, profiles: Profiles) -> dict[str, ModelColumn]:
        """The models with a column for each class: those in use, and those that the columns' names suggest."""
        if self.truth is None:
            return {}
        in_use = [model for model in self.models if model.class_scores]
        found = self.task.models_of_several_columns(profiles, self.truth, self.classes(profiles))
        unused = [model for model in found if all(set(model.columns) != set(other.columns) for other in in_use)]
        return {model.name: model for model in (*unused, *in_use)}

    def model_for(self, name: str, profiles: Profiles) -> ModelColumn:
        """What a column that has just been ticked probably holds."""
        if family := self.families(profiles).get(name):
            return family
        return self.task.model_for(profiles[name], profiles[self.truth or name])


def _no_outcome(profiles: Profiles) -> str:
    choose = "Choose the column that holds the true outcome"
    if predictions := [name for name, column in profiles.items() if column.is_named_as_predicted]:
        return phrase(
            choose + ", or add the file that has it. By its name, {name} is a model's answer.",
            name=listed(predictions[:1]),
        )
    return f"{choose}."


def _refuse_lost_conditions(setup: Setup, files: Files) -> None:
    """To drop one unasked would change the rows behind every number."""
    for condition in setup.conditions:
        if condition.column not in files.columns:
            what = "the filter" if condition in setup.where else "the held-out rows on the New data page"
            raise CutlineError(
                f'This would lose the column "{condition.column}", which picks the rows. '
                f"To do without it, cancel and first remove {what}."
            )


def _is_about(answer: Answer, files: Files) -> bool:
    named = [answer.column, answer.value] if answer.ruling is Ruling.SCORE_FOR else [answer.column]
    return all(name is None or name in files.columns for name in named)


def _shared_column(files: Files) -> str | None:
    """A column that every file has, and whose values differ from row to row."""
    first, *added = files.tables
    # An unnamed index is a row number, and joining on it would pair rows by order unasked.
    named = [name for name in first.names if not re.match(r"Column \d+$|Unnamed|index$", name)]
    shared = [name for name in named if added and all(name in table.names for table in added)]
    return next((name for name in shared if _could_be_key(added[0].preview[name])), None)


def _could_be_key(cells: list[str]) -> bool:
    return len(set(cells)) > 0.9 * len(cells) and not any("." in cell or "," in cell for cell in cells)


def _answered(progress: Progress, read: Dataset, request: ColumnRequest) -> tuple[Dataset, dict[str, int]]:
    """With the cases of each of the outcome's labels."""
    dataset = load_dataset(progress, read.files, request, read)
    if request.truth in request.numbers:
        return dataset, {}
    names = dataset.labels[request.truth].names
    totals = label_totals(dataset)
    return dataset, totals if len(totals) > 1 else dict.fromkeys(names, 0) | totals


def labels_of(progress: Progress, files: Files, name: str) -> tuple[str, ...]:
    table, own_name = files.columns[name]
    cells = table.read(progress, [own_name])
    column = cells.frame[own_name].drop(list(cells.not_cases))
    return parse_labels(column, table.value_labels.get(own_name, {}), "models").names
