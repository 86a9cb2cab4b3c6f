#include "adapters/record/modules.h"

#include "base/record.h"
#include "trace/chunk.h"

#include <link.h>
#include <string.h>
#include <unistd.h>

enum {
    ADDRESS_WORDS = 2,
};

typedef struct module_chunk {
    uint32_t header[CHUNK_BODY];
    uint32_t head;
    wide_value load_address;
    char path[(CHUNK_MAX_BODY_WORDS - 1 - ADDRESS_WORDS) * 4];
} module_chunk;

// By the debugger's list, since dl_iterate_phdr takes a lock that a fork may have left held.
void modules_describe(allot_recorder_write *write, void *context)
{
    for (const struct link_map *module = _r_debug.r_map; module != NULL; module = module->l_next) {
        module_chunk chunk = {.load_address = widen(module->l_addr)};
        if (module->l_prev != NULL ||
            readlink("/proc/self/exe", chunk.path, sizeof chunk.path - 1) < 0) {
            strncpy(chunk.path, module->l_name, sizeof chunk.path - 1);
        }
        const uint32_t words = ADDRESS_WORDS + (uint32_t)strlen(chunk.path) / 4U + 1U;
        chunk.head = fact_head(FACT_MODULE, words);
        chunk.header[CHUNK_SHAPE] = chunk_shape(CHUNK_OF_FACTS, 1 + words);
        chunk_seal((allot_word *)&chunk);
        (void)write(context, &chunk, chunk_bytes((allot_word *)&chunk));
    }
}
