"""The figures of an outcome of several classes, by their short names."""

from cutline.exhibits.catalogue import Plot
from cutline.exhibits.matrix import Shown, matrix_figure
from cutline.tasks.multiclass.sheets import class_matrix_sheet

PLOTS = {"matrix": Plot(lambda study, work: matrix_figure(study, class_matrix_sheet(study, work), Shown.COUNTS))}
