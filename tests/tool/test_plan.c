/// `allot plan`, its header, and the commands that read that back.
#include "plan/header_reader.h"
#include "plan/phases.h"
#include "plan/planner.h"
#include "traces.h"

#include <string.h>
#include <unistd.h>

static const char gateway[] = SOURCE_DIR "/traces/freertos-gateway.trace";

static char text[32768];

/// Appends `count` events, with IDs from `first`.
static void add_lines(const char *letter, unsigned first, unsigned count, const char *rest)
{
    for (unsigned id = first; id < first + count; id++) {
        const size_t length = strlen(text);
        assert_true(length + 64 < sizeof text);
        sprintf(text + length, "%s %u %s\n", letter, id, rest);
    }
}

/// Forty blocks of 100 bytes come and go beside a few others.
static const char *hot_size_trace(const char *hot_request)
{
    strcpy(text, "a 900 20\na 901 9000\n");
    for (int round = 0; round < 10; round++) {
        add_lines("a", 0, 40, hot_request);
        add_lines("f", 0, 40, "");
    }
    return text;
}

static void write_plan(const char *header)
{
    write_file("plan.h", header, strlen(header));
}

static void a_hot_size_gets_a_pool_that_serves_all_its_requests(void **state)
{
    (void)state;
    write_trace(hot_size_trace("100"));
    json_t *const root = json_of(RUN(ALLOT_TOOL, "plan", TRACE_PATH, "--json"), 0);
    const json_t *const rows = json_object_get(root, "rows");
    const json_t *const last = json_array_get(rows, json_array_size(rows) - 1);
    assert_int_equal(integer_at(last, "bytes"), 104);
    assert_in_range(integer_at(last, "peak_slots"), 40, 41);
    assert_in_range(integer_at(root, "pooled_requests"), 400, 401);
    assert_int_equal(integer_at(root, "requests"), 402);
    json_decref(root);
}

static void requests_that_only_the_heap_can_align_get_no_pool(void **state)
{
    (void)state;
    write_trace(hot_size_trace("100 align=64"));
    assert_answer(RUN(ALLOT_TOOL, "plan", TRACE_PATH, "--extra-ram=1"), 0, "No pool is worth");
}

static void more_ram_buys_more_pooled_requests_and_the_budget_is_kept(void **state)
{
    (void)state;
    trace_log trace = read_path(gateway);
    const trace_group traces = {&trace, 1};
    replayer runner = {0};
    const allocator_setup alone = {.kind = &heap_kind, .target = ENGINE_DEFAULT_TARGET};
    const size_t alone_bytes = sizing_smallest(&runner, traces, &alone).heap_bytes;
    double share = 0.4;
    for (uint32_t extra = 2; extra < 40; extra *= 4) {
        pool_table pools;
        const size_t budget = planner_budget(alone_bytes, extra);
        const size_t heap_bytes =
            planner_choose(&runner, traces, &alone, budget, &pools).heap_bytes;
        const allocator_setup planned = {&planned_kind, alone.target, .pools = &pools};
        assert_int_equal(heap_bytes, sizing_smallest(&runner, traces, &planned).heap_bytes);
        assert_in_range(heap_bytes + allocator_pool_bytes(&planned), 1, budget);
        const plan_usage usage = planner_measure(&runner, traces, &planned, heap_bytes);
        assert_true(plan_share(&usage) > share);
        share = plan_share(&usage);
    }
    assert_true(share > 0.99);
    replayer_release(&runner);
    trace_release(&trace);
}

static void the_header_compiles_whatever_the_trace_is_called(void **state)
{
    (void)state;
    static const char name[] = "*\n#error injected\n\"\xff?\?\\";
    const char *const trace = hot_size_trace("100");
    write_file(name, trace, strlen(trace));
    json_t *const root =
        json_of(RUN(ALLOT_TOOL, "plan", name, "-o", "plan.h", "--alignment=32", "--json"), 0);
    char program[512];
    snprintf(program, sizeof program,
             "#include \"plan.h\"\n#include \"plan.h\"\n#include <allot/slab.h>\n"
             "ALLOT_SLAB_DEFINE(pools, ALLOT_PLAN_TABLE);\n"
             "_Static_assert(sizeof pools_memory == %lld, \"pools\");\n"
             "_Static_assert(ALLOT_PLAN_HEAP_BYTES == %lld, \"heap\");\n"
             "allot_slab *open_pools(void) { return pools_init(0); }\n",
             integer_at(root, "pool_bytes"), integer_at(root, "recommended_bytes"));
    write_file("user.c", program, strlen(program));
    static const char include[] = "-I" SOURCE_DIR "/include";
    assert_answer(RUN(C_COMPILER, "-std=c11", "-Wall", "-Wpedantic", "-fsyntax-only", include,
                      "-DALLOT_ALIGNMENT=32", "user.c"),
                  0, "");
    json_decref(root);
}

static void a_plan_from_one_trace_serves_to_size_the_heap_for_another(void **state)
{
    (void)state;
    write_trace(hot_size_trace("100"));
    assert_answer(RUN(ALLOT_TOOL, "plan", TRACE_PATH, "-o", "plan.h"), 0, "Wrote plan.h");
    text[0] = '\0';
    add_lines("a", 0, 300, "100");
    write_trace(text);
    json_t *const sized =
        json_of(RUN(ALLOT_TOOL, "size", TRACE_PATH, "--plan=plan.h", "--json"), 0);
    json_t *const again =
        json_of(RUN(ALLOT_TOOL, "plan", TRACE_PATH, "--plan=plan.h", "--json"), 0);
    const json_int_t heap_bytes = integer_at(sized, "heap_bytes");
    assert_int_equal(integer_at(again, "heap_bytes"), heap_bytes);
    assert_in_range(heap_bytes, (300 - integer_at(again, "pooled_requests")) * 104, 299 * 104);

    char option[32];
    snprintf(option, sizeof option, "--heap=%lld", heap_bytes);
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, "--plan=plan.h", option), 0, "pools and");
    assert_answer(RUN(ALLOT_TOOL, "replay", TRACE_PATH, option), 1, "does not fit");
    assert_answer(RUN(ALLOT_TOOL, "compare", TRACE_PATH, "--plan=plan.h"), 0, "the given pools");
    json_decref(sized);
    json_decref(again);
}

static void an_edited_header_is_read_as_a_compiler_would(void **state)
{
    (void)state;
    write_plan("\xEF\xBB\xBF// #define ALLOT_PLAN_TABLE(ROW) ROW(8, 1)\r\n"
               "/* Before:\r\n#define ALLOT_PLAN_TABLE(ROW) ROW(8, 2) */\r\n"
               "#  define ALLOT_PLAN_TABLE(X)   \\ \r\n"
               "\tX(0x20, 100U) /* X(48, 1) */ \\\r\n"
               "  X( 64 ,0 )X(128,3) // X(256, 1)\r\n"
               "#define ALLOT_PLAN_HEAP_BYTES (4 * 1024)");
    pool_table pools;
    assert_true(plan_header_read("plan.h", &pools));
    const allot_slab_row expected[] = {{32, 100}, {64, 0}, {128, 3}};
    assert_int_equal(pools.count, COUNT_OF(expected));
    assert_memory_equal(pools.rows, expected, sizeof expected);
}

static void a_header_that_cannot_be_followed_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a 1 8\n", "lacks ALLOT_PLAN_TABLE"},
        {"#define ALLOT_PLAN_TABLE(R) \\\nR(8, 1) \\\nR(16, 2 * N)\n", "plan.h:3: expected `ROW("},
        {"#define ALLOT_PLAN_TABLE(R) R(8, 4294967296)\n", "with plain numbers"},
        {"#define ALLOT_PLAN_TABLE(R)\nR(8, 1)\n", "plan.h:1: the table has no rows"},
        {"#define ALLOT_PLAN_TABLE(R) R(8, 1)\n#define ALLOT_PLAN_TABLE(R) R(8, 2)", "second time"},
        {"#define ALLOT_PLAN_TABLE(R) R(12, 1) R(16, 1)\n", "must rise from row to row"},
    };
    write_trace("a 1 8\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_plan(cases[i][0]);
        assert_error(RUN(ALLOT_TOOL, "size", TRACE_PATH, "--plan=plan.h"), cases[i][1]);
    }
    assert_error(RUN(ALLOT_TOOL, "size", TRACE_PATH, "--plan=plan.h", "--allocator=heap_4"),
                 "not before another --allocator");
}

static void no_header_is_written_over_an_input_or_without_a_plan(void **state)
{
    (void)state;
    write_trace("a 1 4000000000\n");
    assert_error(RUN(ALLOT_TOOL, "plan", gateway, TRACE_PATH, "-o", TRACE_PATH), TRACE_PATH);
    unlink("none.h");
    assert_answer(RUN(ALLOT_TOOL, "plan", TRACE_PATH, "-o", "none.h"), 1, "No size serves");
    assert_int_not_equal(access("none.h", F_OK), 0);
}

static phase_summary phases_of(const char *trace_text)
{
    trace_log trace = read_text(trace_text);
    const phase_summary summary = phases_find(&trace, ENGINE_DEFAULT_TARGET);
    trace_release(&trace);
    return summary;
}

static void blocks_that_are_made_in_a_row_and_freed_together_suit_an_arena(void **state)
{
    (void)state;
    assert_int_equal(phases_of(hot_size_trace("100")).count, 10);

    strcpy(text, "a 900 8\n");
    add_lines("a", 0, 20, "13");
    add_lines("a", 901, 1, "500");
    add_lines("a", 20, 10, "13");
    add_lines("f", 0, 30, "");
    const arena_phase phase = phases_of(text).largest;
    assert_int_equal(phase.first_event, 1);
    assert_int_equal(phase.last_event, 61);
    assert_int_equal(phase.blocks, 30);
    assert_int_equal(phase.bytes, 30 * 16);
    assert_int_equal(phase.other_blocks, 1);
    assert_answer(RUN(ALLOT_TOOL, "plan", TRACE_PATH), 0, "An arena would suit 1 phase of");
}

static void blocks_that_are_freed_together_but_made_among_others_do_not(void **state)
{
    (void)state;
    text[0] = '\0';
    for (unsigned id = 0; id < 50; id++) {
        add_lines("a", id, 1, "16");
        add_lines("a", 100 + id, 1, "16");
    }
    add_lines("f", 0, 50, "");
    assert_int_equal(phases_of(text).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hot_size_gets_a_pool_that_serves_all_its_requests),
        cmocka_unit_test(requests_that_only_the_heap_can_align_get_no_pool),
        cmocka_unit_test(more_ram_buys_more_pooled_requests_and_the_budget_is_kept),
        cmocka_unit_test(the_header_compiles_whatever_the_trace_is_called),
        cmocka_unit_test(a_plan_from_one_trace_serves_to_size_the_heap_for_another),
        cmocka_unit_test(an_edited_header_is_read_as_a_compiler_would),
        cmocka_unit_test(a_header_that_cannot_be_followed_is_refused_with_its_cause),
        cmocka_unit_test(no_header_is_written_over_an_input_or_without_a_plan),
        cmocka_unit_test(blocks_that_are_made_in_a_row_and_freed_together_suit_an_arena),
        cmocka_unit_test(blocks_that_are_freed_together_but_made_among_others_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
