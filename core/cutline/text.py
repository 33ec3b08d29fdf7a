"""Numbers and lists as they are written for people."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from cutline.errors import CutlineError

_HALF_UP = 1 + 1e-14  # so that 81.25 becomes 81.3, as in a spreadsheet


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    if value and not 1e-7 <= abs(value) < 1e15:
        return repr(float(value))
    return format(Decimal(repr(float(value) + 0.0)).normalize(), "f")


def places_off(value: float, places: int, ends: tuple[float, ...]) -> int:
    """`places`, or more where rounding would land on one of `ends`: 99.97% is not 100%."""
    while places < 12 and value not in ends and round(value * _HALF_UP, places) in ends:
        places += 1
    return places


def fixed(value: float, places: int, ends: tuple[float, ...] = (), signed: bool = False) -> str:
    places = places_off(value, places, ends)
    rounded = round(value * _HALF_UP if abs(value) < 1e12 else value, places)
    return f"{'+' if signed and rounded > 0 else ''}{rounded + 0.0:,.{places}f}".replace("-", "−")


def needs_exponent(value: float) -> bool:
    return bool(value) and not 1e-6 <= abs(value) < 1e12


def places_of_digits(value: float, digits: int) -> int:
    size = 0 if needs_exponent(value) else abs(float(f"{value:.{digits}g}"))
    return max(digits - 1 - math.floor(math.log10(size)), 0) if size else 0


def significant(value: float, digits: int, signed: bool = False) -> str:
    """For a quantity on any scale. Digits before the point are never dropped."""
    if needs_exponent(value):
        return f"{value:{'+' if signed else ''}.{digits - 1}e}".replace("-", "−")
    return fixed(value, places_of_digits(value, digits), signed=signed)


def percent(share: float, places: int = 1) -> str:
    return fixed(100 * share, places, ends=(0, 100)) + "%"


def level(confidence: float) -> str:
    """0.95 as 95%."""
    return exact(round(100 * confidence, 10)) + "%"


def p_value(p: float) -> str:
    """Three places, and more where rounding would put a p onto 0.05."""
    return "<0.001" if p < 0.001 else fixed(p, 3, ends=(0.05,))


def count_text(count: float, total: float) -> str:
    """A number of cases, or a sum of their weights with as many places as its total needs."""
    if isinstance(count, int):
        return f"{count:,}"
    return fixed(count, max(3 - math.floor(math.log10(total * (1 + 1e-9))), 0) if total > 0 else 0, ends=(0,))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 12, quote: bool = True, last: str = "and") -> str:
    """Up to `most` names, joined as in a sentence."""
    names = list(names)
    shown = [f'"{name if len(name) <= 80 else name[:80] + "…"}"' if quote else name for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def label_key(text: str) -> str:
    """The same for all spellings of one label, which may differ in letter case, spaces or the form of a number."""
    key = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split())
    if re.fullmatch(r"[+-]?\d{1,18}(\.\d{1,9}|,\d{1,2})?", key):
        return format(Decimal(key.replace(",", ".")).normalize() + 0, "f")
    return key


def shortened(text: str, most: int) -> str:
    """The end of a name is often what tells it from the next, so the middle gives way."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def printable(text: str) -> str:
    """Without the control characters that XML forbids."""
    return re.sub("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)


def typed_number(typed: str) -> float:
    """One number as someone types it: 0.5, 0,5, 50% or −3."""
    text = typed.strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}\s*%?", text):
        either, other = text.replace(",", ""), text.replace(",", ".")
        raise CutlineError(f'"{typed}" could be {either} or {other}. Type one of those.')
    try:
        value = float(Decimal(text.removesuffix("%").replace(",", ".")).scaleb(-2 if text.endswith("%") else 0))
    except (ArithmeticError, ValueError):
        value = math.nan
    if math.isnan(value):
        raise CutlineError(f'"{typed}" is not a number.')
    return value


def typed_cuts(text: str) -> tuple[float, ...]:
    """In order. Spaces or semicolons part them; commas alone do only where they cannot be part of a number."""
    words = [word for word in re.split(r",?\s+|;|,$", text.strip()) if word]
    if len(words) != 1 or "," not in words[0] or re.fullmatch(r"[-−]?0,\d+", words[0]):
        return tuple(sorted(set(map(typed_number, words))))
    cuts = tuple(map(typed_number, words[0].split(",")))
    may_be_one = re.fullmatch(r"[-−]?(\d+,\d+|\d{1,3}(,\d{3})+(\.\d+)?)", words[0])
    if may_be_one or list(cuts) != sorted(set(cuts)):
        raise CutlineError(f'"{words[0]}" could be one cut or several. Leave out the commas, as in 2.5; 40; 1000.')
    return cuts


def as_spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will show, not run as a formula."""
    could_run = text.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if could_run and not re.fullmatch(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?", text) else text


def parse_prevalence(typed: str) -> float:
    """From "5%", "0.05" or "1 in 100,000"."""
    if odds := re.fullmatch(r"\s*(\d+)\s*(?:in|per|/)\s*(\d{1,3}(?:[ ,.']\d{3})+|\d+)\s*", typed):
        return int(odds[1]) / max(int(re.sub(r"\D", "", odds[2])), 1)
    return typed_number(typed)


def prevalence_text(prevalence: float) -> str:
    one_in = round(1 / prevalence) if prevalence else 1
    is_neater = (prevalence < 0.01 or len(exact(prevalence)) > 8) and 1 / one_in == prevalence
    return f"1 in {one_in:,}" if is_neater else level(prevalence)
