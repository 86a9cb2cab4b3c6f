# The report's page, with its style and scripts, as an array in the tool.

set(scripts common.js charts.js map.js timeline.js profile.js replay.js compare.js inspect.js main.js)
add_custom_command(OUTPUT template.c
    COMMAND "${CMAKE_COMMAND}" "-DSCRIPTS=${scripts}" "-DOUT=${CMAKE_CURRENT_BINARY_DIR}/template.c"
        -P embed.cmake
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    DEPENDS embed.cmake page.html page.css ${scripts}
    VERBATIM)
add_library(allot_html_template STATIC template.c)
set_target_properties(allot_html_template PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
