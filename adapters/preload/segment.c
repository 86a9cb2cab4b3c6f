// Built as the heap is: without a lock, and with blocks aligned to cache lines.
#include "adapters/preload/segment.h"

#include "adapters/preload/system.h"
#include "heap/attempt.h"
#include "heap/layout.h"

#include <sys/mman.h>

enum {
    /// Over a block's header and padding, and a hole's header, links and footer.
    MARGIN_BYTES = 2 * GRANULE_BYTES,
    HUGE_PAGE_TRACTS = SYSTEM_HUGE_PAGE_BYTES / SEGMENT_TRACT_BYTES,
};

// NOLINTNEXTLINE(misc-redundant-expression): that is the point
_Static_assert(SEGMENT_MOST_RESIDENT_BYTES == ALLOT_HEAP_MAX_BYTES, "a segment is one heap");
_Static_assert(sizeof(segment) + 1024 <= SEGMENT_OVERHEAD_BYTES, "the heap has room");

static size_t tract_of(const segment *self, uintptr_t address)
{
    const size_t offset = address - (uintptr_t)self;
    return (offset < self->bytes ? offset : self->bytes - 1U) / SEGMENT_TRACT_BYTES;
}

static void add_idle(segment *self, size_t bytes)
{
    self->idle_bytes += bytes;
    self->totals->idle_bytes += bytes;
}

static void add_used(segment *self, size_t bytes)
{
    self->used_bytes += bytes;
    self->totals->used_bytes += bytes;
}

/// Counts a block in the tracts from `first` up to `end`. Returns the end of those that were dirty.
static size_t occupy(segment *self, size_t first, size_t end)
{
    size_t dirty_end = first;
    for (size_t i = first; i < end; i++) {
        segment_tract *const tract = &self->tracts[i];
        if (!tract->is_dirty) {
            self->totals->fresh_bytes += SEGMENT_TRACT_BYTES;
        } else {
            add_idle(self, tract->blocks == 0 ? 0U - SEGMENT_TRACT_BYTES : 0U);
            dirty_end = i + 1U;
        }
        *tract = (segment_tract){.blocks = (uint8_t)(tract->blocks + 1U), .is_dirty = true};
    }
    return dirty_end;
}

static void vacate(segment *self, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        add_idle(self, --self->tracts[i].blocks == 0 ? SEGMENT_TRACT_BYTES : 0U);
    }
}

static size_t first_tract(const segment *self, const void *block)
{
    return tract_of(self, (uintptr_t)block - MARGIN_BYTES);
}

static size_t end_tract(const segment *self, const void *block, size_t bytes)
{
    return tract_of(self, (uintptr_t)block + bytes + MARGIN_BYTES) + 1U;
}

segment *segment_open(void *memory, size_t bytes, segment_totals *totals, bool is_resident)
{
    segment *const self = memory;
    self->totals = totals;
    self->heap = allot_heap_init(self + 1, bytes - sizeof *self);
    self->bytes = bytes;
    self->is_resident = is_resident;
    totals->mapped_bytes += bytes;
    if (!is_resident) {
        // The heap's two ends are always in use.
        const segment_tract pinned = {.blocks = 1, .is_dirty = true};
        self->tracts[0] = self->tracts[bytes / SEGMENT_TRACT_BYTES - 1U] = pinned;
    }
    return self;
}

void segment_close(segment *self)
{
    self->totals->idle_bytes -= self->idle_bytes;
    self->totals->mapped_bytes -= self->bytes;
    system_unmap(self, self->bytes);
}

void *segment_take(segment *self, size_t bytes, size_t *dirty_bytes)
{
    if (bytes > self->bytes - self->used_bytes) {
        return NULL;
    }
    void *const block = allot_heap_try_alloc(self->heap, ALLOT_ALIGNMENT, bytes);
    if (block == NULL) {
        return NULL;
    }
    add_used(self, bytes);
    *dirty_bytes = bytes;
    if (!self->is_resident) {
        const size_t dirty_end =
            occupy(self, first_tract(self, block), end_tract(self, block, bytes));
        const size_t clean_from = dirty_end * SEGMENT_TRACT_BYTES;
        const size_t offset = (uintptr_t)block - (uintptr_t)self;
        if (clean_from < offset + bytes) {
            *dirty_bytes = clean_from > offset ? clean_from - offset : 0U;
        }
    }
    return block;
}

void segment_give(segment *self, void *block, size_t bytes)
{
    allot_heap_free(self->heap, block);
    add_used(self, 0U - bytes);
    if (!self->is_resident) {
        vacate(self, first_tract(self, block), end_tract(self, block, bytes));
    }
}

/// Whether a block can grow to `bytes` without moving. The heap would otherwise slide it, which is
/// a long copy to make under a lock.
static bool has_room_after(const allot_heap *heap, const void *block, size_t old_bytes,
                           size_t bytes)
{
    const heap_ref start = ref_to(heap, (uintptr_t)block - HEADER_BYTES);
    const uint32_t next = *header_at(heap, start + block_bytes_for(old_bytes));
    return (next & TAG_USED) == 0 && bytes <= next - start - HEADER_BYTES;
}

bool segment_resize(segment *self, void *block, size_t old_bytes, size_t bytes)
{
    if ((bytes > old_bytes && !has_room_after(self->heap, block, old_bytes, bytes)) ||
        allot_heap_try_resize(self->heap, block, ALLOT_ALIGNMENT, bytes).block == NULL) {
        return false;
    }
    add_used(self, bytes - old_bytes);
    if (!self->is_resident) {
        const size_t before = end_tract(self, block, old_bytes);
        const size_t after = end_tract(self, block, bytes);
        (void)occupy(self, before, after);
        vacate(self, after, before);
    }
    return true;
}

static uintptr_t address_of_tract(const segment *self, size_t tract)
{
    return (uintptr_t)self + tract * SEGMENT_TRACT_BYTES;
}

void segment_expect_growth(segment *self, const void *block)
{
    const size_t page = tract_of(self, (uintptr_t)block) / HUGE_PAGE_TRACTS + 1U;
    const size_t first = page * HUGE_PAGE_TRACTS;
    const size_t end = first + HUGE_PAGE_TRACTS;
    if (self->is_resident || end * SEGMENT_TRACT_BYTES > self->bytes ||
        (self->huge_pages >> page & 1U) != 0 || (uintptr_t)self % SYSTEM_HUGE_PAGE_BYTES != 0) {
        return;
    }
    for (size_t i = first; i < end; i++) {
        if (self->tracts[i].is_dirty) {
            return;
        }
    }
    self->huge_pages |= 1U << page;
    if (system_advise(address_of_tract(self, first), SYSTEM_HUGE_PAGE_BYTES, MADV_HUGEPAGE)) {
        // One touch brings in all of it.
        (void)occupy(self, first, end);
        vacate(self, first, end);
    }
}

static bool is_idle(segment_tract tract)
{
    return tract.blocks == 0 && tract.is_dirty;
}

/// The kernel would otherwise fill a huge page that has been purged in part.
static void forgo_huge_pages(segment *self, size_t first, size_t end)
{
    const uint32_t from = (uint32_t)(first / HUGE_PAGE_TRACTS);
    const uint32_t to = (uint32_t)((end - 1U) / HUGE_PAGE_TRACTS) + 1U;
    const uint32_t pages = low_bits(to) - low_bits(from);
    if ((self->huge_pages & pages) != 0) {
        self->huge_pages &= ~pages;
        (void)system_advise(address_of_tract(self, (size_t)from * HUGE_PAGE_TRACTS),
                            (to - from) * SYSTEM_HUGE_PAGE_BYTES, MADV_NOHUGEPAGE);
    }
}

void segment_purge(segment *self, size_t kept_bytes)
{
    size_t end = self->bytes / SEGMENT_TRACT_BYTES;
    while (self->idle_bytes != 0 && self->totals->idle_bytes > kept_bytes) {
        while (!is_idle(self->tracts[end - 1U])) {
            end--;
        }
        const size_t excess = self->totals->idle_bytes - kept_bytes;
        size_t first = end - 1U;
        while (is_idle(self->tracts[first - 1U]) && (end - first) * SEGMENT_TRACT_BYTES < excess) {
            first--;
        }
        const size_t bytes = (end - first) * SEGMENT_TRACT_BYTES;
        forgo_huge_pages(self, first, end);
        if (!system_advise(address_of_tract(self, first), bytes, MADV_DONTNEED)) {
            // The program has locked its memory, and so wants it kept.
            add_idle(self, 0U - self->idle_bytes);
            self->is_resident = true;
            return;
        }
        add_idle(self, 0U - bytes);
        for (; end > first; end--) {
            self->tracts[end - 1U].is_dirty = false;
        }
    }
}
