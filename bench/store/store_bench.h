/// Each engine holds the records of records.schema: a unique id, and an index on the time.
#ifndef BENCH_STORE_STORE_BENCH_H
#define BENCH_STORE_STORE_BENCH_H

#include "report/report.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    SCAN_ROWS = 100
};

/// Times are distinct, and from 0 to one less than the records.
typedef struct row {
    uint32_t id;
    uint32_t time;
} row;

/// One transaction's work: an operation on each row.
typedef struct batch {
    const row *rows;
    uint32_t count;
    uint32_t records;
    bool is_rising; ///< Whether ids and times only ever rise.
} batch;

typedef enum operation {
    INSERT,       ///< With the id as its value.
    FIND,         ///< By id. Sums the values.
    SCAN_KEYS,    ///< Up to SCAN_ROWS from the time on. Sums ids and times, which an index holds.
    SCAN_RECORDS, ///< The same. Sums the values.
    UPDATE_VALUE, ///< By id. Sets the value to the time.
    UPDATE_KEY,   ///< By id. Adds `records` to the time.
    DELETE,       ///< By id.
    OPERATION_COUNT,
} operation;

/// Exits on any failure.
typedef struct engine {
    const char *name;
    void (*open)(uint32_t records, uint32_t batch_rows);
    void (*close)(void);
    /// Returns the operation's sum, or else the rows changed.
    uint64_t (*run)(operation what, const batch *work);
} engine;

extern const engine allot_engine, lmdb_engine, sqlite_engine;

static inline bool is_write(operation what)
{
    return what == INSERT || what >= UPDATE_VALUE;
}

void measure_footprint(report *out);

#endif
