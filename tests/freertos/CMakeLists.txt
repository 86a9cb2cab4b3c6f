# allot_freertos.c against a stand-in for the kernel: see stand_in/FreeRTOS.h.
set(stand_in "${CMAKE_CURRENT_SOURCE_DIR}/stand_in")
set(adapter "${ALLOT_LEAN_DIR}/allot_freertos.c")
set(includes "${stand_in}" "${allot_SOURCE_DIR}" "${allot_SOURCE_DIR}/src")
set(host_sources fixture.c test_blocks.c test_memory.c test_trace.c stand_in/host.c)
set(array -DconfigTOTAL_HEAP_SIZE=65536)
set(hook -DconfigUSE_MALLOC_FAILED_HOOK=1)
set_source_files_properties("${adapter}" PROPERTIES GENERATED ON COMPILE_OPTIONS "${ALLOT_WARNINGS}")

# The tests on the host, in one variant of the library, with the remaining arguments as settings.
function(add_freertos_test name variant)
    allot_add_test(freertos_${name} ${host_sources} "${adapter}" VARIANTS ${variant})
    set(target test_freertos_${name}_${variant})
    if(TARGET ${target})
        target_include_directories(${target} PRIVATE ${includes})
        target_compile_options(${target} PRIVATE -DALLOT_DEFAULT_HOOKS=0 ${ARGN})
        set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        add_dependencies(${target} allot_dist)
    endif()
endfunction()

# ALLOT_UNOPTIMISED keeps the sanitized variants' -O1, which the adapter would raise to -O2.
add_freertos_test(heap_4 host -DALLOT_UNOPTIMISED "-DconfigTOTAL_HEAP_SIZE=((size_t)(64 * 1024))"
    ${hook})
add_freertos_test(heap_5 m32 -DALLOT_UNOPTIMISED -DSTAND_IN_VERSION=1101 -DSTAND_IN_TRACES=1
    -DportBYTE_ALIGNMENT=32)
add_freertos_test(kernel_10_4 small -DSTAND_IN_VERSION=1004 -DSTAND_IN_TRACES=1 ${array} ${hook}
    -DconfigAPPLICATION_ALLOCATED_HEAP=1 -DportBYTE_ALIGNMENT=1)
add_freertos_test(guarded small ${array} ${hook} -DSTAND_IN_TRACES=1
    -DconfigHEAP_CLEAR_MEMORY_ON_FREE=1 -DconfigENABLE_HEAP_PROTECTOR=1)
add_freertos_test(unknown_machine plain -U__unix__ -DSTAND_IN_VERSION=1005 ${array} ${hook}
    -DSTAND_IN_ASSERTS=0 -DSTAND_IN_TRACES=1 -DALLOT_FREERTOS_TRACE_INTERRUPTS=1
    -DconfigHEAP_CLEAR_MEMORY_ON_FREE=1 -DALLOT_FREERTOS_INITIALISE_EMPTIES=1)

# Each file by itself, for the warnings, the analyser and clang-tidy.
file(GLOB adapter_sources CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/adapters/freertos/*.c")
add_library(freertos_sources OBJECT ${adapter_sources})
add_library(freertos_test_sources OBJECT EXCLUDE_FROM_ALL ${host_sources})
allot_strict(freertos_sources)
foreach(target freertos_sources freertos_test_sources)
    target_include_directories(${target} PRIVATE ${includes} .. "${allot_SOURCE_DIR}/include")
    target_compile_options(${target} PRIVATE ${array} ${hook} -DSTAND_IN_TRACES=1
        -DconfigHEAP_CLEAR_MEMORY_ON_FREE=1 -DconfigENABLE_HEAP_PROTECTOR=1)
endforeach()

# Firmware with the adapter. The remaining arguments are allot_add_firmware's, OPTIONS first.
function(add_freertos_firmware name board source)
    allot_add_firmware(freertos.${name} BOARD ${board}
        SOURCES ${source} stand_in/firmware.c "${adapter}"
        OPTIONS "-I${stand_in}" -DconfigTOTAL_HEAP_SIZE=6000 ${ARGN})
endfunction()

# The whole of the released file, on each board.
function(test_contention board)
    set(adapter "${ALLOT_DIST_DIR}/allot_freertos.c")
    add_freertos_firmware(contention.${board} ${board} firmware_contention.c)
endfunction()
foreach(board m0 m4f r5f rv32)
    test_contention(${board})
endforeach()
add_freertos_firmware(contention.smp m33 firmware_contention.c -DconfigNUMBER_OF_CORES=2 REAL_TIME)

foreach(libc newlib-nano picolibc)
    add_freertos_firmware(with_${libc} m4f "${ALLOT_LEAN_DIR}/allot_libc.c;firmware_with_libc.c"
        LIBC ${libc})
endforeach()

function(test_plan)
    set(adapter "${ALLOT_DIST_DIR}/allot_freertos.c")
    add_freertos_firmware(with_plan m4f "${ALLOT_LEAN_DIR}/allot_libc.c;firmware_with_plan.c"
        -Os -DALLOT_PLAN_HEADER=\"freertos/plan.h\")
    set(adapter "${ALLOT_PLANNED_DIR}/allot_freertos.c")
    add_freertos_firmware(clears_slots m4f firmware_clears_slots.c
        -Os -DALLOT_PLAN_HEADER=\"freertos/plan.h\" -DconfigHEAP_CLEAR_MEMORY_ON_FREE=1)
endfunction()
test_plan()

foreach(level O0 Og Os O2)
    add_freertos_firmware(small_stack.${level} m4f firmware_stack.c -${level}
        -DconfigHEAP_CLEAR_MEMORY_ON_FREE=1)
endforeach()

set(asserted 10)
set(trapped 11)
add_freertos_firmware(a_double_free_meets_configASSERT m4f firmware_stops.c
    -Os -DMISTAKE=free_twice STATUS ${asserted})
add_freertos_firmware(a_lost_region_traps_without_configASSERT m4f firmware_stops.c
    -Os -DMISTAKE=list_a_tiny_region -DSTAND_IN_ASSERTS=0 STATUS ${trapped})
add_freertos_firmware(an_unprivileged_call_never_runs_unlocked m4f firmware_stops.c
    -Os -DMISTAKE=allocate_unprivileged -DportUSING_MPU_WRAPPERS=1
    -DALLOT_CODE_SECTION=\".text.allot\" -DSTAND_IN_PLAIN_SECTIONS STATUS ${trapped})

foreach(promise
        settings_that_cannot_work_are_refused_by_name
        an_interrupt_is_traced_only_if_asked
        settings_that_heap_5_ignores_cost_no_array
        callers_of_the_library_link_at_any_port_alignment
        the_port_serves_the_library_without_the_adapter
        an_application_may_keep_its_own_calloc
        an_mpu_port_gets_all_code_and_state_privileged_and_only_what_it_calls)
    add_test(NAME freertos.${promise}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/promises.sh" ${promise}
            "${ALLOT_DIST_DIR}" "${ALLOT_LEAN_DIR}")
endforeach()
