#!/usr/bin/env bash
# Installs the real AI CLIs into .cache/hosts, for `make test-hosts`. Nothing here runs them.
set -euo pipefail
cache=$(cd "$(dirname "$0")/../.." && pwd)/.cache/hosts
mkdir -p "$cache"

if [ ! -e "$cache/tools/ready" ]; then
    command -v micromamba >/dev/null || { echo "make test-hosts needs micromamba on PATH." >&2; exit 1; }
    micromamba create -q -y -p "$cache/tools" --override-channels -c conda-forge nodejs=22 ripgrep bubblewrap
    touch "$cache/tools/ready"
fi
export PATH=$cache/tools/bin:$PATH
arch=$(node -p process.arch)

install() { # HOST PACKAGE@VERSION PROGRAM
    local folder=$cache/$1
    if [ "$(cat "$folder/ready" 2>/dev/null)" != "$2" ]; then
        echo "Installing $2"
        mkdir -p "$folder/bin"
        npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error "$2" >/dev/null
        test -x "$folder/node_modules/$3"
        ln -sf "../node_modules/$3" "$folder/bin/$1"
        echo "$2" >"$folder/ready"
    fi
}

# Install scripts are off, so claude and opencode are linked straight to their binaries.
install claude @anthropic-ai/claude-code@2.1.358 "@anthropic-ai/claude-code-linux-$arch/claude"
install codex @openai/codex@0.177.3 .bin/codex
install gemini @google/gemini-cli@0.72.0 .bin/gemini
install copilot @github/copilot@1.0.102 .bin/copilot
install opencode opencode-ai@1.19.5 "opencode-linux-$arch/bin/opencode"
install pi @earendil-works/pi-coding-agent@1.10.0 .bin/pi
