#!/bin/bash
# Usage: run.sh [seconds]
# Runs each of the three C++ fuzzers for so long (default 600), and fails at the first finding.
#
# It needs clang-22 and libclang-rt-22-dev, and llvm-22 for the names in a stack trace. CLANG names
# another compiler. The corpora stay in build/fuzz, so a run goes on from the last.
set -euo pipefail

seconds=${1:-600}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 [seconds]" >&2
  exit 2
fi

cd "$(dirname "$0")/../.."
build=build/fuzz

cmake -S test/fuzz -B "$build" -G Ninja --log-level=WARNING \
  -DCMAKE_CXX_COMPILER="${CLANG:-clang++-22}"
cmake --build "$build"

for fuzzer in replies pages codecs; do
  log=$build/$fuzzer.log
  mkdir -p "$build/corpus/$fuzzer"
  # No input of 4 kB has a reason to allocate 64 MB at once.
  if ! "$build/$fuzzer" -max_total_time="$seconds" -max_len=4096 -len_control=20 \
    -malloc_limit_mb=64 -timeout=10 -artifact_prefix="$build/$fuzzer-" \
    "$build/corpus/$fuzzer" 2>"$log"; then
    grep --text --invert-match --extended-regexp '^#[0-9]|NEW_FUNC|^\[libprotobuf' "$log" >&2
    echo "To repeat the finding, give $build/$fuzzer the file that is named above." >&2
    exit 1
  fi
  echo "$fuzzer: $(grep --text '^Done' "$log")"
done
