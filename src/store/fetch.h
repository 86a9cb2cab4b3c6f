/// A large class's leaves and records are scattered, and a walk does best to ask for many at once.
/// Nothing here changes a result.
#ifndef ALLOT_STORE_FETCH_H
#define ALLOT_STORE_FETCH_H

#include "store/tree.h"

/// Starts to fetch the records of `count` entries of a leaf.
void allot_store_fetch_records(const allot_table *table, const store_entry *entries,
                               uint32_t count);

/// Starts to fetch the first records from the probe up to the prefix `bound`. Returns how many
/// leaves it has seen to.
uint32_t allot_store_fetch_range(const store_probe *probe, uint32_t bound,
                                 allot_direction direction);

#endif
