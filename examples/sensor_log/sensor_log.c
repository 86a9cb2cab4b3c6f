/// A log of the newest readings, in under 4 KiB, that outlives a power cut. It runs unchanged on a
/// computer and on a Cortex-M.
#include "flash.h"
#include "sensors.h"
#include "slots.h"

#include <stdio.h>
#include <stdlib.h>

// 4 sensors, 40 readings, and 2 changes to a transaction.
SENSORS_DEFINE(history, 4, 40, 2);

static void require(allot_store_status status)
{
    if (status != ALLOT_STORE_OK) {
        printf("failed with status %d\n", (int)status);
        exit(EXIT_FAILURE);
    }
}

static void add_sensors(allot_store *store)
{
    static const Sensor_data fitted[] = {
        {.address = 0x48, .name = "boiler", .quantity = Quantity_TEMPERATURE, .limit = 680},
        {.address = 0x40, .name = "cellar", .quantity = Quantity_HUMIDITY, .limit = 900},
    };
    allot_txn txn;
    require(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
    require(Sensor_new(&txn, &fitted[0], NULL));
    require(Sensor_new(&txn, &fitted[1], NULL));
    require(allot_txn_commit(&txn));
}

static void drop_oldest(allot_txn *txn)
{
    Reading_cursor cursor;
    Reading oldest = Reading_null();
    require(Reading_walk_by_time(txn, ALLOT_ASCENDING, &cursor));
    require(Reading_next(txn, &cursor, &oldest, NULL));
    require(Reading_delete(txn, oldest));
}

static void log_reading(allot_store *store, uint16_t address, uint32_t time, int16_t tenths)
{
    allot_txn txn;
    Reading_data reading = {.time = time, .tenths = tenths};
    require(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
    require(Sensor_find_by_address(&txn, address, &reading.sensor));
    allot_store_status status = Reading_new(&txn, &reading, NULL);
    if (status == ALLOT_STORE_FULL) {
        drop_oldest(&txn);
        status = Reading_new(&txn, &reading, NULL);
    }
    require(status);
    require(allot_txn_commit(&txn));
}

static void sample(allot_store *store, uint32_t from, uint32_t to)
{
    for (uint32_t time = from; time <= to; time++) {
        log_reading(store, 0x48, time, (int16_t)(600 + time * 37 % 100));
        log_reading(store, 0x40, time, (int16_t)(820 + time * 11 % 90));
    }
}

/// Prints the alarms, newest first. Returns the time of the newest reading.
static uint32_t report(allot_store *store, const char *title)
{
    allot_txn txn;
    allot_store_space space;
    Reading_cursor cursor;
    Reading_data reading;
    uint32_t newest = 0;
    require(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
    require(Reading_space(&txn, &space));
    printf("%s: %u readings, room for %u\n", title, (unsigned)space.objects, (unsigned)space.room);
    require(Reading_walk_by_time(&txn, ALLOT_DESCENDING, &cursor));
    while (Reading_next(&txn, &cursor, NULL, &reading) == ALLOT_STORE_OK) {
        Sensor_data sensor;
        require(Sensor_read(&txn, reading.sensor, &sensor));
        newest = reading.time > newest ? reading.time : newest;
        if (reading.tenths > sensor.limit) {
            printf("  %3u s  %s  %d.%d\n", (unsigned)reading.time, sensor.name, reading.tenths / 10,
                   reading.tenths % 10);
        }
    }
    require(allot_txn_commit(&txn));
    return newest;
}

static allot_store *boot(void)
{
    allot_store *const store = history_init();
    const allot_store_status status = slots_load(store, NULL);
    if (status == ALLOT_STORE_NOT_FOUND) {
        add_sensors(store);
    } else {
        require(status);
    }
    return store;
}

int main(void)
{
    allot_store *store = boot();
    sample(store, 1, 100);
    require(slots_save(store));
    const uint32_t saved = report(store, "Saved");

    sample(store, 101, 110);
    flash_cut_power_after(FLASH_SLOT_BYTES + 200);
    printf("The next save %s\n", slots_save(store) == ALLOT_STORE_OK ? "ends" : "is cut short");

    store = boot();
    return report(store, "After the restart") == saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
