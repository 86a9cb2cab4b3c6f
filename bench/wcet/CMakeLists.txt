add_library(bench_wcet_parts STATIC bound.c longest_paths.c)
target_link_libraries(bench_wcet_parts PUBLIC allot_wcet bench_emulator)
target_include_directories(bench_wcet_parts PRIVATE "${allot_SOURCE_DIR}/include")
allot_strict(bench_wcet_parts)

allot_add_benchmark(wcet SOURCES main.c ../tool/run_tool.c)
target_link_libraries(bench_wcet PRIVATE bench_wcet_parts)
target_compile_definitions(bench_wcet PRIVATE "ALLOT_TOOL=\"$<TARGET_FILE:allot_tool>\"")
add_dependencies(bench_wcet allot_tool)

# allot_add_heap_image(USER NAME ...): the heap's alloc and free alone, as for allot_add_image.
function(allot_add_heap_image user name)
    allot_add_image(${user} ${name} ${ARGN}
        PARTS heap/init.c heap/add_region.c heap/alloc.c heap/free.c heap/refuse.c
        SOURCES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/images/hooks.c"
        KEEP allot_heap_init allot_heap_add_region allot_heap_alloc allot_heap_free)
endfunction()

# These are built only for a run, or for the tests that name them.
function(add_heap_images prefix)
    foreach(level O2 Os)
        foreach(cpu m0 m4 r5f)
            allot_add_heap_image(bench-wcet ${prefix}-${cpu}-${level} CPU ${cpu}
                OPTIONS -${level} ${ARGN})
        endforeach()
        allot_add_heap_image(bench-wcet ${prefix}-r5f-arm-${level} CPU r5f
            OPTIONS -${level} -marm ${ARGN})
    endforeach()
endfunction()
add_heap_images(unlocked)
add_heap_images(masking -DALLOT_PORT=ALLOT_PORT_NATIVE)

foreach(cpu m0 m4)
    allot_add_image(bench-wcet newlib-whole-${cpu} CPU ${cpu} KEEP printf OPTIONS --specs=nosys.specs
        -Wl,--no-gc-sections,--whole-archive,-lc,-lm,--no-whole-archive
        -Wl,--allow-multiple-definition,--unresolved-symbols=ignore-all)
endforeach()
