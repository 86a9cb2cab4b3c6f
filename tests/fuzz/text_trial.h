/// One run of a parser of text: its input as a string, and a stream that catches its errors.
#ifndef ALLOT_TESTS_FUZZ_TEXT_TRIAL_H
#define ALLOT_TESTS_FUZZ_TEXT_TRIAL_H

#include "target.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Returns whether `text` is sound. It ends in a NUL, after `bytes` that may hold others.
typedef bool text_parser(const char *text, size_t bytes, FILE *errors);

/// Aborts unless `parse` accepts the input in silence, or refuses it with a message that holds
/// `mark`.
static inline void try_text(const uint8_t *data, size_t size, text_parser *parse, const char *mark)
{
    char *const text = calloc(size + 1, 1);
    char *message = NULL;
    size_t message_bytes = 0;
    FILE *const errors = open_memstream(&message, &message_bytes);
    require(text != NULL && errors != NULL);
    memcpy(text, data, size);
    const bool is_sound = parse(text, size, errors);
    fclose(errors);
    require(is_sound ? message_bytes == 0 : strstr(message, mark) != NULL);
    free(message);
    free(text);
}

#endif
