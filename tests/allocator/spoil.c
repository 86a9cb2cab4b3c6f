#include "allocator/spoil.h"

#include "support/testing.h"

enum {
    MOST_WORDS = 400,
};

static struct word {
    uint32_t *at;
    expectation expected;
} words[MOST_WORDS];
static size_t word_count;

void expect_of_words(expectation expected, const void *first, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += sizeof(uint32_t)) {
        uint32_t *const at = (uint32_t *)((const uint8_t *)first + offset);
        size_t i = 0;
        while (i < word_count && words[i].at != at) {
            i++;
        }
        assert_true(i < MOST_WORDS);
        word_count += i == word_count ? 1 : 0;
        words[i] = (struct word){at, expected};
    }
}

/// Returns how many it wrote.
static size_t list_distinct_values(uint32_t *values)
{
    size_t count = 0;
    for (size_t i = 0; i < word_count; i++) {
        size_t place = 0;
        while (place < count && values[place] != *words[i].at) {
            place++;
        }
        values[place] = *words[i].at;
        count += place == count ? 1 : 0;
    }
    return count;
}

static bool is_missed(struct word word, uint32_t value, soundness_test *is_sound,
                      allot_instance *self)
{
    const uint32_t kept = *word.at;
    if (word.expected == FOLLOWED || value == kept) {
        return false;
    }
    *word.at = value;
    const bool has_passed = is_sound(self) && word.expected == FOUND;
    *word.at = kept;
    if (has_passed) {
        print_error("The word at %td from the handle passed as %#x for %#x.\n",
                    (uint8_t *)word.at - (uint8_t *)self, (unsigned)value, (unsigned)kept);
    }
    return has_passed;
}

void assert_words_are_as_expected(soundness_test *is_sound, allot_instance *self)
{
    uint32_t values[MOST_WORDS];
    const size_t value_count = list_distinct_values(values);
    const size_t count = word_count;
    word_count = 0;
    assert_true(count != 0 && is_sound(self));
    unsigned misses = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t bit = 1; bit != 0; bit <<= 1) {
            misses += is_missed(words[i], *words[i].at ^ bit, is_sound, self);
            misses += is_missed(words[i], bit, is_sound, self);
        }
        for (size_t v = 0; v < value_count; v++) {
            misses += is_missed(words[i], values[v], is_sound, self);
        }
    }
    assert_int_equal(misses, 0);
    assert_true(is_sound(self));
}
