"""Make the stand-alone app for this platform, as an archive in `dist`: python packaging/build.py

It makes an environment of its own from the pinned versions. With --as-installed it uses the one that runs it, and
keeps the libraries of the last build if they still serve.
"""

import json
import lzma
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from importlib.metadata import distribution, version
from pathlib import Path

import refreshing
from launch import ROOT, fresh_environment

SYSTEM = {"linux": "linux", "win32": "windows", "darwin": "macos"}[sys.platform]
HERE, WORK, DIST = ROOT / "packaging", ROOT / "build" / SYSTEM, ROOT / "dist"
LICENCE_FILE = re.compile(r"(?i)licen[cs]e|copying|notice")


def draw_icon(path: Path) -> None:
    """PyInstaller makes each platform's kind of icon from a PNG. The installer takes an ICO."""
    from PIL import Image
    from PySide6.QtGui import QImageReader

    from cutline_resources import ICON

    reader = QImageReader(str(ICON))
    reader.setScaledSize(reader.size() * 16)
    if not reader.read().save(str(path)):
        raise SystemExit(f"The icon could not be drawn: {reader.errorString()}")
    with Image.open(path) as drawn:
        drawn.save(path.with_suffix(".ico"))


def add_licences(folder: Path, binaries: list[Path]) -> None:
    from cutline_resources import samples

    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(HERE / "licences", folder)
    with (folder / "README.txt").open("a", encoding="utf-8") as notice:
        notice.writelines(f"- {sample.title}: {sample.source}. {sample.licence}\n" for sample in samples())
    texts = {Path("Python", "LICENSE.txt"): _python_licence()}
    pinned = re.findall(r"(?m)^[\w.-]+(?===)", (HERE / "requirements.txt").read_text())
    for name in sorted({*pinned, "pyinstaller"}):
        for file in distribution(name).files or ():
            if LICENCE_FILE.search(file.as_posix()) and file.suffix not in (".py", ".pyc"):
                texts[Path(f"{name}-{version(name)}", *file.parts[1:])] = Path(file.locate())
    for package in _system_packages(binaries):
        texts[Path(package, "copyright")] = Path("/usr/share/doc", package, "copyright")
    for package, licences in _conda_packages(binaries).items():
        texts |= {Path(package, file.relative_to(licences)): file for file in licences.rglob("*") if file.is_file()}
    for place, source in texts.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / place)
    if sys.platform == "linux":
        shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")  # Debian's notices refer to these


def _python_licence() -> Path:
    """It is LICENSE.txt from python.org, and LICENSE_PYTHON.txt from conda on Windows."""
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    return next(file for folder in folders for file in Path(folder).glob("LICENSE*.txt"))


def _conda_packages(binaries: list[Path]) -> dict[str, Path]:
    """Those that libraries were taken from, each with the folder of its licences."""
    base = Path(sys.base_prefix)
    records = (json.loads(path.read_bytes()) for path in base.glob("conda-meta/*.json"))
    return {
        record["name"]: Path(record["extracted_package_dir"], "info", "licenses")
        for record in records
        if {base / file for file in record["files"]} & set(binaries)
    }


def _system_packages(binaries: list[Path]) -> set[str]:
    """The Debian packages that libraries were taken from."""
    system = [path for path in binaries if path.is_relative_to("/lib") or path.is_relative_to("/usr/lib")]
    if sys.platform != "linux" or not system:
        return set()
    patterns = ["*" + str(path.resolve()).removeprefix("/usr") for path in system]
    owners = subprocess.run(["dpkg", "--search", *patterns], check=True, capture_output=True, text=True).stdout
    return {line.split(":")[0] for line in owners.splitlines()}


def add_desktop_files(app: Path) -> None:
    from cutline_resources import ICON

    shutil.copytree(HERE / "linux", app / "share", dirs_exist_ok=True)
    shutil.copyfile(ICON, app / "share" / "cutline.svg")
    (app / "share" / "add-to-menu.sh").rename(app / "add-to-menu.sh")


def archive(app: Path) -> Path:
    name = DIST / f"Cutline-{version('cutline')}-{SYSTEM}-{platform.machine().lower()}"
    DIST.mkdir(exist_ok=True)
    if sys.platform == "win32":  # elsewhere a zip would lose links and the right to run
        return Path(shutil.make_archive(str(name), "zip", app.parent, app.name))
    filters = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2}]  # the first makes machine code pack smaller
    with lzma.open(path := Path(f"{name}.tar.xz"), "wb", filters=filters) as xz, tarfile.open(None, "w", xz) as tar:
        tar.add(app, app.name)
    return path


def run_pyinstaller() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    draw_icon(icon := WORK / "icon.png")
    folders = ["--workpath", str(WORK / "pyinstaller"), "--distpath", str(WORK / "app")]
    command = [
        sys.executable,
        "-m",
        "PyInstaller",
        "--noconfirm",
        "--clean",
        "--log-level=WARN",
        *folders,
        str(HERE / "cutline.spec"),
    ]
    subprocess.run(command, check=True, env=os.environ | {"CUTLINE_ICON": str(icon)})


def freeze() -> None:
    app, record = WORK / "app" / "Cutline", WORK / "needs.txt"
    wanted = refreshing.needs()
    if sys.platform != "darwin" and record.exists() and wanted <= set(record.read_text().splitlines()):
        print("The libraries are those of the last build, so only Cutline's own code is replaced.")
        refreshing.replace_own_code(app / "_internal")
    else:
        record.unlink(missing_ok=True)
        run_pyinstaller()
        record.write_text("\n".join(wanted))
    if sys.platform == "darwin":  # the licences go beside the bundle, whose signature a new file would break
        shutil.rmtree(app)
        app.mkdir()
        app.with_suffix(".app").rename(app / "Cutline.app")
    binaries = (WORK / "pyinstaller" / "cutline" / "binaries.txt").read_text("utf-8").splitlines()
    add_licences(app / "licences", list(map(Path, binaries)))
    if sys.platform == "linux":
        add_desktop_files(app)
    print(archive(app))


def main() -> None:
    if sys.argv[1:] == ["--as-installed"]:
        freeze()
        return
    if sys.argv[1:]:
        sys.exit(__doc__)
    shutil.rmtree(WORK, ignore_errors=True)
    pins = HERE / "requirements-build.txt"
    python = fresh_environment(WORK / "environment", "-r", pins, "--refresh-package", "cutline", ROOT)
    subprocess.run([python, __file__, "--as-installed"], check=True)


if __name__ == "__main__":
    main()
