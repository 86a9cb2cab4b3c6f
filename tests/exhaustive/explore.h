/// Visits every state that a world can reach, nearest first.
#ifndef ALLOT_TESTS_EXHAUSTIVE_EXPLORE_H
#define ALLOT_TESTS_EXHAUSTIVE_EXPLORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// NULL, or else what does not hold.
typedef const char *breach;

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return #condition;                                                                     \
        }                                                                                          \
    } while (false)

/// Passes on the breach that `step` gives, if it gives one.
#define UPHOLD(step)                                                                               \
    do {                                                                                           \
        const breach found = (step);                                                               \
        if (found != NULL) {                                                                       \
            return found;                                                                          \
        }                                                                                          \
    } while (false)

enum {
    MAX_KEY_BYTES = 512
};

/// An allocator's memory and a model of it, at one address. Copying its bytes back undoes a move.
typedef struct world_state world_state;

typedef struct world {
    world_state *state;
    size_t state_bytes;
    uint32_t (*count_moves)(const world_state *state);
    /// Makes the call with this number, if it is allowed, and checks what it did. Sets `*is_made`.
    breach (*move)(world_state *state, uint32_t number, bool *is_made);
    /// Once for each state: the calls that must change nothing.
    breach (*probe)(world_state *state);
    /// Writes what tells this state from others, and returns its length.
    size_t (*key)(const world_state *state, uint8_t key[MAX_KEY_BYTES]);
} world;

typedef struct exploration {
    size_t states;
    size_t moves;
    breach broken;  ///< The first, which ends the search,
    char path[256]; ///< and the numbers of the fewest moves that lead to it.
} exploration;

exploration explore(const world *subject);

/// Fails the test if something is broken, or if there were fewer states. Prints the counts.
void assert_upheld(const char *name, exploration result, size_t least_states);

#endif
