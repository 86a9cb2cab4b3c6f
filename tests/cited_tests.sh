#!/bin/sh
# Every test that docs/guarantees.md names must exist. A name is a sentence: five words or more.
set -eu
cd "$(dirname "$0")/.."
# shellcheck disable=SC2016 # Markdown's backticks
names=$(grep -oE '`[a-z0-9]+(_[a-z0-9]+){4,}`' docs/guarantees.md | tr -d '`' | grep -v '^allot_')
status=0
for name in $names; do
    grep -rqw "$name" tests || { echo "there is no test $name" && status=1; }
done
exit $status
