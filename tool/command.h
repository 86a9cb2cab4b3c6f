/// What the subcommands have in common. Each lives in a file of its name, and is listed in main.c.
#ifndef ALLOT_TOOL_COMMAND_H
#define ALLOT_TOOL_COMMAND_H

#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct command {
    const char *name;
    const char *summary; ///< One line, for `allot --help`.
    /// `argv[0]` is "allot NAME". main checks standard output for write errors afterwards.
    command_status (*run)(int argc, char **argv);
} command;

extern const command compare_command, inspect_command, lab_command, plan_command, record_command,
    replay_command, schema_command, size_command, wcet_command;

/// Follows the message of a usage error: says where the help for `program` is.
command_status command_point_to_help(const char *program);

/// Returns `is_good`. If it is false, says that the `text` of `option` is not what is `wanted`.
bool command_expect(bool is_good, const char *program, const char *option, const char *text,
                    const char *wanted);

/// Reads the `text` of --heap, which may come to `least` to `most` bytes, or says what is wrong.
bool command_parse_heap_size(const char *program, const char *text, size_t least, size_t most,
                             size_t *heap_bytes);

/// Reads the `text` of `option`, a whole percentage up to 1,000, or says what is wrong.
bool command_parse_percent(const char *program, const char *option, const char *text,
                           uint32_t *percent);

#endif
