#include "exhaustive/heap_model.h"

#include <string.h>

#define HEADER_MIX 0xFFFEF9FFU

static uint32_t word_at(const heap_model *model, int32_t place)
{
    uint32_t word = 0;
    memcpy(&word, (const uint8_t *)model->heap + place, sizeof word);
    return word;
}

/// How the heap writes a place down: as an address, if that fits in a word.
static uint32_t link_to(const heap_model *model, uint32_t place)
{
    return place + (sizeof(uintptr_t) == 4 ? (uint32_t)(uintptr_t)model->heap : 0);
}

static uint32_t list_for(uint32_t bytes)
{
    if (bytes < 256) {
        return bytes / 8;
    }
    uint32_t list = 32;
    for (uint32_t from = 256;; list++) {
        const uint32_t power = 1U << (31 - __builtin_clz(from));
        from += from < 2048 ? power / 4 : power;
        if (bytes < from) {
            return list;
        }
    }
}

extent gap_before(const heap_model *model, uint32_t index)
{
    return (extent){index == 0 ? model->room.start : model->blocks[index - 1].end,
                    index == model->block_count ? model->room.end : model->blocks[index].start};
}

/// Each gap is one free block, since free neighbours merge at once.
static breach read_blocks(const heap_model *model, uint32_t *listable, uint64_t *lists)
{
    for (uint32_t i = 0; i <= model->block_count; i++) {
        const extent gap = gap_before(model, i);
        const uint32_t bytes = i == model->block_count ? 0 : bytes_in(model->blocks[i]);
        const uint32_t used_tag = bytes_in(gap) == 0 ? 1 : 3;
        REQUIRE(word_at(model, gap.end) == (bytes + used_tag) * HEADER_MIX + gap.end);
        if (bytes_in(gap) != 0) {
            const uint32_t free_tag = bytes_in(gap) == 8 ? 2 : 0;
            REQUIRE(word_at(model, gap.start) == link_to(model, gap.end) + free_tag);
            REQUIRE(word_at(model, gap.end - 4) == link_to(model, gap.start) + free_tag);
        }
        if (bytes_in(gap) > 8) {
            ++*listable;
            *lists |= UINT64_C(1) << (63 - list_for(bytes_in(gap)));
        }
    }
    return NULL;
}

static extent gap_linked_by(const heap_model *model, uint32_t link)
{
    for (uint32_t i = 0; i <= model->block_count; i++) {
        if (link_to(model, gap_before(model, i).end) == link) {
            return gap_before(model, i);
        }
    }
    return (extent){0, 0};
}

/// No hole can come twice, since it has only one link back.
static breach read_list(heap_model *model, uint32_t list)
{
    uint32_t previous = list;
    for (uint32_t link = word_at(model, (int32_t)list * 4); link != link_to(model, 0);) {
        const extent hole = gap_linked_by(model, link);
        REQUIRE(bytes_in(hole) > 8 && list_for(bytes_in(hole)) == list);
        REQUIRE(word_at(model, hole.end - 12) == previous);
        model->listed[model->listed_count++] = hole;
        previous = link;
        link = word_at(model, hole.end - 8);
    }
    return NULL;
}

breach read_heap(heap_model *model)
{
    uint32_t listable = 0;
    uint64_t lists = 0;
    UPHOLD(read_blocks(model, &listable, &lists));
    REQUIRE(((uint64_t)word_at(model, -4) << 32 | word_at(model, -8)) == lists);
    model->listed_count = 0;
    const uint32_t last_list = list_for(bytes_in(model->room));
    for (uint32_t list = 2; list <= last_list; list++) {
        UPHOLD(read_list(model, list));
    }
    REQUIRE(model->listed_count == listable);
    return NULL;
}

extent hole_for(const heap_model *model, uint32_t need)
{
    uint32_t least_list = list_for(need);
    for (uint32_t i = 0; i < model->listed_count; i++) {
        const extent hole = model->listed[i];
        if (list_for(bytes_in(hole)) >= least_list) {
            if (bytes_in(hole) >= need) {
                return hole;
            }
            least_list++;
        }
    }
    return (extent){0, 0};
}

breach add_block(heap_model *model, extent block)
{
    uint32_t index = 0;
    while (index < model->block_count && model->blocks[index].start < block.start) {
        index++;
    }
    const extent gap = gap_before(model, index);
    REQUIRE(gap.start <= block.start && block.end <= gap.end);
    REQUIRE(model->block_count < MAX_BLOCKS);
    memmove(&model->blocks[index + 1], &model->blocks[index],
            (model->block_count++ - index) * sizeof block);
    model->blocks[index] = block;
    return NULL;
}

void remove_block(heap_model *model, uint32_t index)
{
    memmove(&model->blocks[index], &model->blocks[index + 1],
            (--model->block_count - index) * sizeof(extent));
}
