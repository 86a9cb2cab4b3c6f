/// What replay, size, compare and plan work on: traces, and an allocator on a target.
#ifndef ALLOT_TOOL_SUBJECT_H
#define ALLOT_TOOL_SUBJECT_H

#include "command.h"
#include "engine/sizing.h"
#include "subject_options.h"

/// It points into itself, so it is not to be copied.
typedef struct subject {
    trace_group traces;
    allocator_setup setup;
    pool_table pools;
    replayer runner; ///< Shows its progress on a terminal.
    trace_log *logs;
} subject;

typedef struct subject_command {
    const char *help;
    unsigned extras; ///< A sum of subject_extra.
    command_status (*answer)(const char *program, const subject_options *options, subject *loaded);
} subject_command;

/// A command's `run`: reads the options, the traces and the plan, settles the target, and answers.
/// It refuses an output that would replace an input.
command_status subject_run(const subject_command *which, int argc, char **argv);

#endif
