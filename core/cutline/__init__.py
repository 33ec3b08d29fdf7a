"""Evaluate and compare prediction models: `cutline.evaluate(table, truth="y", score=["a", "b"])`."""

from typing import TYPE_CHECKING

from cutline.errors import CutlineError

if TYPE_CHECKING:
    from cutline.api import evaluate

__all__ = ["CutlineError", "evaluate"]


def __getattr__(name: str) -> object:
    # `evaluate` brings in pandas, which the window does not need for its start screen.
    if name == "evaluate":
        from cutline.api import evaluate

        return evaluate
    raise AttributeError(f"module 'cutline' has no attribute {name!r}")
