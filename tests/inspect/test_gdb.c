// From a running program, through gdb, to an answer.
#include "fixture.h"

#include <string.h>
#include <unistd.h>

static const char load_command[] = "source " GDB_COMMAND;
static const char start_board[] =
    "target remote | exec timeout 60 qemu-system-arm -M mps2-an386 -display none -monitor none "
    "-serial none -nic none -S -gdb stdio -kernel '" GATEWAY_ELF "'";

/// Runs the firmware in a heap of `heap_bytes`, and saves it in every way.
static outcome run_gateway(const char *program, json_int_t heap_bytes)
{
    FILE *script = fopen("gateway.gdb", "w");
    fprintf(script,
            "%s\n%s\n"
            "break main\ncontinue\nset var heap_bytes = %lld\n"
            "break finish\ncontinue\nprint passed\n"
            "dump binary memory ram.bin 0x20000000 0x20100000\n"
            "dump ihex memory ram.hex 0x20000000 &_ebss\n"
            "dump binary memory recording.bin recording recording+recording_bytes\n"
            "gcore gateway.core\nallot inspect\nkill\n",
            load_command, start_board, heap_bytes);
    fclose(script);
    return RUN(GDB, "-x", "gateway.gdb", program);
}

static void firmware_that_fails_by_fragmentation_is_explained_and_then_sized(void **state)
{
    (void)state;
    static const char odd_name[] = "gateway $(touch hit); 'x'.elf";
    unlink(odd_name);
    assert_int_equal(symlink(GATEWAY_ELF, odd_name), 0);
    const outcome failed = run_gateway(odd_name, 8192);
    assert_contains(failed.out, "$1 = false");
    assert_contains(failed.out, "(in heap_memory) is fragmented. A request for 1,500 bytes failed");
    assert_null(strstr(failed.out, "Leaks were not looked for"));
    assert_int_not_equal(access("hit", F_OK), 0);

    static const char *const dumps[] = {"ram.bin", "ram.hex", "gateway.core"};
    for (size_t i = 0; i < COUNT_OF(dumps); i++) {
        assert_answer(RUN(ALLOT_TOOL, "inspect", dumps[i], "--elf", GATEWAY_ELF, "--json"), 1,
                      "\"verdict\": \"fragmented\"");
        assert_int_equal(integer_at(json_object_get(first_allocator(), "failure"), "blocker_count"),
                         2);
        assert_string_equal(string_at(printed_json(), "elf"), "accepted");
    }

    assert_null(strstr(failed.out, "no registers"));
    assert_answer(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--elf", GATEWAY_ELF, "--json",
                      "--registers", "0x100,20000000,ffffffffffffffff"),
                  1, "\"roots\": \"complete\"");
    static const char *const not_registers[] = {"",      "100",  "1,",
                                                "1,2,x", "1,-2", "1,10000000000000000"};
    for (size_t i = 0; i < COUNT_OF(not_registers); i++) {
        assert_error(RUN(ALLOT_TOOL, "inspect", "ram.bin", "--registers", not_registers[i]),
                     "is not a list");
    }

    assert_answer(RUN(ALLOT_TOOL, "inspect", "gateway.core", "--elf", STEPPED_ELF), 1,
                  "The ELF file");

    assert_int_equal(RUN(ALLOT_TOOL, "size", "recording.bin", "--json").status, 0);
    const json_int_t heap_bytes = integer_at(printed_json(), "heap_bytes");
    const outcome passed = run_gateway(GATEWAY_ELF, heap_bytes);
    assert_contains(passed.out, "$1 = true");
    assert_contains(passed.out, "Healthy: no damage, and no failed request");
    assert_in_range(heap_bytes, 8193, 8192 + 1500);
}

static void heap_5_is_read_from_a_linux_core_with_or_without_its_table(void **state)
{
    (void)state;
    assert_int_equal(RUN(GDB, "-ex", "run", "-ex", "gcore table.core", "-ex", "kill", "-ex",
                         "run lose-table", "-ex", "gcore bare.core", "-ex",
                         "set var ((long **)&kernel_blocks)[3][-1] = -9", "-ex",
                         "gcore damaged.core", KERNEL_PROCESS)
                         .status,
                     0);
    static const char *const cores[] = {"table.core", "bare.core"};
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        assert_answer(RUN(ALLOT_TOOL, "inspect", cores[i], "--elf", KERNEL_PROCESS, "--wanted",
                          "500", "--json"),
                      1, "\"verdict\": \"fragmented\"");
        assert_string_equal(string_at(printed_json(), "roots"), "complete");
        const json_t *heap = first_allocator();
        assert_string_equal(string_at(heap, "kind"), "heap_5");
        assert_int_equal(json_array_size(json_object_get(heap, "regions")), 3);
        assert_int_equal(integer_at(heap, "used_blocks"), 9);
    }
    assert_answer(RUN(ALLOT_TOOL, "inspect", "damaged.core", "--elf", KERNEL_PROCESS, "--json"), 1,
                  "\"verdict\": \"corrupt\"");
    assert_int_equal(integer_at(first_allocator(), "used_bytes"),
                     integer_at(first_allocator(), "free_bytes") / 2);

    assert_error(RUN(ALLOT_TOOL, "inspect", cores[0], "--elf", GATEWAY_ELF), "another processor");
    assert_error(RUN(ALLOT_TOOL, "inspect", cores[0], "--elf", ALLOT_TOOL), "found no allocator");
}

int run_gdb_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(firmware_that_fails_by_fragmentation_is_explained_and_then_sized),
        cmocka_unit_test(heap_5_is_read_from_a_linux_core_with_or_without_its_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
