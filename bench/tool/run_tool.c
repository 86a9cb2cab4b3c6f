// The command as a whole, in a process of its own.
#include "tool/tool_bench.h"

#include "support/support.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/// Growth counts as linear up to this much above it, for caches and noise.
#define LINEAR_WITHIN 1.5

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

tool_cost run_tool(const char *const *arguments)
{
    char *argv[16] = {strdup(ALLOT_TOOL)};
    for (size_t i = 0; arguments[i] != NULL && i + 2 < COUNT_OF(argv); i++) {
        argv[i + 1] = strdup(arguments[i]);
    }
    const pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execv(ALLOT_TOOL, argv);
        _exit(EXIT_BROKEN);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || !WIFEXITED(status) ||
        WEXITSTATUS(status) > 1) {
        errx(EXIT_BROKEN, "allot %s gave no answer", arguments[0]);
    }
    for (size_t i = 0; i < COUNT_OF(argv); i++) {
        free(argv[i]);
    }
    return (tool_cost){seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                       (double)usage.ru_maxrss / 1024};
}

void report_tool_growth(report *out, const char *name, tool_cost small, tool_cost large,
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
