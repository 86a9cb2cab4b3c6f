#include "report/progress.h"

#include "report/number.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double next_seconds;
static int shown_columns;

bool progress_is_wanted(void)
{
    return isatty(STDERR_FILENO) == 1;
}

void progress_clear(void)
{
    if (shown_columns > 0) {
        fprintf(stderr, "\r%*s\r", shown_columns, "");
        shown_columns = 0;
    }
}

void progress_show(const allocator_kind *kind, size_t heap_bytes, double done)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double seconds = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    if (next_seconds == 0) {
        next_seconds = seconds + 0.5;
    }
    if (seconds >= next_seconds) {
        next_seconds = seconds + 0.1;
        progress_clear();
        shown_columns = fprintf(stderr, "Trying %s %s: %.0f%%", kind->container,
                                counted(heap_bytes, "byte").text, 100 * done);
    }
}
