enable_language(CXX)

if("host" IN_LIST ALLOT_TEST_VARIANTS)
    set(library allot_host)
else()
    set(library allot)
endif()
set(warnings ${ALLOT_WARNINGS})
list(FILTER warnings EXCLUDE REGEX "prototypes$")
add_executable(test_cxx test_resource.cpp)
set_target_properties(test_cxx PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_compile_options(test_cxx PRIVATE ${warnings} $<$<BOOL:${ALLOT_WERROR}>:-Werror>)
target_include_directories(test_cxx PRIVATE "${allot_SOURCE_DIR}")
target_link_libraries(test_cxx PRIVATE ${library} PkgConfig::CMOCKA)
add_test(NAME cxx.resource COMMAND test_cxx)

set(adapters "${ALLOT_LEAN_DIR}/allot_libc.c" "${ALLOT_DIST_DIR}/allot_new.cpp")
set(sources test_new.cpp ../libc/fixture.c)

# newlib-nano's C++ library cannot unwind.
foreach(board m0 m4f r5f)
    allot_add_firmware(cxx.${board}.exceptions BOARD ${board} LIBC newlib
        SOURCES ${sources} ${adapters})
    allot_add_firmware(cxx.${board}.no_exceptions BOARD ${board} LIBC newlib-nano
        SOURCES ${sources} ${adapters} OPTIONS -fno-exceptions)
endforeach()
allot_add_firmware(cxx.lto BOARD m4f LIBC newlib SOURCES ${sources} ${adapters} OPTIONS -flto)

# The C++ library's own operators reach Allot too, through malloc.
allot_add_firmware(cxx.stock_operators BOARD m4f LIBC newlib
    SOURCES ${sources} "${ALLOT_LEAN_DIR}/allot_libc.c")

foreach(request new resource)
    allot_add_firmware(cxx.abort.${request} BOARD m4f LIBC newlib-nano
        SOURCES test_abort.cpp ${adapters} OPTIONS -fno-exceptions
        LINK_OPTIONS -Wl,--defsym=request=request_from_${request})
endforeach()

allot_lint_as_firmware(BOARD m4f LIBC newlib SOURCES "${allot_SOURCE_DIR}/adapters/cxx/new.cpp")
