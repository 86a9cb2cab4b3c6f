# What another project gets, whether it adds this tree or finds an installed copy.

# allot_read_switches(RESULT FILE...): NAME=VALUE for each CMake variable that the preprocessor
# tests in one of the files. So a switch has one name, in C and in CMake.
function(allot_read_switches result)
    set(conditions "")
    foreach(file IN LISTS ARGN)
        file(STRINGS "${file}" lines REGEX "^#(el)?if.*ALLOT_")
        string(APPEND conditions "${lines};")
    endforeach()
    string(REGEX MATCHALL "ALLOT_[A-Z0-9_]+" names "${conditions}")
    list(REMOVE_DUPLICATES names)

    set(switches "")
    foreach(name IN LISTS names)
        set(value "${${name}}")
        string(TOUPPER "${value}" upper)
        if(value STREQUAL "")
            continue()
        elseif(name MATCHES "_(HEADER|SECTION)$")
            string(REGEX REPLACE "^[^\"<].*" "\"\\0\"" value "${value}")
        elseif(upper MATCHES "^(ON|YES|Y|TRUE)$") # The preprocessor would take these for 0.
            set(value 1)
        elseif(upper MATCHES "^(OFF|NO|N|FALSE)$")
            set(value 0)
        endif()
        list(APPEND switches "${name}=${value}")
    endforeach()
    set(${result} "${switches}" PARENT_SCOPE)
endfunction()

# allot_add_adapters(DIST_DIR INCLUDE_DIRS SWITCHES): allot::headers, and a target for each adapter.
# An adapter is compiled as a source of the program that links it. So it gets that program's options
# and FreeRTOSConfig.h, and as an object it takes the place of the C library's functions.
function(allot_add_adapters dist includes switches)
    add_library(allot::headers INTERFACE IMPORTED GLOBAL)
    target_include_directories(allot::headers INTERFACE ${includes})
    target_compile_definitions(allot::headers INTERFACE ${switches})

    set(names libc freertos new wrap_libc wrap_freertos wrap_cxx wrap_heap)
    set(files libc.c freertos.c new.cpp wrap.c wrap.c wrap.c wrap.c)
    foreach(name file IN ZIP_LISTS names files)
        add_library(allot::${name} INTERFACE IMPORTED GLOBAL)
        target_sources(allot::${name} INTERFACE "${dist}/allot_${file}")
        target_link_libraries(allot::${name} INTERFACE allot::headers)
        if(file STREQUAL "wrap.c")
            target_link_options(allot::${name} INTERFACE "@${dist}/allot_${name}.rsp")
        endif()
    endforeach()
endfunction()
