/// Splits a line of text into fields, and reads numbers from them.
#ifndef ALLOT_TOOL_TRACE_FIELD_H
#define ALLOT_TOOL_TRACE_FIELD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

/// Without its quotes. Empty between two commas, and at the end of the line.
typedef struct field {
    const char *text;
    size_t length;
} field;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char lower_case(char letter)
{
    return (char)(letter | ('a' - 'A'));
}

static inline bool is_letter(char c)
{
    return lower_case(c) >= 'a' && lower_case(c) <= 'z';
}

static inline bool is_delimiter(char c)
{
    return c == ',' || c == ';';
}

static inline bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static inline const char *skip_spaces(const char *text)
{
    while (*text == ' ') {
        text++;
    }
    return text;
}

/// A spreadsheet puts quotes around a comment that has a comma in it.
static inline bool at_line_end(const char *text)
{
    return text[0] == '\0' || text[0] == '#' || (text[0] == '"' && text[1] == '#');
}

/// Takes the field at `*next`, and moves that to the start of the one after. Spaces run together
/// but delimiters do not, or `f,,36` would free block 36.
static inline field field_take(const char **next)
{
    const char *start = *next;
    if (at_line_end(start)) {
        return (field){start, 0};
    }
    const char *end = start;
    while (*end != ' ' && *end != '\0' && *end != '#' && !is_delimiter(*end)) {
        end++;
    }
    const char *after = skip_spaces(end);
    *next = is_delimiter(*after) ? skip_spaces(after + 1) : after;

    const size_t length = (size_t)(end - start);
    const bool quoted = is_quote(*start) && length >= 2 && end[-1] == *start;
    return quoted ? (field){start + 1, length - 2} : (field){start, length};
}

/// Passes over empty fields. The result is empty only at the end of the line.
static inline field field_take_filled(const char **next)
{
    field f = {*next, 0};
    while (f.length == 0 && !at_line_end(*next)) {
        f = field_take(next);
    }
    return f;
}

/// In either case.
static inline bool field_is(field f, const char *word)
{
    return f.length == strlen(word) && strncasecmp(f.text, word, f.length) == 0;
}

static inline bool field_is_hex(field f)
{
    return f.length > 2 && f.text[0] == '0' && lower_case(f.text[1]) == 'x';
}

/// 16 for anything that is no digit.
static inline unsigned digit_value(char c)
{
    if (is_digit(c)) {
        return (unsigned)(c - '0');
    }
    const char letter = lower_case(c);
    return letter >= 'a' && letter <= 'f' ? (unsigned)(letter - 'a') + 10 : 16;
}

/// NULL, or what is wrong with the number. Not strtoull, which also takes signs and spaces, and
/// reads a leading zero as octal.
static inline const char *field_to_number(field f, uint64_t *number)
{
    const unsigned base = field_is_hex(f) ? 16 : 10;
    uint64_t value = 0;
    for (size_t i = base == 16 ? 2 : 0; i < f.length; i++) {
        const unsigned digit = digit_value(f.text[i]);
        if (digit >= base) {
            const bool negative = f.text[0] == '-' && f.length > 1 && is_digit(f.text[1]);
            return negative ? "is negative" : "is not a whole number, in decimal or 0x hex";
        }
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value)) {
            return "does not fit in 64 bits";
        }
    }
    *number = value;
    return f.length == 0 ? "is missing" : NULL;
}

#endif
