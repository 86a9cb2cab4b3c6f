/// Child processes, and what they cost.
#ifndef BENCH_SUPPORT_PROCESS_H
#define BENCH_SUPPORT_PROCESS_H

#include <sys/types.h>

/// With that of the children that it waited for.
typedef struct process_cost {
    double seconds; ///< Of processor time, the system's share too.
    double peak_mib;
} process_cost;

/// fork that exits on failure, and leaves the child no buffered output to repeat.
pid_t must_fork(void);

/// Sends what is written to `descriptor` nowhere.
void drop_output(int descriptor);

/// Becomes `command`, which ends in NULL.
_Noreturn void must_exec(const char *const *command);

/// Waits for `child`. Exits, saying that `what` failed, unless it ends with a status of at most
/// `worst_status`.
process_cost must_await(pid_t child, int worst_status, const char *what);

#endif
