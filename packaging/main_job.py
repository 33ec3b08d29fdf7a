"""What every kind of installation must do without a window, checked against scikit-learn."""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

import docx
import pandas as pd
import pypdfium2
import pyreadstat
from sklearn.metrics import roc_auc_score

from cutline_resources import samples

SAMPLE = pd.read_csv(samples()[0].path)
ILL = SAMPLE["diagnosis"] == "Malignant"
TABLE = pd.DataFrame({"outcome": ILL.astype(int), "score": SAMPLE["Shape"]})
AUC = float(roc_auc_score(TABLE["outcome"], TABLE["score"]))
COLUMNS = "--truth", "outcome", "--score", "score"


def check(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def write_tables(folder: Path) -> list[Path]:
    TABLE.to_csv(folder / "study.csv", index=False)
    TABLE.assign(site="Besançon, Orléans, Nîmes").to_csv(folder / "legacy.csv", sep=";", decimal=",", encoding="cp1252")
    TABLE.to_excel(folder / "study.xlsx", index=False)
    TABLE.to_parquet(folder / "study.parquet")
    pyreadstat.write_sav(TABLE, folder / "study.sav")
    return [*folder.glob("study.*"), folder / "legacy.csv"]


def text_of_pdf(path: Path) -> str:
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path.read_bytes()))


def wine_for(program: Path) -> list[str]:
    return ["wine"] if program.suffix == ".exe" and sys.platform != "win32" else []


class Command:
    def __init__(self, program: Path, folder: Path, environment: Mapping[str, str]) -> None:
        self.program, self.folder, self.environment = program, folder, environment
        self._wine = wine_for(program)

    def line(self, *arguments: str | Path) -> list[str | Path]:
        return [*self._wine, self.program, *arguments]

    def path_to(self, name: str) -> str:
        """As the program spells it."""
        return str(PureWindowsPath("Z:", self.folder, name) if self._wine else self.folder / name)

    def run(self, *arguments: str | Path) -> "subprocess.CompletedProcess[bytes]":
        line, own = self.line(*arguments), self.environment
        return subprocess.run(line, cwd=self.folder, env=own, input=b"", capture_output=True, timeout=300)

    def __call__(self, *arguments: str | Path) -> str:
        done = self.run(*arguments)
        if done.returncode or done.stderr:
            raise SystemExit(f"FAILED: cutline {arguments} ended with {done.returncode}\n{done.stderr.decode()}")
        return done.stdout.decode()

    def results(self, *arguments: str | Path) -> list[dict[str, Any]]:
        return list(json.loads(self("evaluate", *arguments, "--format", "json"))["results"])


def _as_typed(name: str, value: str | int | list[str]) -> list[str]:
    """An option of a sample, for the command line. Classes go into one option, and each model has its own."""
    flag = f"--{name.replace('_', '-')}"
    if not isinstance(value, list):
        return [f"{flag}={value}"]
    if name.startswith("class_"):
        return [f"{flag}={','.join(value)}"]
    return [f"{flag}={one}" for one in value]


def check_main_job(cutline: Command) -> None:
    for path in write_tables(cutline.folder):
        (auc,) = [result["value"] for result in cutline.results(path, *COLUMNS) if result["metric"] == "roc_auc"]
        check(abs(auc - AUC) < 1e-12, f"the AUC of {path.name}")
    cutline("report", "study.csv", *COLUMNS, "-o", "report.pdf")
    check(f"{AUC:.3f}" in text_of_pdf(cutline.folder / "report.pdf"), "the PDF report")
    cutline("report", "study.csv", *COLUMNS, "-o", "report.docx")
    tables = docx.Document(str(cutline.folder / "report.docx")).tables
    check(any(f"{AUC:.3f}" in cell.text for t in tables for row in t.rows for cell in row.cells), "the Word report")
    for sample in samples():
        options = [word for name, value in sample.options.items() for word in _as_typed(name, value)]
        cutline("report", sample.path, *options, "--resamples", "200", "-o", "sample.pdf")
        check(sample.file in text_of_pdf(cutline.folder / "sample.pdf"), f"a report on {sample.file}")
