/// --html and --elf, as replay and compare share them.
#ifndef ALLOT_TOOL_PAGE_OPTIONS_H
#define ALLOT_TOOL_PAGE_OPTIONS_H

#include "subject.h"

/// Each is NULL if it was not given.
typedef struct page_options {
    const char *html_path;
    const char *elf_path;
} page_options;

/// As subject_load, for one trace. Refuses a page that would replace an input, and names the sites.
bool page_load_subject(const char *program, const page_options *page,
                       const subject_options *options, char *path, subject *loaded);

#endif
