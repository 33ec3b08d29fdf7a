"""Any character that has a font is drawn, and one that has none costs only itself."""

import io
import zipfile

import numpy as np
import pypdfium2
import pytest
import typst
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image
from scipy import ndimage

from cutline.exhibits.document import Document, Pictures
from cutline.exhibits.figure import INK, Axis, Figure, Look, Ruler, Shades, Size, Style
from cutline.export import fonts
from cutline.export.pdf import as_pdf
from cutline.export.printing import render
from cutline.export.word import as_word
from cutline.progress import unwatched

BLOCK, NO_FONT = "\U0010ab01", "\U0010ab02"  # private characters, which no real font has
FULL_BLOCK = "█"  # the usual font has it
SIZE, PLAIN = Size(85, 70), Axis("", (0, 1))
OUTPUTS = ["png", "pdf", "report", "word"]


@pytest.fixture(autouse=True)
def newly_installed_font(tmp_path, monkeypatch):
    """It draws BLOCK as a solid square, and matplotlib's own list of fonts does not have it."""
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in ((100, 800), (900, 800), (900, 0)):
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "block"])
    font.setupCharacterMap({ord(BLOCK): "block"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "block": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "block": (1000, 100)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Blocks", "styleName": "Regular", "psName": "Blocks"})
    font.setupOS2()
    font.setupPost()
    font.save(tmp_path / "blocks.ttf")
    listing = typst.Fonts
    monkeypatch.setattr(typst, "Fonts", lambda font_paths, **more: listing(font_paths=[*font_paths, tmp_path], **more))
    fonts._faces.cache_clear()
    fonts.fallbacks.cache_clear()
    yield
    fonts._faces.cache_clear()
    fonts.fallbacks.cache_clear()


def figure_with(label, title=""):
    return Figure("Figure", "", "", PLAIN, PLAIN, [Ruler(INK, y=0.5, label=label)], look=Look(title, points=9))


def report_of(figure):
    return Document("", "", [Pictures("Figure 1.", "", [figure], SIZE)])


def solid_shapes(figure, output):
    """How many black shapes on the page are thicker than any letter, line or box."""
    if output == "word":
        content = zipfile.ZipFile(io.BytesIO(as_word(unwatched, report_of(figure)))).read("word/media/image1.png")
    else:
        content = as_pdf(unwatched, report_of(figure)) if output == "report" else render(figure, output, SIZE)
    if content.startswith(b"%PDF"):
        picture = pypdfium2.PdfDocument(content)[0].render(SIZE.dpi / 72).to_pil()
    else:
        picture = Image.open(io.BytesIO(content))
    return ndimage.label(ndimage.maximum_filter(np.asarray(picture.convert("L")), 15) < 80)[1]


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_character_is_drawn_with_whichever_font_has_it(output):
    assert solid_shapes(figure_with(f"{BLOCK} AUC 0.934 {BLOCK}"), output) == 2


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_character_without_a_font_costs_only_itself(output):
    assert solid_shapes(figure_with(f"{FULL_BLOCK} {NO_FONT} {BLOCK} 0.934 {FULL_BLOCK}"), output) == 3


@pytest.mark.parametrize("place", ["title", "axis", "name", "opposite", "key", "cell"])
def test_every_text_of_a_figure_finds_its_font(place):
    text = dict.fromkeys(["title", "axis", "name", "opposite", "key", "cell"], "a") | {place: BLOCK}
    y = Axis("", (-0.5, 0.5), names=[text["name"]], opposite=[text["opposite"]])
    shades = Shades(np.zeros((1, 1)), Style("pale"), text["key"], ((-0.5, 0.5), (-0.5, 0.5)), [[text["cell"]]])
    look = Look(text["title"], legend_content="full", points=9)
    assert solid_shapes(Figure("Figure", "", "", Axis(text["axis"], (-0.5, 0.5)), y, [shades], look=look), "png") == 1


def test_only_the_report_gives_up_real_text_and_only_in_the_unusual_line():
    figure = figure_with(f"{BLOCK} 0.934", "Positive: ill")
    assert f">{BLOCK} 0.934</text>" in render(figure, "svg", SIZE).decode()
    page = pypdfium2.PdfDocument(as_pdf(unwatched, report_of(figure)))[0]
    assert "Positive: ill" in page.get_textpage().get_text_range()


def test_no_fonts_are_searched_for_text_that_the_usual_font_covers(monkeypatch):
    monkeypatch.setattr(typst, "Fonts", lambda **_: pytest.fail("the fonts were listed"))
    render(figure_with("Größe ≥ −0.5\x1fβ Жук"), "svg", SIZE)
