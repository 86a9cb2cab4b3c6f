# The same program, an sbrk and the C library's functions, is linked with and without Allot.
set(program "${allot_SOURCE_DIR}/bench/heap/adapters/libc.c")
set(plain bench_init malloc calloc aligned_alloc realloc free mallinfo)

# Newlib's mallinfo brings in stdio, which is never called.
set(no_files _close _fstat _isatty _lseek _read _write)
list(TRANSFORM no_files REPLACE ".+" "-Wl,--defsym=\\0=0")

function(add_libc_pair name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KEEP;ADAPTERS;OPTIONS")
    allot_add_image(bench_firmware libc-stock-${name} CPU m4 SOURCES "${program}"
        KEEP bench_init malloc realloc free mallinfo OPTIONS ${arg_OPTIONS} ${no_files})

    # As options, because sources would be compiled for the host too. The heap lies at CORE_RAM.
    list(TRANSFORM arg_ADAPTERS PREPEND "${ALLOT_DIST_DIR}/")
    allot_add_image(bench_firmware libc-allot-${name} CPU m4 SOURCES "${program}"
        KEEP ${plain} ${arg_KEEP} OPTIONS ${arg_ADAPTERS} ${arg_OPTIONS}
            -Wl,--defsym=__heap_start=0x30000000,--defsym=__heap_end=0x30000000+${heap_bytes})
    add_custom_command(OUTPUT "${ALLOT_IMAGE_DIR}/libc-allot-${name}.elf" APPEND
        DEPENDS allot_dist ${arg_ADAPTERS})
endfunction()

# No request fails, so std::get_new_handler is never called and needs no C++ library.
add_libc_pair(newlib ADAPTERS allot_libc.c allot_new.cpp
    KEEP _malloc_r _calloc_r _memalign_r _realloc_r _free_r _Znwj _ZdlPv
    OPTIONS -fno-exceptions -Wl,--defsym=_ZSt15get_new_handlerv=0,--defsym=abort=0)
add_libc_pair(newlib-nano ADAPTERS allot_libc.c OPTIONS --specs=nano.specs)
add_libc_pair(picolibc ADAPTERS allot_libc.c OPTIONS --specs=picolibc.specs)
