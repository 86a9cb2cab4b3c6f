/// A snapshot holds each class column by column, so loading needs no map from its fields to ours.
/// Objects fill the slots in order, with serials that keep the order and gaps of their saved
/// numbers. A reference is then resolved by a binary search.
#include "store/indexes.h"
#include "store/receive.h"
#include "store/txn.h"

enum {
    STORE_IDENTIFIER_BYTES = 64
};

typedef struct store_loader {
    store_stream stream;
    allot_store *store;
    uint64_t first_serial;
    uint32_t numbers; ///< More than any object's saved number.
    char *name;       ///< Of what is being read.
} store_loader;

/// Whether `name` is `start` or, if `may_go_on`, a member or element of it.
ALLOT_APART bool store_name_is(const char *name, const char *start, bool may_go_on)
{
    for (; *start != '\0'; start++, name++) {
        if (*name != *start) {
            return false;
        }
    }
    return *name == '\0' || (may_go_on && (*name == '.' || *name == '['));
}

/// For data that has no place: refuses the snapshot unless the schema drops it.
ALLOT_APART void store_discard(store_loader *loader)
{
    for (const char *const *dropped = loader->store->schema->dropped; *dropped != NULL; dropped++) {
        if (store_name_is(loader->name, *dropped, true)) {
            return;
        }
    }
    allot_store_refuse(&loader->stream, ALLOT_STORE_WOULD_LOSE);
}

ALLOT_STEP void store_set_number(const allot_field *field, uint8_t *value, uint64_t number)
{
    const uint8_t *const bytes = (const uint8_t *)&number;
    ALLOT_MEMCPY(value, is_little_endian() ? bytes : bytes + sizeof number - field->bytes,
                 field->bytes);
}

// In the next four, `field` is NULL to skip the value. They return whether it fits.

ALLOT_STEP bool store_load_content(store_stream *stream, const allot_field *field, uint8_t *value)
{
    const uint16_t length = (uint16_t)allot_store_receive_count(stream, UINT16_MAX);
    const bool is_kept = field != NULL && length <= field->limit;
    if (is_kept) {
        ALLOT_MEMSET(value, 0, field->bytes);
        if (field->kind == ALLOT_FIELD_BYTES) {
            ALLOT_MEMCPY(value, &length, sizeof length);
            value += sizeof length;
        }
    }
    for (uint32_t i = 0; i < length && store_flows(stream); i++) {
        const uint8_t byte = (uint8_t)allot_store_receive_byte(stream);
        if (is_kept) {
            value[i] = byte;
        }
    }
    return is_kept;
}

ALLOT_STEP bool store_load_enum(store_stream *stream, const allot_field *field, uint8_t *value)
{
    char name[STORE_IDENTIFIER_BYTES];
    (void)allot_store_receive_name(stream, name, sizeof name);
    for (uint32_t i = 0; field != NULL && i < field->limit; i++) {
        if (store_name_is(name, field->enumerators[i].name, false)) {
            store_set_number(field, value, field->enumerators[i].value);
            return true;
        }
    }
    return false;
}

ALLOT_STEP bool store_load_reference(store_loader *loader, const allot_field *field, uint8_t *value)
{
    allot_handle handle = {0};
    const uint32_t form = allot_store_receive_count(&loader->stream, STORE_REFERS_TO_DELETED);
    if (form == STORE_REFERS_TO_OBJECT) {
        handle.serial = loader->first_serial +
                        allot_store_receive_count(&loader->stream, ALLOT_STORE_MAX_OBJECTS);
    } else if (form == STORE_REFERS_TO_DELETED) {
        handle.serial = allot_store_receive_number(&loader->stream);
        handle.slot = STORE_NONE;
        if (handle.serial >= loader->first_serial) {
            allot_store_refuse_as_damaged(&loader->stream);
        }
    }
    if (field != NULL) {
        handle.table =
            form == STORE_REFERS_TO_NOTHING ? NULL : &loader->store->tables[field->limit];
        ALLOT_MEMCPY(value, &handle, sizeof handle);
    }
    return true;
}

ALLOT_STEP bool store_load_number(store_stream *stream, uint32_t kind, const allot_field *field,
                                  uint8_t *value)
{
    uint64_t number = 0;
    if (kind == ALLOT_FIELD_FLOAT || kind == ALLOT_FIELD_DOUBLE) {
        number = allot_store_receive_word(stream);
        number |=
            kind == ALLOT_FIELD_DOUBLE ? (uint64_t)allot_store_receive_word(stream) << 32 : 0U;
    } else {
        number = kind == ALLOT_FIELD_BOOL ? allot_store_receive_count(stream, 1)
                                          : allot_store_receive_number(stream);
    }
    if (kind == ALLOT_FIELD_SIGNED) {
        number = number >> 1 ^ (0U - (number & 1U));
    }
    if (field == NULL) {
        return true;
    }
    store_set_number(field, value, number);
    return allot_store_number(field, value) == number && (kind == field->kind || number >> 63 == 0);
}

ALLOT_APART bool store_load_value(store_loader *loader, uint32_t kind, const allot_field *field,
                                  uint8_t *value)
{
    if (store_has_content(kind)) {
        return store_load_content(&loader->stream, field, value);
    }
    if (kind == ALLOT_FIELD_ENUM) {
        return store_load_enum(&loader->stream, field, value);
    }
    return kind == ALLOT_FIELD_REFERENCE ? store_load_reference(loader, field, value)
                                         : store_load_number(&loader->stream, kind, field, value);
}

/// Reads the rest of a column's heading. Returns the field that can take the column, or NULL.
ALLOT_STEP const allot_field *store_match_field(store_stream *stream, const allot_table *table,
                                                const char *name, uint32_t kind, uint32_t count)
{
    char target[STORE_IDENTIFIER_BYTES];
    target[0] = '\0';
    if (kind == ALLOT_FIELD_REFERENCE) {
        (void)allot_store_receive_name(stream, target, sizeof target);
    }
    for (uint32_t i = 0; table != NULL && i < table->type->field_count; i++) {
        const allot_field *const field = &table->type->fields[i];
        if (store_name_is(name, field->name, false) && count <= field->count &&
            (kind == field->kind ||
             (kind <= ALLOT_FIELD_SIGNED && field->kind <= ALLOT_FIELD_SIGNED)) &&
            (kind != ALLOT_FIELD_REFERENCE ||
             store_name_is(target, table->type->schema->classes[field->limit].name, false))) {
            return field;
        }
    }
    return NULL;
}

/// `table` is NULL for a class that is dropped. Its name takes `class_length` of the loader's.
ALLOT_STEP void store_load_column(store_loader *loader, const allot_table *table, uint32_t objects,
                                  uint32_t class_length)
{
    store_stream *const stream = &loader->stream;
    char *const name = loader->name + class_length + 1U;
    loader->name[class_length] = '.';
    (void)allot_store_receive_name(stream, name, ALLOT_SNAPSHOT_NAME_BYTES - class_length - 1U);
    const uint32_t kind = allot_store_receive_count(stream, ALLOT_FIELD_REFERENCE);
    const uint32_t count = allot_store_receive_count(stream, UINT16_MAX);
    if (kind == 0 || count == 0) {
        allot_store_refuse_as_damaged(stream);
    }
    const allot_field *const field = store_match_field(stream, table, name, kind, count);
    if (field == NULL && objects != 0) {
        store_discard(loader);
    }
    for (uint32_t slot = 0; slot < objects && store_flows(stream); slot++) {
        for (size_t i = 0; i < count && store_flows(stream); i++) {
            uint8_t *const value = field == NULL ? NULL
                                                 : store_data_of(store_record_at(table, slot)) +
                                                       field->offset + i * field->bytes;
            if (!store_load_value(loader, kind, field, value) && field != NULL) {
                allot_store_refuse(stream, ALLOT_STORE_WOULD_LOSE);
            }
        }
    }
}

ALLOT_STEP void store_load_objects(store_loader *loader, allot_table *table, uint32_t objects)
{
    store_stream *const stream = &loader->stream;
    uint32_t number = 0;
    for (uint32_t slot = 0; slot < objects && store_flows(stream); slot++, number++) {
        number += allot_store_receive_count(stream, ALLOT_STORE_MAX_OBJECTS);
        if (number >= ALLOT_STORE_MAX_OBJECTS) {
            allot_store_refuse_as_damaged(stream);
        }
        if (table != NULL) {
            store_record *const record = store_record_at(table, table->now.fresh++);
            *record = (store_record){.serial = widen(loader->first_serial + number)};
            ALLOT_MEMCPY(store_data_of(record), table->type->defaults, table->type->data_bytes);
            table->now.count++;
        }
    }
    loader->numbers = number > loader->numbers ? number : loader->numbers;
}

ALLOT_STEP void store_load_class(store_loader *loader)
{
    store_stream *const stream = &loader->stream;
    const uint32_t length = allot_store_receive_name(stream, loader->name, STORE_IDENTIFIER_BYTES);
    const uint32_t objects = allot_store_receive_count(stream, ALLOT_STORE_MAX_OBJECTS);
    allot_table *table = NULL;
    for (uint32_t i = 0; i < loader->store->schema->class_count; i++) {
        if (store_name_is(loader->name, loader->store->schema->classes[i].name, false)) {
            table = &loader->store->tables[i];
        }
    }
    if (table == NULL && objects != 0) {
        store_discard(loader);
    } else if (table != NULL && (table->now.count != 0 || objects > table->capacity)) {
        allot_store_refuse(stream, table->now.count != 0 ? ALLOT_STORE_DAMAGED : ALLOT_STORE_FULL);
    }
    store_load_objects(loader, table, objects);
    for (uint32_t left = allot_store_receive_count(stream, UINT16_MAX);
         left != 0 && store_flows(stream); left--) {
        store_load_column(loader, table, objects, length);
    }
}

/// Gives a loaded reference its slot. Returns false if the snapshot lacks the object.
ALLOT_APART bool store_settle_reference(uint8_t *value)
{
    const allot_table *const table = pointer_to(store_table_at(value));
    size_t slot = store_slot_at(value);
    if (table == NULL || slot == STORE_NONE) {
        return true;
    }
    for (size_t step = ALLOT_STORE_MAX_OBJECTS; step != 0; step >>= 1) {
        if (slot + step < table->now.fresh &&
            store_serial_of(store_record_at(table, (uint32_t)(slot + step))) <=
                store_serial_at(value)) {
            slot += step;
        }
    }
    ALLOT_MEMCPY(value + offsetof(allot_handle, slot), &slot, sizeof slot);
    return store_resolve(table, value) != NULL;
}

/// Copies `text` and its NUL, and returns where that went.
ALLOT_STEP char *store_append_name(char *name, const char *text)
{
    for (*name = *text; *text != '\0'; *name = *text) {
        name++;
        text++;
    }
    return name;
}

ALLOT_STEP void store_settle_object(store_loader *loader, allot_table *table, uint32_t slot)
{
    const allot_class *const type = table->type;
    uint8_t *const data = store_data_of(store_record_at(table, slot));
    for (const allot_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        for (size_t i = 0; field->kind == ALLOT_FIELD_REFERENCE && i < field->count; i++) {
            if (!store_settle_reference(data + field->offset + i * field->bytes)) {
                allot_store_refuse_as_damaged(&loader->stream);
            }
        }
    }
    store_vacancy unwanted;
    const allot_index *const clash = store_clash(table, data, &unwanted);
    if (clash == NULL) {
        allot_store_index(table, slot, STORE_ALL_INDEXES);
        return;
    }
    char *const end = store_append_name(loader->name, type->name);
    *end = '.';
    (void)store_append_name(end + 1, type->fields[clash->fields[0]].name);
    allot_store_refuse(&loader->stream, ALLOT_STORE_DUPLICATE);
}

ALLOT_APART void store_empty_tables(allot_store *store)
{
    for (uint32_t i = 0; i < store->schema->class_count; i++) {
        allot_store_empty_table(&store->tables[i]);
    }
    store->changes = 0;
    store->version++;
}

ALLOT_APART void store_load_all(store_loader *loader)
{
    store_stream *const stream = &loader->stream;
    allot_store *const store = loader->store;
    // Beyond every serial of both stores, so that no old handle or reference comes alive.
    const uint64_t saved_serial = allot_store_receive_number(stream);
    loader->first_serial = saved_serial > store->next_serial ? saved_serial : store->next_serial;
    if (saved_serial >> 62 != 0) {
        allot_store_refuse_as_damaged(stream);
    }
    for (uint32_t left = allot_store_receive_count(stream, UINT16_MAX);
         left != 0 && store_flows(stream); left--) {
        store_load_class(loader);
    }
    if (!stream->has_ended) {
        allot_store_refuse_as_damaged(stream);
    }
    allot_store_receive_rest(stream);
    for (uint32_t i = 0; i < store->schema->class_count; i++) {
        for (uint32_t slot = 0; slot < store->tables[i].now.fresh && store_flows(stream); slot++) {
            store_settle_object(loader, &store->tables[i], slot);
            (void)store_is_on_time(stream);
        }
    }
}

ALLOT_FUNCTION allot_store_status allot_store_load(allot_txn *txn, allot_snapshot_reader *read,
                                                   void *context, allot_snapshot_info *info)
{
    allot_snapshot_info unwanted = {0};
    info = info == NULL ? &unwanted : info;
    info->sequence = 0;
    info->name[0] = '\0';
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_WRITE);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    allot_store *const store = txn->store;
    for (uint32_t i = 0; i < store->schema->class_count; i++) {
        if ((store->tables[i].now.count | store->tables[i].committed.count) != 0) {
            return ALLOT_STORE_NOT_EMPTY;
        }
    }
    store_loader loader = {
        .stream = {.txn = txn, .context = context, .read = read},
        .store = store,
        .name = info->name,
    };
    store_empty_tables(store);
    info->sequence = allot_store_receive_header(&loader.stream);
    store_load_all(&loader);
    const allot_store_status result = loader.stream.status;
    if (result == ALLOT_STORE_OK) {
        store->next_serial = loader.first_serial + loader.numbers;
    } else {
        store_empty_tables(store);
    }
    if (result != ALLOT_STORE_WOULD_LOSE && result != ALLOT_STORE_FULL &&
        result != ALLOT_STORE_DUPLICATE) {
        info->name[0] = '\0';
    }
    return store_conclude(&loader.stream, txn);
}
