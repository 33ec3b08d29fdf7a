"""The choices made so far in the columns dialog, and what they lead to. No Qt."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

from cutline.data.cohort import Cohort
from cutline.data.rows import label_totals
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.questions import ROLES, Answer, Question, Reply, Ruling
from cutline.reading import proposals, times
from cutline.reading.arrays import lack_ids
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.formats import open_table
from cutline.reading.labels import conventional_positive, matching, parse_labels
from cutline.reading.loading import load_dataset
from cutline.reading.proposals import Profiles
from cutline.reading.shapes import spread_answers, spread_models
from cutline.reading.source import Source
from cutline.reading.table import PREVIEW_ROWS, Table
from cutline.setup.columns import UNORDERED, ColumnRequest, Columns, ModelColumn, Role, Timing
from cutline.setup.setup import MOST_MODELS, Setup
from cutline.study.opening import cohort_of, questions_about
from cutline.tasks.registry import USUAL_TASK, propose_task, propose_truth, task_with
from cutline.tasks.task import Task
from cutline.text import listed
from cutline.vocabulary import Vocabulary, phrase
from cutline.work import Work
from cutline_gui.dialogs.columns.horizon import Horizon, span_of
from cutline_gui.dialogs.columns.roles import COLUMN_ROLES, OF_CASES, START, TIME
from cutline_gui.dialogs.columns.shaping import Shaping

STATUSES = "negatives", "competing", "also_positive"  # the fields that hold the outcome's other labels
MOST_STATUSES = 8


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


class Draft:
    """A choice that the user has not made follows the proposal."""

    def __init__(
        self,
        sources: list[Source],
        files: Files | None,
        setup: Setup | None,
        known: Dataset | None = None,
        answers: tuple[Answer, ...] = (),
        by: tuple[str, ...] = (),
        words: Vocabulary = Vocabulary.MODEL,
    ) -> None:
        """`by` are columns that name the models."""
        self.words = words
        self.shaping = Shaping(files, setup is not None, by)
        if wide := self.shaping.table:  # the dialog is about the files as they are
            sources, files = [table.source for table in wide.parts], Files(wide.parts, wide.shape.by_row_order)
        columns = setup.columns.as_read if setup else None
        self.answers = columns.answers if columns else answers  # the user's own
        self.more_models: list[str] = []  # proposed, but beyond what the window shows
        self._proposed_answers: tuple[Answer, ...] = ()
        self._slicing_columns = setup.slicing_columns if setup else []
        self._touched = set[str]()  # chosen in this dialog, and not before it
        self.sources, self._known = sources, known
        self.by_row_order, self._lacked_ids = bool(files and files.by_row_order), False
        self.keys = dict(enumerate(files.keys, 1)) if files else {}
        self.truth = columns.truth if columns else None
        self.task = columns.task if columns else USUAL_TASK
        self.class_order = columns.class_order if columns else ()
        self.positive = columns.positive if columns else None
        self.negatives = columns.negatives if columns and columns.negatives else None
        self.also_positive = columns.also_positive if columns else ()
        self.models = columns.models if columns else ()
        timing = columns.timing if columns else None
        self.roles: dict[str, str | None] = {role.name: getattr(columns, role.name, None) for role in OF_CASES}
        self.roles |= {role.name: getattr(timing, role.name, None) for role in (TIME, START)}
        self.horizon, self.competing = Horizon(timing), timing.competing if timing else ()
        self.needs_a_start = False  # the time's column holds dates
        self._role_questions: dict[str, Question] = {}  # that were answered by giving that role
        self.totals: dict[str, int] = {}  # of the outcome's labels
        self.opened = {table.source: table for table in files.tables} if files else {}
        self.chosen = {"task", "truth", "models", *self.roles} if columns else set[str]()
        self.chosen |= {"positive"} if self.positive else set()
        self._task_was_given = columns is not None  # with the columns, so it need not suit another outcome
        self._proposed_for: tuple[object, ...] = ()
        self._known_tables = len(self.opened) if columns else 0

    @property
    def id(self) -> str | None:
        return self.roles["id"]

    @property
    def has_follow_up(self) -> bool:
        return Role.FOLLOW_UP in self.task.roles

    @property
    def in_use(self) -> dict[str, str]:
        """The column of each role that has one, and that the task has a use for."""
        return {name: own for name, own in self.roles.items() if own and COLUMN_ROLES[name].suits(self.task.roles)}

    def choose(self, name: str, value: Any) -> None:
        self.chosen.add(name)
        self._touched.add(name)
        if self.shaping.is_known and (name in ("task", "truth") or (name == "positive" and self.shaping.long_models)):
            self._find_predictions_again()
        if name == "task":
            self._change_task(value)
        if name == "truth" or name in self.roles:
            self._free(value)
        if name in self.roles:
            self._give_role(name, value)
            return
        setattr(self, name, value)
        if name == "truth":
            self.positive, self.totals, self.class_order = None, {}, ()
            self.answers = tuple(answer for answer in self.answers if answer.ruling is not Ruling.CLASS_SCORES)
            self.chosen.discard("positive")
            self._role_questions.pop("time", None)  # its evidence was about the other outcome
            self.chosen -= {"task"} if self._task_was_given and not self.has_follow_up else set()
        self._task_was_given &= name not in ("task", "truth")
        if name in ("truth", "positive"):
            self._forget_statuses()
        if name == "models":  # a direction that the user sets must not be turned round once more
            self._forget_survival(but={model.name for model in value if model == ModelColumn(model.name)})
        if name in STATUSES:
            for other in set(STATUSES) - {name}:
                setattr(self, other, tuple(label for label in getattr(self, other) or () if label not in value))

    def name_models_by(self, names: tuple[str, ...]) -> None:
        self._touched.add("model_column")
        for name in names:
            self._free(name)
        self.shaping.by = names
        self._find_predictions_again()

    def take_predictions_from(self, name: str) -> None:
        self._free(name)
        self.shaping.predictions = name
        self._find_predictions_again()

    def _find_predictions_again(self) -> None:
        self.shaping.forget()
        self._forget_models()
        self._proposed_for = ()

    def _reply_about_shape(self, question: Question, reply: Reply) -> None:
        earlier = self.shaping.reply_given(self.roles["repeat"])
        for answer in earlier.answers if earlier else ():
            if answer.ruling in (Ruling.REPEAT, Ruling.FOLD):
                self.choose(answer.ruling.value, None)
        self.shaping.asked = question
        self.name_models_by(tuple(str(one.column) for one in reply.answers if one.ruling is Ruling.MODEL_COLUMN))
        self.answers = tuple(one for one in self.answers if one not in question.replies[-1].answers)
        for answer in reply.answers:
            if answer.ruling in ROLES:
                self.choose(answer.ruling.value, answer.column)
            elif answer.ruling is Ruling.AS_IS:
                self.answers += (answer,)

    def _free(self, column: str | None) -> None:
        """For another role."""
        self.models = tuple(model for model in self.models if model.name != column)
        for name in (name for name, own in self.in_use.items() if own == column):
            self.roles[name] = None
            self.chosen.add(name)

    def _give_role(self, name: str, column: str | None) -> None:
        if name in ("time", "start") and column != self.roles[name]:
            self.horizon = Horizon(None)  # the unit may be another
            self.chosen -= {"start"} - {name}
        self.roles[name] = column

    def _change_task(self, task: Task) -> None:
        """Between yes-or-no outcomes with and without follow-up, the models stay."""
        if Role.SCORES not in task.roles & self.task.roles:
            self._forget_models()
        if self.has_follow_up != (Role.FOLLOW_UP in task.roles):
            self._forget_statuses()
            self.positive = self.positive if "positive" in self.chosen else None
            if self.has_follow_up:
                self._touched.add("time")  # so that its question does not lead straight back
            self.chosen -= {"time", "start"}

    def _forget_statuses(self) -> None:
        """And which way the scores point, which was judged by them."""
        self.negatives, self.also_positive, self.competing = None, (), ()
        self._forget_survival()

    def _forget_survival(self, but: Collection[str] = ()) -> None:
        self.answers, self._proposed_answers = (
            tuple(answer for answer in answers if answer.ruling is not Ruling.SURVIVAL or answer.column in but)
            for answers in (self.answers, self._proposed_answers)
        )

    def is_survival(self, name: str) -> bool:
        return Answer(Ruling.SURVIVAL, name) in (*self.answers, *self._proposed_answers)

    def status_of(self, label: str) -> str | None:
        """One of `STATUSES`, or "positive". None: its rows are left out."""
        found = (name for name in STATUSES if label in (getattr(self, name) or ()))
        return "positive" if label == self.positive else next(found, None)

    def set_status(self, label: str, status: str | None) -> None:
        for name in STATUSES:
            others = tuple(other for other in getattr(self, name) or () if other != label)
            setattr(self, name, (*others, label) if name == status else others)

    def reply(self, question: Question, reply: Reply) -> None:
        if question.is_about_shape:
            self._reply_about_shape(question, reply)
            return
        gives_roles = reply.answers[0].ruling in ROLES
        own = () if gives_roles else reply.answers
        self.answers = self._columns(self.answers).without_replies_to(question).answering(own).answers
        if question.role is None:
            return
        name = question.role.value
        needs = COLUMN_ROLES[name].needs
        if gives_roles:
            if needs and needs not in self.task.roles:
                self.choose("task", task_with(needs))
            self._role_questions[name] = question
            for answer in reply.answers:
                self.choose(answer.ruling.value, answer.column)
        elif self.in_use.get(name) == question.column:
            self.choose(name, None)
            if needs:
                self.choose("task", USUAL_TASK)

    def _columns(self, answers: tuple[Answer, ...]) -> Columns:
        assert self.truth is not None
        models = tuple(model for model in self.models if model.grades != UNORDERED)
        of_cases: dict[str, Any] = {role.name: self.in_use.get(role.name) for role in OF_CASES}
        columns = Columns(self.task, self.truth, models, answers=answers, timing=self._timing(), **of_cases)
        if Role.POSITIVE_CLASS in self.task.roles:
            negatives = self.negatives or ()
            columns = replace(columns, positive=self.positive, negatives=negatives, also_positive=self.also_positive)
        return replace(columns, class_order=self.class_order) if Role.CLASS_ORDER in self.task.roles else columns

    def _timing(self) -> Timing | None:
        if not (self.has_follow_up and (time := self.roles["time"])):
            return None
        return Timing(time, self.horizon.value, self.roles["start"], self.horizon.unit, self.competing)

    def _forget_models(self) -> None:
        self.models = ()
        self.chosen.discard("models")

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
        files.refuse_unused([*self._columns(self.answers).request.names - {self.id}, *self._slicing_columns])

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
