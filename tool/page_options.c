#include "page_options.h"

#include "call_sites.h"
#include "output_file.h"

bool page_load_subject(const char *program, const page_options *page,
                       const subject_options *options, char *path, subject *loaded)
{
    if (!output_file_spares(program, page->html_path, path) ||
        !output_file_spares(program, page->html_path, options->plan_path) ||
        !output_file_spares(program, page->html_path, page->elf_path) ||
        !subject_load(program, options, &path, 1, loaded)) {
        return false;
    }
    if (!call_sites_name(page->elf_path, loaded->logs)) {
        subject_release(loaded);
        return false;
    }
    return true;
}
