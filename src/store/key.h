/// A key is a row of words that compare, first to last, as its fields' values do.
#ifndef ALLOT_STORE_KEY_H
#define ALLOT_STORE_KEY_H

#include "store/value.h"

/// An index, and a place in it.
typedef struct store_probe {
    allot_table *table;
    const allot_index *index;
    store_root *root;
    bool is_word; ///< Whether the key is one uint32_t field.
    /// In a tree, equal keys are in order of slot, and the place is before this slot.
    uint32_t tie;
    uint32_t key[ALLOT_STORE_MAX_KEY_WORDS];
} store_probe;

/// The key of `data` as it would be after `patch`, which may be NULL.
ALLOT_FUNCTION void allot_store_key_of(const store_probe *probe, const uint8_t *data,
                                       const store_patch *patch, uint32_t *key);

/// The key of a caller's values. Fails if no object could have them.
ALLOT_FUNCTION allot_store_status allot_store_key_from(const allot_store *store, store_probe *probe,
                                                       allot_key values);

/// Negative, zero or positive, as the key of `data` is less than, equal to or more than the
/// probe's.
ALLOT_FUNCTION int allot_store_compare(const store_probe *probe, const uint8_t *data);

/// A word that never falls as the key rises, and that decides most comparisons. In a hash index it
/// is the hash, and keys are ordered by it first.
ALLOT_FUNCTION uint32_t allot_store_prefix(const store_probe *probe);

ALLOT_STEP void store_aim(store_probe *probe, allot_table *table, uint32_t index)
{
    probe->table = table;
    probe->index = &table->type->indexes[index];
    probe->root = &table->roots[index];
    probe->is_word = !ALLOT_FOR_SIZE && (table->word_indexes >> index & 1U) != 0;
}

ALLOT_INLINE const allot_field *store_key_field(const store_probe *probe, uint32_t part)
{
    return &probe->table->type->fields[probe->index->fields[part]];
}

ALLOT_INLINE const uint8_t *store_value_of(const allot_field *field, const uint8_t *data,
                                           const store_patch *patch)
{
    return patch != NULL && store_patches(patch, field)
               ? patch->value + (field->offset - patch->offset)
               : data + field->offset;
}

ALLOT_INLINE void store_take_key(store_probe *probe, const uint8_t *data, const store_patch *patch)
{
    if (!ALLOT_FOR_SIZE && probe->is_word) {
        probe->key[0] = store_word_at(store_value_of(store_key_field(probe, 0), data, patch));
    } else {
        allot_store_key_of(probe, data, patch, probe->key);
    }
}

ALLOT_INLINE allot_store_status store_take_values(const allot_store *store, store_probe *probe,
                                                  allot_key values)
{
    if (!ALLOT_FOR_SIZE && probe->is_word) {
        probe->key[0] = store_word_at(values[0]);
        return ALLOT_STORE_OK;
    }
    return allot_store_key_from(store, probe, values);
}

ALLOT_INLINE bool store_has_key(const store_probe *probe, const uint8_t *data)
{
    return !ALLOT_FOR_SIZE && probe->is_word
               ? store_word_at(data + store_key_field(probe, 0)->offset) == probe->key[0]
               : allot_store_compare(probe, data) == 0;
}

#define STORE_GOLDEN 0x9E3779B1U

/// One to one for a key of one word.
ALLOT_STEP uint32_t store_hash(const store_probe *probe)
{
    uint32_t hash = probe->key[0] * STORE_GOLDEN;
    for (uint32_t i = 1; i < probe->index->key_words; i++) {
        hash = (hash ^ hash >> 15 ^ probe->key[i]) * STORE_GOLDEN;
    }
    return hash;
}

ALLOT_INLINE uint32_t store_prefix(const store_probe *probe)
{
    return !ALLOT_FOR_SIZE && probe->index->key_words == 1 ? probe->key[0]
                                                           : allot_store_prefix(probe);
}

#endif
