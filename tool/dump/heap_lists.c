// Verifies a heap's lists. A call in progress leaves links that lead to where a hole ends or lately
// did, and a hole that is on no list yet. A stray write leaves anything, in a hole that is on one.
#include "dump/heap.h"

#include "heap/counts.h"

/// The last three words of a listed block.
typedef struct hole_links {
    uint32_t previous;
    heap_ref next;
    heap_ref footer;
} hole_links;

static hole_links links_before(const heap_reader *heap, heap_ref end)
{
    hole_links links;
    memory_read(heap->reader->memory, heap_address(heap, end) - sizeof links, &links, sizeof links);
    return links;
}

static uint32_t lists_in(const heap_reader *heap)
{
    const uint32_t room = (heap->state.first_block - heap->handle) / (uint32_t)sizeof(heap_ref);
    return room < LIST_COUNT ? room : LIST_COUNT;
}

static heap_ref head_place(const heap_reader *heap, uint32_t number)
{
    return heap->handle + number * (uint32_t)sizeof(heap_ref);
}

static bool is_head(const heap_reader *heap, uint32_t number, heap_ref end)
{
    return number >= COUNTING_HEADS && number < lists_in(heap) &&
           heap_word(heap, head_place(heap, number)) == end;
}

/// The list of the hole that ends at `end`, which may be any value; LIST_COUNT if none does.
static uint32_t list_of(const heap_reader *heap, heap_ref end)
{
    const heap_ref start = links_before(heap, end).footer;
    const heap_header header = heap_header_at(heap, start);
    return header.is_valid && header.tag == TAG_LISTED && header.end == end
               ? list_number(class_of(end - start))
               : LIST_COUNT;
}

/// Whether a hole ends at `end`, or could have done before the call in progress.
static bool is_plausible_link(const heap_reader *heap, heap_ref end)
{
    return end == heap->handle || heap_header_at(heap, end).is_valid ||
           (end % 8 == heap->handle % 8 && heap_word(heap, end) == end);
}

static bool is_listed_hole(const found_block *block)
{
    return block->state == BLOCK_FREE && block->bytes > SLIVER_BYTES;
}

/// Whether a list's head or another hole links to `end`.
static bool is_linked_to(const heap_reader *heap, heap_ref end)
{
    const found_allocator *allocator = heap->reader->allocator;
    for (uint32_t number = 0; number < LIST_COUNT; number++) {
        if (is_head(heap, number, end)) {
            return true;
        }
    }
    for (size_t i = 0; i < allocator->block_count; i++) {
        const found_block *block = &allocator->blocks[i];
        if (is_listed_hole(block) &&
            links_before(heap, heap_ref_of(heap, block->start + block->bytes)).next == end) {
            return true;
        }
    }
    return false;
}

static void note_links(const heap_reader *heap, heap_ref end, size_t offset, tear_likeness tear)
{
    reader_note(heap->reader, heap_address(heap, end) - sizeof(hole_links) + offset, tear,
                SUSPECT_WRITE_AFTER_FREE,
                offset == offsetof(hole_links, footer) ? "a free block's footer is overwritten"
                                                       : "a free block's links are overwritten");
}

/// Says what is wrong with a hole that is not soundly linked.
static void judge_hole(const heap_reader *heap, heap_ref start, heap_ref end, hole_links links)
{
    const uint32_t number = list_number(class_of(end - start));
    if (!is_linked_to(heap, end)) {
        // The same is seen of a hole whose predecessor's link was zeroed.
        const bool follows_a_hole = list_of(heap, links.previous) == number;
        const bool was_first = links.previous == number;
        reader_note(heap->reader, heap_address(heap, start),
                    follows_a_hole || (was_first && links.footer == start) ? TEAR_POSSIBLE
                                                                           : TEAR_TYPICAL,
                    SUSPECT_STRAY_WRITE, "a free block is on no list");
        return;
    }
    const bool is_first = is_head(heap, links.previous, end);
    if (!is_first && links.previous != number &&
        (links.previous < LIST_COUNT || !is_plausible_link(heap, links.previous))) {
        note_links(heap, end, offsetof(hole_links, previous), TEAR_NEVER);
    } else if (!is_plausible_link(heap, links.next)) {
        // A block becomes the head of its list just before it is given a link.
        note_links(heap, end, offsetof(hole_links, next), is_first ? TEAR_POSSIBLE : TEAR_NEVER);
    } else if (links.footer != start) {
        // A hole that changes size gets its header first.
        const bool is_old_footer =
            heap_word(heap, links.footer) == end || heap_header_at(heap, links.footer).is_valid;
        note_links(heap, end, offsetof(hole_links, footer),
                   is_old_footer ? TEAR_TYPICAL : TEAR_NEVER);
    } else {
        // It has yet to move to its new class, or to learn that another went before it.
        const bool lags = is_first ? links.previous != number : links.previous == number;
        note_links(heap, end, 0, lags ? TEAR_TYPICAL : TEAR_POSSIBLE);
    }
}

static void check_hole(const heap_reader *heap, heap_ref start, heap_ref end)
{
    const uint32_t number = list_number(class_of(end - start));
    const hole_links links = links_before(heap, end);
    const bool is_reached = links.previous == number
                                ? is_head(heap, number, end)
                                : links.previous != end &&
                                      list_of(heap, links.previous) == number &&
                                      links_before(heap, links.previous).next == end;
    const bool leads_on =
        links.next == heap->handle ||
        (list_of(heap, links.next) == number && links_before(heap, links.next).previous == end);
    if (!is_reached || !leads_on || links.footer != start) {
        judge_hole(heap, start, end, links);
    }
}

static void check_head(const heap_reader *heap, uint32_t number)
{
    const size_class class = class_numbered(number);
    // The maps count down from the handle.
    const heap_ref map = heap->handle - (class.tier + 1U) * (uint32_t)sizeof(uint32_t);
    const bool is_mapped = (heap_word(heap, map) & map_bit(class)) != 0;
    const bool has_head = number >= COUNTING_HEADS && number < lists_in(heap);
    const heap_ref end = has_head ? heap_word(heap, head_place(heap, number)) : heap->handle;
    if (end != heap->handle && list_of(heap, end) == number) {
        heap->reader->allocator->findable_bytes = end - links_before(heap, end).footer;
    }
    if (end != heap->handle && list_of(heap, end) != number) {
        reader_note(heap->reader, heap_address(heap, head_place(heap, number)),
                    is_plausible_link(heap, end) ? TEAR_POSSIBLE : TEAR_NEVER, SUSPECT_STRAY_WRITE,
                    "the head of a list of free blocks is overwritten");
    } else if (is_mapped != (end != heap->handle)) {
        reader_note(heap->reader, heap_address(heap, map), has_head ? TEAR_POSSIBLE : TEAR_NEVER,
                    SUSPECT_STRAY_WRITE, "the map of the lists of free blocks is overwritten");
    }
}

void check_heap_lists(const heap_reader *heap)
{
    const found_allocator *allocator = heap->reader->allocator;
    for (size_t i = 0; i < allocator->block_count && !reader_met_damage(heap->reader); i++) {
        const found_block *block = &allocator->blocks[i];
        if (is_listed_hole(block)) {
            const heap_ref start = heap_ref_of(heap, block->start);
            check_hole(heap, start, start + block->bytes);
        }
    }
    for (uint32_t number = 0; number < LIST_COUNT; number++) {
        check_head(heap, number);
    }
}
