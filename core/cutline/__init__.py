"""Evaluate and compare prediction models: `cutline.evaluate(table, truth="y", score=["a", "b"])`."""

from importlib import import_module
from typing import TYPE_CHECKING

from cutline.errors import CutlineError, RequirementNotMet

if TYPE_CHECKING:
    from cutline.api.figures import figure
    from cutline.api.reports import report
    from cutline.api.results import evaluate, plan, show

__all__ = ["CutlineError", "RequirementNotMet", "evaluate", "figure", "plan", "report", "show"]


def __getattr__(name: str) -> object:
    # These bring in pandas, which the window does not need for its start screen.
    if name in __all__:
        module = {"figure": "figures", "report": "reports"}.get(name, "results")
        return getattr(import_module(f"cutline.api.{module}"), name)
    raise AttributeError(f"module 'cutline' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
