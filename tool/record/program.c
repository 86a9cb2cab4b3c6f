#include "record/program.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIBRARY_NAME "liballot-record.so"

/// 0, or why `path` cannot be run.
static int check_runnable(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, X_OK) != 0) {
        return errno;
    }
    return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

static int search(const char *name, record_path *path)
{
    if (strchr(name, '/') != NULL) {
        snprintf(path->text, sizeof path->text, "%s", name);
        return check_runnable(name);
    }
    const char *rest = getenv("PATH");
    for (rest = rest != NULL ? rest : "/bin:/usr/bin";; rest++) {
        const int length = (int)strcspn(rest, ":");
        snprintf(path->text, sizeof path->text, "%.*s/%s", length != 0 ? length : 1,
                 length != 0 ? rest : ".", name);
        if (check_runnable(path->text) == 0) {
            return 0;
        }
        rest += length;
        if (*rest == '\0') {
            return ENOENT;
        }
    }
}

typedef struct elf_facts {
    bool is_elf;
    bool has_loader;
    GElf_Ehdr header;
} elf_facts;

static elf_facts read_elf_facts(const char *path)
{
    elf_facts facts = {0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return facts;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    facts.is_elf = gelf_getehdr(elf, &facts.header) != NULL;
    GElf_Phdr segment;
    for (int i = 0; facts.is_elf && gelf_getphdr(elf, i, &segment) != NULL; i++) {
        facts.has_loader = facts.has_loader || segment.p_type == PT_INTERP;
    }
    elf_end(elf);
    close(file);
    return facts;
}

/// NULL if there is none that shows before it runs.
static const char *obstacle_in(const char *path)
{
    const elf_facts program = read_elf_facts(path);
    const elf_facts own = read_elf_facts("/proc/self/exe");
    struct stat status;
    if (!program.is_elf || stat(path, &status) != 0) {
        return NULL;
    }
    if (program.header.e_machine != own.header.e_machine ||
        program.header.e_ident[EI_CLASS] != own.header.e_ident[EI_CLASS]) {
        return "it is built for another architecture than allot is; for firmware, see "
               "docs/recorder.md";
    }
    if (!program.has_loader) {
        return "it is statically linked, so no library can be preloaded; link it dynamically";
    }
    if (((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid())) {
        return "it is setuid or setgid, so no library can be preloaded; record a copy of it";
    }
    return NULL;
}

bool record_find_program(const char *command, const char *name, record_path *path)
{
    const int error = search(name, path);
    if (error != 0) {
        fprintf(stderr, "%s: cannot run %s: %s\n", command, name,
                strchr(name, '/') == NULL ? "it is not in PATH" : strerror(error));
        return false;
    }
    const char *obstacle = obstacle_in(path->text);
    if (obstacle != NULL) {
        fprintf(stderr, "%s: cannot record %s: %s\n", command, name, obstacle);
    }
    return obstacle == NULL;
}

bool record_find_library(const char *command, record_path *path)
{
    static const char *const places[] = {"/" LIBRARY_NAME, "/../lib/allot/" LIBRARY_NAME};
    char own[sizeof path->text - 64] = "";
    const char *directory =
        readlink("/proc/self/exe", own, sizeof own - 1) < 0 ? "." : dirname(own);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        snprintf(path->text, sizeof path->text, "%s%s", directory, places[i]);
        if (access(path->text, R_OK) != 0) {
            continue;
        }
        // The loader splits the list at these, and expands a dollar.
        if (strpbrk(path->text, " :$") != NULL) {
            const int file = open(path->text, O_RDONLY | O_CLOEXEC);
            snprintf(path->text, sizeof path->text, "/proc/%d/fd/%d", (int)getpid(), file);
        }
        return true;
    }
    fprintf(stderr, "%s: " LIBRARY_NAME " is neither in %s nor in ../lib/allot from there\n",
            command, directory);
    return false;
}
