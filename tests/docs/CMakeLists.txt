# The code and the links in README.md and docs/*.md, taken from the pages themselves.
add_test(NAME docs.every_block_compiles
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile_blocks.sh" $<TARGET_FILE:allot_tool> "${ALLOT_DIST_DIR}")

# The page that the remaining argument spells must be refused with `message`.
function(test_wrong_page name message text)
    set(page "${CMAKE_CURRENT_BINARY_DIR}/${name}.md")
    file(WRITE "${page}" "${text}")
    add_test(NAME docs.refuses_${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compile_blocks.sh"
        $<TARGET_FILE:allot_tool> "${ALLOT_DIST_DIR}" "${page}")
    set_tests_properties(docs.refuses_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${message}.*FAILED")
endfunction()

test_wrong_page(a_wrong_call "md:2:[0-9]+: error: too few" "```c\nallot_heap_alloc(heap);\n```\n")
test_wrong_page(a_wrong_schema "error" "```c schema\nclass A { int7 x; };\n```\n")
test_wrong_page(an_unknown_language "md:1: unknown" "```C\nf();\n```\n")
test_wrong_page(unmarked_code "md:2: this looks like C" "```\nf();\n```\n")

set(check_links awk -f "${CMAKE_CURRENT_SOURCE_DIR}/check_links.awk")
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${allot_SOURCE_DIR}"
    "${allot_SOURCE_DIR}/*.md" "${allot_SOURCE_DIR}/docs/*.md")
add_test(NAME docs.every_link_leads_somewhere COMMAND ${check_links} ${pages}
    WORKING_DIRECTORY "${allot_SOURCE_DIR}")

file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/links.md" "# A `b`: c\n[1](#a-b-c) [2](#d)\n[3](links.md) [4](e.md)\n")
add_test(NAME docs.refuses_a_broken_link COMMAND ${check_links} links.md)
set_tests_properties(docs.refuses_a_broken_link PROPERTIES PASS_REGULAR_EXPRESSION
    "^links.md:2: there is no links.md#d\nlinks.md:3: there is no e.md\n$")
