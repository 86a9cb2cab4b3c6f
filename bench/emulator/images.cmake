# Programs for the emulated core, built with a cross toolchain whatever the host's compiler is.

find_program(ALLOT_ARM_GCC arm-none-eabi-gcc REQUIRED)
set(ALLOT_IMAGE_DIR "${allot_BINARY_DIR}/bench/images" CACHE INTERNAL "")
file(MAKE_DIRECTORY "${ALLOT_IMAGE_DIR}")

# Sets the caller's `library` and `library_target`: allot.c, compiled once for all the images that
# agree on `flags` and on those of the remaining options that it can see.
function(image_library gcc flags)
    list(FILTER ARGN INCLUDE REGEX "^-([Ofgm]|I.|DALLOT_|-specs)")
    if(ARGN STREQUAL "-O2") # The default.
        set(ARGN "")
    endif()
    string(MD5 hash "${flags};${ARGN}")
    set(object "${ALLOT_IMAGE_DIR}/allot-${hash}.o")
    if(NOT TARGET image_library_${hash})
        add_custom_command(OUTPUT "${object}"
            COMMAND "${gcc}" ${flags} ${ARGN} -c "${ALLOT_DIST_DIR}/allot.c" -o "${object}"
            DEPENDS allot_dist "${ALLOT_DIST_DIR}/allot.c" "${ALLOT_DIST_DIR}/allot.h"
            COMMENT "Cross-compiling allot"
            VERBATIM)
        add_custom_target(image_library_${hash} DEPENDS "${object}")
    endif()
    set(library "${object}" PARENT_SCOPE)
    set(library_target image_library_${hash} PARENT_SCOPE)
endfunction()

# Replaces the caller's `sources` by their objects.
function(compile_with_clang name flags inputs)
    find_program(ALLOT_CLANG clang REQUIRED)
    set(objects "")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM stem)
        set(object "${ALLOT_IMAGE_DIR}/${name}-${stem}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND "${ALLOT_CLANG}" --target=arm-none-eabi -mfloat-abi=soft -ffreestanding
                -fshort-enums ${flags} -c "${source}" -o "${object}"
            DEPENDS "${source}" ${inputs}
            COMMENT "Compiling ${stem} for image ${name}"
            VERBATIM)
        list(APPEND objects "${object}")
    endforeach()
    set(sources ${objects} PARENT_SCOPE)
endfunction()

# allot_add_image(USER NAME CPU m0|m4|r5f|rv32 KEEP function... [ALLOT] [PARTS ...] [SOURCES ...]
#     [OPTIONS ...] [CLANG])
#
# Builds what image_load(NAME) loads, before the target USER. The image holds the KEEP functions
# and all that they need. ALLOT adds the generated allot.c. PARTS, which is quicker, adds only
# those files of src/. OPTIONS follow -O2 and -mthumb, so -Os and -marm override them. With CLANG,
# that compiles the PARTS and SOURCES, and GCC only links.
function(allot_add_image user name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "ALLOT;CLANG" "CPU" "KEEP;PARTS;SOURCES;OPTIONS")
    set(image "${ALLOT_IMAGE_DIR}/${name}.elf")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/image.ld")
    if(arg_CPU STREQUAL "rv32")
        set(gcc riscv64-unknown-elf-gcc)
        set(flags -march=rv32imac -mabi=ilp32 --specs=picolibc.specs)
    else()
        set(gcc "${ALLOT_ARM_GCC}")
        string(REGEX REPLACE "f$" "" cpu "cortex-${arg_CPU}") # Nothing here uses the FPU.
        set(flags -mcpu=${cpu} -mthumb)
    endif()
    list(APPEND flags -O2 -DNDEBUG -ffunction-sections -fdata-sections
        -I "${allot_SOURCE_DIR}/include" -I "${allot_SOURCE_DIR}/bench")
    list(TRANSFORM arg_KEEP PREPEND "-Wl,--require-defined=")

    set(sources "")
    set(inputs "${script}")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source PARENT_PATH directory)
        file(GLOB headers "${directory}/*.h")
        list(APPEND sources "${source}")
        list(APPEND inputs ${headers})
        if(source MATCHES "\\.c$")
            target_sources(bench_image_sources PRIVATE "${source}")
        endif()
    endforeach()
    if(arg_PARTS)
        list(TRANSFORM arg_PARTS PREPEND "${allot_SOURCE_DIR}/src/")
        list(APPEND sources ${arg_PARTS})
        list(APPEND flags -I "${allot_SOURCE_DIR}/src" -I "${allot_SOURCE_DIR}")
        list(APPEND inputs allot_dist "${ALLOT_DIST_DIR}/allot.c") # It changes with any header.
    endif()
    if(arg_CLANG)
        compile_with_clang(${name} "${flags};${arg_OPTIONS}" "${inputs}")
    endif()
    if(arg_ALLOT)
        image_library("${gcc}" "${flags}" ${arg_OPTIONS})
        list(APPEND sources "${library}")
        list(APPEND inputs ${library_target} "${ALLOT_DIST_DIR}/allot.h")
    endif()

    add_custom_command(OUTPUT "${image}"
        COMMAND "${gcc}" ${flags} -nostartfiles
            -T "${script}" -Wl,--gc-sections,-z,noexecstack,--entry=0,--defsym=built_for_${arg_CPU}=1
            ${arg_KEEP} ${sources} ${arg_OPTIONS} -o "${image}"
        DEPENDS ${sources} ${inputs}
        COMMENT "Building image ${name}"
        VERBATIM)
    add_custom_target(image_${name} DEPENDS "${image}")
    add_dependencies(${user} image_${name})
endfunction()

# The images' C sources are also compiled for the host, for its warnings and for clang-tidy.
add_library(bench_image_sources OBJECT)
target_include_directories(bench_image_sources PRIVATE
    "${allot_SOURCE_DIR}/include" "${allot_SOURCE_DIR}/bench")
allot_strict(bench_image_sources)
