# The library as two files, and each adapter as one, in ALLOT_DIST_DIR. The target is allot_dist.

set(ALLOT_DIST_DIR "${allot_BINARY_DIR}/dist")
set(ALLOT_DIST_FILES allot.c allot.h allot_libc.c allot_freertos.c allot_freertos.h allot.hpp
    allot_new.cpp allot_wrap.c)
list(TRANSFORM ALLOT_DIST_FILES PREPEND "${ALLOT_DIST_DIR}/")
file(GLOB dist_inputs CONFIGURE_DEPENDS
    "${allot_SOURCE_DIR}/include/allot/*.h" "${allot_SOURCE_DIR}/src/*/*.[ch]"
    "${allot_SOURCE_DIR}/ports/*.h" "${allot_SOURCE_DIR}/adapters/*/*")

# Another project may name the files as sources in any of its directories, so they are made at once.
if(NOT PROJECT_IS_TOP_LEVEL)
    execute_process(COMMAND "${CMAKE_COMMAND}" "-DROOT=${allot_SOURCE_DIR}" "-DOUT=${ALLOT_DIST_DIR}"
        -P "${allot_SOURCE_DIR}/cmake/amalgamate.cmake" COMMAND_ERROR_IS_FATAL ANY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${dist_inputs})
    return()
endif()

function(add_amalgamation directory modules)
    string(REPLACE "${ALLOT_DIST_DIR}/" "${directory}/" files "${ALLOT_DIST_FILES}")
    add_custom_command(OUTPUT ${files}
        COMMAND "${CMAKE_COMMAND}" "-DROOT=${allot_SOURCE_DIR}" "-DOUT=${directory}"
            "-DMODULES=${modules}" -P "${allot_SOURCE_DIR}/cmake/amalgamate.cmake"
        DEPENDS ${dist_inputs} "${allot_SOURCE_DIR}/cmake/amalgamate.cmake"
        COMMENT "Generating ${directory}"
        VERBATIM)
    target_sources(allot_dist PRIVATE ${files})
endfunction()

add_custom_target(allot_dist)
add_amalgamation("${ALLOT_DIST_DIR}" "*")

# The same files with only the modules that the adapters call. A test that needs no more compiles
# these, so that its cost does not grow with the library.
if(ALLOT_BUILD_TESTS)
    set(ALLOT_LEAN_DIR "${allot_BINARY_DIR}/lean")
    add_amalgamation("${ALLOT_LEAN_DIR}" "allocator;banks;base;guard;heap")
    set(ALLOT_PLANNED_DIR "${allot_BINARY_DIR}/planned")
    add_amalgamation("${ALLOT_PLANNED_DIR}" "allocator;banks;base;guard;heap;slab")
endif()
