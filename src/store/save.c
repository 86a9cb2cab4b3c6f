#include "store/snapshot.h"
#include "store/txn.h"

ALLOT_APART void store_send_block(store_stream *stream, bool is_last)
{
    store_sum_block(stream);
    const uint32_t seal = is_last ? ~stream->crc : stream->crc;
    for (uint32_t i = 0; i < 4; i++) {
        stream->block[STORE_PAYLOAD_BYTES + i] = (uint8_t)(seal >> 8U * i);
    }
    stream->at = 0;
    if (store_flows(stream) && store_is_on_time(stream) &&
        !stream->write(stream->context, stream->block)) {
        stream->status = ALLOT_STORE_WRITE_FAILED;
    }
}

ALLOT_APART void store_send_byte(store_stream *stream, uint32_t byte)
{
    if (stream->at == STORE_PAYLOAD_BYTES) {
        store_send_block(stream, false);
    }
    stream->block[stream->at++] = (uint8_t)byte;
}

ALLOT_APART void store_send_word(store_stream *stream, uint32_t word)
{
    for (uint32_t i = 0; i < 4; i++) {
        store_send_byte(stream, word >> 8U * i);
    }
}

ALLOT_APART void store_send_number(store_stream *stream, uint64_t number)
{
    uint8_t digits[10];
    uint32_t count = 0;
    do {
        digits[count++] = number & 0x7FU;
        number >>= 7;
    } while (number != 0);
    while (count-- != 0) {
        store_send_byte(stream, digits[count] | (count != 0 ? 0x80U : 0U));
    }
}

ALLOT_APART void store_send_content(store_stream *stream, const uint8_t *content, uint32_t length)
{
    store_send_number(stream, length);
    for (uint32_t i = 0; i < length; i++) {
        store_send_byte(stream, content[i]);
    }
}

ALLOT_APART void store_send_name(store_stream *stream, const char *name)
{
    uint32_t length = 0;
    while (length < ALLOT_SNAPSHOT_NAME_BYTES && name[length] != '\0') {
        length++;
    }
    store_send_content(stream, (const uint8_t *)name, length);
}

ALLOT_APART void store_send_reference(store_stream *stream, const allot_field *field,
                                      const uint8_t *value)
{
    if (store_table_at(value) == 0) {
        store_send_byte(stream, STORE_REFERS_TO_NOTHING);
        return;
    }
    const bool is_live = store_resolve(&stream->txn->store->tables[field->limit], value) != NULL;
    store_send_byte(stream, is_live ? STORE_REFERS_TO_OBJECT : STORE_REFERS_TO_DELETED);
    store_send_number(stream, is_live ? store_slot_at(value) : store_serial_at(value));
}

ALLOT_STEP void store_send_value(store_stream *stream, const allot_field *field,
                                 const uint8_t *value)
{
    if (field->kind == ALLOT_FIELD_REFERENCE) {
        store_send_reference(stream, field, value);
        return;
    }
    if (store_has_content(field->kind)) {
        const uint8_t *content = NULL;
        const uint32_t length = allot_store_content(field, value, &content);
        store_send_content(stream, content, length);
        return;
    }
    if (field->kind == ALLOT_FIELD_ENUM) {
        store_send_name(stream, allot_store_enumerator(field, value)->name);
        return;
    }
    uint64_t number = allot_store_number(field, value);
    if (field->kind == ALLOT_FIELD_FLOAT || field->kind == ALLOT_FIELD_DOUBLE) {
        store_send_word(stream, (uint32_t)number);
        if (field->kind == ALLOT_FIELD_DOUBLE) {
            store_send_word(stream, (uint32_t)(number >> 32));
        }
        return;
    }
    if (field->kind == ALLOT_FIELD_SIGNED) {
        number = number << 1 ^ (0U - (number >> 63));
    }
    store_send_number(stream, field->kind == ALLOT_FIELD_BOOL && number != 0 ? 1U : number);
}

ALLOT_STEP void store_send_column(store_stream *stream, const allot_table *table,
                                  const allot_field *field)
{
    store_send_name(stream, field->name);
    store_send_byte(stream, field->kind);
    store_send_number(stream, field->count);
    if (field->kind == ALLOT_FIELD_REFERENCE) {
        store_send_name(stream, table->type->schema->classes[field->limit].name);
    }
    for (uint32_t slot = 0; slot < table->now.fresh && store_flows(stream); slot++) {
        store_record *const record = store_record_at(table, slot);
        for (size_t i = 0; store_is_live(record) && i < field->count; i++) {
            store_send_value(stream, field,
                             store_data_of(record) + field->offset + i * field->bytes);
        }
    }
}

ALLOT_STEP void store_send_class(store_stream *stream, const allot_table *table)
{
    store_send_name(stream, table->type->name);
    store_send_number(stream, table->now.count);
    uint32_t gap = 0;
    for (uint32_t slot = 0; slot < table->now.fresh; slot++) {
        if (store_is_live(store_record_at(table, slot))) {
            store_send_number(stream, gap);
            gap = 0;
        } else {
            gap++;
        }
    }
    store_send_number(stream, table->type->field_count);
    for (uint32_t i = 0; i < table->type->field_count; i++) {
        store_send_column(stream, table, &table->type->fields[i]);
    }
}

ALLOT_FUNCTION allot_store_status allot_store_save(allot_txn *txn, uint64_t sequence,
                                                   allot_snapshot_writer *write, void *context)
{
    const allot_store_status status = store_admit_any(txn, ALLOT_TXN_READ);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    const allot_store *const store = txn->store;
    store_stream stream = {.txn = txn, .context = context, .write = write};
    store_send_word(&stream, STORE_SIGNATURE_LOW);
    store_send_word(&stream, STORE_SIGNATURE_HIGH);
    store_send_number(&stream, STORE_FORMAT);
    store_send_number(&stream, sequence);
    store_send_number(&stream, store->next_serial);
    store_send_number(&stream, store->schema->class_count);
    for (uint32_t i = 0; i < store->schema->class_count && store_flows(&stream); i++) {
        store_send_class(&stream, &store->tables[i]);
    }
    ALLOT_MEMSET(&stream.block[stream.at], 0, STORE_PAYLOAD_BYTES - stream.at);
    store_send_block(&stream, true);
    return store_conclude(&stream, txn);
}
