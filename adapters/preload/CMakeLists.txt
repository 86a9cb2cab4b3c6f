# liballot-malloc.so and liballot-malloc.a: the thread-local allocator over a parent that speaks mmap.

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(engine chunks classes dispose pending realloc rings serve tenancy visit)
list(TRANSFORM engine REPLACE ".+" "${allot_SOURCE_DIR}/src/local/\\0.c")
set(internals arenas fault labels map parent reserve serve stash system threads)
list(TRANSFORM internals REPLACE ".+" "${here}/\\0.c")
file(GLOB heap CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/src/heap/*.c")

# Everything but the exported names, in two parts that are built differently. Tests use them too.
set(ALLOT_MALLOC_THREADS ${engine} ${internals} CACHE INTERNAL "")
set(ALLOT_MALLOC_HEAP ${heap} "${here}/segment.c" CACHE INTERNAL "")

add_library(allot_malloc_settings INTERFACE)
target_include_directories(allot_malloc_settings INTERFACE
    "${allot_SOURCE_DIR}/include" "${allot_SOURCE_DIR}/src" "${allot_SOURCE_DIR}")
target_compile_definitions(allot_malloc_settings INTERFACE
    _GNU_SOURCE ALLOT_CHECKS=1 ALLOT_SANITIZER=0 ALLOT_CACHE_LINE_BYTES=64)
# Without -fno-builtin, calloc may be compiled into a call to itself.
target_compile_options(allot_malloc_settings INTERFACE -O2 -falign-functions=64 -fPIC -fno-builtin-malloc
    -fno-builtin-calloc -fno-builtin-free -fno-plt -fvisibility=hidden -ftls-model=initial-exec)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(allot_malloc_settings INTERFACE -mprfchw)
endif()

# Arenas have locks of their own, so a segment's heap needs none.
add_library(allot_malloc_heap STATIC ${ALLOT_MALLOC_HEAP})
target_compile_definitions(allot_malloc_heap PRIVATE ALLOT_ALIGNMENT=64)

# One file, so that the slow paths are inlined into each other.
add_library(allot_malloc_objects OBJECT ${ALLOT_MALLOC_THREADS} malloc.c mallinfo.c)
set_target_properties(allot_malloc_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Each file by itself, for the analyser and clang-tidy.
add_library(preload_sources OBJECT EXCLUDE_FROM_ALL ${internals} malloc.c mallinfo.c)

add_library(allot_malloc SHARED operators.c $<TARGET_OBJECTS:allot_malloc_objects>)
target_compile_options(allot_malloc PRIVATE -fexceptions)
target_link_libraries(allot_malloc PRIVATE allot_malloc_heap)
target_link_options(allot_malloc PRIVATE -Wl,-z,now,-z,nodelete,-z,defs)
set_target_properties(allot_malloc PROPERTIES
    OUTPUT_NAME allot-malloc LIBRARY_OUTPUT_DIRECTORY "${allot_BINARY_DIR}")

foreach(target allot_malloc_heap allot_malloc_objects allot_malloc preload_sources)
    target_link_libraries(${target} PRIVATE allot_malloc_settings)
    allot_strict(${target})
endforeach()
foreach(target allot_malloc_objects allot_malloc preload_sources)
    target_compile_definitions(${target} PRIVATE "ALLOT_PORT_HEADER=\"adapters/preload/port.h\"")
endforeach()

# One object with only the malloc family visible: the linker takes all of that or none, and a program
# may link liballot.a, built its own way, as well.
set(ALLOT_MALLOC_ARCHIVE "${allot_BINARY_DIR}/liballot-malloc.a" CACHE INTERNAL "")
add_custom_command(OUTPUT "${ALLOT_MALLOC_ARCHIVE}"
    COMMAND "${CMAKE_C_COMPILER}" -r -nostdlib $<TARGET_OBJECTS:allot_malloc_objects>
        $<TARGET_FILE:allot_malloc_heap> -o allot-malloc.o
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden allot-malloc.o
    COMMAND "${CMAKE_AR}" rcs "${ALLOT_MALLOC_ARCHIVE}" allot-malloc.o
    DEPENDS allot_malloc_objects $<TARGET_OBJECTS:allot_malloc_objects> allot_malloc_heap
    COMMENT "Linking liballot-malloc.a"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(allot_malloc_static ALL DEPENDS "${ALLOT_MALLOC_ARCHIVE}")
