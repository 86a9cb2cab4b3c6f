/// Cuts the sizes into bands, and groups neighbouring bands into the pools that take least memory.
#ifndef ALLOT_TOOL_BOUND_BANDS_H
#define ALLOT_TOOL_BOUND_BANDS_H

#include "engine/setup.h"

enum {
    MAX_BANDS = ALLOT_SLAB_MAX_ROWS,
    /// A slot's size in eighths is below this.
    SLOT_EIGHTHS = ALLOT_SLAB_MAX_SLOT_BYTES / 8 + 1,
};

/// The size, in eighths, of the least slot that holds `bytes`.
static inline uint32_t slot_eighths(uint64_t bytes, engine_target target)
{
    return (uint32_t)(ALLOT_ROUND_UP(bytes == 0 ? 1 : bytes, engine_step_bytes(target)) / 8);
}

typedef struct slot_sizes {
    bool has[SLOT_EIGHTHS];
} slot_sizes;

typedef struct band_table {
    size_t count;
    /// Rising. A band has the sizes above the one before, up to this.
    uint32_t slot_bytes[MAX_BANDS];
    /// [first][last]: the most blocks that are live at once in those bands together.
    uint32_t most[MAX_BANDS][MAX_BANDS];
} band_table;

/// A pool of the bands from `first` to `last`.
typedef struct band_run {
    size_t first;
    size_t last;
} band_run;

typedef struct band_runs {
    band_run each[MAX_BANDS]; ///< Rising, and together they have every band.
    size_t count;
} band_runs;

/// A band for each of `sizes`, with `most` all 0. Of over MAX_BANDS sizes, those within a few
/// percent share a band. NULL if memory runs out. The caller frees it.
band_table *bands_make(const slot_sizes *sizes);

/// The grouping that takes least memory on `target`, to within the rounding of the slab's books.
void bands_group(const band_table *bands, engine_target target, band_runs *runs);

void bands_to_pools(const band_table *bands, const band_runs *runs, pool_table *pools);

#endif
