#include "html/groups.h"

#include "report/json.h"

#include <stdlib.h>

enum {
    TOP_COUNT = 12, ///< For each measure.
};

typedef struct html_sum {
    uint64_t blocks;
    uint64_t bytes;
} html_sum;

typedef struct html_group {
    uint64_t key;
    html_sum sums[HTML_MEASURES];
    uint32_t first_leak_line;
    uint32_t last_leak_line;
} html_group;

static html_group *group_of(html_groups *groups, uint64_t key)
{
    id_entry *entry = memory_required(id_map_find(&groups->indices, key));
    if (!entry->live) {
        id_map_insert(&groups->indices, entry, key);
        entry->index = (uint32_t)groups->count;
        APPEND(groups->each, groups->count, (html_group){.key = key});
    }
    return &groups->each[entry->index];
}

static void add(html_groups *groups, uint64_t key, html_measure measure, html_member block)
{
    html_group *group = group_of(groups, key);
    html_sum *sum = &group->sums[measure];
    if (measure == HTML_LEAKED && (sum->blocks == 0 || block.line < group->first_leak_line)) {
        group->first_leak_line = block.line;
    }
    if (measure == HTML_LEAKED && block.line > group->last_leak_line) {
        group->last_leak_line = block.line;
    }
    sum->blocks++;
    sum->bytes += block.bytes;
}

void html_groupings_add(html_groupings *groupings, html_measure measure, html_member block)
{
    add(&groupings->sizes, block.bytes, measure, block);
    add(&groupings->sites, block.site, measure, block);
    add(&groupings->owners, block.owner, measure, block);
}

/// Requests rank by their number, and the others by their bytes. 0 for a group that has none.
static uint64_t weight_of(const html_group *group, html_measure measure)
{
    const html_sum sum = group->sums[measure];
    return measure == HTML_REQUESTS || sum.blocks == 0 ? sum.blocks : sum.bytes + 1;
}

static json_t *describe(const html_group *group, html_measure measure, html_sites *sites)
{
    return json_pack(
        "{s:o, s:I, s:I, s:I, s:I}", "key",
        sites == NULL ? json_integer((json_int_t)group->key) : html_site_index(sites, group->key),
        "blocks", (json_int_t)group->sums[measure].blocks, "bytes",
        (json_int_t)group->sums[measure].bytes, "first_line", (json_int_t)group->first_leak_line,
        "last_line", (json_int_t)group->last_leak_line);
}

static json_t *ranking(const html_groups *groups, html_measure measure, html_sites *sites)
{
    const html_group *top[TOP_COUNT + 1] = {NULL};
    size_t count = 0;
    html_sum total = {0};
    for (size_t i = 0; i < groups->count; i++) {
        const html_group *group = &groups->each[i];
        const uint64_t weight = weight_of(group, measure);
        if (weight == 0) {
            continue;
        }
        total.blocks += group->sums[measure].blocks;
        total.bytes += group->sums[measure].bytes;
        size_t place = count < TOP_COUNT ? count : TOP_COUNT;
        for (; place > 0 && weight_of(top[place - 1], measure) < weight; place--) {
            top[place] = top[place - 1];
        }
        top[place] = group;
        count++;
    }

    json_t *list = json_pack("{s:I, s:I, s:I, s:[]}", "groups", (json_int_t)count, "blocks",
                             (json_int_t)total.blocks, "bytes", (json_int_t)total.bytes, "top");
    for (size_t i = 0; i < TOP_COUNT && top[i] != NULL; i++) {
        append(list, "top", describe(top[i], measure, sites));
    }
    return list;
}

/// Keys are sites if `sites` is not NULL.
static json_t *finish(html_groups *groups, html_sites *sites)
{
    json_t *all =
        json_pack("{s:o, s:o, s:o}", "requests", ranking(groups, HTML_REQUESTS, sites), "live",
                  ranking(groups, HTML_LIVE, sites), "leaked", ranking(groups, HTML_LEAKED, sites));
    free(groups->each);
    id_map_release(&groups->indices);
    return all;
}

void html_groupings_finish(html_groupings *groupings, json_t *object, html_sites *sites)
{
    set(object, "sizes", finish(&groupings->sizes, NULL));
    set(object, "sites", finish(&groupings->sites, sites));
    set(object, "owners", finish(&groupings->owners, NULL));
}
