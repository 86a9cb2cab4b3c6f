#include "store/value.h"

ALLOT_FUNCTION uint64_t allot_store_number(const allot_field *field, const uint8_t *value)
{
    const uint64_t bits = store_bits_at(value, field->bytes);
    const bool is_extended = field->kind == ALLOT_FIELD_SIGNED && field->bytes != 8;
    const uint32_t sign = is_extended ? 1U << (8U * field->bytes - 1U) : 0U;
    return (bits ^ sign) - sign;
}

ALLOT_FUNCTION uint32_t allot_store_content(const allot_field *field, const uint8_t *value,
                                            const uint8_t **content)
{
    if (field->kind == ALLOT_FIELD_BYTES) {
        uint16_t stated = 0;
        ALLOT_MEMCPY(&stated, value, sizeof stated);
        *content = value + sizeof stated;
        return stated;
    }
    uint32_t length = 0;
    while (length <= field->limit && value[length] != 0) {
        length++;
    }
    *content = value;
    return length;
}

ALLOT_FUNCTION const allot_enumerator *allot_store_enumerator(const allot_field *field,
                                                              const uint8_t *value)
{
    const uint32_t number = (uint32_t)allot_store_number(field, value);
    for (uint32_t i = 0; i < field->limit; i++) {
        if (field->enumerators[i].value == number) {
            return &field->enumerators[i];
        }
    }
    return NULL;
}

ALLOT_STEP bool store_is_same_handle(const uint8_t *value, const void *other)
{
    size_t same = 0;
    while (same < sizeof(allot_handle) && value[same] == ((const uint8_t *)other)[same]) {
        same++;
    }
    return same == sizeof(allot_handle);
}

ALLOT_STEP bool store_reference_is_usable(const allot_table *target, const uint8_t *value,
                                          const uint8_t *former)
{
    return store_resolve(target, value) != NULL ||
           (store_serial_at(value) | store_table_at(value) | store_slot_at(value)) == 0 ||
           (former != NULL && store_is_same_handle(value, former));
}

ALLOT_STEP allot_store_status store_vet_value(const allot_store *store, const allot_field *field,
                                              const uint8_t *value, const uint8_t *former)
{
    if (field->kind == ALLOT_FIELD_REFERENCE) {
        return store_reference_is_usable(&store->tables[field->limit], value, former)
                   ? ALLOT_STORE_OK
                   : ALLOT_STORE_STALE;
    }
    const uint8_t *content = NULL;
    const bool fits = field->kind == ALLOT_FIELD_ENUM
                          ? allot_store_enumerator(field, value) != NULL
                          : allot_store_content(field, value, &content) <= field->limit;
    return fits ? ALLOT_STORE_OK : ALLOT_STORE_BAD_VALUE;
}

ALLOT_FUNCTION allot_store_status allot_store_vet(const allot_store *store, const allot_class *type,
                                                  const store_patch *patch, const uint8_t *former)
{
    for (const allot_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        if (field->kind < ALLOT_FIELD_ENUM || !store_patches(patch, field->offset)) {
            continue;
        }
        for (size_t i = 0; i < field->count; i++) {
            const size_t offset = field->offset + i * field->bytes;
            const allot_store_status status =
                store_vet_value(store, field, patch->value + (offset - patch->offset),
                                former == NULL ? NULL : former + offset);
            if (status != ALLOT_STORE_OK) {
                return status;
            }
        }
    }
    return ALLOT_STORE_OK;
}
