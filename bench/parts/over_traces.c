// One allocator's figures on the emulated core, over all the traces.
#include "parts/parts.h"

#include "support/parallel.h"

#include <math.h>

trace_figures summarise(const trace_figures *figures, size_t count)
{
    trace_figures all = {.ram_over_peak = 1, .mean_cycles = 1, .worst_cycles = (double)NAN};
    for (size_t i = 0; i < count; i++) {
        all.ram_over_peak *= pow(figures[i].ram_over_peak, 1 / (double)count);
        all.mean_cycles *= pow(figures[i].mean_cycles, 1 / (double)count);
        all.worst_cycles = fmax(all.worst_cycles, figures[i].worst_cycles);
    }
    return all;
}

typedef struct trace_jobs {
    image *program;
    const trace_list *traces;
    measurement *measure;
    trace_figures *figures;
} trace_jobs;

static void run_job(size_t index, void *context)
{
    const trace_jobs *jobs = context;
    jobs->figures[index] = jobs->measure(jobs->program, &jobs->traces->each[index].log);
}

trace_figures measure_traces(const char *image_name, const trace_list *traces, measurement *measure,
                             trace_figures *figures)
{
    trace_jobs jobs = {image_load(image_name), traces, measure, figures};
    parallel_for(traces->count, run_job, &jobs);
    image_free(jobs.program);
    return summarise(figures, traces->count);
}
