/// A schema's text, its tokens, and errors that point into it.
#ifndef ALLOT_TOOL_SCHEMA_SOURCE_H
#define ALLOT_TOOL_SCHEMA_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct schema_source {
    const char *path;
    const char *text; ///< A NUL follows its `bytes`.
    size_t bytes;
    FILE *errors;
    bool has_failed;
} schema_source;

typedef enum token_kind {
    TOKEN_END, ///< Also all that follows an error.
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL,
} token_kind;

typedef struct token {
    token_kind kind;
    const char *start;
    int length;
    const char *comment; ///< The first of the `///` lines that lead up to it, or NULL.
} token;

/// Prints the file, line, column, message and source line, unless an error has been printed
/// already. Without `at`, the error is about the file's name. Returns false.
bool source_fail(schema_source *source, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/// From 1.
unsigned source_line_of(const schema_source *source, const char *at);

/// Of the space at `at`, which may be a no-break one from a web page. 0 for anything else.
size_t source_space_bytes(const char *at);

token source_first_token(schema_source *source);
token source_token_after(schema_source *source, token before);

bool token_is(token self, const char *text);

#endif
