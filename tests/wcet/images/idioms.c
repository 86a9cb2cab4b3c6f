// Ordinary C, for each compiler to turn into its own idioms. All but the last have a bound.
#include "idioms.h"

#include <stddef.h>

#define APART __attribute__((noinline))

static volatile uint32_t sink;

APART static uint32_t mix(uint32_t a, uint32_t b)
{
    sink = a;
    return a * 31 + b + sink;
}

APART static void fill(uint32_t *word, uint32_t with)
{
    *word = with + sink;
}

APART static _Noreturn void stop(void)
{
    __builtin_trap();
}

uint32_t dense_switch(uint32_t a, uint32_t b)
{
    switch (a) {
    case 1:
        return b + sink;
    case 2:
        return mix(b, 2);
    case 3:
        sink = b;
        return 7;
    case 4:
        return mix(mix(a, b), b) ^ 5;
    case 6:
        return b << 3 | sink;
    case 7:
        return mix(mix(mix(b, b), 1), 2) + 1;
    default:
        return 0;
    }
}

uint32_t switches_in_a_loop(uint32_t a, uint32_t b)
{
    uint32_t local = b;
    for (uint32_t i = 0; i < 3; i++) {
        switch ((a + i) & 7) {
        case 0:
            sink = 1;
            break;
        case 1:
            local += mix(a, b);
            break;
        case 2:
            local ^= sink;
            break;
        case 3:
            sink = mix(local, i);
            break;
        case 4:
            local = mix(mix(b, a), local);
            break;
        case 5:
            local--;
            break;
        default:
            break;
        }
    }
    return local;
}

uint32_t divides(uint32_t a, uint32_t b)
{
    const int32_t divisor = (int32_t)(b | 2) & ~1;
    return a / (b | 1) + a % (b | 1) + (uint32_t)((int32_t)a / divisor);
}

APART static uint32_t triple(uint32_t a, uint32_t b)
{
    return mix(a, mix(b, mix(a, b)));
}

uint32_t calls_by_table(uint32_t a, uint32_t b)
{
    static uint32_t (*const handlers[])(uint32_t, uint32_t) = {mix, dense_switch, triple, mix};
    return handlers[a & 3](b, a);
}

uint32_t shares_a_local(uint32_t a, uint32_t b)
{
    if (a == 0) {
        return 0;
    }
    uint32_t words[40];
    words[1] = 0;
    fill(&words[1], b);
    if (a == 0xdead && b == 0xbeef) {
        stop();
    }
    return words[1] > 3 ? triple(a, b) : 1;
}

uint32_t sums_an_array(uint32_t a, uint32_t b)
{
    static volatile uint32_t words[20];
    uint32_t sum = a;
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        sum += (b >> i & 1) != 0 ? mix(words[i], sum) : 1;
    }
    return sum;
}

uint32_t sums_any_number(uint32_t a, uint32_t b)
{
    while (sink != a) {
        b += sink;
    }
    return b;
}
