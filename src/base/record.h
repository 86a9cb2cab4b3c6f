/// What every allocator's state records, so that a bare RAM dump is enough to read it. All of it is
/// 32-bit words, laid out alike on every machine.
#ifndef ALLOT_BASE_RECORD_H
#define ALLOT_BASE_RECORD_H

#include "base/compiler.h"

#include <allot/inspect.h>

/// An address or size of either width.
typedef struct wide_value {
    uint32_t low;
    uint32_t high;
} wide_value;

ALLOT_INLINE wide_value widen(uint64_t value)
{
    return (wide_value){.low = (uint32_t)value, .high = (uint32_t)(value >> 32)};
}

ALLOT_INLINE size_t narrow(wide_value value)
{
    return (size_t)((uint64_t)value.high << 32 | value.low);
}

/// Says what an allocator is, how it was built and where it was.
typedef struct allocator_stamp {
    uint32_t magic;  ///< Four letters that name the kind.
    uint32_t format; ///< From the low byte up: version, alignment, checks, bytes in a pointer.
    wide_value self; ///< The address of the handle.
} allocator_stamp;

#define STAMP_MAGIC(a, b, c, d)                                                                    \
    ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

/// The level of checks in a stamp.
enum {
#if ALLOT_GUARDS
    STAMP_CHECKS = 2, ///< A sanitizer brings guards at any level.
#else
    STAMP_CHECKS = ALLOT_CHECKS,
#endif
    STAMP_CHECKS_UNGUARDED = ALLOT_CHECKS != 0, ///< For a kind that has no guards in any build.
};

ALLOT_INLINE allocator_stamp stamp_at(const void *allocator, uint32_t magic, uint32_t version,
                                      uint32_t checks)
{
    return (allocator_stamp){
        .magic = magic,
        .format = STAMP_MAGIC(version, ALLOT_ALIGNMENT, checks, sizeof allocator),
        .self = widen((uintptr_t)allocator),
    };
}

ALLOT_INLINE allocator_stamp stamp_for(const void *allocator, uint32_t magic, uint32_t version)
{
    return stamp_at(allocator, magic, version, STAMP_CHECKS);
}

ALLOT_INLINE bool stamp_is_sound_at(const allocator_stamp *stamp, const void *allocator,
                                    uint32_t magic, uint32_t version, uint32_t checks)
{
    const allocator_stamp sound = stamp_at(allocator, magic, version, checks);
    return stamp->magic == sound.magic && stamp->format == sound.format &&
           stamp->self.low == sound.self.low && stamp->self.high == sound.self.high;
}

ALLOT_INLINE bool stamp_is_sound(const allocator_stamp *stamp, const void *allocator,
                                 uint32_t magic, uint32_t version)
{
    return stamp_is_sound_at(stamp, allocator, magic, version, STAMP_CHECKS);
}

/// How many requests failed for lack of memory, and the last of them.
typedef struct failure_record {
    uint32_t count;
    wide_value bytes;
    uint32_t alignment; ///< Stops at UINT32_MAX.
    uint32_t free_bytes;
} failure_record;

ALLOT_INLINE void record_failure(failure_record *record, size_t bytes, size_t alignment,
                                 uint32_t free_bytes)
{
    record->count += record->count != UINT32_MAX ? 1U : 0U;
    record->bytes = widen(bytes);
    record->alignment = widen(alignment).high != 0 ? UINT32_MAX : (uint32_t)alignment;
    record->free_bytes = free_bytes;
}

ALLOT_INLINE allot_failure last_failure(const failure_record *record)
{
    return (allot_failure){
        .bytes = narrow(record->bytes),
        .alignment = record->alignment,
        .free_bytes = record->free_bytes,
    };
}

/// The free bytes and their low-water mark, kept so that most calls update one word for both.
typedef struct free_gauge {
    uint32_t lowest;
    uint32_t above_lowest;
} free_gauge;

ALLOT_INLINE uint32_t gauge_free_bytes(const free_gauge *gauge)
{
    return gauge->lowest + gauge->above_lowest;
}

ALLOT_INLINE void gauge_take(free_gauge *gauge, uint32_t bytes)
{
    uint32_t above = 0;
    if (ALLOT_UNLIKELY(subtraction_wraps(gauge->above_lowest, bytes, &above))) {
        gauge->lowest += above;
        above = 0;
    }
    gauge->above_lowest = above;
}

ALLOT_INLINE void gauge_give(free_gauge *gauge, uint32_t bytes)
{
    gauge->above_lowest += bytes;
}

ALLOT_INLINE void gauge_reset_lowest(free_gauge *gauge)
{
    *gauge = (free_gauge){.lowest = gauge_free_bytes(gauge)};
}

/// The statistics of an allocator whose blocks, used and free, take `block_bytes`.
ALLOT_INLINE allot_stats stats_from(uint32_t total_bytes, uint32_t block_bytes,
                                    const free_gauge *gauge, const failure_record *failures)
{
    return (allot_stats){
        .total_bytes = total_bytes,
        .used_bytes = block_bytes - gauge_free_bytes(gauge),
        .free_bytes = gauge_free_bytes(gauge),
        .overhead_bytes = total_bytes - block_bytes,
        .lowest_free_bytes = gauge->lowest,
        .failures = failures->count,
        .last_failure = last_failure(failures),
    };
}

#endif
