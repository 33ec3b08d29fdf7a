"""The tasks that there are. The first is the usual one."""

from collections.abc import Collection

from cutline.errors import CutlineError
from cutline.reading.proposals import Profiles
from cutline.setup.columns import Role
from cutline.tasks.binary.task import BINARY
from cutline.tasks.follow_up.task import FOLLOW_UP
from cutline.tasks.multiclass.task import MULTICLASS
from cutline.tasks.regression.task import REGRESSION
from cutline.tasks.task import Task
from cutline.text import listed

TASKS: dict[str, Task] = {task.key: task for task in (BINARY, MULTICLASS, REGRESSION, FOLLOW_UP)}
USUAL_TASK: Task = BINARY


def task_named(key: str) -> Task:
    if key not in TASKS:
        raise CutlineError(f"--task is one of {listed(TASKS)}, not {listed([key])}.")
    return TASKS[key]


def task_with(role: Role) -> Task:
    return next(task for task in TASKS.values() if role in task.roles)


def propose_truth(profiles: Profiles, task: Task | None = None) -> str | None:
    """For this task, or for whichever fits best."""
    merits: dict[str, float] = {}
    for one in [task] if task else TASKS.values():
        for name, merit in one.merits_as_outcome(profiles, is_chosen=task is not None).items():
            merits.setdefault(name, merit)  # an earlier task's claim on a column stands
    return max(merits, key=merits.__getitem__, default=None)


def propose_task(profiles: Profiles, truth: str, labels: Collection[str]) -> Task:
    return max(TASKS.values(), key=lambda task: task.fit(profiles, truth, labels))
