// What ALLOT_CHECKS=2 adds, in the cores of programs/misuse.c.
#include "fixture.h"

/// In the program's order.
typedef enum misuse {
    LEAK_AND_DOUBLE_FREE,
    OVERRUN_BY_ONE,
    LONG_OVERRUN,
    UNDERRUN,
    WRITE_AFTER_FREE,
    REPORTED_WRITE_AFTER_FREE,
    INJECTED_FAILURE,
    POOL_OVERRUN,
    SLAB_OVERRUN,
    ARENA_OVERRUN,
    MISUSE_COUNT,
} misuse;

static int dump_cores(void **state)
{
    (void)state;
    FILE *script = fopen("misuse.gdb", "w");
    fputs("run\n", script);
    for (int i = 0; i < MISUSE_COUNT; i++) {
        fprintf(script, "continue\ngcore misuse-%d.core\n", i);
    }
    fclose(script);
    return RUN(GDB, "-x", "misuse.gdb", MISUSE_PROCESS).status;
}

static const json_t *inspect(misuse number, const char *verdict)
{
    char path[32];
    snprintf(path, sizeof path, "misuse-%d.core", number);
    assert_string_equal(RUN(ALLOT_TOOL, "inspect", path, "--elf", MISUSE_PROCESS, "--json").err,
                        "");
    assert_string_equal(string_at(printed_json(), "verdict"), verdict);
    return first_allocator();
}

static const char *function_at(const json_t *object, const char *key)
{
    const json_t *site = json_object_get(object, key);
    assert_string_equal(string_at(site, "file"), "misuse.c");
    return string_at(site, "function");
}

static void sites_owners_leaks_and_the_last_fault_are_shown(void **state)
{
    (void)state;
    const json_t *heap = inspect(LEAK_AND_DOUBLE_FREE, "healthy");
    assert_int_equal(integer_at(heap, "quarantined_blocks"), 1);
    const json_t *sites = json_object_get(heap, "sites");
    assert_string_equal(function_at(json_array_get(sites, 0), "site"), "lose_a_block");
    assert_int_equal(integer_at(json_array_get(sites, 0), "unreachable_blocks"), 1);
    assert_string_equal(function_at(json_array_get(sites, 1), "site"), "new_name");
    assert_int_equal(integer_at(json_array_get(sites, 1), "bytes"), 2 * 21);
    assert_int_equal(integer_at(json_array_get(sites, 1), "unreachable_blocks"), 0);
    const json_t *owner = json_array_get(json_object_get(heap, "owners"), 1);
    assert_int_equal(integer_at(owner, "owner"), 2);
    assert_int_equal(integer_at(owner, "peak_bytes"), 3 * 21);
    assert_string_equal(string_at(json_object_get(heap, "last_fault"), "fault"), "double_free");

    assert_answer(RUN(ALLOT_TOOL, "inspect", "misuse-0.core", "--elf", MISUSE_PROCESS), 0,
                  "100 bytes, from lose_a_block (misuse.c:");
}

static const json_t *assert_damage(misuse number, const char *cause, long long offset)
{
    const json_t *damage = json_object_get(inspect(number, "corrupt"), "damage");
    const json_t *culprit = json_object_get(damage, "culprit");
    assert_string_equal(string_at(damage, "likely_cause"), cause);
    assert_string_equal(function_at(culprit, "site"), "new_name");
    assert_int_equal(integer_at(culprit, "bytes"), 21);
    assert_int_equal(address_at(damage, "address") - address_at(culprit, "address"), offset);
    return damage;
}

static void damaged_guards_name_the_byte_and_the_site(void **state)
{
    (void)state;
    assert_damage(OVERRUN_BY_ONE, "overrun", 21);
    assert_damage(LONG_OVERRUN, "overrun", 21);
    assert_damage(UNDERRUN, "underrun", -6);
}

static void a_write_after_free_names_who_freed_even_once_the_block_is_gone(void **state)
{
    (void)state;
    assert_string_equal(
        function_at(assert_damage(WRITE_AFTER_FREE, "write_after_free", 5), "freed_at"),
        "drop_name");
    assert_string_equal(
        function_at(assert_damage(REPORTED_WRITE_AFTER_FREE, "write_after_free", 5), "freed_at"),
        "drop_name");
}

static void an_injected_failure_is_not_fragmentation(void **state)
{
    (void)state;
    assert_string_equal(
        string_at(json_object_get(inspect(INJECTED_FAILURE, "exhausted"), "failure"), "cause"),
        "denied");
}

static void a_pool_a_slab_and_an_arena_have_guards_too(void **state)
{
    (void)state;
    static const char *const kinds[] = {"pool", "slab", "arena"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_string_equal(string_at(inspect((misuse)(POOL_OVERRUN + i), "corrupt"), "verdict"),
                            "healthy");
        const json_t *nested = json_array_get(json_object_get(printed_json(), "allocators"), 1);
        const json_t *damage = json_object_get(nested, "damage");
        const json_t *culprit = json_object_get(damage, "culprit");
        assert_string_equal(string_at(nested, "kind"), kinds[i]);
        assert_string_equal(function_at(culprit, "site"), "main");
        assert_int_equal(address_at(damage, "address") - address_at(culprit, "address"), 21);
    }
}

int run_guard_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_owners_leaks_and_the_last_fault_are_shown),
        cmocka_unit_test(damaged_guards_name_the_byte_and_the_site),
        cmocka_unit_test(a_write_after_free_names_who_freed_even_once_the_block_is_gone),
        cmocka_unit_test(an_injected_failure_is_not_fragmentation),
        cmocka_unit_test(a_pool_a_slab_and_an_arena_have_guards_too),
    };
    return cmocka_run_group_tests(tests, dump_cores, NULL);
}
