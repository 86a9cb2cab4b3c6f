# `allot inspect`, on the dumps of programs that run on the host, in an emulator and under QEMU.

if(NOT TARGET allot_tool)
    return()
endif()
pkg_check_modules(unicorn REQUIRED IMPORTED_TARGET unicorn)

# With the options of other firmware, so that the library's object is shared.
set(board BOARD m4f NO_TEST OPTIONS -DALLOT_PORT=ALLOT_PORT_NATIVE SOURCES "${ALLOT_DIST_DIR}/allot.c")
allot_add_firmware(stepped ${board} programs/stepped.c programs/world.c programs/kernel_heap.c)
allot_add_firmware(gateway ${board} programs/gateway.c)

add_executable(kernel_process programs/kernel_process.c programs/kernel_heap.c)
target_compile_definitions(kernel_process PRIVATE KERNEL_HAS_REGIONS _POSIX_C_SOURCE=200809L)
set_target_properties(kernel_process PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)

add_executable(test_inspect emulator.c fixture.c test_damage.c test_files.c test_gdb.c
    test_guards.c test_kernel.c test_mid_call.c test_nesting.c test_verdicts.c)
target_link_libraries(test_inspect PRIVATE tool_test_support PkgConfig::unicorn)
add_dependencies(test_inspect allot_tool tool_sanitized firmware_stepped firmware_gateway kernel_process)

# With a 64-bit, position-independent build of the guards, where the worlds have a 32-bit one.
add_executable(misuse programs/misuse.c "${ALLOT_DIST_DIR}/allot.c")
target_include_directories(misuse PRIVATE "${allot_SOURCE_DIR}/include" "${ALLOT_DIST_DIR}")
target_compile_definitions(misuse PRIVATE ALLOT_CHECKS=2 ALLOT_OWNERS=3 ALLOT_QUARANTINE_BLOCKS=3
    _POSIX_C_SOURCE=200809L)
target_compile_options(misuse PRIVATE -O0 -g2)
set_source_files_properties("${ALLOT_DIST_DIR}/allot.c" PROPERTIES GENERATED ON)
add_dependencies(misuse allot_dist)
add_dependencies(test_inspect misuse)

set(worlds "")
foreach(variant IN ITEMS host m32 plain unchecked guarded)
    if(TARGET allot_${variant})
        add_executable(dump_world_${variant} programs/dump_world.c programs/world.c)
        target_link_libraries(dump_world_${variant} PRIVATE allot_${variant})
        if(NOT variant STREQUAL "guarded")
            set_target_properties(dump_world_${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        endif()
        add_dependencies(test_inspect dump_world_${variant})
        string(APPEND worlds "\"$<TARGET_FILE:dump_world_${variant}>\",")
    endif()
endforeach()

target_compile_definitions(test_inspect PRIVATE
    "WORLD_PROGRAMS=${worlds}"
    "STEPPED_ELF=\"${ALLOT_FIRMWARE_DIR}/stepped.elf\""
    "GATEWAY_ELF=\"${ALLOT_FIRMWARE_DIR}/gateway.elf\""
    "MISUSE_PROCESS=\"$<TARGET_FILE:misuse>\""
    "KERNEL_PROCESS=\"$<TARGET_FILE:kernel_process>\""
    "GDB_COMMAND=\"${CMAKE_BINARY_DIR}/allot-gdb.py\"")
add_test(NAME inspect COMMAND test_inspect)
