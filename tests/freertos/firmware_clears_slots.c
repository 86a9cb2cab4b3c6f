// With planned pools, a realloc that shrinks may move its block, and must leave no copy behind.
#include "allot_freertos.h"
#include "board/cmocka.h"

#include <string.h>

static void assert_filled(const volatile uint8_t *memory, size_t bytes, uint8_t value)
{
    for (size_t i = 0; i < bytes; i++) {
        assert_int_equal(memory[i], value);
    }
}

int main(void)
{
    uint8_t *const secret = memset(pvPortMalloc(64), 's', 64);
    assert_true(allot_freertos_realloc(secret, 60) == secret);
    const uint8_t *const moved = allot_freertos_realloc(secret, 16);
    assert_int_equal(allot_freertos_usable_size(moved), 16);
    assert_filled(moved, 16, 's');
    assert_filled(secret, 64, 0);

    // With no room elsewhere, it stays.
    uint8_t *const last = memset(pvPortMalloc(64), 's', 64);
    while (pvPortMalloc(1) != NULL) {
    }
    assert_true(allot_freertos_realloc(last, 16) == last);
    assert_filled(last, 16, 's');
    assert_filled(last + 16, 48, 0);
    return 0;
}
