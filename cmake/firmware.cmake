# Test firmware: built with the cross toolchains whatever the host's compiler is, run under QEMU.

set(ALLOT_BOARD_DIR "${allot_SOURCE_DIR}/tests/firmware/board")
set(ALLOT_FIRMWARE_DIR "${allot_BINARY_DIR}/firmware")
file(MAKE_DIRECTORY "${ALLOT_FIRMWARE_DIR}/objects")

# Sets the caller's `toolchain`, `flags`, `board_sources`, `memory` and `qemu`. Memory is the
# flash's address and size, the RAM's address and size, and the stack's size.
function(firmware_describe board libc)
    set(toolchain arm-none-eabi)
    set(board_sources cortex_m.c)
    if(board STREQUAL "m0")
        set(flags -mcpu=cortex-m0 -mthumb -DBOARD_MEGAHERTZ=16)
        set(memory 0 256K 0x20000000 16K 4K)
        set(qemu qemu-system-arm -M microbit)
    elseif(board STREQUAL "m4f")
        set(flags -mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -mfloat-abi=hard -DBOARD_MEGAHERTZ=25)
        set(memory 0 1M 0x20000000 1M 32K)
        set(qemu qemu-system-arm -M mps2-an386)
    elseif(board STREQUAL "m33")
        set(flags -mcpu=cortex-m33+nodsp -mthumb -mfloat-abi=soft -DBOARD_MEGAHERTZ=20)
        set(memory 0x10000000 1M 0x38000000 1M 32K)
        set(qemu qemu-system-arm -M mps2-an521)
    elseif(board STREQUAL "r5f")
        set(flags -mcpu=cortex-r5 -marm -mfpu=vfpv3-d16 -mfloat-abi=hard)
        set(board_sources cortex_r.c cortex_r_entry.S)
        set(memory 0 1M 0x100000 1M 32K)
        set(qemu qemu-system-arm -M versatilepb -cpu cortex-r5f
            -audiodev none,id=silent -global pl041.audiodev=silent)
    elseif(board STREQUAL "rv32")
        set(toolchain riscv64-unknown-elf)
        set(flags -march=rv32imac -mabi=ilp32 -DBOARD_MEGAHERTZ=10)
        set(board_sources riscv.c riscv_entry.S)
        set(memory 0x80000000 1M 0x80100000 1M 32K)
        set(qemu qemu-system-riscv32 -M virt -bios none)
    else()
        message(FATAL_ERROR "no board '${board}': choose m0, m4f, m33, r5f or rv32")
    endif()

    if(libc STREQUAL "picolibc" OR libc STREQUAL "")
        list(APPEND flags --specs=picolibc.specs)
        list(APPEND board_sources picolibc.c)
    elseif(libc MATCHES "^newlib(-nano)?$" AND NOT board STREQUAL "rv32")
        if(libc STREQUAL "newlib-nano")
            list(APPEND flags --specs=nano.specs)
        endif()
        list(APPEND flags --specs=nosys.specs)
        list(APPEND board_sources newlib.c)
    else()
        message(FATAL_ERROR "no libc '${libc}' for ${board}")
    endif()

    list(APPEND flags -O2 -g -fno-var-tracking -ffunction-sections -fdata-sections
        "-I${allot_SOURCE_DIR}/include" "-I${allot_SOURCE_DIR}/tests"
        "-I${allot_SOURCE_DIR}/tests/firmware" "-I${ALLOT_BOARD_DIR}" "-I${ALLOT_DIST_DIR}")
    list(APPEND board_sources start.c console.c)
    list(TRANSFORM board_sources PREPEND "${ALLOT_BOARD_DIR}/")
    foreach(name toolchain flags board_sources memory qemu)
        set(${name} "${${name}}" PARENT_SCOPE)
    endforeach()
endfunction()

# Sets the caller's `language`: the standard and the warnings for `source`.
function(firmware_language source)
    set(language "")
    if(source MATCHES "\\.c$")
        set(language -std=c11 ${ALLOT_WARNINGS} -Werror)
    elseif(source MATCHES "\\.cpp$")
        set(language -std=c++17 ${ALLOT_WARNINGS} -Werror)
        list(FILTER language EXCLUDE REGEX "prototypes$")
    endif()
    set(language "${language}" PARENT_SCOPE)
endfunction()

# Adds an object to the caller's `objects` and `object_targets`. Firmware that compiles a source
# with the same options shares it.
function(firmware_compile toolchain source)
    firmware_language("${source}")
    cmake_path(GET source STEM stem)
    if(source MATCHES "\\.c$")
        list(REMOVE_ITEM ARGN -fno-exceptions)
    endif()
    string(MD5 hash "${source};${ARGN}")
    set(target object_${stem}_${hash})
    set(object "${ALLOT_FIRMWARE_DIR}/objects/${stem}-${hash}.o")
    if(NOT TARGET ${target})
        add_custom_command(OUTPUT "${object}"
            COMMAND ${toolchain}-gcc ${language} ${ARGN} -MD -MF "${object}.d"
                -c "${source}" -o "${object}"
            DEPENDS "${source}" DEPFILE "${object}.d"
            COMMENT "Cross-compiling ${stem}"
            VERBATIM)
        add_custom_target(${target} DEPENDS "${object}")
        add_dependencies(${target} allot_dist)
    endif()
    get_property(is_noted GLOBAL PROPERTY "firmware_noted_${source}" SET)
    if(NOT is_noted)
        set_property(GLOBAL PROPERTY "firmware_noted_${source}" ON)
        firmware_note_for_lint(${toolchain} "${source}" ${ARGN})
    endif()
    set(objects ${objects} "${object}" PARENT_SCOPE)
    set(object_targets ${object_targets} ${target} PARENT_SCOPE)
endfunction()

# allot_add_firmware(NAME BOARD m0|m4f|m33|r5f|rv32 SOURCES ...
#     [LIBC picolibc|newlib|newlib-nano] [OPTIONS ...] [LINK_OPTIONS ...] [LINKER_SCRIPT file]
#     [STATUS ...] [REAL_TIME] [NO_TEST])
#
# The target firmware_NAME, which builds ${ALLOT_FIRMWARE_DIR}/NAME.elf and NAME.map, and the test
# firmware.NAME, which runs it. board/board.h says what the firmware can do.
#
#   SOURCES        C, C++ or assembly. Allot is one of them: ${ALLOT_DIST_DIR}/allot.c, or an adapter.
#                  Each new set of OPTIONS compiles it again, so prefer ${ALLOT_LEAN_DIR}'s copy.
#   LIBC           picolibc by default, and the only one for rv32. newlib's _sbrk is libnosys's.
#   OPTIONS        For compiling SOURCES and for linking. They follow -O2, so -Os overrides it.
#   LINKER_SCRIPT  In place of board/board.ld. It needs the symbols that board/start.c uses.
#   STATUS         The exit statuses that pass; 0 by default.
#   REAL_TIME      Cores run in parallel. Otherwise time counts instructions, and runs repeat exactly.
function(allot_add_firmware name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "REAL_TIME;NO_TEST" "BOARD;LIBC;LINKER_SCRIPT"
        "SOURCES;OPTIONS;LINK_OPTIONS;STATUS")
    firmware_describe("${arg_BOARD}" "${arg_LIBC}")
    set(objects "")
    set(object_targets "")
    set(driver gcc)
    foreach(source IN LISTS board_sources)
        firmware_compile(${toolchain} "${source}" ${flags})
    endforeach()
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        firmware_compile(${toolchain} "${source}" ${flags} ${arg_OPTIONS})
        if(source MATCHES "\\.cpp$")
            set(driver g++)
        endif()
    endforeach()

    set(script "${ALLOT_BOARD_DIR}/board.ld")
    if(arg_LINKER_SCRIPT)
        cmake_path(ABSOLUTE_PATH arg_LINKER_SCRIPT OUTPUT_VARIABLE script)
    endif()
    set(symbols flash flash_bytes ram ram_bytes stack_bytes)
    foreach(symbol value IN ZIP_LISTS symbols memory)
        list(APPEND flags "-Wl,--defsym=board_${symbol}=${value}")
    endforeach()
    set(image "${ALLOT_FIRMWARE_DIR}/${name}")
    add_custom_command(OUTPUT "${image}.elf"
        COMMAND ${toolchain}-${driver} ${flags} ${arg_OPTIONS} -nostartfiles -T "${script}"
            -Wl,--gc-sections "-Wl,-Map=${image}.map" ${objects} ${arg_LINK_OPTIONS} -o "${image}.elf"
        DEPENDS ${objects} "${script}"
        COMMENT "Linking firmware ${name}"
        VERBATIM)
    add_custom_target(firmware_${name} ALL DEPENDS "${image}.elf")
    add_dependencies(firmware_${name} ${object_targets})
    if(arg_NO_TEST)
        return()
    endif()

    if(NOT arg_REAL_TIME)
        list(APPEND qemu -icount shift=5,sleep=off)
    endif()
    if(NOT DEFINED arg_STATUS)
        set(arg_STATUS 0)
    endif()
    list(JOIN arg_STATUS " " statuses)
    add_test(NAME firmware.${name}
        COMMAND "${ALLOT_BOARD_DIR}/run.sh" "${statuses}" 120 ${qemu} -kernel "${image}.elf")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/firmware_lint.cmake")
