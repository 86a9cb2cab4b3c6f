#include "flash.h"

#include "slots.h"

#include <string.h>

static uint8_t cells[2][FLASH_SLOT_BYTES];
static size_t power_left = SIZE_MAX;

void flash_cut_power_after(size_t bytes)
{
    power_left = bytes;
}

bool flash_erase(unsigned slot)
{
    size_t i = 0;
    for (; i < FLASH_SLOT_BYTES && power_left != 0; i++, power_left--) {
        cells[slot][FLASH_SLOT_BYTES - 1 - i] = 0xFF;
    }
    return i == FLASH_SLOT_BYTES;
}

bool flash_program(unsigned slot, size_t offset, const uint8_t *block)
{
    size_t i = 0;
    for (; i < ALLOT_SNAPSHOT_BLOCK_BYTES && power_left != 0; i++, power_left--) {
        cells[slot][offset + i] &= block[i];
    }
    return i == ALLOT_SNAPSHOT_BLOCK_BYTES;
}

bool flash_read(unsigned slot, size_t offset, uint8_t *block)
{
    memcpy(block, &cells[slot][offset], ALLOT_SNAPSHOT_BLOCK_BYTES);
    return true;
}
