#include "store/hash.h"
#include "store/memory.h"
#include "store/tree.h"

ALLOT_FUNCTION void allot_store_empty_table(allot_table *table)
{
    table->now = (store_supply){.free = STORE_NONE};
    table->committed = table->now;
    table->dead = STORE_NONE;
    table->spare = STORE_NONE;
    table->free_node = STORE_NONE;
    table->fresh_node = 0;
    store_forget_last_leaf(table);
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        store_root *const root = &table->roots[i];
        if (store_is_tree(&table->type->indexes[i])) {
            root->tree.node = allot_store_new_node(table);
            root->tree.height = 0;
            continue;
        }
        ALLOT_MEMSET(store_buckets(table, root), 0xFF, (size_t)table->bucket_lines * 64U);
    }
}

/// Lays a class out from `start`, as ALLOT_STORE_CLASS_BYTES counts it. Returns where it ends.
ALLOT_APART uint8_t *store_open_table(allot_table *table, const allot_class *type, uint32_t count,
                                      uint8_t *start)
{
    *table = (allot_table){
        .first.slot_count = count,
        .type = type,
        .roots = (void *)start,
        .capacity = count,
        .bucket_lines = ALLOT_STORE_BUCKET_LINES(count),
    };
    store_root next = {
        .hash = {2U * type->index_count, ALLOT_STORE_IMAGE_BYTES(type->data_bytes) / 4U}};
    for (uint32_t i = 0; i < type->index_count; i++) {
        if (store_is_tree(&type->indexes[i])) {
            table->trees |= 1U << i;
            table->first.node_count += ALLOT_STORE_FIRST_NODES(count);
        } else {
            table->roots[i] = next;
            next.hash.buckets += table->bucket_lines * 16U;
            next.hash.links += 2U;
        }
    }
    table->record_bytes = next.hash.links * 4U;
    table->first.records = start + (size_t)next.hash.buckets * 4U;
    table->first.nodes = (void *)store_record_in(table, &table->first, count);
    for (uint32_t i = 0; !ALLOT_FOR_SIZE && i < type->field_count; i++) {
        table->has_limits = table->has_limits || type->fields[i].kind >= ALLOT_FIELD_ENUM;
    }
    allot_store_empty_table(table);
    return (uint8_t *)(table->first.nodes + table->first.node_count);
}

ALLOT_FUNCTION allot_store *allot_store_init(const allot_store_plan *plan, void *memory,
                                             size_t bytes)
{
    allot_store *const store = store_align(memory, &bytes);
    if (memory == NULL || plan->bytes > bytes) {
        return NULL;
    }
    const allot_schema *const schema = plan->schema;
    *store = (allot_store){
        .stamp = stamp_for(store, STORE_MAGIC, STORE_VERSION),
        .next_serial = 1,
        .first_new_serial = 1,
        .schema = schema,
        .image_bytes = (uint32_t)ALLOT_STORE_UNDO_BYTES(1, schema->largest_data_bytes),
        .max_changes = plan->changes,
    };
    uint8_t *end = (uint8_t *)&store->tables[schema->class_count];
    for (uint32_t i = 0; i < schema->class_count; i++) {
        end = store_open_table(&store->tables[i], &schema->classes[i], plan->counts[i], end);
    }
    store->undo = end;
    return store;
}
