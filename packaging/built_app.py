"""What the checks of the stand-alone builds share."""

import shutil
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from launch import ROOT
from main_job import AUC, COLUMNS, TABLE, Command, check, text_of_pdf


def newest(pattern: str) -> Path:
    if not (found := list((ROOT / "dist").glob(pattern))):
        sys.exit(f"There is no dist/{pattern} to check. See docs/install.md for making it.")
    return max(found, key=lambda path: path.stat().st_mtime)


def unpacked(archive: Path, folder: Path) -> Path:
    shutil.unpack_archive(archive, folder, filter=None if archive.suffix == ".zip" else "tar")
    app = folder / "Cutline"
    size = sum(path.lstat().st_size for path in app.rglob("*") if not path.is_dir())
    print(f"size: {archive.stat().st_size / 1e6:.0f} MB packed, {size / 1e6:.0f} MB unpacked")
    check({"LGPL-3.0.txt", "Python", "Qt"} < {path.name for path in (app / "licences").iterdir()}, "the licences")
    return app


def check_what_was_left_in(cutline: Command) -> None:
    """Features whose libraries load late, and which a build could therefore lack unnoticed."""
    rows = np.arange(len(TABLE))
    grouped = TABLE.assign(site=np.minimum(rows // 283, 2), sex=rows % 2, person=rows // 2)
    grouped.to_feather(cutline.folder / "groups.feather")
    groups = "--group", "site", "--group", "sex", "--id", "person"
    cutline("report", "groups.feather", *COLUMNS, *groups, "-o", "groups.pdf")
    check(f"{AUC:.3f}" in text_of_pdf(cutline.folder / "groups.pdf"), "a report on subgroups that share people")
    for ending, start in {
        "svg": b"<?xml",
        "eps": b"%!PS-Adobe",
        "pdf": b"%PDF",
        "png": b"\x89PNG",
        "tiff": b"II",
    }.items():
        cutline("figure", "roc", "study.csv", *COLUMNS, "-o", figure := f"roc.{ending}")
        check((cutline.folder / figure).read_bytes().startswith(start), f"a figure as {ending}")
    with Image.open(cutline.folder / "roc.tiff") as picture:
        check(picture.info["compression"] == "tiff_lzw" and np.ptp(np.asarray(picture)), "the TIFF is compressed")
