/// The names that generated code uses, and those that it must not.
#ifndef ALLOT_TOOL_SCHEMA_NAMES_H
#define ALLOT_TOOL_SCHEMA_NAMES_H

#include "schema/source.h"

typedef enum name_scope {
    NAME_GLOBAL,
    NAME_LOCAL, ///< A member or a parameter.
} name_scope;

typedef struct claimed_name claimed_name;

typedef struct name_list {
    schema_source *source;
    claimed_name *newest;
} name_list;

/// Notes a name that the text at `origin` gives rise to, or the file's name if that is NULL. Prints
/// the error if C, C++, Allot or the schema has it already.
void names_claim(name_list *self, const char *name, name_scope scope, const char *origin);

void names_release(name_list *self);

/// Whether `word` is in `list`, in which each word has a space on either side.
bool names_listed(const char *list, const char *word);

#endif
