// A conservative mark: any aligned word that points into a live block keeps it, and then its words
// count too. The roots are the registers and all of the dump that is neither a block nor
// bookkeeping. Each word of the dump is first labelled with what it is part of, so that following a
// pointer takes no search through the blocks.
#include "base/array.h"
#include "dump/steps.h"

#include <stdlib.h>
#include <string.h>

/// LABEL_ROOT, LABEL_IGNORED, or the number of a live block counted from LABEL_FIRST_BLOCK.
typedef uint32_t word_label;

enum {
    LABEL_ROOT,
    LABEL_IGNORED,
    LABEL_FIRST_BLOCK,
    WORD_BYTES = sizeof(uint32_t),
};

typedef struct mark_search {
    examination *exam;
    const dump_memory *memory;
    uint32_t pointer_bytes;
    word_label **labels;  ///< For each segment.
    found_block **blocks; ///< By their numbers.
    size_t block_count;
    word_label *pending; ///< Reached, but not yet read.
    size_t pending_count;
} mark_search;

static word_label *labels_at(const mark_search *search, const memory_segment *segment,
                             target_address address)
{
    return search->labels[segment - search->memory->segments] +
           (address - segment->range.start) / WORD_BYTES;
}

/// Does nothing unless the dump holds all of `range`.
static bool paint(const mark_search *search, address_range range, word_label label)
{
    const memory_segment *segment = memory_segment_at(search->memory, range.start);
    if (segment == NULL || range.bytes > range_end(segment->range) - range.start ||
        !may_step(search->exam, range.bytes / WORD_BYTES)) {
        return false;
    }
    word_label *labels = labels_at(search, segment, range.start);
    for (uint64_t i = 0; i < range.bytes / WORD_BYTES; i++) {
        labels[i] = label;
    }
    return true;
}

/// A block that is not labelled counts as a root. That suits what cannot be judged: a block that
/// holds another allocator, an arena's stretch, and a cache's free but constructed object.
static void label_block(mark_search *search, const found_allocator *allocator, found_block *block)
{
    const address_range whole = {block->start, block->bytes};
    if (block->is_host || block->state == BLOCK_UNKNOWN ||
        (block->start | block->bytes) % WORD_BYTES != 0) {
        return;
    }
    if (block->state != BLOCK_USED) {
        paint(search, whole, allocator->kind == FOUND_CACHE ? LABEL_ROOT : LABEL_IGNORED);
        return;
    }
    // A pointer to a header is the allocator's own, or is to the end of the block before.
    const uint32_t header_bytes =
        allocator->header_bytes < block->bytes ? allocator->header_bytes : 0;
    if (allocator->kind != FOUND_ARENA &&
        paint(search, whole, (word_label)(LABEL_FIRST_BLOCK + search->block_count))) {
        paint(search, (address_range){block->start, header_bytes}, LABEL_IGNORED);
        block->is_unreachable = true;
        search->blocks[search->block_count++] = block;
    }
}

static void follow(mark_search *search, const uint8_t *pointer)
{
    wide_value words = {0};
    memcpy(&words.low, pointer, WORD_BYTES);
    if (search->pointer_bytes == sizeof words) {
        memcpy(&words.high, pointer + WORD_BYTES, WORD_BYTES);
    }
    const memory_segment *segment = memory_segment_at(search->memory, wide_address(words));
    const word_label label =
        segment == NULL ? LABEL_ROOT : *labels_at(search, segment, wide_address(words));
    if (label >= LABEL_FIRST_BLOCK && search->blocks[label - LABEL_FIRST_BLOCK]->is_unreachable) {
        search->blocks[label - LABEL_FIRST_BLOCK]->is_unreachable = false;
        search->pending[search->pending_count++] = label;
    }
}

/// Follows those words of `range`, which is in the dump, that have `label`.
static void read_words(mark_search *search, address_range range, word_label label)
{
    const memory_segment *segment = memory_segment_at(search->memory, range.start);
    const word_label *labels = labels_at(search, segment, range.start);
    const uint8_t *contents = segment->contents + (range.start - segment->range.start);
    for (uint64_t at = 0; at + search->pointer_bytes <= range.bytes; at += WORD_BYTES) {
        if (labels[at / WORD_BYTES] == label) {
            follow(search, contents + at);
        }
    }
}

static void mark(mark_search *search)
{
    const core_facts *core = &search->exam->image->core;
    for (size_t i = 0; i + search->pointer_bytes / WORD_BYTES <= core->register_word_count; i++) {
        follow(search, (const uint8_t *)&core->register_words[i]);
    }
    for (size_t i = 0; i < search->memory->count; i++) {
        read_words(search, search->memory->segments[i].range, LABEL_ROOT);
    }
    while (search->pending_count != 0) {
        const word_label label = search->pending[--search->pending_count];
        const found_block *block = search->blocks[label - LABEL_FIRST_BLOCK];
        read_words(search, (address_range){block->start, block->bytes}, label);
    }
}

/// Live blocks are roots to each other, so the dump needs them all. A bitmap's are often a
/// device's memory, which cannot be dumped.
static void require_blocks(const examination *exam, const found_allocator *allocator)
{
    dump_findings *findings = exam->findings;
    for (size_t i = 0; allocator->kind != FOUND_BITMAP && i < allocator->region_count; i++) {
        const address_range lack = memory_lacks(&exam->image->memory, allocator->regions[i]);
        if (lack.bytes != 0 && allocator->missing_count == 0) {
            APPEND(findings->missing_roots, findings->missing_root_count, lack);
            findings->roots = ROOTS_LACKING;
        }
    }
    if (allocator->missing_count != 0) {
        findings->roots = ROOTS_LACKING;
    }
}

static void label_allocators(mark_search *search)
{
    const dump_findings *findings = search->exam->findings;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        if (allocator->is_stale) {
            continue;
        }
        // A cache's state has the program's own context pointer.
        paint(search, allocator->state,
              allocator->kind == FOUND_CACHE ? LABEL_ROOT : LABEL_IGNORED);
        for (size_t j = 0; j < allocator->annex_count; j++) {
            paint(search, allocator->annexes[j], LABEL_IGNORED);
        }
        for (size_t j = 0; j < allocator->block_count; j++) {
            label_block(search, allocator, &allocator->blocks[j]);
        }
    }
}

void find_unreachable(examination *exam)
{
    const dump_findings *findings = exam->findings;
    mark_search search = {
        .exam = exam, .memory = &exam->image->memory, .pointer_bytes = WORD_BYTES};
    size_t most = 0;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *allocator = &findings->allocators[i];
        if (!allocator->is_stale) {
            require_blocks(exam, allocator);
            most += allocator->block_count;
            search.pointer_bytes =
                allocator->block_count != 0 ? allocator->pointer_bytes : search.pointer_bytes;
        }
    }
    if (!can_show_leaks(findings) || most == 0) {
        return;
    }
    search.labels = array_resize(NULL, search.memory->count, sizeof *search.labels);
    for (size_t i = 0; i < search.memory->count; i++) {
        search.labels[i] = array_of_zeros(search.memory->segments[i].range.bytes / WORD_BYTES + 1,
                                          sizeof(word_label));
    }
    search.blocks = array_resize(NULL, most, sizeof(found_block *));
    search.pending = array_resize(NULL, most, sizeof *search.pending);
    label_allocators(&search);
    mark(&search);
    for (size_t i = 0; i < search.memory->count; i++) {
        free(search.labels[i]);
    }
    free(search.labels);
    free(search.blocks);
    free(search.pending);
}
