#include "html/occupancy.h"

/// Marks everything from `offset` to the end of the heap.
static void change_from(occupancy *self, uint64_t offset, int sign)
{
    const uint64_t total = self->total_bytes;
    const uint64_t scaled = (offset < total ? offset : total) * OCCUPANCY_CELLS;
    const uint64_t within = scaled % total;
    self->steps[scaled / total] += sign * (int64_t)(total - within);
    self->steps[scaled / total + 1] += sign * (int64_t)within;
}

void occupancy_change(occupancy *self, uint64_t offset, uint64_t bytes, int sign)
{
    change_from(self, offset, sign);
    change_from(self, offset + bytes, -sign);
}

occupancy_column occupancy_read(const occupancy *self, uint64_t first_offset)
{
    const uint64_t total = self->total_bytes;
    const uint64_t full_row = total * OCCUPANCY_CELLS_A_ROW;
    const uint64_t first_cell = (first_offset * OCCUPANCY_CELLS + total - 1) / total;
    occupancy_column column = {0};
    int64_t used = 0;
    uint64_t gap = 0;
    uint64_t largest_gap = 0;
    for (size_t row = 0, cell = 0; row < OCCUPANCY_ROWS; row++) {
        uint64_t row_used = 0;
        for (size_t i = 0; i < OCCUPANCY_CELLS_A_ROW; i++, cell++) {
            used += self->steps[cell];
            row_used += (uint64_t)used;
            gap = used == 0 && cell >= first_cell ? gap + 1 : 0;
            largest_gap = gap > largest_gap ? gap : largest_gap;
        }
        // Rounded up, so that the least block shows.
        const uint64_t shade = (row_used * ('z' - 'a') + full_row - 1) / full_row;
        column.shades[row] = (char)(shade < 'z' - 'a' ? 'a' + shade : 'z');
    }
    column.largest_gap_bytes = largest_gap * total / OCCUPANCY_CELLS;
    return column;
}
