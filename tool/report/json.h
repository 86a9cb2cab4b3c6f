/// Building and writing JSON. Jansson gives NULL for a value that memory ran out for, and each of
/// these ends the program on meeting one.
#ifndef ALLOT_TOOL_REPORT_JSON_H
#define ALLOT_TOOL_REPORT_JSON_H

#include "base/array.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/// Gives `value` to `object`.
static inline void set(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new(object, key, value) != 0) {
        out_of_memory();
    }
}

static inline void set_count(json_t *object, const char *key, uint64_t count)
{
    set(object, key, json_integer((json_int_t)count));
}

/// Gives `value` to the array `list`.
static inline void push(json_t *list, json_t *value)
{
    if (json_array_append_new(list, value) != 0) {
        out_of_memory();
    }
}

/// Gives `value` to the array at `key`.
static inline void append(json_t *object, const char *key, json_t *value)
{
    push(json_object_get(object, key), value);
}

static inline json_t *count_or_null(bool is_known, uint64_t count)
{
    return is_known ? json_integer((json_int_t)count) : json_null();
}

/// Null if `text` is empty.
static inline json_t *text_or_null(const char *text)
{
    return text[0] == '\0' ? json_null() : json_string(text);
}

/// Null if there is no path, or if it is not UTF-8 and so has no form in JSON.
static inline json_t *path_or_null(const char *path)
{
    json_t *const string = json_string(path);
    return string != NULL ? string : json_null();
}

/// Writes and releases `root`. A write error is left in `out`, for ferror.
static inline void write_json(FILE *out, json_t *root)
{
    if (json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(4)) != 0 && !ferror(out)) {
        out_of_memory();
    }
    json_decref(root);
    fputc('\n', out);
}

#endif
