"""A document as PDF, typeset by Typst. Its content goes in as data, so no text is ever read as markup."""

import json
from typing import Any

from cutline.exhibits.document import Document, Pictures
from cutline.export.fonts import font_folder
from cutline.export.printing import render
from cutline.progress import Progress
from cutline_resources import REPORT_TEMPLATE


def as_pdf(progress: Progress, document: Document) -> bytes:
    import typst

    blocks: list[dict[str, Any]] = []
    for done, block in enumerate(document.blocks):
        progress(done / len(document.blocks))
        fields = block._asdict()
        if isinstance(block, Pictures):
            # In an SVG, Typst changes the font of a whole line for one character: to boxes, if no font has it.
            fields["figures"] = [
                {"svg": render(figure, "svg", block.size, outlined=True).decode(), "alt": figure.caption}
                for figure in block.figures
            ]
            fields["size"] = block.size.width
        blocks.append(fields | {"kind": type(block).__name__})
    content = json.dumps({"title": document.title, "subtitle": document.subtitle, "blocks": blocks})
    fonts: Any = [str(font_folder())]
    return typst.compile(REPORT_TEMPLATE.read_bytes(), font_paths=fonts, sys_inputs={"document": content})
