"""What the last part of a combination adds to the others."""

from typing import TYPE_CHECKING, NamedTuple

from cutline.inference.result import Result
from cutline.work import Work

if TYPE_CHECKING:
    from cutline.tasks.binary.study import BinaryStudy


class AddedValue(NamedTuple):
    sentence: str
    test: Result  # the likelihood-ratio statistic, with its p
    gains: list[Result]  # in roc_auc, brier and net_benefit. Their `versus` names the model without the last part


def added_value(study: "BinaryStudy", name: str, work: Work) -> AddedValue | None:
    """None until it is ready, and for a model that is no combination fitted on these cases."""
    return None
