# Each part is PART.c, with its images in PART.cmake, and is declared in guards_bench.h.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB traces CONFIGURE_DEPENDS "${allot_SOURCE_DIR}/traces/*.trace")
allot_add_benchmark(guards SOURCES ${sources} ARGUMENTS ${traces})

file(GLOB parts CONFIGURE_DEPENDS *.cmake)
foreach(part IN LISTS parts)
    include("${part}")
endforeach()
