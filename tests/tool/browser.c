#include "browser.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *read_whole(const char *path)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char *text = NULL;
    size_t capacity = 0;
    assert_true(getdelim(&text, &capacity, '\0', file) > 0);
    fclose(file);
    return text;
}

json_t *data_of_page(const char *path)
{
    static const char opening[] = "type=\"application/json\">";
    char *page = read_whole(path);
    assert_contains(page, opening);
    json_t *data =
        json_loads(strstr(page, opening) + strlen(opening), JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(data);
    free(page);
    return data;
}

char *browse(const char *const *names, size_t count)
{
    // Beside the pages, so that it can name them without a path.
    char *harness = read_whole(SOURCE_DIR "/tests/tool/browse.html");
    write_file("browse.html", harness, strlen(harness));
    free(harness);

    char directory[1024];
    assert_non_null(getcwd(directory, sizeof directory));
    char url[2048];
    int length = snprintf(url, sizeof url, "file://%s/browse.html?", directory);
    for (size_t i = 0; i < count; i++) {
        length += snprintf(url + length, sizeof url - (size_t)length, "page=%s&", names[i]);
    }
    // Chromium will not start as root with its sandbox.
    const char *sandbox = geteuid() == 0 ? "--no-sandbox" : NULL;
    const outcome result = RUN("/usr/bin/env", "chromium", url, "--dump-dom", "--headless",
                               "--disable-gpu", "--user-data-dir=profile", "--incognito",
                               "--allow-file-access-from-files", "--no-first-run", "--disable-quic",
                               "--disable-background-networking", "--disable-component-update",
                               "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", sandbox);
    if (result.status != 0) {
        fail_msg("chromium failed:\n%s", result.err);
    }
    return read_whole("out.txt");
}

char *seen_on(const char *seen, const char *name)
{
    char heading[64];
    snprintf(heading, sizeof heading, "PAGE %s\n", name);
    assert_contains(seen, heading);
    const char *start = strstr(seen, heading);
    assert_contains(start, "\nDONE\n");
    char *part = strndup(start, (size_t)(strstr(start, "\nDONE\n") + 1 - start));
    if (strstr(part, "FAULT") != NULL) {
        fail_msg("%s: %s", name, strstr(part, "FAULT"));
    }
    return part;
}
