#include "dump/findings.h"

#include <stdlib.h>

void allocator_release(found_allocator *allocator)
{
    free(allocator->regions);
    free(allocator->annexes);
    free(allocator->blocks);
    free(allocator->origins);
    free(allocator->sites);
    free(allocator->accounts);
    free(allocator->members);
    free(allocator->missing);
}

void findings_release(dump_findings *findings)
{
    for (size_t i = 0; i < findings->allocator_count; i++) {
        allocator_release(&findings->allocators[i]);
    }
    free(findings->allocators);
    free(findings->missing_roots);
    *findings = (dump_findings){0};
}

named_block name_block(const found_allocator *allocator, const found_block *block)
{
    named_block named = {
        .address = block_address(allocator, block),
        .bytes =
            block->state == BLOCK_UNKNOWN ? block->bytes : usable_bytes(allocator, block->bytes),
    };
    if (allocator->origins != NULL) {
        named.origin = allocator->origins[block - allocator->blocks];
        named.bytes = named.origin.is_known ? named.origin.requested_bytes : named.bytes;
    }
    return named;
}

found_block *block_below(const found_allocator *allocator, target_address address)
{
    if (allocator->block_count == 0 || address < allocator->blocks[0].start) {
        return NULL;
    }
    size_t low = 0;
    for (size_t high = allocator->block_count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(allocator->blocks[middle].start <= address ? &low : &high) = middle;
    }
    return &allocator->blocks[low];
}

found_block *block_around(const found_allocator *allocator, target_address address)
{
    found_block *block = block_below(allocator, address);
    return block != NULL && address - block->start < block->bytes ? block : NULL;
}

uint64_t bytes_in_state(const found_allocator *allocator, block_state state)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < allocator->block_count; i++) {
        bytes += allocator->blocks[i].state == state ? allocator->blocks[i].bytes : 0;
    }
    return bytes;
}

bool knows_blocks(const found_allocator *allocator)
{
    return allocator->block_count != 0 &&
           (allocator->kind != FOUND_ARENA || allocator->checks == 2);
}

bool has_holes(const found_allocator *allocator)
{
    const found_kind kind = allocator->kind;
    return kind == FOUND_HEAP || kind == FOUND_BITMAP || kind == FOUND_LIST_HEAP ||
           is_kernel_heap(allocator);
}
