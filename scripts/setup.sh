#!/bin/sh
# One step of the Makefile's set-up. Each installs only what is absent.
# Usage: setup.sh product | libraries | tools | browser
set -eu
cd "$(dirname "$0")/.."
python="${PYTHON:-python3}"

has() { command -v "$1" >/dev/null; }
loads() { .venv/bin/python -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "$1" 2>/dev/null; }
pip_install() { .venv/bin/python -m pip install -q --prefer-binary -c constraints.txt "$@"; }

apt_install() {
    sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    # One source that cannot be reached need not stop an install from the others.
    $sudo apt-get update -qq || true
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

product() {
    "$python" -c 'import sys; sys.version_info >= (3, 11) or sys.exit(
        "pcareport needs Python 3.11 or later. Name one: make PYTHON=python3.12 demo")'
    # Debian ships Python without the module that makes environments.
    "$python" -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
    [ -x .venv/bin/pip ] || "$python" -m venv .venv
    pip_install 'pip>=25.1'
    pip_install -e '.[all]'
}

libraries() {
    if has apt-get; then
        loads libpangoft2-1.0.so.0 || apt_install libpango-1.0-0 libpangoft2-1.0-0
        loads libharfbuzz-subset.so.0 || apt_install libharfbuzz-subset0 ||
            echo "Without HarfBuzz's subsetter, a PDF that uses a system font is slower."
    elif has brew && ! .venv/bin/python -c 'import weasyprint' >/dev/null 2>&1; then
        brew install pango
    fi
}

tools() { pip_install --group dev; }

browser() {
    if has apt-get && ! has chromium && ! has chromium-browser && ! has google-chrome; then
        apt_install chromium || echo "Without Chromium, the tests of the HTML's scripts are skipped."
    fi
}

"$1"
