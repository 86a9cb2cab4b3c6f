// Every replaceable operator new and delete, on the system heap. Needs C++11; the aligned forms
// are defined where the language has them.
#include "adapters/system/short_path.h"

#include <cstddef>
#include <cstdlib>
#include <new>

// `used`, because link-time optimisation sees some of the C++ library's calls too late.
#ifdef __GNUC__
#define ALLOT_OPERATOR __attribute__((used)) ALLOT_KEEPS_CALLER
#define ALLOT_NEW_COLD __attribute__((cold, noinline))
#define ALLOT_NEW_INLINE __attribute__((always_inline)) inline
#else
#define ALLOT_OPERATOR
#define ALLOT_NEW_COLD
#define ALLOT_NEW_INLINE inline
#endif

namespace
{

#ifdef __STDCPP_DEFAULT_NEW_ALIGNMENT__
constexpr std::size_t default_alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
#else
constexpr std::size_t default_alignment = alignof(std::max_align_t);
#endif

/// Follows a failed request: calls the new-handler and asks again, for as long as there is one.
void *retry(std::size_t bytes, std::size_t alignment, allot_site site)
{
    void *block = nullptr;
    while (block == nullptr) {
        const std::new_handler handler = std::get_new_handler();
        if (handler == nullptr) {
            return nullptr;
        }
        handler();
        block = ALLOT_GUARDS ? allot_realloc_at(allot_system_as_allocator(), nullptr, 0, alignment,
                                                bytes, site)
                             : allot_system_aligned_alloc(alignment, bytes);
    }
    return block;
}

ALLOT_NEW_COLD void *retry_or_throw(std::size_t bytes, std::size_t alignment, allot_site site)
{
    void *const block = retry(bytes, alignment, site);
    if (block == nullptr) {
#ifdef __cpp_exceptions
        throw std::bad_alloc();
#else
        std::abort();
#endif
    }
    return block;
}

ALLOT_NEW_COLD void *retry_or_null(std::size_t bytes, std::size_t alignment,
                                   allot_site site) noexcept
{
#ifdef __cpp_exceptions
    try {
        return retry(bytes, alignment, site);
    } catch (const std::bad_alloc &) {
        return nullptr;
    }
#else
    return retry(bytes, alignment, site);
#endif
}

using recovery = void *(std::size_t bytes, std::size_t alignment, allot_site site);

ALLOT_NEW_INLINE allot_site site_for_guards()
{
    return ALLOT_GUARDS ? ALLOT_CALLER : allot_site{0};
}

ALLOT_NEW_INLINE void *allocate_aligned(std::size_t bytes, std::size_t alignment, recovery *recover)
{
    void *const block = short_path_aligned_alloc(alignment, bytes);
    return block != nullptr ? block : recover(bytes, alignment, site_for_guards());
}

ALLOT_NEW_INLINE void *allocate(std::size_t bytes, recovery *recover)
{
    if (default_alignment > ALLOT_ALIGNMENT) {
        return allocate_aligned(bytes, default_alignment, recover);
    }
    void *const block = short_path_alloc(bytes);
    return block != nullptr ? block : recover(bytes, default_alignment, site_for_guards());
}

} // namespace

ALLOT_OPERATOR void *operator new(std::size_t bytes)
{
    return allocate(bytes, retry_or_throw);
}

ALLOT_OPERATOR void *operator new[](std::size_t bytes)
{
    return allocate(bytes, retry_or_throw);
}

ALLOT_OPERATOR void *operator new(std::size_t bytes, const std::nothrow_t & /*tag*/) noexcept
{
    return allocate(bytes, retry_or_null);
}

ALLOT_OPERATOR void *operator new[](std::size_t bytes, const std::nothrow_t & /*tag*/) noexcept
{
    return allocate(bytes, retry_or_null);
}

#ifdef __cpp_aligned_new

ALLOT_OPERATOR void *operator new(std::size_t bytes, std::align_val_t alignment)
{
    return allocate_aligned(bytes, static_cast<std::size_t>(alignment), retry_or_throw);
}

ALLOT_OPERATOR void *operator new[](std::size_t bytes, std::align_val_t alignment)
{
    return allocate_aligned(bytes, static_cast<std::size_t>(alignment), retry_or_throw);
}

ALLOT_OPERATOR void *operator new(std::size_t bytes, std::align_val_t alignment,
                                  const std::nothrow_t & /*tag*/) noexcept
{
    return allocate_aligned(bytes, static_cast<std::size_t>(alignment), retry_or_null);
}

ALLOT_OPERATOR void *operator new[](std::size_t bytes, std::align_val_t alignment,
                                    const std::nothrow_t & /*tag*/) noexcept
{
    return allocate_aligned(bytes, static_cast<std::size_t>(alignment), retry_or_null);
}

#endif

// A block knows its size and needs no alignment to be found, so every form is the same.
#define ALLOT_DEFINE_DELETE(...)                                                                   \
    ALLOT_OPERATOR void operator delete(__VA_ARGS__) noexcept                                      \
    {                                                                                              \
        short_path_free(block);                                                                    \
    }                                                                                              \
    ALLOT_OPERATOR void operator delete[](__VA_ARGS__) noexcept                                    \
    {                                                                                              \
        short_path_free(block);                                                                    \
    }

ALLOT_DEFINE_DELETE(void *block)
ALLOT_DEFINE_DELETE(void *block, std::size_t)
ALLOT_DEFINE_DELETE(void *block, const std::nothrow_t &)

#ifdef __cpp_aligned_new
ALLOT_DEFINE_DELETE(void *block, std::align_val_t)
ALLOT_DEFINE_DELETE(void *block, std::size_t, std::align_val_t)
ALLOT_DEFINE_DELETE(void *block, std::align_val_t, const std::nothrow_t &)
#endif
