#include "report/schema.h"

#include "report/json.h"

json_t *report_schema_json(const schema_model *model, const char *header_path,
                           const char *source_path)
{
    json_t *const root = json_pack("{s:o, s:o, s:[]}", "header", path_or_null(header_path),
                                   "source", path_or_null(source_path), "classes");
    for (const schema_type *type = model->types; type < model->types + model->class_count; type++) {
        append(root, "classes",
               json_pack("{s:s, s:i, s:i}", "name", type->name, "fields", (int)type->member_count,
                         "indexes", (int)type->index_count));
    }
    return root;
}
