/// The tool's own memory, and arrays that grow. Running out ends the program with status 2.
#ifndef ALLOT_TOOL_BASE_ARRAY_H
#define ALLOT_TOOL_BASE_ARRAY_H

#include <stddef.h>

_Noreturn void out_of_memory(void);

/// Returns the result of an allocation, unless it is NULL.
void *memory_required(void *memory);

/// As realloc, but never NULL.
void *array_resize(void *items, size_t count, size_t item_bytes);

/// As calloc, but never NULL.
void *array_of_zeros(size_t count, size_t item_bytes);

/// Makes room for an item after the first `count`. The capacity is the next power of two.
static inline void *array_with_room(void *items, size_t count, size_t item_bytes)
{
    return (count & (count - 1)) == 0 ? array_resize(items, count == 0 ? 1 : 2 * count, item_bytes)
                                      : items;
}

/// `items` starts as NULL, and only this may make it longer.
// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
#define APPEND(items, count, ...)                                                                  \
    ((items) = array_with_room(items, count, sizeof *(items)), (items)[count] = (__VA_ARGS__),     \
     (void)(count)++)
// NOLINTEND(bugprone-sizeof-expression)

/// For qsort: -1, 0 or 1.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
