/// Work for several threads or interrupt levels on the same counted objects, over a heap that has
/// no lock.
#ifndef ALLOT_TESTS_COUNTED_SWAPPER_H
#define ALLOT_TESTS_COUNTED_SWAPPER_H

#include <allot/counted.h>

enum {
    SWAPPERS = 4,
    SWAPPER_SLOTS = 8
};

/// Each swapper has strong references to some of the objects dealt and weak ones to all, so that
/// upgrades race with last releases.
typedef struct swapper {
    uint32_t seed;
    void *held[SWAPPER_SLOTS];
    allot_counted_weak *watched[SWAPPER_SLOTS];
} swapper;

void start_swapping(void);

/// Gives each of `count` swappers its share of some new objects.
void deal(swapper *swappers, size_t count);
void swap_once(swapper *self);
void give_up_all(swapper *self);

/// Once all have given up: everything is destroyed and freed.
void finish_swapping(void);

#endif
