#include "fixture.h"
#include "numbers.h"
#include "store/key.h"

NUMBERS_DEFINE(line, 256, 0);

/// Every field rises with `rank`, which is below 256, across the whole of its type. All the wide
/// ones have the same hash.
static Number_data number_ranked(uint32_t rank)
{
    const int32_t level = (int32_t)rank - 128;
    const int32_t word = level * (1 << 24) + (int32_t)rank;
    return (Number_data){
        .tiny = (int8_t)level,
        .half = (uint16_t)(rank * 257),
        .word = word,
        .wide = word * ((int64_t)1 << 32) + (0U - store_stir((uint32_t)word)),
    };
}

static void assert_ranks(allot_txn *txn, Number_cursor *cursor, int first, int last)
{
    const int step = first < last ? 1 : -1;
    Number_data data = {0};
    for (int rank = first; rank != last + step; rank += step) {
        assert_ok(Number_next(txn, cursor, NULL, &data));
        assert_int_equal(data.tiny + 128, rank);
    }
    assert_status(Number_next(txn, cursor, NULL, NULL), NOT_FOUND);
}

static void assert_ordered(allot_txn *txn)
{
    const Number_data low = number_ranked(100);
    const Number_data high = number_ranked(200);
    Number_cursor cursor;
    assert_ok(Number_range_by_tiny(txn, low.tiny, high.tiny, ALLOT_ASCENDING, &cursor));
    assert_ranks(txn, &cursor, 100, 200);
    assert_ok(Number_seek_by_half(txn, high.half, ALLOT_DESCENDING, &cursor));
    assert_ranks(txn, &cursor, 200, 0);
    assert_ok(Number_walk_by_word(txn, ALLOT_DESCENDING, &cursor));
    assert_ranks(txn, &cursor, 255, 0);
    assert_ok(Number_range_by_wide(txn, low.wide + 1, high.wide - 1, ALLOT_DESCENDING, &cursor));
    assert_ranks(txn, &cursor, 199, 101);
    assert_ok(Number_match_like_wide(txn, low.wide, &cursor));
    assert_ranks(txn, &cursor, 100, 100);
}

static void integers_of_each_width_and_sign_are_found_and_in_order(void **state)
{
    (void)state;
    allot_store *const store = line_init();
    allot_txn txn;
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_WRITE, NULL));
    for (uint32_t i = 0; i < 256; i++) {
        const Number_data data = number_ranked(i * 77 % 256);
        assert_status(Number_find_with_wide(&txn, data.wide, NULL), NOT_FOUND);
        assert_ok(Number_new(&txn, &data, NULL));
    }
    commit_and_go_on(&txn, store);
    for (uint32_t rank = 0; rank < 256; rank++) {
        const Number_data data = number_ranked(rank);
        Number found[5];
        assert_ok(Number_find_with_tiny(&txn, data.tiny, &found[0]));
        assert_ok(Number_find_with_half(&txn, data.half, &found[1]));
        assert_ok(Number_find_with_word(&txn, data.word, &found[2]));
        assert_ok(Number_find_with_wide(&txn, data.wide, &found[3]));
        assert_ok(Number_find_by_word(&txn, data.word, &found[4]));
        for (size_t i = 1; i < COUNT_OF(found); i++) {
            assert_true(Number_equals(found[0], found[i]));
        }
        assert_ok(Number_delete(&txn, found[0]));
    }
    undo_and_go_on(&txn, store);
    assert_ordered(&txn);
    assert_ok(allot_txn_commit(&txn));
    assert_ok(allot_txn_begin(&txn, store, ALLOT_TXN_READ, NULL));
    assert_ordered(&txn);
}

int run_number_tests(void)
{
    const struct CMUnitTest tests[] = {
        PROMISE(integers_of_each_width_and_sign_are_found_and_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
