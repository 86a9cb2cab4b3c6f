#include "schema/parser.h"

#include <string.h>

/// As src/store/key.c lays the key out.
static unsigned key_words_of(const schema_member *member)
{
    if (member->kind == ALLOT_FIELD_STRING || member->kind == ALLOT_FIELD_BYTES) {
        return (member->limit + 3U) / 4U + (member->kind == ALLOT_FIELD_BYTES ? 1U : 0U);
    }
    return member->kind == ALLOT_FIELD_REFERENCE ? 3U : (member->bytes + 3U) / 4U;
}

static bool parse_key_field(parser *self, const schema_type *type, schema_index *index)
{
    const token at = self->next;
    char path[ALLOT_SNAPSHOT_NAME_BYTES];
    if (!parser_has_room(self, at, index->leaf_count, SCHEMA_MAX_KEY_FIELDS, "fields in a key") ||
        !parser_path(self, path)) {
        return false;
    }
    unsigned leaf = 0;
    while (leaf < type->leaf_count && strcmp(type->leaves[leaf].path, path) != 0) {
        leaf++;
    }
    if (leaf == type->leaf_count || type->leaves[leaf].member->count != 0) {
        return source_fail(self->source, at.start,
                           "%s has no field '%s' above this line that is neither an array nor a "
                           "struct",
                           type->name, path);
    }
    for (unsigned i = 0; i < index->leaf_count; i++) {
        if (index->leaves[i] == leaf) {
            return source_fail(self->source, at.start, "'%s' is in this key already", path);
        }
    }
    index->leaves[index->leaf_count++] = leaf;
    index->words += key_words_of(type->leaves[leaf].member);
    return index->words <= ALLOT_STORE_MAX_KEY_WORDS ||
           source_fail(self->source, at.start, "a key has at most %u bytes, and this makes %u",
                       4U * ALLOT_STORE_MAX_KEY_WORDS, 4U * index->words);
}

bool parser_index(parser *self, schema_type *type)
{
    if (!parser_has_room(self, self->next, type->index_count, ALLOT_STORE_MAX_INDEXES,
                         "indexes in a class") ||
        !parser_has_room(self, self->next, self->model->index_count, SCHEMA_MAX_INDEXES,
                         "indexes in a schema")) {
        return false;
    }
    schema_index *const index = &self->model->indexes[self->model->index_count++];
    type->index_count++;
    index->comment = self->next.comment;
    index->is_unique = parser_accept(self, "unique");
    index->is_hash = parser_accept(self, "hash");
    if (!index->is_hash && !parser_accept(self, "ordered")) {
        return parser_miss(self, "'hash' or 'ordered'");
    }
    index->origin = self->next;
    if (!parser_name(self, "a name for the index", index->name) || !parser_expect(self, "(")) {
        return false;
    }
    do {
        if (!parse_key_field(self, type, index)) {
            return false;
        }
    } while (parser_accept(self, ","));
    return parser_expect(self, ")") && parser_expect(self, ";");
}
