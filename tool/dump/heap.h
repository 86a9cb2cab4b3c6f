/// What the heap's reader shares between its blocks (heap.c) and its lists (heap_lists.c).
#ifndef ALLOT_TOOL_DUMP_HEAP_H
#define ALLOT_TOOL_DUMP_HEAP_H

#include "dump/reader.h"

#include "heap/verify.h"

typedef struct heap_reader {
    dump_reader *reader;
    heap_state state;
    heap_ref handle;
    heap_span spans[ALLOT_HEAP_MAX_REGIONS];
} heap_reader;

static inline target_address heap_address(const heap_reader *heap, heap_ref ref)
{
    const found_allocator *allocator = heap->reader->allocator;
    return allocator->pointer_bytes == sizeof ref
               ? ref
               : allocator->handle + (target_address)(int64_t)(int32_t)ref;
}

static inline heap_ref heap_ref_of(const heap_reader *heap, target_address address)
{
    return (heap_ref)(address - heap->reader->allocator->handle) + heap->handle;
}

static inline uint32_t heap_word(const heap_reader *heap, heap_ref ref)
{
    return memory_word(heap->reader->memory, heap_address(heap, ref));
}

/// A header, as it reads.
typedef struct heap_header {
    bool is_valid; ///< It is a word that the heap could have written here.
    block_tag tag;
    heap_ref end;
} heap_header;

/// `start` may be any value.
heap_header heap_header_at(const heap_reader *heap, heap_ref start);

static inline bool is_used_header(heap_header header)
{
    return header.is_valid && (header.tag & TAG_USED) != 0;
}

/// Verifies the lists against the blocks, all of which have been read.
void check_heap_lists(const heap_reader *heap);

#endif
