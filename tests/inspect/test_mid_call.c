// Stops the emulator before every instruction of Allot's calls, and inspects its RAM there.
#include "emulator.h"
#include "programs/world.h"

#include <stdlib.h>

enum {
    WARM_UP_CALLS = 60,
    USUAL_CALLS = 12,
};

/// Counts of instructions.
typedef struct stop_tally {
    const emulator *board;
    bool has_changed; ///< The statics have, since the last look.
    const elf_symbol *fill;
    bool is_filling;
    mid_call_sign last_sign;
    bool was_corrupt;
    bool needed_pc;
    unsigned inconsistent;
    unsigned told_by_state;
    unsigned told_with_pc;
} stop_tally;

/// `pc` is 0 for a dump of RAM alone.
static void look(stop_tally *tally, target_address pc)
{
    const emulator *board = tally->board;
    memory_segment statics = {{BOARD_RAM_START, board->static_bytes}, board->ram};
    stopped_thread thread = {.pc = pc};
    const dump_image image = {.memory = {&statics, 1, statics.range.bytes},
                              .core = {.threads = &thread, .thread_count = pc != 0}};
    dump_findings findings;
    dump_error error;
    assert_true(examine_dump(&image, board->program, &(examine_options){0}, &findings, &error));
    tally->was_corrupt = findings.verdict == VERDICT_CORRUPT;
    tally->last_sign = MID_CALL_NO;
    for (size_t i = 0; i < findings.allocator_count; i++) {
        const mid_call_sign sign = findings.allocators[i].mid_call;
        tally->last_sign = sign > tally->last_sign ? sign : tally->last_sign;
    }
    findings_release(&findings);
}

static void stop(uc_engine *engine, uint64_t pc, uint32_t bytes, void *context)
{
    (void)engine;
    (void)bytes;
    stop_tally *tally = context;
    tally->is_filling = pc - tally->fill->address < tally->fill->bytes;
    if (tally->has_changed) {
        tally->has_changed = false;
        look(tally, 0);
        tally->needed_pc = tally->was_corrupt;
    }
    if (tally->needed_pc) {
        look(tally, pc);
    }
    const bool is_inconsistent = tally->needed_pc || tally->last_sign != MID_CALL_NO;
    tally->inconsistent += is_inconsistent;
    tally->told_by_state += is_inconsistent && !tally->needed_pc;
    tally->told_with_pc += is_inconsistent && !tally->was_corrupt;
}

static void note_store(uc_engine *engine, uc_mem_type type, uint64_t address, int bytes,
                       int64_t value, void *context)
{
    (void)engine;
    (void)type;
    (void)bytes;
    (void)value;
    stop_tally *tally = context;
    // What the program stores in its blocks, a byte at a time, is not worth a look.
    tally->has_changed |=
        address - BOARD_RAM_START < tally->board->static_bytes && !tally->is_filling;
}

static stop_tally step_through(const emulator *board, uint32_t part, unsigned long calls)
{
    for (int i = 0; i < WARM_UP_CALLS; i++) {
        emulator_call(board, "call_part", part);
    }
    stop_tally tally = {.board = board, .fill = elf_symbol_named(board->program, "memset", NULL)};
    const uc_hook hooks[] = {
        emulator_hook(board, UC_HOOK_CODE, (emulator_callback *)stop, &tally, 0),
        emulator_hook(board, UC_HOOK_MEM_WRITE, (emulator_callback *)note_store, &tally, 0),
    };
    for (unsigned long i = 0; i < calls; i++) {
        emulator_call(board, "call_part", part);
        assert_false(tally.needed_pc);
        assert_int_equal(tally.last_sign, MID_CALL_NO);
    }
    uc_hook_del(board->engine, hooks[0]);
    uc_hook_del(board->engine, hooks[1]);
    return tally;
}

/// INSPECT_STEPPED_CALLS sets how many calls of each allocator are stepped through.
static void a_call_stopped_at_any_instruction_is_told_from_damage(void **state)
{
    static const struct {
        const char *name;
        unsigned least_percent_by_state;
    } parts[] = {
        [PART_HEAP] = {"heap", 80},
        [PART_LIST_HEAP] = {"list heap", 80},
        [PART_POOL] = {"pool", 50},
        [PART_BITMAP] = {"bitmap", 0},
        [PART_FIXED_SLAB] = {"fixed slab", 50},
        [PART_GROWING_SLAB] = {"growing slab", 50},
        [PART_ARENA] = {"arena", 0},
        [PART_BANKS] = {"banks", 50},
        [PART_LOCAL] = {"local", 0},
        [PART_FIXED_CACHE] = {"fixed cache", 50},
        [PART_GROWING_CACHE] = {"growing cache", 0},
        [PART_COUNT] = {"heap_4", 80},
    };
    const emulator *board = *state;
    const char *calls = getenv("INSPECT_STEPPED_CALLS");
    emulator_call(board, "world_open", 1);
    unsigned inconsistent = 0;
    for (uint32_t part = 0; part < COUNT_OF(parts); part++) {
        const stop_tally tally =
            step_through(board, part, calls == NULL ? USUAL_CALLS : strtoul(calls, NULL, 10));
        print_message("%-14s%7u inconsistent stops:%7u told by the state,%7u with the PC too\n",
                      parts[part].name, tally.inconsistent, tally.told_by_state,
                      tally.told_with_pc);
        assert_true(100 * tally.told_by_state >=
                    parts[part].least_percent_by_state * tally.inconsistent);
        assert_int_equal(tally.told_with_pc, tally.inconsistent);
        inconsistent += tally.inconsistent;
    }
    assert_in_range(inconsistent, 500, UINT32_MAX);
}

int run_mid_call_tests(void)
{
    const struct CMUnitTest tests[] = {
        EMULATED(a_call_stopped_at_any_instruction_is_told_from_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
