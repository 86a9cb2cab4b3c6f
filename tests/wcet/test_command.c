#include "command.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define WCET(...) RUN(ALLOT_TOOL, "wcet", __VA_ARGS__)
#define WCET_JSON(...) wcet_json(ALLOT_TOOL, (const char *[]){__VA_ARGS__, NULL})

static const char *const cases = IMAGE("cases");
static const char *const heap = IMAGE("masking-m4-O2");

json_t *wcet_json(const char *tool, const char *const *arguments)
{
    const char *argv[256] = {tool, "wcet", "--json"};
    for (size_t i = 0; arguments[i] != NULL; i++) {
        assert_true(i + 4 < COUNT_OF(argv));
        argv[i + 3] = arguments[i];
    }
    assert_string_equal(run_redirected("/dev/null", "out.txt", argv).err, "");
    json_t *root = json_load_file("out.txt", 0, NULL);
    assert_true(json_is_array(root));
    return root;
}

static const json_t *first_in(const json_t *entry, const char *list)
{
    return json_array_get(json_object_get(entry, list), 0);
}

static void the_text_gives_the_bounds_what_is_excluded_and_the_model(void **state)
{
    (void)state;
    const outcome result = WCET(cases, "masks_across_calls", "faults", "runs_out", "counts_to_100");
    assert_answer(result, 0,
                  "Function            Instructions      Cycles  Stack bytes  Masked cycles\n"
                  "masks_across_calls            12          29           16             12\n");
    assert_contains(result.out, "every path into the fault handler allot_on_fault\n");
    assert_contains(result.out, "the body of the hook allot_on_out_of_memory\n");
    assert_contains(result.out, "a loop of at most 100 turns in counts_down\n");
    assert_contains(result.out, "wait states");
}

static void the_json_is_a_list_with_an_entry_for_each_function(void **state)
{
    (void)state;
    json_t *root = WCET_JSON(cases, "masks_across_calls", "counts_down", "faults");
    assert_int_equal(json_array_size(root), 3);
    const json_t *bounded = json_array_get(root, 0);
    assert_string_equal(string_at(bounded, "function"), "masks_across_calls");
    assert_true(json_is_true(json_object_get(bounded, "bounded")));
    assert_int_equal(integer_at(bounded, "cycles"), 29);
    assert_int_equal(integer_at(bounded, "instructions"), 12);
    assert_int_equal(integer_at(bounded, "stack_bytes"), 16);
    assert_int_equal(integer_at(bounded, "masked_cycles"), 12);

    const json_t *looping = json_array_get(root, 1);
    assert_true(json_is_null(json_object_get(looping, "cycles")));
    assert_int_equal(integer_at(looping, "stack_bytes"), 0);
    assert_string_equal(string_at(first_in(looping, "unbounded"), "kind"), "loop");
    assert_int_equal(integer_at(first_in(looping, "unbounded"), "address"),
                     integer_at(looping, "address"));
    assert_string_equal(string_at(first_in(json_array_get(root, 2), "excluded"), "function"),
                        "allot_on_fault");
    json_decref(root);
}

static void an_obstacle_has_its_source_line_and_gives_status_1(void **state)
{
    (void)state;
    const outcome result = WCET(IMAGE("idioms-gcc-m4-O2"), "sums_any_number");
    assert_answer(result, 1, "No bound for sums_any_number, because of:\n  0x0000");
    assert_contains(result.out, "a loop of unknown count in sums_any_number (idioms.c:");
}

static void with_no_name_every_function_is_bounded_as_it_is_alone(void **state)
{
    (void)state;
    json_t *all = WCET_JSON(heap);
    json_t *one = WCET_JSON(heap, "allot_heap_free");
    size_t matches = 0;
    for (size_t i = 0; i < json_array_size(all); i++) {
        matches += json_equal(json_array_get(all, i), json_array_get(one, 0)) != 0;
    }
    assert_int_equal(matches, 1);
    assert_true(json_array_size(all) > 5);
    json_decref(all);
    json_decref(one);
}

static void the_user_can_exclude_further_functions(void **state)
{
    (void)state;
    assert_answer(WCET(cases, "calls_a_loop"), 1, "no bound");
    assert_answer(WCET(cases, "calls_a_loop", "--hook", "counts_down"), 0,
                  "the body of the hook counts_down");
    assert_answer(WCET(cases, "calls_a_loop", "--fault", "counts_down"), 1, "no path that returns");
}

static void a_fault_handler_that_shares_its_code_is_not_excluded(void **state)
{
    (void)state;
    assert_answer(WCET(IMAGE("folded"), "faults"), 1, "a loop of unknown count");
}

static void a_variable_among_the_code_is_no_constant(void **state)
{
    (void)state;
    assert_answer(WCET(IMAGE("in-ram"), "table_in_ram"), 1, "an indirect jump");
    assert_answer(WCET(IMAGE("in-ram"), "word_table"), 0, "word_table");
}

static void a_name_that_is_not_there_is_an_error(void **state)
{
    (void)state;
    assert_error(WCET(cases, "leaf", "lef"), "no function is called `lef`");
    assert_error(WCET(cases, "Motor::step()"), "mangled name:\n  _ZN5Motor4stepEv\n");
    assert_error(WCET(cases, "variable_table"), "no function is called `variable_table`");
    assert_error(WCET(cases, "leaf", "--hook", "lef"), "no function is called `lef`");
    assert_error(RUN(ALLOT_TOOL, "wcet"), "expected a PROGRAM");
    assert_answer(WCET("--help"), 0, "Example:");
}

static void a_file_that_cannot_be_analysed_is_an_error(void **state)
{
    (void)state;
    assert_error(WCET("absent.elf"), "absent.elf: No such file");
    assert_error(WCET((SOURCE_DIR "/README.md")), "not an ELF file");
    assert_error(WCET(IMAGE("stripped")), "not stripped");
    assert_error(WCET(IMAGE("big-endian")), "big-endian");

    static char bytes[64 * 1024];
    FILE *file = fopen(cases, "rb");
    assert_non_null(file);
    const size_t count = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    write_file("short.elf", bytes, count / 2);
    assert_error(WCET("short.elf"), "cut short");
    bytes[offsetof(Elf32_Ehdr, e_machine)] = (char)EM_RISCV;
    write_file("other.elf", bytes, count);
    assert_error(WCET("other.elf"), "not a program for 32-bit Arm");
}

int main(void)
{
    const struct CMUnitTest command[] = {
        cmocka_unit_test(the_text_gives_the_bounds_what_is_excluded_and_the_model),
        cmocka_unit_test(the_json_is_a_list_with_an_entry_for_each_function),
        cmocka_unit_test(an_obstacle_has_its_source_line_and_gives_status_1),
        cmocka_unit_test(with_no_name_every_function_is_bounded_as_it_is_alone),
        cmocka_unit_test(the_user_can_exclude_further_functions),
        cmocka_unit_test(a_fault_handler_that_shares_its_code_is_not_excluded),
        cmocka_unit_test(a_variable_among_the_code_is_no_constant),
        cmocka_unit_test(a_name_that_is_not_there_is_an_error),
        cmocka_unit_test(a_file_that_cannot_be_analysed_is_an_error),
    };
    return cmocka_run_group_tests(command, NULL, NULL) + run_constant_time_tests();
}
