/// The exit status of every subcommand.
#ifndef ALLOT_TOOL_BASE_STATUS_H
#define ALLOT_TOOL_BASE_STATUS_H

typedef enum command_status {
    COMMAND_YES = 0,   ///< Done, and the answer is the good one: the trace fits.
    COMMAND_NO = 1,    ///< Done, and the answer is the bad one.
    COMMAND_ERROR = 2, ///< No answer. Standard error says why.
} command_status;

#endif
