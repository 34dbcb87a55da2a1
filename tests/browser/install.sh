#!/usr/bin/env bash
# Installs axe-core into .cache/browser, for `make test-browser`. Chromium comes from the system's packages.
set -euo pipefail
cache=$(cd "$(dirname "$0")/../.." && pwd)/.cache/browser
package=axe-core@4.14.1

command -v chromium >/dev/null || { echo "make test-browser needs chromium on PATH." >&2; exit 1; }
if [ "$(cat "$cache/ready" 2>/dev/null)" != "$package" ]; then
    command -v npm >/dev/null || { echo "make test-browser needs npm on PATH." >&2; exit 1; }
    echo "Installing $package"
    mkdir -p "$cache"
    npm install --prefix "$cache" --ignore-scripts --no-audit --no-fund --loglevel=error "$package" >/dev/null
    test -f "$cache/node_modules/axe-core/axe.min.js"
    echo "$package" >"$cache/ready"
fi
