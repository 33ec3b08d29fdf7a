"""A document as PDF, typeset by Typst. Its content goes in as data, so no text is ever read as markup."""

import json
import pickle
from typing import Any, NamedTuple

from cutline.exhibits.document import CAUTION, Document, Pictures
from cutline.export.fonts import font_folder
from cutline.export.printing import render
from cutline.progress import Progress
from cutline_resources import REPORT_TEMPLATE

Drawn = dict[bytes, str]  # figures as SVG, by their descriptions


class Pages(NamedTuple):
    pictures: list[bytes]  # as PNG
    places: dict[str, float]  # of each section, in pages from the top of the first
    drawn: Drawn


def as_pdf(progress: Progress, document: Document) -> bytes:
    content: bytes = _compiler(progress, document, {})[0].compile()
    return content


def as_pages(progress: Progress, document: Document, ppi: float, earlier: Drawn) -> Pages:
    """The pages of the PDF. Only the figures that differ from the `earlier` ones are drawn again."""
    compiler, drawn = _compiler(progress, document, earlier)
    pictures = compiler.compile(format="png", ppi=ppi)
    places = json.loads(compiler.query("<place>", field="value"))
    starts = {section: places[min(start, len(places) - 1)] for section, start in document.starts.items() if places}
    return Pages(pictures if isinstance(pictures, list) else [pictures], starts, drawn)


def _compiler(progress: Progress, document: Document, earlier: Drawn) -> tuple[Any, Drawn]:
    import typst

    blocks, drawn = list[dict[str, Any]](), Drawn()
    for done, block in enumerate(document.blocks):
        progress(done / len(document.blocks))
        fields = block._asdict()
        if isinstance(block, Pictures):
            key = pickle.dumps((block.figures, block.size))
            # In an SVG, Typst changes the font of a whole line for one character: to boxes, if no font has it.
            drawn[key] = earlier.get(key) or render(block.picture, "svg", block.size, outlined=True).decode()
            fields = {"label": block.label, "caption": block.caption, "svg": drawn[key], "size": block.size.width}
        blocks.append(fields | {"kind": type(block).__name__, "leads": document.leads_on(done)})
    head = {"title": document.title, "authors": document.authors, "subtitle": document.subtitle, "caution": CAUTION}
    inputs = {"document": json.dumps(head | {"blocks": blocks})}
    fonts: Any = [str(font_folder())]
    return typst.Compiler(str(REPORT_TEMPLATE), font_paths=fonts, sys_inputs=inputs), drawn
