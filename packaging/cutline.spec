# What goes into the stand-alone build. packaging/build.py runs it.
import os
import plistlib
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports, resolve_library_path
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from cutline_gui.screen import LIBRARIES

VERSION, ICON = version("cutline"), os.environ["CUTLINE_ICON"]
UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("Network", "Test", "DBus", "UiTools", "Xml", "PrintSupport", "Qml", "Quick")),
    *(f"pyqtgraph.{name}" for name in ("opengl", "examples", "jupyter", "console", "flowchart", "canvas")),
    *(f"pyarrow.{name}" for name in ("flight", "_flight", "substrait", "_substrait", "gandiva", "cuda", "tests")),
    *(f"pyarrow._{name}" for name in ("s3fs", "gcsfs", "azurefs", "hdfs", "orc")),
    *(f"scipy.{name}" for name in ("stats", "optimize", "integrate", "interpolate", "signal", "spatial", "ndimage")),
    *("scipy.fft", "scipy.io", "scipy.cluster", "scipy.constants", "PIL._avif", "PIL._webp", "PIL._imagingcms"),
    *("tkinter", "setuptools", "pip", "readline", "curses", "sqlite3", "lib2to3", "pydoc_data", "pandas.tests"),
    *("lxml.objectify", "PIL.ImageTk", "PIL.ImageQt"),
    *("scipy.special.cython_special", "scipy.special._test_internal", "pyarrow._pyarrow_cpp_tests"),
]
UNUSED_FILES = re.compile(
    r"Qt/translations/|PySide6/translations/|/(egldeviceintegrations|generic|tls|networkinformation|xcbglintegrations)/"
    r"|wayland-graphics-integration|q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|gtk3|direct2d)|opengl32sw"
    r"|imageformats/(lib)?q(?!svg)|pyarrow/(include|includes|src|tests)/|pyarrow/.*\.(pyx|pxd|pxi)$|_flight\."
    r"|mpl-data/(sample_data|images)/|direct_url\.json$|pyarrow/.*\.(lib|cc|h)$|/plugins/styles/|/peegee/"
    r"|lxml/(html|isoschematron)/"
    r"|(?i:(^|/)(ucrtbase|api-ms-win-.*|icuuc|mscms|bcryptprimitives)\.dll$)"  # part of Windows 10
)

datas = collect_data_files("cutline_resources")
for name in ("cutline", "numpy", "scipy", "pandas"):  # the report gives their versions
    datas += copy_metadata(name)
# PyInstaller leaves the graphics libraries to the system, where a user without rights could not add them.
of_the_system = [*LIBRARIES, "libGLX.so.0", "libGLdispatch.so.0", "libxcb.so.1"] if sys.platform == "linux" else []
if lacking := [name for name in of_the_system if not resolve_library_path(name)]:
    raise SystemExit(f"The build carries {', '.join(lacking)}, so this machine needs them too.")

found = Analysis(
    ["entry.py"],
    binaries=[(resolve_library_path(name), ".") for name in of_the_system],
    datas=datas + collect_data_files("chardet"),
    hiddenimports=[*collect_submodules("chardet"), *collect_submodules("pyreadstat"), "cutline.run"],
    excludes=UNUSED_MODULES,
    noarchive=True,  # as files, the modules pack smaller, and the two programs of Windows share them
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "PS", "SVG"]}},
)


def in_use(entries):
    return [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]


def needs(source):
    return [Path(wanted).name.lower() for wanted, _ in get_imports(source)]


def without_orphans(binaries):
    """Leave out the shared libraries that only the unused files needed."""

    def is_library(name):
        is_named_so = re.match(r"(?i)(?!(lib)?python)(lib(?!.*cpython).*\.so|.*\.dll$)", Path(name).name)
        return is_named_so and "/plugins/" not in Path(name).as_posix()

    by_name = {Path(name).name.lower(): source for name, source, _ in binaries}
    needed = set()
    waiting = [name.lower() for name in of_the_system]
    waiting += [wanted for name, source, _ in binaries if not is_library(name) for wanted in needs(source)]
    while waiting:
        if (name := waiting.pop()) in by_name and name not in needed:
            needed.add(name)
            waiting += needs(by_name[name])
    return [entry for entry in binaries if not is_library(entry[0]) or Path(entry[0]).name.lower() in needed]


def stripped(name, source, kind):
    """Without its debugging symbols. Qt stays as it is, and so does what auditwheel has patched, which strip breaks."""
    is_patched = any(re.search(r"-[0-9a-f]{8}\.so", one) for one in (name, *needs(source)))
    if is_patched or re.match("PySide6|shiboken6", name):
        return name, source, kind
    (copy := Path(workpath, "stripped", name)).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return name, str(copy), kind


binaries = in_use(found.binaries) if sys.platform == "darwin" else without_orphans(in_use(found.binaries))
kept = {Path(name).as_posix() for name, _, _ in binaries}
datas = [entry for entry in in_use(found.datas) if entry[2] != "SYMLINK" or Path(entry[1]).as_posix() in kept]
if sys.platform == "darwin":
    datas = in_use(found.datas)  # its frameworks are made of links to folders
Path(workpath, "binaries.txt").write_text("\n".join(source for _, source, _ in binaries), "utf-8")
if sys.platform == "linux":
    binaries = [stripped(*entry) for entry in binaries]

code = PYZ(found.pure)


def program(name, **options):
    return EXE(code, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")), 0)
    texts = {"ProductName": "Cutline", "FileDescription": "Cutline", "FileVersion": VERSION, "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    about = [info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])]
    stamp = {"icon": ICON, "version": info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), about)}
    programs = [program("Cutline", console=False, **stamp), program("cutline-console", **stamp)]
else:
    programs = [program("cutline", console=sys.platform != "darwin")]
folder = COLLECT(*programs, binaries, datas, name="Cutline", upx=False)
if sys.platform == "darwin":
    types = plistlib.loads(Path(SPECPATH, "macos", "documents.plist").read_bytes())
    identifier = "app.cutline.Cutline"
    BUNDLE(folder, name="Cutline.app", icon=ICON, version=VERSION, bundle_identifier=identifier, info_plist=types)
