/// Any snapshot loads into a sound store that can be saved and loaded again, or leaves it empty.
/// Each block is given its right checksum, or the fuzzer would get no further than that.
#include "shop.h"
#include "store/snapshot.h"
#include "target.h"

#include <stdlib.h>
#include <string.h>

SHOP_DEFINE(first, 40, 8, 40, 0);
SHOP_DEFINE(second, 40, 8, 40, 0);

typedef struct input {
    const uint8_t *data;
    size_t blocks;
    store_stream sum;
} input;

static bool read_sealed(void *context, uint8_t *block)
{
    input *const self = context;
    if (self->blocks == 0) {
        return false;
    }
    memcpy(self->sum.block, self->data, STORE_PAYLOAD_BYTES);
    memcpy(block, self->data, STORE_PAYLOAD_BYTES);
    self->data += ALLOT_SNAPSHOT_BLOCK_BYTES;
    store_sum_block(&self->sum);
    const uint32_t seal = --self->blocks == 0 ? ~self->sum.crc : self->sum.crc;
    for (uint32_t i = 0; i < 4; i++) {
        block[STORE_PAYLOAD_BYTES + i] = (uint8_t)(seal >> 8U * i);
    }
    return true;
}

static uint8_t saved[256][ALLOT_SNAPSHOT_BLOCK_BYTES];

static bool write_saved(void *count, const uint8_t *block)
{
    memcpy(saved[(*(size_t *)count)++], block, ALLOT_SNAPSHOT_BLOCK_BYTES);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    allot_txn txn;
    allot_snapshot_info info;
    input given = {.data = data, .blocks = size / ALLOT_SNAPSHOT_BLOCK_BYTES};
    require(allot_txn_begin(&txn, first_init(), ALLOT_TXN_WRITE, NULL) == ALLOT_STORE_OK);
    const allot_store_status status = allot_store_load(&txn, read_sealed, &given, &info);
    require(memchr(info.name, '\0', sizeof info.name) != NULL);
    require(allot_store_check(&txn) == ALLOT_STORE_OK);
    for (size_t i = 0; status != ALLOT_STORE_OK && i < shop_schema.class_count; i++) {
        require(txn.store->tables[i].now.count == 0);
    }

    // A serial just below the limit can pass it by loading.
    if (status == ALLOT_STORE_OK && txn.store->next_serial >> 62 == 0) {
        allot_txn other;
        input again = {.data = saved[0]};
        require(allot_store_save(&txn, 1, write_saved, &again.blocks) == ALLOT_STORE_OK);
        require(allot_txn_begin(&other, second_init(), ALLOT_TXN_WRITE, NULL) == ALLOT_STORE_OK);
        require(allot_store_load(&other, read_sealed, &again, NULL) == ALLOT_STORE_OK);
    }
    allot_txn_rollback(&txn);
    return 0;
}
