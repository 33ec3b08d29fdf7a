"""A copied number keeps its value in any locale, and copied text stays text."""

import math
import re
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from cutline.exhibits.sheet import Estimate, Flat, Item, Percentage, Sheet
from cutline.export.spreadsheets import MOST_AS_HTML, clip
from cutline.inference.result import Result
from cutline.metrics.binary import METRICS
from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.statistics.sample import Sample

EXCEL_VALUE = "{urn:schemas-microsoft-com:office:excel}num"


def copied(entry, decimal_mark):
    """The last row, as plain text and as cells of HTML."""
    found = clip(unwatched, Sheet("Table", "", {}, "95% CI", ["Value"], [[entry]]), decimal_mark)
    return found.text.splitlines()[-1].split("\t"), cells_of(found)


def cells_of(found):
    return list(ElementTree.fromstring(re.search("<table.*</table>", found.html)[0])[-1])


def is_text(cell):
    return cell.get("sdval") is None and cell.get("sdnum").endswith("@") and "@" in cell.get("style")


@pytest.mark.parametrize(
    ("printed", "value", "code", "english", "german"),
    [
        ("0.934", 0.934, "0.000", "0.934", "0,934"),
        ("93.4%", 0.934, "0.0%", "93.4%", "93,4%"),
        ("−0.250", -0.25, "0.000", "-0.250", "-0,250"),
        ("+0.031", 0.031, "0.000", "0.031", "0,031"),
        ("1,250", 1250, "0", "1250", "1250"),
        ("12,345.6", 12345.6, "0.0", "12345.6", "12345,6"),
        ("−1.20e−07", -1.2e-7, "0.00E+00", "-1.20e-07", "-1,20e-07"),
    ],
)
def test_a_number_carries_its_value_and_is_written_as_the_locale_does(printed, value, code, english, german):
    for mark, expected in ((".", english), (",", german)):
        (text,), (cell,) = copied(Item(printed, value), mark)
        assert text == cell.text == expected
        assert float(cell.get("sdval")) == float(cell.get(EXCEL_VALUE)) == value
        assert cell.get("style") == f'mso-number-format:"{code}"'
        assert cell.get("sdnum") == "1033;0;@"  # without which LibreOffice ignores sdval


def test_a_bound_and_an_interval_are_text_with_the_same_decimal_mark():
    texts, (bound,) = copied(Item("<0.001", 0.0002), ",")
    assert (texts, is_text(bound)) == (["<0,001"], True)
    subject = SimpleNamespace(sample=Sample(np.zeros(200)))
    result = Result(model="a", metric="roc_auc", value=0.934, low=0.9, high=0.961)
    texts, (_, interval) = copied(Estimate(METRICS["roc_auc"], result, subject, Method()), ",")
    assert (texts, is_text(interval)) == (["0,934", "0,900–0,961"], True)


@pytest.mark.parametrize("mark", ".,")
def test_the_users_text_is_unchanged_and_is_guarded_where_a_spreadsheet_would_alter_it(mark):
    guarded, safe = ["1.250", "0,5", "007", "3-5", "1e5", "5%", "9" * 16, "=1+1"], ["v1.2", "Smith, J.", "120", "-1"]
    for name in guarded + safe:
        (text,), (cell,) = copied(name, mark)
        assert text == (f"'{name}" if name in guarded else name)
        assert (cell.text, is_text(cell)) == (name, True)


@pytest.mark.parametrize("size", [1, MOST_AS_HTML])
def test_a_list_of_cases_follows_the_locale_with_or_without_html(size):
    row = [1234567, -1234.567, 1.5e-9, Percentage(0.125), math.inf, "a.b"]
    found = clip(unwatched, Flat("Cases", list("abcdef"), size, lambda _: [row] * size), ",")
    assert found.text.splitlines()[1:] == ["1234567\t-1234,567\t1,5e-09\t0,125\tinf\ta.b"] * size
    if size == MOST_AS_HTML:
        assert not found.html
    else:
        assert [float(cell.get("sdval")) for cell in cells_of(found)[:4]] == row[:4]
        assert all(map(is_text, cells_of(found)[4:]))
