// Functions whose cost is known. Each line gives its cycles.
    .syntax unified
    .thumb
    .text

    .macro function name
    .global \name
    .thumb_func
\name:
    .endm

function add_four       // 2 to arrive
    adds r0, r1         // 1
    adds r0, r2         // 1
    adds r0, r3         // 1
    bx lr               // 1

function one_of_each    // 2 to arrive
    push {r4, r5, lr}   // 4
    ldr r1, [r0]        // 2
    ldrd r2, r3, [r0]   // 3
    ldm r0, {r4, r5}    // 3
    udiv r1, r1, r3     // 7
    cmp r1, #0          // 1
    it eq               // 1
    ldreq r1, [r0]      // 2, even if skipped
    str r1, [r0, #8]    // 1
    pop {r4, r5, pc}    // 4

function count_down     // 2 to arrive
    subs r0, #1         // 1
    bne count_down      // 1, and 2 if taken
    bx lr               // 1

function trap
    udf #0
