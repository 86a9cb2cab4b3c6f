# `cmake --install`, and the .deb. Installed files find each other by relative paths, so the tree
# may be moved. The target allot_installed builds all that is installed.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(dist_destination "${CMAKE_INSTALL_DATADIR}/allot")
set(cmake_destination "${CMAKE_INSTALL_DATADIR}/cmake/allot")

add_custom_target(allot_installed ALL)
add_dependencies(allot_installed allot allot_dist)

install(TARGETS allot)
install(DIRECTORY include/allot TYPE INCLUDE)
install(DIRECTORY "${ALLOT_DIST_DIR}/" TYPE INCLUDE FILES_MATCHING REGEX "\\.h(pp)?$")
install(DIRECTORY "${ALLOT_DIST_DIR}/" DESTINATION "${dist_destination}")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright) # Where Debian looks.

set(has_malloc 0)
if(ALLOT_BUILD_MALLOC)
    set(has_malloc 1)
    add_dependencies(allot_installed allot_malloc allot_malloc_static)
    install(TARGETS allot_malloc)
    install(FILES "${ALLOT_MALLOC_ARCHIVE}" TYPE LIB)
    install(FILES adapters/preload/allot_malloc.h TYPE INCLUDE)
endif()

if(ALLOT_BUILD_TOOL)
    add_dependencies(allot_installed allot_tool)
    install(TARGETS allot_tool)
    cmake_path(APPEND CMAKE_INSTALL_BINDIR ../lib/allot OUTPUT_VARIABLE record_destination)
    cmake_path(NORMAL_PATH record_destination)
    install(TARGETS allot_record DESTINATION "${record_destination}")
    install(FILES tool/gdb/allot.py DESTINATION "${dist_destination}" RENAME allot-gdb.py)
endif()

if(ALLOT_BUILD_TOOL AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT allot.1
        COMMAND "${allot_SOURCE_DIR}/scripts/man_page.sh" $<TARGET_FILE:allot_tool> allot.1
        DEPENDS allot_tool scripts/man_page.sh
        VERBATIM)
    target_sources(allot_installed PRIVATE allot.1)
    install(FILES "${allot_BINARY_DIR}/allot.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

# find_package
configure_package_config_file(cmake/allot-config.cmake.in package/allot-config.cmake
    INSTALL_DESTINATION "${cmake_destination}"
    PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR dist_destination
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/allot-config-version.cmake
    COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES "${allot_BINARY_DIR}/package/allot-config.cmake"
    "${allot_BINARY_DIR}/package/allot-config-version.cmake" cmake/package.cmake cmake/schema.cmake
    DESTINATION "${cmake_destination}")

# pkg-config
set(pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pkgconfig_to_include "${pkgconfig}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH pkgconfig_to_dist "${pkgconfig}" "${CMAKE_INSTALL_FULL_DATADIR}/allot")
list(TRANSFORM switches REPLACE ".+" "'-D\\0'" OUTPUT_VARIABLE switch_flags)
list(JOIN switch_flags " " switch_flags)
configure_file(cmake/allot.pc.in package/allot.pc @ONLY)
install(FILES "${allot_BINARY_DIR}/package/allot.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# CPack
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Allot project" CACHE STRING "The maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "A constant-time, checked heap and other allocators for firmware, and the
allot command, which shows how a heap behaves on a 32-bit target.")
set(CPACK_PRE_BUILD_SCRIPTS "${allot_SOURCE_DIR}/cmake/finish_deb.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, gdb-multiarch")
include(CPack)
