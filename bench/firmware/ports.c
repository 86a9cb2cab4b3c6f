// For each port, the longest time with interrupts masked, and what the lock adds to a call.
#include "firmware/firmware_bench.h"

#include "firmware/port_workloads.h"
#include "support/parallel.h"
#include "support/support.h"

#include <allot/heap.h>

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static const char *const cpu_names[] = {[IMAGE_CORTEX_M0] = "m0",
                                        [IMAGE_CORTEX_M4] = "m4",
                                        [IMAGE_CORTEX_R5F] = "r5f",
                                        [IMAGE_RV32] = "rv32"};

/// As in ports.cmake. Each core's NONE comes first, as the baseline of those that follow.
static const struct build {
    image_cpu cpu;
    const char *port;
} builds[] = {
    {IMAGE_CORTEX_M4, "NONE"},
    {IMAGE_CORTEX_M4, "CORTEX_M"},
    {IMAGE_CORTEX_M4, "CORTEX_M_BASEPRI"},
    {IMAGE_CORTEX_M4, "SPINLOCK"},
    {IMAGE_CORTEX_M0, "NONE"},
    {IMAGE_CORTEX_M0, "CORTEX_M"},
    {IMAGE_CORTEX_R5F, "NONE"},
    {IMAGE_CORTEX_R5F, "CORTEX_R"},
    {IMAGE_CORTEX_R5F, "SPINLOCK"},
    {IMAGE_RV32, "NONE"},
    {IMAGE_RV32, "RISCV"},
    {IMAGE_RV32, "SPINLOCK"},
};

typedef struct build_times {
    call_times traces[HEAP_CALLS];
    call_times one_region[HEAP_CALLS];
    call_times all_regions[HEAP_CALLS];
} build_times;

typedef struct port_jobs {
    const trace_list *traces;
    build_times times[COUNT_OF(builds)];
} port_jobs;

static bool is_baseline(size_t build)
{
    return strcmp(builds[build].port, "NONE") == 0;
}

static void time_build(size_t build, void *context)
{
    port_jobs *const jobs = context;
    build_times *const times = &jobs->times[build];
    char port[48];
    snprintf(port, sizeof port, "port-%s-%s", cpu_names[builds[build].cpu], builds[build].port);
    for (size_t i = 0; i < jobs->traces->count; i++) {
        time_trace(port, &jobs->traces->each[i].log, times->traces);
    }
    if (!is_baseline(build)) {
        time_worst_cases(port, 1, times->one_region);
        time_worst_cases(port, ALLOT_HEAP_MAX_REGIONS, times->all_regions);
    }
}

static const char *unit_of(size_t build)
{
    return builds[build].cpu == IMAGE_CORTEX_M4 ? UNIT_CYCLES : "instructions";
}

static void report_masked(report *out, const port_jobs *jobs, bool all_regions)
{
    static const char *const names[] = {"alloc", "free", "aligned alloc", "realloc", "check step"};
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        const build_times *const times = &jobs->times[build];
        for (size_t call = 0; call < COUNT_OF(names) && !is_baseline(build); call++) {
            const uint64_t in_one_region =
                MAX(times->traces[call].longest_masked, times->one_region[call].longest_masked);
            const uint64_t longest =
                MAX(in_one_region, all_regions ? times->all_regions[call].longest_masked : 0);
            if (longest == 0) {
                errx(EXIT_BROKEN, "%s never masked interrupts", builds[build].port);
            }
            report_case(out, (report_figure){.unit = unit_of(build), .allot = (double)longest},
                        "%s %s masked: %s%s", cpu_names[builds[build].cpu], builds[build].port,
                        names[call], all_regions ? ", 8 regions" : "");
        }
    }
}

static double mean_of_alloc_and_free(const call_times times[HEAP_CALLS])
{
    return (double)(times[CALL_ALLOC].total + times[CALL_FREE].total) /
           (double)(times[CALL_ALLOC].calls + times[CALL_FREE].calls);
}

static void report_lock_costs(report *out, const port_jobs *jobs)
{
    double unlocked = 0;
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        const double mean = mean_of_alloc_and_free(jobs->times[build].traces);
        if (is_baseline(build)) {
            unlocked = mean;
            continue;
        }
        report_case(out, (report_figure){unit_of(build), mean - unlocked, .decimals = 1},
                    "%s %s lock", cpu_names[builds[build].cpu], builds[build].port);
    }
}

void report_ports(report *out, const trace_list *traces)
{
    port_jobs jobs = {.traces = traces};
    parallel_for(COUNT_OF(builds), time_build, &jobs);

    report_begin_table(out, "Longest time with interrupts masked: traces and worst cases", NULL);
    report_masked(out, &jobs, false);
    report_end_table(out);

    report_begin_table(out, "The same in a heap of 8 regions", NULL);
    report_masked(out, &jobs, true);
    report_end_table(out);

    report_begin_table(out, "What an uncontended lock adds to the traces' mean call", NULL);
    report_lock_costs(out, &jobs);
    report_end_table(out);
}
