"""Which of this machine's fonts draw the characters that the figures' own font lacks."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from cutline.text import printable

FONT = "DejaVu Sans"
_PREFERRED = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS", "Nirmala UI")


def font_folder() -> Path:
    import matplotlib

    return Path(matplotlib.get_data_path(), "fonts", "ttf")


@cache
def _covered() -> frozenset[str]:
    from matplotlib.ft2font import FT2Font

    return frozenset(map(chr, FT2Font(str(font_folder() / "DejaVuSans.ttf")).get_charmap()))


def lacking(text: str) -> frozenset[str]:
    return frozenset(printable(text)) - _covered()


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
