/// A unique hash index. Its buckets are never resized. Each is a digital search tree through the
/// records themselves, which branches on the hash's bits and then on the key's, so that no choice
/// of keys makes a path longer than those bits are many.
#ifndef ALLOT_STORE_HASH_H
#define ALLOT_STORE_HASH_H

#include "store/key.h"

ALLOT_INLINE uint32_t *store_buckets(const allot_table *table, const store_root *root)
{
    return (uint32_t *)(void *)table->roots + root->hash.buckets;
}

ALLOT_INLINE uint32_t *store_children(const store_probe *probe, store_record *record)
{
    return (uint32_t *)(void *)record + probe->root->hash.links;
}

/// Sixteen consecutive numbers share a line of buckets, so that a counter stays in the cache.
ALLOT_INLINE uint32_t *store_bucket_for(const store_probe *probe, uint32_t hash)
{
    const uint32_t seed = probe->index->key_words == 1 ? probe->key[0] : hash ^ hash >> 16;
    const uint32_t spread = (seed >> 4) * STORE_GOLDEN;
    // About spread * lines / 2^32, and never more, with no 64-bit product.
    const uint32_t lines = probe->table->bucket_lines;
    const uint32_t line = (spread >> 16) * (lines >> 16) +
                          ((spread >> 16) * (lines & 0xFFFFU) >> 16) +
                          ((spread & 0xFFFFU) * (lines >> 16) >> 16);
    return &store_buckets(probe->table, probe->root)[line * 16U + ((seed + (spread >> 8)) & 15U)];
}

/// The link that holds the slot with the probe's key, or else the empty one where it belongs.
ALLOT_STEP uint32_t *store_hash_seek(const store_probe *probe)
{
    uint32_t bits = store_hash(probe);
    uint32_t *link = store_bucket_for(probe, bits);
    for (uint32_t depth = 0; *link != STORE_NONE; depth++) {
        store_record *const record = store_record_at(probe->table, *link);
        prefetch(record); // The serial and the links may lie in other lines than the key.
        prefetch(store_children(probe, record) + 1);
        if (store_has_key(probe, store_data_of(record))) {
            break;
        }
        if (ALLOT_UNLIKELY(depth % 32U == 0 && depth != 0)) {
            bits = probe->key[depth / 32U - 1U];
        }
        link = &store_children(probe, record)[bits >> 31];
        bits <<= 1;
    }
    return link;
}

ALLOT_INLINE void store_hash_insert(const store_probe *probe, uint32_t slot, store_record *record)
{
    uint32_t *const children = store_children(probe, record);
    children[0] = STORE_NONE;
    children[1] = STORE_NONE;
    *store_hash_seek(probe) = slot;
}

/// Any leaf beneath the record shares its path, and so can take its place.
ALLOT_INLINE void store_hash_remove(const store_probe *probe, store_record *record)
{
    uint32_t *const link = store_hash_seek(probe);
    uint32_t *const orphans = store_children(probe, record);
    uint32_t *leaf_link = link;
    uint32_t *children = orphans;
    while ((children[0] & children[1]) != STORE_NONE) {
        leaf_link = &children[children[0] == STORE_NONE ? 1 : 0];
        children = store_children(probe, store_record_at(probe->table, *leaf_link));
    }
    *link = *leaf_link;
    *leaf_link = STORE_NONE;
    children[0] = orphans[0];
    children[1] = orphans[1];
}

#endif
