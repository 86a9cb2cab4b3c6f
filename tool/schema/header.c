/// The generated header: its types, and the sizes and making of a store.
#include "schema/emitter.h"

static void emit_members(emitter *self, const schema_type *type)
{
    for (const schema_member *member = type->members; member < type->members + type->member_count;
         member++) {
        emit_comment(self, "    ", member->comment);
        self->origin = member->origin.start;
        emitter_set(self, 'F', "%s", member->name);
        if (type->kind == TYPE_ENUM) {
            emitter_set(self, 'V', "%u", member->value);
            emit(self, "    `$C_$F` = $V,\n");
        } else {
            names_claim(&self->names, member->name, NAME_LOCAL, self->origin);
            emitter_choose_member(self, member);
            emit(self, "    $T $F$D;\n");
        }
    }
    self->origin = type->origin.start;
}

static void emit_byte_strings(emitter *self)
{
    bool is_written[SCHEMA_MAX_STRING + 1] = {false};
    for (unsigned i = 0; i < self->model->member_count; i++) {
        const schema_member *const member = &self->model->members[i];
        if (member->kind == ALLOT_FIELD_BYTES && !is_written[member->limit]) {
            is_written[member->limit] = true;
            self->origin = member->origin.start;
            emitter_choose_member(self, member);
            emitter_set(self, 'V', "%u", member->limit);
            emit(self, "typedef struct $T {\n    uint16_t length;\n    uint8_t data[$V];\n"
                       "} `$T`;\n\n");
        }
    }
}

static void emit_types(emitter *self)
{
    const schema_model *const model = self->model;
    emit_byte_strings(self);
    for (const schema_type *type = model->types; type < model->types + model->type_count; type++) {
        emit_comment(self, "", type->comment);
        emitter_choose_type(self, type);
        emit(self, type->kind == TYPE_ENUM ? "typedef enum $C {\n" : "typedef struct $C {\n");
        if (type->kind == TYPE_CLASS) {
            emit(self, "    allot_handle handle;\n");
        } else {
            emit_members(self, type);
        }
        emit(self, "} `$C`;\n\n");
    }
    for (const schema_type *type = model->types; type < model->types + model->class_count; type++) {
        emitter_choose_type(self, type);
        emit(self, "/// The fields of one $C.\ntypedef struct $C_data {\n");
        emit_members(self, type);
        emit(self, "} `$C_data`;\n\n");
    }
    emit(self, "typedef union $S_any_data {\n");
    for (const schema_type *type = model->types; type < model->types + model->class_count; type++) {
        emitter_choose_type(self, type);
        emit(self, "    $C_data `as_$C`;\n");
    }
    self->origin = NULL;
    emit(self, "} `$S_any_data`;\n\n");
}

/// Sets K to the arguments that describe the class to the library's macros of size.
static void choose_shape(emitter *self, const schema_type *type)
{
    unsigned tables = 0;
    for (unsigned i = 0; i < type->index_count; i++) {
        tables += type->indexes[i].is_hash && type->indexes[i].is_unique ? 1U : 0U;
    }
    emitter_choose_type(self, type);
    emitter_set(self, 'K', "sizeof(%s_data), %uU, %uU", type->name, tables,
                type->index_count - tables);
}

static void emit_making(emitter *self)
{
    const schema_model *const model = self->model;
    emitter_set(self, 'A', "%s", "");
    emitter_set(self, 'P', "%s", "");
    for (const schema_type *type = model->types; type < model->types + model->class_count; type++) {
        char name[sizeof type->name + sizeof "_count"];
        snprintf(name, sizeof name, "%s_count", type->name);
        names_claim(&self->names, name, NAME_LOCAL, type->origin.start);
        emitter_add(self, 'A', "%s%s", type->number == 0 ? "" : ", ", name);
        emitter_add(self, 'P', "uint32_t %s, ", name);
    }
    self->origin = NULL;
    emit(self,
         "// ---- The store\n\n"
         "extern const allot_schema `$S_schema`;\n"
         "extern const allot_class `$S_classes`[];\n\n"
         "/// The undo space in which a transaction can make so many changes.\n"
         "#define `$U_UNDO_BYTES`(changes) ALLOT_STORE_UNDO_BYTES(changes, sizeof($S_any_data))\n\n"
         "/// The exact size of a store for so many objects, in memory that is aligned to 8.\n"
         "#define `$U_BYTES`($A, changes) \\\n"
         "    (ALLOT_STORE_STATE_BYTES + \\\n");
    for (const schema_type *type = model->types; type < model->types + model->class_count; type++) {
        choose_shape(self, type);
        emit(self, "     ALLOT_STORE_CLASS_BYTES($C_count, $K) + \\\n");
    }
    self->origin = NULL;
    emit(self,
         "     $U_UNDO_BYTES(changes))\n\n"
         "/// Defines such memory, and static allot_store *name_init(void), which cannot fail.\n"
         "#define `$U_DEFINE`(name, $A, changes) \\\n"
         "    static allot_store *name##_init(void) \\\n"
         "    { \\\n"
         "        ALLOT_ALIGNAS(8) static unsigned char name##_memory[ \\\n"
         "            $U_BYTES($A, changes)]; \\\n"
         "        return $S_open(name##_memory, sizeof name##_memory, $A, changes); \\\n"
         "    } \\\n"
         "    ALLOT_STATIC_ASSERT($U_BYTES($A, changes) <= ALLOT_STORE_MAX_BYTES, \\\n"
         "                        \"a store takes at most ALLOT_STORE_MAX_BYTES\")\n\n"
         "/// Makes an empty store in memory that may be unaligned and dirty. NULL if it is too "
         "small.\n"
         "static inline allot_store *`$S_open`(void *memory, size_t bytes, $Puint32_t changes)\n"
         "{\n"
         "    const uint32_t counts[] = {$A};\n"
         "    const allot_store_plan plan = {$U_BYTES($A, changes), &$S_schema, counts, changes};\n"
         "    return allot_store_init(&plan, memory, bytes);\n"
         "}\n\n"
         "/// The same in one block from an allocator. See allot_store_release.\n"
         "static inline allot_store *`$S_create`(allot_allocator parent, $Puint32_t changes)\n"
         "{\n"
         "    const uint32_t counts[] = {$A};\n"
         "    const allot_store_plan plan = {$U_BYTES($A, changes), &$S_schema, counts, changes};\n"
         "    return allot_store_create(&plan, parent);\n"
         "}\n\n");
}

void emit_header(emitter *self, const char *library_header)
{
    emitter_set(self, 'V', "%s", library_header);
    self->origin = NULL;
    emit(self, "// Generated by allot schema. Do not edit.\n"
               "//\n"
               "// A call that fails changes nothing. Allot's docs/store.md lists the failures and "
               "the costs.\n"
               "// NOLINTBEGIN\n"
               "#ifndef `$U_SCHEMA_H`\n#define $U_SCHEMA_H\n\n#include $V\n\n"
               "ALLOT_BEGIN_DECLARATIONS\n\n");
    emit_types(self);
    emit_making(self);
    for (unsigned i = 0; i < self->model->class_count; i++) {
        choose_shape(self, &self->model->types[i]);
        emit_class_calls(self, &self->model->types[i]);
    }
    emit(self, "ALLOT_END_DECLARATIONS\n\n#endif\n// NOLINTEND\n");
}
