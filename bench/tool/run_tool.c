// The command as a whole, in a process of its own.
#include "tool/tool_bench.h"

#include "support/support.h"

#include <unistd.h>

/// Growth counts as linear up to this much above it, for caches and noise.
#define LINEAR_WITHIN 1.5

process_cost run_tool(const char *const *arguments)
{
    const char *command[16] = {ALLOT_TOOL};
    for (size_t i = 0; arguments[i] != NULL && i + 2 < COUNT_OF(command); i++) {
        command[i + 1] = arguments[i];
    }
    const pid_t child = must_fork();
    if (child == 0) {
        drop_output(STDOUT_FILENO);
        must_exec(command);
    }
    return must_await(child, 1, arguments[0]);
}

void report_tool_growth(report *out, const char *name, process_cost small, process_cost large,
                        double times)
{
    const double bar = LINEAR_WITHIN * times;
    report_case(out, (report_figure){"s", large.seconds, .decimals = 2}, "%s: time", name);
    report_case(out, (report_figure){"times", large.seconds / small.seconds, bar, 1},
                "%s: time, over that for 1/%.0f of it", name, times);
    report_case(out, (report_figure){"MiB", large.peak_mib, .decimals = 0}, "%s: memory", name);
    report_case(out, (report_figure){"times", large.peak_mib / small.peak_mib, bar, 1},
                "%s: memory, over that for 1/%.0f of it", name, times);
}
