// A firmware as it was before Allot: it keeps recent readings with plain malloc and free.
// -DPLANT_OVERRUN=1 and -DPLANT_LEAK=1 each add a bug.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef PLANT_OVERRUN
#define PLANT_OVERRUN 0
#endif
#ifndef PLANT_LEAK
#define PLANT_LEAK 0
#endif

enum {
    READINGS = 1000,
    KEPT = 24,
    MOST_SAMPLES = 150,
};

typedef struct reading {
    unsigned number;
    char *name;
    int32_t samples[];
} reading;

static reading *recent[KEPT];

static unsigned random_below(unsigned limit)
{
    static uint32_t seed;
    seed = seed * 1664525U + 1013904223U;
    return (seed >> 16) % limit;
}

static char *copy_name(const char *name)
{
    const size_t bytes = strlen(name) + 1;
    char *const copy = malloc(PLANT_OVERRUN ? bytes - 1 : bytes);
    return copy == NULL ? NULL : memcpy(copy, name, bytes);
}

static reading *take_reading(unsigned number)
{
    const size_t sample_bytes = (1 + random_below(MOST_SAMPLES)) * sizeof(int32_t);
    reading *const fresh = calloc(1, sizeof *fresh + sample_bytes);
    char name[24];
    snprintf(name, sizeof name, "sensor %u", number);
    if (fresh == NULL || (fresh->name = copy_name(name)) == NULL) {
        free(fresh);
        return NULL;
    }
    fresh->number = number;
    return fresh;
}

static void drop(reading *old)
{
    if (old != NULL && !(PLANT_LEAK && old->number % 50 == 0)) {
        free(old->name);
    }
    free(old);
}

int main(void)
{
    for (unsigned number = 0; number < READINGS; number++) {
        reading *const fresh = take_reading(number);
        if (fresh == NULL) {
            printf("Out of memory at reading %u.\n", number);
            return EXIT_FAILURE;
        }
        reading **const place = &recent[random_below(KEPT)];
        drop(*place);
        *place = fresh;
    }
    printf("Took %d readings.\n", READINGS);
    return EXIT_SUCCESS;
}
