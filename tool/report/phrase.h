/// A few sentences, built a piece at a time, for the text, the JSON and the page alike.
#ifndef ALLOT_TOOL_REPORT_PHRASE_H
#define ALLOT_TOOL_REPORT_PHRASE_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/// Printable ASCII.
typedef struct phrase {
    char text[1536];
} phrase;

/// Adds to a phrase as printf would. What does not fit is left out.
__attribute__((format(printf, 2, 3))) static inline void say(phrase *words, const char *format, ...)
{
    const size_t length = strlen(words->text);
    va_list values;
    va_start(values, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, values);
    va_end(values);
}

/// A new phrase, likewise.
__attribute__((format(printf, 1, 2))) static inline phrase phrase_of(const char *format, ...)
{
    phrase words;
    va_list values;
    va_start(values, format);
    vsnprintf(words.text, sizeof words.text, format, values);
    va_end(values);
    return words;
}

#endif
