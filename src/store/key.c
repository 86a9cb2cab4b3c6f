#include "store/key.h"

#define STORE_TOP_BIT 0x80000000U

/// For a float's bits at the top of 64. Both zeros are one key, and every NaN is the last.
ALLOT_INLINE uint64_t store_order_float(uint64_t bits, uint32_t infinity)
{
    const uint64_t top = (uint64_t)STORE_TOP_BIT << 32;
    const uint64_t magnitude = bits & ~top;
    if (magnitude > (uint64_t)infinity << 32) {
        return UINT64_MAX;
    }
    return bits == magnitude ? top + magnitude : top - magnitude;
}

ALLOT_INLINE uint32_t store_key_word_at(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

ALLOT_STEP uint32_t *store_put_content(const allot_field *field, const uint8_t *value,
                                       uint32_t *key)
{
    const uint8_t *content = NULL;
    const uint32_t length = allot_store_content(field, value, &content);
    for (uint32_t start = 0; start < field->limit; start += 4U) {
        if (!ALLOT_FOR_SIZE && (start + 4U <= length || start >= length)) {
            *key++ = start < length ? store_key_word_at(content + start) : 0U;
            continue;
        }
        uint32_t word = 0;
        for (uint32_t i = start; i < start + 4U; i++) {
            word = word << 8 | (i < length ? content[i] : 0U);
        }
        *key++ = word;
    }
    if (field->kind == ALLOT_FIELD_BYTES) {
        *key++ = length; // It may end in zeros.
    }
    return key;
}

/// Returns the end of the words written.
ALLOT_APART uint32_t *store_put_value(const allot_field *field, const uint8_t *value, uint32_t *key)
{
    if (store_has_content(field->kind)) {
        return store_put_content(field, value, key);
    }
    if (field->kind == ALLOT_FIELD_REFERENCE) {
        *key++ = (uint32_t)store_slot_at(value); // Then the serial, which is its number.
    }
    const bool is_wide = field->bytes >= 8;
    uint64_t bits = allot_store_number(field, value);
    bits = is_wide ? bits : bits << 32;
    if (field->kind == ALLOT_FIELD_FLOAT || field->kind == ALLOT_FIELD_DOUBLE) {
        bits = store_order_float(bits, is_wide ? 0x7FF00000U : 0x7F800000U);
    }
    *key++ = (uint32_t)(bits >> 32) ^ (field->kind == ALLOT_FIELD_SIGNED ? STORE_TOP_BIT : 0U);
    if (is_wide) {
        *key++ = (uint32_t)bits;
    }
    return key;
}

ALLOT_FUNCTION void allot_store_key_of(store_probe *probe, const uint8_t *data,
                                       const store_patch *patch)
{
    uint32_t *key = probe->key;
    for (uint32_t part = 0; part < probe->index->field_count; part++) {
        const allot_field *const field = store_key_field(probe, part);
        key = store_put_value(field, store_value_at(field->offset, data, patch), key);
    }
}

ALLOT_FUNCTION allot_store_status allot_store_key_from(const allot_store *store, store_probe *probe,
                                                       allot_key values)
{
    uint32_t *key = probe->key;
    for (uint32_t part = 0; part < probe->index->field_count; part++) {
        const allot_field *const field = store_key_field(probe, part);
        const uint8_t *content = NULL;
        if (values[part] == NULL ||
            (store_has_content(field->kind) &&
             allot_store_content(field, values[part], &content) > field->limit)) {
            return ALLOT_STORE_BAD_VALUE;
        }
        if (field->kind == ALLOT_FIELD_REFERENCE) {
            const uintptr_t target = store_table_at(values[part]);
            if (target != 0 && target != (uintptr_t)&store->tables[field->limit]) {
                return ALLOT_STORE_STALE;
            }
        }
        key = store_put_value(field, values[part], key);
    }
    return ALLOT_STORE_OK;
}

/// As comparing a stored string's words with `wanted`, without making them. What follows its NUL
/// may be anything.
ALLOT_INLINE int store_compare_string(const uint8_t *text, uint32_t limit, const uint32_t *wanted)
{
    uint32_t at = 0;
    for (; at + 4U <= limit && store_key_word_at(text + at) == wanted[at / 4U]; at += 4U) {
        if (text[at + 3U] == 0) {
            return 0;
        }
    }
    for (; at < limit; at++) {
        const uint32_t other = wanted[at / 4U] >> (24U - 8U * (at % 4U)) & 0xFFU;
        if (text[at] != other || other == 0) {
            return (int)text[at] - (int)other;
        }
    }
    return 0;
}

ALLOT_FUNCTION int allot_store_compare(const store_probe *probe, const uint8_t *data)
{
    const uint32_t *wanted = probe->key;
    for (uint32_t part = 0; part < probe->index->field_count; part++) {
        const allot_field *const field = store_key_field(probe, part);
        if (!ALLOT_FOR_SIZE && field->kind == ALLOT_FIELD_STRING) {
            const int order = store_compare_string(data + field->offset, field->limit, wanted);
            if (order != 0) {
                return order;
            }
            wanted += (field->limit + 3U) / 4U;
            continue;
        }
        uint32_t words[ALLOT_STORE_MAX_KEY_WORDS];
        const uint32_t *const end = store_put_value(field, data + field->offset, words);
        for (const uint32_t *word = words; word < end; word++, wanted++) {
            if (*word != *wanted) {
                return *word < *wanted ? -1 : 1;
            }
        }
    }
    return 0;
}

/// A 64-bit number in 31 bits, as a float would hold it: its length, then its leading bits.
ALLOT_STEP uint32_t store_squeeze(uint32_t high, uint32_t low)
{
    if (high == 0) {
        const uint32_t excess = low >> 25 == 0 ? 0U : 7U - leading_zeros(low);
        return (excess << 25) + (low >> excess);
    }
    const uint32_t zeros = leading_zeros(high);
    const uint32_t leading = high << zeros | low >> 1 >> (31U - zeros);
    return ((39U - zeros) << 25) + (leading >> 7);
}

ALLOT_FUNCTION uint32_t allot_store_prefix(const store_probe *probe)
{
    const uint32_t *const key = probe->key;
    const allot_field *const field = store_key_field(probe, 0);
    if (probe->index->form == ALLOT_INDEX_HASHED_TREE && probe->index->key_words > 1) {
        return store_fold(probe) * STORE_GOLDEN;
    }
    if (field->kind > ALLOT_FIELD_SIGNED || field->bytes != 8) {
        return key[0];
    }
    // The high word alone would be the same for most counters and times.
    if (field->kind == ALLOT_FIELD_UNSIGNED) {
        return store_squeeze(key[0], key[1]);
    }
    const uint32_t flip = key[0] >> 31 == 0 ? UINT32_MAX : 0U;
    return (0x80000000U | store_squeeze((key[0] ^ flip) & 0x7FFFFFFFU, key[1] ^ flip)) ^ flip;
}
