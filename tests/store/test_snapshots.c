#include "fixture.h"
#include "flash.h"
#include "later.h"
#include "slots.h"

#include <stdio.h>
#include <string.h>

static tape saved;

/// What version-1.snapshot holds.
static void stock_the_shop(allot_txn *txn)
{
    const Item gone = add_item(txn, 1);
    const Item kept = add_item(txn, 2);
    assert_ok(Item_set_stock(txn, add_item(txn, 3), -300));
    Order orders[3];
    Order_data data = Order_defaults;
    data.item = gone;
    assert_ok(Order_new(txn, &data, &orders[0]));
    data.item = kept;
    data.grade = Grade_BEST;
    data.route[1] = (Point){INT16_MIN, -1e300};
    assert_ok(Order_new(txn, &data, &orders[1]));
    assert_ok(Order_new(txn, NULL, &orders[2]));
    assert_ok(Order_set_earlier(txn, orders[1], orders[2]));
    assert_ok(Item_delete(txn, gone));
    add_tick(txn, UINT32_MAX, 5);
}

static void assert_stocked(allot_txn *txn)
{
    Item item;
    Item_data fields;
    assert_ok(allot_store_check(txn));
    assert_ok(Item_find_by_stock(txn, -300, &item));
    assert_ok(Item_read(txn, item, &fields));
    assert_true(fields.id == 3 && fields.price == 3 && strcmp(fields.name, "3") == 0);
    assert_ok(Tick_find_by_time(txn, UINT32_MAX, NULL));

    Order order;
    Order_data data;
    assert_ok(Item_find_by_id(txn, 2, &item));
    assert_ok(Order_find_by_key(txn, item, UINT64_MAX, &Order_defaults.tag, &order));
    assert_ok(Order_read(txn, order, &data));
    assert_true(data.grade == Grade_BEST && data.is_paid && data.steps[0] == -128);
    assert_true(data.route[1].x == INT16_MIN && data.route[1].y == (double)-1e300);
    assert_string_equal(data.notes[0], "a\"?");
    assert_ok(Order_get_item(txn, data.earlier, &item));
    assert_true(Item_equals(item, Item_null()));

    Order_cursor cursor;
    assert_ok(Order_walk_by_item(txn, ALLOT_DESCENDING, &cursor));
    assert_ok(Order_next(txn, &cursor, NULL, &data));
    add_item(txn, 1);
    assert_false(Item_equals(data.item, Item_null()));
    assert_status(Item_check(txn, data.item), STALE);
}

static void read_fixture(void)
{
    FILE *const in = fopen(FIXTURE_PATH, "rb");
    assert_non_null(in);
    saved.length = fread(saved.bytes, 1, sizeof saved.bytes, in);
    fclose(in);
}

static void assert_empty(allot_txn *txn)
{
    Item_cursor cursor;
    assert_ok(allot_store_check(txn));
    assert_ok(Item_all(txn, &cursor));
    assert_status(Item_next(txn, &cursor, NULL, NULL), NOT_FOUND);
}

static void a_snapshot_of_format_1_loads(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 3, 0);
    allot_snapshot_info info;
    read_fixture();
    assert_ok(load_tape(&txn, &saved, &info));
    assert_int_equal(info.sequence, 300);
    assert_stocked(&txn);
}

static void every_machine_writes_the_same_bytes(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 3, 0);
    static tape written;
    stock_the_shop(&txn);
    save_tape(&txn, &written);
    read_fixture();
    assert_int_equal(written.length, saved.length);
    assert_memory_equal(written.bytes, saved.bytes, saved.length);
}

static void a_snapshot_damaged_or_cut_anywhere_is_refused_whole(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 3, 0);
    read_fixture();
    const size_t length = saved.length;
    for (size_t at = 0; at < length; at++) {
        saved.bytes[at] ^= (uint8_t)(1U << at % 8);
        assert_status(load_tape(&txn, &saved, NULL), DAMAGED);
        saved.bytes[at] ^= (uint8_t)(1U << at % 8);
        saved.length = at;
        assert_status(load_tape(&txn, &saved, NULL), DAMAGED);
        saved.length = length;
        assert_empty(&txn);
    }
    assert_ok(load_tape(&txn, &saved, NULL));
}

static void a_load_never_replaces_objects_and_revives_no_handle(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 3, 0);
    const Item old = add_item(&txn, 1);
    save_tape(&txn, &saved);
    commit_and_go_on(&txn, store);
    assert_status(load_tape(&txn, &saved, NULL), NOT_EMPTY);
    assert_ok(allot_store_delete_all(&txn));
    assert_status(load_tape(&txn, &saved, NULL), NOT_EMPTY);
    commit_and_go_on(&txn, store);
    assert_ok(load_tape(&txn, &saved, NULL));
    assert_status(Item_check(&txn, old), STALE);
    undo_and_go_on(&txn, store);
    assert_empty(&txn);
}

static void a_snapshot_that_does_not_fit_names_the_class(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 2, 0);
    allot_snapshot_info info;
    read_fixture();
    assert_status(load_tape(&txn, &saved, &info), FULL);
    assert_string_equal(info.name, "Order");
    assert_empty(&txn);
    saved.length -= 1;
    assert_status(load_tape(&txn, &saved, &info), DAMAGED);
}

static void a_failed_write_is_reported(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 2, 0);
    saved.length = sizeof saved.bytes - ALLOT_SNAPSHOT_BLOCK_BYTES;
    assert_status(allot_store_save(&txn, 1, write_tape, &saved), WRITE_FAILED);
}

static const char *const all_drops[] = {
    "Item.shelf",  "Order.number",  "Order.is_paid", "Order.tag", "Order.route",
    "Order.notes", "Order.earlier", "Tick",          NULL,
};

static allot_class renamed[3];

/// Loads `saved` into later.schema, with the given drops.
static allot_store_status migrate(allot_txn *txn, const char *const *drops,
                                  allot_snapshot_info *info)
{
    static allot_schema schema;
    static uint64_t memory[512];
    schema = later_schema;
    schema.classes = renamed;
    schema.dropped = drops;
    for (size_t i = 0; i < 3; i++) {
        renamed[i] = later_classes[i];
        renamed[i].schema = &schema;
    }
    renamed[1].name = "Item";
    renamed[2].name = "Order";
    const allot_store_plan plan = {LATER_BYTES(4, 4, 4, 0), &schema, (const uint32_t[]){4, 4, 4},
                                   0};
    allot_store *const store = allot_store_init(&plan, memory, sizeof memory);
    assert_ok(allot_txn_begin(txn, store, ALLOT_TXN_WRITE, NULL));
    return load_tape(txn, &saved, info);
}

static void a_later_schema_takes_what_it_has_a_place_for(void **state)
{
    (void)state;
    allot_txn txn;
    read_fixture();
    assert_ok(migrate(&txn, all_drops, NULL));
    allot_handle found;
    Ware_data ware;
    assert_ok(allot_store_find(&txn, &renamed[1], 0, (const void *[]){&(float){3}}, &found));
    assert_ok(allot_store_read(&txn, &renamed[1], &found, 0, sizeof ware, &ware));
    assert_true(ware.id == 3 && ware.stock == -300 && ware.added == 7 && ware.name[0] == '3');

    Sale_cursor cursor;
    Sale_data sale = {0};
    assert_ok(allot_cursor_open_all(&txn, &renamed[2], &cursor.base));
    assert_ok(Sale_next(&txn, &cursor, NULL, &sale));
    assert_ok(Sale_next(&txn, &cursor, NULL, &sale));
    assert_true(sale.grade == Rank_BEST && sale.steps[2] == 0 && sale.steps[3] == 9);
    assert_ok(allot_store_read(&txn, &renamed[1], &sale.item.handle, 0, sizeof ware, &ware));
    assert_int_equal(ware.id, 2);
}

static void what_is_not_dropped_is_named(void **state)
{
    (void)state;
    read_fixture();
    for (size_t kept = 0; all_drops[kept] != NULL; kept++) {
        const char *drops[COUNT_OF(all_drops)];
        memcpy(drops, all_drops, sizeof drops);
        drops[kept] = "Order.rout";
        allot_txn txn;
        allot_snapshot_info info;
        assert_status(migrate(&txn, drops, &info), WOULD_LOSE);
        assert_string_equal(info.name, kept == 4 ? "Order.route[0].x" : all_drops[kept]);
    }
}

static void a_value_that_no_longer_fits_is_named(void **state)
{
    (void)state;
    static const char *const names[] = {"Item.stock", "Item.name", "Order.grade", "Item.price"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        allot_txn txn;
        allot_snapshot_info info;
        Order_data order = Order_defaults;
        order.grade = i == 2 ? Grade_GOOD : Grade_BEST;
        begin_shop(&txn, 2, 0);
        assert_ok(Item_new(&txn, NULL, NULL));
        assert_ok(Order_new(&txn, &order, NULL));
        const Item item = add_item(&txn, i == 1 ? 12345 : 1234);
        assert_ok(Item_set_stock(&txn, item, i == 0 ? INT16_MAX + 1 : INT16_MAX));
        assert_ok(Item_set_price(&txn, item, i == 3 ? -0.0F : 1.0F));
        save_tape(&txn, &saved);
        assert_int_equal(migrate(&txn, all_drops, &info),
                         i == 3 ? ALLOT_STORE_DUPLICATE : ALLOT_STORE_WOULD_LOSE);
        assert_string_equal(info.name, names[i]);
    }
}

/// Restarts from flash, and returns the one tick's value. Leaves `next` in its place.
static uint32_t restart(allot_store **store, uint32_t next)
{
    static uint64_t memory[1024];
    allot_txn txn;
    Tick_cursor cursor;
    Tick_data data = {0};
    *store = shop_open(memory, sizeof memory, 0, 0, 1, 1);
    (void)slots_load(*store, NULL);
    assert_ok(allot_txn_begin(&txn, *store, ALLOT_TXN_WRITE, NULL));
    assert_ok(Tick_all(&txn, &cursor));
    (void)Tick_next(&txn, &cursor, NULL, &data);
    assert_ok(allot_store_delete_all(&txn));
    add_tick(&txn, 0, next);
    assert_ok(allot_txn_commit(&txn));
    return data.value;
}

static void two_slots_survive_a_power_cut_at_every_byte(void **state)
{
    (void)state;
    allot_store *store = NULL;
    allot_store_status status = ALLOT_STORE_WRITE_FAILED;
    uint32_t cut = 0;
    for (; status != ALLOT_STORE_OK; cut++) {
        const uint32_t old = 2 * cut + 1;
        (void)restart(&store, old);
        flash_cut_power_after(SIZE_MAX);
        assert_ok(slots_save(store));
        assert_int_equal(restart(&store, old + 1), old);
        flash_cut_power_after(cut);
        status = slots_save(store);
        // The last bytes may be as erased flash has them already.
        assert_in_range(restart(&store, 0), status == ALLOT_STORE_OK ? old + 1 : old, old + 1);
    }
    assert_true(cut > FLASH_SLOT_BYTES + ALLOT_SNAPSHOT_BLOCK_BYTES);
}

int run_snapshot_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(a_snapshot_of_format_1_loads),
        PROMISE(every_machine_writes_the_same_bytes),
        PROMISE(a_snapshot_damaged_or_cut_anywhere_is_refused_whole),
        PROMISE(a_load_never_replaces_objects_and_revives_no_handle),
        PROMISE(a_snapshot_that_does_not_fit_names_the_class),
        PROMISE(a_failed_write_is_reported),
        PROMISE(a_later_schema_takes_what_it_has_a_place_for),
        PROMISE(what_is_not_dropped_is_named),
        PROMISE(a_value_that_no_longer_fits_is_named),
        PROMISE(two_slots_survive_a_power_cut_at_every_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
