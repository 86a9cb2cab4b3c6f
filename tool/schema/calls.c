/// The generated calls of a class. Each passes its class's description to the library.
#include "schema/emitter.h"

#include <ctype.h>
#include <string.h>

#define CALL "static inline allot_store_status "
#define CLASS "&$S_classes[$N]"

static const char object_calls[] =
    "// ---- $C\n\n"
    "extern const $C_data `$C_defaults`;\n\n"
    "/// The handle of no object, with which every reference starts.\n"
    "static inline $C `$C_null`(void)\n"
    "{\n    const $C none = {{0, NULL, 0}};\n    return none;\n}\n\n"
    "static inline bool `$C_equals`($C a, $C b)\n"
    "{\n    return allot_handle_equals(&a.handle, &b.handle);\n}\n\n"
    "/// Inserts an object. data may be NULL for the defaults, and created may be NULL.\n" //
    CALL "`$C_new`(allot_txn *txn, const $C_data *data, $C *created)\n"
    "{\n    return allot_store_insert(txn, " CLASS
    ", data, created ? &created->handle : NULL);\n}\n\n" //
    CALL "`$C_delete`(allot_txn *txn, $C object)\n"
    "{\n    return allot_store_delete(txn, " CLASS ", &object.handle);\n}\n\n"
    "/// OK if the object exists, and otherwise STALE.\n" //
    CALL "`$C_check`(allot_txn *txn, $C object)\n"
    "{\n    return allot_store_read(txn, " CLASS ", &object.handle, 0, 0, NULL);\n}\n\n" //
    CALL "`$C_read`(allot_txn *txn, $C object, $C_data *data)\n"
    "{\n    return allot_store_read(txn, " CLASS ", &object.handle, 0, sizeof *data, data);\n}\n\n"
    "/// Sets every field at once.\n" //
    CALL "`$C_write`(allot_txn *txn, $C object, const $C_data *data)\n"
    "{\n    return allot_store_write(txn, " CLASS
    ", &object.handle, 0, sizeof *data, data);\n}\n\n";

static const char space_calls[] = CALL
    "`$C_space`(allot_txn *txn, allot_store_space *space)\n"
    "{\n    return allot_store_measure(txn, " CLASS ", space);\n}\n\n"
    "/// The exact memory, aligned to 8, that gives room for count more objects.\n"
    "#define `$U_$V_BYTES`(count) ALLOT_STORE_ADDED_BYTES(count, $K)\n\n"
    "/// Adds room for as many objects as the memory holds. A rollback leaves it in place.\n" //
    CALL "`$C_add_memory`(allot_txn *txn, void *memory, size_t bytes)\n"
    "{\n    return allot_store_add_memory(txn, " CLASS ", memory, bytes);\n}\n\n"
    "/// The same with a block from an allocator. FULL if it has none.\n" //
    CALL "`$C_grow`(allot_txn *txn, allot_allocator parent, uint32_t count)\n"
    "{\n    return allot_store_grow(txn, " CLASS ", parent, count);\n}\n\n";

static const char cursor_calls[] =
    "/// Lasts until its transaction ends, and needs no closing.\n"
    "typedef struct $C_cursor {\n    allot_cursor base;\n    uint32_t keys[$V];\n"
    "} `$C_cursor`;\n\n"
    "/// Starts a walk of every object, in no promised order.\n" //
    CALL "`$C_all`(allot_txn *txn, $C_cursor *cursor)\n"
    "{\n    return allot_cursor_open_all(txn, " CLASS ", &cursor->base);\n}\n\n"
    "/// Gives the walk's next object, or NOT_FOUND. object and data may be NULL.\n" //
    CALL "`$C_next`(allot_txn *txn, $C_cursor *cursor, $C *object, $C_data *data)\n"
    "{\n    return allot_cursor_next(txn, &cursor->base, cursor->keys, "
    "object ? &object->handle : NULL, data, sizeof *data);\n}\n\n";

static const char find_call[] = CALL "`$C_find_$I`(allot_txn *txn, $P$C *found)\n"
                                     "{\n    const void *const key[] = {$A};\n"
                                     "    return allot_store_find(txn, " CLASS
                                     ", $J, key, found ? &found->handle : NULL);\n}\n\n";

static const char match_call[] =
    "/// Starts a walk of the objects that have this key.\n" //
    CALL "`$C_match_$I`(allot_txn *txn, $P$C_cursor *cursor)\n"
    "{\n    const void *const key[] = {$A};\n"
    "    return allot_cursor_open(txn, " CLASS
    ", $J, key, key, ALLOT_ASCENDING, &cursor->base, cursor->keys);\n}\n\n";

static const char ordered_calls[] =
    "/// Starts a walk of every object, in order.\n" //
    CALL "`$C_walk_$I`(allot_txn *txn, allot_direction direction, $C_cursor *cursor)\n"
    "{\n    return allot_cursor_open(txn, " CLASS
    ", $J, NULL, NULL, direction, &cursor->base, cursor->keys);\n}\n\n"
    "/// The same from this key on.\n" //
    CALL "`$C_seek_$I`(allot_txn *txn, $Pallot_direction direction, $C_cursor *cursor)\n"
    "{\n    const void *const key[] = {$A};\n"
    "    return allot_cursor_open(txn, " CLASS ", $J, direction == ALLOT_ASCENDING ? key : NULL, "
    "direction == ALLOT_ASCENDING ? NULL : key, direction, &cursor->base, cursor->keys);\n}\n\n"
    "/// The same between two keys, both included. The lower comes first, in either direction.\n" //
    CALL "`$C_range_$I`(allot_txn *txn, $L$Rallot_direction direction, $C_cursor *cursor)\n"
    "{\n    const void *const low[] = {$M};\n    const void *const high[] = {$Q};\n"
    "    return allot_cursor_open(txn, " CLASS
    ", $J, low, high, direction, &cursor->base, cursor->keys);\n}\n\n";

static void emit_accessors(emitter *self, const schema_member *member)
{
    const bool is_text = !member->is_struct && member->kind == ALLOT_FIELD_STRING;
    self->origin = member->origin.start;
    emitter_choose_member(self, member);
    emitter_set(self, 'F', "%s", member->name);
    if (member->count != 0) {
        emitter_add(self, 'Z', " * %u", member->count);
    }
    emit(self, is_text || member->count != 0
                   ? CALL "`$C_get_$F`(allot_txn *txn, $C object, $T value$D)\n"
                   : CALL "`$C_get_$F`(allot_txn *txn, $C object, $T *value)\n");
    emit(self, "{\n    return allot_store_read(txn, " CLASS
               ", &object.handle, offsetof($C_data, $F), $Z, value);\n}\n\n" //
         CALL "`$C_set_$F`(allot_txn *txn, $C object, ");
    const bool is_by_value =
        member->count == 0 && !is_text && !member->is_struct && member->kind != ALLOT_FIELD_BYTES;
    if (member->count != 0) {
        // C does not convert an array of arrays to one of const.
        emit(self, is_text ? "$T value$D)\n" : "const $T value$D)\n");
    } else {
        emit(self, is_by_value ? "$T value)\n" : "const $T *value)\n");
    }
    emitter_set(self, 'V', "%s", is_text && member->count == 0 ? "_string" : "");
    emitter_set(self, 'W', "%s", is_by_value ? "&" : "");
    emit(self, "{\n    return allot_store_write$V(txn, " CLASS
               ", &object.handle, offsetof($C_data, $F), $Z, $Wvalue);\n}\n\n");
}

/// Such as key_points_2_x for points[2].x.
static void name_parameter(char *name, size_t bytes, const char *prefix, const char *path)
{
    size_t length = (size_t)snprintf(name, bytes, "%s_", prefix);
    for (const char *at = path; *at != '\0' && length + 1 < bytes; at++) {
        if (*at != ']') {
            name[length++] = (char)(*at == '.' || *at == '[' ? '_' : *at);
        }
    }
    name[length] = '\0';
}

/// Sets two variables: to a parameter for each field of the key, and to their addresses.
static void choose_key(emitter *self, const schema_type *type, const schema_index *index,
                       const char *prefix, char parameters, char addresses)
{
    char names[SCHEMA_MAX_KEY_FIELDS][ALLOT_SNAPSHOT_NAME_BYTES + sizeof "high_"];
    emitter_set(self, parameters, "%s", "");
    emitter_set(self, addresses, "%s", "");
    for (unsigned i = 0; i < index->leaf_count; i++) {
        const schema_leaf *const leaf = &type->leaves[index->leaves[i]];
        name_parameter(names[i], sizeof names[i], prefix, leaf->path);
        names_claim(&self->names, names[i], NAME_LOCAL, self->origin);
        for (unsigned j = 0; j < i; j++) {
            if (strcmp(names[i], names[j]) == 0) {
                source_fail(self->names.source, self->origin,
                            "two fields of this key give the C name '%s'", names[i]);
            }
        }
        const bool is_pointer = leaf->member->limit != 0;
        char c_type[2 * SCHEMA_MAX_NAME];
        emitter_choose_member(self, leaf->member);
        snprintf(c_type, sizeof c_type, "%.*s", (int)sizeof c_type - 1, self->values['T' - 'A']);
        emitter_add(self, parameters, is_pointer ? "const %s *%s, " : "%s %s, ", c_type, names[i]);
        emitter_add(self, addresses, "%s%s%s", i == 0 ? "" : ", ", is_pointer ? "" : "&", names[i]);
    }
}

static void emit_index_calls(emitter *self, const schema_type *type, const schema_index *index)
{
    self->origin = index->origin.start;
    emitter_set(self, 'I', "%s", index->name);
    emitter_set(self, 'J', "%u", (unsigned)(index - type->indexes));
    choose_key(self, type, index, "key", 'P', 'A');
    emit_comment(self, "", index->comment);
    emit(self, index->is_unique ? "/// Finds the object with this key. found may be NULL.\n"
                                : "/// Finds one object with this key. found may be NULL.\n");
    emit(self, find_call);
    if (!index->is_unique) {
        emit(self, match_call);
    }
    if (!index->is_hash) {
        choose_key(self, type, index, "low", 'L', 'M');
        choose_key(self, type, index, "high", 'R', 'Q');
        emit(self, ordered_calls);
    }
}

void emit_class_calls(emitter *self, const schema_type *type)
{
    emit(self, object_calls);
    for (unsigned i = 0; i < type->member_count; i++) {
        emit_accessors(self, &type->members[i]);
    }
    self->origin = type->origin.start;
    emitter_set(self, 'V', "%s", "");
    for (const char *at = type->name; *at != '\0'; at++) {
        emitter_add(self, 'V', "%c", toupper((unsigned char)*at));
    }
    emit(self, space_calls);
    unsigned words = 1;
    for (const schema_index *index = type->indexes; index < type->indexes + type->index_count;
         index++) {
        const bool is_walked = !index->is_hash || !index->is_unique;
        words = is_walked && index->words > words ? index->words : words;
    }
    emitter_set(self, 'V', "%u", 2U * words);
    emit(self, cursor_calls);
    for (unsigned i = 0; i < type->index_count; i++) {
        emit_index_calls(self, type, &type->indexes[i]);
    }
}
