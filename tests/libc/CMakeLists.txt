set(adapter "${ALLOT_LEAN_DIR}/allot_libc.c")
set(arm_libcs newlib newlib-nano picolibc)

# add_libc_firmware(NAME BOARD LIBC ...): firmware with the adapter, in which printf has floats.
function(add_libc_firmware name board libc)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "LINKER_SCRIPT" "SOURCES;OPTIONS;LINK_OPTIONS")
    if(libc STREQUAL "newlib-nano")
        list(APPEND arg_LINK_OPTIONS -u _printf_float)
    endif()
    allot_add_firmware(libc.${name} BOARD ${board} LIBC ${libc} SOURCES ${arg_SOURCES} "${adapter}"
        OPTIONS ${arg_OPTIONS} LINK_OPTIONS ${arg_LINK_OPTIONS} LINKER_SCRIPT ${arg_LINKER_SCRIPT})
endfunction()

function(expect_stock_allocator state name)
    add_test(NAME libc.${name}.stock_allocator_is_${state}
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/stock_allocator.sh" ${state}
            "${ALLOT_FIRMWARE_DIR}/libc.${name}.map")
endfunction()

function(test_family name board libc)
    add_libc_firmware(family.${name} ${board} ${libc} SOURCES test_family.c fixture.c
        OPTIONS ${ARGN})
    expect_stock_allocator(absent family.${name})
endfunction()

# Each board and each libc gets the whole of the released file.
set(whole m0.newlib-nano m4f.newlib r5f.picolibc rv32.picolibc)

function(test_board board libc)
    if("${board}.${libc}" IN_LIST whole)
        set(adapter "${ALLOT_DIST_DIR}/allot_libc.c")
    endif()
    test_family(${board}.${libc} ${board} ${libc})
    add_libc_firmware(interrupt.${board}.${libc} ${board} ${libc} SOURCES test_interrupt.c)
endfunction()

# Makes --defsym options of the assignments in the rest, in the caller's `symbols`.
function(define_symbols)
    list(TRANSFORM ARGN PREPEND "-Wl,--defsym=" OUTPUT_VARIABLE symbols)
    set(symbols ${symbols} PARENT_SCOPE)
endfunction()

# ---- Every board and libc

test_board(rv32 picolibc)
foreach(libc IN LISTS arm_libcs)
    foreach(board m0 m4f r5f)
        test_board(${board} ${libc})
    endforeach()
    test_family(lto.${libc} m4f ${libc} -flto)

    # 1004 bytes and a header.
    add_libc_firmware(stats.${libc} m4f ${libc} SOURCES test_stats.c)
    set_tests_properties(firmware.libc.stats.${libc} PROPERTIES
        PASS_REGULAR_EXPRESSION "in use bytes += +1008\n")

    add_libc_firmware(static_array.${libc} m0 ${libc} SOURCES test_static_array.c fixture.c
        OPTIONS -Os "-DALLOT_LIBC_HEAP_BYTES=((size_t)5000)")

    # The controls: without Allot, the check finds the allocator, and interrupts wreck it.
    allot_add_firmware(libc.control.${libc} BOARD m4f LIBC ${libc} SOURCES test_interrupt.c NO_TEST)
    expect_stock_allocator(present control.${libc})
endforeach()
allot_add_firmware(libc.control.interrupt BOARD m4f LIBC newlib SOURCES test_interrupt.c
    STATUS 10 11)
test_family(small m0 newlib-nano -Os)
test_family(debug m4f newlib-nano -O0)
test_family(unoptimised m4f newlib -O0 -DALLOT_UNOPTIMISED)
foreach(level O0 Og Os O2)
    add_libc_firmware(stack.${level} m4f newlib-nano SOURCES test_stack.c fixture.c OPTIONS -${level})
endforeach()

# ---- An STM32Cube project, with and without its sysmem.c

# Not `_end`, so that without sysmem.c the adapter's weak reference must make the script provide it.
define_symbols("expected_start=(_ebss+7)/8*8" expected_limit=_estack-_Min_Stack_Size)
set(cube LINKER_SCRIPT cube.ld LINK_OPTIONS ${symbols} SOURCES test_area.c fixture.c)
foreach(libc IN LISTS arm_libcs)
    add_libc_firmware(cube.${libc} m4f ${libc} ${cube} sysmem.c)
    add_libc_firmware(cube.lto.${libc} m4f ${libc} ${cube} sysmem.c OPTIONS -flto)
    add_libc_firmware(cube.no_sysmem.${libc} m4f ${libc} ${cube})
    expect_stock_allocator(absent cube.${libc})
endforeach()
add_libc_firmware(cube.m0 m0 newlib-nano ${cube} sysmem.c)

# ---- Other scripts: Cube's without its stack reserve, and with the symbols that each case gives

file(READ cube.ld script)
string(REPLACE "_Min_Stack_Size" "unknown_reserve" script "${script}")
file(CONFIGURE OUTPUT bare.ld CONTENT "${script}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cube.ld)

function(test_script name test)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES")
    define_symbols(${arg_UNPARSED_ARGUMENTS})
    add_libc_firmware(script.${name} m4f newlib-nano SOURCES ${test} fixture.c ${arg_SOURCES}
        LINKER_SCRIPT "${CMAKE_CURRENT_BINARY_DIR}/bare.ld" LINK_OPTIONS ${symbols})
endfunction()

function(test_area name start limit)
    test_script(${name} test_area.c expected_start=${start} expected_limit=${limit} ${ARGN})
endfunction()

function(test_no_area name cause)
    test_script(${name} test_no_area.c expected_cause=cause_${cause} ${ARGN})
endfunction()

set(low 0x20010000)
set(high 0x20020000)
set(floor 0x200FF000)
set(top 0x20100000)
test_area(picolibc ${low} ${high} __heap_start=${low} __heap_end=${high} __StackLimit=${floor})
test_area(amd ${low} ${high} _heap_start=${low} _heap_end=${high})
test_area(wch end ${high} _heap_end=${high})
test_area(ti ${low} ${high} __heap_start__=${low} __heap_end__=${high})
test_area(nxp ${low} ${high} _pvHeapStart=${low} _pvHeapLimit=${high})
test_area(microchip ${low} ${high} _sheap=${low} _eheap=${high})
test_area(cmsis end ${high} __HeapLimit=${high} __StackLimit=${floor})
test_area(cmsis_with_base ${low} ${high} __HeapBase=${low} __HeapLimit=${high})
test_area(cmsis_with_empty_heap end ${floor} __HeapLimit=end __StackLimit=${floor})
test_area(heap_stops_at_the_stack end ${floor} __HeapLimit=${top} __StackLimit=${floor})
test_area(sbrk_without_limit end ${high} __HeapLimit=${high}
    own_start=end own_limit=0xFFFFFFFF SOURCES own_sbrk_r.c)
test_area(sbrk_with_lower_limit end 0x2001F028 __HeapLimit=${high}
    own_start=end own_limit=0x2001F028 SOURCES own_sbrk_r.c)
test_area(sbrk_starts_lower ${low} ${high} __HeapBase=${low} __HeapLimit=${high}
    own_start=end own_limit=${floor} SOURCES own_sbrk_r.c)

test_no_area(says_nothing unstated)
test_no_area(stack_below_variables unstated __StackLimit=0x20000000)
test_no_area(heap_over_variables variables __HeapBase=0x20000000 __HeapLimit=${high})
test_no_area(heap_over_stack stack __HeapLimit=${top})
test_no_area(sbrk_serves_higher_memory sbrk __HeapLimit=${low}
    own_start=${high} own_limit=${floor} SOURCES own_sbrk_r.c)
test_no_area(sbrk_serves_lower_memory sbrk __HeapBase=${high} __HeapLimit=${floor}
    own_start=end own_limit=${low} SOURCES own_sbrk_r.c)
test_no_area(empty_heap none _pvHeapStart=${low} _pvHeapLimit=${low})

define_symbols(__heap_start=0x60000000 __heap_end=0xE0000000)
add_libc_firmware(huge_area m4f newlib-nano SOURCES test_huge_area.c LINKER_SCRIPT cube.ld
    OPTIONS "-I${allot_SOURCE_DIR}" LINK_OPTIONS ${symbols})

add_libc_firmware(no_memory_of_its_own m4f picolibc SOURCES test_no_area.c fixture.c
    OPTIONS -DALLOT_LIBC_HEAP_BYTES=0 LINK_OPTIONS -Wl,--defsym=expected_cause=cause_none)

file(GLOB adapter_sources "${allot_SOURCE_DIR}/adapters/libc/*.c")
allot_lint_as_firmware(BOARD m4f LIBC newlib SOURCES ${adapter_sources})
