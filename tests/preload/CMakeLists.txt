enable_language(CXX)

add_library(preload_process STATIC process.c)
target_include_directories(preload_process PUBLIC .. "${allot_SOURCE_DIR}")
target_compile_definitions(preload_process PUBLIC _GNU_SOURCE)
# The compiler must not leave out a call, nor warn of the mistakes that are made on purpose.
target_compile_options(preload_process PUBLIC -O1 -fno-builtin -w)
target_link_libraries(preload_process PUBLIC cmocka Threads::Threads)
target_link_options(preload_process PUBLIC -Wl,-z,now)

add_library(preload_family OBJECT test_family.c)
target_link_libraries(preload_family PUBLIC preload_process)

add_executable(test_malloc test_malloc.c test_system.c test_threads.c)
target_link_libraries(test_malloc PRIVATE preload_family)
add_test(NAME preload.malloc
    COMMAND env LD_PRELOAD=$<TARGET_FILE:allot_malloc> $<TARGET_FILE:test_malloc>)

add_executable(test_real_time test_real_time.c)
target_link_libraries(test_real_time PRIVATE preload_family)
foreach(reserve 32M 160M) # Without the largest slots, and with.
    add_test(NAME preload.malloc_within_${reserve} COMMAND env ALLOT_RESERVE=${reserve}
        LD_PRELOAD=$<TARGET_FILE:allot_malloc> $<TARGET_FILE:test_real_time>)
endforeach()

foreach(program count_kernel load_plugin reserve)
    add_executable(preload_${program} ${program}.c)
    set_target_properties(preload_${program} PROPERTIES OUTPUT_NAME ${program})
    target_link_libraries(preload_${program} PRIVATE preload_process)
endforeach()

foreach(promise
        real_time_mode_makes_no_system_call_and_takes_no_page_fault
        a_reserve_is_read_as_people_write_it
        a_reserve_that_cannot_be_had_is_a_clear_error
        a_reserve_that_cannot_be_locked_works_and_says_so
        cxx_operators_work_in_programs_and_plugins
        the_static_library_serves_dynamic_and_static_programs
        real_programs_give_the_same_output)
    add_test(NAME preload.${promise}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/promises.sh" ${promise} "${allot_BINARY_DIR}")
endforeach()

# A segment's heap needs no watching of its own: what guards it is its arena's lock.
add_executable(preload_races races.c ${ALLOT_MALLOC_THREADS})
set_target_properties(preload_races PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(races.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # For clang-tidy.
target_compile_definitions(preload_races PRIVATE "ALLOT_PORT_HEADER=\"adapters/preload/port.h\"")
target_compile_options(preload_races PRIVATE -fsanitize=thread)
target_link_libraries(preload_races PRIVATE
    allot_malloc_settings allot_malloc_heap preload_process -fsanitize=thread)
add_test(NAME preload.races COMMAND preload_races)

# For clang-tidy, which needs a command for each file.
add_library(preload_operators OBJECT EXCLUDE_FROM_ALL operators.cpp)
target_compile_options(preload_operators PRIVATE -std=c++17 -fsized-deallocation)
