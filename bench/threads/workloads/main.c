// usage: threads_workload NAME PARAMETER
// Prints the workload's figure. The name `provider` prints the file that malloc comes from.
#include "threads/workloads/workloads.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define NAMED(run) #run, run

static const struct {
    const char *name;
    workload *run;
} workloads[] = {
    {NAMED(pairs_of_sizes_up_to)},  {NAMED(pairs_among_blocks)},       {NAMED(pairs_aligned_to)},
    {NAMED(pairs_in_bursts_of)},    {NAMED(handoff_of_sizes_up_to)},   {NAMED(handoff_of_size)},
    {NAMED(handoff_in_batches_of)}, {NAMED(latency_of_any_magnitude)}, {NAMED(latency_of_any_size)},
    {NAMED(growth_by_steps_of)},    {NAMED(huge_callocs_of_mib)},      {NAMED(heap_of_gib)},
    {NAMED(threads_that_inherit)},  {NAMED(zeroed_pairs_up_to)},       {NAMED(resizes_up_to)},
    {NAMED(brief_threads)},
};

int main(int argc, char **argv)
{
    Dl_info provider;
    if (argc == 2 && strcmp(argv[1], "provider") == 0 &&
        dladdr(dlsym(RTLD_DEFAULT, "malloc"), &provider) != 0) {
        puts(provider.dli_fname);
        return 0;
    }
    for (size_t i = 0; argc == 3 && i < COUNT_OF(workloads); i++) {
        if (strcmp(argv[1], workloads[i].name) == 0) {
            printf("%.3f\n", workloads[i].run(strtoul(argv[2], NULL, 10)));
            return 0;
        }
    }
    errx(EXIT_BROKEN, "usage: threads_workload NAME PARAMETER");
}
