// What each sanitizer can safely be told of some memory. An allocator has no end that Allot hears
// of, so whatever it is told has to stay harmless when the memory is used for something else.
#include "guard/watch.h"

#include "guard/shell.h"

#if ALLOT_SANITIZER

/// Moves local variables off the machine's stack, as newer compilers do unasked, so that an
/// allocator in one can be watched too. The program's own options come first.
ALLOT_DEFAULT const char *
__asan_default_options(void) // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    return "detect_stack_use_after_return=1";
}

/// Poison on the machine's stack would outlast the function that owns the memory.
ALLOT_FUNCTION uint32_t allot_guard_watch(const guard_state *state, void *memory, size_t bytes)
{
    (void)state;
    allot_disown_memory(memory, bytes);
    void *region = NULL;
    const bool is_on_stack =
        __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), memory, NULL, NULL) == NULL &&
        __builtin_strcmp(__asan_locate_address(memory, NULL, 0, &region, &bytes), "stack") == 0;
    return is_on_stack ? 0U : GUARD_HIDES;
}

#elif ALLOT_VALGRIND

// The program's data lie between these, which the linker defines.
extern const char first_static_byte[] __asm__("__data_start");
extern const char static_end[] __asm__("_end");

ALLOT_INLINE bool is_static(uintptr_t address)
{
    return address >= (uintptr_t)first_static_byte && address < (uintptr_t)static_end;
}

/// Whether the nearest forbidden word below `memory`, in static storage, is the size of a block
/// that reaches it.
ALLOT_INLINE bool lies_in_block(uintptr_t memory)
{
    uintptr_t word = memory - memory % 4U - 4U;
    uint32_t bits = 0;
    while (word >= (uintptr_t)first_static_byte &&
           VALGRIND_GET_VBITS(word, &bits, sizeof bits) == 1) {
        word -= 4U;
    }
    sanitizer_look_away();
    const uint32_t size = word >= (uintptr_t)first_static_byte ? *word_at(word) ^ GUARD_WORD : 0U;
    sanitizer_look_again();
    return sanitizer_vouch_for(size < (uintptr_t)static_end - word && memory - word < size) != 0;
}

/// Valgrind's leak check stops the program if two named blocks overlap. They would where one
/// allocator lies in another's block, or where its memory has been freed and handed out again.
ALLOT_FUNCTION uint32_t allot_guard_watch(const guard_state *state, void *memory, size_t bytes)
{
    const uintptr_t address = (uintptr_t)memory;
    const bool may_name = RUNNING_ON_VALGRIND && is_static(address) && !lies_in_block(address);
    allot_disown_memory(memory, bytes);
    if (may_name && (uintptr_t)state - address < bytes) {
        VALGRIND_CREATE_MEMPOOL(state, ALLOT_GUARD_BACK_BYTES, 0);
    }
    return may_name ? GUARD_HIDES | GUARD_NAMES : GUARD_HIDES;
}

#endif

ALLOT_FUNCTION void allot_disown_memory(void *memory, size_t bytes)
{
#if ALLOT_VALGRIND
    const uintptr_t address = (uintptr_t)memory;
    for (size_t offset = padding_to(address, 4); is_static(address) && offset < bytes;
         offset += 4U) {
        if (VALGRIND_MEMPOOL_EXISTS(address + offset)) {
            VALGRIND_DESTROY_MEMPOOL(address + offset);
        }
    }
#endif
    sanitizer_reveal(memory, bytes);
}
