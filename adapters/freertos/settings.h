/// Allot's switches, from the kernel's settings. Comes before any other header of Allot's.
#ifndef ALLOT_FREERTOS_SETTINGS_H
#define ALLOT_FREERTOS_SETTINGS_H

#include "adapters/system/optimise.h"

// Marks this as the kernel's own code, which calls it directly and not through the MPU's wrappers.
#define MPU_WRAPPERS_INCLUDED_FROM_API_FILE
// An MPU kernel declares this in one section with pvPortMalloc, which would always link it.
#define vPortDefineHeapRegions vPortDefineHeapRegionsAsTheKernelPlacesIt
#include "FreeRTOS.h"
#include "task.h"
#undef vPortDefineHeapRegions
#undef MPU_WRAPPERS_INCLUDED_FROM_API_FILE

#define FREERTOS_VERSION (tskKERNEL_VERSION_MAJOR * 100 + tskKERNEL_VERSION_MINOR)

#if configSUPPORT_DYNAMIC_ALLOCATION == 0
#error "allot_freertos.c is the kernel's heap, so it needs configSUPPORT_DYNAMIC_ALLOCATION 1"
#endif
#if FREERTOS_VERSION < 1004
#error "allot_freertos.c needs FreeRTOS 10.4 or later"
#endif
#if SIZE_MAX < UINT32_MAX
#error "Allot needs a 32-bit or 64-bit machine"
#endif

#define FREERTOS_ADAPTER
#define ALLOT_DEFAULT_PORT ALLOT_PORT_FREERTOS
#define ALLOT_SYSTEM_DATA PRIVILEGED_DATA
#undef ALLOT_HEAP_COUNTS
#define ALLOT_HEAP_COUNTS 1

#if defined(configENABLE_HEAP_PROTECTOR) && configENABLE_HEAP_PROTECTOR == 1
#define FREERTOS_PROTECTS 1
#undef ALLOT_HEAP_CHECKS_LINKS
#define ALLOT_HEAP_CHECKS_LINKS 1
#else
#define FREERTOS_PROTECTS 0
#endif

#if defined(configHEAP_CLEAR_MEMORY_ON_FREE) && configHEAP_CLEAR_MEMORY_ON_FREE == 1
#define FREERTOS_CLEARS 1
#else
#define FREERTOS_CLEARS 0
#endif

#if portUSING_MPU_WRAPPERS == 1 && !defined(ALLOT_CODE_SECTION) && !defined(ALLOT_FUNCTION_PREFIX)
#if !defined(__GNUC__) || (defined(ALLOT_PLAIN_C) && ALLOT_PLAIN_C)
#define ALLOT_FUNCTION_PREFIX PRIVILEGED_FUNCTION
#elif defined(__arm__) && !defined(__clang__) && __GNUC__ >= 11
// Privileged flash is small, and the linker drops only whole sections. So each function gets its
// own of that name; the @ turns what GCC appends into a comment.
#define FREERTOS_SECTION_NUMBERED(n) "privileged_functions,\"ax\",%progbits,unique," #n " @"
#define FREERTOS_SECTION(n) FREERTOS_SECTION_NUMBERED(n)
#define ALLOT_CODE_SECTION FREERTOS_SECTION(__COUNTER__)
#define FREERTOS_DECLARED_PRIVILEGED
#else
#define ALLOT_CODE_SECTION "privileged_functions"
#endif
#endif

#endif
