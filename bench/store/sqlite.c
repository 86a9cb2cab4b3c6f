/// SQLite in memory with prepared statements, the id as its row id, and no locks or statistics. It
/// keeps its journal, since it cannot roll back without one.
#include "store_bench.h"
#include "support/support.h"

#include <sqlite3.h>

enum {
    BEGIN = OPERATION_COUNT,
    COMMIT,
    STATEMENT_COUNT
};

static sqlite3 *database;
static sqlite3_stmt *statements[STATEMENT_COUNT];

static void require(int code)
{
    if (code != SQLITE_OK) {
        errx(EXIT_BROKEN, "SQLite: %s", sqlite3_errstr(code));
    }
}

static void open_store(uint32_t records, uint32_t batch_rows)
{
    static const char *const texts[STATEMENT_COUNT] = {
        [INSERT] = "INSERT INTO record VALUES (?1, ?2, ?1, 0)",
        [FIND] = "SELECT value FROM record WHERE id = ?1",
        [SCAN_KEYS] = "SELECT id + time FROM record WHERE time BETWEEN ?1 AND ?2",
        [SCAN_RECORDS] = "SELECT value FROM record WHERE time BETWEEN ?1 AND ?2",
        [UPDATE_VALUE] = "UPDATE record SET value = ?2 WHERE id = ?1",
        [UPDATE_KEY] = "UPDATE record SET time = ?2 WHERE id = ?1",
        [DELETE] = "DELETE FROM record WHERE id = ?1",
        [BEGIN] = "BEGIN",
        [COMMIT] = "COMMIT",
    };
    (void)records;
    (void)batch_rows;
    require(sqlite3_config(SQLITE_CONFIG_SINGLETHREAD));
    require(sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0));
    require(sqlite3_open(":memory:", &database));
    require(sqlite3_exec(database,
                         "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;"
                         "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
                         "CREATE TABLE record (id INTEGER PRIMARY KEY, time, value, flags);"
                         "CREATE INDEX by_time ON record (time)",
                         NULL, NULL, NULL));
    for (size_t i = 0; i < STATEMENT_COUNT; i++) {
        require(sqlite3_prepare_v3(database, texts[i], -1, SQLITE_PREPARE_PERSISTENT,
                                   &statements[i], NULL));
    }
}

static void close_store(void)
{
    for (size_t i = 0; i < STATEMENT_COUNT; i++) {
        require(sqlite3_finalize(statements[i]));
    }
    require(sqlite3_close(database));
    require(sqlite3_shutdown());
}

static uint64_t execute(sqlite3_stmt *statement)
{
    uint64_t sum = 0;
    while (sqlite3_step(statement) == SQLITE_ROW) {
        sum += (uint64_t)sqlite3_column_int64(statement, 0);
    }
    require(sqlite3_reset(statement));
    return sum;
}

static uint64_t run(operation what, const batch *work)
{
    const bool is_scan = what == SCAN_KEYS || what == SCAN_RECORDS;
    const uint32_t shift = is_scan ? SCAN_ROWS - 1 : work->records * (what == UPDATE_KEY);
    uint64_t sum = 0;
    if (work->count > 1) {
        execute(statements[BEGIN]);
    }
    for (const row *at = work->rows; at < work->rows + work->count; at++) {
        sqlite3_bind_int64(statements[what], 1, is_scan ? at->time : at->id);
        if (what != FIND && what != DELETE) {
            sqlite3_bind_int64(statements[what], 2, at->time + shift);
        }
        sum += execute(statements[what]);
        sum += is_write(what) ? (uint64_t)sqlite3_changes(database) : 0U;
    }
    if (work->count > 1) {
        execute(statements[COMMIT]);
    }
    return sum;
}

const engine sqlite_engine = {"SQLite", open_store, close_store, run};
