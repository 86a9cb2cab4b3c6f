// Puts the recorded peers beside the heaps that run here.
#include "heap/heap_bench.h"

#include "report/recorded.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

static bool runs_here(const char *name)
{
    for (size_t heap = 0; heap < HEAP_COUNT; heap++) {
        if (strcmp(heap_names[heap], name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_in(const figure_grid *grid, const char *name)
{
    for (size_t heap = 0; heap < grid->heap_count; heap++) {
        if (strcmp(grid->names[heap], name) == 0) {
            return true;
        }
    }
    return false;
}

static void add_peer(figure_grid *grid, const char *name, const trace_list *traces)
{
    if (grid->heap_count == MAX_HEAPS) {
        errx(EXIT_BROKEN, "more than %d peers are recorded", MAX_HEAPS - 1);
    }
    for (size_t trace = 0; trace < traces->count; trace++) {
        grid->figures[grid->heap_count][trace] = recorded_figures(name, &traces->each[trace].log);
    }
    snprintf(grid->names[grid->heap_count++], NAME_BYTES, "%.*s", NAME_BYTES - 1, name);
}

void add_recorded_peers(figure_grid *grid, const trace_list *traces)
{
    for (size_t trace = 0; trace < traces->count; trace++) {
        const recorded_peers peers = recorded_peers_on(&traces->each[trace].log);
        for (const recorded_peer *peer = peers.each; peer < peers.each + peers.count; peer++) {
            if (!runs_here(peer->name) && !is_in(grid, peer->name)) {
                add_peer(grid, peer->name, traces);
            }
        }
    }
}
