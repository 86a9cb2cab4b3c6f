/// Writes C from templates, in which
///
///     $X      is the variable X, and
///     `name`  is a name that the template defines, which is claimed as it is written.
///
/// A line that would be too long is broken after a comma.
#ifndef ALLOT_TOOL_SCHEMA_EMITTER_H
#define ALLOT_TOOL_SCHEMA_EMITTER_H

#include "schema/model.h"
#include "schema/names.h"

enum {
    EMITTER_VALUE_BYTES = 8192,
    EMITTER_LINE_BYTES = 4 * EMITTER_VALUE_BYTES,
};

typedef struct emitter {
    const schema_model *model;
    FILE *out;
    name_list names;
    const char *origin; ///< What a clash of the names now being written is blamed on.
    /// Throughout, S is the schema's name, U the same in capitals, and H the header's file name.
    char values['Z' - 'A' + 1][EMITTER_VALUE_BYTES];
    char line[EMITTER_LINE_BYTES];
    size_t line_length;
} emitter;

void emit(emitter *self, const char *pattern);

/// Sets a variable, or adds to it, as by printf.
void emitter_set(emitter *self, char variable, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void emitter_add(emitter *self, char variable, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/// Repeats the schema's `///` lines from `comment` on, which may be NULL.
void emit_comment(emitter *self, const char *indent, const char *comment);

/// Sets C to the type's name and N to its number.
void emitter_choose_type(emitter *self, const schema_type *type);

/// Sets T to the C type of one of the member's values, D to what follows its name in a declaration,
/// and Z to the size of one value.
void emitter_choose_member(emitter *self, const schema_member *member);

void emit_header(emitter *self, const char *library_header);
void emit_class_calls(emitter *self, const schema_type *type);
void emit_tables(emitter *self);

#endif
