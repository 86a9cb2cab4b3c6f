# Tests of the default build, which has no port, with only the sources that they name.
include_guard(GLOBAL)

# Sets the caller's `library` to one file that holds those of src/ that match the remaining
# arguments, and `internals` to the options that it needs.
function(join_without_port name)
    list(TRANSFORM ARGN PREPEND "${allot_SOURCE_DIR}/src/")
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN} "${allot_SOURCE_DIR}/src/guard/watch.c")
    list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n")
    string(JOIN "" text ${sources})
    file(CONFIGURE OUTPUT "${name}.c" CONTENT "${text}")
    set(library "${CMAKE_CURRENT_BINARY_DIR}/${name}.c" PARENT_SCOPE)
    set(internals "-I${allot_SOURCE_DIR}/src" "-I${allot_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# The test NAME.threads, from the remaining sources, under ThreadSanitizer.
function(add_threads_test name)
    set(target test_${name}_threads)
    add_executable(${target} ${ARGN})
    target_include_directories(${target} PRIVATE .. "${allot_SOURCE_DIR}/include")
    target_compile_options(${target} PRIVATE -O1 -fsanitize=thread -D_DEFAULT_SOURCE ${internals})
    target_link_libraries(${target} PRIVATE -fsanitize=thread cmocka Threads::Threads)
    add_test(NAME ${name}.threads COMMAND ${target})
endfunction()
