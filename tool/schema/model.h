/// A schema that has been read and found sound.
#ifndef ALLOT_TOOL_SCHEMA_MODEL_H
#define ALLOT_TOOL_SCHEMA_MODEL_H

#include "schema/source.h"

#include <allot/store.h>

enum {
    SCHEMA_MAX_NAME = 63,
    SCHEMA_MAX_TYPES = 128,
    SCHEMA_MAX_MEMBERS = 2048, ///< Fields and enumerators, in all.
    SCHEMA_MAX_LEAVES = 8192,
    SCHEMA_MAX_INDEXES = 512,
    SCHEMA_MAX_DROPS = 256,
    SCHEMA_MAX_KEY_FIELDS = 8,
    SCHEMA_MAX_STRING = 4095,
    SCHEMA_MAX_DATA_BYTES = 32768,
};

typedef enum type_kind {
    TYPE_ENUM,
    TYPE_STRUCT,
    TYPE_CLASS,
} type_kind;

typedef struct schema_type schema_type;

/// A field or an enumerator.
typedef struct schema_member {
    token origin;
    char name[SCHEMA_MAX_NAME + 1];
    const char *comment;
    allot_field_kind kind; ///< Unless it `is_struct`.
    bool is_struct;
    const schema_type *type; ///< Its enum, struct or class, or NULL.
    const char *c_type;      ///< NULL for a byte string, which has a generated type.
    unsigned bytes;          ///< The most that one value takes on any machine.
    unsigned limit;          ///< Of a string's length.
    unsigned count;          ///< 0 unless it is an array.
    unsigned value;          ///< An enumerator's.
    char *initializer;       ///< In C. Owned.
} schema_member;

/// A field that is no struct, at any depth.
typedef struct schema_leaf {
    char path[ALLOT_SNAPSHOT_NAME_BYTES];
    const schema_member *member;
} schema_leaf;

typedef struct schema_index {
    token origin;
    char name[SCHEMA_MAX_NAME + 1];
    const char *comment;
    bool is_hash;
    bool is_unique;
    unsigned leaves[SCHEMA_MAX_KEY_FIELDS];
    unsigned leaf_count;
    unsigned words;
} schema_index;

struct schema_type {
    token origin;
    char name[SCHEMA_MAX_NAME + 1];
    const char *comment;
    type_kind kind;
    bool is_defined;
    unsigned number; ///< Among the classes.
    unsigned bytes;
    schema_member *members;
    unsigned member_count;
    schema_leaf *leaves;
    unsigned leaf_count;
    schema_index *indexes;
    unsigned index_count;
    char *initializer; ///< In C. Owned.
};

/// Each type's members, leaves and indexes are a run of those here.
typedef struct schema_model {
    schema_type types[SCHEMA_MAX_TYPES];
    unsigned type_count;
    unsigned class_count; ///< The classes come first.
    schema_member members[SCHEMA_MAX_MEMBERS];
    unsigned member_count;
    schema_leaf leaves[SCHEMA_MAX_LEAVES];
    unsigned leaf_count;
    schema_index indexes[SCHEMA_MAX_INDEXES];
    unsigned index_count;
    char drops[SCHEMA_MAX_DROPS][ALLOT_SNAPSHOT_NAME_BYTES];
    unsigned drop_count;
} schema_model;

/// NULL once the error has been printed. The result points into `source`.
schema_model *schema_parse(schema_source *source);

void schema_free(schema_model *model);

#endif
