// FreeRTOS's heap_4 in 32-bit firmware, and what the ELF file adds to any dump.
#include "emulator.h"
#include "programs/kernel_heap.h"

#include "elf/source.h"
#include "report/inspect.h"

#include <string.h>

enum {
    HEADER_BYTES = 8,
    BLOCK_BYTES = KERNEL_BLOCK_BYTES + HEADER_BYTES,
};

static const emulator *fragmented(void **state)
{
    emulator_call(*state, "fragment_kernel_heap", 0);
    return *state;
}

static const dump_findings *examine(const emulator *board, size_t offset, size_t bytes,
                                    size_t wanted)
{
    return examine_bytes(board->ram + offset, bytes, 0, board->program,
                         (examine_options){.has_wanted = wanted != 0, .wanted_bytes = wanted});
}

static uint8_t *block_numbered(const emulator *board, size_t index)
{
    return board->ram + (emulator_symbol(board, "ucHeap") - BOARD_RAM_START) + index * BLOCK_BYTES +
           HEADER_BYTES;
}

static target_address place_of(const emulator *board, const uint8_t *pointer)
{
    return BOARD_RAM_START + (target_address)(pointer - board->ram);
}

static void heap_4_is_found_and_placed_by_its_symbols(void **state)
{
    const emulator *board = fragmented(state);
    const dump_findings *findings = examine(board, 0, board->static_bytes, 0);
    assert_int_equal(findings->verdict, VERDICT_HEALTHY);
    assert_contains(explain_findings(findings).text, "give its size with --wanted");
    assert_int_equal(findings->match, PROGRAM_ACCEPTED);
    const found_allocator *heap = &findings->allocators[0];
    assert_int_equal(heap->kind, FOUND_HEAP_4);
    assert_string_equal(heap->symbol.text, "ucHeap");
    assert_int_equal(heap->stats.total_bytes, 4096);
    assert_int_equal(heap->stats.used_bytes, 9 * BLOCK_BYTES);
    assert_int_equal(heap->census.used_blocks, 9);
    assert_int_equal(heap->census.holes, 10);
}

static void the_size_wanted_gives_the_verdict(void **state)
{
    const emulator *board = fragmented(state);
    const size_t bytes = board->static_bytes;
    const size_t last_hole = 4096 - 18 * BLOCK_BYTES - 2 * HEADER_BYTES;
    assert_int_equal(examine(board, 0, bytes, last_hole)->verdict, VERDICT_HEALTHY);
    assert_int_equal(examine(board, 0, bytes, last_hole + 1)->subject->shortage.blocker_count, 1);
    assert_int_equal(examine(board, 0, bytes, 1000)->subject->shortage.blocker_count, 2);
    assert_int_equal(examine(board, 0, bytes, 1000)->verdict, VERDICT_FRAGMENTED);
    assert_int_equal(examine(board, 0, bytes, 3000)->verdict, VERDICT_EXHAUSTED);
}

static void a_dump_of_the_array_alone_is_enough(void **state)
{
    const emulator *board = fragmented(state);
    const dump_findings *findings =
        examine(board, emulator_symbol(board, "ucHeap") - BOARD_RAM_START, 4096, 1000);
    assert_int_equal(findings->verdict, VERDICT_FRAGMENTED);
    assert_int_equal(findings->subject->census.holes, 10);
}

static void an_overrun_of_any_length_is_blamed_on_its_block(void **state)
{
    const emulator *board = fragmented(state);
    uint8_t *block = block_numbered(board, 3);
    for (size_t extra = 1; extra < 2 * (size_t)BLOCK_BYTES; extra += 1 + extra / 8) {
        memset(block, 'A', KERNEL_BLOCK_BYTES + extra);
        const found_allocator *heap = examine(board, 0, board->static_bytes, 0)->subject;
        assert_int_equal(heap->verdict, VERDICT_CORRUPT);
        assert_int_equal(heap->damage.address, place_of(board, block + KERNEL_BLOCK_BYTES));
        assert_int_equal(heap->damage.suspicion, SUSPECT_OVERRUN);
        assert_int_equal(heap->damage.culprit.address, place_of(board, block));
        assert_in_range(heap->census.used_blocks, 8, 9);
    }
}

static void a_leak_is_claimed_only_with_the_stack_in_the_dump(void **state)
{
    const emulator *board = fragmented(state);
    const dump_findings *findings = examine(board, 0, board->static_bytes, 0);
    assert_int_equal(findings->roots, ROOTS_LACKING);
    assert_int_equal(findings->allocators[0].census.unreachable_blocks, 0);

    findings = examine(board, 0, BOARD_RAM_BYTES, 0);
    assert_int_equal(findings->roots, ROOTS_WITHOUT_REGISTERS);
    assert_int_equal(findings->allocators[0].census.unreachable_blocks, 1);
    assert_true(findings->allocators[0].blocks[1].is_unreachable);
}

static void a_heap_that_was_never_started_is_no_allocator(void **state)
{
    const emulator *board = *state;
    assert_null(examine_bytes(board->ram, board->static_bytes, BOARD_RAM_START, board->program,
                              (examine_options){0}));
}

static void a_program_of_another_word_size_is_not_used(void **state)
{
    const emulator *board = *state;
    open_heap();
    const dump_findings *findings =
        examine_bytes(&ram, sizeof ram, 0, board->program, (examine_options){0});
    assert_int_equal(findings->match, PROGRAM_REJECTED);
    assert_null(findings->program);
}

static void note_return_address(uc_engine *engine, uint64_t pc, uint32_t bytes, void *address)
{
    (void)pc;
    (void)bytes;
    uc_reg_read(engine, UC_ARM_REG_LR, address);
}

static void a_return_address_gives_the_line_of_the_call(void **state)
{
    const emulator *board = *state;
    uint32_t address = 0;
    emulator_hook(board, UC_HOOK_CODE, (emulator_callback *)note_return_address, &address,
                  emulator_symbol(board, "allot_banks_add"));
    emulator_call(board, "world_open", 1);

    assert_true(elf_follows_call(board->program, address));
    assert_false(elf_follows_call(board->program, address - 2));
    const source_place place = elf_place_of_call(board->program, address);
    assert_string_equal(place.function.text, "open_heaps");
    assert_string_equal(place.inlined_into.text, "world_open");
    assert_string_equal(place.file.text, "world.c");
    size_t bytes = 0;
    const char *line =
        (const char *)read_file(SOURCE_DIR "/tests/inspect/programs/world.c", &bytes);
    for (uint32_t number = 1; number < place.line; number++) {
        line = strchr(line, '\n') + 1;
    }
    assert_ptr_equal(strstr(line, "    allot_banks_add("), line);
}

static void names_from_the_file_stay_text(void **state)
{
    (void)state;
    assert_string_equal(elf_name_of("a\033[2J\n\xff<b>").text, "a\\x1b[2J\\x0a\\xff<b>");
    char endless[1000] = {0};
    memset(endless, '\t', sizeof endless - 1);
    assert_in_range(strlen(elf_name_of(endless).text), 100, sizeof(elf_name) - 1);
}

int run_kernel_tests(void)
{
    const struct CMUnitTest tests[] = {
        EMULATED(heap_4_is_found_and_placed_by_its_symbols),
        EMULATED(the_size_wanted_gives_the_verdict),
        EMULATED(a_dump_of_the_array_alone_is_enough),
        EMULATED(an_overrun_of_any_length_is_blamed_on_its_block),
        EMULATED(a_leak_is_claimed_only_with_the_stack_in_the_dump),
        EMULATED(a_heap_that_was_never_started_is_no_allocator),
        EMULATED(a_program_of_another_word_size_is_not_used),
        EMULATED(a_return_address_gives_the_line_of_the_call),
        cmocka_unit_test(names_from_the_file_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
