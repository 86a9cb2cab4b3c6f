/// A key is a row of words that compare, first to last, as its fields' values do.
#ifndef ALLOT_STORE_KEY_H
#define ALLOT_STORE_KEY_H

#include "store/value.h"

/// An index, and a place in it.
typedef struct store_probe {
    allot_table *table;
    const allot_index *index;
    store_root *root;
    uint32_t number_bytes; ///< Unless 0, the key takes the short way, as one integer.
    /// In a tree, equal keys are in order of slot, and the place is before this slot.
    uint32_t tie;
    bool is_signed;
    uint64_t number; ///< Such a key again.
    uint32_t key[ALLOT_STORE_MAX_KEY_WORDS];
} store_probe;

// The next three are the long way of store_take_key, store_take_values and store_compare.

/// Takes the key of `data` as it would be after `patch`, which may be NULL.
void allot_store_key_of(store_probe *probe, const uint8_t *data, const store_patch *patch);

/// The key of a caller's values. Fails if no object could have them.
allot_store_status allot_store_key_from(const allot_store *store, store_probe *probe,
                                        allot_key values);

int allot_store_compare(const store_probe *probe, const uint8_t *data);

/// A word that never falls as the key rises, and that decides most comparisons. In a hash index it
/// is the hash, and keys are ordered by it first.
uint32_t allot_store_prefix(const store_probe *probe);

ALLOT_INLINE bool store_keys_numbers(const allot_index *index)
{
    return !ALLOT_FOR_SIZE && ALLOT_LIKELY(index->number_bytes != 0);
}

ALLOT_INLINE bool store_is_number(const store_probe *probe)
{
    return !ALLOT_FOR_SIZE && ALLOT_LIKELY(probe->number_bytes != 0);
}

ALLOT_STEP void store_aim(store_probe *probe, allot_table *table, uint32_t index)
{
    probe->table = table;
    probe->index = &table->type->indexes[index];
    probe->root = &table->roots[index];
    if (!ALLOT_FOR_SIZE) {
        probe->number_bytes = probe->index->number_bytes;
        probe->number = 0;
        probe->is_signed = probe->index->is_signed && store_is_tree(probe->index);
    }
}

ALLOT_STEP const allot_field *store_key_field(const store_probe *probe, uint32_t part)
{
    return &probe->table->type->fields[probe->index->fields[part]];
}

/// The field at `offset` in `data`, as it would be after `patch`, which may be NULL.
ALLOT_INLINE const uint8_t *store_value_at(size_t offset, const uint8_t *data,
                                           const store_patch *patch)
{
    return patch != NULL && store_patches(patch, offset) ? patch->value + (offset - patch->offset)
                                                         : data + offset;
}

/// The value of a key that is one integer, moved up so that in a tree the least is 0.
ALLOT_INLINE uint64_t store_number_at(const store_probe *probe, const uint8_t *value)
{
    const uint64_t bits = store_bits_at(value, probe->number_bytes);
    return ALLOT_UNLIKELY(probe->is_signed) ? bits ^ (uint64_t)1 << (8U * probe->number_bytes - 1U)
                                            : bits;
}

ALLOT_INLINE void store_take_number(store_probe *probe, const uint8_t *value)
{
    const uint64_t number = store_number_at(probe, value);
    probe->number = number;
    probe->key[0] = (uint32_t)(probe->number_bytes == 8 ? number >> 32 : number);
    probe->key[1] = (uint32_t)number;
}

ALLOT_INLINE void store_take_key(store_probe *probe, const uint8_t *data, const store_patch *patch)
{
    if (store_is_number(probe)) {
        store_take_number(probe, store_value_at(probe->index->offset, data, patch));
    } else {
        allot_store_key_of(probe, data, patch);
    }
}

ALLOT_STEP void store_aim_at(store_probe *probe, allot_table *table, uint32_t index,
                             const uint8_t *data)
{
    store_aim(probe, table, index);
    store_take_key(probe, data, NULL);
}

ALLOT_INLINE allot_store_status store_take_values(const allot_store *store, store_probe *probe,
                                                  allot_key values)
{
    if (store_is_number(probe)) {
        store_take_number(probe, values[0]);
        return ALLOT_STORE_OK;
    }
    return allot_store_key_from(store, probe, values);
}

/// Sets the probe's key from its words.
ALLOT_INLINE void store_take_words(store_probe *probe, const uint32_t *words)
{
    store_copy(probe->key, words, probe->index->key_words * sizeof *words);
    if (store_is_number(probe)) {
        probe->number = probe->number_bytes == 8 ? (uint64_t)words[0] << 32 | words[1] : words[0];
    }
}

/// Negative, zero or positive, as the key of `data` is less than, equal to or more than the
/// probe's.
ALLOT_INLINE int store_compare(const store_probe *probe, const uint8_t *data)
{
    if (!store_is_number(probe)) {
        return allot_store_compare(probe, data);
    }
    const uint64_t number = store_number_at(probe, data + probe->index->offset);
    if (number == probe->number) {
        return 0;
    }
    return number < probe->number ? -1 : 1;
}

#define STORE_GOLDEN 0x9E3779B1U

ALLOT_INLINE uint32_t store_stir(uint32_t word)
{
    word *= STORE_GOLDEN;
    return word ^ word >> 15;
}

/// The key in one word, which counts up as the key's last word does.
ALLOT_STEP uint32_t store_fold(const store_probe *probe)
{
    if (store_is_number(probe)) {
        return store_stir((uint32_t)(probe->number >> 32)) + (uint32_t)probe->number;
    }
    uint32_t fold = 0;
    for (uint32_t i = 0; i < probe->index->key_words; i++) {
        fold = store_stir(fold) + probe->key[i];
    }
    return fold;
}

ALLOT_INLINE uint32_t store_prefix(const store_probe *probe)
{
    return ALLOT_FOR_SIZE || ALLOT_LIKELY(probe->index->key_words == 1) ? probe->key[0]
                                                                        : allot_store_prefix(probe);
}

#endif
