#include "store/receive.h"
#include "store/txn.h"

ALLOT_COLD void allot_store_refuse(store_stream *stream, allot_store_status status)
{
    if (store_flows(stream)) {
        stream->status = status;
    }
}

ALLOT_COLD void allot_store_refuse_as_damaged(store_stream *stream)
{
    allot_store_refuse(stream, ALLOT_STORE_DAMAGED);
}

ALLOT_APART void store_receive_block(store_stream *stream)
{
    stream->at = 0;
    if (!store_is_on_time(stream)) {
        return;
    }
    if (stream->has_ended || !stream->read(stream->context, stream->block)) {
        stream->status = ALLOT_STORE_DAMAGED;
        return;
    }
    store_sum_block(stream);
    const uint8_t *const tail = &stream->block[STORE_PAYLOAD_BYTES];
    const uint32_t seal = STAMP_MAGIC(tail[0], tail[1], tail[2], tail[3]);
    stream->has_ended = seal == ~stream->crc;
    if (!stream->has_ended && seal != stream->crc) {
        stream->status = ALLOT_STORE_DAMAGED;
    }
}

ALLOT_FUNCTION uint32_t allot_store_receive_byte(store_stream *stream)
{
    if (store_flows(stream) && stream->at == STORE_PAYLOAD_BYTES) {
        store_receive_block(stream);
    }
    return store_flows(stream) ? stream->block[stream->at++] : 0U;
}

ALLOT_FUNCTION uint32_t allot_store_receive_word(store_stream *stream)
{
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++) {
        word |= allot_store_receive_byte(stream) << 8U * i;
    }
    return word;
}

ALLOT_FUNCTION uint64_t allot_store_receive_number(store_stream *stream)
{
    uint64_t number = 0;
    for (uint32_t digit = 0x80; digit >= 0x80;) {
        if (number >> 57 != 0) {
            allot_store_refuse_as_damaged(stream);
        }
        digit = allot_store_receive_byte(stream);
        number = number << 7 | (digit & 0x7FU);
    }
    return store_flows(stream) ? number : 0U;
}

ALLOT_FUNCTION uint32_t allot_store_receive_count(store_stream *stream, uint32_t most)
{
    const uint64_t number = allot_store_receive_number(stream);
    if (number > most) {
        allot_store_refuse_as_damaged(stream);
        return 0;
    }
    return (uint32_t)number;
}

ALLOT_FUNCTION uint32_t allot_store_receive_name(store_stream *stream, char *name, uint32_t bytes)
{
    const uint32_t length = allot_store_receive_count(stream, bytes - 1U);
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t byte = allot_store_receive_byte(stream);
        if (byte < (uint32_t)'!' || byte > (uint32_t)'~') {
            allot_store_refuse_as_damaged(stream);
        }
        name[i] = (char)byte;
    }
    name[length] = '\0';
    return length;
}

ALLOT_FUNCTION uint64_t allot_store_receive_header(store_stream *stream)
{
    stream->at = STORE_PAYLOAD_BYTES;
    if (allot_store_receive_word(stream) != STORE_SIGNATURE_LOW ||
        allot_store_receive_word(stream) != STORE_SIGNATURE_HIGH) {
        allot_store_refuse_as_damaged(stream);
    }
    const uint32_t format = allot_store_receive_count(stream, UINT32_MAX);
    if (format != STORE_FORMAT) {
        allot_store_refuse(stream, format == 0 ? ALLOT_STORE_DAMAGED : ALLOT_STORE_NEWER_FORMAT);
    }
    return allot_store_receive_number(stream);
}

ALLOT_FUNCTION void allot_store_receive_rest(store_stream *stream)
{
    while (!stream->has_ended && stream->status != ALLOT_STORE_DAMAGED &&
           stream->status != ALLOT_STORE_LATE) {
        store_receive_block(stream);
    }
}

ALLOT_FUNCTION allot_store_status allot_snapshot_check(allot_snapshot_reader *read, void *context,
                                                       allot_snapshot_info *info)
{
    store_stream stream = {.context = context, .read = read};
    const uint64_t sequence = allot_store_receive_header(&stream);
    allot_store_receive_rest(&stream);
    if (info != NULL) {
        info->sequence = sequence;
        info->name[0] = '\0';
    }
    return stream.status;
}
