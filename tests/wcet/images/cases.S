// Functions whose bounds are plain to see. A comment gives the cycles of its line, and each
// function takes 2 to arrive. test_cases.c has the sums.
    .syntax unified
    .arch armv7-r
    .fpu vfpv3-d16
    .text

    .macro function name
    .balign 4
    .global \name
    .type \name, %function
\name:
    .endm

    .macro end name
    .size \name, . - \name
    .endm

    .thumb

function allot_on_fault
#ifdef FOLDED
function some_other_function
#endif
    b .

function allot_on_out_of_memory
    b .

function leaf
    adds r0, #1             // 1
    bx lr                   // 1

function _ZN5Motor4stepEv
    bx lr

// Branches.

function two_ways
    cbz r0, 1f              // 1
    ldr r0, [sp, #-4]       // 2
    ldr r0, [sp, #-4]       // 2
1:  bx lr                   // 1

function exclusive_branches
    cmp r0, #10             // 1
    bhi 1f                  // 1, or 3
    udiv r1, r1, r1         // 7, or none
1:  cmp r0, #20             // 1
    bls 2f                  // 3, or 1
    udiv r1, r1, r1         // none, or 7
2:  bx lr                   // 1

function returns_in_an_it_block
    push {r4, lr}           // 3
    cmp r0, #0              // 1
    itt eq                  // 1
    moveq r0, #1            // 1
    popeq {r4, pc}          // 3
    adds r0, #1             // 1
    pop {r4, pc}            // 3

function keeps_flags_in_an_it_block
    cmp r0, r0              // 1
    it eq                   // 1
    moveq r1, #1            // 1, and sets no flag
    bne 1f                  // 1
    udiv r1, r1, r1         // 7
1:  bx lr                   // 1

function jumps_back_without_looping
    push {r4, lr}           // 3
    b 2f                    // 3
1:  bl leaf                 // 7
    pop {r4, pc}            // 3
2:  bl leaf                 // 7
    b 1b                    // 3

function jumps_far
    push {r4, lr}           // 3
    bl 1f                   // 3
    .word 0xffffffff
1:  pop {r4, pc}            // 3
end jumps_far

function calls_a_local_subroutine
    push {r4, lr}           // 3
    bl 1f                   // 6
    pop {r4, pc}            // 3
1:  bx lr
end calls_a_local_subroutine

function tail_calls
    cbz r0, 1f              // 1
    b.w leaf                // 5
1:  bx lr

function shrink_wrapped
    cbnz r0, 1f             // 3
    bx lr
1:  push {r4-r7, lr}        // 6
    sub sp, #12             // 1
    bl leaf                 // 7
    add sp, #12             // 1
    pop {r4-r7, lr}         // 6
    b.w leaf                // 5

function saves_floats
    vpush {d8-d9}           // 5
    vdiv.f32 s0, s0, s1     // 14
    vpop {d8-d9}            // 5
    bx lr                   // 1

// Tables, each with a slow last case and a slower entry that the check rules out.

    .macro cases
1:  bx lr
2:  udiv r1, r1, r1         // 7
    bx lr                   // 1
3:  b 3b
    .endm

function byte_table
    cmp r0, #1              // 1
    bhi 1f                  // 1
    tbb [pc, r0]            // 4
0:  .byte (1f - 0b) / 2, (2f - 0b) / 2, (3f - 0b) / 2, 0
    cases

function halfword_table
    subs r2, r0, #1         // 1
    cmp r2, #1              // 1
    bhi 1f                  // 1
    tbh [pc, r2, lsl #1]    // 4
0:  .hword (1f - 0b) / 2, (2f - 0b) / 2, (3f - 0b) / 2
    cases

function word_table
    and r0, #1              // 1
    adr r2, 0f              // 1
    ldr pc, [r2, r0, lsl #2] // 4
    .balign 4
0:  .word 1f + 1, 2f + 1, 3f + 1
    cases

function unchecked_table
unchecked_table_here:
    tbb [pc, r0]
    .byte 1, 1
    bx lr

function table_in_ram
    and r0, #1
    ldr r2, =variable_table
table_in_ram_here:
    ldr pc, [r2, r0, lsl #2]
    .ltorg

#ifdef IN_RAM
    .pushsection .text.data, "awx"
#else
    .pushsection .data
#endif
    .balign 4
variable_table: .word leaf, leaf
    .size variable_table, 8
    .popsection

// Calls.

function calls_through_a_veneer
    push {r4, lr}           // 3
    bl 1f                   // 3, and 2 to come back
    pop {r4, pc}            // 3
end calls_through_a_veneer
1:  bx pc                   // 3
    nop
    .arm
    ldr pc, [pc, #-4]       // 2, and 4 in leaf
    .word leaf
    .thumb

function calls_arm_code
    push {r4, lr}           // 3
    blx arm_conditional     // 3 + 19
    pop {r4, pc}            // 3

function calls_a_known_pointer
    movw ip, #:lower16:leaf // 1
    movt ip, #:upper16:leaf // 1
    bx ip                   // 5

function calls_a_pointer
    push {r4, lr}
calls_a_pointer_here:
    blx r0
    pop {r4, pc}

function jumps_to_a_pointer
jumps_to_a_pointer_here:
    bx r0

function recurses
    push {r4, lr}
    cbz r0, 1f
    subs r0, #1
recurses_here:
    bl recurses
1:  pop {r4, pc}
end recurses

function changes_its_return
    push {r4, lr}
    str r0, [sp, #4]
changes_its_return_here:
    pop {r4, pc}

function stops
stops_here:
    udf #0

function calls_no_return
    cbz r0, 1f              // 3
    push {r4, lr}
    bl stops
    .word 0xffffffff
1:  bx lr                   // 1

function runs_into_data
    nop
runs_into_data_here:
    .hword 0x4770           // BX LR, were it code.

function has_an_unknown_instruction
has_an_unknown_instruction_here:
    .inst.w 0xf04ec001      // Armv8.1-M's WLS, not a BLX.
    bx lr

function calls_the_kernel
calls_the_kernel_here:
    svc #0
    bx lr

function waits
waits_here:
    wfi
    bx lr

function faults
    cbz r0, 1f              // 3
    udiv r1, r1, r1
    b.w allot_on_fault
1:  bx lr                   // 1

function runs_out
    push {r4, lr}           // 3
    bl allot_on_out_of_memory // 6
    pop {r4, pc}            // 3

// Loops.

function counts_down
counts_down_here:
    subs r0, #1
    bne counts_down_here
    bx lr

function calls_a_loop
    push {r4, lr}
    bl counts_down
    pop {r4, pc}

function counts_to_100
    movs r0, #100           // 1
    b.w counts_down         // 3 + 100 x 2 + 99 x 2 + 1

function counts_a_byte
    uxtb r0, r0             // 1
1:  subs r0, #1             // 256 x 1
    bpl 1b                  // 255 x 3 + 1
    bx lr                   // 1

function walks_a_pointer
    add r1, r0, #40         // 1
1:  adds r0, #4             // 10 x 1
    cmp r0, r1              // 10 x 1
    bne 1b                  // 9 x 3 + 1
    bx lr                   // 1

function steps_over_its_end
    movs r0, #7
steps_over_its_end_here:
    subs r0, #2
    bne steps_over_its_end_here
    bx lr

function shares_its_counter
    push {r0, lr}
    movs r0, #3
    str r0, [sp]
    mov r0, sp
    bl overwrites
    ldr r0, [sp]
shares_its_counter_here:
    subs r0, #1
    bne shares_its_counter_here
    pop {r0, pc}

function overwrites
    str r1, [r0]
    bx lr

function overwrites_a_byte_of_its_counter
    movs r1, #3
    push {r1}
    strb r0, [sp, #3]
    pop {r0}
overwrites_a_byte_of_its_counter_here:
    subs r0, #1
    bne overwrites_a_byte_of_its_counter_here
    bx lr

// The stack.

function allocates_on_the_stack
    push {r7, lr}           // 3
    mov r7, sp              // 1
allocates_on_the_stack_here:
    sub sp, sp, r0          // 1
    bl leaf                 // 7
    mov sp, r7              // 1
    pop {r7, pc}            // 3

function realigns_first      // As GCC's `interrupt` attribute does.
    mov r0, sp              // 1
    bic r1, r0, #7          // 1
    mov sp, r1              // 1
    push {r0, lr}           // 3
    bl leaf                 // 7
    pop {r0, lr}            // 3
    mov sp, r0              // 1
    bx lr                   // 1

function calls_on_an_odd_stack
    push {lr}               // 2
    bl realigns_first       // 3 + 20
    pop {pc}                // 2

function realigns_its_locals
    push {r4, r6, r7, lr}   // 5
    mov r7, sp              // 1
    sub r4, sp, #32         // 1
    bfc r4, #0, #5          // 1
    mov sp, r4              // 1
    mov sp, r7              // 1
    pop {r4, r6, r7, pc}    // 5

function asks_the_debugger
    movs r0, #1
asks_the_debugger_here:
    bkpt #0xab
    cbnz r0, 1f
    push {r4-r7}
    pop {r4-r7}
1:  bx lr

function changes_mode
    mov r0, lr
changes_mode_here:
    cps #0x12
    bx r0

function overruns_its_array_in_theory
    push {r4, lr}           // 3
    sub sp, #8              // 1
    and r0, #15             // 1
    mov r1, sp              // 1
1:  strb r0, [r1], #1       // 16 x 1
    subs r0, #1             // 16 x 1
    bpl 1b                  // 15 x 3 + 1
    add sp, #8              // 1
    pop {r4, pc}            // 3

// Masks.

function lock
    mrs r0, cpsr            // 1
lock_here:
    cpsid i                 // 1
    bx lr                   // 1

function unlock_by_the_stack
    ldr r0, [sp]            // 2
    msr cpsr_c, r0          // 1
    bx lr                   // 1

function masks_across_calls
    push {r4, lr}           // 3
    bl lock                 // 8, of which 3 masked
    push {r0, r1}           // 3
    bl unlock_by_the_stack  // 9, of which 6 masked
    add sp, #8              // 1
    pop {r4, pc}            // 3

function masks_twice_over
    mrs r2, cpsr            // 1
    cpsid i                 // 1
    mrs r3, cpsr            // 1
    cpsid if                // 1
    msr cpsr_c, r3          // 1
    udiv r1, r1, r1         // 7
    msr cpsr_c, r2          // 1
    bx lr                   // 1

function unmasks_if_it_masked
    mrs r2, cpsr            // 1
    cpsid i                 // 1
    tst r2, #0x80           // 1
    bne 1f                  // 1, or 3 if the caller had masked
    cpsie i                 // 1
1:  bx lr                   // 1

function shares_its_saved_mask
    mrs r0, cpsr
    push {r0, lr}
shares_its_saved_mask_here:
    cpsid i
    mov r0, sp
    bl overwrites
    pop {r0, lr}
    msr cpsr_c, r0
    bx lr

function masks_in_each_turn
masks_in_each_turn_here:
    cpsid i
    ldr r1, [sp, #-4]       // 2
    cpsie i                 // 1
    subs r0, #1
    bne masks_in_each_turn_here
    bx lr

function loops_while_masked
    push {r4, lr}
    cpsid i
    bl counts_down
    cpsie i
    pop {r4, pc}

    .arm

function arm_conditional
    cmp r0, #0              // 1
    bxeq lr                 // 1
    push {r4, lr}           // 3
    cmp r0, #1              // 1
    ldmdane sp, {r1, r2}    // 3
    popeq {r4, pc}          // 3
    ldrne r1, [sp]          // 2
    pop {r4, pc}            // 3

function arm_table
    cmp r0, #1              // 1
    ldrls pc, [pc, r0, lsl #2] // 4
    b 1f
    .word 1f, 2f, 3f
1:  bx lr
2:  ldmdb sp, {r0-r3}       // 5
    bx lr                   // 1
3:  b 3b

function arm_branch_table
    cmp r0, #1              // 1
    addls pc, pc, r0, lsl #2 // 3
    b 1f
    b 1f
    b 2f                    // 3
    b .
2:  ldmdb sp, {r0-r3}       // 5
1:  mov pc, lr              // 1

function arm_masks_by_bits
    mrs r2, cpsr            // 1
    orr r3, r2, #0xc0       // 1
    msr cpsr_c, r3          // 1
    ldr r1, [sp, #-4]       // 2
    msr cpsr_c, r2          // 1
    bx lr                   // 1

function arm_interrupt_handler
    sub lr, lr, #4          // 1
    push {r0-r3, ip, lr}    // 7
    ldm sp!, {r0-r3, ip, pc}^ // 7
