#!/bin/sh
# Make .venv with everything for development, and install Pango where it is absent.
set -eu
cd "$(dirname "$0")/.."
python="${PYTHON:-python3}"

apt_install() {
    sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

"$python" -c 'import sys; sys.version_info >= (3, 11) or sys.exit(
    "pcareport needs Python 3.11 or later. Name one: make PYTHON=python3.12 demo")'
# Debian ships Python without the module that makes environments.
"$python" -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
[ -x .venv/bin/pip ] || "$python" -m venv .venv
.venv/bin/python -m pip install -q 'pip>=25.1'
.venv/bin/python -m pip install -q -c constraints.txt -e '.[all]' --group dev

if ! .venv/bin/python -c 'import weasyprint' >/dev/null 2>&1; then
    if command -v apt-get >/dev/null; then
        apt_install libpango-1.0-0 libpangoft2-1.0-0
    elif command -v brew >/dev/null; then
        brew install pango
    fi
fi
