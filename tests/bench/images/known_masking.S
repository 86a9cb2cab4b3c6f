// Stands in for the heap with a function whose times are plain to see: the comments give the
// Cortex-M4's modelled cycles. The longer of its two masked stretches has 3 instructions.
    .text
    .global allot_heap_free
    .type allot_heap_free, %function

#ifdef __riscv
    .option arch, +zicsr
allot_heap_free:
    csrrci t0, mstatus, 8
    lw a1, -4(sp)
    j 1f
    nop
1:  csrs mstatus, t0
    csrrci t0, mstatus, 8
    csrs mstatus, t0
    ret
#else
    .syntax unified
    .thumb
allot_heap_free:
    cpsid i             // 1, after 2 to get here
    ldr r1, [sp, #-4]   // 2
    b 1f                // 3
    nop
1:  msr primask, r1     // 1
    msr basepri_max, r0 // 1
    msr basepri, r1     // 1
    bx lr               // 1
#endif
