# The heap with each port, and with none.

target_include_directories(bench_firmware PRIVATE "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")

function(add_port_images cpu)
    foreach(port NONE ${ARGN})
        allot_add_image(bench-firmware port-${cpu}-${port} CPU ${cpu} ALLOT
            KEEP allot_heap_init allot_heap_add_region allot_heap_alloc allot_heap_free
                allot_heap_aligned_alloc allot_heap_realloc allot_heap_check
            OPTIONS -DALLOT_PORT=ALLOT_PORT_${port} -DALLOT_BASEPRI_LEVEL=0x40)
    endforeach()
endfunction()

add_port_images(m4 CORTEX_M CORTEX_M_BASEPRI SPINLOCK)
add_port_images(m0 CORTEX_M)
add_port_images(r5f CORTEX_R SPINLOCK)
add_port_images(rv32 RISCV SPINLOCK)
