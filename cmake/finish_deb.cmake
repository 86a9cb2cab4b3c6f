# CPack runs this on the files of the .deb before it packs them.
file(GLOB_RECURSE man_pages "${CPACK_TEMPORARY_DIRECTORY}/*.1")
foreach(page IN LISTS man_pages)
    execute_process(COMMAND gzip -9n "${page}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# Directories would otherwise keep the packager's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
