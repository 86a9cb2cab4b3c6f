#include "store/hash.h"
#include "store/memory.h"
#include "store/tree.h"

ALLOT_FUNCTION store_record *allot_store_far_record(const allot_table *table, uint32_t slot)
{
    const store_extent *extent = &table->first;
    for (; slot >= extent->slot_count; extent = extent->next) {
        slot -= extent->slot_count;
    }
    return store_record_in(table, extent, slot);
}

ALLOT_FUNCTION store_node *allot_store_far_node(const allot_table *table, uint32_t number)
{
    const store_extent *extent = &table->first;
    for (; number >= extent->node_count; extent = extent->next) {
        number -= extent->node_count;
    }
    return &extent->nodes[number];
}

ALLOT_FUNCTION void allot_store_empty_table(allot_table *table)
{
    table->now = (store_supply){.free = STORE_NONE};
    table->committed = table->now;
    table->dead = STORE_NONE;
    table->spare = STORE_NONE;
    table->free_node = STORE_NONE;
    table->fresh_node = 0;
    for (uint32_t i = 0; i < table->type->index_count; i++) {
        store_root *const root = &table->roots[i];
        if (store_is_tree(&table->type->indexes[i])) {
            root->tree.node = allot_store_new_node(table);
            root->tree.height = 0;
            continue;
        }
        for (uint32_t bucket = 0; bucket < table->bucket_lines * 16U; bucket++) {
            store_buckets(table, root)[bucket] = STORE_NONE;
        }
    }
}

/// Works out the shape of a class with room for `count`. Returns the bytes of its roots and
/// buckets.
ALLOT_APART size_t store_shape(allot_table *table, const allot_class *type, uint32_t count)
{
    *table = (allot_table){
        .first.slot_count = count,
        .type = type,
        .record_bytes = ALLOT_STORE_IMAGE_BYTES(type->data_bytes),
        .capacity = count,
        .bucket_lines = ALLOT_STORE_BUCKET_LINES(count),
    };
    size_t bytes = type->index_count * sizeof(store_root);
    for (uint32_t i = 0; i < type->index_count; i++) {
        const allot_index *const index = &type->indexes[i];
        const allot_field *const field = &type->fields[index->fields[0]];
        if (index->key_words == 1 && field->kind == ALLOT_FIELD_UNSIGNED && field->bytes == 4) {
            table->word_indexes |= 1U << i;
        }
        if (store_is_tree(index)) {
            table->trees |= 1U << i;
            table->first.node_count += ALLOT_STORE_FIRST_NODES(count);
        } else {
            table->record_bytes += 8U;
            bytes = store_add_up(bytes, table->bucket_lines, 64);
        }
    }
    return bytes;
}

ALLOT_INLINE uint32_t store_image_bytes(const allot_schema *schema)
{
    return (uint32_t)ALLOT_STORE_UNDO_BYTES(1, schema->largest_data_bytes);
}

ALLOT_FUNCTION size_t allot_store_bytes(const allot_schema *schema, const uint32_t *counts,
                                        uint32_t changes)
{
    size_t total = store_add_up(sizeof(allot_store), changes, store_image_bytes(schema));
    for (uint32_t i = 0; i < schema->class_count; i++) {
        allot_table table;
        total = store_add_up(total, 1, store_shape(&table, &schema->classes[i], counts[i]));
        total = store_add_up(total, 1, sizeof table);
        total = store_add_up(total, counts[i], table.record_bytes);
        total = store_add_up(total, table.first.node_count, sizeof(store_node));
    }
    return total;
}

/// Lays a class out from `start`, and returns where it ends.
ALLOT_STEP uint8_t *store_open_table(allot_table *table, const allot_class *type, uint32_t count,
                                     uint8_t *start)
{
    const size_t index_bytes = store_shape(table, type, count);
    table->roots = (void *)start;
    table->first.records = start + index_bytes;
    table->first.nodes = (void *)store_record_in(table, &table->first, count);
    store_root next = {
        .hash = {2U * type->index_count, ALLOT_STORE_IMAGE_BYTES(type->data_bytes) / 4U}};
    for (uint32_t i = 0; i < type->index_count; i++) {
        if (!store_is_tree(&type->indexes[i])) {
            table->roots[i] = next;
            next.hash.buckets += table->bucket_lines * 16U;
            next.hash.links += 2U;
        }
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        table->has_limits |= type->fields[i].kind >= ALLOT_FIELD_ENUM ? 1U : 0U;
    }
    allot_store_empty_table(table);
    return (uint8_t *)(table->first.nodes + table->first.node_count);
}

ALLOT_FUNCTION allot_store *allot_store_init(const allot_schema *schema, void *memory, size_t bytes,
                                             const uint32_t *counts, uint32_t changes)
{
    allot_store *const store = store_align(memory, &bytes);
    if (memory == NULL || allot_store_bytes(schema, counts, changes) > bytes) {
        return NULL;
    }
    *store = (allot_store){
        .stamp = stamp_for(store, STORE_MAGIC, STORE_VERSION),
        .next_serial = 1,
        .first_new_serial = 1,
        .schema = schema,
        .image_bytes = store_image_bytes(schema),
        .max_changes = changes,
    };
    uint8_t *end = (uint8_t *)&store->tables[schema->class_count];
    for (uint32_t i = 0; i < schema->class_count; i++) {
        end = store_open_table(&store->tables[i], &schema->classes[i], counts[i], end);
    }
    store->undo = end;
    return store;
}
