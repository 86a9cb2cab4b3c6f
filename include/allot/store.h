/// The object store: typed records, indexes and transactions in a fixed buffer.
///
/// `allot schema` generates the typed calls. This header has what all stores share and, from
/// "For generated code" on, what those calls are made of. docs/store.md is the manual.
///
/// Each call that takes a transaction may also return NO_TXN, LATE or WRONG_STORE, and one that
/// writes READ_ONLY. A call that fails changes nothing, except that LATE ends the transaction.
#ifndef ALLOT_STORE_H
#define ALLOT_STORE_H

#include <allot/allocator.h>
#include <allot/config.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if ALLOT_PLAIN_C
#include <string.h>
#define ALLOT_STORE_COPY memcpy
#else
#define ALLOT_STORE_COPY __builtin_memcpy
#endif

// The condition for a step that is taken without a call.
#ifdef __OPTIMIZE_SIZE__
#define ALLOT_STORE_QUICK(condition) (0 && (condition))
#elif ALLOT_PLAIN_C
#define ALLOT_STORE_QUICK(condition) (condition)
#else
#define ALLOT_STORE_QUICK(condition) __builtin_expect(condition, 1)
#endif

ALLOT_BEGIN_DECLARATIONS

typedef enum allot_store_status {
    ALLOT_STORE_OK,
    ALLOT_STORE_NOT_FOUND,    ///< No object has the key, or the walk has ended.
    ALLOT_STORE_FULL,         ///< The class holds as many objects as it has room for.
    ALLOT_STORE_TXN_FULL,     ///< The transaction has used up the store's `changes`.
    ALLOT_STORE_DUPLICATE,    ///< A unique index has the key already.
    ALLOT_STORE_STALE,        ///< The handle, reference or cursor leads to nothing here.
    ALLOT_STORE_BAD_VALUE,    ///< Too long, no value of its enum, or otherwise unusable.
    ALLOT_STORE_NO_TXN,       ///< The transaction is not open.
    ALLOT_STORE_READ_ONLY,    ///< A write in a transaction that began with ALLOT_TXN_READ.
    ALLOT_STORE_WRONG_STORE,  ///< The transaction's store has another schema.
    ALLOT_STORE_BUSY,         ///< Another transaction is in the way, and waiting is impossible.
    ALLOT_STORE_LATE,         ///< The deadline has passed, and the transaction is rolled back.
    ALLOT_STORE_NOT_EMPTY,    ///< A snapshot loads only into an empty store.
    ALLOT_STORE_WRITE_FAILED, ///< The snapshot's write function failed.
    ALLOT_STORE_DAMAGED,      ///< The snapshot is damaged, cut short or unreadable.
    ALLOT_STORE_NEWER_FORMAT, ///< The snapshot needs a later release of Allot.
    ALLOT_STORE_WOULD_LOSE,   ///< The snapshot has data that this schema has no place for.
} allot_store_status;

typedef struct allot_store allot_store;
typedef struct allot_schema allot_schema;

// ---- Transactions

typedef enum allot_txn_mode {
    ALLOT_TXN_READ,
    ALLOT_TXN_WRITE,
} allot_txn_mode;

/// A transaction is late once more than `ticks` have passed since the call that began it. The
/// clock may wrap, at 2 to the 32nd.
typedef struct allot_deadline {
    uint32_t (*clock)(void);
    uint32_t ticks;
} allot_deadline;

/// Belongs to the thread that began it. Its members are private, and a copy is not open.
typedef struct allot_txn {
    const struct allot_txn *self;  ///< While open.
    const struct allot_txn *quick; ///< While open with no deadline.
    allot_store *store;
    allot_deadline deadline;
    uint64_t number;
    uint32_t began_at;
    uint8_t mutex;
    bool writes;
    bool was_late;
} allot_txn;

/// Opens `txn`, beside any readers or as the one writer. `deadline` may be NULL. `txn` must not
/// be open already, and a thread may have one transaction open on a store.
///
/// A store that has been given mutexes waits. Any other returns BUSY, and after refusing a writer
/// it refuses new readers too, until a writer has begun or allot_store_withdraw is called.
///
/// Time: constant, plus the wait.
allot_store_status allot_txn_begin(allot_txn *txn, allot_store *store, allot_txn_mode mode,
                                   const allot_deadline *deadline);

/// Ends `txn` and keeps its changes. It needs no memory: an open transaction fails only if LATE.
///
/// Time: linear in the classes, and in the objects updated and deleted.
allot_store_status allot_txn_commit(allot_txn *txn);

/// Ends `txn` and undoes its changes. It cannot fail. Does nothing if `txn` is not open.
///
/// Time: at most a delete and an insert for each change, and linear in the classes.
void allot_txn_rollback(allot_txn *txn);

/// For a writer that was told BUSY and will not try again: lets readers in.
void allot_store_withdraw(allot_store *store);

// A wait is in milliseconds, or a kernel's ticks.
#define ALLOT_WAIT_NEVER 0U
#define ALLOT_WAIT_LONGEST 32768U ///< Of those that end.
#define ALLOT_WAIT_FOREVER UINT32_MAX

#define ALLOT_STORE_MAX_READERS 32U

/// A system's mutexes, numbered from 0 to `readers`, which should inherit priority.
/// allot_store_posix.h and allot_store_freertos.h provide them.
typedef struct allot_mutexes {
    /// Returns OK once taken, LATE if the wait ended first, or BUSY if the caller holds it.
    allot_store_status (*take)(struct allot_mutexes *self, uint32_t number, uint32_t wait);
    void (*give)(struct allot_mutexes *self, uint32_t number);
    uint32_t readers; ///< How many may read at once, from 1 to ALLOT_STORE_MAX_READERS.
} allot_mutexes;

/// Makes transactions wait for each other on `mutexes`, which must outlive the store. Call it
/// before the first transaction. Returns false if `readers` is out of range.
bool allot_store_share(allot_store *store, allot_mutexes *mutexes);

// ---- The whole store

typedef struct allot_store_space {
    uint32_t objects;
    uint32_t room;    ///< Exactly how many more objects of the class fit.
    uint32_t changes; ///< How many more changes the transaction may make.
} allot_store_space;

/// Deletes every object. Like any delete, it works when the store is full and can be rolled back.
///
/// Time: a delete for each object.
allot_store_status allot_store_delete_all(allot_txn *txn);

/// Moves the undo space to `memory`, so that transactions may make more changes: NAME_UNDO_BYTES
/// gives the size. Memory from an earlier such call is the caller's again. BAD_VALUE unless it
/// holds more than the present space. A rollback leaves it in place.
///
/// Time: linear in the transaction's changes.
allot_store_status allot_store_move_undo(allot_txn *txn, void *memory, size_t bytes);

/// Verifies the counts, the free lists, and each index against each object. OK or DAMAGED.
///
/// Time: a lookup for each object and index.
allot_store_status allot_store_check(allot_txn *txn);

/// Gives `parent` back what NAME_create and CLASS_grow took, all from it. No transaction may be
/// open, and the store may not be used afterwards. NULL is ignored.
void allot_store_release(allot_store *store, allot_allocator parent);

// ---- Snapshots: see docs/snapshot-format.md

#define ALLOT_SNAPSHOT_BLOCK_BYTES 128U
#define ALLOT_SNAPSHOT_NAME_BYTES 128U

/// Each moves the next ALLOT_SNAPSHOT_BLOCK_BYTES, and returns whether it could move them all.
typedef bool allot_snapshot_writer(void *context, const uint8_t *block);
typedef bool allot_snapshot_reader(void *context, uint8_t *block);

typedef struct allot_snapshot_info {
    uint64_t sequence; ///< As given to allot_store_save.
    /// After WOULD_LOSE, FULL or DUPLICATE: the "Class" or "Class.field" at fault. Otherwise "".
    char name[ALLOT_SNAPSHOT_NAME_BYTES];
} allot_snapshot_info;

/// Writes all that `txn` sees. `sequence` is the caller's, to tell the newer of two snapshots by.
/// The deadline is checked before each block.
///
/// Time: linear in the fields of the most objects that each class has held.
allot_store_status allot_store_save(allot_txn *txn, uint64_t sequence, allot_snapshot_writer *write,
                                    void *context);

/// Loads a snapshot, as inserts of `txn`. So that it can destroy nothing, it returns NOT_EMPTY
/// unless the store is empty and was so when `txn` began. After any other failure the store is
/// still empty. `info` may be NULL. The deadline is checked at each block and object.
///
/// Time: an insert for each object, plus the clearing of the hash tables.
allot_store_status allot_store_load(allot_txn *txn, allot_snapshot_reader *read, void *context,
                                    allot_snapshot_info *info);

/// Reads a snapshot through, without a store: OK, DAMAGED or NEWER_FORMAT. `info` may be NULL.
allot_store_status allot_snapshot_check(allot_snapshot_reader *read, void *context,
                                        allot_snapshot_info *info);

typedef enum allot_direction {
    ALLOT_ASCENDING,
    ALLOT_DESCENDING,
} allot_direction;

// ---- For generated code

#define ALLOT_STORE_MAX_BYTES ((size_t)1 << 30) ///< Of one buffer.
#define ALLOT_STORE_MAX_ADDITIONS 15U           ///< Of memory, to one class.
#define ALLOT_STORE_MAX_OBJECTS 0x10000000U     ///< Of one class.
#define ALLOT_STORE_MAX_INDEXES 16U             ///< Of one class.
#define ALLOT_STORE_MAX_KEY_WORDS 32U

// `tables` counts a class's unique hash indexes, and `trees` its others. Sizes are for memory that
// is aligned to 8.
#define ALLOT_STORE_STATE_BYTES (80U + 4U * sizeof(void *))
#define ALLOT_STORE_EXTENT_BYTES (8U + 4U * sizeof(void *))
#define ALLOT_STORE_TABLE_BYTES (ALLOT_STORE_EXTENT_BYTES + 64U + 2U * sizeof(void *))
#define ALLOT_STORE_NODE_BYTES 272U
#define ALLOT_STORE_IMAGE_BYTES(data_bytes) (12U + ((data_bytes) + 3U) / 4U * 4U)
#define ALLOT_STORE_RECORD_BYTES(data_bytes, tables)                                               \
    (ALLOT_STORE_IMAGE_BYTES(data_bytes) + (size_t)8U * (tables))
#define ALLOT_STORE_FIRST_NODES(count) ((count) / 15U * ((count) > 32U) + 1U)
#define ALLOT_STORE_ADDED_NODES(count) ((count) / 15U + 3U)
#define ALLOT_STORE_BUCKET_LINES(count) (((count) >> ((count) < 4096U ? 4U : 3U)) + 1U)
#define ALLOT_STORE_CLASS_BYTES(count, data_bytes, tables, trees)                                  \
    (ALLOT_STORE_TABLE_BYTES + (uint64_t)(count)*ALLOT_STORE_RECORD_BYTES(data_bytes, tables) +    \
     (tables) * (8U + 64U * ALLOT_STORE_BUCKET_LINES((uint64_t)(count))) +                         \
     (trees) *                                                                                     \
         (8U + (uint64_t)ALLOT_STORE_NODE_BYTES * ALLOT_STORE_FIRST_NODES((uint32_t)(count))))
#define ALLOT_STORE_ADDED_BYTES(count, data_bytes, tables, trees)                                  \
    (ALLOT_STORE_EXTENT_BYTES + (uint64_t)(count)*ALLOT_STORE_RECORD_BYTES(data_bytes, tables) +   \
     (trees) * (ALLOT_STORE_NODE_BYTES * ALLOT_STORE_ADDED_NODES((uint64_t)(count))))
#define ALLOT_STORE_UNDO_BYTES(changes, largest_data_bytes)                                        \
    ((uint64_t)(changes) * (8U + ALLOT_STORE_IMAGE_BYTES(largest_data_bytes)))

/// Names one object for good. All zero is no object. Its members are private.
typedef struct allot_handle {
    uint64_t serial;
    const struct allot_table *table;
    size_t slot;
} allot_handle;

ALLOT_HEADER_INLINE bool allot_handle_equals(const allot_handle *a, const allot_handle *b)
{
    return a->serial == b->serial && a->table == b->table && a->slot == b->slot;
}

/// Snapshots hold these numbers.
typedef enum allot_field_kind {
    ALLOT_FIELD_UNSIGNED = 1,
    ALLOT_FIELD_SIGNED = 2,
    ALLOT_FIELD_FLOAT = 3,
    ALLOT_FIELD_DOUBLE = 4,
    ALLOT_FIELD_BOOL = 5,
    ALLOT_FIELD_ENUM = 6,
    ALLOT_FIELD_STRING = 7,
    ALLOT_FIELD_BYTES = 8, ///< A uint16_t length, then the bytes.
    ALLOT_FIELD_REFERENCE = 9,
} allot_field_kind;

typedef struct allot_enumerator {
    const char *name;
    uint32_t value;
} allot_enumerator;

/// A value or an array of values. A struct is described by its members.
typedef struct allot_field {
    const char *name;
    uint8_t kind;
    uint16_t offset;
    uint16_t bytes; ///< Of one value.
    uint16_t count;
    /// The most bytes in a string, the number of enumerators, or the class referred to.
    uint16_t limit;
    const allot_enumerator *enumerators;
} allot_field;

typedef enum allot_index_form {
    ALLOT_INDEX_TABLE,       ///< A unique hash.
    ALLOT_INDEX_HASHED_TREE, ///< Any other hash.
    ALLOT_INDEX_ORDERED_TREE,
} allot_index_form;

typedef struct allot_index {
    const uint16_t *fields;
    uint16_t offset;      ///< Of the first field.
    uint8_t number_bytes; ///< If the key is one integer, enum or bool. Otherwise 0.
    bool is_signed;
    uint8_t field_count;
    uint8_t key_words;
    uint8_t form;
    bool is_unique;
} allot_index;

typedef struct allot_class {
    const char *name;
    const allot_schema *schema;
    const void *defaults;
    const allot_field *fields;
    const allot_index *indexes;
    uint16_t data_bytes;
    uint16_t field_count;
    uint8_t index_count;
    uint8_t number;
} allot_class;

struct allot_schema {
    const allot_class *classes;
    const char *const *dropped; ///< Each "Class" or "Class.field", then NULL.
    uint16_t largest_data_bytes;
    uint8_t class_count;
};

/// Its members are private. Beside it lie twice the words of its class's longest key.
typedef struct allot_cursor {
    uint64_t txn_number;
    uint64_t version;
    uint64_t first_unseen_serial;
    const allot_store *store;
    struct allot_table *table;
    const uint32_t *next; ///< From here to `stop`, `stride` apart, lie slots that are in range.
    const uint32_t *stop;
    ptrdiff_t stride;
    const uint8_t *records;
    uint32_t record_bytes;
    uint32_t near_slots; ///< Those that lie in `records`.
    uint32_t bound_prefix;
    uint32_t at;
    uint32_t step;
    uint32_t leaf;
    uint32_t tie;
    uint32_t ticket;
    uint32_t changes_seen;
    uint32_t most_left;
    uint8_t index;
    uint8_t fetched; ///< Leaves whose records have been asked for.
    bool ends_here;
} allot_cursor;

/// A pointer to the value of each of an index's fields.
typedef const void *const *allot_key;

#define allot_store_init ALLOT_LINK_NAME(allot_store_init)

typedef struct allot_store_plan {
    uint64_t bytes; ///< NAME_BYTES of the rest.
    const allot_schema *schema;
    const uint32_t *counts; ///< The capacity of each class.
    uint32_t changes;
} allot_store_plan;

/// Returns NULL if `memory`, which may be unaligned and dirty, is NULL or too small, or if the
/// store would exceed ALLOT_STORE_MAX_BYTES.
allot_store *allot_store_init(const allot_store_plan *plan, void *memory, size_t bytes);
allot_store *allot_store_create(const allot_store_plan *plan, allot_allocator parent);
allot_store_status allot_store_add_memory(allot_txn *txn, const allot_class *type, void *memory,
                                          size_t bytes);
allot_store_status allot_store_grow(allot_txn *txn, const allot_class *type, allot_allocator parent,
                                    uint32_t count);
allot_store_status allot_store_measure(allot_txn *txn, const allot_class *type,
                                       allot_store_space *space);

/// `data` may be NULL for the defaults, and `created` may be NULL.
allot_store_status allot_store_insert(allot_txn *txn, const allot_class *type, const void *data,
                                      allot_handle *created);
allot_store_status allot_store_delete(allot_txn *txn, const allot_class *type,
                                      const allot_handle *object);

/// These move `bytes` at `offset` in the object's data, which are whole fields.
allot_store_status allot_store_read(allot_txn *txn, const allot_class *type,
                                    const allot_handle *object, size_t offset, size_t bytes,
                                    void *value);
allot_store_status allot_store_write(allot_txn *txn, const allot_class *type,
                                     const allot_handle *object, size_t offset, size_t bytes,
                                     const void *value);

/// As allot_store_write, but reads `text` no further than its end.
allot_store_status allot_store_write_string(allot_txn *txn, const allot_class *type,
                                            const allot_handle *object, size_t offset, size_t bytes,
                                            const char *text);

/// `found` may be NULL.
allot_store_status allot_store_find(allot_txn *txn, const allot_class *type, uint32_t index,
                                    allot_key key, allot_handle *found);

/// Starts a walk from `low` to `high`, both included. Either may be NULL for no bound.
allot_store_status allot_cursor_open(allot_txn *txn, const allot_class *type, uint32_t index,
                                     allot_key low, allot_key high, allot_direction direction,
                                     allot_cursor *cursor, uint32_t *keys);
allot_store_status allot_cursor_open_all(allot_txn *txn, const allot_class *type,
                                         allot_cursor *cursor);

/// The general case of allot_cursor_next. Sets `*record` to the next object's, and `*slot`.
allot_store_status allot_cursor_advance(allot_txn *txn, allot_cursor *cursor, uint32_t *keys,
                                        const uint32_t **record, uint32_t *slot);

/// `object` and `data` may be NULL.
ALLOT_HEADER_INLINE allot_store_status allot_cursor_next(allot_txn *txn, allot_cursor *cursor,
                                                         uint32_t *keys, allot_handle *object,
                                                         void *data, size_t data_bytes)
{
    const uint32_t *record = NULL;
    uint32_t slot = 0;
    if (ALLOT_STORE_QUICK(cursor->next != cursor->stop && txn != NULL && txn->quick == txn &&
                          cursor->store == txn->store && cursor->txn_number == txn->number &&
                          *cursor->next < cursor->near_slots)) {
        slot = *cursor->next;
        cursor->next += cursor->stride;
        record =
            (const uint32_t *)(const void *)&cursor->records[(size_t)slot * cursor->record_bytes];
    } else {
        const uint32_t *far_record = NULL;
        uint32_t far_slot = 0;
        const allot_store_status status =
            allot_cursor_advance(txn, cursor, keys, &far_record, &far_slot);
        if (status != ALLOT_STORE_OK) {
            return status;
        }
        record = far_record;
        slot = far_slot;
    }
    if (object != NULL) {
        object->serial = (uint64_t)record[1] << 32 | record[0];
        object->table = cursor->table;
        object->slot = slot;
    }
    if (data != NULL) {
        ALLOT_STORE_COPY(data, &record[3], data_bytes);
    }
    return ALLOT_STORE_OK;
}

ALLOT_END_DECLARATIONS

#endif
