#include "emulator.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLASH_BYTES = 1 << 20,
    RETURN_ADDRESS = FLASH_BYTES - 16,
};

int open_emulator(void **state)
{
    static emulator board;
    const char *problem = NULL;
    board = (emulator){.program = elf_program_open(STEPPED_ELF, &problem),
                       .ram = calloc(1, BOARD_RAM_BYTES)};
    assert_null(problem);
    assert_int_equal(uc_open(UC_ARCH_ARM, UC_MODE_THUMB | UC_MODE_MCLASS, &board.engine), 0);
    assert_int_equal(uc_mem_map(board.engine, 0, FLASH_BYTES, UC_PROT_ALL), 0);
    assert_int_equal(uc_mem_map_ptr(board.engine, BOARD_RAM_START, BOARD_RAM_BYTES,
                                    UC_PROT_READ | UC_PROT_WRITE, board.ram),
                     0);
    for (size_t i = 0; i < elf_section_count(board.program); i++) {
        const elf_section section = elf_section_at(board.program, i);
        if (section.contents != NULL) {
            uc_mem_write(board.engine, section.address, section.contents, section.bytes);
        }
    }
    board.static_bytes = emulator_symbol(&board, "_ebss") - BOARD_RAM_START;
    *state = &board;
    return 0;
}

int close_emulator(void **state)
{
    emulator *board = *state;
    uc_close(board->engine);
    elf_program_close(board->program);
    free(board->ram);
    return release_findings(state);
}

uint32_t emulator_symbol(const emulator *board, const char *name)
{
    const elf_symbol *symbol = elf_symbol_named(board->program, name, NULL);
    assert_non_null(symbol);
    return (uint32_t)symbol->address;
}

void emulator_call(const emulator *board, const char *function, uint32_t argument)
{
    const uint32_t stack = BOARD_RAM_START + BOARD_RAM_BYTES;
    const uint32_t link = RETURN_ADDRESS | 1;
    uc_reg_write(board->engine, UC_ARM_REG_SP, &stack);
    uc_reg_write(board->engine, UC_ARM_REG_LR, &link);
    uc_reg_write(board->engine, UC_ARM_REG_R0, &argument);
    assert_int_equal(
        uc_emu_start(board->engine, emulator_symbol(board, function) | 1, RETURN_ADDRESS, 0, 0), 0);
}

uc_hook emulator_hook(const emulator *board, int type, emulator_callback *callback, void *context,
                      uint32_t address)
{
    void *untyped = NULL;
    memcpy(&untyped, &callback, sizeof untyped);
    uc_hook hook = 0;
    assert_int_equal(uc_hook_add(board->engine, &hook, type, untyped, context,
                                 address == 0 ? 1 : address, address),
                     0);
    // Code that has been translated already would not call it.
    uc_ctl_remove_cache(board->engine, (uint64_t)0, (uint64_t)FLASH_BYTES);
    return hook;
}
