"""The figures of a measured value, by their short names."""

from functools import partial

from cutline.exhibits.catalogue import Plot, of_both_sets
from cutline.tasks.regression.exhibits import bland_altman_plot, scatter_plot, spread_plot
from cutline.tasks.regression.scatter import Scatter

PLOTS = {
    "agreement": Plot(partial(scatter_plot, kind=Scatter.AGREEMENT)),
    "residuals": Plot(partial(scatter_plot, kind=Scatter.RESIDUALS)),
    "bland-altman": Plot(bland_altman_plot),
    "errors": Plot(spread_plot),
    "new-errors": of_both_sets("Errors"),
}
