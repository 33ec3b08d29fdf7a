"""The figures of an event in follow-up, by their short names."""

from cutline.exhibits.catalogue import Plot
from cutline.tasks.binary import plots as binary
from cutline.tasks.follow_up.figures import incidence_plot, over_time_plot
from cutline.tasks.follow_up.over_time import why_no_areas

PLOTS = binary.PLOTS | {
    "incidence": Plot(incidence_plot),
    "auc_over_time": Plot(over_time_plot, "scores, and enough events", lambda study: not why_no_areas(study)),
}
