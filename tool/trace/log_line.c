#include "trace/log_line.h"

#include "trace/syntax.h"

#include <stdlib.h>

static bool is_separator(char c)
{
    return c == ' ' || is_delimiter(c);
}

static bool is_printable(char c)
{
    return c >= ' ' && c <= '~';
}

/// Whether the character at `at`, in a token that starts at `start`, is the last of a prefix.
static bool ends_prefix(const char *start, const char *at)
{
    switch (*at) {
    case ':':
    case '>':
    case ']':
    case ')':
    case '|':
    case '$':
        return true;
    case '.':
        return at > start && at[-1] == '.' && at[1] != '.';
    default:
        // Noise on the wire, unless it is a letter of a word in UTF-8.
        return !is_printable(*start) && is_printable(at[1]);
    }
}

/// Takes account of the token at `start`, and returns its end.
static const char *pass_token(log_place *place, const char *start)
{
    const char *end = start;
    bool has_digit = false;
    for (; *end != '\0' && !is_separator(*end); end++) {
        if (ends_prefix(start, end)) {
            const bool is_label = is_letter(*start) && end[0] == ':' && end[1] == ' ';
            place->label = (field){start, is_label ? (size_t)(end - start) : 0};
            place->word.length = 0;
            return end + 1;
        }
        has_digit |= is_digit(*end);
    }
    if (is_letter(*start) && !has_digit) {
        place->word = (field){start, (size_t)(end - start)};
    } else if (place->word.length == 0) {
        place->word = place->label;
    }
    return end;
}

bool log_place_advance(log_place *place)
{
    const bool is_first = place->text == NULL;
    const char *text = is_first ? place->line : pass_token(place, place->text);
    while (is_separator(*text) || (is_quote(text[0]) && text[1] == text[0])) {
        text += is_separator(*text) ? 1 : 2;
    }
    place->text = text;
    place->has_prefix = !is_first;
    // "task #2" starts no comment.
    return !at_line_end(text) || (!is_first && text[0] == '#' && is_digit(text[1]));
}

static bool is_number(field f)
{
    uint64_t number = 0;
    return field_to_number(f, &number) == NULL;
}

static bool starts_as_number(field f)
{
    return f.length > 0 && (is_digit(f.text[0]) || (!is_letter(f.text[0]) && is_digit(f.text[1]) &&
                                                    f.text[0] != '(' && f.text[0] != '['));
}

static bool starts_as_word(field f)
{
    return f.length >= 2 && is_letter(f.text[0]) && is_letter(f.text[1]) &&
           memchr(f.text, '=', f.length) == NULL;
}

/// The first fields of what may be an event.
typedef struct opening {
    field kind;
    field id;
    field size;
    field more;
} opening;

/// `a` is also a word: "a task started", "a 5 second delay", "a 32-bit timer".
static bool resembles_alloc(opening o)
{
    if (field_is_hex(o.id)) {
        return true;
    }
    if (starts_as_number(o.id)) {
        return !starts_as_word(o.size) || (is_number(o.id) && !starts_as_word(o.more));
    }
    return starts_as_number(o.size) && !starts_as_word(o.more);
}

/// `x 1 8`, `malloc 1 8`, `a1 8` or `f0x20`. Not "free 1024", nor a dump's "r0 0x20" or "A0 512".
static bool resembles_misspelt_event(opening o)
{
    const char *kind = o.kind.text;
    if (o.more.length != 0 || o.kind.length == 0 || !is_letter(kind[0])) {
        return false;
    }
    const field glued = {kind + 1, o.kind.length - 1};
    if (is_event_letter((field){kind, 1}) && is_number(glued)) {
        return field_is_hex(glued) || (kind[0] == 'f' && o.id.length == 0) ||
               (kind[0] == 'a' && is_number(o.id) && !field_is_hex(o.id) && o.size.length == 0);
    }
    return is_number(o.id) && is_number(o.size) &&
           (o.kind.length == 1 || field_is(o.kind, "alloc") || field_is(o.kind, "malloc") ||
            field_is(o.kind, "calloc") || field_is(o.kind, "realloc"));
}

bool log_resembles_event(const char *text, bool has_prefix)
{
    opening o;
    o.kind = field_take(&text);
    o.id = field_take_filled(&text);
    o.size = field_take_filled(&text);
    o.more = field_take_filled(&text);
    if (!is_event_letter(o.kind)) {
        return resembles_misspelt_event(o);
    }
    const char letter = lower_case(o.kind.text[0]);
    if (o.id.length == 0) {
        return !has_prefix || letter == o.kind.text[0]; // Not "mode: A".
    }
    if (letter == 'a') {
        return resembles_alloc(o);
    }
    const field after = letter == 'f' ? o.size : o.more;
    return starts_as_number(o.id) || (o.id.text[0] != '=' && !starts_as_word(after) &&
                                      (letter == 'f' ? after.length == 0 || !starts_as_number(after)
                                                     : starts_as_number(o.size)));
}

uint64_t log_dropped_messages(const char *line)
{
    const char *end = strstr(line, " messages dropped ---");
    if (end == NULL) {
        return 0;
    }
    const char *start = end;
    while (start > line && is_digit(start[-1])) {
        start--;
    }
    return strtoull(start, NULL, 10);
}

bool log_is_boot_banner(const char *line)
{
    return strstr(line, "*** Booting ") != NULL ||
           (strstr(line, "rst:0x") != NULL && strstr(line, "boot:0x") != NULL);
}
