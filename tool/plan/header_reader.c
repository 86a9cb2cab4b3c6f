#include "plan/header_reader.h"

#include "base/text_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/// A place in the header's text, which ends in a NUL.
typedef struct cursor {
    const char *path;
    const char *text;
    const char *at;
    FILE *errors;
} cursor;

static bool fail(const cursor *place, const char *cause)
{
    unsigned line = 1;
    for (const char *c = place->text; c < place->at; c++) {
        line += *c == '\n';
    }
    fprintf(place->errors, "%s:%u: %s\n", place->path, line, cause);
    return false;
}

/// The length of the backslash and line end at `at`, or 0 if none is there.
static size_t splice_length(const char *at)
{
    const size_t length = at[0] == '\\' ? 1 + strspn(at + 1, " \t\r") : 0;
    return length != 0 && at[length] == '\n' ? length + 1 : 0;
}

/// The length of the space, comment or splice at `at`, or 0 if none is there. A line's end is none.
static size_t gap_length(const char *at)
{
    if (strncmp(at, "/*", 2) == 0) {
        const char *const end = strstr(at + 2, "*/");
        return end == NULL ? strlen(at) : (size_t)(end + 2 - at);
    }
    if (strncmp(at, "//", 2) == 0) {
        size_t length = 2;
        while (at[length] != '\0' && at[length] != '\n') {
            length +=
                at[length] == '\\' && splice_length(at + length) ? splice_length(at + length) : 1;
        }
        return length;
    }
    return *at == '\\' ? splice_length(at) : strspn(at, " \t\r\f\v");
}

static void skip_gaps(cursor *place)
{
    for (size_t length = 0; (length = gap_length(place->at)) != 0;) {
        place->at += length;
    }
}

/// A word, a number or else one character. Empty at the end of a line.
typedef struct token {
    const char *text;
    size_t length;
} token;

static token next_token(cursor *place)
{
    skip_gaps(place);
    token found = {place->at, 0};
    while (isalnum((unsigned char)found.text[found.length]) || found.text[found.length] == '_') {
        found.length++;
    }
    if (found.length == 0 && *found.text != '\0' && *found.text != '\n') {
        found.length = 1;
    }
    place->at += found.length;
    return found;
}

static bool same(token a, token b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static bool take(cursor *place, const char *wanted)
{
    return same(next_token(place), (token){wanted, strlen(wanted)});
}

static bool take_number(cursor *place, uint32_t *value)
{
    const token digits = next_token(place);
    char *end = NULL;
    const unsigned long long number = strtoull(digits.text, &end, 0);
    *value = (uint32_t)number;
    return isdigit((unsigned char)*digits.text) && number <= UINT32_MAX &&
           end + strspn(end, "uUlL") == digits.text + digits.length;
}

/// Reads from after the macro's name to the end of its definition.
static bool read_rows(cursor *place, pool_table *pools)
{
    const bool is_open = take(place, "(");
    const token row_name = next_token(place);
    if (!is_open || !take(place, ")")) {
        return fail(place, "expected `ALLOT_PLAN_TABLE(ROW)`");
    }
    for (token name; (name = next_token(place)).length != 0;) {
        allot_slab_row row;
        if (!same(name, row_name) || !take(place, "(") || !take_number(place, &row.bytes) ||
            !take(place, ",") || !take_number(place, &row.count) || !take(place, ")")) {
            return fail(place, "expected `ROW(BYTES, COUNT)`, with plain numbers");
        }
        if (pools->count == ALLOT_SLAB_MAX_ROWS) {
            return fail(place, "the table has more rows than a slab may: 256");
        }
        pools->rows[pools->count++] = row;
    }
    return pools->count != 0 || fail(place, "the table has no rows");
}

bool plan_header_parse(const char *path, const char *text, FILE *errors, pool_table *pools)
{
    cursor place = {path, text, text + byte_order_mark_bytes(text, strlen(text)), errors};
    pools->count = 0;
    while (*place.at != '\0') {
        if (take(&place, "#") && take(&place, "define") && take(&place, "ALLOT_PLAN_TABLE")) {
            if (pools->count != 0) {
                return fail(&place, "ALLOT_PLAN_TABLE is defined a second time");
            }
            if (!read_rows(&place, pools)) {
                return false;
            }
        }
        while (next_token(&place).length != 0) {
        }
        place.at += *place.at == '\n';
    }
    if (pools->count == 0) {
        fprintf(errors, "%s: this is no header from `allot plan`: it lacks ALLOT_PLAN_TABLE\n",
                path);
    }
    return pools->count != 0;
}

bool plan_header_read(const char *path, pool_table *pools)
{
    text_file file;
    const char *cause = text_file_read(path, &file);
    if (cause == NULL && strlen(file.text) != file.bytes) {
        cause = "this is not text in ASCII or UTF-8";
    }
    if (cause != NULL) {
        fprintf(stderr, "%s: %s\n", path, cause);
    }
    const bool is_read = cause == NULL && plan_header_parse(path, file.text, stderr, pools);
    free(file.text);
    return is_read;
}
