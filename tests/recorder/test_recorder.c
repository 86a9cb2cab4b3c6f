#include "fixture.h"

int main(void)
{
    return test_stream() + test_damage() + test_threads();
}
