#!/usr/bin/env bash
# Runs a command with a cleared environment, in a network namespace that has only loopback.
set -euo pipefail
as_root=()
((EUID == 0)) || as_root=(--map-root-user)
# shellcheck disable=SC2016
exec unshare --net "${as_root[@]}" env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 \
    sh -c 'ip link set lo up && exec "$@"' offline "$@"
