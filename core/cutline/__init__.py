"""Evaluate and compare prediction models: `cutline.evaluate(table, truth="y", score=["a", "b"])`."""

from typing import TYPE_CHECKING

from cutline.errors import CutlineError, RequirementNotMet

if TYPE_CHECKING:
    from cutline.api import evaluate, figure, plan, report, show

__all__ = ["CutlineError", "RequirementNotMet", "evaluate", "figure", "plan", "report", "show"]


def __getattr__(name: str) -> object:
    # These bring in pandas, which the window does not need for its start screen.
    if name in __all__:
        from cutline import api

        return getattr(api, name)
    raise AttributeError(f"module 'cutline' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
