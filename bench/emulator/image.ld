/* The memory map of the emulated core: see image.h. */
SECTIONS {
    .text 0x100 : { *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
    . = 0x20000000;
    .data : { *(.data .data.* .sdata .sdata.*) }
    .bss : { *(.bss .bss.* .sbss .sbss.* .tbss .tbss.* COMMON) }
    /DISCARD/ : { *(.ARM.exidx*) }
}

/* The only thread's variables lie among the statics. The Arm ABI finds them 8 bytes past this. */
thread_pointer = ADDR(.bss) - 8;
