#include "pool/guarded.h"

/// The most blocks that fit in `bytes` from the handle, found a bit at a time: some cores have no
/// instruction to divide.
ALLOT_INLINE uint32_t pool_capacity_of(uintptr_t handle, uint32_t bytes, uint32_t stride,
                                       uint32_t alignment)
{
    uint32_t count = 0;
    for (uint32_t bit = 30; bit-- > 0;) {
        const uint32_t more = count | 1U << bit;
        if (stride <= bytes >> bit &&
            pool_blocks_offset(handle, more, alignment) + more * stride <= bytes) {
            count = more;
        }
    }
    return count;
}

ALLOT_FUNCTION allot_pool *allot_pool_init(void *memory, size_t bytes, size_t block_bytes,
                                           size_t alignment)
{
    const uintptr_t address = (uintptr_t)memory;
    if (memory == NULL || bytes > ALLOT_POOL_MAX_BYTES || bytes > UINTPTR_MAX - address ||
        bytes < ALLOT_POOL_GUARD_BYTES + ALLOT_POOL_STATE_BYTES || block_bytes - 1U >= bytes ||
        alignment > bytes || !is_power_of_two(alignment)) {
        return NULL;
    }
    const uintptr_t handle =
        address + padding_to(address, sizeof(uint32_t)) + ALLOT_POOL_GUARD_BYTES;
    const uint32_t stride = pool_stride_for(block_bytes, alignment);
    const uint32_t capacity =
        pool_capacity_of(handle, (uint32_t)(address + bytes - handle), stride, (uint32_t)alignment);
    if (capacity == 0) {
        return NULL;
    }
    allot_pool *const pool = pointer_to(handle);
    if (ALLOT_GUARDS) {
        allot_guard_open(guard_state_before(pool), memory, bytes);
        *pool_block_bytes(pool) = (uint32_t)block_bytes;
    }
    const uint32_t shift = trailing_zeros(stride);
    const uint32_t inverse = inverse_of_odd(stride >> shift);
    const uintptr_t first_block =
        handle + pool_blocks_offset(handle, capacity, (uint32_t)alignment);
    *pool = (allot_pool){
        .stamp = stamp_for(pool, POOL_MAGIC, POOL_FORMAT_VERSION),
        .inverse = inverse,
        .bias = 0U - (uint32_t)first_block * inverse,
        .shift = shift,
        .capacity = capacity,
        .stride = stride,
        .first_block = widen(first_block),
        .free_blocks = capacity,
        .lowest_free = capacity,
        .alignment = (uint32_t)alignment,
        .total_bytes = (uint32_t)bytes,
    };
    return pool;
}
