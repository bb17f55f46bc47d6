#!/bin/bash
# Installs those of the given Debian packages that are missing.
set -euo pipefail

missing=()
for package in "$@"; do
  if [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]} > 0)) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)

echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null

# Debian starts a server of its own with a new PostgreSQL, and nothing here needs it.
if [[ " ${missing[*]} " == *" postgresql-15 "* ]] && "${as_root[@]}" pg_ctlcluster 15 main status >/dev/null; then
  "${as_root[@]}" pg_ctlcluster 15 main stop
fi
