// The C++ library's own operators, which call malloc and each other.
#include "console.h"

#include <new>

namespace
{

volatile std::size_t too_many_bytes = 3000000;
void *reserve;

CALLER void give_up_reserve()
{
    operator delete(expect('f', reserve, 0, 0));
    std::set_new_handler(nullptr);
}

CALLER void call_the_operators()
{
    delete static_cast<long long *>(expect('f', expect('a', new long long, 8, 0), 0, 0)); // Sized.
    operator delete[](expect('f', expect('a', operator new[](20), 20, 0), 0, 0));
    operator delete[](expect('f', expect('a', operator new[](30, std::nothrow), 30, 0), 0, 0));
    const std::align_val_t wide{64};
    operator delete(expect('f', expect('a', operator new(128, wide), 128, 64), 0, 0), wide);
    expect('x', operator new(too_many_bytes, std::nothrow), too_many_bytes, 0);

    reserve = expect('a', operator new(40), 40, 0);
    std::set_new_handler(give_up_reserve);
    try {
        expect('?', operator new[](too_many_bytes), 0, 0);
    } catch (const std::bad_alloc &) {
        expect('x', nullptr, too_many_bytes, 0);
    }
    operator delete(expect('f', expect('a', operator new(50), 50, 0), 0, 0));
    __asm__ volatile(""); // No tail call, whose site would be in main.
}

} // namespace

int main()
{
    record_to_console();
    call_the_operators();
    return finish_recording();
}
