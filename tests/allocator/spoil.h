/// Changing each word of an allocator's bookkeeping in turn, to see what its check makes of it.
#ifndef ALLOT_TESTS_ALLOCATOR_SPOIL_H
#define ALLOT_TESTS_ALLOCATOR_SPOIL_H

#include <allot/allocator.h>

typedef enum expectation {
    FOUND,    ///< The check reports every change.
    SURVIVED, ///< Some other values are possible too, so the check need only end.
    FOLLOWED, ///< An address that nothing vouches for. It is left alone.
} expectation;

/// Says what to expect of some words, in place of anything said before.
void expect_of_words(expectation expected, const void *first, size_t bytes);
#define EXPECT(expected, object) expect_of_words(expected, &(object), sizeof(object))

typedef bool soundness_test(allot_instance *self);

/// Gives each of those words, in turn, each flipped bit, each power of two, and the value of each
/// of the others. Then forgets them.
void assert_words_are_as_expected(soundness_test *is_sound, allot_instance *self);

#endif
