/// Pages that the tool has written: their data, and what they show in headless Chromium.
#ifndef ALLOT_TESTS_TOOL_BROWSER_H
#define ALLOT_TESTS_TOOL_BROWSER_H

#include "support.h"

/// The whole file, for the caller to free.
char *read_whole(const char *path);

/// The JSON that the page at `path` holds.
json_t *data_of_page(const char *path);

/// Opens all the pages, which are in the working directory, in one run of the browser. Returns what
/// browse.html saw, with `<`, `>` and `&` as entities, for the caller to free.
char *browse(const char *const *names, size_t count);

/// The part of that about one page, for the caller to free. Fails the test if the page had a fault.
char *seen_on(const char *seen, const char *name);

#endif
