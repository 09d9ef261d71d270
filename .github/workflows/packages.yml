name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # The app needs a system at least as new as the one that built it.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Build
        run: python packaging/build.py
      - name: Set up the smoke test
        run: python packaging/bootstrap.py tools

      - name: Install the .deb and try it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb ./dist/*.deb
          xvfb-run .venv/bin/python -m checks.smoke /usr/bin/tagripple

      - name: Run the installer and try the app
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item dist/*-setup.exe).FullName /S
          $app = "$env:LOCALAPPDATA\Programs\Tagripple"
          .venv\Scripts\python -m checks.smoke --window "$app\tagripple-window.exe" "$app\tagripple.exe"

      - name: Copy the app from the .dmg and try it
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/*.dmg
          ditto "$RUNNER_TEMP/image/Tagripple.app" /Applications/Tagripple.app
          .venv/bin/python -m checks.smoke /Applications/Tagripple.app/Contents/MacOS/tagripple
          codesign --verify --deep --strict /Applications/Tagripple.app

      - uses: actions/upload-artifact@v5
        with:
          name: tagripple-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
          compression-level: 0
          if-no-files-found: error
