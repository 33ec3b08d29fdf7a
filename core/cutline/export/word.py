"""A document as an editable Word file, with real headings, captions and tables."""

import io
from datetime import UTC, datetime
from typing import Any

from cutline.exhibits.document import CAUTION, Bullets, Document, Heading, Paragraph, Pictures, PrintedTable, References
from cutline.exhibits.figure import PAGE_MM
from cutline.export.printing import render
from cutline.progress import Progress

FONT = "Times New Roman"  # every system has it, or one with the same widths
CELL_MARGINS_MM = 4
UNBROKEN_ROWS = 25  # a table of up to this many is kept on one page


def as_word(progress: Progress, document: Document) -> bytes:
    file = _styled_file(document)
    file.add_paragraph(document.title, "Title")
    if document.authors:
        file.add_paragraph(document.authors, "Authors")
    file.add_paragraph(document.subtitle, "Subtitle")
    for done, block in enumerate(document.blocks):
        progress(done / len(document.blocks))
        match block:
            case Heading(text, level):
                file.add_heading(text, level)
            case Paragraph(text) if text.startswith(CAUTION):
                _add_labelled(file, CAUTION, text.removeprefix(CAUTION).lstrip(), "Normal")
            case Paragraph(text):
                file.add_paragraph(text).paragraph_format.keep_with_next = document.leads_on(done) or None
            case Bullets(items):
                for item in items:
                    file.add_paragraph(item, "List Bullet")
            case References(items):
                for item in items:
                    file.add_paragraph(item, "List Number")
            case PrintedTable():
                _add_table(file, block)
            case Pictures():
                _add_pictures(file, block)
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()


def _element(tag: str, **attributes: object) -> Any:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _styled_file(document: Document) -> Any:
    import docx
    from docx.enum.style import WD_STYLE_TYPE
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Mm, Pt, RGBColor

    file: Any = docx.Document()
    about, page = file.core_properties, file.sections[0]
    about.title, about.author = document.title[:255], document.authors[:255]  # Word's limit
    about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm((210 - PAGE_MM) / 2)
    for name in ("Authors", "Table Text", "Table Note"):
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
    for name, size, before, after in (
        ("Normal", 11, 0, 6),
        ("List Bullet", 11, 0, 4),
        ("Title", 18, 0, 6),
        ("Authors", 11.5, 0, 4),
        ("List Number", 9.5, 0, 2),
        ("Subtitle", 10.5, 0, 10),
        ("Heading 1", 14, 16, 6),
        ("Heading 2", 11.5, 12, 4),
        ("Caption", 9.5, 8, 6),
        ("Table Text", 9, 1.5, 1.5),
        ("Table Note", 8, 3, 8),
    ):
        style = file.styles[name]
        style.font.size, style.font.color.rgb, style.font.italic = Pt(size), RGBColor(0, 0, 0), False
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1.1 if name == "Normal" else 1
        # The template's theme would override the font, and its title has a blue rule and wide letters.
        for own in style.element.xpath("w:rPr/w:rFonts | w:rPr/w:spacing | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            own.getparent().remove(own)
        style.font.name = FONT
    file.styles["Title"].font.bold = True
    file.styles["Caption"].font.bold = False
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", instr="PAGE"))
    return file


def _add_labelled(holder: Any, label: str, text: str, style: str = "Caption") -> Any:
    paragraph = holder.add_paragraph(style=style)
    paragraph.add_run(f"{label} ").bold = True
    paragraph.add_run(text)
    return paragraph


def _add_table(file: Any, block: PrintedTable) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Mm

    _add_labelled(file, block.label, block.caption).paragraph_format.keep_with_next = True
    lines = [
        block.headings,
        *([("\n" if block.stacks else " ").join(filter(None, cell)) for cell in row] for row in block.rows),
    ]
    table, style = file.add_table(len(lines), len(block.headings)), file.styles["Table Text"].style_id
    table.autofit = False
    for column, share in zip(table.columns, block.shares, strict=True):
        column.width = Mm(PAGE_MM * share)
    for down, (row, texts) in enumerate(zip(table.rows, lines, strict=True)):
        row._tr.get_or_add_trPr().extend(map(_element, ["cantSplit"] if down else ["cantSplit", "tblHeader"]))
        rules = {len(lines) - 1: ["bottom"], 0: ["top", "bottom"]}.get(down)
        for cell, text, is_text, share in zip(row.cells, texts, block.is_text, block.shares, strict=True):
            cell.width, paragraph = Mm(PAGE_MM * share), cell.paragraphs[0]
            paragraph._p.style = style
            paragraph.add_run(text).bold = down == 0 or None
            paragraph.alignment = None if is_text else WD_ALIGN_PARAGRAPH.RIGHT
            paragraph.paragraph_format.keep_with_next = len(lines) <= UNBROKEN_ROWS or down in (0, len(lines) - 1)
            if rules:
                cell._tc.get_or_add_tcPr().append(borders := _element("tcBorders"))
                borders.extend([_element(side, val="single", sz=6, color="000000") for side in rules])
    file.add_paragraph(" ".join(block.notes), "Table Note")


def _add_pictures(file: Any, block: Pictures) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Mm

    (row,) = file.add_table(1, 1).rows  # LibreOffice would otherwise part a picture from its caption
    row._tr.get_or_add_trPr().append(_element("cantSplit"))
    (cell,), content = row.cells, io.BytesIO(render(block.picture, "png", block.size))
    paragraph = cell.paragraphs[0]
    paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
    paragraph.paragraph_format.line_spacing, paragraph.paragraph_format.space_after = 1, Mm(0)
    picture = paragraph.add_run().add_picture(content, Mm(min(block.size.width, PAGE_MM - CELL_MARGINS_MM)))._inline
    picture.docPr.set("descr", block.caption)
    for side in ("distL", "distR"):
        picture.set(side, "0")
    spacing = _add_labelled(cell, block.label, block.caption).paragraph_format  # nearer its figure than what follows
    spacing.space_before, spacing.space_after = Mm(1), Mm(5)
