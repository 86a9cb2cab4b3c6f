#include "bound/bands.h"

#include "engine/allocators.h"

#include <stdlib.h>

/// Keeps each size, from the largest down, that is over `thousandths` below the last one kept.
/// Returns how many that makes. Those that fit go in `kept`.
static size_t thin_out(const slot_sizes *sizes, uint32_t thousandths, uint32_t kept[MAX_BANDS])
{
    size_t count = 0;
    uint32_t last = 2 * SLOT_EIGHTHS;
    for (uint32_t eighths = SLOT_EIGHTHS - 1; eighths != 0; eighths--) {
        if (sizes->has[eighths] && eighths * (1000 + thousandths) < last * 1000) {
            if (count < MAX_BANDS) {
                kept[count] = eighths * 8;
            }
            count++;
            last = eighths;
        }
    }
    return count;
}

band_table *bands_make(const slot_sizes *sizes)
{
    band_table *const bands = calloc(1, sizeof *bands);
    if (bands == NULL) {
        return NULL;
    }
    uint32_t falling[MAX_BANDS];
    uint32_t thousandths = 0;
    do {
        bands->count = thin_out(sizes, thousandths++, falling);
    } while (bands->count > MAX_BANDS);
    for (size_t i = 0; i < bands->count; i++) {
        bands->slot_bytes[i] = falling[bands->count - 1 - i];
    }
    return bands;
}

static allot_slab_row row_for(const band_table *bands, band_run run)
{
    return (allot_slab_row){bands->slot_bytes[run.last], bands->most[run.first][run.last]};
}

/// What a row adds to a slab, or more than any slab has.
static uint64_t cost_of(allot_slab_row row, const allocator_setup *setup)
{
    const engine_build *const build = allocator_build(setup);
    const size_t full = build->pool_bytes(&row, 1);
    const size_t empty = build->pool_bytes(&(allot_slab_row){row.bytes, 0}, 1);
    const size_t books = (allocator_is_guarded(setup) ? 2U : 1U) * (size_t)ALLOT_SLAB_CLASS_BYTES;
    return full == 0 ? 2 * (uint64_t)ALLOT_SLAB_MAX_BYTES : full - empty + books;
}

void bands_group(const band_table *bands, engine_target target, band_runs *runs)
{
    const allocator_setup setup = {.kind = &planned_kind, .target = target};
    // A shortest path: for the bands below each, the least cost, and where the last run begins.
    uint64_t least[MAX_BANDS + 1] = {0};
    size_t first_of[MAX_BANDS + 1] = {0};
    for (size_t end = 1; end <= bands->count; end++) {
        least[end] = UINT64_MAX;
        for (size_t first = 0; first < end; first++) {
            const uint64_t cost =
                least[first] + cost_of(row_for(bands, (band_run){first, end - 1}), &setup);
            if (cost < least[end]) {
                least[end] = cost;
                first_of[end] = first;
            }
        }
    }
    runs->count = 0;
    for (size_t end = bands->count; end != 0; end = first_of[end]) {
        runs->count++;
    }
    for (size_t end = bands->count, i = runs->count; end != 0; end = first_of[end]) {
        runs->each[--i] = (band_run){first_of[end], end - 1};
    }
}

void bands_to_pools(const band_table *bands, const band_runs *runs, pool_table *pools)
{
    pools->count = runs->count;
    for (size_t i = 0; i < runs->count; i++) {
        pools->rows[i] = row_for(bands, runs->each[i]);
    }
}
