/// Building and writing JSON. Each function takes NULL for a value that memory ran out for, and
/// fails.
#ifndef ALLOT_TOOL_REPORT_JSON_H
#define ALLOT_TOOL_REPORT_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/// Gives `value` to `object`, or on failure releases it.
static inline bool set(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static inline bool set_count(json_t *object, const char *key, uint64_t count)
{
    return set(object, key, json_integer((json_int_t)count));
}

static inline json_t *count_or_null(bool is_known, uint64_t count)
{
    return is_known ? json_integer((json_int_t)count) : json_null();
}

/// Gives `value` to the array at `key`, or on failure releases it.
static inline bool append(json_t *object, const char *key, json_t *value)
{
    return json_array_append_new(json_object_get(object, key), value) == 0;
}

/// `value` if it is complete. Otherwise releases it, and gives NULL.
static inline json_t *if_complete(json_t *value, bool is_complete)
{
    if (!is_complete) {
        json_decref(value);
    }
    return is_complete ? value : NULL;
}

/// Writes and releases `root`. A write error is no failure here: it is left in `out`, for ferror.
static inline bool write_json(FILE *out, json_t *root)
{
    const bool dumped = json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(4)) == 0;
    json_decref(root);
    if (dumped) {
        fputc('\n', out);
    }
    return dumped || ferror(out);
}

#endif
