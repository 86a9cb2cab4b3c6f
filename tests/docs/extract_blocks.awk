# Writes each C, C++ and schema block of some Markdown pages to blocks/PAGE_LINE.c, .cpp or .schema.
# Fails on code that would escape that: in a block of an unknown language, or in none.
function refuse(why) {
    print FILENAME ":" FNR ": " why
    status = 1
}

BEGIN {
    extension["c"] = "c"
    extension["cpp"] = "cpp"
    extension["c schema"] = "schema"
    other_languages = "^(cmake|console|diff|json|ld|make|sh|text)$"
}

/^ *(```|~~~)/ && is_inside {
    if (block != "") close(block)
    is_inside = 0
    block = language = ""
    next
}

/^ *(```|~~~)/ {
    is_inside = 1
    language = $0
    gsub(/^[ `~]+|[ \r]+$/, "", language)
    if (language in extension) {
        block = FILENAME
        gsub(/.*\/|\.md$/, "", block)
        gsub(/-/, "_", block)
        block = "blocks/" block "_" FNR "." extension[language]
        if (language != "c schema") print "#line " FNR + 1 " \"" FILENAME "\"" >block
    } else if (language != "" && language !~ other_languages) {
        refuse("unknown language " language)
    }
    next
}

block != "" { print >block }

# What a command prints may quote C.
is_inside && language == "" && /^\$ / { language = "console" }

language == "" && (is_inside || /^    /) && /^ *(#include|[A-Za-z_].*\); *(\/\/.*)?$)/ {
    refuse("this looks like C, so put it in a ```c block")
}

END { exit status }
