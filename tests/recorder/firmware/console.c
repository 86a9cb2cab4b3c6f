#include "console.h"

#include "board/internal.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
extern const char __start_caller[] __attribute__((weak));
extern const char __stop_caller[] __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/// As a UART with a short queue.
static size_t write_to_console(void *context, const void *bytes, size_t count)
{
    (void)context;
    const size_t taken = count < 16 ? count : 16;
    for (size_t i = 0; i < taken; i++) {
        board_print_character(((const char *)bytes)[i]);
    }
    return taken;
}

void record_to_console(void)
{
    say("caller_start", (uintptr_t)__start_caller);
    say("caller_end", (uintptr_t)__stop_caller);
    allot_wrap_configure(&(allot_recorder_options){.write = write_to_console});
}

void *expect(char kind, void *block, size_t bytes, size_t alignment)
{
    board_print("\nexpect ");
    board_print_character(kind);
    const uint64_t numbers[] = {(uintptr_t)block, bytes, alignment};
    for (size_t i = 0; i < 3; i++) {
        board_print(" ");
        board_print_number(numbers[i]);
    }
    board_print("\n");
    return block;
}

void say(const char *name, uint64_t number)
{
    board_print(name);
    board_print(" ");
    board_print_number(number);
    board_print("\n");
}

int finish_recording(void)
{
    return allot_wrap_flush() && allot_wrap_lost() == 0 ? 0 : BOARD_FAILED;
}
