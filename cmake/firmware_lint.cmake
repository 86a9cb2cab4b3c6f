# Compile commands for the firmware's sources, by which clang-tidy sees them as their target does.
# scripts/lint.sh reads compile_commands.json and sources.txt in ALLOT_FIRMWARE_DIR.

# Records one way in which `source` is compiled. The remaining arguments are GCC's options.
function(firmware_note_for_lint toolchain source)
    file(RELATIVE_PATH relative "${allot_SOURCE_DIR}" "${source}")
    if(NOT CMAKE_EXPORT_COMPILE_COMMANDS OR NOT source MATCHES "\\.(c|cpp)$")
        return()
    endif()
    string(REPLACE "cpp" "c++" kind "${CMAKE_MATCH_1}")

    # Clang gets GCC's search path, less the headers that belong to the compiler itself.
    execute_process(COMMAND ${toolchain}-gcc ${ARGN} -x ${kind} -E -v /dev/null
        OUTPUT_QUIET ERROR_VARIABLE log)
    string(REGEX REPLACE ".*<\\.\\.\\.> search starts here:\n (.*)\nEnd of search list.*" "\\1"
        directories "${log}")
    string(REPLACE "\n " ";" directories "${directories}")
    list(FILTER directories EXCLUDE REGEX "/[0-9.]+/include(-fixed)?$")
    set(options ${ARGN})
    foreach(directory IN LISTS directories)
        if(NOT "-I${directory}" IN_LIST options)
            list(APPEND options "-isystem${directory}")
        endif()
    endforeach()
    list(FILTER options EXCLUDE REGEX "^--specs=|^-fno-var-tracking$")

    firmware_language("${source}")
    string(REPLACE "riscv64" "riscv32" target "${toolchain}")
    list(FILTER language INCLUDE REGEX "^-std=")
    set(arguments clang --target=${target} -nostdlibinc ${language} ${options} -c "${source}")
    list(TRANSFORM arguments REPLACE "([\"\\\\])" "\\\\\\1")
    list(JOIN arguments "\", \"" arguments)
    set_property(GLOBAL APPEND PROPERTY firmware_lint_sources "${relative}")
    set_property(GLOBAL APPEND PROPERTY firmware_lint_commands
        "{\"directory\": \"/\", \"file\": \"${source}\", \"arguments\": [\"${arguments}\"]}")
endfunction()

# allot_lint_as_firmware(BOARD board [LIBC libc] SOURCES ... [OPTIONS ...]): for sources that reach
# firmware through the amalgamation, or that need checking in more than their first build.
function(allot_lint_as_firmware)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "BOARD;LIBC" "SOURCES;OPTIONS")
    firmware_describe("${arg_BOARD}" "${arg_LIBC}")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        firmware_note_for_lint(${toolchain} "${source}" ${flags} ${arg_OPTIONS}
            "-I${allot_SOURCE_DIR}/src" "-I${allot_SOURCE_DIR}/adapters" "-I${allot_SOURCE_DIR}")
    endforeach()
endfunction()

function(firmware_write_lint_files)
    get_property(sources GLOBAL PROPERTY firmware_lint_sources)
    get_property(commands GLOBAL PROPERTY firmware_lint_commands)
    list(JOIN sources "\n" sources)
    list(JOIN commands ",\n" commands)
    file(WRITE "${ALLOT_FIRMWARE_DIR}/sources.txt" "${sources}\n")
    file(WRITE "${ALLOT_FIRMWARE_DIR}/compile_commands.json" "[\n${commands}\n]\n")
endfunction()
cmake_language(DEFER CALL firmware_write_lint_files)
