/// Seeded random transactions, on the store and on SQLite alike.
#include "fixture.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CAPACITY = 700,
    IDS = 1500
};

typedef struct pair {
    sqlite3 *oracle;
    allot_store *store;
    allot_txn txn;
    uint32_t seed;
    uint32_t capacity;
    uint32_t insert_share; ///< Of 10.
} pair;

static char sql[512];
#define SQL(...) (snprintf(sql, sizeof sql, __VA_ARGS__), sql)

static int execute(const pair *self, const char *text)
{
    const int code = sqlite3_exec(self->oracle, text, NULL, NULL, NULL);
    assert_true(code == SQLITE_OK || code == SQLITE_CONSTRAINT);
    return code;
}

static Item_data random_item(pair *self)
{
    Item_data data = {
        .id = random_below(&self->seed, IDS),
        .shelf = (uint8_t)random_below(&self->seed, 40),
        .price = (float)random_below(&self->seed, 50) - 25,
    };
    data.stock = ((int64_t)random_below(&self->seed, 5) - 2) *
                     ((int64_t)1 << random_below(&self->seed, 7) * 10) +
                 random_below(&self->seed, 9);
    snprintf(data.name, sizeof data.name, "%.*s%u", (int)random_below(&self->seed, 3) * 4,
             "\xC3\xA9toile ",
             (unsigned)random_below(&self->seed, 30) * 4U); // Some fill the field.
    return data;
}

static const char *values_of(const Item_data *data)
{
    static char text[128];
    snprintf(text, sizeof text, "(%u, %lld, %u, '%s', %d)", (unsigned)data->id,
             (long long)data->stock, data->shelf, data->name, (int)data->price);
    return text;
}

/// Tells the oracle of a change that had the memory it needed.
static void mirror(pair *self, allot_store_status status, const char *text)
{
    if (status == ALLOT_STORE_FULL || status == ALLOT_STORE_TXN_FULL) {
        allot_store_space space;
        assert_ok(Item_space(&self->txn, &space));
        assert_int_equal(
            status == ALLOT_STORE_FULL ? self->capacity - space.objects : space.changes, 0);
        return;
    }
    allot_store_status expected = ALLOT_STORE_DUPLICATE;
    if (execute(self, text) == SQLITE_OK) {
        expected = sqlite3_changes(self->oracle) == 1 ? ALLOT_STORE_OK : ALLOT_STORE_STALE;
    }
    assert_int_equal(status, expected);
}

static void change(pair *self)
{
    const Item_data data = random_item(self);
    const unsigned id = random_below(&self->seed, IDS);
    allot_txn *const txn = &self->txn;
    Item item = Item_null();
    (void)Item_find_by_id(txn, id, &item);
    const uint32_t choice = random_below(&self->seed, 14);
    if (choice < self->insert_share) {
        mirror(self, Item_new(txn, &data, NULL),
               SQL("INSERT INTO item VALUES %s", values_of(&data)));
    } else if (choice < 10) {
        mirror(self, Item_delete(txn, item), SQL("DELETE FROM item WHERE id = %u", id));
    } else if (choice < 12) {
        mirror(self, Item_write(txn, item, &data),
               SQL("UPDATE item SET (id, stock, shelf, name, price) = %s WHERE id = %u",
                   values_of(&data), id));
    } else {
        mirror(self, Item_set_name(txn, item, data.name),
               SQL("UPDATE item SET name = '%s' WHERE id = %u", data.name, id));
    }
}

/// The walk has the rows that `filter` has, in the order of `key`. Equal keys may come in any.
static void compare_walk(pair *self, Item_cursor *cursor, const char *filter, const char *key,
                         allot_direction direction)
{
    char text[1024];
    snprintf(text, sizeof text,
             "SELECT id, dense_rank() OVER (ORDER BY %s) AS rank, printf('(%%d, %%d, %%d, %%Q, "
             "%%d)', id, stock, shelf, name, price) FROM item WHERE %s",
             key, filter);
    sqlite3_stmt *query = NULL;
    static char rows[IDS][64];
    int ranks[IDS] = {0};
    int count = 0;
    assert_int_equal(sqlite3_prepare_v2(self->oracle, text, -1, &query, NULL), SQLITE_OK);
    for (; sqlite3_step(query) == SQLITE_ROW; count++) {
        const int id = sqlite3_column_int(query, 0);
        ranks[id] = sqlite3_column_int(query, 1);
        snprintf(rows[id], sizeof rows[id], "%s", sqlite3_column_text(query, 2));
    }
    sqlite3_finalize(query);
    Item_data data;
    for (int last = -IDS; Item_next(&self->txn, cursor, NULL, &data) == ALLOT_STORE_OK; count--) {
        const int rank = direction == ALLOT_ASCENDING ? ranks[data.id] : -ranks[data.id];
        assert_true(rank != 0 && rank >= last);
        assert_string_equal(values_of(&data), rows[data.id]);
        ranks[data.id] = 0;
        last = rank;
    }
    assert_int_equal(count, 0);
}

static void compare_some(pair *self)
{
    const Item_data a = random_item(self);
    const Item_data b = random_item(self);
    const allot_direction way = (allot_direction)random_below(&self->seed, 2);
    Item_cursor cursor;
    assert_ok(Item_range_by_stock(&self->txn, a.stock, b.stock, way, &cursor));
    compare_walk(self, &cursor,
                 SQL("stock BETWEEN %lld AND %lld", (long long)a.stock, (long long)b.stock),
                 "stock", way);
    assert_ok(Item_range_by_place(&self->txn, a.shelf, a.name, b.shelf, b.name, way, &cursor));
    compare_walk(
        self, &cursor,
        SQL("(shelf, name) BETWEEN (%u, '%s') AND (%u, '%s')", a.shelf, a.name, b.shelf, b.name),
        "shelf, name", way);
    assert_ok(Item_match_by_name(&self->txn, a.name, &cursor));
    compare_walk(self, &cursor, SQL("name = '%s'", a.name), "name", way);
    assert_ok(Item_seek_by_price(&self->txn, a.price, way, &cursor));
    compare_walk(self, &cursor,
                 SQL("price %s %d", way == ALLOT_ASCENDING ? ">=" : "<=", (int)a.price), "price",
                 way);
}

static void run_transaction(pair *self)
{
    execute(self, "BEGIN");
    assert_ok(allot_txn_begin(&self->txn, self->store, ALLOT_TXN_WRITE, NULL));
    for (size_t left = random_size(&self->seed, 11); left != 0; left--) {
        change(self);
    }
    compare_some(self);
    const bool commits = random_below(&self->seed, 3) != 0;
    execute(self, commits ? "COMMIT" : "ROLLBACK");
    if (commits) {
        assert_ok(allot_txn_commit(&self->txn));
    }
    allot_txn_rollback(&self->txn);

    assert_ok(allot_txn_begin(&self->txn, self->store, ALLOT_TXN_READ, NULL));
    assert_ok(allot_store_check(&self->txn));
    compare_some(self);
    assert_ok(allot_txn_commit(&self->txn));
}

static void random_transactions_agree_with_sqlite(void **state)
{
    (void)state;
    const char *const asked = getenv("STORE_ORACLE_ROUNDS");
    const unsigned long rounds = asked == NULL ? 160 : strtoul(asked, NULL, 10);
    pair self = {.seed = 2027, .capacity = CAPACITY};
    self.store = begin_shop(&self.txn, CAPACITY - 200, 150);
    assert_ok(
        Item_add_memory(&self.txn, fenced_memory(SHOP_ITEM_BYTES(200)), SHOP_ITEM_BYTES(200)));
    assert_ok(allot_txn_commit(&self.txn));
    assert_int_equal(sqlite3_open(":memory:", &self.oracle), SQLITE_OK);
    execute(&self,
            "CREATE TABLE item (id UNIQUE, stock, shelf, name, price, UNIQUE (shelf, name))");
    for (unsigned long round = 0; round < rounds; round++) {
        self.insert_share = round / 40 % 2 == 0 ? 8 : 0;
        run_transaction(&self);
    }
    sqlite3_close(self.oracle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(random_transactions_agree_with_sqlite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
