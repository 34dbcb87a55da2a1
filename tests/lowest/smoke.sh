#!/usr/bin/env bash
# Uses every dependency at least once, through the command on PATH.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME=$scratch/home
mkdir -p "$HOME" "$scratch/project/scenarios"
cd "$scratch/project"

echo 'API_TOKEN=made-up-0123456789' >.env
echo '{"hello": "Hello, {name}"}' >en.json
echo '{"hello": "Hallo, {name}"}' >de.json
cat >scenarios/smoke.md <<'MD'
---
tags: [smoke]
---

## Step 1: Print

```bash
echo '{"total": 42, "said": "made-up-0123456789"}'
```

**Assert**: stdout JSON_PATH $.total EQUALS 42

**Assert**: stdout MATCHES "total.+42"
MD

wicked-testing install --path "$HOME/host" >/dev/null
python -c 'import pty, sys; sys.exit(pty.spawn(["wicked-testing", "prove", "--init"]) != 0)' </dev/null
wicked-testing show | grep -F '"said": "[masked]"' >/dev/null
wicked-testing assess localization en.json de.json >/dev/null
wicked-testing report --format html | grep smoke >/dev/null
wicked-testing doctor --path "$HOME/host" | grep '^ok  *plugins: All load'
