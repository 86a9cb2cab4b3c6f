#include "trace/mtrace.h"

#include "trace/error.h"
#include "trace/field.h"

#include <inttypes.h>

typedef struct mtrace_call {
    field where; ///< Empty if glibc did not know the caller.
    char sign;
    uint64_t block; ///< 0 for "(nil)".
    uint64_t bytes;
} mtrace_call;

static bool is_sign(char c)
{
    return c == '+' || c == '-' || c == '<' || c == '>' || c == '!';
}

static bool is_marker(const char *text, const char *word)
{
    if (text[0] != '=' || text[1] != ' ') {
        return false;
    }
    text += 2;
    return field_is(field_take(&text), word) && at_line_end(text);
}

bool mtrace_recognises(const mtrace_reader *reader, const char *text)
{
    if (text[0] == '@') {
        return reader->has_begun || (text[1] == ' ' && strstr(text, "[0x") != NULL);
    }
    if (is_sign(text[0])) {
        // The line may be cut within the " 0x".
        const bool has_block = strncmp(text + 1, " 0x", strnlen(text + 1, 3)) == 0;
        return reader->has_begun && (has_block || strncmp(text + 1, " (nil)", 6) == 0);
    }
    return is_marker(text, "Start") || is_marker(text, "End");
}

static bool take_hex(const char **next, uint64_t *number)
{
    const field f = field_take(next);
    *number = 0;
    return field_is_hex(f) ? field_to_number(f, number) == NULL
                           : field_is(f, "0") || field_is(f, "(nil)");
}

static bool parse_call(const char *text, mtrace_call *call)
{
    if (text[0] == '@') {
        // The path may hold anything, but no bracket comes after the caller's.
        const char *close = strrchr(text, ']');
        const char *start = skip_spaces(text + 1);
        // A second `@ ` after an address is another process's line, written into this one.
        if (close == NULL || strstr(start, "@ ") != NULL) {
            return false;
        }
        call->where = (field){start, (size_t)(close + 1 - start)};
        text = skip_spaces(close + 1);
    }
    const field sign = field_take(&text);
    call->sign = sign.text[0];
    const bool has_size = call->sign != '-' && call->sign != '<';
    return sign.length == 1 && is_sign(call->sign) && take_hex(&text, &call->block) &&
           (!has_size || take_hex(&text, &call->bytes)) && at_line_end(text);
}

bool mtrace_is_well_formed(const char *text)
{
    mtrace_call call;
    return parse_call(text, &call);
}

static bool add_call(const mtrace_call *call, uint64_t old_block, uint32_t line,
                     trace_builder *builder, trace_error *error)
{
    const bool failed = call->sign == '!' || call->block == 0;
    if (call->bytes > UINT32_MAX && !failed) {
        return TRACE_FAIL(error, line, "size %#" PRIx64 " is more than a 32-bit target can ask for",
                          call->bytes);
    }
    const trace_kind request = call->sign == '+' ? TRACE_ALLOC : TRACE_REALLOC;
    trace_record record = {
        .kind = call->sign == '-' ? TRACE_FREE : request,
        .bytes = call->bytes > UINT32_MAX ? UINT32_MAX : (uint32_t)call->bytes,
        .origin = {call->block, line, .id_is_hex = true, .failed_on_target = failed},
        .moved = call->sign == '>',
        .old_id = old_block,
    };
    // realloc(NULL, 0) can log a free of NULL.
    if (record.kind == TRACE_FREE && failed) {
        return true;
    }
    return (call->where.length == 0 ||
            trace_builder_name_site(builder, call->where.text, call->where.length, &record,
                                    error)) &&
           trace_builder_add(builder, &record, error);
}

bool mtrace_read_line(mtrace_reader *reader, const char *text, uint32_t line,
                      trace_builder *builder, trace_error *error)
{
    const bool is_first = !reader->has_begun;
    reader->has_begun = true;
    builder->trace.target.ids_are_addresses = true;
    // A realloc is logged after it is done, when another thread may have taken the old address.
    builder->may_miss_frees = true;

    mtrace_call call = {.sign = text[0]};
    if (call.sign != '=' && !parse_call(text, &call)) {
        return TRACE_FAIL(error, line,
                          "a malformed mtrace line; expected `@ CALLER[ADDRESS]`, then "
                          "`+ BLOCK SIZE`, `- BLOCK`, `< BLOCK`, `> BLOCK SIZE` or `! BLOCK SIZE`");
    }
    const uint32_t moving_line = reader->moving_line;
    if (moving_line != 0 && call.sign != '>') {
        return TRACE_FAIL(error, line, "expected the `>` of the realloc on line %" PRIu32,
                          moving_line);
    }
    if (moving_line == 0 && call.sign == '>' && !is_first) {
        return TRACE_FAIL(error, line, "the `>` of a realloc, with no `<` before it");
    }
    reader->moving_line = call.sign == '<' ? line : 0;
    if (call.sign == '<') {
        reader->moving_block = call.block;
        return true;
    }
    if (call.sign == '=') {
        return !is_marker(text, "Start") || trace_builder_restart(builder, line, error);
    }
    return add_call(&call, reader->moving_block, line, builder, error);
}
