/// What the adapter's files share.
#ifndef ALLOT_FREERTOS_ADAPTER_H
#define ALLOT_FREERTOS_ADAPTER_H

#include "adapters/freertos/settings.h"

#include "adapters/freertos/allot_freertos.h"
#include "adapters/system/allot_system.h"
#include "adapters/system/provider.h"
#include "adapters/system/view.h"
#include "heap/layout.h"

#include <allot/guard.h>

// A port of the user's choosing answers for interrupts itself, but has to cover every core.
#if ALLOT_PORT != ALLOT_PORT_FREERTOS
#define FREERTOS_LOCKS_INTERRUPTS 1
#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1 &&                                 \
    ALLOT_PORT != ALLOT_PORT_SPINLOCK && ALLOT_PORT != ALLOT_PORT_CUSTOM
#error "this ALLOT_PORT locks only one core: leave it unset for an SMP kernel"
#endif
#endif

/// For a function to which the kernel's header gives a section, which must not get a second.
#ifdef FREERTOS_DECLARED_PRIVILEGED
#define FREERTOS_FUNCTION PRIVILEGED_FUNCTION ALLOT_KEEPS_CALLER
#else
#define FREERTOS_FUNCTION ALLOT_FUNCTION
#endif

/// Stops as the kernel's heaps do, through configASSERT, but also where there is none.
#if configASSERT_DEFINED == 1
#define FREERTOS_REQUIRE(condition) configASSERT(condition)
#else
#define FREERTOS_REQUIRE(condition)                                                                \
    if (!(condition)) {                                                                            \
        ALLOT_TRAP();                                                                              \
    }
#endif

// Declared by only some kernels, or hidden by settings.h.
// NOLINTBEGIN(readability-redundant-declaration,readability-inconsistent-declaration-parameter-name)
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"
#endif
void *pvPortCalloc(size_t count, size_t bytes);
void xPortResetHeapMinimumEverFreeHeapSize(void);
void vPortHeapResetState(void);
void vPortDefineHeapRegions(const HeapRegion_t *regions);
void vApplicationMallocFailedHook(void);
void vApplicationGetRandomHeapCanary(portPOINTER_SIZE_TYPE *canary);
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
// NOLINTEND(readability-redundant-declaration,readability-inconsistent-declaration-parameter-name)

/// Zero at reset, and after vPortHeapResetState.
typedef struct freertos_state {
    size_t failed_bytes;
    bool has_listed_regions;
    bool has_asked_for_canary;
} freertos_state;

extern freertos_state allot_freertos_state;

/// Asks once, when the kernel's heaps would. They hide their links with the value, where Allot
/// verifies its links and has no use for it.
ALLOT_INLINE void ask_for_canary(void)
{
#if FREERTOS_PROTECTS
    if (ALLOT_UNLIKELY(!allot_freertos_state.has_asked_for_canary)) {
        portPOINTER_SIZE_TYPE canary = 0;
        allot_freertos_state.has_asked_for_canary = true;
        vApplicationGetRandomHeapCanary(&canary);
    }
#endif
}

#endif
