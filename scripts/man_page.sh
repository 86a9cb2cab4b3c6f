#!/bin/sh
# usage: man_page.sh ALLOT OUTPUT
# Writes the man page from what the command's --help prints, so that the two cannot differ.
set -eu
allot=$1

# Help has usage lines, prose, terms indented by two with their text in a column, and examples.
help_as_roff() {
    help=$("$allot" "$@" --help)
    printf '%s\n' "$help" | sed -e 's/\\/\\e/g' -e "s/'/\\\\(aq/g" | awk '
        function put(text) {
            sub(/^ +/, "", text)
            sub(/ +$/, "", text)
            gsub(/-/, "\\-", text)
            while (sub(/`/, "\\fB", text)) sub(/`/, "\\fR", text)
            print "\\&" text
        }
        function end_paragraph() {
            if (part == "example") print ".EE\n.RE"
            part = ""
        }
        /^$/ { end_paragraph(); next }
        /^Usage: / { part = "usage"; sub(/^Usage:/, "") }
        part == "usage" { print ".HP\n.B"; put($0); next }
        /^Examples?:$/ { part = "example"; print ".PP"; put($0); print ".RS\n.EX"; next }
        part == "example" { put($0); next }
        /^  [^ ]/ {
            part = "terms"
            # A term that nearly fills its column is followed by one space, or by nothing.
            if (match($0, /[^ ]  +/)) column = RSTART + RLENGTH
            end = substr($0, column - 1, 1) == " " ? column : length + 1
            print ".TP\n.B"
            put(substr($0, 1, end - 1))
            $0 = substr($0, end)
            if ($0 == "") next
            $0 = "   " $0
        }
        part == "terms" && /^   / {
            # A line with two columns of its own is one of the values that the term takes.
            is_value = match($0, /[^ ]  +/)
            if (is_value) $0 = "`" substr($0, 1, RSTART) "` " substr($0, RSTART + RLENGTH)
            sub(/^` +/, "`")
            put($0)
            if (is_value) print ".br"
            next
        }
        part != "prose" { part = "prose"; print ".PP" }
        { put($0) }
        END { end_paragraph() }'
}

commands=$("$allot" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')
{
    cat <<END
.TH ALLOT 1 "" "$("$allot" --version)"
.nr HY 0
.nh
.ad l
.SH NAME
allot \- show how a heap behaves on a 32-bit target
.SH SYNOPSIS
END
    help_as_roff
    echo '.SH COMMANDS'
    for command in $commands; do
        echo ".SS allot $command"
        help_as_roff "$command"
    done
    cat <<'END'
.SH FILES
Under the prefix of the installation, such as /usr:
.TP
.I share/allot
The library and its adapters as single files, and \fIallot\-gdb.py\fR for gdb.
.TP
.I share/doc/allot
The manual, from \fIREADME.md\fR.
END
} >"$2.draft"
mv "$2.draft" "$2"
