"""Apart from `dialog`, which the start screen needs before the libraries behind the tasks have loaded."""

from cutline.tasks.registry import TASKS

TASK_TITLES = {task: task.title for task in TASKS.values()}
