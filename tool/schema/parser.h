/// What the parser's files share. A function that returns false or NULL has printed the error.
#ifndef ALLOT_TOOL_SCHEMA_PARSER_H
#define ALLOT_TOOL_SCHEMA_PARSER_H

#include "schema/model.h"

typedef struct parser {
    schema_source *source;
    schema_model *model;
    token next;
    const char *taken_end;
} parser;

token parser_take(parser *self);

/// Takes the next token if it is `text`.
bool parser_accept(parser *self, const char *text);
bool parser_expect(parser *self, const char *text);

/// Says what was `wanted` in place of the next token.
bool parser_miss(parser *self, const char *wanted);

bool parser_name(parser *self, const char *wanted, char name[SCHEMA_MAX_NAME + 1]);
bool parser_integer(parser *self, uint64_t least, uint64_t most, uint64_t *value);

/// Says so at `at` unless there is room for one more of `what`.
bool parser_has_room(parser *self, token at, unsigned count, unsigned most, const char *what);

/// Reads `= VALUE`, if it is there, and sets the member's initializer.
bool parser_default(parser *self, schema_member *member);

/// Sets the initializer of a struct or class from those of its members.
bool parser_join_defaults(parser *self, schema_type *type);

/// Reads an index of `type`, or a path such as `points[2].x`.
bool parser_index(parser *self, schema_type *type);
bool parser_path(parser *self, char path[ALLOT_SNAPSHOT_NAME_BYTES]);

#endif
