/// The recording goes to the console, between lines that say what it should hold.
#ifndef ALLOT_TESTS_RECORDER_FIRMWARE_CONSOLE_H
#define ALLOT_TESTS_RECORDER_FIRMWARE_CONSOLE_H

#include "allot.h"
#include "board/board.h"

ALLOT_BEGIN_DECLARATIONS

/// For the function that makes the expected calls, so that their sites can be checked.
#define CALLER __attribute__((section("caller"), noinline))

void record_to_console(void);

/// Says that the next event is of `kind`: a, r or f, or x for a failed request. Returns `block`.
void *expect(char kind, void *block, size_t bytes, size_t alignment);

/// Prints a line with `name` and `number`.
void say(const char *name, uint64_t number);

/// What main returns.
int finish_recording(void);

ALLOT_END_DECLARATIONS

#endif
