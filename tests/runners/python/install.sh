#!/usr/bin/env bash
# Installs the real Python test runners that the tests beside this script drive.
set -euo pipefail

cache="$(cd "$(dirname "$0")/../../.." && pwd)/.cache/runners/python"
mkdir -p "$cache"

new="pytest>=9 pytest-xdist pytest-rerunfailures coverage django pyfakefs uv tox"
old="pytest==6.0.2 pytest-xdist==2.1.0 pytest-subtests==0.3.2 flaky"

is_installed() {
    [ "$(cat "$cache/$1/installed" 2>/dev/null)" = "$2" ] && "$cache/$1/bin/python" -c "" 2>/dev/null
}

install_packages() {
    # shellcheck disable=SC2086
    "$cache/$1/bin/python" -m pip install --quiet --disable-pip-version-check $2
    echo "$2" >"$cache/$1/installed"
}

if ! is_installed new "$new"; then
    rm -rf "$cache/new"
    # Debian's python3 cannot make a virtual environment without a further package.
    python3 -m venv "$cache/new" || {
        rm -rf "$cache/new"
        micromamba create --quiet --yes --prefix "$cache/new" --override-channels --channel conda-forge python=3.12 pip
    }
    install_packages new "$new"
fi

if ! is_installed old "$old"; then
    rm -rf "$cache/old"
    micromamba create --quiet --yes --prefix "$cache/old" --override-channels --channel conda-forge python=3.8 pip
    install_packages old "$old"
fi
