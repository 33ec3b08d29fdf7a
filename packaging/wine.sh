#!/usr/bin/env bash
# Tests, builds and checks Cutline for Windows on Debian, under Wine.
#
#   packaging/wine.sh                    all of the steps
#   packaging/wine.sh STEP ...           setup, test, build, check, or installer (which makes and checks it)
#   packaging/wine.sh test OPTION ...    what follows `test` goes to pytest
#   packaging/wine.sh python OPTION ...  the Windows Python, with this checkout installed
#
# It needs micromamba and the Debian packages below. Wine and its Python are kept in ~/.cache/cutline-wine.
# The archive and the installer go to dist.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD work=${XDG_CACHE_HOME:-$HOME/.cache}/cutline-wine
packages=(wine wine64 gcc-mingw-w64-x86-64-win32 nsis xvfb xauth openbox xdotool fonts-liberation)
system=$work/prefix/drive_c/windows/system32
export WINEPREFIX=$work/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# No Mono, no Gecko, and no entries in this machine's own menu.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=;ucrtbase,mscms=n,b"

# There are two Pythons, dev and build, so that nothing of the tests gets into the app.
install() {
    .venv/bin/python -m uv pip install --quiet --target "$work/$1/Lib/site-packages" \
        --python-platform x86_64-pc-windows-msvc --python-version 3.11 "${@:2}"
}

python() { # Wine gives Python no valid handle on a file, so its output goes through a pipe
    install "$1" --no-deps --reinstall-package cutline "$root"
    WINEPATH="Z:$work/$1;Z:$work/$1/Library/bin" wine "$work/$1/python.exe" "${@:2}" </dev/null 2>&1 | cat
}

stand_in() { # for a library that Windows has and Wine 8 lacks, from C on the standard input. It is never shipped.
    x86_64-w64-mingw32-gcc -shared -o "$system/$1.dll" -x c -
}

returning_nothing() { printf 'void *%s(void) { return 0; }\n' "$@"; }

setup() {
    if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
        as_root=$([ "$(id -u)" = 0 ] || echo sudo)
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
    fi
    [ -x .venv/bin/pytest ] || python3 packaging/launch.py test --version # .venv has uv, and what the check needs
    wanted=$({ cat packaging/requirements-{dev,build}.txt; declare -f setup; } | sha256sum)
    if [ "$(cat "$work/installed" 2>/dev/null)" = "$wanted" ]; then return; fi

    mkdir -p "$work"
    rm -rf "${work:?}"/{installed,dev,build,prefix}
    for kind in dev build; do
        micromamba create -y -q -p "$work/$kind" -c conda-forge --override-channels --platform win-64 python=3.11
        rm -rf "${work:?}/$kind/lib" # it would shadow Lib
        install $kind -r packaging/requirements-$kind.txt
    done
    env -u DISPLAY wine winecfg -v win10 2>&1 | cat
    wineserver --wait
    cp --remove-destination "$work/dev/ucrtbase.dll" "$system" # Wine's own lacks functions that NumPy calls
    cp /usr/share/fonts/truetype/{dejavu/DejaVuSans,liberation/LiberationSans-}*.ttf "$system/../Fonts"
    stand_in bcryptprimitives <<<'char SystemFunction036(void *, unsigned long);
        int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }'
    qt=$work/dev/Lib/site-packages/PySide6/Qt6Core.dll
    mapfile -t of_icu < <(x86_64-w64-mingw32-objdump -p "$qt" | grep -oiE '\bucnv_\w+')
    returning_nothing "${of_icu[@]}" | stand_in icuuc
    returning_nothing OpenColorProfileW CloseColorProfile GetColorProfileFromHandle WcsCreateIccProfile | stand_in mscms
    echo "$wanted" >"$work/installed"
}

check() ( # in a Windows of its own, where nothing is installed or remembered
    export WINEPREFIX=$work/$1
    rm -rf "$WINEPREFIX"
    cp -a "$work/prefix" "$WINEPREFIX"
    trap 'wineserver --kill || true' EXIT # this ends only what runs in that copy
    .venv/bin/python packaging/check_windows.py "$1" </dev/null 2>&1 | cat
)

if [ $# = 0 ]; then
    packaging/wine.sh setup test
    set -- build check installer
fi
while [ $# != 0 ]; do
    step=$1
    shift
    case $step in
    setup) setup ;;
    test) python dev -m pytest "$@"; break ;;
    python) python dev "$@"; break ;;
    build) python build packaging/build.py --as-installed ;;
    installer) .venv/bin/python packaging/build_installer.py; check installer ;;
    check) check archive ;;
    *) sed -n '2,/^set /s/^# \?//p' packaging/wine.sh >&2 && exit 2 ;;
    esac
done
