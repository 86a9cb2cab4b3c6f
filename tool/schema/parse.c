#include "schema/parser.h"

#include <stdlib.h>
#include <string.h>

typedef struct built_in {
    const char *name;
    const char *c_type; ///< Another name for it, in a schema.
    allot_field_kind kind;
    unsigned bytes;
} built_in;

static const built_in built_ins[] = {
    {"uint8", "uint8_t", ALLOT_FIELD_UNSIGNED, 1},   {"int8", "int8_t", ALLOT_FIELD_SIGNED, 1},
    {"uint16", "uint16_t", ALLOT_FIELD_UNSIGNED, 2}, {"int16", "int16_t", ALLOT_FIELD_SIGNED, 2},
    {"uint32", "uint32_t", ALLOT_FIELD_UNSIGNED, 4}, {"int32", "int32_t", ALLOT_FIELD_SIGNED, 4},
    {"uint64", "uint64_t", ALLOT_FIELD_UNSIGNED, 8}, {"int64", "int64_t", ALLOT_FIELD_SIGNED, 8},
    {"float", "float", ALLOT_FIELD_FLOAT, 4},        {"double", "double", ALLOT_FIELD_DOUBLE, 8},
    {"bool", "bool", ALLOT_FIELD_BOOL, 1},           {NULL, NULL, ALLOT_FIELD_BOOL, 0},
};

static const built_in *find_built_in(token name)
{
    for (const built_in *type = built_ins; type->name != NULL; type++) {
        if (token_is(name, type->name) || token_is(name, type->c_type)) {
            return type;
        }
    }
    return NULL;
}

static schema_type *find_type(schema_model *model, token name)
{
    for (unsigned i = 0; i < model->type_count; i++) {
        if (token_is(name, model->types[i].name)) {
            return &model->types[i];
        }
    }
    return NULL;
}

static bool starts_index(token word)
{
    return token_is(word, "unique") || token_is(word, "hash") || token_is(word, "ordered");
}

static schema_type *declare_type(parser *self, type_kind kind)
{
    const token name = self->next;
    const schema_type *const other = find_type(self->model, name);
    if (other != NULL) {
        source_fail(self->source, name.start, "'%s' is also defined on line %u", other->name,
                    source_line_of(self->source, other->origin.start));
        return NULL;
    }
    if (find_built_in(name) != NULL || starts_index(name) || token_is(name, "string") ||
        token_is(name, "bytes") || token_is(name, "drop")) {
        source_fail(self->source, name.start, "this word has a meaning of its own in a schema");
        return NULL;
    }
    if (!parser_has_room(self, name, self->model->type_count, SCHEMA_MAX_TYPES, "types")) {
        return NULL;
    }
    schema_type *const type = &self->model->types[self->model->type_count++];
    type->origin = name;
    type->kind = kind;
    return parser_name(self, "a name", type->name) ? type : NULL;
}

/// A reference may name a class that is defined further down.
static void declare_classes(parser ahead)
{
    for (int depth = 0; ahead.next.kind != TOKEN_END && !ahead.source->has_failed;) {
        const token word = parser_take(&ahead);
        depth += (token_is(word, "{") ? 1 : 0) - (token_is(word, "}") ? 1 : 0);
        if (token_is(word, "drop")) {
            parser_take(&ahead);
        } else if (token_is(word, "class") && ahead.next.kind == TOKEN_NAME &&
                   (depth == 0 || token_is(source_token_after(ahead.source, ahead.next), "{"))) {
            schema_type *const type = declare_type(&ahead, TYPE_CLASS);
            if (type != NULL) {
                type->number = ahead.model->class_count++;
            }
        }
    }
}

static schema_member *add_member(parser *self, schema_type *type)
{
    if (!parser_has_room(self, self->next, self->model->member_count, SCHEMA_MAX_MEMBERS,
                         "fields and enumerators in a schema")) {
        return NULL;
    }
    type->member_count++;
    schema_member *const member = &self->model->members[self->model->member_count++];
    member->comment = self->next.comment;
    return member;
}

static bool name_member(parser *self, const schema_type *type, schema_member *member)
{
    member->origin = self->next;
    for (const schema_member *other = type->members; other < member; other++) {
        if (token_is(member->origin, other->name)) {
            return source_fail(self->source, member->origin.start, "%s has '%s' on line %u already",
                               type->name, other->name,
                               source_line_of(self->source, other->origin.start));
        }
    }
    return parser_name(self, "a name", member->name);
}

static bool parse_enumerator(parser *self, schema_type *type)
{
    schema_member *const member = add_member(self, type);
    if (member == NULL || !name_member(self, type, member)) {
        return false;
    }
    uint64_t value = member == type->members ? 0U : member[-1].value + 1U;
    if (parser_accept(self, "=") && !parser_integer(self, 0, INT32_MAX, &value)) {
        return false;
    }
    member->value = (unsigned)value;
    for (const schema_member *other = type->members; other < member; other++) {
        if (other->value == value) {
            return source_fail(self->source, member->origin.start, "'%s' has the value %u already",
                               other->name, other->value);
        }
    }
    return (value <= INT32_MAX ||
            source_fail(self->source, member->origin.start, "its value would exceed INT32_MAX")) &&
           (token_is(self->next, "}") || parser_expect(self, ","));
}

static bool parse_string_type(parser *self, schema_member *member)
{
    const bool is_text = token_is(parser_take(self), "string");
    uint64_t limit = 0;
    if (!parser_accept(self, "<")) {
        return source_fail(self->source, self->taken_end, "give the most bytes, as in %s<15>",
                           is_text ? "string" : "bytes");
    }
    const bool is_good = parser_integer(self, 1, SCHEMA_MAX_STRING, &limit);
    member->kind = is_text ? ALLOT_FIELD_STRING : ALLOT_FIELD_BYTES;
    member->c_type = is_text ? "char" : NULL;
    member->limit = (unsigned)limit;
    member->bytes = member->limit + (is_text ? 1U : 3U);
    return is_good && parser_expect(self, ">");
}

static bool parse_field_type(parser *self, schema_member *member)
{
    const built_in *const plain = find_built_in(self->next);
    const schema_type *const named = find_type(self->model, self->next);
    if (token_is(self->next, "string") || token_is(self->next, "bytes")) {
        return parse_string_type(self, member);
    }
    if (plain != NULL) {
        member->kind = plain->kind;
        member->c_type = plain->c_type;
        member->bytes = plain->bytes;
    } else if (named != NULL && (named->is_defined || named->kind == TYPE_CLASS)) {
        static const unsigned value_bytes[] = {[TYPE_ENUM] = 4, [TYPE_CLASS] = 24};
        member->type = named;
        member->is_struct = named->kind == TYPE_STRUCT;
        member->kind = named->kind == TYPE_ENUM ? ALLOT_FIELD_ENUM : ALLOT_FIELD_REFERENCE;
        member->c_type = named->name;
        member->bytes = member->is_struct ? named->bytes : value_bytes[named->kind];
    } else {
        return parser_miss(self, "a type such as int32, float, string<15>, a class, or an enum or "
                                 "struct from above");
    }
    parser_take(self);
    return true;
}

/// `element` is "" or such as "[2]". `inner` is NULL unless the member is a struct.
static bool add_leaf(parser *self, schema_type *type, const schema_member *member,
                     const char *element, const schema_leaf *inner)
{
    if (!parser_has_room(self, member->origin, self->model->leaf_count, SCHEMA_MAX_LEAVES,
                         "fields in a schema, counting those within each struct")) {
        return false;
    }
    schema_leaf leaf = {.member = inner == NULL ? member : inner->member};
    const int length = snprintf(leaf.path, sizeof leaf.path, "%s%s%s%s", member->name, element,
                                inner == NULL ? "" : ".", inner == NULL ? "" : inner->path);
    self->model->leaves[self->model->leaf_count++] = leaf;
    type->leaf_count++;
    return strlen(type->name) + 1U + (size_t)length < sizeof leaf.path ||
           source_fail(self->source, member->origin.start,
                       "a field's full name, Class.struct.field, has at most %zu characters",
                       sizeof leaf.path - 1U);
}

static bool add_leaves(parser *self, schema_type *type, const schema_member *member)
{
    if (!member->is_struct) {
        return add_leaf(self, type, member, "", NULL);
    }
    bool is_good = true;
    for (unsigned i = 0; is_good && (i == 0 || i < member->count); i++) {
        char element[sizeof "[4294967295]"] = "";
        if (member->count != 0) {
            snprintf(element, sizeof element, "[%u]", i);
        }
        for (unsigned j = 0; is_good && j < member->type->leaf_count; j++) {
            is_good = add_leaf(self, type, member, element, &member->type->leaves[j]);
        }
    }
    return is_good;
}

static bool parse_field(parser *self, schema_type *type)
{
    schema_member *const member = add_member(self, type);
    uint64_t count = 0;
    if (member == NULL || !parse_field_type(self, member) || !name_member(self, type, member) ||
        (parser_accept(self, "[") &&
         (!parser_integer(self, 1, SCHEMA_MAX_DATA_BYTES, &count) || !parser_expect(self, "]")))) {
        return false;
    }
    member->count = (unsigned)count;
    type->bytes += (member->bytes * (count == 0 ? 1U : member->count) + 7U) / 8U * 8U;
    if (type->bytes > SCHEMA_MAX_DATA_BYTES) {
        return source_fail(self->source, member->origin.start,
                           "%s would take more than %d bytes, with each field rounded up to 8",
                           type->name, SCHEMA_MAX_DATA_BYTES);
    }
    return add_leaves(self, type, member) && parser_default(self, member) &&
           parser_expect(self, ";");
}

/// Whether `path` is `whole`, or a member or element of it.
static bool lies_in(const char *path, const char *whole)
{
    return strncmp(path, whole, strlen(whole)) == 0 && strchr(".[", path[strlen(whole)]) != NULL;
}

/// `owner` is NULL for a class that is dropped.
static bool parse_drop(parser *self, const schema_type *owner)
{
    const token at = self->next;
    char path[ALLOT_SNAPSHOT_NAME_BYTES];
    if (!parser_has_room(self, at, self->model->drop_count, SCHEMA_MAX_DROPS, "drops") ||
        !(owner == NULL ? parser_name(self, "a name", path) : parser_path(self, path))) {
        return false;
    }
    const schema_type *const namesake = find_type(self->model, at);
    if (owner == NULL && namesake != NULL && namesake->kind == TYPE_CLASS) {
        return source_fail(self->source, at.start, "'%s' is both dropped and defined", path);
    }
    const int length =
        snprintf(self->model->drops[self->model->drop_count++], sizeof path, "%s%s%s",
                 owner == NULL ? "" : owner->name, owner == NULL ? "" : ".", path);
    return ((size_t)length < sizeof path ||
            source_fail(self->source, at.start, "this path is too long")) &&
           parser_expect(self, ";");
}

static bool keeps_what_it_drops(parser *self, const schema_type *type, unsigned first_drop)
{
    for (unsigned i = first_drop; i < self->model->drop_count; i++) {
        const char *const path = self->model->drops[i] + strlen(type->name) + 1;
        for (const schema_leaf *leaf = type->leaves; leaf < type->leaves + type->leaf_count;
             leaf++) {
            // An array of values is kept or dropped whole.
            if (lies_in(leaf->path, path) ||
                (leaf->member->count != 0 && lies_in(path, leaf->path))) {
                source_fail(self->source, leaf->member->origin.start,
                            "'%s' is both dropped and defined; give the new field another name",
                            self->model->drops[i]);
                return true;
            }
        }
    }
    return false;
}

static bool parse_entry(parser *self, schema_type *type)
{
    if (type->kind == TYPE_ENUM) {
        return parse_enumerator(self, type);
    }
    if (!starts_index(self->next) && !token_is(self->next, "drop")) {
        return parse_field(self, type);
    }
    if (type->kind != TYPE_CLASS) {
        return source_fail(self->source, self->next.start,
                           "this belongs in the class, with a path such as position.x");
    }
    return parser_accept(self, "drop") ? parse_drop(self, type) : parser_index(self, type);
}

static bool parse_body(parser *self, schema_type *type)
{
    schema_model *const model = self->model;
    const unsigned first_drop = model->drop_count;
    type->members = model->members + model->member_count;
    type->leaves = model->leaves + model->leaf_count;
    type->indexes = model->indexes + model->index_count;
    bool is_good = parser_expect(self, "{");
    while (is_good && !parser_accept(self, "}")) {
        is_good = self->next.kind == TOKEN_END ? parser_miss(self, "'}'") : parse_entry(self, type);
    }
    if (!is_good || type->member_count == 0) {
        return source_fail(self->source, type->origin.start, "'%s' is empty", type->name);
    }
    parser_accept(self, ";");
    type->is_defined = true;
    return type->kind == TYPE_ENUM ||
           (!keeps_what_it_drops(self, type, first_drop) && parser_join_defaults(self, type));
}

static bool parse_definition(parser *self)
{
    const char *const comment = self->next.comment;
    schema_type *type = NULL;
    if (parser_accept(self, "drop")) {
        return parser_expect(self, "class") && parse_drop(self, NULL);
    }
    if (parser_accept(self, "class")) {
        type = find_type(self->model, self->next);
        if (type == NULL || type->origin.start != self->next.start) {
            return parser_miss(self, "a new name");
        }
        parser_take(self);
    } else if (token_is(self->next, "struct") || token_is(self->next, "enum")) {
        type = declare_type(self, token_is(parser_take(self), "enum") ? TYPE_ENUM : TYPE_STRUCT);
    }
    if (type == NULL) {
        return parser_miss(self, "'class', 'struct', 'enum' or 'drop class'");
    }
    type->comment = comment;
    return parse_body(self, type);
}

schema_model *schema_parse(schema_source *source)
{
    parser self = {.source = source, .model = calloc(1, sizeof *self.model)};
    self.next = source_first_token(source);
    self.taken_end = self.next.start;
    if (self.model == NULL) {
        source_fail(source, self.next.start, "this computer is out of memory");
        return NULL;
    }
    declare_classes(self);
    for (bool is_good = !source->has_failed; is_good && self.next.kind != TOKEN_END;) {
        is_good = parse_definition(&self);
    }
    if (self.model->class_count == 0) {
        parser_miss(&self, "a class");
    }
    if (source->has_failed) {
        schema_free(self.model);
        return NULL;
    }
    return self.model;
}

void schema_free(schema_model *model)
{
    for (unsigned i = 0; model != NULL && i < model->member_count; i++) {
        free(model->members[i].initializer);
    }
    for (unsigned i = 0; model != NULL && i < model->type_count; i++) {
        free(model->types[i].initializer);
    }
    free(model);
}
