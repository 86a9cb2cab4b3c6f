/// programs/stepped.c, on an emulated Cortex-M4.
#ifndef ALLOT_TESTS_INSPECT_EMULATOR_H
#define ALLOT_TESTS_INSPECT_EMULATOR_H

#include "fixture.h"

#include <unicorn/unicorn.h>

enum {
    BOARD_RAM_START = 0x20000000,
    BOARD_RAM_BYTES = 1 << 20,
};

typedef struct emulator {
    uc_engine *engine;
    elf_program *program;
    uint8_t *ram;
    size_t static_bytes; ///< From the start of RAM.
} emulator;

/// A test whose state is an emulator that has just been reset.
#define EMULATED(test) cmocka_unit_test_setup_teardown(test, open_emulator, close_emulator)
int open_emulator(void **state);
int close_emulator(void **state);

void emulator_call(const emulator *board, const char *function, uint32_t argument);

uint32_t emulator_symbol(const emulator *board, const char *name);

/// Stands for each of Unicorn's types of callback.
typedef void emulator_callback(void);

/// Adds a hook of a uc_hook_type, for one address or with 0 for all.
uc_hook emulator_hook(const emulator *board, int type, emulator_callback *callback, void *context,
                      uint32_t address);

#endif
