// usage: dump_world FILE
// Writes the world's memory to FILE, and prints what the library itself says of each allocator.
#include "world.h"

#include <allot/owners.h>

#include <inttypes.h>
#include <stdio.h>

static bool count_used(const allot_block *block, void *context)
{
    *(size_t *)context += block->used;
    return true;
}

static void print(const char *kind, const void *handle, allot_stats stats, size_t used_blocks)
{
    printf("%s 0x%" PRIxPTR " total %zu used %zu free %zu in %zu\n", kind, (uintptr_t)handle,
           stats.total_bytes, stats.used_bytes, stats.free_bytes, used_blocks);
}

int main(int argc, char **argv)
{
    // The library counts a growing slab together with its heap, and the banks with theirs.
    static const char *const kinds[PART_FIXED_CACHE] = {
        [PART_HEAP] = "heap",     [PART_LIST_HEAP] = "list_heap", [PART_POOL] = "pool",
        [PART_BITMAP] = "bitmap", [PART_FIXED_SLAB] = "slab",     [PART_ARENA] = "arena"};
    world_open(1);
    for (int i = 0; i < 3000; i++) {
        world_call((world_part)world_random(PART_COUNT));
    }
    FILE *file = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (file == NULL || fwrite(&world, sizeof world, 1, file) != 1 || fclose(file) != 0) {
        return 1;
    }
    for (size_t part = 0; part < PART_FIXED_CACHE; part++) {
        size_t used = 0;
        if (kinds[part] != NULL && allot_walk(world.allocators[part], count_used, &used)) {
#if ALLOT_GUARDS // An arena's walk gives chunks, but the tool can tell its blocks.
            used = part == PART_ARENA
                       ? allot_account_of(world.allocators[part], (allot_owner){0}).live_blocks
                       : used;
#endif
            print(kinds[part], world.allocators[part].self, allot_stats_of(world.allocators[part]),
                  used);
        }
    }
    size_t used = 0;
    allot_walk(world.allocators[PART_LOCAL], count_used, &used);
    printf("local_group in %zu\n", used);
    used = 0;
    allot_cache_walk(world.caches[0], count_used, &used);
    print("cache", world.caches[0], allot_cache_stats(world.caches[0]), used);
    // Counting the heaps of the banks, the growing slab and the locals.
    printf("%d allocators, 6 nested\n", PART_COUNT + 4);
    return 0;
}
