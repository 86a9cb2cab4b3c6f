/// LMDB on tmpfs with no sync and no lock, a writable map, integer keys, appends where keys rise,
/// and cursors and a read transaction that are kept for reuse.
#include "store_bench.h"
#include "support/support.h"

#include <lmdb.h>
#include <string.h>
#include <unistd.h>

enum {
    BY_ID,
    BY_TIME
};

typedef struct fields {
    uint32_t time;
    uint32_t value;
    uint32_t flags;
} fields;

static MDB_env *environment;
static MDB_dbi tables[2];
static MDB_txn *reader;
static MDB_cursor *reader_cursors[2];

static void require(int error)
{
    if (error != 0) {
        errx(EXIT_BROKEN, "LMDB: %s", mdb_strerror(error));
    }
}

static void open_store(uint32_t records, uint32_t batch_rows)
{
    (void)batch_rows;
    char path[] = "/dev/shm/allot-bench-XXXXXX";
    if (close(mkstemp(path)) != 0) {
        err(EXIT_BROKEN, "%s", path);
    }
    require(mdb_env_create(&environment));
    require(mdb_env_set_maxdbs(environment, 2));
    require(mdb_env_set_mapsize(environment, (size_t)records * 256 + ((size_t)64 << 20)));
    const int error = mdb_env_open(environment, path,
                                   MDB_NOSUBDIR | MDB_NOSYNC | MDB_NOMETASYNC | MDB_WRITEMAP |
                                       MDB_NOLOCK | MDB_NOTLS | MDB_NOMEMINIT,
                                   0600);
    unlink(path);
    require(error);
    MDB_txn *txn = NULL;
    require(mdb_txn_begin(environment, NULL, 0, &txn));
    require(mdb_dbi_open(txn, "by_id", MDB_CREATE | MDB_INTEGERKEY, &tables[BY_ID]));
    require(mdb_dbi_open(txn, "by_time", MDB_CREATE | MDB_INTEGERKEY, &tables[BY_TIME]));
    require(mdb_txn_commit(txn));
    require(mdb_txn_begin(environment, NULL, MDB_RDONLY, &reader));
    require(mdb_cursor_open(reader, tables[BY_ID], &reader_cursors[BY_ID]));
    require(mdb_cursor_open(reader, tables[BY_TIME], &reader_cursors[BY_TIME]));
    mdb_txn_reset(reader);
}

static void close_store(void)
{
    mdb_cursor_close(reader_cursors[BY_ID]);
    mdb_cursor_close(reader_cursors[BY_TIME]);
    mdb_txn_abort(reader);
    mdb_env_close(environment);
}

static fields find(MDB_cursor *by_id, uint32_t id)
{
    MDB_val data;
    fields found;
    require(mdb_cursor_get(by_id, &(MDB_val){sizeof id, &id}, &data, MDB_SET));
    memcpy(&found, data.mv_data, sizeof found);
    return found;
}

static void put(MDB_cursor *by_id, uint32_t id, fields values, unsigned flags)
{
    require(mdb_cursor_put(by_id, &(MDB_val){sizeof id, &id}, &(MDB_val){sizeof values, &values},
                           flags));
}

static void file_time(MDB_cursor *by_time, uint32_t time, uint32_t id, const batch *work)
{
    uint64_t key = (uint64_t)time << 32 | id;
    require(mdb_cursor_put(by_time, &(MDB_val){sizeof key, &key}, &(MDB_val){0, &key},
                           work->is_rising ? MDB_APPEND : 0));
}

static void unfile_time(MDB_cursor *by_time, uint32_t time, uint32_t id)
{
    uint64_t key = (uint64_t)time << 32 | id;
    require(mdb_cursor_get(by_time, &(MDB_val){sizeof key, &key}, NULL, MDB_SET));
    require(mdb_cursor_del(by_time, 0));
}

static uint64_t scan(MDB_cursor *const *cursors, operation what, uint32_t from)
{
    uint64_t entry = (uint64_t)from << 32;
    uint64_t sum = 0;
    MDB_val key = {sizeof entry, &entry};
    for (int error = mdb_cursor_get(cursors[BY_TIME], &key, NULL, MDB_SET_RANGE); error == 0;
         error = mdb_cursor_get(cursors[BY_TIME], &key, NULL, MDB_NEXT)) {
        memcpy(&entry, key.mv_data, sizeof entry);
        if (entry >> 32 >= from + SCAN_ROWS) {
            break;
        }
        sum += what == SCAN_KEYS ? (entry >> 32) + (uint32_t)entry
                                 : find(cursors[BY_ID], (uint32_t)entry).value;
    }
    return sum;
}

static void change(MDB_cursor *const *cursors, operation what, row at, const batch *work)
{
    if (what == INSERT) {
        put(cursors[BY_ID], at.id, (fields){at.time, at.id, 0},
            work->is_rising ? MDB_APPEND : MDB_NOOVERWRITE);
        file_time(cursors[BY_TIME], at.time, at.id, work);
        return;
    }
    fields values = find(cursors[BY_ID], at.id);
    if (what == UPDATE_VALUE) {
        values.value = at.time;
    } else {
        unfile_time(cursors[BY_TIME], values.time, at.id);
    }
    if (what == UPDATE_KEY) {
        values.time = at.time + work->records;
        file_time(cursors[BY_TIME], values.time, at.id, work);
    }
    if (what == DELETE) {
        require(mdb_cursor_del(cursors[BY_ID], 0));
    } else {
        put(cursors[BY_ID], at.id, values, MDB_CURRENT);
    }
}

static uint64_t write_batch(operation what, const batch *work)
{
    MDB_txn *txn = NULL;
    MDB_cursor *cursors[2] = {NULL, NULL};
    require(mdb_txn_begin(environment, NULL, 0, &txn));
    require(mdb_cursor_open(txn, tables[BY_ID], &cursors[BY_ID]));
    if (what != UPDATE_VALUE) {
        require(mdb_cursor_open(txn, tables[BY_TIME], &cursors[BY_TIME]));
    }
    for (uint32_t i = 0; i < work->count; i++) {
        change(cursors, what, work->rows[i], work);
    }
    require(mdb_txn_commit(txn));
    return work->count;
}

static uint64_t run(operation what, const batch *work)
{
    if (is_write(what)) {
        return write_batch(what, work);
    }
    uint64_t sum = 0;
    require(mdb_txn_renew(reader));
    if (what != SCAN_KEYS) {
        require(mdb_cursor_renew(reader, reader_cursors[BY_ID]));
    }
    if (what != FIND) {
        require(mdb_cursor_renew(reader, reader_cursors[BY_TIME]));
    }
    for (uint32_t i = 0; i < work->count; i++) {
        sum += what == FIND ? find(reader_cursors[BY_ID], work->rows[i].id).value
                            : scan(reader_cursors, what, work->rows[i].time);
    }
    mdb_txn_reset(reader);
    return sum;
}

const engine lmdb_engine = {"LMDB", open_store, close_store, run};
