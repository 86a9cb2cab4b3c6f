#include "schema/source.h"

#include "base/text_file.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

enum {
    SHOWN_EITHER_SIDE = 100
};

static const char *first_byte(const schema_source *source)
{
    return source->text + byte_order_mark_bytes(source->text, source->bytes);
}

static bool starts_character(char byte)
{
    return ((unsigned char)byte & 0xC0U) != 0x80U;
}

unsigned source_line_of(const schema_source *source, const char *at)
{
    unsigned line = 1;
    for (const char *byte = source->text; byte < at; byte++) {
        line += *byte == '\n' || (*byte == '\r' && byte[1] != '\n') ? 1U : 0U;
    }
    return line;
}

/// Prints the line with a caret under `at`. Tabs are repeated, so that it lines up at any width.
static void show_line(FILE *out, const char *line, const char *at)
{
    const char *const start = at - line > SHOWN_EITHER_SIDE ? at - SHOWN_EITHER_SIDE : line;
    const size_t rest = strcspn(at, "\r\n");
    fputs("    ", out);
    for (const char *byte = start; byte < at + rest && byte - at < SHOWN_EITHER_SIDE; byte++) {
        fputc(*byte != '\t' && iscntrl((unsigned char)*byte) ? '?' : *byte, out);
    }
    fputs("\n    ", out);
    for (const char *byte = start; byte < at; byte++) {
        if (starts_character(*byte)) {
            fputc(*byte == '\t' ? '\t' : ' ', out);
        }
    }
    fputs("^\n", out);
}

bool source_fail(schema_source *source, const char *at, const char *format, ...)
{
    if (source->has_failed) {
        return false;
    }
    source->has_failed = true;
    const char *line = at;
    fprintf(source->errors, "%s:", source->path);
    if (at != NULL) {
        unsigned column = 1;
        for (; line > first_byte(source) && line[-1] != '\n' && line[-1] != '\r'; line--) {
            column += starts_character(line[-1]) ? 1U : 0U;
        }
        fprintf(source->errors, "%u:%u:", source_line_of(source, at), column);
    }
    fputs(" error: ", source->errors);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(source->errors, format, arguments);
    va_end(arguments);
    fputs(at == NULL ? "; rename the file\n" : "\n", source->errors);
    if (at != NULL) {
        show_line(source->errors, line, at);
    }
    return false;
}

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

size_t source_space_bytes(const char *at)
{
    if (isspace((unsigned char)*at)) {
        return 1;
    }
    return strncmp(at, "\xC2\xA0", 2) == 0 ? 2U : 0U;
}

/// For text that reaches the generated code, where another encoding would give other bytes.
static void require_utf8(schema_source *source, const char *start, const char *end)
{
    iconv_t decoder = iconv_open("UTF-8", "UTF-8");
    char *from = (char *)(uintptr_t)start; // NOLINT(performance-no-int-to-ptr): iconv lacks const.
    for (size_t left = (size_t)(end - start); left != 0 && !source->has_failed;) {
        char copy[256];
        char *to = copy;
        size_t room = sizeof copy;
        if (iconv(decoder, &from, &left, &to, &room) == (size_t)-1 && errno != E2BIG) {
            source_fail(source, from, "this is not UTF-8; save the schema as UTF-8");
        }
    }
    iconv_close(decoder);
}

/// Skips space and comments, and notes in `next` where its `///` lines start.
static const char *skip_space(schema_source *source, const char *at, token *next)
{
    bool starts_line = at == first_byte(source);
    for (;;) {
        if (source_space_bytes(at) != 0) {
            starts_line = starts_line || *at == '\n' || *at == '\r';
            at += source_space_bytes(at);
        } else if (strncmp(at, "//", 2) == 0) {
            const bool documents = starts_line && at[2] == '/' && at[3] != '/';
            if (!documents || next->comment == NULL) {
                next->comment = documents ? at : NULL;
            }
            const char *const start = at;
            at += strcspn(at, "\r\n");
            if (documents) {
                require_utf8(source, start, at);
            }
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *const end = strstr(at + 2, "*/");
            if (end == NULL) {
                source_fail(source, at, "this comment never ends");
                return at;
            }
            next->comment = NULL;
            at = end + 2;
        } else {
            return at;
        }
    }
}

static const char *end_of_string(schema_source *source, const char *start)
{
    const char *at = start + 1;
    for (; *at != '"'; at++) {
        at += *at == '\\' ? 1 : 0;
        if (*at == '\0' || *at == '\n' || *at == '\r') {
            source_fail(source, start, "this string does not end on its line");
            return at;
        }
    }
    return at + 1;
}

static const char *end_of_number(const char *at)
{
    for (at++; is_in_name(*at) || *at == '.' ||
               ((*at == '-' || *at == '+') && tolower((unsigned char)at[-1]) == 'e');) {
        at++;
    }
    return at;
}

static token token_from(schema_source *source, const char *at)
{
    token next = {.kind = TOKEN_SYMBOL};
    next.start = at = skip_space(source, at, &next);
    const char *end = at + 1;
    if (isdigit((unsigned char)*at) || (*at == '.' && isdigit((unsigned char)at[1]))) {
        next.kind = TOKEN_NUMBER;
        end = end_of_number(at);
    } else if (is_in_name(*at)) {
        next.kind = TOKEN_NAME;
        while (is_in_name(*end)) {
            end++;
        }
    } else if (*at == '"') {
        next.kind = TOKEN_STRING;
        end = end_of_string(source, at);
        require_utf8(source, at, end);
    } else if (*at != '\0' && strchr("{}()[]<>;,.=-", *at) == NULL) {
        source_fail(source, at, "this character may stand only in a comment or a string");
    }
    if (*at == '\0' || source->has_failed) {
        return (token){.kind = TOKEN_END, .start = at};
    }
    next.length = (int)(end - at);
    return next;
}

token source_first_token(schema_source *source)
{
    const char *const nul = memchr(source->text, '\0', source->bytes);
    if (nul != NULL) {
        source_fail(source, nul, "a schema has no NUL bytes; if this is UTF-16, save it as UTF-8");
    }
    return token_from(source, first_byte(source));
}

token source_token_after(schema_source *source, token before)
{
    return token_from(source, before.start + before.length);
}

bool token_is(token self, const char *text)
{
    return strlen(text) == (size_t)self.length && memcmp(self.start, text, strlen(text)) == 0;
}
