# The recorder is tested through its reader, which is built again for each variant's word size.
file(GLOB reader "${allot_SOURCE_DIR}/tool/trace/*.c")
allot_add_test(recorder test_recorder.c test_stream.c test_damage.c test_threads.c fixture.c
    VARIANTS m32 locked)
foreach(variant IN ITEMS m32 locked)
    set(target test_recorder_${variant})
    if(TARGET ${target})
        add_library(reader_${variant} OBJECT ${reader})
        set_target_properties(reader_${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        target_include_directories(reader_${variant} PUBLIC
            "${allot_SOURCE_DIR}/tool" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
        target_link_libraries(reader_${variant} PRIVATE support_${variant})
        target_link_libraries(${target} PRIVATE reader_${variant})
        target_compile_definitions(${target} PRIVATE "HERE=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
    endif()
endforeach()
allot_add_test(recorder_guards test_guards.c VARIANTS guarded)

# Firmware sends its recording to the console, amid text, and check_recording reads that.
if(NOT TARGET allot_trace)
    return()
endif()
add_executable(check_recording check_recording.c)
target_compile_definitions(check_recording PRIVATE _GNU_SOURCE)
target_include_directories(check_recording PRIVATE "${allot_SOURCE_DIR}/include")
target_link_libraries(check_recording PRIVATE allot_trace allot_engines PkgConfig::CMOCKA)

# add_recorded_firmware(PROMISE BOARD LIBC [REAL_TIME] FAMILIES ... SOURCES ... OPTIONS ...)
function(add_recorded_firmware promise board libc)
    cmake_parse_arguments(PARSE_ARGV 3 arg "REAL_TIME" "" "FAMILIES;SOURCES;OPTIONS")
    set(name recorder.${promise}.${board}.${libc})
    list(TRANSFORM arg_FAMILIES REPLACE ".+" "@${ALLOT_DIST_DIR}/allot_wrap_\\0.rsp")
    allot_add_firmware(${name} BOARD ${board} LIBC ${libc} NO_TEST LINK_OPTIONS ${arg_FAMILIES}
        SOURCES ${arg_SOURCES} firmware/console.c "${ALLOT_DIST_DIR}/allot_wrap.c"
        OPTIONS ${arg_OPTIONS})
    firmware_describe(${board} ${libc})
    if(NOT arg_REAL_TIME)
        list(APPEND qemu -icount shift=5,sleep=off)
    endif()
    add_test(NAME ${name}
        COMMAND sh -c [[check=$1 promise=$2; shift 2; "$@" >"$0" && "$check" "$promise" "$0"]]
            ${name}.log $<TARGET_FILE:check_recording> ${promise} "${ALLOT_BOARD_DIR}/run.sh" 0 120
            ${qemu} -kernel "${ALLOT_FIRMWARE_DIR}/${name}.elf")
endfunction()

set(calls FAMILIES libc freertos SOURCES firmware/calls.c firmware/heap_3.c firmware/hook.c)
set(adapter "${ALLOT_LEAN_DIR}/allot_libc.c")
add_recorded_firmware(calls m4f newlib ${calls} firmware/sbrk.c)
add_recorded_firmware(calls m0 newlib-nano ${calls} firmware/sbrk.c)
add_recorded_firmware(calls rv32 picolibc ${calls})
add_recorded_firmware(operators m4f newlib FAMILIES libc cxx
    SOURCES firmware/operators.cpp firmware/sbrk.c)
add_recorded_firmware(replay m4f newlib FAMILIES heap SOURCES firmware/replay.c ${adapter})
add_recorded_firmware(guarded_replay m4f newlib FAMILIES heap
    SOURCES firmware/replay.c ${adapter} OPTIONS -Os -DALLOT_CHECKS=2)
add_recorded_firmware(interrupts m4f newlib FAMILIES libc SOURCES firmware/interrupts.c ${adapter})
add_recorded_firmware(interrupts rv32 picolibc FAMILIES libc
    SOURCES firmware/interrupts.c ${adapter})
add_recorded_firmware(two_cores m33 newlib REAL_TIME FAMILIES libc
    SOURCES firmware/two_cores.c ${adapter}
    OPTIONS -DALLOT_PORT=ALLOT_PORT_SPINLOCK -DALLOT_WRAP_PAGES=1200)

file(GLOB adapter_sources "${allot_SOURCE_DIR}/adapters/wrap/*.c")
allot_lint_as_firmware(BOARD m4f LIBC newlib SOURCES ${adapter_sources}
    OPTIONS -fexceptions)
