# Mistakes are made only where no sanitizer would stop the test at the first.
set(everywhere fixture.c subjects.c test_arena.c test_cache.c test_leaks.c test_owners.c test_pool.c
    test_slab.c test_use.c)
allot_add_test(guard test_guard.c ${everywhere} test_damage.c test_heap.c test_threads.c
    VARIANTS guarded guarded_locked)
allot_add_test(guard_use test_sanitized.c ${everywhere} VARIANTS asan valgrind)
set_source_files_properties(test_heap.c PROPERTIES # For the calls that other allocators make.
    INCLUDE_DIRECTORIES "${allot_SOURCE_DIR}/src")

foreach(variant asan valgrind)
    if(TARGET support_${variant})
        add_executable(mistakes_${variant} mistakes.c fixture.c subjects.c)
        target_link_libraries(mistakes_${variant} PRIVATE support_${variant})
        add_test(NAME guard.${variant}_reports_each_mistake
            COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/reported.sh" ${variant} $<TARGET_FILE:mistakes_${variant}>)
    endif()
endforeach()

# Through the adapters, on the target.
set(libc "${ALLOT_LEAN_DIR}/allot_libc.c")
allot_add_firmware(guard.libc.m0 BOARD m0 LIBC newlib-nano
    SOURCES firmware_libc.cpp "${libc}" "${ALLOT_DIST_DIR}/allot_new.cpp"
    OPTIONS -Os -fno-exceptions -DALLOT_CHECKS=2)
allot_add_firmware(guard.freertos.m4f BOARD m4f
    SOURCES firmware_freertos.c ../freertos/stand_in/firmware.c "${ALLOT_LEAN_DIR}/allot_freertos.c"
    OPTIONS -DALLOT_CHECKS=2 "-I${allot_SOURCE_DIR}/tests/freertos/stand_in"
        -DconfigTOTAL_HEAP_SIZE=8000 -DconfigHEAP_CLEAR_MEMORY_ON_FREE=1)
allot_add_firmware(guard.plan.m4f BOARD m4f
    SOURCES firmware_freertos.c ../freertos/stand_in/firmware.c "${ALLOT_PLANNED_DIR}/allot_freertos.c"
    OPTIONS -O0 -DALLOT_CHECKS=2 "-I${allot_SOURCE_DIR}/tests/freertos/stand_in"
        -DconfigTOTAL_HEAP_SIZE=8000 -DALLOT_PLAN_HEADER=\"freertos/plan.h\")
