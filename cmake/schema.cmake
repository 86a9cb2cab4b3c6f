# Runs `allot schema` as part of a build. The command is the one that this build makes or, as when
# cross-compiling, the one that ALLOT_TOOL names.

add_custom_target(allot_schemas)

# allot_generate_schema(FILE): sets the caller's `schema_directory`, `schema_source` and
# `schema_target`, which makes the files. Each schema is compiled once.
function(allot_generate_schema file)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file STEM LAST_ONLY stem)
    string(MD5 hash "${file}")
    set(directory "${CMAKE_BINARY_DIR}/schemas/${hash}")
    if(NOT TARGET schema_${hash})
        if(TARGET allot_tool)
            set(tool allot_tool)
        else()
            find_program(ALLOT_TOOL allot HINTS "${allot_SOURCE_DIR}/build" NO_CMAKE_FIND_ROOT_PATH
                DOC "The allot command, built for this computer")
            if(NOT ALLOT_TOOL)
                message(FATAL_ERROR "${stem} needs the allot command: install it, set "
                    "ALLOT_TOOL to its path or, in a native build, set ALLOT_BUILD_TOOL")
            endif()
            set(tool "${ALLOT_TOOL}")
        endif()
        add_custom_command(OUTPUT "${directory}/${stem}.c" "${directory}/${stem}.h"
            COMMAND "${tool}" schema "${file}" -o "${directory}"
            DEPENDS "${file}" "${tool}"
            COMMENT "Compiling the schema ${stem}"
            VERBATIM)
        add_custom_target(schema_${hash} DEPENDS "${directory}/${stem}.c")
        add_dependencies(allot_schemas schema_${hash})
    endif()
    set_source_files_properties("${directory}/${stem}.c" PROPERTIES GENERATED ON)
    set(schema_directory "${directory}" PARENT_SCOPE)
    set(schema_source "${directory}/${stem}.c" PARENT_SCOPE)
    set(schema_target schema_${hash} PARENT_SCOPE)
endfunction()

# allot_add_schema(TARGET NAME.schema): adds NAME.c to TARGET, which can then include "NAME.h".
function(allot_add_schema target file)
    allot_generate_schema("${file}")
    target_sources(${target} PRIVATE "${schema_source}")
    target_include_directories(${target} PUBLIC "${schema_directory}")
    add_dependencies(${target} ${schema_target})
endfunction()
