// Measures what the debugging aids cost, on emulated cores.
#include "guards/guards_bench.h"

#include "emulator/replay.h"
#include "support/support.h"

int main(int argc, char **argv)
{
    const size_t count = (size_t)argc - 1;
    if (count == 0) {
        errx(EXIT_BROKEN, "usage: bench_guards TRACE...");
    }
    trace_log *traces = must_calloc(count, sizeof *traces);
    for (size_t i = 0; i < count; i++) {
        traces[i] = must_read_trace(argv[1 + i]);
    }

    report *out = report_open("guards");
    // Each part is a call here.
    report_recorder(out, traces, count);
    report_steps(out);

    for (size_t i = 0; i < count; i++) {
        trace_release(&traces[i]);
    }
    free(traces);
    return report_close(out);
}
