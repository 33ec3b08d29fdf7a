name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  platform:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, python: .venv/bin/python, check: check_build.py }
          - { os: windows-latest, python: .venv/Scripts/python, check: check_windows.py archive }
          - { os: macos-latest, python: .venv/bin/python, check: check_build.py }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system's libraries and a screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          xargs sudo apt-get install -y -qq xvfb openbox xdotool <packaging/debian-packages.txt
      - run: python packaging/launch.py test --numprocesses auto --dist worksteal
      - run: ${{ matrix.python }} packaging/check_package.py wheel
      - run: ${{ matrix.python }} packaging/check_package.py git
      - run: python packaging/build.py
      - name: Make and check the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          python packaging/build_installer.py
          ${{ matrix.python }} packaging/check_windows.py installer
      - run: ${{ matrix.python }} packaging/${{ matrix.check }}
      - uses: actions/upload-artifact@v4
        with:
          name: Cutline-${{ runner.os }}
          path: dist/Cutline-*
