"""The content of a report, before it is typeset."""

from cutline.exhibits.document import Pictures
from cutline.exhibits.report import build_report
from cutline.exhibits.sheet import Item
from cutline.exhibits.sheet import text_of as text_of_entry
from cutline.options import Options
from cutline.run import study_of
from cutline.setup.composition import Composition, Section
from cutline.work import Work

EVERYTHING = Composition(sections=tuple(Section))


def report_of(table, validate=None, composition=EVERYTHING, **options):
    options = Options.of({"truth": "y", "resamples": 0} | options)
    return report_on(study_of([table], options, [] if validate is None else [validate]), composition)


def report_on(study, composition=EVERYTHING):
    return build_report(study.changed(composition=composition), Work())


def figures_of(report):
    return [figure for block in report.blocks if isinstance(block, Pictures) for figure in block.figures]


def tables_of(report, name):
    return [
        [[text_of_entry(entry) if isinstance(entry, Item) else entry for entry in row] for row in sheet.rows]
        for sheet in report.sheets
        if sheet.name == name
    ]


def text_of(report):
    def texts(part):
        if isinstance(part, Pictures):
            return [part.caption, *(name for figure in part.figures for name in (figure.context, *figure.y.names))]
        if isinstance(part, list | tuple):
            return [text for item in part for text in texts(item)]
        return [part] if isinstance(part, str) else []

    return " ".join(texts(report.blocks))
