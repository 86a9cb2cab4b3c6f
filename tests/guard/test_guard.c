#include "guard/fixture.h"

int main(void)
{
    return test_use() + test_damage() + test_owners() + test_leaks() + test_heap() + test_pool() +
               test_slab() + test_cache() + test_arena() + test_threads() !=
           0;
}
