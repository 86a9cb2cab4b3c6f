/// What must be found, and be right, before a program is run.
#ifndef ALLOT_TOOL_RECORD_PROGRAM_H
#define ALLOT_TOOL_RECORD_PROGRAM_H

#include <stdbool.h>

typedef struct record_path {
    char text[4096];
} record_path;

/// Finds `name` as a shell would. Fails, once it has said why, if nothing can be preloaded into it.
bool record_find_program(const char *command, const char *name, record_path *path);

/// Finds the library to preload, by a name that LD_PRELOAD can hold while this process lives.
bool record_find_library(const char *command, record_path *path);

#endif
