"""What the user has chosen so far in the columns dialog, and how one choice undoes another. No Qt."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from cutline.questions import ROLES, Answer, Question, Reply, Ruling
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.source import Source
from cutline.setup.columns import UNORDERED, Columns, ModelColumn, Role, Timing
from cutline.setup.setup import Setup
from cutline.tasks.registry import USUAL_TASK, task_with
from cutline.tasks.task import Task
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.columns.horizon import Horizon
from cutline_gui.dialogs.columns.roles import COLUMN_ROLES, OF_CASES, START, TIME
from cutline_gui.dialogs.columns.shaping import Shaping

STATUSES = "negatives", "competing", "also_positive"  # the fields that hold the outcome's other labels
MOST_STATUSES = 8


class Choices:
    """`chosen` names those that the user has made. A `Draft` proposes the rest."""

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
        self._earlier = setup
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

    def is_in_percent(self, name: str) -> bool:
        return Answer(Ruling.PERCENT, name) in self.answers

    def set_in_percent(self, name: str, is_in_percent: bool) -> None:
        if is_in_percent == self.is_in_percent(name):
            return
        percent = Answer(Ruling.PERCENT, name)
        if is_in_percent:
            self.answers += (percent,)
        else:
            self.answers = tuple(answer for answer in self.answers if answer != percent)
            self._forget_survival(but={model.name for model in self.models} - {name})  # it needs 0 to 1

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
        # In any other role, a column is read as the file has it.
        scores = {model.name for model in models if model.may_have_a_unit and Role.SCORES in self.task.roles}
        answers = tuple(answer for answer in answers if answer.ruling is not Ruling.PERCENT or answer.column in scores)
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
