"""The columns dialog sets any encoding for any format that has one."""

import pandas as pd
import pyreadstat
import pytest

from support.driver import choose, dialog_of, find, texts

TABLE = pd.DataFrame({"outcome": ["QQQQQ", "Good"] * 5, "score": [0.9, 0.2] * 5})
WRITERS = {
    "csv": lambda path: TABLE.to_csv(path, index=False),
    "json": lambda path: TABLE.to_json(path, orient="records"),
    "dta": lambda path: pyreadstat.write_dta(TABLE, path, version=13),
    # These three hold UTF-8 as far as they tell, so they do not open at first.
    "new.dta": lambda path: pyreadstat.write_dta(TABLE, path),
    "sav": lambda path: pyreadstat.write_sav(TABLE, path),
    "xpt": lambda path: pyreadstat.write_xport(TABLE, path),
}


@pytest.mark.parametrize(("encoding", "entry"), [("cp1251", "Cyrillic"), ("cp866", "cp866")])
@pytest.mark.parametrize("suffix", WRITERS)
def test_an_encoding_is_chosen_in_the_dialog(qtbot, window, tmp_path, suffix, encoding, entry):
    WRITERS[suffix](path := tmp_path / f"t.{suffix}")
    path.write_bytes(path.read_bytes().replace(b"QQQQQ", "Болен".encode(encoding)))
    window.session.opener.open_paths([path])
    qtbot.waitUntil(lambda: dialog_of(window, "columns_dialog") is not None)
    dialog = dialog_of(window, "columns_dialog")
    for chosen in ("UTF-8", entry):  # the first fails, and must leave a way back
        qtbot.waitUntil(lambda: dialog.work.busy_seconds is None)
        choose(find(dialog, "encoding"), chosen)
    qtbot.waitUntil(lambda: dialog.work.busy_seconds is None)
    assert texts(find(dialog, "preview"))[0][1] == "Болен"
    assert find(dialog, "encoding").currentText().startswith(entry)
