#include "schema/emitter.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum {
    COLUMNS = 100
};

/// The length of the part of `line` to write before a break, or all of it.
static size_t find_break(const char *line, size_t room)
{
    size_t best = strlen(line);
    const size_t whole = best;
    for (const char *comma = line; whole > room && (comma = strstr(comma, ", ")) != NULL; comma++) {
        const size_t length = (size_t)(comma - line) + 1;
        if (length > room && best != whole) {
            break;
        }
        best = length;
    }
    return best;
}

static void finish_line(emitter *self)
{
    const char *rest = self->line;
    self->line[self->line_length] = '\0';
    self->line_length = 0;
    const int indent = (int)strspn(rest, " ") + 4;
    // A comment or a directive ends with its line.
    const bool is_breakable = strchr("/#", rest[indent - 4]) == NULL && strchr(rest, '\\') == NULL;
    for (size_t room = is_breakable ? COLUMNS : SIZE_MAX;; room = COLUMNS - (size_t)indent) {
        const size_t length = find_break(rest, room);
        fprintf(self->out, "%.*s\n", (int)length, rest);
        if (rest[length] == '\0') {
            return;
        }
        fprintf(self->out, "%*s", indent, "");
        rest += length + 1;
    }
}

static void put(emitter *self, char byte)
{
    if (byte == '\n') {
        finish_line(self);
    } else if (self->line_length + 1 < sizeof self->line) {
        self->line[self->line_length++] = byte;
    } else {
        source_fail(self->names.source, self->names.source->text, "the names are too long");
    }
}

void emit(emitter *self, const char *pattern)
{
    size_t name_start = SIZE_MAX;
    for (const char *at = pattern; *at != '\0'; at++) {
        if (*at == '$') {
            for (const char *byte = self->values[*++at - 'A']; *byte != '\0'; byte++) {
                put(self, *byte);
            }
        } else if (*at != '`') {
            put(self, *at);
        } else if (name_start == SIZE_MAX) {
            name_start = self->line_length;
        } else {
            self->line[self->line_length] = '\0';
            names_claim(&self->names, &self->line[name_start], NAME_GLOBAL, self->origin);
            name_start = SIZE_MAX;
        }
    }
}

__attribute__((format(printf, 3, 0))) static void extend(emitter *self, char variable,
                                                         const char *format, va_list arguments)
{
    char *const value = self->values[variable - 'A'];
    const size_t room = EMITTER_VALUE_BYTES - strlen(value);
    if ((size_t)vsnprintf(value + strlen(value), room, format, arguments) >= room) {
        source_fail(self->names.source, self->names.source->text, "the names are too long");
    }
}

void emitter_set(emitter *self, char variable, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    self->values[variable - 'A'][0] = '\0';
    extend(self, variable, format, arguments);
    va_end(arguments);
}

void emitter_add(emitter *self, char variable, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    extend(self, variable, format, arguments);
    va_end(arguments);
}

/// Whether the UTF-8 at `at` changes the direction of text, which compilers warn of.
static bool turns_text(const char *at)
{
    return (strncmp(at, "\xE2\x80", 2) == 0 && (unsigned char)at[2] - 0xAAU <= 4U) ||
           (strncmp(at, "\xE2\x81", 2) == 0 && (unsigned char)at[2] - 0xA6U <= 3U);
}

void emit_comment(emitter *self, const char *indent, const char *comment)
{
    for (const char *at = comment; at != NULL && strncmp(at, "///", 3) == 0;) {
        const char *const line_end = at + strcspn(at, "\r\n");
        const char *end = line_end;
        while (end[-1] == ' ' || iscntrl((unsigned char)end[-1])) {
            end--;
        }
        fputs(indent, self->out);
        for (; at < end; at++) {
            const bool is_hidden = turns_text(at);
            fputc(is_hidden || iscntrl((unsigned char)*at) ? ' ' : *at, self->out);
            at += is_hidden ? 2 : 0;
        }
        // A backslash at the end, or the trigraph for one, would draw the next line in.
        const bool could_join =
            end[-1] == '\\' || strncmp(end - 3, "?\?/", 3) == 0 || turns_text(end - 3);
        fputs(could_join ? " .\n" : "\n", self->out);
        for (at = line_end; source_space_bytes(at) != 0;) {
            at += source_space_bytes(at);
        }
    }
}

void emitter_choose_type(emitter *self, const schema_type *type)
{
    self->origin = type->origin.start;
    emitter_set(self, 'C', "%s", type->name);
    emitter_set(self, 'N', "%u", type->number);
}

void emitter_choose_member(emitter *self, const schema_member *member)
{
    char schema_name[SCHEMA_MAX_NAME + 1];
    snprintf(schema_name, sizeof schema_name, "%.*s", SCHEMA_MAX_NAME, self->values['S' - 'A']);
    if (member->c_type == NULL) {
        emitter_set(self, 'T', "%s_bytes%u", schema_name, member->limit);
        emitter_set(self, 'Z', "sizeof(%s_bytes%u)", schema_name, member->limit);
    } else {
        emitter_set(self, 'T', "%s", member->c_type);
        emitter_set(self, 'Z', "sizeof(%s)", member->c_type);
    }
    emitter_set(self, 'D', "%s", "");
    if (member->count != 0) {
        emitter_add(self, 'D', "[%u]", member->count);
    }
    if (!member->is_struct && member->kind == ALLOT_FIELD_STRING) {
        emitter_add(self, 'D', "[%u]", member->limit + 1U);
        emitter_set(self, 'Z', "%u", member->limit + 1U);
    }
}
