// Returns 0 if new and delete behave, and otherwise the line that says how they do not. It is built
// as a program, as one that replaces the basic operators, and as a plug-in of a C program.
#include <cstdint>
#include <cstdlib>
#include <malloc.h>
#include <new>

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            return __LINE__;                                                                       \
        }                                                                                          \
    } while (false)

namespace
{

struct alignas(256) wide {
    char byte;
};

unsigned handler_calls;
unsigned replaced_calls;

void give_up_at_the_third_call()
{
    if (++handler_calls % 3 == 0) {
        throw std::bad_alloc();
    }
}

template <typename request> bool throws(request ask)
{
    try {
        ask();
    } catch (const std::bad_alloc &) {
        return true;
    }
    return false; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the test has failed anyway
}

} // namespace

#ifdef REPLACES_OPERATORS
// Its blocks are not malloc's, so any form that went round it would abort.
void *operator new(std::size_t bytes)
{
    replaced_calls++;
    char *const block = static_cast<char *>(std::malloc(bytes + 16));
    return block != nullptr ? block + 16 : throw std::bad_alloc();
}

void operator delete(void *block) noexcept
{
    replaced_calls++;
    std::free(static_cast<char *>(block) - 16);
}
#endif

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): a failure ends the program
extern "C" int try_operators()
{
    delete new int;
    delete[] new int[9];
    delete new (std::nothrow) int;
    delete[] new (std::nothrow) int[9];
    wide *const blocks[] = {new wide, new (std::nothrow) wide, new wide[3],
                            new (std::nothrow) wide[3]};
    for (wide *const block : blocks) {
        REQUIRE(reinterpret_cast<std::uintptr_t>(block) % alignof(wide) == 0);
        REQUIRE(malloc_usable_size(block) >= sizeof(wide));
    }
    delete blocks[0];
    delete blocks[1];
    delete[] blocks[2];
    delete[] blocks[3];

    const std::size_t huge = SIZE_MAX / 4;
    const std::align_val_t line{64};
    REQUIRE(throws([=] { return operator new(huge); }));
    REQUIRE(throws([=] { return operator new[](huge, line); }));
    REQUIRE(operator new[](huge, std::nothrow) == nullptr);
    std::set_new_handler(give_up_at_the_third_call);
    REQUIRE(throws([=] { return operator new(huge, line); }) && handler_calls == 3);
    REQUIRE(operator new(huge, line, std::nothrow) == nullptr &&handler_calls == 6);
#ifdef REPLACES_OPERATORS
    REQUIRE(replaced_calls == 10);
#else
    REQUIRE(operator new(huge, std::nothrow) == nullptr &&handler_calls == 9 + replaced_calls);
#endif
    return 0;
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

int main()
{
    return try_operators();
}
