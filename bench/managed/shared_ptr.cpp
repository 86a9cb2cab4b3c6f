#include "managed/shared_ptr.h"

#include <array>
#include <memory>

using message = std::array<unsigned char, MESSAGE_BYTES>;

void shared_ptr_copy(void * /*unused*/)
{
    const auto original = std::make_shared<message>();
    for (int i = 0; i < COUNT_CALLS; i++) {
        const auto copy = original; // NOLINT(performance-unnecessary-copy-initialization): timed
        USE(copy.get());
    }
}

void shared_ptr_lock(void * /*unused*/)
{
    const auto original = std::make_shared<message>();
    const std::weak_ptr<message> weak = original;
    for (int i = 0; i < COUNT_CALLS; i++) {
        const auto copy = weak.lock();
        USE(copy.get());
    }
}

void shared_ptr_make(void * /*unused*/)
{
    for (int i = 0; i < COUNT_CALLS; i++) {
        const auto made = std::make_shared<message>();
        USE(made.get());
    }
}
