#!/bin/sh
# usage: model.sh [FAULT]...
# Searches every state of pending.pml. With faults, succeeds only if Spin catches each of them.
set -eu
model=$(cd "$(dirname "$0")" && pwd)/pending.pml
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

search() {
    spin -a "-DFAULT=$1" "$model" >/dev/null
    cc -w -DSAFETY -DNOFAIR -o pan pan.c
    timeout 60 ./pan -n -w20 >report || true
}

if [ $# = 0 ]; then
    search 0
    cat report
    grep -q 'errors: 0' report && ! grep -qi 'not completed\|too small' report
    exit
fi
for fault in "$@"; do
    search "$fault"
    grep -m1 'pan:.*assertion violated' report || { echo "FAILED: $fault was missed" && exit 1; }
done
