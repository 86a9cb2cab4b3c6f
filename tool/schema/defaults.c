/// Defaults, turned into C. None of the schema's own text gets through: each value is read, and
/// then written afresh.
#include "schema/parser.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool write_integer(parser *self, const schema_member *member, FILE *out)
{
    const bool is_signed = member->kind == ALLOT_FIELD_SIGNED;
    const bool is_negative = is_signed && parser_accept(self, "-");
    const uint64_t most = UINT64_MAX >> (64U - 8U * member->bytes + (is_signed ? 1U : 0U));
    uint64_t value = 0;
    if (token_is(self->next, "-") && !is_signed) {
        return source_fail(self->source, self->next.start, "'%s' is unsigned", member->name);
    }
    if (!parser_integer(self, 0, is_negative ? most + 1U : most, &value)) {
        return false;
    }
    if (value > most) {
        fprintf(out, "INT%u_MIN", 8U * member->bytes);
    } else {
        fprintf(out, "%s%" PRIu64 "%s", is_negative ? "-" : "", value, is_signed ? "" : "U");
    }
    return true;
}

static bool write_real(parser *self, const schema_member *member, FILE *out)
{
    const bool is_float = member->kind == ALLOT_FIELD_FLOAT;
    const bool is_negative = parser_accept(self, "-");
    const token number = self->next;
    if (number.kind != TOKEN_NUMBER) {
        return parser_miss(self, "a number");
    }
    char *end = NULL;
    errno = 0;
    const double value = is_float ? (double)strtof(number.start, &end) : strtod(number.start, &end);
    const bool is_lost = errno != 0 && (value == 0 || isinf(value));
    if (end + (tolower((unsigned char)*end) == 'f' ? 1 : 0) != number.start + number.length) {
        return parser_miss(self, "a number");
    }
    if (is_lost) {
        return source_fail(self->source, number.start, "a %s cannot hold this", member->c_type);
    }
    char text[32];
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((is_float ? (double)strtof(text, NULL) : strtod(text, NULL)) == value) {
            break;
        }
    }
    fprintf(out, "%s%s%s%s", is_negative ? "-" : "", text, strpbrk(text, ".e") == NULL ? ".0" : "",
            is_float ? "F" : "");
    parser_take(self);
    return true;
}

/// Reads one byte of a string, and moves `*at` past it. Negative for an unknown escape.
static int read_byte(const char **at)
{
    static const char letters[] = "\\\"'nrt";
    static const char meanings[] = "\\\"'\n\r\t";
    const char *const start = *at;
    if (*start != '\\') {
        return (unsigned char)*(*at)++;
    }
    if (start[1] == 'x' && isxdigit((unsigned char)start[2]) && isxdigit((unsigned char)start[3])) {
        const char digits[] = {start[2], start[3], '\0'};
        *at += 4;
        return (int)strtol(digits, NULL, 16);
    }
    const char *const letter = strchr(letters, start[1]);
    *at += 2;
    return letter == NULL ? -1 : meanings[letter - letters];
}

static void write_content(const schema_member *member, const unsigned char *content,
                          unsigned length, FILE *out)
{
    if (member->kind == ALLOT_FIELD_BYTES) {
        fprintf(out, "{%u, {%u", length, length == 0 ? 0U : content[0]);
        for (unsigned i = 1; i < length; i++) {
            fprintf(out, ", %u", content[i]);
        }
        fputs("}}", out);
        return;
    }
    fputc('"', out);
    for (unsigned i = 0; i < length; i++) {
        if (isprint(content[i]) && strchr("\"\\?", content[i]) == NULL) {
            fputc(content[i], out);
        } else {
            fprintf(out, "\\%03o", content[i]);
        }
    }
    fputc('"', out);
}

static bool write_string(parser *self, const schema_member *member, FILE *out)
{
    if (self->next.kind != TOKEN_STRING) {
        return parser_miss(self, "a string in double quotes");
    }
    unsigned char content[SCHEMA_MAX_STRING] = {0};
    unsigned length = 0;
    for (const char *at = self->next.start + 1; *at != '"';) {
        const char *const start = at;
        const int byte = read_byte(&at);
        if (byte < 0) {
            return source_fail(self->source, start,
                               "the escapes are \\\\, \\\", \\', \\n, \\r, \\t and \\xHH");
        }
        if (byte == 0 && member->kind == ALLOT_FIELD_STRING) {
            return source_fail(self->source, start, "only bytes<N> can hold a zero byte");
        }
        if (length == member->limit) {
            return source_fail(self->source, start, "'%s' holds at most %u bytes", member->name,
                               member->limit);
        }
        content[length++] = (unsigned char)byte;
    }
    write_content(member, content, length, out);
    parser_take(self);
    return true;
}

static bool write_enumerator(parser *self, const schema_type *type, FILE *out)
{
    for (unsigned i = 0; i < type->member_count; i++) {
        if (parser_accept(self, type->members[i].name)) {
            fprintf(out, "%s_%s", type->name, type->members[i].name);
            return true;
        }
    }
    char wanted[sizeof "a value of " + SCHEMA_MAX_NAME];
    snprintf(wanted, sizeof wanted, "a value of %s", type->name);
    return parser_miss(self, wanted);
}

static bool write_given(parser *self, const schema_member *member, FILE *out)
{
    if (member->is_struct || member->kind == ALLOT_FIELD_REFERENCE) {
        return source_fail(self->source, self->next.start, "%s",
                           member->is_struct ? "a struct's defaults are given on its own fields"
                                             : "a reference always starts as null");
    }
    if (member->kind == ALLOT_FIELD_UNSIGNED || member->kind == ALLOT_FIELD_SIGNED) {
        return write_integer(self, member, out);
    }
    if (member->kind == ALLOT_FIELD_FLOAT || member->kind == ALLOT_FIELD_DOUBLE) {
        return write_real(self, member, out);
    }
    if (member->kind == ALLOT_FIELD_ENUM) {
        return write_enumerator(self, member->type, out);
    }
    if (member->kind != ALLOT_FIELD_BOOL) {
        return write_string(self, member, out);
    }
    fputs(token_is(self->next, "true") ? "true" : "false", out);
    return parser_accept(self, "true") || parser_accept(self, "false") ||
           parser_miss(self, "true or false");
}

static void write_implied(const schema_member *member, FILE *out)
{
    static const char *const zeros[] = {
        [ALLOT_FIELD_UNSIGNED] = "0",     [ALLOT_FIELD_SIGNED] = "0",
        [ALLOT_FIELD_FLOAT] = "0.0F",     [ALLOT_FIELD_DOUBLE] = "0.0",
        [ALLOT_FIELD_BOOL] = "false",     [ALLOT_FIELD_STRING] = "\"\"",
        [ALLOT_FIELD_BYTES] = "{0, {0}}", [ALLOT_FIELD_REFERENCE] = "{{0, NULL, 0}}",
    };
    if (member->is_struct) {
        fputs(member->type->initializer, out);
    } else if (member->kind == ALLOT_FIELD_ENUM) {
        fprintf(out, "%s_%s", member->type->name, member->type->members[0].name);
    } else {
        fputs(zeros[member->kind], out);
    }
}

static bool write_array(parser *self, const schema_member *member, bool is_given, FILE *out)
{
    unsigned count = 0;
    fputc('{', out);
    if (is_given && !parser_expect(self, "{")) {
        return false;
    }
    for (; is_given && !parser_accept(self, "}"); count++) {
        fputs(count == 0 ? "" : ", ", out);
        if (!parser_has_room(self, self->next, count, member->count, "values in this array") ||
            !write_given(self, member, out) ||
            (!token_is(self->next, "}") && !parser_expect(self, ","))) {
            return false;
        }
    }
    // C fills the rest with zeros, which may not be what an enum or a struct starts as.
    const bool is_zero = !member->is_struct &&
                         (member->kind != ALLOT_FIELD_ENUM || member->type->members[0].value == 0);
    for (; count < (is_zero ? 1U : member->count); count++) {
        fputs(count == 0 ? "" : ", ", out);
        write_implied(member, out);
    }
    fputc('}', out);
    return true;
}

static bool close_text(parser *self, FILE *out)
{
    return (out != NULL && fclose(out) == 0) ||
           source_fail(self->source, self->taken_end, "this computer is out of memory");
}

bool parser_default(parser *self, schema_member *member)
{
    size_t bytes = 0;
    FILE *const out = open_memstream(&member->initializer, &bytes);
    const bool is_given = parser_accept(self, "=");
    bool is_good = out != NULL;
    if (is_good && member->count != 0) {
        is_good = write_array(self, member, is_given, out);
    } else if (is_good && is_given) {
        is_good = write_given(self, member, out);
    } else if (is_good) {
        write_implied(member, out);
    }
    return close_text(self, out) && is_good;
}

bool parser_join_defaults(parser *self, schema_type *type)
{
    size_t bytes = 0;
    FILE *const out = open_memstream(&type->initializer, &bytes);
    for (unsigned i = 0; out != NULL && i < type->member_count; i++) {
        fprintf(out, "%s%s%s", i == 0 ? "{" : ", ", type->members[i].initializer,
                i + 1 == type->member_count ? "}" : "");
    }
    return close_text(self, out);
}
