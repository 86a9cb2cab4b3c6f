/// The loop over a trace's events for a list heap. Part of build.c.
///
/// A list heap's search is linear, which would make a long replay quadratic. So once its searches
/// are long, trees of the holes say where each would end. The list heap's own code does the rest.
#ifndef ALLOT_TOOL_ENGINE_LIST_LOOP_H
#define ALLOT_TOOL_ENGINE_LIST_LOOP_H

#include "engine/loop.h"

enum {
    /// A search of this many holes takes as long as the trees do.
    SHORT_SEARCH = 96,
    /// By how much searches must have exceeded that in all, for the trees to be worth building.
    MOST_EXCESS_STEPS = 100000,
    /// An event adds at most three entries to a tree.
    EVENT_INSERTIONS = 3,
};

ALLOT_INLINE hole_entry entry_for(const allot_list_heap *heap, node_ref node)
{
    return (hole_entry){node, (int32_t)node_at(heap, node)->size};
}

/// First fit without an alignment needs only the tree by address.
ALLOT_INLINE uint32_t finder_bit_for(const allot_list_heap *heap, size_t alignment)
{
    return heap->fit == ALLOT_FIRST_FIT && alignment == ALLOT_ALIGNMENT ? 0U : (uint32_t)alignment;
}

/// A finder has the holes in the order of the heap's preference.
ALLOT_INLINE uint64_t finder_key_of(const allot_list_heap *heap, hole_entry hole)
{
    return (heap->fit == ALLOT_BEST_FIT ? (uint64_t)hole.bytes << 32 : 0U) | hole.key;
}

/// Adds a hole to each of the finders in `bits`, with the room that it has at their alignment.
static void add_to_finders(const allot_list_heap *heap, hole_index *index, uint32_t bits,
                           hole_entry hole)
{
    for (; bits != 0; bits &= bits - 1) {
        hole_tree *const finder = &index->finders[trailing_zeros(bits)];
        const uintptr_t lead = lead_for(heap, (node_ref)hole.key, bits & (0U - bits));
        const hole_entry entry = {finder_key_of(heap, hole),
                                  lead < (uintptr_t)hole.bytes ? hole.bytes - (int32_t)lead : 0};
        hole_place place;
        (void)hole_tree_seek(finder, entry.key, &place);
        hole_tree_insert_before(finder, &place, entry);
    }
}

static void erase_from_finders(const allot_list_heap *heap, hole_index *index, uint32_t bits,
                               hole_entry hole)
{
    for (; bits != 0; bits &= bits - 1) {
        hole_tree *const finder = &index->finders[trailing_zeros(bits)];
        hole_place place;
        (void)hole_tree_seek(finder, finder_key_of(heap, hole), &place);
        hole_tree_erase(finder, &place);
    }
}

/// The tree by address has the start node and the end marker too.
static void index_holes(const allot_list_heap *heap, hole_index *index)
{
    hole_tree *const tree = &index->by_address;
    index->finder_bits = 0;
    hole_tree_clear(tree, heap->end_marker);
    for (node_ref node = start_node(heap); node != heap->end_marker;
         node = node_at(heap, node)->next) {
        hole_place end;
        (void)hole_tree_seek(tree, node, &end);
        hole_tree_insert_before(tree, &end, entry_for(heap, node));
        hole_tree_reserve(tree, 1);
    }
}

static void open_finder(const allot_list_heap *heap, hole_index *index, uint32_t bit)
{
    hole_tree *const finder = &index->finders[trailing_zeros(bit)];
    index->finder_bits |= bit;
    hole_tree_clear(finder, UINT64_MAX);
    for (node_ref node = heap->start.next; node != heap->end_marker;
         node = node_at(heap, node)->next) {
        add_to_finders(heap, index, bit, entry_for(heap, node));
        hole_tree_reserve(finder, 1);
    }
}

static void prepare_for_event(const allot_list_heap *heap, hole_index *index, size_t alignment)
{
    const uint32_t missing = finder_bit_for(heap, alignment) & ~index->finder_bits;
    if (missing != 0) {
        open_finder(heap, index, missing);
    }
    hole_tree_reserve(&index->by_address, EVENT_INSERTIONS);
    for (uint32_t bits = index->finder_bits; bits != 0; bits &= bits - 1) {
        hole_tree_reserve(&index->finders[trailing_zeros(bits)], EVENT_INSERTIONS);
    }
}

/// The hole that search_free_list would choose, or else the end marker. Takes it out of the
/// finders, and gives its place in the tree by address.
static hole_entry choose_hole(const allot_list_heap *heap, hole_index *index, list_request request,
                              hole_place *place)
{
    const uint32_t bit = finder_bit_for(heap, request.alignment);
    hole_tree *const tree = bit != 0 ? &index->finders[trailing_zeros(bit)] : &index->by_address;
    const hole_entry found = hole_tree_fit(tree, (int32_t)request.block_bytes, place);
    if (found.bytes == HOLE_TREE_ENDLESS) {
        return (hole_entry){.key = heap->end_marker};
    }
    const hole_entry hole = entry_for(heap, (node_ref)found.key);
    erase_from_finders(heap, index, index->finder_bits & ~bit, hole);
    if (bit != 0) {
        hole_tree_erase(tree, place);
        (void)hole_tree_seek(&index->by_address, hole.key, place);
    }
    return hole;
}

static void *alloc_by_index(allot_list_heap *heap, hole_index *index, size_t alignment,
                            size_t bytes)
{
    hole_tree *const tree = &index->by_address;
    const list_request request = list_request_for(alignment, bytes);
    hole_place place;
    const hole_entry hole = bytes != 0 && bytes <= ALLOT_LIST_HEAP_MAX_ARRAY_BYTES
                                ? choose_hole(heap, index, request, &place)
                                : (hole_entry){.key = heap->end_marker};
    if (hole.key == heap->end_marker) {
        return allot_list_heap_aligned_alloc(heap, alignment, bytes); // For it to refuse.
    }
    const bool ends_search =
        heap->fit == ALLOT_FIRST_FIT || (uint32_t)hole.bytes == request.block_bytes;
    note_search_length(heap, ends_search ? hole_tree_rank(tree, &place) : tree->count - 2);
    hole_place before;
    const list_gap gap = {.below = (node_ref)hole_tree_before(tree, &place, &before).key,
                          .above = (node_ref)hole.key};
    const node_ref after = node_at(heap, gap.above)->next;
    void *const block = take_node(heap, gap, request);

    // What is left of the hole may lie on either side of the block.
    const node_ref first = node_at(heap, gap.below)->next;
    if (first == after) {
        hole_tree_erase(tree, &place);
        return block;
    }
    const node_ref last = node_at(heap, first)->next != after ? node_at(heap, first)->next : first;
    hole_tree_replace(tree, &place, entry_for(heap, last));
    add_to_finders(heap, index, index->finder_bits, entry_for(heap, last));
    if (first != last) {
        hole_tree_insert_before(tree, &place, entry_for(heap, first));
        add_to_finders(heap, index, index->finder_bits, entry_for(heap, first));
    }
    return block;
}

static void free_by_index(allot_list_heap *heap, hole_index *index, const void *block)
{
    hole_tree *const tree = &index->by_address;
    const node_ref node = node_of(heap, block);
    hole_place place;
    hole_place before;
    const hole_entry above = hole_tree_seek(tree, node, &place);
    const hole_entry below = hole_tree_before(tree, &place, &before);
    const list_gap gap = {(node_ref)below.key, (node_ref)above.key,
                          hole_tree_rank(tree, &place) - 1};
    release_node(heap, node, gap);

    const bool joins_below = node_at(heap, gap.below)->next != node;
    const node_ref merged = joins_below ? gap.below : node;
    const bool joins_above = node_at(heap, merged)->next != gap.above;
    if (joins_below) {
        erase_from_finders(heap, index, index->finder_bits, below);
    }
    if (joins_above) {
        erase_from_finders(heap, index, index->finder_bits, above);
    }
    add_to_finders(heap, index, index->finder_bits, entry_for(heap, merged));
    if (!joins_below && !joins_above) {
        hole_tree_insert_before(tree, &place, entry_for(heap, merged));
        return;
    }
    hole_tree_replace(tree, joins_below ? &before : &place, entry_for(heap, merged));
    if (joins_below && joins_above) {
        hole_tree_erase(tree, &place);
    }
}

/// As heap_4_operations, without the copy. False if the event is a request that gets NULL.
ALLOT_INLINE bool run_list_event(allot_allocator calls, const engine_run *run, size_t number)
{
    allot_list_heap *const heap = (allot_list_heap *)calls.self;
    const trace_event event = run->trace->events[number];
    held_block *const block = &run->blocks[event.slot];
    void *const old = event.kind != TRACE_ALLOC ? held_address(calls, *block) : NULL;
    if (event.kind == TRACE_FREE) {
        block->distance = 0;
    } else {
        const size_t alignment = alignment_of_event(run->trace, number);
        const unsigned char *const address =
            run->is_indexed ? alloc_by_index(heap, run->index, alignment, event.bytes)
                            : allot_list_heap_aligned_alloc(heap, alignment, event.bytes);
        if (address == NULL) {
            return false;
        }
        *block = hold(calls, address, event.bytes);
    }
    if (old != NULL && run->is_indexed) {
        free_by_index(heap, run->index, old);
    } else {
        allot_list_heap_free(heap, old);
    }
    return true;
}

static size_t run_on_list(allot_allocator calls, engine_run *run, size_t first, size_t end)
{
    const allot_list_heap *const heap = (const allot_list_heap *)calls.self;
    for (size_t i = first; i < end; i++) {
        if (!run->is_indexed && run->excess_steps > MOST_EXCESS_STEPS && run->index != NULL) {
            index_holes(heap, run->index);
            run->is_indexed = true;
        }
        if (run->is_indexed) {
            prepare_for_event(heap, run->index, alignment_of_event(run->trace, i));
        }
        const bool is_served = run_list_event(calls, run, i);
        const uint64_t steps = run->excess_steps + heap->searches.last;
        run->excess_steps = steps > SHORT_SEARCH ? steps - SHORT_SEARCH : 0;
        run->longest_search = heap->searches.longest;
        if (!is_served && run->trace->events[i].bytes != 0) {
            return i;
        }
        run->refused_zeros += !is_served;
    }
    return end;
}

#endif
