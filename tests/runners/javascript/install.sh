#!/usr/bin/env bash
# Installs the JavaScript runners that the tests in this folder drive. It needs node 20, npm and micromamba.
set -euo pipefail

cache="$(cd "$(dirname "$0")/../../.." && pwd)/.cache/runners/javascript"
export npm_config_update_notifier=false npm_config_fund=false npm_config_audit=false
export TURBO_TELEMETRY_DISABLED=1 TURBO_NO_UPDATE_NOTIFIER=1 DO_NOT_TRACK=1

# install FOLDER PACKAGE...
install() {
    local folder="$cache/$1"
    shift
    if [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ]; then
        return
    fi
    rm -rf "$folder"
    mkdir -p "$folder"
    echo '{"private": true}' >"$folder/package.json"
    (cd "$folder" && npm install --no-package-lock --loglevel=error "$@")
    echo "$*" >"$folder/installed"
}

install older vitest@3 vite@6 jest@29 mocha@10
install newer vitest@4 vite@7 jest@30 mocha@11
install tools pnpm@10 turbo@2 yarn@1

if [ ! -x "$cache/node24/bin/node" ]; then
    micromamba create --yes --quiet --prefix "$cache/node24" --channel conda-forge nodejs=24
fi
# These need a newer node than 20.
PATH="$cache/node24/bin:$PATH" install newest vitest@5 vite@7
