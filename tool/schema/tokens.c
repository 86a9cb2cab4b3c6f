#include "schema/parser.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

token parser_take(parser *self)
{
    const token taken = self->next;
    self->taken_end = taken.start + taken.length;
    self->next = source_token_after(self->source, taken);
    return taken;
}

bool parser_accept(parser *self, const char *text)
{
    const bool is_there = token_is(self->next, text);
    if (is_there) {
        parser_take(self);
    }
    return is_there;
}

bool parser_miss(parser *self, const char *wanted)
{
    if (self->next.kind == TOKEN_END) {
        return source_fail(self->source, self->taken_end, "expected %s before the end of the file",
                           wanted);
    }
    if (self->next.kind == TOKEN_STRING) {
        return source_fail(self->source, self->next.start, "expected %s, not a string", wanted);
    }
    return source_fail(self->source, self->next.start, "expected %s, not '%.*s'", wanted,
                       self->next.length < SCHEMA_MAX_NAME ? self->next.length : SCHEMA_MAX_NAME,
                       self->next.start);
}

bool parser_expect(parser *self, const char *text)
{
    return parser_accept(self, text) ||
           source_fail(self->source, self->taken_end, "expected '%s' here", text);
}

bool parser_name(parser *self, const char *wanted, char name[SCHEMA_MAX_NAME + 1])
{
    if (self->next.kind != TOKEN_NAME) {
        return parser_miss(self, wanted);
    }
    if (self->next.length > SCHEMA_MAX_NAME) {
        return source_fail(self->source, self->next.start, "a name has at most %d characters",
                           SCHEMA_MAX_NAME);
    }
    const token taken = parser_take(self);
    snprintf(name, SCHEMA_MAX_NAME + 1, "%.*s", taken.length, taken.start);
    return true;
}

bool parser_integer(parser *self, uint64_t least, uint64_t most, uint64_t *value)
{
    const token number = self->next;
    if (number.kind != TOKEN_NUMBER) {
        return parser_miss(self, "a whole number");
    }
    if (number.start[0] == '0' && strspn(number.start, "0123456789") > 1) {
        return source_fail(self->source, number.start,
                           "a leading zero would mean octal in C; leave it out");
    }
    char *end = NULL;
    errno = 0;
    *value = strtoull(number.start, &end, 0);
    if (end != number.start + number.length) {
        return parser_miss(self, "a whole number");
    }
    if (errno != 0 || *value < least || *value > most) {
        return source_fail(self->source, number.start,
                           "this number must be from %" PRIu64 " to %" PRIu64, least, most);
    }
    parser_take(self);
    return true;
}

bool parser_has_room(parser *self, token at, unsigned count, unsigned most, const char *what)
{
    return count < most ||
           source_fail(self->source, at.start, "there may be at most %u %s", most, what);
}

bool parser_path(parser *self, char path[ALLOT_SNAPSHOT_NAME_BYTES])
{
    const char *const start = self->next.start;
    size_t length = 0;
    do {
        char name[SCHEMA_MAX_NAME + 1];
        char element[sizeof "[4294967295]"] = "";
        uint64_t place = 0;
        if (!parser_name(self, "a field's name", name)) {
            return false;
        }
        if (parser_accept(self, "[")) {
            if (!parser_integer(self, 0, UINT16_MAX, &place) || !parser_expect(self, "]")) {
                return false;
            }
            snprintf(element, sizeof element, "[%u]", (unsigned)place);
        }
        length += (size_t)snprintf(path + length, ALLOT_SNAPSHOT_NAME_BYTES - length, "%s%s%s",
                                   length == 0 ? "" : ".", name, element);
        if (length >= ALLOT_SNAPSHOT_NAME_BYTES) {
            return source_fail(self->source, start, "this path is too long");
        }
    } while (parser_accept(self, "."));
    return true;
}
