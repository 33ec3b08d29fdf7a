"""Makes figures, tables and reports, and reads them back. With `shown`, all that the tests of their numbers import."""

import importlib
import inspect
import pkgutil
import re
from dataclasses import replace
from functools import cache
from unittest import mock

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle

import cutline
from cutline.exhibits.document import Bullets, Document, Pictures, PrintedTable
from cutline.exhibits.figure import ASIDE, Look
from cutline.exhibits.matrix import Shown
from cutline.exhibits.report import build_report
from cutline.exhibits.sheet import Sheet
from cutline.export import printing
from cutline.metrics.multiclass import CLASS_METRICS
from cutline.options import Options
from cutline.palette import MODEL_COLORS
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.tasks.regression.scatter import Scatter
from cutline.work import Work
from support.expected_plots import Drawing, Mark
from support.reports import EVERYTHING

HELPERS = {
    "figure",
    "styled",
    "rescaled",
    "panel_figure",
    "panels_of",
    "named_figure",
    "models_forest",
    "sheet",
    "confusion_sheet",
}  # they hold whatever rows they are given
# Modules whose exhibits have tests of their own. So have follow-up, and each task's `both_sets` in `test_new_data.py`.
CHECKED_ELSEWHERE = {
    "cutline.exhibits.fold_sheets",  # test_folds.py
    "cutline.exhibits.new_data",  # test_new_data.py
    "cutline.exhibits.over_time",  # test_periods.py
    "cutline.exhibits.ranking",  # test_ranking.py
    "cutline.exhibits.weak_spots",  # test_weak_spots.py
    "cutline.planning.figure",  # test_planning.py
    "cutline.tasks.binary.fairness_exhibits",  # test_fairness.py
    "cutline.tasks.binary.group_figures",  # test_between_groups.py
    *(f"cutline.tasks.binary.{name}" for name in ("bands", "gains", "gains_report")),  # test_gains.py
    *(f"cutline.tasks.binary.{name}" for name in ("cut_offs", "dots", "flow")),  # test_figures_for_papers.py
}
SIDES = {"left": 1e-9, "bottom": 1e-9, "center": 0, "right": -1e-9, "top": -1e-9}  # where a text lies, by alignment


def modules_of(package):
    return [
        importlib.import_module(one.name) for one in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]


def is_of_follow_up(module_name):
    return module_name.startswith("cutline.tasks.follow_up")


def is_checked_elsewhere(module_name):
    return is_of_follow_up(module_name) or module_name.endswith(".both_sets") or module_name in CHECKED_ELSEWHERE


@cache
def makers():
    """Every public function that returns a figure or a table, by name."""
    found = [
        (name, function)
        for module in modules_of(cutline)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_") and name not in HELPERS
        if re.search(r"\b(Figure|Sheet|Flat)\b", str(function.__annotations__.get("return")))
    ]
    assert len(dict(found)) == len(found), "two of them share a name"
    return dict(found)


class Printer:
    def __init__(self, hand, folder):
        hand.file.to_csv(path := folder / "study.csv", index=False)
        study = study_of([path], Options.of(hand.options)).viewed(**hand.changes)
        self.study, self.work, self.makers = study.parts[0], Work(), makers()

    def make(self, name, **given):
        """Call a maker. Metrics and views are given by their names, and a table as its maker with the arguments."""
        study, maker = self.study, self.makers[name]
        metrics = {
            metric.short: metric for metric in (*CLASS_METRICS.values(), *study.metrics(study.subjects.values()))
        }
        readers = {"shown": Shown, "kind": Scatter, "metric": metrics.get, "metrics": lambda n: [*map(metrics.get, n)]}
        readers |= {"plotted": metrics.get, "table": lambda made: self.make(made[0], **made[1])}
        given = {key: readers[key](value) if key in readers else value for key, value in given.items()}
        usual = {
            "study": study,
            "work": self.work,
            "kept": study.cohort.rows,
            "columns": study.subjects,
        }
        needed = inspect.signature(maker).parameters
        if "listing" in needed:
            given["listing"] = study.all_cases.listing(study, None, "", self.work)
        return maker(**{key: value for key, value in usual.items() if key in needed} | given)

    def bullets(self):
        blocks = build_report(self.study, self.work).blocks
        return [item for block in blocks if isinstance(block, Bullets) for item in block.items]

    def report(self):
        """Its tables and figures by caption, and the lines of the source that added them."""
        lines = set()

        def noting(add):
            def noted(*arguments):
                caller = inspect.currentframe().f_back
                lines.add((caller.f_code.co_filename, caller.f_lineno))
                return add(*arguments)

            return noted

        with mock.patch.multiple(Document, table=noting(Document.table), figures=noting(Document.figures)):
            blocks = build_report(self.study.changed(composition=EVERYTHING), self.work).blocks
        tables = [(block.caption, _texts(block)) for block in blocks if isinstance(block, PrintedTable)]
        figures = [(one.caption, one) for block in blocks if isinstance(block, Pictures) for one in block.figures]
        return tables, figures, lines


def lines_that_add_to_a_report():
    return {
        (module.__file__, number)
        for module in modules_of(cutline)
        if not is_checked_elsewhere(module.__name__)
        for number, line in enumerate(inspect.getsource(module).splitlines(), 1)
        if re.search(r"\bdocument\.(table|figures)\((?!folds_sheet)", line)  # see `test_folds.py`
    }


def _texts(table):
    return [table.headings, *([" ".join(cell).strip() for cell in row] for row in table.rows)]


def readings(made):
    """A figure as drawn; or a table as a document shows it, and as a spreadsheet gets it."""
    if hasattr(made, "marks"):
        return [drawn(made)]
    if not isinstance(made, Sheet):
        return [_in_a_spreadsheet(made)]
    document = Document("", "")
    document.table(made)
    return [_texts(document.blocks[0]), _in_a_spreadsheet(made.flat())]


def _in_a_spreadsheet(flat):
    """The ends of an interval go back into the cell of their value."""
    starts = [at for at, heading in enumerate(flat.headings) if not heading.endswith((", from", ", to"))]
    spans = list(zip(starts, [*starts[1:], len(flat.headings)], strict=True))
    for start, stop in spans:
        assert [heading.rpartition(", ")[2] for heading in flat.headings[start + 1 : stop]] in ([], ["from", "to"])
    rows = [[" ".join(map(str, row[start:stop])).strip() for start, stop in spans] for row in flat.rows(unwatched)]
    assert len(rows) == flat.size
    return [[flat.headings[at] for at in starts], *rows]


def drawn(figure):
    """What matplotlib holds at the moment that it would write the file."""
    found = []
    with mock.patch.object(Canvas, "savefig", lambda canvas, *_, **__: found.append(_read(canvas))):
        printing.render(with_full_legend(figure), "svg", printing.Size(170))
    return found[0]


def with_full_legend(figure):
    """It then names every mark, with what the caption would say of it."""
    marks = [mark._replace(label=mark.label.strip(ASIDE).partition(ASIDE)[0]) for mark in figure.marks]
    return replace(figure, marks=marks, look=Look(legend="below", legend_content="full"))


def _model(color):
    return dict(zip(map(to_hex, MODEL_COLORS), "ab", strict=False)).get(to_hex(color))


def _look(artist, kind):
    """What a reader matches with the legend."""
    if not hasattr(artist, "get_marker"):
        return to_hex(artist.get_facecolor(), keep_alpha=True), artist.get_hatch()
    if kind == "point":
        return artist.get_marker(), to_hex(artist.get_markerfacecolor()), to_hex(artist.get_markeredgecolor())
    return to_hex(artist.get_color()), artist.get_linewidth(), str(artist._unscaled_dash_pattern)


def _read(canvas):
    (axes,), marks = canvas.axes, []
    entries = [" ".join(text.get_text().split()) for legend in canvas.legends for text in legend.get_texts()]
    handles = [handle for legend in canvas.legends for handle in legend.legend_handles]

    def label(artist, kind):
        keys = zip(handles, entries, strict=True)
        return " | ".join(text for key, text in keys if _look(key, kind) == _look(artist, kind))

    for line in axes.lines:
        x, y = line.get_xydata().T
        if line.get_marker() != "None":
            hollow, text = to_hex(line.get_markerfacecolor()) == "#ffffff", label(line, "point")
            model = _model(line.get_markeredgecolor() if hollow else line.get_markerfacecolor())
            marks += [Mark("point", *place, model, text, hollow) for place in zip(x, y, strict=True)]
        elif line.get_transform() is axes.get_xaxis_transform():
            marks.append(Mark("upright", x[0], [], None, label(line, "line")))
        elif line.get_transform() is axes.get_yaxis_transform():
            marks.append(Mark("level", [], y[0], None, label(line, "line")))
        else:
            marks.append(Mark("line", x, y, _model(line.get_color()), label(line, "line")))
    for bars in (own for own in axes.collections if isinstance(own, PolyCollection)):
        corners, face = np.array([path.vertices for path in bars.get_paths()]), bars.get_facecolor()[0]
        sample = Rectangle((0, 0), 1, 1, facecolor=face, hatch=bars.get_hatch())
        marks.append(Mark("bars", corners[:, 1:3, 0].T, corners[:, 1, 1], _model(face), label(sample, "bars")))
    for lines in (own for own in axes.collections if not isinstance(own, PolyCollection)):
        marks += [Mark("segment", *ends.T, _model(lines.get_color()[0])) for ends in lines.get_segments()]
    for area in axes.patches:
        model, text = _model(area.get_facecolor()), label(area, "area")
        if isinstance(area, Rectangle):
            marks.append(Mark("region", area.get_x() + np.array([0, area.get_width()]), [], model, text))
        else:
            marks.append(Mark("area", *area.get_xy()[:-1].T, model, text))
    for image in axes.images:
        shades = np.asarray(image.get_array())
        marks.append(Mark("image", np.array(image.get_extent()), shades if image.origin == "lower" else shades[::-1]))
    for text in axes.texts:
        x, y = text.get_position()
        marks.append(Mark("text", x + SIDES[text.get_ha()], y + SIDES[text.get_va()], None, text.get_text()))
    ticks = tuple(
        {place: text.get_text() for place, text in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)}
        for axis in (axes.xaxis, axes.yaxis)
    )
    return Drawing(
        marks, (axes.get_xlabel(), axes.get_ylabel()), (axes.get_xlim(), axes.get_ylim()), ticks, True, entries
    )
