// glibc's calls for statistics and tuning.
#include "adapters/preload/arenas.h"
#include "adapters/preload/parent.h"
#include "adapters/preload/quick.h"
#include "adapters/preload/reserve.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

EXPORTED allot_reserve allot_malloc_reserve(void)
{
    return reserve_status;
}

/// The locals' states, and the parts of their chunks that are not the program's.
static size_t bytes_unused_by_locals(void)
{
    allot_local_group *const group = &threads_tables.group;
    size_t bytes = 0;
    for (const allot_local *local = local_first_of(group); local != NULL; local = local->next) {
        const allot_local_usage usage = allot_local_usage_of(local);
        bytes += group->local_bytes + usage.held_bytes - usage.taken_bytes;
    }
    return bytes;
}

EXPORTED struct mallinfo2 mallinfo2(void)
{
    segment_totals totals = arenas_totals();
    const own_mappings mappings = parent_own_mappings();
    totals.mapped_bytes += mappings.slot_bytes;
    totals.used_bytes += mappings.slot_bytes;
    const size_t unused = bytes_unused_by_locals();
    const size_t used = totals.used_bytes > unused ? totals.used_bytes - unused : 0U;
    return (struct mallinfo2){
        .arena = totals.mapped_bytes,
        .hblks = mappings.count,
        .hblkhd = mappings.bytes,
        .uordblks = used,
        .fordblks = totals.mapped_bytes - used,
        .keepcost = totals.idle_bytes,
    };
}

EXPORTED struct mallinfo mallinfo(void)
{
    const struct mallinfo2 wide = mallinfo2();
    return (struct mallinfo){
        .arena = (int)wide.arena,
        .hblks = (int)wide.hblks,
        .hblkhd = (int)wide.hblkhd,
        .uordblks = (int)wide.uordblks,
        .fordblks = (int)wide.fordblks,
        .keepcost = (int)wide.keepcost,
    };
}

EXPORTED void malloc_stats(void)
{
    const struct mallinfo2 info = mallinfo2();
    fprintf(stderr,
            "Total (incl. mmap):\n"
            "system bytes     = %10zu\n"
            "in use bytes     = %10zu\n"
            "mmap regions     = %10zu\n"
            "mmap bytes       = %10zu\n",
            info.arena + info.hblkhd, info.uordblks + info.hblkhd, info.hblks, info.hblkhd);
    if (reserve_status.bytes != 0) {
        const int error = reserve_status.lock_error;
        fprintf(stderr, "reserve bytes    = %10zu, %s%s\n", reserve_status.bytes,
                error == 0 ? "locked" : "not locked: ", error == 0 ? "" : strerror(error));
    }
}

EXPORTED int malloc_info(int options, FILE *stream)
{
    if (options != 0) {
        return EINVAL;
    }
    const struct mallinfo2 info = mallinfo2();
    fprintf(stream,
            "<malloc version=\"1\">\n"
            "<total type=\"rest\" size=\"%zu\"/>\n"
            "<total type=\"mmap\" count=\"%zu\" size=\"%zu\"/>\n"
            "<system type=\"current\" size=\"%zu\"/>\n"
            "</malloc>\n",
            info.fordblks, info.hblks, info.hblkhd, info.arena);
    return 0;
}

EXPORTED int malloc_trim(size_t kept_bytes)
{
    if (system_is_real_time) {
        return 0;
    }
    const size_t mapped_bytes = arenas_totals().mapped_bytes;
    threads_collect();
    return arenas_purge(kept_bytes) || arenas_totals().mapped_bytes < mapped_bytes ? 1 : 0;
}

/// Accepts each of glibc's settings, as glibc does unknown ones.
EXPORTED int mallopt(int setting, int value)
{
    // Real-time programs ask so for memory to be kept, and for none to be mapped apart.
    if (setting == M_TRIM_THRESHOLD) {
        arenas_keep_at_least((size_t)value);
    } else if (setting == M_MMAP_MAX && value == 0) {
        parent_avoid_own_mappings();
    }
    return 1;
}
