#include "adapters/preload/reserve.h"

#include "adapters/preload/arenas.h"
#include "adapters/preload/labels.h"
#include "adapters/preload/map.h"

#include <errno.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_RESERVE_BYTES = 1 << 20,
};

allot_reserve reserve_status;

static _Noreturn void refuse(const char *text, const char *why)
{
    // Only up to a line's end, so that the message stays one line.
    const size_t length = strcspn(text, "\r\n");
    system_say("ALLOT_RESERVE=%.*s %s", (int)(length < 60U ? length : 60U), text, why);
    _exit(SYSTEM_CANNOT_START);
}

static const char *past_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/// The size in `text`, which stops at UINT64_MAX. It cannot use the locale, which may not be ready.
static uint64_t parse_size(const char *text)
{
    static const char units[] = "KkMmGgTt";
    const char *at = past_blanks(text);
    const size_t digits = strspn(at, "0123456789");
    uint64_t bytes = 0;
    for (const char *const end = at + digits; at != end; at++) {
        bytes = bytes < UINT64_MAX / 10U ? bytes * 10U + (uint64_t)(*at - '0') : UINT64_MAX;
    }
    at = past_blanks(at);
    const char *const unit = *at != '\0' ? strchr(units, *at) : NULL;
    if (unit != NULL) {
        const unsigned shift = 10U * (unsigned)((unit - units) / 2 + 1);
        bytes = bytes <= UINT64_MAX >> shift ? bytes << shift : UINT64_MAX;
        at += at[1] == 'i' ? 2 : 1;
    }
    if (digits == 0 || *past_blanks(at + (*at == 'B' || *at == 'b' ? 1 : 0)) != '\0') {
        refuse(text, "is not a size: give a whole number and K, M or G, as in 512M");
    }
    return bytes;
}

/// What could be touched without waking the out-of-memory killer; UINT64_MAX if that is not known.
static uint64_t available_bytes(void)
{
    static const char key[] = "MemAvailable:";
    char text[256] = {0};
    const int file = open("/proc/meminfo", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return UINT64_MAX;
    }
    (void)!read(file, text, sizeof text - 1U);
    close(file);
    char *const line = strstr(text, key);
    if (line == NULL) {
        return UINT64_MAX;
    }
    line[strcspn(line, "\n")] = '\0';
    return parse_size(line + sizeof key - 1U);
}

static void lock(uintptr_t address, size_t bytes)
{
    if (mlock(pointer_to(address), bytes) != 0 && reserve_status.lock_error == 0) {
        reserve_status.lock_error = errno;
    }
}

/// Brings in and locks the page of a word that may be written later, unless it is `*settled`.
static void settle_word(shared_word *word, uintptr_t *settled)
{
    if (((uintptr_t)word ^ *settled) >= system_page_bytes()) {
        (void)shared_add(NULL, word, 0);
        lock((uintptr_t)word, sizeof *word);
        *settled = (uintptr_t)word;
    }
}

/// Brings in a segment, and the parts of the tables that are about it. A call that came before the
/// environment could be read may have made one, and be using it.
static void settle_segment(uintptr_t address, size_t bytes)
{
    lock(address, bytes);
    uintptr_t settled[4] = {0};
    for (const uintptr_t end = address + bytes; address != end; address += LABEL_PAGE_BYTES) {
        (void)shared_add(NULL, pointer_to(address), 0);
        settle_word(&map_leaves[(uint64_t)address >> 32], &settled[0]);
        settle_word(map_entry_for(address) - 1, &settled[1]);
        settle_word(map_entry_for(address), &settled[2]);
        settle_word(&label_for(address)->key, &settled[3]);
    }
}

/// Whether a page holds nothing but a table of which the reserve needs only part.
static bool is_within_a_table(uintptr_t page)
{
    return page - (uintptr_t)labels <= sizeof labels - system_page_bytes() ||
           (MAP_LEAVES > 1 &&
            page - (uintptr_t)map_leaves <= sizeof map_leaves - system_page_bytes());
}

static bool holds(const struct dl_phdr_info *object, const void *pointer)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *const part = &object->dlpi_phdr[i];
        if (part->p_type == PT_LOAD &&
            (uintptr_t)pointer - object->dlpi_addr - part->p_vaddr < part->p_memsz) {
            return true;
        }
    }
    return false;
}

/// Brings in the code and data of this library and of libc, which every call may run.
static int settle_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    (void)context;
    if (!holds(object, &reserve_status) && !holds(object, gnu_get_libc_version())) {
        return 0;
    }
    const size_t page_bytes = system_page_bytes();
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *const part = &object->dlpi_phdr[i];
        if (part->p_type != PT_LOAD || (part->p_flags & PF_R) == 0) {
            continue;
        }
        const uintptr_t start = object->dlpi_addr + part->p_vaddr;
        for (uintptr_t page = start - start % page_bytes; page < start + part->p_memsz;
             page += page_bytes) {
            if (is_within_a_table(page)) {
                continue;
            }
            // Some of a writable part has been made read-only.
            if ((part->p_flags & PF_W) == 0 ||
                !system_advise(page, page_bytes, MADV_POPULATE_WRITE)) {
                (void)*(const volatile uint8_t *)pointer_to(page);
            }
            lock(page, page_bytes);
        }
    }
    return 0;
}

void reserve_start(void)
{
    const char *const text = secure_getenv("ALLOT_RESERVE");
    if (text == NULL || *past_blanks(text) == '\0') {
        return;
    }
    const int saved_errno = errno;
    const uint64_t asked = parse_size(text);
    if (asked < LEAST_RESERVE_BYTES) {
        refuse(text, "is too small: the least is 1M");
    }
    if (asked > SIZE_MAX / 2U || asked > available_bytes()) {
        refuse(text, "is more memory than is available");
    }
    const size_t bytes = (size_t)asked + padding_to((size_t)asked, SEGMENT_TRACT_BYTES);
    uint8_t *const memory = system_map_aligned(bytes);
    if (memory == NULL || !map_cover(memory, bytes)) {
        refuse(text, "cannot be mapped: see ulimit -v, ulimit -d and vm.overcommit_memory");
    }
    (void)system_advise((uintptr_t)memory, bytes, MADV_HUGEPAGE);
    if (bytes >= LABELLED_BYTES / 4) {
        const size_t lead = padding_to((uintptr_t)labels, SYSTEM_HUGE_PAGE_BYTES);
        (void)system_advise((uintptr_t)labels + lead, sizeof labels - SYSTEM_HUGE_PAGE_BYTES,
                            MADV_HUGEPAGE);
    }
    arenas_use_reserve(memory, bytes);
    arenas_show_segments(settle_segment);
    (void)dl_iterate_phdr(settle_object, NULL);
    reserve_status.bytes = (size_t)asked;
    system_become_real_time();
    errno = saved_errno;
}
