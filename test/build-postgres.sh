#!/bin/bash
# Builds Debian's PostgreSQL source with assertions, and installs it in the given directory.
set -euo pipefail

mkdir -p "$1/source/lists/partial"
prefix=$(realpath "$1")
cd "$prefix/source"

# The machine's own mirrors, with their sources, and without changing its settings.
# shellcheck disable=SC2016 # apt expands these.
apt-get indextargets --format 'deb-src $(REPO_URI) $(CODENAME) main' 'Origin: Debian' |
  sort -u >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
  -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
"${apt[@]}" update
"${apt[@]}" source --download-only postgresql-15
tar --extract --strip-components=1 --file postgresql-15_*.orig.tar.bz2

./configure --quiet --prefix="$prefix" --enable-cassert --with-icu --without-readline CFLAGS=-O1
# It must not take this for a part of the make that called it.
env -u MAKELEVEL -u MAKEFLAGS make --silent --jobs="$(nproc)" install
