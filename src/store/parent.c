/// A store in memory from an arena, a pool or any other allocator. A parent with guards notes the
/// store's caller, and its quotas and injected failures apply.
#include "guard/ward.h"
#include "store/memory.h"
#include "store/txn.h"

ALLOT_FUNCTION allot_store *allot_store_create(const allot_store_plan *plan, allot_allocator parent)
{
    const size_t bytes = plan->bytes > ALLOT_STORE_MAX_BYTES ? SIZE_MAX : (size_t)plan->bytes;
    void *const block = allot_realloc_at(parent, NULL, 0, STORE_ALIGNMENT, bytes, GUARD_CALLER);
    allot_store *const store = allot_store_init(plan, block, bytes);
    if (store != NULL) {
        store->borrowed = block;
    }
    return store;
}

ALLOT_FUNCTION allot_store_status allot_store_grow(allot_txn *txn, const allot_class *type,
                                                   allot_allocator parent, uint32_t count)
{
    const allot_store_status status = store_admit(txn, type, ALLOT_TXN_WRITE);
    if (status != ALLOT_STORE_OK) {
        return status;
    }
    // Nothing may fail once the block is taken: an arena would not have it back.
    allot_table *const table = store_table_of(txn, type);
    store_extent *const last = allot_store_open_end(table, count, NULL);
    if (last == NULL) {
        return ALLOT_STORE_BAD_VALUE;
    }
    store_extent *const extent = allot_realloc_at(
        parent, NULL, 0, STORE_ALIGNMENT, allot_store_added_bytes(table, count), GUARD_CALLER);
    if (extent == NULL) {
        return ALLOT_STORE_FULL;
    }
    allot_store_extend(table, last, extent, count);
    extent->borrowed = extent;
    return ALLOT_STORE_OK;
}

ALLOT_FUNCTION void allot_store_release(allot_store *store, allot_allocator parent)
{
    if (store == NULL) {
        return;
    }
    for (uint32_t i = 0; i < store->schema->class_count; i++) {
        for (const store_extent *extent = store->tables[i].first.next; extent != NULL;) {
            void *const block = extent->borrowed;
            extent = extent->next;
            allot_free_at(parent, block, GUARD_CALLER);
        }
    }
    store->stamp.magic = 0;
    allot_free_at(parent, store->borrowed, GUARD_CALLER);
}
