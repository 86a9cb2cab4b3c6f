#!/bin/sh
# usage: includes.sh
# Fails unless includes point one way: from a directory to itself, or to an earlier line below.
set -eu

layers='
include/allot ports
src/base
src/guard
src/allocator
src/arena src/bitmap src/heap src/list src/pool
src/banks src/slab
src/collector src/counted src/local src/store src/trace
adapters/system
adapters/cxx adapters/freertos adapters/libc adapters/preload adapters/record adapters/store adapters/wrap
tool/base
tool/elf tool/schema tool/trace
tool/dump tool/engine tool/record tool/wcet
tool/bound tool/lab tool/plan
tool/compare
tool/report
tool/html
tool
'

# Benchmarks, tests and examples may include anything, and nothing includes them.
git ls-files -co --exclude-standard '*.c' '*.h' '*.cpp' '*.hpp' | LAYERS=$layers awk '
    function directory(path) { sub(/\/[^\/]*$/, "", path); return path }
    function fail(message) { print message; failed = 1 }

    # The file that `name` means in `path`, or "" for one from outside the project.
    function resolve(path, name,    roots, count, i) {
        count = split(directory(path) "/ " (path ~ /^tool/ ? "tool/ " : "") "include/ src/", roots, " ")
        for (i = 1; i <= count; i++) if ((roots[i] name) in files) return roots[i] name
        return name in files ? name : ""
    }

    function check(path,    from, line, text, parts, to) {
        from = directory(path)
        if (!(from in layer)) return fail(path ": " from " has no layer in scripts/includes.sh")
        for (line = 1; (getline text <path) > 0; line++) {
            if (text !~ /^# *include *["<]/) continue
            split(text, parts, /["<>]/)
            to = directory(resolve(path, parts[2]))
            if (to != "" && to != from && !(to in layer && layer[to] < layer[from]))
                fail(path ":" line ": " from " may not include from " to)
        }
        close(path)
    }

    { files[$0] }
    END {
        count = split(ENVIRON["LAYERS"], lines, "\n")
        for (i = 1; i <= count; i++)
            for (j = split(lines[i], names, " "); j > 0; j--) layer[names[j]] = i
        for (path in files) if (path !~ /^(bench|examples|tests)\//) check(path)
        exit failed
    }'
