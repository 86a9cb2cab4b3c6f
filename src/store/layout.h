/// How a store lies in its buffer:
///
///     state | a table for each class | for each class: roots, buckets, records, nodes | undo space
///
/// A class's records and tree nodes are two pools, numbered through the buffer and then through
/// each extent added later. There are nodes enough for the emptiest legal trees, so only records
/// run out.
///
/// A transaction is undone from what it leaves behind:
/// - An insert takes a slot from the free list, whose links it leaves intact, or a fresh one. The
///   slots between the list's old and new heads, and the old and new `fresh`, are thus its inserts.
/// - A delete leaves the record as it is, on the `dead` list until the commit.
/// - Only what overwrites an older record, an update or the reuse of a dead slot, saves an image.
#ifndef ALLOT_STORE_LAYOUT_H
#define ALLOT_STORE_LAYOUT_H

#include "base/bits.h"
#include "base/lock.h"
#include "base/record.h"

#include <allot/store.h>

#define STORE_MAGIC STAMP_MAGIC('S', 'T', 'O', 'R')
#define STORE_VERSION 1U

// A function that a short path does well to leave out of line. Optimising for size, there is no
// short path. Keys are then formed otherwise too, so all of the store's files must be built alike.
#if ALLOT_FOR_SIZE
#define STORE_DETOUR ALLOT_STEP
#else
#define STORE_DETOUR ALLOT_APART
#endif

#define STORE_NONE UINT32_MAX   ///< No slot, or no node.
#define STORE_DEAD 0x80000000U  ///< In `serial.high`.
#define STORE_SAVED 0x80000000U ///< In a `link` that is not STORE_NONE.
#define STORE_LAST_TICKET 0x7FFFFFFEU

/// The data follows, and then two links for each hash table.
typedef struct store_record {
    wide_value serial; ///< Never repeats in a class. On the `spare` list, `low` is the link.
    /// The next on the free or `dead` list. Once an image is saved: STORE_SAVED, and the ticket
    /// of a cursor that has passed the record.
    uint32_t link;
} store_record;

typedef struct store_image {
    uint32_t class_number;
    uint32_t slot;
    store_record record;
} store_image;

enum {
    STORE_FANOUT = 32,
    STORE_HALF = STORE_FANOUT / 2,
    STORE_MAX_HEIGHT = 8,
};

typedef struct store_entry {
    uint32_t prefix; ///< Of the least key beneath. UINT32_MAX in an unused entry.
    uint32_t target; ///< A slot in a leaf, otherwise a node.
} store_entry;

typedef struct store_node {
    uint32_t count;
    uint32_t least_slot; ///< That of the least key beneath.
    uint32_t beside[2];  ///< By allot_direction. The first also links free nodes.
    store_entry entries[STORE_FANOUT];
} store_node;

typedef union store_root {
    struct {
        uint32_t node;
        uint32_t height; ///< 0 if the root is a leaf.
    } tree;
    struct {
        uint32_t buckets; ///< In words from the class's first root.
        uint32_t links;   ///< In words from the start of a record.
    } hash;
} store_root;

typedef struct store_extent {
    struct store_extent *next;
    void *borrowed; ///< The block to give back to a parent, or NULL.
    uint8_t *records;
    store_node *nodes;
    uint32_t slot_count;
    uint32_t node_count;
} store_extent;

/// The part of a table that a rollback restores.
typedef struct store_supply {
    uint32_t count;
    uint32_t free;
    uint32_t fresh; ///< Slots from here on have never been used.
} store_supply;

typedef struct allot_table {
    store_extent first;
    const allot_class *type;
    store_root *roots;
    uint32_t record_bytes;
    uint32_t capacity;
    store_supply now;
    store_supply committed;
    uint32_t dead;  ///< Deleted in this transaction, and needed for a rollback.
    uint32_t spare; ///< Deleted in this transaction, and not needed.
    uint32_t free_node;
    uint32_t fresh_node;
    uint32_t bucket_lines; ///< Of 16 buckets, in each hash table.
    uint32_t trees;        ///< A bit for each index that is one.
    uint32_t last_leaf;    ///< The last of a tree, if the latest search to insert ended there.
    uint8_t last_index;    ///< That tree's.
    bool has_limits;       ///< Whether some field can be given a value that it must refuse.
} allot_table;

struct allot_store {
    allocator_stamp stamp;
    uint64_t next_serial;
    uint64_t first_new_serial; ///< `next_serial` when the writer began.
    uint64_t transactions;
    uint64_t version; ///< Counts the changes to trees, for cursors.
    const allot_schema *schema;
    allot_mutexes *mutexes;
    uint8_t *undo;
    void *borrowed;
    uint32_t image_bytes;
    uint32_t max_changes;
    uint32_t changes;
    uint32_t tickets; ///< The cursors that the writer has opened on trees.
    allot_lock lock;
    /// With mutexes, a bit for each that a reader may hold. Otherwise the readers' number.
    uint32_t readers;
    uint32_t next_seat;
    bool has_writer;
    bool is_claimed;
    allot_table tables[];
};

_Static_assert(sizeof(struct allot_store) == ALLOT_STORE_STATE_BYTES, "the header's size");
_Static_assert(sizeof(allot_table) == ALLOT_STORE_TABLE_BYTES, "the header's size");
_Static_assert(sizeof(store_extent) == ALLOT_STORE_EXTENT_BYTES, "the header's size");
_Static_assert(sizeof(store_node) == ALLOT_STORE_NODE_BYTES, "the header's size");

/// Forgets every object of the class, with no way back.
void allot_store_empty_table(allot_table *table);

ALLOT_INLINE store_record *store_record_in(const allot_table *table, const store_extent *extent,
                                           uint32_t place)
{
    return (void *)&extent->records[(size_t)place * table->record_bytes];
}

ALLOT_STEP store_record *store_record_at(const allot_table *table, uint32_t slot)
{
    const store_extent *extent = &table->first;
    for (; ALLOT_UNLIKELY(slot >= extent->slot_count); extent = extent->next) {
        slot -= extent->slot_count;
    }
    return store_record_in(table, extent, slot);
}

ALLOT_STEP store_node *store_node_at(const allot_table *table, uint32_t number)
{
    const store_extent *extent = &table->first;
    for (; ALLOT_UNLIKELY(number >= extent->node_count); extent = extent->next) {
        number -= extent->node_count;
    }
    return &extent->nodes[number];
}

/// Whether the class is likely to outgrow a cache.
ALLOT_INLINE bool store_is_large(const allot_table *table)
{
    return ALLOT_PREFETCHES && table->now.fresh > 8192U;
}

ALLOT_INLINE uint8_t *store_data_of(store_record *record)
{
    return (uint8_t *)(record + 1);
}

ALLOT_INLINE uint64_t store_serial_of(const store_record *record)
{
    return (uint64_t)record->serial.high << 32 | record->serial.low;
}

ALLOT_INLINE bool store_is_live(const store_record *record)
{
    return (record->serial.high & STORE_DEAD) == 0;
}

ALLOT_INLINE bool store_is_saved(const store_record *record)
{
    return record->link + 1U >= STORE_SAVED;
}

ALLOT_INLINE store_image *store_image_at(const allot_store *store, uint32_t change)
{
    return (void *)&store->undo[(size_t)change * store->image_bytes];
}

ALLOT_INLINE bool store_is_tree(const allot_index *index)
{
    return index->form != ALLOT_INDEX_TABLE;
}

ALLOT_INLINE void store_name_object(const allot_table *table, uint32_t slot,
                                    const store_record *record, allot_handle *object)
{
    if (object == NULL) {
        return;
    }
    if (sizeof(void *) == sizeof(uint64_t)) {
        write_pair(object, store_serial_of(record), (uintptr_t)table);
    } else {
        object->serial = store_serial_of(record);
        object->table = table;
    }
    object->slot = slot;
}

#endif
