#include "fixture.h"
#include "store/hash.h"

#include <math.h>
#include <string.h>

static void a_new_object_has_the_schemas_defaults(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    Order order;
    Order_data data;
    assert_ok(Order_new(&txn, NULL, &order));
    assert_ok(Order_read(&txn, order, &data));
    assert_true(data.number == UINT64_MAX && data.grade == Grade_FAIR && data.is_paid);
    assert_true(data.tag.length == 2 && data.tag.data[0] == 0 && data.tag.data[1] == 0xFF);
    assert_true(data.route[1].x == -1 && data.route[1].y == 0.5);
    assert_true(data.steps[0] == -128 && data.steps[1] == 2 && data.steps[2] == 0);
    assert_string_equal(data.notes[0], "a\"?");
    assert_true(Item_equals(data.item, Item_null()));
}

static void a_value_that_its_field_cannot_hold_is_refused(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    const Item item = add_item(&txn, 1);
    Order order;
    char name[12];
    assert_ok(Order_new(&txn, NULL, &order));
    assert_ok(Item_set_name(&txn, item, "elevenbytes"));
    assert_status(Item_set_name(&txn, item, "twelve bytes"), BAD_VALUE);
    assert_status(Item_set_name(&txn, item, NULL), BAD_VALUE);
    assert_status(Item_find_by_name(&txn, "elevenbytes!", NULL), BAD_VALUE);
    assert_status(Order_set_grade(&txn, order, (Grade)5), BAD_VALUE);
    assert_status(Order_set_tag(&txn, order, &(shop_bytes6){.length = 7}), BAD_VALUE);
    Item_data unended = item_numbered(2);
    memset(unended.name, 'x', sizeof unended.name);
    assert_status(Item_new(&txn, &unended, NULL), BAD_VALUE);
    assert_ok(Item_get_name(&txn, item, name));
    assert_string_equal(name, "elevenbytes");
}

static void a_string_is_read_no_further_than_its_end(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    char *const text = memcpy(fenced_memory(3), "ab", 3);
    assert_ok(Item_set_name(&txn, add_item(&txn, 123456), text));
    assert_ok(Item_find_by_name(&txn, text, NULL));
}

static void an_update_that_one_index_refuses_changes_none(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    const Item item = add_item(&txn, 1);
    add_item(&txn, 2);
    Item_data clashing = item_numbered(2);
    clashing.id = 3;
    assert_status(Item_write(&txn, item, &clashing), DUPLICATE);
    Item found[2];
    assert_ok(Item_find_by_id(&txn, 1, &found[0]));
    assert_ok(Item_find_by_place(&txn, 0, "1", &found[1]));
    assert_true(Item_equals(found[0], item) && Item_equals(found[1], item));
    assert_status(Item_find_by_id(&txn, 3, NULL), NOT_FOUND);
}

static void an_old_or_undone_key_finds_nothing_and_can_be_used_again(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 4, 4);
    const Item item = add_item(&txn, 1);
    commit_and_go_on(&txn, store);
    assert_ok(Item_set_id(&txn, item, 7));
    assert_status(Item_find_by_id(&txn, 1, NULL), NOT_FOUND);
    undo_and_go_on(&txn, store);
    assert_status(Item_find_by_id(&txn, 7, NULL), NOT_FOUND);
    add_item(&txn, 7);
    assert_ok(Item_find_by_id(&txn, 1, NULL));
}

static void a_handle_stays_stale_when_its_slot_is_reused(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 1, 4);
    const Item undone = add_item(&txn, 1);
    undo_and_go_on(&txn, store);
    const Item deleted = add_item(&txn, 1);
    commit_and_go_on(&txn, store);
    assert_ok(Item_delete(&txn, deleted));
    const Item replacement = add_item(&txn, 1);
    assert_status(Item_check(&txn, undone), STALE);
    assert_status(Item_delete(&txn, deleted), STALE);
    undo_and_go_on(&txn, store);
    assert_ok(Item_check(&txn, deleted));
    assert_status(Item_set_id(&txn, replacement, 2), STALE);
}

static void a_handle_stays_stale_after_four_billion_more_objects(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 1, 4);
    const Item old = add_item(&txn, 1);
    assert_ok(Item_delete(&txn, old));
    store->next_serial = old.handle.serial + ((uint64_t)1 << 32);
    assert_ok(Item_check(&txn, add_item(&txn, 1)));
    assert_status(Item_check(&txn, old), STALE);
}

static void a_handle_of_another_class_or_store_is_stale(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 2, 4);
    allot_txn other;
    begin_shop(&other, 2, 4);
    const Item own = add_item(&txn, 1);
    const Item foreign = add_item(&other, 1);
    Order order;
    assert_ok(Order_new(&txn, NULL, &order));
    assert_status(Item_check(&txn, foreign), STALE);
    assert_status(Item_check(&txn, Item_null()), STALE);
    assert_status(Order_check(&txn, (Order){own.handle}), STALE);
    assert_status(Order_set_item(&txn, order, foreign), STALE);
    assert_ok(Order_set_item(&txn, order, own));
    assert_status(Order_find_by_item(&txn, foreign, UINT64_MAX, NULL), STALE);
}

static void a_reference_to_a_deleted_object_is_stale_but_may_stay(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 1, 4);
    Order_data data = Order_defaults;
    Order order;
    data.item = add_item(&txn, 1);
    assert_ok(Order_new(&txn, &data, &order));
    assert_ok(Item_delete(&txn, data.item));
    add_item(&txn, 1);
    assert_ok(Order_read(&txn, order, &data));
    assert_status(Item_check(&txn, data.item), STALE);
    assert_ok(Order_write(&txn, order, &data));
    assert_ok(Order_find_by_item(&txn, data.item, UINT64_MAX, NULL));
    assert_ok(Order_delete(&txn, order));
    assert_status(Order_new(&txn, &data, NULL), STALE);
}

static void both_zeros_are_one_key_and_every_nan_is_the_last(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 8, 4);
    const float prices[] = {-INFINITY, -1, -0.0F, 1e-45F, INFINITY, -NAN};
    for (uint32_t i = COUNT_OF(prices); i-- != 0;) {
        Order_data data = Order_defaults;
        data.number = i;
        data.route[1].y = (double)prices[i];
        assert_ok(Order_new(&txn, &data, NULL));
        assert_ok(Item_set_price(&txn, add_item(&txn, i), prices[i]));
    }
    Item_cursor items;
    Order_cursor orders;
    assert_ok(Item_walk_by_price(&txn, ALLOT_ASCENDING, &items));
    assert_ok(Order_walk_by_height(&txn, ALLOT_ASCENDING, &orders));
    for (uint32_t i = 0; i < COUNT_OF(prices); i++) {
        Item_data item = {0};
        Order_data order = {0};
        assert_ok(Item_next(&txn, &items, NULL, &item));
        assert_ok(Order_next(&txn, &orders, NULL, &order));
        assert_true(item.id == i && order.number == i);
    }
    assert_ok(Item_find_by_price(&txn, 0.0F, NULL));
    assert_ok(Item_find_by_price(&txn, NAN, NULL));
    assert_ok(Order_find_by_height(&txn, 0.0, NULL));
    assert_ok(Order_find_by_height(&txn, (double)NAN, NULL));
}

static void wide_numbers_are_in_order_at_every_power_of_two(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 200, 0);
    for (uint32_t i = 0; i < 3 * 62; i++) {
        Order_data data = Order_defaults;
        data.number = ((uint64_t)4 << i / 3) + i % 3 - 1;
        assert_ok(Order_new(&txn, &data, NULL));
    }
    Order_cursor cursor;
    Order_data data;
    uint32_t count = 0;
    assert_ok(Order_walk_by_number(&txn, ALLOT_ASCENDING, &cursor));
    for (uint64_t last = 0; Order_next(&txn, &cursor, NULL, &data) == ALLOT_STORE_OK; count++) {
        assert_true(data.number > last);
        last = data.number;
    }
    assert_int_equal(count, 3 * 62);
}

static void byte_strings_that_differ_only_in_length_are_different_keys(void **state)
{
    (void)state;
    allot_txn txn;
    begin_shop(&txn, 4, 4);
    Order_data data = Order_defaults;
    for (uint16_t length = 0; length < 3; length++) {
        data.tag = (shop_bytes6){.length = length};
        assert_ok(Order_new(&txn, &data, NULL));
    }
    data.tag.data[5] = 1; // Beyond its length.
    assert_status(Order_new(&txn, &data, NULL), DUPLICATE);
}

static uint32_t depth_of(const store_probe *probe)
{
    uint32_t depth = 0;
    const uint32_t *const wanted = store_hash_seek(probe);
    const uint32_t *link = store_bucket_for(probe, store_fold(probe));
    for (; link != wanted && depth < 32; depth++) {
        link = &store_children(
            probe->root,
            store_record_at(probe->table, *link))[store_fold(probe) * STORE_GOLDEN << depth >> 31];
    }
    return link == wanted ? depth : UINT32_MAX;
}

static void keys_that_share_a_bucket_make_no_long_chain(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 300, 0);
    store_probe probe = {0};
    store_aim(&probe, &store->tables[0], 0);
    const uint32_t *const bucket = store_bucket_for(&probe, 0);
    for (uint32_t count = 0; count < 300; probe.key[0]++) {
        if (store_bucket_for(&probe, store_fold(&probe)) == bucket) {
            add_item(&txn, probe.key[0]);
            assert_in_range(depth_of(&probe), 0, 32);
            count++;
        }
    }
    undo_and_go_on(&txn, store);
}

static void keys_with_the_very_same_hash_are_told_apart(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 100, 0);
    Order_data data = Order_defaults;
    for (uint32_t high = 0; high < 100; high++) {
        data.number = (uint64_t)high << 32 | (0U - store_stir(high));
        assert_ok(Order_new(&txn, &data, NULL));
        assert_status(Order_new(&txn, &data, NULL), DUPLICATE);
    }
    commit_and_go_on(&txn, store);
    assert_ok(allot_store_delete_all(&txn));
    undo_and_go_on(&txn, store);
}

static void the_check_finds_a_key_changed_behind_the_stores_back(void **state)
{
    (void)state;
    allot_txn txn;
    allot_store *const store = begin_shop(&txn, 4, 0);
    add_tick(&txn, 5, 0);
    add_tick(&txn, 6, 0);
    store_data_of(store_record_at(&store->tables[2], 0))[0] = 9;
    assert_status(allot_store_check(&txn), DAMAGED);
}

int run_object_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(a_new_object_has_the_schemas_defaults),
        PROMISE(a_value_that_its_field_cannot_hold_is_refused),
        PROMISE(a_string_is_read_no_further_than_its_end),
        PROMISE(an_update_that_one_index_refuses_changes_none),
        PROMISE(an_old_or_undone_key_finds_nothing_and_can_be_used_again),
        PROMISE(a_handle_stays_stale_when_its_slot_is_reused),
        PROMISE(a_handle_stays_stale_after_four_billion_more_objects),
        PROMISE(a_handle_of_another_class_or_store_is_stale),
        PROMISE(a_reference_to_a_deleted_object_is_stale_but_may_stay),
        PROMISE(both_zeros_are_one_key_and_every_nan_is_the_last),
        PROMISE(wide_numbers_are_in_order_at_every_power_of_two),
        PROMISE(byte_strings_that_differ_only_in_length_are_different_keys),
        PROMISE(keys_that_share_a_bucket_make_no_long_chain),
        PROMISE(keys_with_the_very_same_hash_are_told_apart),
        PROMISE(the_check_finds_a_key_changed_behind_the_stores_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
