/// A store for the emulated core. Each call is a transaction, and returns its status.
#ifndef BENCH_STORE_IMAGES_SMALL_STORE_H
#define BENCH_STORE_IMAGES_SMALL_STORE_H

#include <stdint.h>

enum {
    SMALL_STORE_RECORDS = 44,
    SMALL_STORE_CHANGES = 8,
};

void small_store_open(void);
uint32_t small_store_insert(uint32_t id);
uint32_t small_store_find(uint32_t id);
uint32_t small_store_delete(uint32_t id);

/// The most stack that any call has used.
uint32_t small_store_stack_bytes(void);

#endif
