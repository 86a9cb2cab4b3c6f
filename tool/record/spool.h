/// Empties the channels into a recording for each process. A recording gathers in a file without a
/// name, and gets its name when its process ends.
#ifndef ALLOT_TOOL_RECORD_SPOOL_H
#define ALLOT_TOOL_RECORD_SPOOL_H

#include "adapters/record/channel.h"

#include <stdio.h>

typedef struct record_file {
    char *path;
    pid_t process;
    char name[RECORD_NAME_BYTES]; ///< Of the last program that the process ran.
    uint32_t programs;
    uint64_t events;
    bool is_cut_short;       ///< The process outlived the first.
    FILE *spool;             ///< NULL once the file is written.
    record_channel *channel; ///< NULL before its first program, and after its last.
} record_file;

typedef struct record_spool {
    const char *command;    ///< For messages.
    char *const *arguments; ///< The program's. None may be overwritten.
    const char *path;
    record_board *board;
    record_file *files; ///< The first is the first process's.
    size_t file_count;
    bool has_failed; ///< And has said why.
} record_spool;

/// Adds the first file, or says why it could not be written.
bool record_spool_open(record_spool *spool);

/// Takes what the processes have queued, and writes the files of children that have ended.
void record_spool_poll(record_spool *spool);

/// Writes the remaining files, once the first process has ended.
void record_spool_finish(record_spool *spool);

void record_spool_release(record_spool *spool);

#endif
