# `allot wcet`: its bounds against the emulator, the command, and the library's constant-time calls.
if(NOT ALLOT_BUILD_BENCH)
    return()
endif()

add_executable(test_wcet_bounds
    test_bounds.c test_cases.c test_compiled.c test_instructions.c test_programs.c)
target_link_libraries(test_wcet_bounds PRIVATE bench_wcet_parts PkgConfig::CMOCKA)
allot_strict(test_wcet_bounds)
add_test(NAME wcet.bounds COMMAND test_wcet_bounds)

# Makes the macro NAME a list of the images' names, and has them built.
function(name_images target name)
    list(JOIN ARGN "\", \"" quoted)
    target_compile_definitions(${target} PRIVATE "${name}=\"${quoted}\"")
    list(TRANSFORM ARGN PREPEND image_)
    add_dependencies(${target} ${ARGN})
endfunction()

allot_add_image(test_wcet_bounds cases CPU r5f SOURCES images/cases.S KEEP leaf)

allot_add_heap_image(test_wcet_bounds basepri-m4-Os CPU m4 CLANG
    OPTIONS -Os -DALLOT_PORT=ALLOT_PORT_CORTEX_M_BASEPRI -DALLOT_BASEPRI_LEVEL=0x40)
name_images(test_wcet_bounds HEAP_IMAGES basepri-m4-Os
    masking-m0-O2 masking-m0-Os masking-m4-O2 masking-m4-Os
    masking-r5f-O2 masking-r5f-Os masking-r5f-arm-O2 masking-r5f-arm-Os)

set(idiom_images "")
set(with_clang CLANG)
foreach(compiler gcc clang)
    foreach(level O0 O2 Os)
        foreach(cpu m0 m4 r5f)
            string(REPLACE r5f -marm state ${cpu})
            list(FILTER state INCLUDE REGEX "^-")
            list(APPEND idiom_images idioms-${compiler}-${cpu}-${level})
            allot_add_image(test_wcet_bounds idioms-${compiler}-${cpu}-${level} CPU ${cpu}
                ${with_${compiler}} SOURCES images/idioms.c OPTIONS -${level} -g ${state}
                KEEP dense_switch switches_in_a_loop divides calls_by_table shares_a_local
                    sums_an_array sums_any_number)
        endforeach()
    endforeach()
endforeach()
name_images(test_wcet_bounds IDIOM_IMAGES ${idiom_images})

add_executable(test_wcet_command test_command.c test_constant_time.c)
target_link_libraries(test_wcet_command PRIVATE tool_test_support)
target_compile_definitions(test_wcet_command PRIVATE "IMAGE_DIR=\"${ALLOT_IMAGE_DIR}\""
    "ALLOT_PLAIN_TOOL=\"$<TARGET_FILE:allot_tool>\"")
allot_strict(test_wcet_command)
add_dependencies(test_wcet_command allot_tool tool_sanitized
    image_cases image_idioms-gcc-m4-O2 image_masking-m4-O2)
add_test(NAME wcet.command COMMAND test_wcet_command)

set(cases CPU r5f SOURCES images/cases.S KEEP leaf)
allot_add_image(test_wcet_command folded ${cases} OPTIONS -DFOLDED)
allot_add_image(test_wcet_command in-ram ${cases} OPTIONS -DIN_RAM -Wa,-W -Wl,-N,--no-warn-rwx-segments)
allot_add_image(test_wcet_command stripped ${cases} OPTIONS -s)
allot_add_image(test_wcet_command big-endian ${cases} OPTIONS -mbig-endian -nostdlib)

set(whole_images "")
foreach(build m0-O2 m0-Os m4-O2 m4-Os r5f-O2)
    string(REGEX MATCH "^(.*)(-O.)$" _ ${build})
    list(APPEND whole_images whole-${build})
    allot_add_image(test_wcet_command whole-${build} CPU ${CMAKE_MATCH_1} ALLOT
        SOURCES images/inline_calls.c OPTIONS ${CMAKE_MATCH_2} -Wl,--no-gc-sections)
endforeach()
name_images(test_wcet_command WHOLE_IMAGES ${whole_images})
