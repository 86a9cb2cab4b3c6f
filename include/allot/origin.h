/// Who makes a call: the place in the code, and the task or subsystem. The guards and the recorder
/// note both.
#ifndef ALLOT_ORIGIN_H
#define ALLOT_ORIGIN_H

#include <allot/config.h>

#include <stdint.h>

ALLOT_BEGIN_DECLARATIONS

/// A call's return address, for addr2line or `allot inspect`. 0 if it is not known.
typedef struct allot_site {
    uintptr_t address;
} allot_site;

/// A number of your choosing for a task or subsystem. 0 is nobody in particular.
typedef struct allot_owner {
    uint8_t number;
} allot_owner;

/// The address to which the running function returns. Define it for a compiler without GNU C.
#ifndef ALLOT_RETURN_ADDRESS
#if ALLOT_PLAIN_C
#define ALLOT_RETURN_ADDRESS() 0
#else
#define ALLOT_RETURN_ADDRESS() __builtin_return_address(0)
#endif
#endif

/// The allot_site from which the running function was called.
#ifdef __cplusplus
#define ALLOT_CALLER (allot_site{reinterpret_cast<uintptr_t>(ALLOT_RETURN_ADDRESS())})
#else
#define ALLOT_CALLER ((allot_site){(uintptr_t)ALLOT_RETURN_ADDRESS()})
#endif

/// With guards, keeps a function that uses ALLOT_CALLER from being inlined or merged with another.
#if !ALLOT_GUARDS || ALLOT_PLAIN_C
#define ALLOT_KEEPS_CALLER
#elif defined(__clang__)
#define ALLOT_KEEPS_CALLER __attribute__((noinline))
#else
#define ALLOT_KEEPS_CALLER __attribute__((noinline, no_icf))
#endif

/// Asked at each request that is guarded or recorded, outside any lock and in the caller's context,
/// which may be an interrupt. It must not allocate. Define it to replace the default, which gives
/// 0.
allot_owner allot_current_owner(void);

ALLOT_END_DECLARATIONS

#endif
