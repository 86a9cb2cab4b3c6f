# The POSIX port, and the choice of port. tests/firmware runs the others.

function(add_posix_test name)
    allot_add_library(allot_posix_${name} JOINED
        DEFINITIONS ALLOT_PORT=ALLOT_PORT_NATIVE OPTIONS ${ARGN})
    add_executable(test_posix_${name} test_posix.c worker.c ../heap/fixture.c ../support/testing.c)
    target_include_directories(test_posix_${name} PRIVATE
        .. "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}" ${CMOCKA_INCLUDE_DIRS})
    target_compile_definitions(test_posix_${name} PRIVATE _DEFAULT_SOURCE)
    target_link_libraries(test_posix_${name} PRIVATE allot_posix_${name} cmocka Threads::Threads)
    add_test(NAME ports.posix_${name} COMMAND test_posix_${name})
    # cmocka cannot unwind from another thread.
    set_tests_properties(ports.posix_${name} PROPERTIES ENVIRONMENT CMOCKA_TEST_ABORT=1)
endfunction()
add_posix_test(tsan -fsanitize=thread)
add_posix_test(lto -O3 -flto=auto)

# Compiling the lock with the remaining arguments must give an error that holds `message`.
function(add_refusal_test name message)
    add_test(NAME ports.refuses_${name}
        COMMAND ${ARGN} -fsyntax-only -Iinclude -Isrc -I. -x c src/base/lock.h
        WORKING_DIRECTORY "${allot_SOURCE_DIR}")
    set_tests_properties(ports.refuses_${name} PROPERTIES
        PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endfunction()

set(m0 arm-none-eabi-gcc -mcpu=cortex-m0)
set(m4 arm-none-eabi-gcc -mcpu=cortex-m4)
set(basepri -DALLOT_PORT=ALLOT_PORT_CORTEX_M_BASEPRI)
add_refusal_test(misspelt_port "must be one of" ${m4} -DALLOT_PORT=ALLOT_PORT_CORTEXM)
add_refusal_test(foreign_port "another architecture" ${m4} -DALLOT_PORT=ALLOT_PORT_CORTEX_R)
add_refusal_test(two_ports "leave ALLOT_PORT unset" ${m4} ${basepri} "-DALLOT_PORT_HEADER=<stdint.h>")
add_refusal_test(unknown_machine "no port suits"
    arm-none-eabi-gcc -mcpu=arm926ej-s -DALLOT_PORT=ALLOT_PORT_NATIVE)
add_refusal_test(basepri_on_m0 "no BASEPRI" ${m0} ${basepri} -DALLOT_BASEPRI_LEVEL=64)
add_refusal_test(basepri_without_level "set ALLOT_BASEPRI_LEVEL" ${m4} ${basepri})
add_refusal_test(basepri_level_0 "from 1 to 255" ${m4} ${basepri} -DALLOT_BASEPRI_LEVEL=0)
add_refusal_test(basepri_level_256 "from 1 to 255" ${m4} ${basepri} -DALLOT_BASEPRI_LEVEL=256)
add_refusal_test(spinlock_without_atomics "with atomics" ${m0} -DALLOT_PORT=ALLOT_PORT_SPINLOCK)
