/// Two snapshots in flash. A save overwrites only the older or the damaged one, so a power cut at
/// any moment leaves the last complete save to load.
#ifndef SENSOR_LOG_SLOTS_H
#define SENSOR_LOG_SLOTS_H

#include <allot/store.h>

enum {
    FLASH_SLOT_BYTES = 2048
};

// The board's flash driver. The slots, 0 and 1, share no sector. Each call moves one block.
bool flash_erase(unsigned slot);
bool flash_program(unsigned slot, size_t offset, const uint8_t *block);
bool flash_read(unsigned slot, size_t offset, uint8_t *block);

allot_store_status slots_save(allot_store *store);

/// NOT_FOUND if neither slot has a whole snapshot, as when the device is new.
allot_store_status slots_load(allot_store *store, allot_snapshot_info *info);

#endif
