/// Fields' values, which may lie at any alignment.
#ifndef ALLOT_STORE_VALUE_H
#define ALLOT_STORE_VALUE_H

#include "store/layout.h"

/// New contents for the fields that start within `bytes` of `offset`.
typedef struct store_patch {
    const uint8_t *value;
    size_t offset;
    size_t bytes;
} store_patch;

/// The bits of a number, extended by its sign if it is a signed integer. A reference's serial.
uint64_t allot_store_number(const allot_field *field, const uint8_t *value);

/// The length of a string or byte string, whose start is put in `*content`. More than the field's
/// limit if it is too long.
uint32_t allot_store_content(const allot_field *field, const uint8_t *value,
                             const uint8_t **content);

/// NULL if the enum has no such value.
const allot_enumerator *allot_store_enumerator(const allot_field *field, const uint8_t *value);

/// Whether `patch` may be stored. A reference may stay as it is in `former`, unless that is NULL.
allot_store_status allot_store_vet(const allot_store *store, const allot_class *type,
                                   const store_patch *patch, const uint8_t *former);

ALLOT_INLINE bool store_patches(const store_patch *patch, size_t offset)
{
    return offset - patch->offset < patch->bytes;
}

ALLOT_INLINE bool store_has_content(uint32_t kind)
{
    return kind == ALLOT_FIELD_STRING || kind == ALLOT_FIELD_BYTES;
}

ALLOT_INLINE uint32_t store_word_at(const void *value)
{
    uint32_t word = 0;
    ALLOT_MEMCPY(&word, value, sizeof word);
    return word;
}

/// An unsigned number of 1, 2 or 4 bytes, or else the first 8.
ALLOT_INLINE uint64_t store_bits_at(const uint8_t *value, uint32_t bytes)
{
    if (ALLOT_LIKELY(bytes == 4)) {
        return store_word_at(value);
    }
    if (bytes >= 8) {
        uint64_t wide = 0;
        ALLOT_MEMCPY(&wide, value, sizeof wide);
        return wide;
    }
    if (bytes == 2) {
        uint16_t half = 0;
        ALLOT_MEMCPY(&half, value, sizeof half);
        return half;
    }
    return *value;
}

// The members of a handle that lies in an object's data.

ALLOT_INLINE uint64_t store_serial_at(const uint8_t *value)
{
    return store_bits_at(value + offsetof(allot_handle, serial), sizeof(uint64_t));
}

ALLOT_INLINE uintptr_t store_table_at(const uint8_t *value)
{
    return (uintptr_t)store_bits_at(value + offsetof(allot_handle, table), sizeof(void *));
}

ALLOT_INLINE size_t store_slot_at(const uint8_t *value)
{
    return (size_t)store_bits_at(value + offsetof(allot_handle, slot), sizeof(size_t));
}

/// The record that the handle at `value` names in `table`, or NULL.
ALLOT_STEP store_record *store_resolve(const allot_table *table, const void *value)
{
    const size_t slot = store_slot_at(value);
    if (store_table_at(value) != (uintptr_t)table || slot >= table->now.fresh) {
        return NULL;
    }
    store_record *const record = store_record_at(table, (uint32_t)slot);
    return store_serial_of(record) == store_serial_at(value) ? record : NULL;
}

/// Most values are a few words, for which a call of memcpy would cost more than the copy.
ALLOT_INLINE void store_copy(void *to, const void *from, size_t bytes)
{
    uint8_t *const target = to;
    const uint8_t *const source = from;
    if (!ALLOT_FOR_SIZE && bytes == 4) {
        ALLOT_MEMCPY(target, source, 4);
    } else if (!ALLOT_FOR_SIZE && bytes - 8U <= 8U) {
        ALLOT_MEMCPY(target, source, 8);
        ALLOT_MEMCPY(target + bytes - 8U, source + bytes - 8U, 8);
    } else {
        ALLOT_MEMCPY(target, source, bytes);
    }
}

#endif
