/// What saving and loading share. docs/snapshot-format.md has the format.
#ifndef ALLOT_STORE_SNAPSHOT_H
#define ALLOT_STORE_SNAPSHOT_H

#include "store/txn.h"
#include "store/value.h"

#define STORE_SIGNATURE_LOW STAMP_MAGIC('A', 'l', 'l', 'o')
#define STORE_SIGNATURE_HIGH STAMP_MAGIC('t', 'S', 'n', 'p')
#define STORE_FORMAT 1U
#define STORE_PAYLOAD_BYTES (ALLOT_SNAPSHOT_BLOCK_BYTES - 4U)

enum {
    STORE_REFERS_TO_NOTHING = 0,
    STORE_REFERS_TO_OBJECT = 1,
    STORE_REFERS_TO_DELETED = 2,
};

/// The first failure stays in `status`, and makes all later calls on the stream do nothing.
typedef struct store_stream {
    allot_store_status status;
    uint32_t at;
    uint32_t crc;
    bool has_ended;
    const allot_txn *txn;
    void *context;
    allot_snapshot_writer *write;
    allot_snapshot_reader *read;
    uint8_t block[ALLOT_SNAPSHOT_BLOCK_BYTES];
} store_stream;

/// Extends the stream's CRC-32 over the block's payload.
ALLOT_STEP void store_sum_block(store_stream *stream)
{
    static const uint32_t nibbles[16] = {
        0x00000000U, 0x1DB71064U, 0x3B6E20C8U, 0x26D930ACU, 0x76DC4190U, 0x6B6B51F4U,
        0x4DB26158U, 0x5005713CU, 0xEDB88320U, 0xF00F9344U, 0xD6D6A3E8U, 0xCB61B38CU,
        0x9B64C2B0U, 0x86D3D2D4U, 0xA00AE278U, 0xBDBDF21CU,
    };
    uint32_t crc = ~stream->crc;
    for (uint32_t i = 0; i < STORE_PAYLOAD_BYTES; i++) {
        crc ^= stream->block[i];
        for (uint32_t bit = 0; bit < 8; bit += ALLOT_FOR_SIZE ? 1U : 4U) {
            crc = ALLOT_FOR_SIZE ? crc >> 1 ^ (nibbles[8] & (0U - (crc & 1U)))
                                 : crc >> 4 ^ nibbles[crc & 15U];
        }
    }
    stream->crc = ~crc;
}

ALLOT_INLINE bool store_flows(const store_stream *stream)
{
    return stream->status == ALLOT_STORE_OK;
}

/// Fails the stream if its transaction is late.
ALLOT_STEP bool store_is_on_time(store_stream *stream)
{
    if (stream->txn != NULL && store_is_late(stream->txn)) {
        stream->status = ALLOT_STORE_LATE;
        return false;
    }
    return true;
}

/// The stream's result, once a transaction that it found late has been ended.
ALLOT_STEP allot_store_status store_conclude(const store_stream *stream, allot_txn *txn)
{
    if (stream->status == ALLOT_STORE_LATE) {
        store_end_as_late(txn);
    }
    return stream->status;
}

#endif
