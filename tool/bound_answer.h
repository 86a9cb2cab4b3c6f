/// `allot size --any-order`: in how much memory can no order of calls fail?
#ifndef ALLOT_TOOL_BOUND_ANSWER_H
#define ALLOT_TOOL_BOUND_ANSWER_H

#include "subject.h"

/// As a subject_command's `answer`. There may be no trace.
command_status bound_answer(const char *program, const subject_options *options,
                            const subject *loaded);

#endif
