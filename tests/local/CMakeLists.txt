allot_add_test(local test_local.c test_calls.c test_sharing.c test_faults.c fixture.c
    VARIANTS m32 plain unchecked locked guarded asan)

# Only the modules that the allocator calls, as one file, for builds that nothing else shares.
file(GLOB sources CONFIGURE_DEPENDS
    "${allot_SOURCE_DIR}/src/local/*.c" "${allot_SOURCE_DIR}/src/heap/*.c"
    "${allot_SOURCE_DIR}/src/guard/watch.c")
list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" text ${sources})
set(library "${CMAKE_CURRENT_BINARY_DIR}/local_and_heap.c")
file(CONFIGURE OUTPUT "${library}" CONTENT "${text}")
set(internals "-I${allot_SOURCE_DIR}/src" "-I${allot_SOURCE_DIR}")
set(trading trader.c ../support/testing.c "${library}")

# The remaining arguments are compiler options.
function(add_race_test name)
    add_executable(test_local_${name} test_threads.c ${trading})
    target_include_directories(test_local_${name} PRIVATE .. "${allot_SOURCE_DIR}/include")
    target_compile_options(test_local_${name} PRIVATE
        -O1 -fsanitize=thread -D_DEFAULT_SOURCE ${internals} ${ARGN})
    target_link_libraries(test_local_${name} PRIVATE -fsanitize=thread cmocka Threads::Threads)
    add_test(NAME local.${name} COMMAND test_local_${name})
endfunction()

set(stand_in "${allot_SOURCE_DIR}/tests/freertos/stand_in")
add_race_test(pthreads -DALLOT_PORT=ALLOT_PORT_POSIX)
add_race_test(freertos -DALLOT_PORT=ALLOT_PORT_FREERTOS "-I${stand_in}")
target_sources(test_local_freertos PRIVATE "${stand_in}/host.c")

allot_add_firmware(local.m0 BOARD m0 SOURCES firmware_traders.c ${trading}
    OPTIONS ${internals} -Os -DALLOT_PORT=ALLOT_PORT_NATIVE
        -DCORES=1 -DTICKS=20000 -DTICK_MICROSECONDS=397)
allot_add_firmware(local.two_cores BOARD m33 REAL_TIME SOURCES firmware_traders.c ${trading}
    OPTIONS ${internals} -DALLOT_PORT=ALLOT_PORT_SPINLOCK
        -DCORES=2 -DTICKS=4000 -DTICK_MICROSECONDS=250)

set(model "${CMAKE_CURRENT_SOURCE_DIR}/model.sh")
add_test(NAME local.model COMMAND "${model}")
add_test(NAME local.model_catches_faults COMMAND "${model}" PUSH_WITHOUT_COMPARE INSIDE_WITHOUT_FENCE
    OWNER_DOES_NOT_WAIT LEAVE_WITHOUT_LAST_LOOK HELP_WITHOUT_SECOND_LOOK JOIN_WITHOUT_CLAIM)
