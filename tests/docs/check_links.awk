# usage: awk -f check_links.awk PAGE...
# Fails on a link to a file that does not exist, or to a heading that is in none of the pages.
function normalised(path) {
    while (sub(/[^\/.][^\/]*\/\.\.\//, "", path)) {}
    return path
}

# As GitHub makes it.
function anchor_of(heading) {
    sub(/^#+ +/, "", heading)
    gsub(/[^A-Za-z0-9_ -]/, "", heading)
    gsub(/ /, "-", heading)
    return tolower(heading)
}

function exists(path) {
    gsub(/'/, "'\\''", path)
    return system("test -e '" path "'") == 0
}

/^ *(```|~~~)/ { is_code = !is_code }
is_code { next }

/^#+ / { is_anchor[FILENAME "#" anchor_of($0)] = 1 }

{
    directory = FILENAME
    sub(/[^\/]*$/, "", directory)
    for (rest = $0; match(rest, /\]\([^):]+\)/); rest = substr(rest, RSTART + RLENGTH)) {
        link = substr(rest, RSTART + 2, RLENGTH - 3)
        place[++links] = FILENAME ":" FNR
        target[links] = link ~ /^#/ ? FILENAME link : normalised(directory link)
    }
}

END {
    for (i = 1; i <= links; i++) {
        if (target[i] ~ /#/ ? !(target[i] in is_anchor) : !exists(target[i])) {
            print place[i] ": there is no " target[i]
            status = 1
        }
    }
    exit status
}
