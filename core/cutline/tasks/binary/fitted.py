"""A combination or a recalibration, as a model like any other."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.errors import CutlineError
from cutline.setup.added import AddedModel
from cutline.tasks.binary.model import BinaryModel


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel(BinaryModel):
    """Its predictions come from fits that did not see their rows."""

    added: AddedModel

    def applied_to(self, parts: Sequence[BinaryModel]) -> "FittedModel":
        raise CutlineError("Fitting is not available yet.")


def fitted_model(added: AddedModel, parts: Sequence[BinaryModel], seed: int) -> FittedModel:
    """Refuses, with the cause, what cannot be fitted."""
    raise CutlineError("Fitting is not available yet.")


def equation(model: FittedModel) -> str:
    """Of the fit on all rows, as in "logit(risk) = −1.2 + 0.53 × log(s100b) + 0.02 × age"."""
    raise CutlineError("Fitting is not available yet.")
