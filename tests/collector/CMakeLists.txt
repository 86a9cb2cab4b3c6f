allot_add_test(collector test_collector.c test_pacing.c test_ties.c test_debug.c fixture.c model.c
    VARIANTS host plain guarded)

# Background steps in the default build, with no port.
include(../support/without_port.cmake)
join_without_port(collector_and_heap collector/*.c heap/*.c allocator/*.c)
set(modelling fixture.c model.c ../support/testing.c "${library}")
add_threads_test(collector test_threads.c ${modelling})
allot_add_firmware(collector.timer BOARD m4f SOURCES firmware_timer.c ${modelling} OPTIONS ${internals})

# The example, on the host and on a board.
set(lisp main.c evaluate.c read.c values.c)
list(TRANSFORM lisp PREPEND "${allot_SOURCE_DIR}/examples/lisp/")
allot_add_firmware(lisp BOARD m4f SOURCES ${lisp} "${library}" ../../src/base/on_fault.c
    ../../src/base/on_out_of_memory.c OPTIONS ${internals})
add_executable(example_lisp ${lisp})
target_link_libraries(example_lisp PRIVATE allot)
allot_strict(example_lisp)
add_test(NAME example.lisp COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lisp.sh" $<TARGET_FILE:example_lisp>)
