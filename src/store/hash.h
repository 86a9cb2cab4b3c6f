/// A unique hash index. Its buckets are never resized. Each is a digital search tree through the
/// records themselves, which branches on the hash's bits and then on the key's, so that no choice
/// of keys makes a path longer than those bits are many.
#ifndef ALLOT_STORE_HASH_H
#define ALLOT_STORE_HASH_H

#include "store/key.h"

/// The part of store_hash_seek_number for keys of other than 4 bytes.
uint32_t *allot_store_seek_number(allot_table *table, uint32_t index, const uint8_t *value);

ALLOT_INLINE uint32_t *store_buckets(const allot_table *table, const store_root *root)
{
    return (uint32_t *)(void *)table->roots + root->hash.buckets;
}

ALLOT_INLINE uint32_t *store_children(const store_root *root, store_record *record)
{
    return (uint32_t *)(void *)record + root->hash.links;
}

/// Sixteen consecutive numbers share a line of buckets, so that a counter stays in the cache.
ALLOT_INLINE uint32_t *store_bucket_for(const store_probe *probe, uint32_t fold)
{
    const uint32_t spread = (fold >> 4) * STORE_GOLDEN;
    const uint32_t lines = probe->table->bucket_lines;
    uint32_t *const buckets = store_buckets(probe->table, probe->root);
    if (ALLOT_UNLIKELY(store_is_large(probe->table) && fold % 16U == 0)) {
        const uint32_t *const next =
            &buckets[(size_t)high_product(spread + STORE_GOLDEN, lines) * 16U];
        prefetch(next);
        prefetch(next + 15);
    }
    return &buckets[high_product(spread, lines) * 16U + ((fold + (spread >> 8)) & 15U)];
}

/// The link that holds the slot with the probe's key, or else the empty one where it belongs.
ALLOT_STEP uint32_t *store_hash_seek(const store_probe *probe)
{
    const uint32_t fold = store_fold(probe);
    uint32_t bits = fold * STORE_GOLDEN;
    uint32_t *link = store_bucket_for(probe, fold);
    for (uint32_t depth = 0; *link != STORE_NONE; depth++) {
        store_record *const record = store_record_at(probe->table, *link);
        prefetch(record); // The serial and the links may lie in other lines than the key.
        prefetch(store_children(probe->root, record) + 1);
        if (ALLOT_LIKELY(store_compare(probe, store_data_of(record)) == 0)) {
            break;
        }
        if (ALLOT_UNLIKELY(depth % 32U == 0 && depth != 0)) {
            // A number's fold and first word decide its second.
            bits = store_is_number(probe) ? probe->key[0] : probe->key[depth / 32U - 1U];
        }
        link = &store_children(probe->root, record)[bits >> 31];
        bits <<= 1;
    }
    return link;
}

ALLOT_INLINE uint32_t *store_hash_seek_sized(allot_table *table, uint32_t index,
                                             const uint8_t *value, uint32_t bytes)
{
    store_probe probe;
    store_aim(&probe, table, index);
    probe.number_bytes = bytes;
    probe.is_signed = false;
    store_take_number(&probe, value);
    return store_hash_seek(&probe);
}

/// The same for a key that is a number. The probe stays in registers.
ALLOT_INLINE uint32_t *store_hash_seek_number(allot_table *table, uint32_t index,
                                              const uint8_t *value)
{
    const uint32_t bytes = table->type->indexes[index].number_bytes;
    return ALLOT_LIKELY(bytes == 4) ? store_hash_seek_sized(table, index, value, 4)
                                    : allot_store_seek_number(table, index, value);
}

/// `link` is the empty one where the record belongs.
ALLOT_INLINE void store_hash_insert(const store_root *root, uint32_t *link, uint32_t slot,
                                    store_record *record)
{
    uint32_t *const children = store_children(root, record);
    children[0] = STORE_NONE;
    children[1] = STORE_NONE;
    *link = slot;
}

/// `link` holds the record. Any leaf beneath it shares its path, and so can take its place.
ALLOT_INLINE void store_hash_remove(const allot_table *table, const store_root *root,
                                    uint32_t *link, store_record *record)
{
    uint32_t *const orphans = store_children(root, record);
    uint32_t *leaf_link = link;
    uint32_t *children = orphans;
    while ((children[0] & children[1]) != STORE_NONE) {
        leaf_link = &children[children[0] == STORE_NONE ? 1 : 0];
        children = store_children(root, store_record_at(table, *leaf_link));
    }
    *link = *leaf_link;
    *leaf_link = STORE_NONE;
    children[0] = orphans[0];
    children[1] = orphans[1];
}

#endif
