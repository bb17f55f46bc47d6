#!/bin/bash
# Runs two commands at once, and fails if either does. The second's output follows the first's.
set -uo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT

# Unlike a background job, a part of a pipeline ends on Ctrl-C.
sh -c "$2" >"$log" 2>&1 | sh -c "$1"
status=$?
cat "$log"
exit "$status"
