allot_add_firmware(board.m0 BOARD m0 LIBC newlib-nano SOURCES test_board.c)
allot_add_firmware(board.m4f BOARD m4f SOURCES test_board.c)
allot_add_firmware(board.r5f BOARD r5f LIBC newlib SOURCES test_board.c)
allot_add_firmware(board.rv32 BOARD rv32 SOURCES test_board.c)

# Exit statuses, from board/board.h.
set(failed 10)
set(trapped 11)
set(library "${ALLOT_DIST_DIR}/allot.c")
set(fixtures ../heap/fixture.c ../support/testing.c)
set(support "${ALLOT_LEAN_DIR}/allot.c" ${fixtures})
set(internals "-I${allot_SOURCE_DIR}/src" "-I${allot_SOURCE_DIR}")
set(native -DALLOT_PORT=ALLOT_PORT_NATIVE)
set(basepri -DALLOT_PORT=ALLOT_PORT_CORTEX_M_BASEPRI -DALLOT_BASEPRI_LEVEL=0x80)
set(spinlock -DALLOT_PORT=ALLOT_PORT_SPINLOCK)

# The remaining arguments choose the port.
function(add_port_tests name board)
    allot_add_firmware(lock.${name} BOARD ${board} SOURCES test_lock.c OPTIONS ${internals} ${ARGN})
    allot_lint_as_firmware(BOARD ${board} SOURCES test_lock.c OPTIONS ${ARGN})
    if(NOT board STREQUAL "m0") # It is always privileged.
        allot_add_firmware(unprivileged.${name} BOARD ${board} SOURCES test_unprivileged.c
            OPTIONS ${internals} ${ARGN} STATUS ${trapped})
    endif()
    allot_add_firmware(interrupts.${name} BOARD ${board}
        SOURCES test_interrupts.c ../ports/worker.c ${support} OPTIONS ${ARGN})
endfunction()

add_port_tests(m4f_basepri m4f ${basepri})
add_port_tests(m4f_lto m4f ${native} -O3 -flto)
add_port_tests(r5f_thumb r5f ${native} -mthumb -Os)
add_port_tests(rv32_spinlock rv32 ${spinlock} -Os)

# The whole of the released file, on each board.
function(test_native_port board)
    set(support ${library} ${fixtures})
    add_port_tests(${board} ${board} ${native})
    allot_add_firmware(random.${board} BOARD ${board}
        SOURCES test_random.c ../heap/model.c ${support} OPTIONS ${native})
endfunction()
foreach(board m0 m4f r5f rv32)
    test_native_port(${board})
endforeach()

# The controls: without a lock, each of these ends the other way.
foreach(board m0 m4f r5f rv32)
    allot_add_firmware(interrupts.${board}_unlocked_fails BOARD ${board}
        SOURCES test_interrupts.c ../ports/worker.c ${support} STATUS ${failed} ${trapped})
endforeach()
foreach(board m4f r5f rv32)
    allot_add_firmware(unprivileged.${board}_unlocked BOARD ${board} SOURCES test_unprivileged.c
        OPTIONS ${internals})
endforeach()

allot_add_firmware(too_urgent BOARD m4f SOURCES test_too_urgent.c OPTIONS ${internals} ${basepri}
    STATUS ${trapped})

# The control masks only its own core's interrupts, and has the time to go wrong on any host.
set(two_cores BOARD m33 REAL_TIME SOURCES test_two_cores.c ../ports/worker.c ${support})
allot_add_firmware(two_cores ${two_cores} OPTIONS ${spinlock} -DTICKS=1500)
allot_add_firmware(two_cores_masking_fails ${two_cores} OPTIONS ${native} -DTICKS=60000
    STATUS ${failed} ${trapped})

allot_add_firmware(heap_4 BOARD r5f SOURCES test_heap_4.c ${library} OPTIONS ${native})

# The example, by its own Makefile.
set(example "${allot_SOURCE_DIR}/examples/firmware")
add_test(NAME firmware.example COMMAND make -s -C "${example}" run
    "ALLOT=${ALLOT_DIST_DIR}" "OUT=${ALLOT_FIRMWARE_DIR}/example")
allot_lint_as_firmware(BOARD m4f LIBC newlib-nano SOURCES "${example}/main.c" "${example}/startup.c")
