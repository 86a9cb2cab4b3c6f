/// Build switches. Set them on the compiler's command line, or in a header of your own that
/// ALLOT_CONFIG_HEADER names, and alike for the library and its callers.
#ifndef ALLOT_CONFIG_H
#define ALLOT_CONFIG_H

#include <stdint.h>

#ifdef ALLOT_CONFIG_HEADER
#include ALLOT_CONFIG_HEADER
#endif

#define ALLOT_VERSION "0.1.0"

/// 1 catches misuse and damaged headers in constant time, whatever NDEBUG says. 0 does not. 2 adds
/// the guards of <allot/guard.h>.
#ifndef ALLOT_CHECKS
#define ALLOT_CHECKS 1
#endif
#if ALLOT_CHECKS < 0 || ALLOT_CHECKS > 2
#error "ALLOT_CHECKS must be 0, 1 or 2"
#endif

/// 1 shows AddressSanitizer each block. It is the default wherever that is on.
#if !defined(ALLOT_SANITIZER) && defined(ALLOT_PLAIN_C) && ALLOT_PLAIN_C
#define ALLOT_SANITIZER 0
#endif
#if !defined(ALLOT_SANITIZER) && defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ALLOT_SANITIZER 1
#endif
#endif
#ifndef ALLOT_SANITIZER
#ifdef __SANITIZE_ADDRESS__
#define ALLOT_SANITIZER 1
#else
#define ALLOT_SANITIZER 0
#endif
#endif

/// 1 shows Valgrind's memcheck each block. It needs <valgrind/memcheck.h>.
#ifndef ALLOT_VALGRIND
#define ALLOT_VALGRIND 0
#endif

/// Whether blocks have guards. The sanitizers need them too, to keep blocks apart.
#if ALLOT_CHECKS == 2 || ALLOT_SANITIZER || ALLOT_VALGRIND
#define ALLOT_GUARDS 1
#else
#define ALLOT_GUARDS 0
#endif

/// With guards: how many freed blocks an allocator holds back, as a plain decimal number.
#ifndef ALLOT_QUARANTINE_BLOCKS
#define ALLOT_QUARANTINE_BLOCKS 16
#endif
#if ALLOT_QUARANTINE_BLOCKS < 1 || ALLOT_QUARANTINE_BLOCKS > 4096
#error "ALLOT_QUARANTINE_BLOCKS must be from 1 to 4096"
#endif

/// With guards: how many owners an allocator keeps accounts for, as a plain decimal number.
#ifndef ALLOT_OWNERS
#define ALLOT_OWNERS 8
#endif
#if ALLOT_OWNERS < 1 || ALLOT_OWNERS > 60
#error "ALLOT_OWNERS must be from 1 to 60"
#endif

/// With guards: 0 leaves new and freed memory unfilled, so that a call's time does not grow with
/// the block's size. A write after free is then missed.
#ifndef ALLOT_GUARD_FILLS
#define ALLOT_GUARD_FILLS 1
#endif

/// What the guards add: to each block, before and after it, and to each allocator.
#if ALLOT_GUARDS
#define ALLOT_GUARD_FRONT_BYTES ((ALLOT_ALIGNMENT + 7U) & ~7U)
#define ALLOT_GUARD_BACK_BYTES 8U
#define ALLOT_GUARD_STATE_BYTES                                                                    \
    ((120U + 16U * ALLOT_OWNERS + 12U * ALLOT_QUARANTINE_BLOCKS + 7U) & ~7U)
#else
#define ALLOT_GUARD_FRONT_BYTES 0U
#define ALLOT_GUARD_BACK_BYTES 0U
#define ALLOT_GUARD_STATE_BYTES 0U
#endif

/// 1 makes the heap also verify a free block's list links before it follows them, so that a write
/// after free cannot steer its stores. Still constant time, but slower.
#ifndef ALLOT_HEAP_CHECKS_LINKS
#define ALLOT_HEAP_CHECKS_LINKS 0
#endif
#if ALLOT_HEAP_CHECKS_LINKS && !ALLOT_CHECKS
#error "ALLOT_HEAP_CHECKS_LINKS, which configENABLE_HEAP_PROTECTOR sets, needs ALLOT_CHECKS=1"
#endif

/// 1 makes each heap count its allocations and frees, for FreeRTOS's vPortGetHeapStats.
#ifndef ALLOT_HEAP_COUNTS
#define ALLOT_HEAP_COUNTS 0
#endif

#if SIZE_MAX < UINT32_MAX
#error "Allot needs a 32-bit or 64-bit machine"
#endif

/// The alignment of max_align_t, as a number that the preprocessor can use.
#ifndef ALLOT_NATURAL_ALIGNMENT
#if UINTPTR_MAX > UINT32_MAX || defined(__i386__) || defined(__riscv) || defined(__powerpc__)
#define ALLOT_NATURAL_ALIGNMENT 16
#else
#define ALLOT_NATURAL_ALIGNMENT 8
#endif
#endif

/// The alignment of every block, as a plain decimal number.
#ifndef ALLOT_ALIGNMENT
#define ALLOT_ALIGNMENT ALLOT_NATURAL_ALIGNMENT
#endif
#if ALLOT_ALIGNMENT < 4 || ALLOT_ALIGNMENT > 64 || (ALLOT_ALIGNMENT & (ALLOT_ALIGNMENT - 1)) != 0
#error "ALLOT_ALIGNMENT must be 4, 8, 16, 32 or 64"
#endif

/// What a DMA block is aligned and rounded to. The default suits Cortex-M7, M55 and R5.
#ifndef ALLOT_CACHE_LINE_BYTES
#if UINTPTR_MAX > UINT32_MAX || defined(__riscv)
#define ALLOT_CACHE_LINE_BYTES 64
#else
#define ALLOT_CACHE_LINE_BYTES 32
#endif
#endif

/// The attributes of the adapters' default heap, as a bank: see <allot/banks.h>.
#ifndef ALLOT_SYSTEM_RAM
#define ALLOT_SYSTEM_RAM 0
#endif

/// 1 builds the library as plain C11, without builtins, attributes or weak symbols.
#ifndef ALLOT_PLAIN_C
#ifdef __GNUC__
#define ALLOT_PLAIN_C 0
#else
#define ALLOT_PLAIN_C 1
#endif
#endif

/// 0 leaves out the default hooks, such as allot_on_fault. Needed only to replace them where the
/// compiler has no weak symbols.
#ifndef ALLOT_DEFAULT_HOOKS
#define ALLOT_DEFAULT_HOOKS 1
#endif

// ALLOT_CODE_SECTION, if defined, is a string that names the section for all of Allot's code.

/// The values of ALLOT_PORT, which gives Allot its lock: see docs/porting.md. None is 0, which is
/// what the preprocessor makes of a misspelt name.
#define ALLOT_PORT_NONE 1             ///< No lock.
#define ALLOT_PORT_CORTEX_M 2         ///< Masks interrupts with PRIMASK.
#define ALLOT_PORT_CORTEX_M_BASEPRI 3 ///< Masks interrupts from ALLOT_BASEPRI_LEVEL down.
#define ALLOT_PORT_CORTEX_R 4         ///< Masks IRQ and FIQ.
#define ALLOT_PORT_RISCV 5            ///< Masks interrupts in machine mode.
#define ALLOT_PORT_SPINLOCK 6         ///< Masks this core's interrupts, and excludes other cores.
#define ALLOT_PORT_POSIX 7            ///< Mutexes with priority inheritance.
#define ALLOT_PORT_FREERTOS 8         ///< The kernel's own means.
#define ALLOT_PORT_CUSTOM 9           ///< The header that ALLOT_PORT_HEADER names.

/// The port for the machine being compiled for: for threads under an operating system, and
/// otherwise for the interrupts of one core. Where there is none, choosing it is an error.
#if defined(__unix__) || defined(__APPLE__)
#define ALLOT_PORT_NATIVE ALLOT_PORT_POSIX
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define ALLOT_PORT_NATIVE ALLOT_PORT_CORTEX_M
#elif defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'R' && !defined(__aarch64__)
#define ALLOT_PORT_NATIVE ALLOT_PORT_CORTEX_R
#elif defined(__riscv)
#define ALLOT_PORT_NATIVE ALLOT_PORT_RISCV
#else
#define ALLOT_PORT_NATIVE (-1)
#endif

// An adapter sets ALLOT_DEFAULT_PORT, so that the user's choice still comes first.
#ifndef ALLOT_PORT
#if defined(ALLOT_PORT_HEADER)
#define ALLOT_PORT ALLOT_PORT_CUSTOM
#elif defined(ALLOT_DEFAULT_PORT)
#define ALLOT_PORT ALLOT_DEFAULT_PORT
#else
#define ALLOT_PORT ALLOT_PORT_NONE
#endif
#endif
#if defined(ALLOT_PORT_HEADER) != (ALLOT_PORT == ALLOT_PORT_CUSTOM)
#error "for a port of your own, set ALLOT_PORT_HEADER and leave ALLOT_PORT unset"
#endif

/// Each init function carries any unusual layout in its name, so that a library and a caller that
/// disagree on the layout fail to link.
#if ALLOT_SANITIZER || ALLOT_VALGRIND
#define ALLOT_LINK_NAME(name) ALLOT_LAYOUT_NAME(name##_sanitized)
#else
#define ALLOT_LINK_NAME(name) ALLOT_LAYOUT_NAME(name)
#endif
#if ALLOT_ALIGNMENT == ALLOT_NATURAL_ALIGNMENT && ALLOT_CHECKS == 1
#define ALLOT_LAYOUT_NAME(name) name
#elif ALLOT_CHECKS == 2
#define ALLOT_LAYOUT_NAME(name)                                                                    \
    ALLOT_LINK_NAME_OF(name, ALLOT_ALIGNMENT,                                                      \
                       ALLOT_LINK_GUARDS_OF(ALLOT_QUARANTINE_BLOCKS, ALLOT_OWNERS))
#else
#define ALLOT_LAYOUT_NAME(name) ALLOT_LINK_NAME_OF(name, ALLOT_ALIGNMENT, ALLOT_CHECKS)
#endif
#define ALLOT_LINK_NAME_OF(name, alignment, checks) ALLOT_LINK_NAME_JOIN(name, alignment, checks)
#define ALLOT_LINK_NAME_JOIN(name, alignment, checks) name##_alignment##alignment##_checks##checks
#define ALLOT_LINK_GUARDS_OF(blocks, owners) ALLOT_LINK_GUARDS_JOIN(blocks, owners)
#define ALLOT_LINK_GUARDS_JOIN(blocks, owners) 2_quarantine##blocks##_owners##owners

/// For the few functions that a header defines: they become part of their callers.
#if ALLOT_PLAIN_C
#define ALLOT_HEADER_INLINE static inline
#else
#define ALLOT_HEADER_INLINE __attribute__((always_inline, unused)) static inline
#endif

#ifdef __cplusplus
#define ALLOT_BEGIN_DECLARATIONS extern "C" {
#define ALLOT_END_DECLARATIONS }
#define ALLOT_ALIGNAS(bytes) alignas(bytes)
#define ALLOT_STATIC_ASSERT(condition, message) static_assert(condition, message)
#else
#define ALLOT_BEGIN_DECLARATIONS
#define ALLOT_END_DECLARATIONS
#define ALLOT_ALIGNAS(bytes) _Alignas(bytes)
#define ALLOT_STATIC_ASSERT(condition, message) _Static_assert(condition, message)
#endif

/// `bytes` rounded up to a multiple of `alignment`, as a constant expression that cannot wrap.
#define ALLOT_ROUND_UP(bytes, alignment)                                                           \
    (((uint64_t)(bytes) + (alignment)-1U) / (alignment) * (alignment))

#endif
