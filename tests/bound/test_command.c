#include "bound/test_bound.h"

#include <string.h>
#include <unistd.h>

#define ANY_ORDER(...) RUN(ALLOT_TOOL, "size", "--any-order", __VA_ARGS__)

static outcome compile(const char *program, const char *alignment, const char *checks)
{
    static const char include[] = "-I" SOURCE_DIR "/include";
    write_file("user.c", program, strlen(program));
    return RUN(C_COMPILER, "-std=c11", "-Wall", "-Wextra", "-Wconversion", "-Wpedantic",
               "-fsyntax-only", include, alignment, checks, "user.c");
}

static void the_tool_the_macro_and_the_header_agree(void **state)
{
    (void)state;
    json_t *const root =
        json_of(ANY_ORDER("--peak", "20K", "--blocks=100", "--largest", "1500", "--alignment=16",
                          "--checks=2", "-o", "plan.h", "--json"),
                0);
    const json_t *const plan = json_object_get(root, "plan");
    char program[512];
    snprintf(program, sizeof program,
             "#include <allot/bound.h>\n#include <allot/slab.h>\n#include \"plan.h\"\n"
             "ALLOT_SLAB_ASSERT_TABLE(ALLOT_PLAN_TABLE);\n"
             "_Static_assert(ALLOT_HEAP_BOUND(20480, 100, 0, 1500) == %lld, \"bound\");\n"
             "_Static_assert(ALLOT_SLAB_BYTES(ALLOT_PLAN_TABLE) == %lld, \"pools\");\n"
             "_Static_assert(ALLOT_PLAN_HEAP_BYTES == ALLOT_HEAP_MIN_BYTES, \"heap\");\n",
             integer_at(root, "heap_bytes"), integer_at(plan, "pool_bytes"));
    assert_answer(compile(program, "-DALLOT_ALIGNMENT=16", "-DALLOT_CHECKS=2"), 0, "");
    assert_contains(compile(program, "-DALLOT_ALIGNMENT=8", "-DALLOT_CHECKS=2").err,
                    "another build");
    static const char with_owners[] = "#define ALLOT_OWNERS 9\n"
                                      "#include <allot/slab.h>\n#include \"plan.h\"\n";
    assert_contains(compile(with_owners, "-DALLOT_ALIGNMENT=16", "-DALLOT_CHECKS=2").err,
                    "more owners");
    json_decref(root);

    write_trace("a 0 1500\n");
    assert_answer(RUN(ALLOT_TOOL, "size", TRACE_PATH, "--plan", "plan.h"), 0, "Pools");
}

static void a_trace_s_realloc_counts_as_both_its_blocks(void **state)
{
    (void)state;
    write_trace("a 0 100\na 1 7\nr 0 300\nf 1\n");
    const outcome result = ANY_ORDER(TRACE_PATH);
    assert_answer(result, 0, "at most 407 bytes in 3 blocks, of 7 to 300 bytes each");
    assert_contains(result.out, "ALLOT_HEAP_BOUND(407, 3, 7, 300)");
    assert_answer(ANY_ORDER(TRACE_PATH, "--margin", "50"), 0, "at most 611 bytes in 5 blocks");
}

static void classes_may_be_typed_in_any_order(void **state)
{
    (void)state;
    assert_answer(ANY_ORDER("--class", "1K:4", "--class=64:100", "--class", "40K:1", "-o", "-"), 0,
                  "    ROW(64, 100) \\\n    ROW(1024, 4)\n");
    assert_answer(ANY_ORDER("--class=64:100", "--request-alignment=32"), 0,
                  "ALLOT_HEAP_ALIGNED_BOUND(6400, 100, 0, 64, 32)");
}

static void steps_are_given_where_the_proof_covers_them_and_they_pay(void **state)
{
    (void)state;
    // 384 bytes; 24 blocks of 4,096; 98 + 3 x 24 of 1,024; and 1,098 + 3 x 194 of 256.
    const outcome result = ANY_ORDER("--peak=24821", "--blocks=1098", "--largest=2048");
    assert_answer(result, 0, "702,840 bytes");
    assert_contains(result.out, "allot_heap_step_up(256 | 1024 | 4096, bytes)");
    assert_answer(ANY_ORDER("--class=100:9", "--smallest=100", "--json"), 0,
                  "\"heap_in_steps\": null");
    assert_answer(ANY_ORDER("--peak=24821", "--blocks=1098", "--largest=2048",
                            "--request-alignment=16", "--json"),
                  0, "\"heap_in_steps\": null");
}

static void what_is_over_a_gibibyte_is_a_no_and_writes_nothing(void **state)
{
    (void)state;
    unlink("none.h");
    assert_answer(ANY_ORDER("--blocks=4294967295", "--largest=1000M", "-o", "none.h"), 1,
                  "over 1 GiB");
    assert_int_not_equal(access("none.h", F_OK), 0);
    write_trace("a 0 4000000000\n");
    assert_answer(ANY_ORDER(TRACE_PATH, "--json"), 1, "\"heap_bytes\": null");
    // Here the pools still fit.
    assert_answer(ANY_ORDER("--peak=10M", "--blocks=100000", "--largest=20000"), 0, "over 1 GiB");
}

static void limits_that_prove_nothing_are_refused(void **state)
{
    (void)state;
    write_trace("a 0 100\n");
    assert_error(ANY_ORDER("--json"), "give a TRACE, or limits");
    assert_error(ANY_ORDER("--peak=1K", "--blocks=9"), "give the greatest request");
    assert_error(ANY_ORDER("--peak=1K", "--largest=9"), "nothing limits the number of blocks");
    assert_error(ANY_ORDER("--peak=1K", "--blocks=9", "--largest=2K"), "--largest exceeds --peak");
    assert_error(ANY_ORDER("--smallest=10", "--blocks=9", "--largest=9"), "--smallest exceeds");
    assert_error(ANY_ORDER("--blocks=2K"), "--blocks `2K` is not a whole number");
    assert_error(ANY_ORDER("--request-alignment=24"), "not a power of two");
    assert_error(ANY_ORDER("--class=64"), "such as 64:100");
    assert_error(ANY_ORDER("--class=64:1", "--class=0x40:2"), "repeats the size");
    assert_error(ANY_ORDER("--class=64:0"), "no --class has a block");
    assert_error(ANY_ORDER("--class=64:1", "--largest=65"), "exceeds every --class");
    assert_error(ANY_ORDER("--class=64:1", "--margin=5"), "--margin raises");
    assert_error(ANY_ORDER(TRACE_PATH, "--blocks=9"), "not both");
    assert_error(ANY_ORDER(TRACE_PATH, "--allocator=slab"), "leave out --allocator");
    assert_error(ANY_ORDER(TRACE_PATH, "-o", TRACE_PATH), TRACE_PATH);
    assert_error(RUN(ALLOT_TOOL, "size", "--blocks=9"), "go with --any-order");
}

int run_command_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tool_the_macro_and_the_header_agree),
        cmocka_unit_test(a_trace_s_realloc_counts_as_both_its_blocks),
        cmocka_unit_test(classes_may_be_typed_in_any_order),
        cmocka_unit_test(steps_are_given_where_the_proof_covers_them_and_they_pay),
        cmocka_unit_test(what_is_over_a_gibibyte_is_a_no_and_writes_nothing),
        cmocka_unit_test(limits_that_prove_nothing_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
