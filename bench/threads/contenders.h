/// Runs a command with each malloc preloaded in turn.
#ifndef BENCH_THREADS_CONTENDERS_H
#define BENCH_THREADS_CONTENDERS_H

#include <stddef.h>

typedef enum contender {
    ALLOT,
    GLIBC,
    MIMALLOC,
    JEMALLOC,
    TCMALLOC,
    CONTENDERS,
} contender;

extern const char *const contender_names[CONTENDERS];

typedef enum tuning {
    AS_INSTALLED,
    ALLOT_REAL_TIME, ///< The peers as installed.
    ALL_KEEP_MEMORY, ///< Allot in real-time mode, and the peers as near to that as they can be set.
} tuning;

/// Each contender's medians.
typedef struct contest {
    double printed[CONTENDERS];      ///< The number that the command prints.
    double milliseconds[CONTENDERS]; ///< Processor time, the system's share too.
    double peak_mib[CONTENDERS];
    size_t different_outputs; ///< Runs whose output was not the same as the first one's.
} contest;

/// Ends the benchmark unless each library does take over malloc in `workload`.
void contenders_prepare(const char *allot_library, const char *workload);

/// `rounds` is odd, and at most 255. Ends the benchmark if a run fails.
contest contenders_run(const char *const *command, tuning settings, size_t rounds);

#endif
