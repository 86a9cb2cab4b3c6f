/// How full each part of a heap is, kept up in constant time for a block of any size.
#ifndef ALLOT_TOOL_HTML_OCCUPANCY_H
#define ALLOT_TOOL_HTML_OCCUPANCY_H

#include <stddef.h>
#include <stdint.h>

/// A picture's height.
#define OCCUPANCY_ROWS 256U
#define OCCUPANCY_CELLS_A_ROW 256U
#define OCCUPANCY_CELLS ((size_t)OCCUPANCY_ROWS * OCCUPANCY_CELLS_A_ROW)

/// Starts as all zero, but for its size.
typedef struct occupancy {
    uint64_t total_bytes;
    /// For each cell, its used bytes less those of the cell before. Cells are all equally large, so
    /// offsets and sizes are scaled by OCCUPANCY_CELLS, and a full cell holds `total_bytes`.
    int64_t steps[OCCUPANCY_CELLS + 2];
} occupancy;

/// `sign` is 1 for a block that comes, and -1 for one that goes.
void occupancy_change(occupancy *self, uint64_t offset, uint64_t bytes, int sign);

typedef struct occupancy_column {
    /// For each row from the lowest address up, from 'a' if it is empty to 'z' if it is full.
    char shades[OCCUPANCY_ROWS + 1];
    uint64_t largest_gap_bytes; ///< Short by less than two cells.
} occupancy_column;

/// Gaps are measured from `first_offset` on.
occupancy_column occupancy_read(const occupancy *self, uint64_t first_offset);

#endif
