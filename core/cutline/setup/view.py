"""How a study is looked at. Nothing here changes a result."""

from dataclasses import dataclass


@dataclass(frozen=True)
class View:
    active: str | None = None  # None, or a model that is not shown: the first that is
    band: bool = True  # on the ROC plot
    log_axes: bool = False  # on the plots of measured values
    bland_altman: bool = False  # in place of the residuals
    grouping: int = 0  # which of the setup's groupings
