/// Runs a program with the recording library in it, and keeps the spool fed until it ends.
#ifndef ALLOT_TOOL_RECORD_PROCESS_H
#define ALLOT_TOOL_RECORD_PROCESS_H

#include "record/spool.h"

typedef struct record_request {
    const char *program; ///< Its path.
    const char *library;
    bool children;
    bool time;
} record_request;

typedef struct record_outcome {
    int wait_status;
    uint32_t unrecorded_processes;
} record_outcome;

/// Returns false, once it has said why, if there is no recording.
bool record_run(const record_request *request, record_spool *spool, record_outcome *outcome);

/// Ends this process as `wait_status` says that the program ended.
_Noreturn void record_end_as(int wait_status);

#endif
