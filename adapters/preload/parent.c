// local/parent.h, for Linux. A chunk comes from an arena, and its `home` is then its segment. A
// huge one is a mapping of its own, which the kernel zeroes, can resize without copying, and gets
// back at once.
#include "adapters/preload/parent.h"

#include "adapters/preload/arenas.h"
#include "adapters/preload/map.h"
#include "local/parent.h"

#include <errno.h>
#include <string.h>

enum {
    FIRST_HUGE_BYTES = 512 << 10,
    /// The homes of mappings. Any other is a segment.
    HOME_OF_BLOCK = 0,
    HOME_OF_STRAY_SLOTS = 1,
};

/// Rises past each size that is freed, since that size is likely to be asked for again.
static shared_word huge_bytes = {FIRST_HUGE_BYTES};
static shared_word mapping_count;
static shared_word mapping_bytes;
static shared_word stray_slot_bytes;

own_mappings parent_own_mappings(void)
{
    return (own_mappings){shared_peek(&mapping_count), shared_peek(&mapping_bytes),
                          shared_peek(&stray_slot_bytes)};
}

void parent_avoid_own_mappings(void)
{
    shared_poke(&huge_bytes, ARENA_MOST_BYTES);
}

static size_t in_pages(size_t bytes)
{
    return bytes + padding_to(bytes, system_page_bytes());
}

static void *map_alone(size_t bytes)
{
    void *const memory = system_map(in_pages(bytes));
    if (memory == NULL) {
        return NULL;
    }
    if (!map_cover(memory, bytes)) {
        system_unmap(memory, in_pages(bytes));
        return NULL;
    }
    return memory;
}

/// Adds a mapping to the statistics or, with a `count` of -1, takes it out.
static void count_mapping(uintptr_t home, size_t bytes, uintptr_t count)
{
    if (home == HOME_OF_STRAY_SLOTS) {
        (void)shared_add(NULL, &stray_slot_bytes, count * bytes);
        return;
    }
    (void)shared_add(NULL, &mapping_count, count);
    (void)shared_add(NULL, &mapping_bytes, count * in_pages(bytes));
}

local_grant allot_local_parent_take(allot_local_group *group, size_t bytes, local_purpose purpose)
{
    (void)group;
    const bool is_huge = !system_is_real_time && bytes >= shared_peek(&huge_bytes);
    void *memory = is_huge ? map_alone(bytes) : NULL;
    if (memory != NULL) {
        arenas_make_way(bytes);
    } else if (system_is_real_time || bytes <= ARENA_MOST_BYTES) {
        const arena_grant grant = arenas_take(bytes, purpose == LOCAL_FOR_DENSE_SLOTS);
        if (ALLOT_LIKELY(grant.memory != NULL)) {
            if (purpose == LOCAL_FOR_ZEROS) {
                memset(grant.memory, 0, grant.dirty_bytes);
            }
            return (local_grant){.memory = grant.memory, .home = (uintptr_t)grant.home};
        }
    }
    // A fork may be waiting for a lock that this thread holds, so the thread must not wait for it.
    if (memory == NULL && (!system_is_real_time || arenas_are_frozen())) {
        (void)arenas_purge(0);
        memory = map_alone(bytes);
    }
    const bool is_for_slots = purpose == LOCAL_FOR_SLOTS || purpose == LOCAL_FOR_DENSE_SLOTS;
    const uintptr_t home = is_for_slots ? HOME_OF_STRAY_SLOTS : HOME_OF_BLOCK;
    if (memory != NULL) {
        count_mapping(home, bytes, 1);
    }
    return (local_grant){.memory = memory, .home = home};
}

void allot_local_parent_give(allot_local_group *group, local_grant grant, size_t bytes)
{
    (void)group;
    if (ALLOT_LIKELY(grant.home > HOME_OF_STRAY_SLOTS)) {
        arenas_give(pointer_to(grant.home), grant.memory, bytes);
        return;
    }
    if (bytes >= shared_peek(&huge_bytes) && bytes < ARENA_MOST_BYTES) {
        shared_poke(&huge_bytes, bytes + 1U);
    }
    system_unmap(grant.memory, in_pages(bytes));
    count_mapping(grant.home, bytes, UINTPTR_MAX);
}

void *allot_local_parent_resize(allot_local_group *group, local_grant grant, size_t old_bytes,
                                size_t bytes)
{
    (void)group;
    if (grant.home != HOME_OF_BLOCK) {
        return arenas_resize(pointer_to(grant.home), grant.memory, old_bytes, bytes) ? grant.memory
                                                                                     : NULL;
    }
    if (in_pages(bytes) == in_pages(old_bytes)) {
        return grant.memory;
    }
    shared_word *const leaf = system_is_real_time ? NULL : map_borrow_leaf();
    if (leaf == NULL) {
        return NULL;
    }
    void *const moved = system_remap(grant.memory, in_pages(old_bytes), in_pages(bytes));
    // The header and the block's first byte share a page, so one leaf is enough.
    map_return_leaf(leaf, moved != NULL ? moved : grant.memory);
    if (moved != NULL) {
        (void)shared_add(NULL, &mapping_bytes, in_pages(bytes) - in_pages(old_bytes));
        arenas_make_way(bytes > old_bytes ? bytes - old_bytes : 0U);
    }
    return moved;
}

void allot_local_parent_refuse(allot_local_group *group, size_t bytes, size_t alignment)
{
    (void)group;
    (void)bytes;
    (void)alignment;
    errno = ENOMEM;
}
