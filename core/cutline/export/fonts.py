"""The figures' fonts, the width of a text in them, and which others draw the characters that they lack."""

import re
import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from cutline.text import printable

FONT = "DejaVu Sans"
LAST_RESORT = "Last Resort High-Efficiency"  # matplotlib's boxes. Once it is asked for by name, its use is no warning
_OF_JOURNALS = "Arial", "Liberation Sans", "Helvetica"  # the second has the first one's measures
_PREFERRED = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS", "Nirmala UI")
_measuring = threading.Lock()


def font_folder() -> Path:
    import matplotlib

    return Path(matplotlib.get_data_path(), "fonts", "ttf")


@cache
def _files() -> dict[str, str]:
    """The plainest face of each family."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    known = {Path(own.fname).name for own in fontManager.ttflist}
    for path in sorted(findSystemFonts()):  # matplotlib's list dates from its first use on this machine
        if Path(path).name not in known:
            with suppress(OSError, RuntimeError, ValueError):
                fontManager.addfont(path)
    upright = (own for own in fontManager.ttflist if own.style == own.stretch == "normal" and own.weight == 400)
    unfit = re.compile(r"cm\w+10$|STIX(Size|NonUni)|Last Resort|\.|.*(Display|Emoji|Symbol|Math|dings|D050000L)")
    return {own.name: own.fname for own in upright if not unfit.match(own.name) and Path(own.fname).exists()}


def installed() -> list[str]:
    return sorted(_files())


def family_for(wanted: str) -> str:
    """A style may come from a machine with other fonts."""
    return next(family for family in (wanted, *_OF_JOURNALS, FONT) if family in _files() or family == FONT)


@cache
def _measured(family: str) -> tuple[Any, frozenset[str]]:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(str(font_folder() / "DejaVuSans.ttf") if family == FONT else _files()[family])
    font.set_size(100, 72)
    return font, frozenset(map(chr, font.get_charmap()))


@lru_cache(4096)
def _advance(family: str, character: str) -> float:
    from matplotlib.ft2font import LoadFlags

    for font, covered in map(_measured, (family, FONT)):
        if character in covered:
            with _measuring:
                return float(font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100)
    return 1.0


def width_in_ems(text: str, family: str) -> float:
    """Of its longest line. Adding up the letters is far quicker than having matplotlib set them."""
    return max(sum(_advance(family, character) for character in line) for line in text.split("\n"))


def lacking(text: str, family: str = FONT) -> frozenset[str]:
    return frozenset(printable(text)) - _measured(family)[1]


@lru_cache(64)
def fallbacks(characters: frozenset[str]) -> list[str]:
    """Families that have these characters, made known to matplotlib."""
    if not characters:
        return []
    from matplotlib.font_manager import FontEntry, fontManager

    offers = [(face, _drawn_by(face, characters)) for face in _faces()]
    families = []
    # The fullest first, so that a word is not pieced together from several fonts.
    for face, drawn in sorted(offers, key=lambda offer: -len(offer[1])):
        if drawn & characters:
            characters -= drawn
            fontManager.ttflist.insert(0, FontEntry(face.path, face.index, face.family, size="scalable"))
            families.append(face.family)
    return families


@cache
def _faces() -> list[Any]:
    """The plainest face of each family. Typst lists them, as matplotlib never notices a newly installed font."""
    import typst

    installed = typst.Fonts(include_embedded_fonts=False, font_paths=[font_folder()]).fonts()
    plainest: dict[str, Any] = {}
    for face in sorted(installed, key=lambda f: (f.style != "normal", abs(f.weight - 400), abs(f.stretch - 1))):
        is_boxes = "lastresort" in face.family.replace(" ", "").lower()  # it claims every character
        if face.family != FONT and not is_boxes:
            plainest.setdefault(face.family, face)
    return sorted(plainest.values(), key=lambda f: (f.family not in _PREFERRED, "Sans" not in f.family, f.family))


def _drawn_by(face: Any, characters: frozenset[str]) -> set[str]:
    from matplotlib.ft2font import FaceFlags, FT2Font

    try:
        font = FT2Font(face.path, face_index=face.index)
    except (OSError, RuntimeError):  # damaged, or removed since it was listed
        return set()
    if not font.scalable or FaceFlags.COLOR in font.face_flags:  # matplotlib draws outlines only
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}
