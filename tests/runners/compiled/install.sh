#!/usr/bin/env bash
# Installs the real go, and cargo where the machine has none, for the tests beside this script.
set -euo pipefail

cache="$(cd "$(dirname "$0")/../../.." && pwd)/.cache/runners"
mkdir -p "$cache"

install() {
    rm -rf "${cache:?}/$1"
    micromamba create --quiet --yes --prefix "$cache/$1" --override-channels --channel conda-forge "$2"
}

"$cache/go/bin/go" version >/dev/null 2>&1 || install go go-nocgo

if ! cargo --version >/dev/null 2>&1 && ! "$cache/rust/bin/cargo" --version >/dev/null 2>&1; then
    install rust rust
fi
