# Runs each host example, and compares what it prints with NAME.txt. The libraries are Debian's.
if(NOT "host" IN_LIST ALLOT_TEST_VARIANTS)
    allot_add_library(allot_host)
endif()
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

function(add_example directory name)
    add_executable(example_${name} "${allot_SOURCE_DIR}/examples/${directory}/${name}.c")
    target_link_libraries(example_${name} PRIVATE allot_host ${ARGN})
    allot_strict(example_${name})
    add_test(NAME example.${name} COMMAND sh -ec "\"$0\" >\"$1\"; diff \"$2\" \"$1\""
        $<TARGET_FILE:example_${name}> ${name}.out "${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt")
endfunction()

add_example(libraries lua PkgConfig::LUA)
add_example(libraries cjson PkgConfig::CJSON)
add_example(libraries sqlite PkgConfig::SQLITE)
add_example(parser parser)

add_test(NAME example.switching COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/switching.sh"
    "${allot_BINARY_DIR}" "${ALLOT_LEAN_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/switching")
set(example "${allot_SOURCE_DIR}/examples/switching")
allot_lint_as_firmware(BOARD m4f LIBC newlib-nano SOURCES "${example}/main.c" "${example}/recording.c")
