/// From a schema's text to C, in memory.
#ifndef ALLOT_TOOL_SCHEMA_COMPILE_H
#define ALLOT_TOOL_SCHEMA_COMPILE_H

#include "schema/model.h"

typedef struct schema_output {
    char stem[SCHEMA_MAX_NAME + 1]; ///< The source's file name, without its extension.
    char *header;
    char *tables;
    schema_model *model;
} schema_output;

/// `library_header` is what follows #include. Returns false once the error has been printed.
/// Either way, `*output` is to be released.
bool schema_compile(schema_source *source, const char *library_header, schema_output *output);

void schema_release(schema_output *output);

#endif
