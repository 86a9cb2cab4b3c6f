/// The allocators that have guards. Each test of the guards runs on all of them.
#ifndef ALLOT_TESTS_GUARD_SUBJECTS_H
#define ALLOT_TESTS_GUARD_SUBJECTS_H

#include <allot/allocator.h>

typedef struct subject {
    const char *name;
    /// With room for 300 blocks of 100 bytes, in memory from subject_memory.
    allot_allocator (*open)(void);
    size_t max_bytes; ///< At least 100.
    size_t max_alignment;
    /// It reuses nothing that is freed, has no quarantine, and resizes in place when it can.
    bool is_arena;
} subject;

/// fenced_memory, unless a test needs another kind.
extern uint8_t *(*subject_memory)(size_t bytes);

/// Ends with one that has no name.
extern const subject subjects[];

#endif
