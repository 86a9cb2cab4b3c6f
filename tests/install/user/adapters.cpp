// Exits with 0 if malloc and new both come from Allot's heap, and the recorder sees malloc.
#include "allot.h"

#include <cstdlib>

static size_t count_bytes(void *total, const void * /*bytes*/, size_t count)
{
    *static_cast<size_t *>(total) += count;
    return count;
}

int main()
{
    std::free(std::malloc(1));
    const size_t free_bytes = allot_system_stats().free_bytes;
    void *const block = std::malloc(1000);
    const char *const text = new char[1000];
    const bool is_served = allot_system_stats().free_bytes <= free_bytes - 2000;
    delete[] text;
    std::free(block);

    size_t recorded_bytes = 0;
    allot_wrap_flush();
    allot_wrap_drain(count_bytes, &recorded_bytes);
    return is_served && recorded_bytes != 0 ? 0 : 1;
}
