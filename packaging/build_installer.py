"""Make the Windows installer in `dist` from the Windows build: python packaging/build_installer.py

It needs NSIS, on Windows or on Linux.
"""

import shutil
import subprocess
import sys
import tomllib

from launch import ROOT

WORK = ROOT / "build" / "windows"
APP = WORK / "app" / "Cutline"


def main() -> None:
    if not APP.exists():
        sys.exit("There is no Windows build. Make one with python packaging/build.py, or packaging/wine.sh build.")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    output = ROOT / "dist" / f"Cutline-{version}-windows-setup.exe"
    size = sum(path.stat().st_size for path in APP.rglob("*")) // 1024
    defined = {"APP": APP, "ICON": WORK / "icon.ico", "OUTPUT": output, "VERSION": version, "KILOBYTES": size}
    makensis = shutil.which("makensis") or shutil.which("makensis", path=r"C:\Program Files (x86)\NSIS")
    if not makensis:
        sys.exit("The installer is made by NSIS, which is not installed.")
    options = [f"-D{name}={value}" for name, value in defined.items()]
    subprocess.run([makensis, "-V2", "-WX", *options, ROOT / "packaging" / "windows" / "installer.nsi"], check=True)
    print(output)


if __name__ == "__main__":
    main()
