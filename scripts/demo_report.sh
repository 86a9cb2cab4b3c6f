#!/bin/sh
# usage: demo_report.sh ALLOT FILE
# Writes the page for a firmware's trace on a heap_4 that fails with memory to spare.
set -eu

allot=$(realpath "${1:?usage: demo_report.sh ALLOT FILE}")
page=$(realpath -m "${2:?usage: demo_report.sh ALLOT FILE}")
cd "$(dirname "$0")/.."

set -- replay traces/freertos-gateway.trace --allocator heap_4 --heap 72K --html "$page"
printf '\n\n5. Why does heap_4 fail with memory to spare? The answer as a page\n\n$ allot %s\n' "$*"
"$allot" "$@" || [ $? -eq 1 ] || exit 2
printf '\nOpen %s in a browser.\n' "$page"
