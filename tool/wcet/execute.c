#include "wcet/execute.h"

#include "wcet/flags.h"

enum {
    STATUS_MODE = 0x1F,
    STATUS_MASKS_FROM = 6, ///< Where the CPSR has MASK_F and MASK_I.
    MOST_STACK_ALIGNMENT = 4096,
};

/// One instruction on one machine.
typedef struct step {
    execution *run;
    machine *machine;
    const instruction *is;
} step;

static value exactly(uint32_t constant)
{
    return value_of(number_exactly(constant));
}

static value read_register(step at, core_register source)
{
    if (source == REGISTER_PC) {
        return exactly(at.is->pc);
    }
    machine_name(&at.machine->values[source], &at.run->next_symbol);
    return at.machine->values[source];
}

/// A compiler may push a caller's register merely to make room for a local, which an exposed frame
/// then wrongly remembers. That is harmless while nothing is concluded from such a value.
static value for_computing(value a)
{
    return is_callers(&a) ? ANY_VALUE : a;
}

static void write_register(step at, core_register destination, value result)
{
    machine *self = at.machine;
    // Code that realigns its stack never uses the padding, so the most of that stands for any.
    if (destination == REGISTER_SP && result.is_realigned_stack) {
        result = (value){.number = ANY_NUMBER, .symbol = SYMBOL_OF_STACK, .offset = result.offset};
    }
    // An interrupt may overwrite whatever lies below the stack pointer.
    if (destination == REGISTER_SP && points_into_stack(&result)) {
        machine_erase(self, result.offset - SIGN_BIT / 2, SIGN_BIT / 2);
    } else if (destination == REGISTER_SP) {
        machine_expose_frame(self);
    }
    self->values[destination] = result;
}

/// For an operand from which a result was computed that is no longer known to lie in the frame.
static void lose_track(step at, const value *source)
{
    if (points_into_stack(source)) {
        machine_expose_frame(at.machine);
    }
}

static number last_bit_out(number a, shift_kind kind, uint32_t places)
{
    if (kind == SHIFT_LEFT) {
        return number_field(number_shift(a, kind, places - 1), 31, 1, false);
    }
    return number_field(number_shift(a, kind, places - 1), 0, 1, false);
}

/// Sets `*carry` to what a logical operation would leave in the flag.
static value read_operand(step at, const operand *from, number *carry)
{
    const value source =
        from->source == NO_REGISTER ? exactly(from->constant) : read_register(at, from->source);
    // A large constant may have been encoded with a rotation, which sets the carry.
    *carry = from->constant > 0xFF ? number_between(0, 1) : flags_carry(at.machine);
    number places = number_exactly(from->places);
    if (from->places_from != NO_REGISTER) {
        places = number_field(read_register(at, from->places_from).number, 0, 8, false);
    }
    if (number_most(places) == 0) {
        return source;
    }
    lose_track(at, &source);
    if (is_constant(places)) {
        *carry = last_bit_out(source.number, from->shift, places.low);
        return value_shift(&source, from->shift, places.low);
    }
    *carry = number_between(0, 1);
    return value_of(from->shift == SHIFT_RIGHT ? number_between(0, number_most(source.number))
                                               : ANY_NUMBER);
}

static number compute(const instruction *is, number left, number right)
{
    static number (*const binary[])(number, number) = {[OP_AND] = number_and,
                                                       [OP_OR] = number_or,
                                                       [OP_XOR] = number_xor,
                                                       [OP_MULTIPLY] = number_multiply};
    if (is->operation == OP_MOVE) {
        return right;
    }
    if (is->operation == OP_MOVE_TOP) {
        return number_or(number_field(left, 0, 16, false), number_shift(right, SHIFT_LEFT, 16));
    }
    if (is->operation == OP_COUNT_ZEROS) {
        return number_leading_zeros(right);
    }
    if (is->operation == OP_REVERSE_BYTES) {
        return number_reverse_bytes(right);
    }
    if (is->operation == OP_FIELD) {
        return number_field(right, is->field_first, is->field_width, is->is_signed);
    }
    return binary[is->operation](left, right);
}

static value compute_value(const instruction *is, const value *left, const value *right)
{
    const bool inverts = is->right.is_negated;
    value result =
        value_of(compute(is, left->number, inverts ? number_not(right->number) : right->number));
    // A narrowing that changes nothing is a copy.
    const bool is_idle_field =
        is->operation == OP_FIELD && is->field_first == 0 &&
        number_most(right->number) >> (is->field_width - 1) <= !is->is_signed;
    if ((is->operation == OP_MOVE && !inverts) || is_idle_field) {
        return *right;
    }
    result.is_saved_mask =
        (left->is_saved_mask || right->is_saved_mask) &&
        (is->operation == OP_AND || is->operation == OP_OR || is->operation == OP_FIELD);
    return result;
}

/// Marks `*result`, which has a name of its own, if it is `left` rounded down within the stack.
static void note_realignment(const instruction *is, const value *left, value *result)
{
    const uint32_t cleared = is->right.is_negated ? is->right.constant : ~is->right.constant;
    if (is->operation == OP_AND && points_into_stack(left) && is->right.source == NO_REGISTER &&
        cleared < MOST_STACK_ALIGNMENT && (cleared & (cleared + 1)) == 0 &&
        result->symbol != NO_SYMBOL) {
        // The stack pointer on entry is a multiple of 4.
        result->offset = (left->offset & ~3U) - (cleared & ~3U);
        result->is_realigned_stack = true;
    }
}

static void calculate(step at)
{
    const instruction *is = at.is;
    number carry = ANY_NUMBER;
    const value left = for_computing(read_operand(at, &is->left, &carry));
    value right = read_operand(at, &is->right, &carry);
    right = is->operation == OP_MOVE ? right : for_computing(right);

    const bool adds = is->operation == OP_ADD || is->operation == OP_ADD_WITH_CARRY;
    const bool inverts = is->right.is_negated;
    if (adds) {
        carry = is->operation == OP_ADD ? number_exactly(inverts) : flags_carry(at.machine);
    }
    value result =
        adds ? value_add(&left, &right, inverts, carry) : compute_value(is, &left, &right);
    machine_name(&result, &at.run->next_symbol);
    note_realignment(is, &left, &result);

    if (is->sets_flags && adds) {
        flags_set_by_sum(at.machine, &result, &left, &right, inverts, carry);
    } else if (is->sets_flags) {
        const value described = for_computing(result);
        flags_set_by_logic(at.machine, &described, carry);
    }
    if (is->destination == NO_REGISTER) {
        return;
    }
    if (!points_into_stack(&result)) {
        lose_track(at, &left);
        lose_track(at, &right);
    }
    write_register(at, is->destination, result);
}

/// Whether `address` holds a constant that points into the body of the function around `place`.
static bool is_case_table(const code_map *code, code_pointer place, uint32_t address)
{
    const code_section *section = section_holding(code, address, 4);
    if (section == NULL || !section->is_constant) {
        return false;
    }
    const code_pointer first_case = section_read(section, address, 4, false) | place % 2;
    const code_function *function = function_around(code, place);
    return function != NULL && function->bytes != 0 && first_case != function->entry &&
           function_around(code, first_case) == function && is_code_at(code, first_case);
}

static value load_word(step at, const value *address, uint32_t bytes)
{
    const instruction *is = at.is;
    value *slot =
        points_into_stack(address) && bytes == 4 ? machine_slot(at.machine, address->offset) : NULL;
    if (slot != NULL) {
        machine_name(slot, &at.run->next_symbol);
        value word = *slot;
        word.is_saved_stack = false;
        return word;
    }
    const bool is_literal = is->left.source == REGISTER_PC;
    value loaded = value_load(at.run->code, address->number, bytes, is->is_signed, is_literal);
    loaded.is_case_table = is_literal && is_constant(loaded.number) &&
                           is_case_table(at.run->code, is->place, loaded.number.low);
    return loaded;
}

/// A loop over a local array is followed as far as its count's type allows, which may be past the
/// array's end and into the saved registers. No valid run goes there.
static bool overruns_array(step at, const value *address)
{
    const value *slot = machine_slot(at.machine, address->offset & ~3U);
    const bool is_computed =
        at.is->left.source != REGISTER_SP || at.is->right.source != NO_REGISTER;
    return at.run->is_repeating && is_computed && slot != NULL &&
           (is_callers(slot) || slot->symbol == SYMBOL_OF_RETURN);
}

static void store_words(step at, const value *address, const value *words)
{
    const transfer *list = &at.is->transfer;
    const bool is_in_frame = points_into_stack(address) && !overruns_array(at, address);
    if (!is_in_frame) {
        lose_track(at, address);
    } else {
        machine_erase(at.machine, address->offset, list->bytes);
        at.run->writes_above_frame |= (int32_t)(address->offset + list->bytes) > 0;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        lose_track(at, &words[i]);
        const value *stack = &at.machine->values[REGISTER_SP];
        const uint32_t offset = address->offset + 4 * i;
        const bool is_above_pointer =
            !points_into_stack(stack) || offset - stack->offset < SIGN_BIT;
        // Cores differ in what they store for the PC.
        if (is_in_frame && is_above_pointer && list->bytes >= 4 &&
            list->registers[i] != REGISTER_PC) {
            value word = words[i];
            word.is_saved_stack = points_into_stack(&word) && word.offset == 0 &&
                                  at.is->left.source == REGISTER_SP && list->writes_back;
            machine_store(at.machine, offset, &word);
        }
    }
}

static void access_memory(step at)
{
    const instruction *is = at.is;
    const transfer *list = &is->transfer;
    number unused = ANY_NUMBER;
    const value base = for_computing(read_register(at, is->left.source));
    const value offset = for_computing(read_operand(at, &is->right, &unused));
    const value moved =
        value_add(&base, &offset, is->right.is_negated, number_exactly(is->right.is_negated));
    if (!points_into_stack(&moved)) {
        lose_track(at, &base);
        lose_track(at, &offset);
    }
    const value *start = list->is_post_indexed ? &base : &moved;
    const value address = value_plus(start, list->displacement);
    if (is->operation == OP_TABLE_BRANCH) {
        const value entry = load_word(at, &address, list->bytes);
        const value distance = value_shift(&entry, SHIFT_LEFT, 1);
        at.machine->values[REGISTER_PC] = value_plus(&distance, is->next);
        return;
    }
    value words[sizeof list->registers];
    for (uint32_t i = 0; i < list->count; i++) {
        const value each = value_plus(&address, 4 * i);
        words[i] = is->operation == OP_LOAD
                       ? load_word(at, &each, list->bytes < 4 ? list->bytes : 4)
                       : read_register(at, (core_register)list->registers[i]);
    }
    if (list->writes_back) {
        write_register(at, is->left.source, moved);
    }
    if (is->operation == OP_STORE) {
        store_words(at, &address, words);
        return;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        write_register(at, (core_register)list->registers[i], words[i]);
    }
}

static void read_masks(step at)
{
    const uint32_t clear = at.run->follows_masks ? ~at.machine->masks : 0;
    uint32_t zeros = (clear & at.is->masks) != 0 ? UINT32_MAX : ~0xFFU;
    if (at.is->operation == OP_READ_STATUS) {
        zeros = (clear & (MASK_I | MASK_F)) << STATUS_MASKS_FROM;
    }
    value saved = value_of(number_with_bits(zeros, 0));
    saved.is_saved_mask = true;
    write_register(at, at.is->destination, saved);
}

static void switch_stack(step at)
{
    at.machine->slot_count = 0;
    write_register(at, REGISTER_SP, ANY_VALUE);
}

/// A mode may have registers of its own from r8 up.
static void switch_mode(step at)
{
    switch_stack(at);
    for (core_register i = REGISTER_R8; i < REGISTER_PC; i++) {
        at.machine->values[i] = ANY_VALUE;
    }
}

static void write_masks(step at)
{
    const instruction *is = at.is;
    number unused = ANY_NUMBER;
    const number written = read_operand(at, &is->right, &unused).number;
    uint32_t may_be_set = number_most(written) != 0 ? ALL_MASKS : 0;
    if (is->operation == OP_WRITE_STATUS) {
        may_be_set = ~written.zeros >> STATUS_MASKS_FROM;
        // A mode that is not spelt out is taken to be the same.
        if (((written.zeros | written.ones) & STATUS_MODE) != 0) {
            switch_mode(at);
        }
    }
    if (at.run->follows_masks) {
        const uint32_t kept = is->operation == OP_RAISE_MASK ? ALL_MASKS : ~is->masks;
        at.machine->masks = (at.machine->masks & kept) | (may_be_set & is->masks);
    }
}

static void spoil(step at)
{
    for (core_register i = REGISTER_R0; i < REGISTER_PC; i++) {
        if ((at.is->reads >> i & 1U) != 0) {
            lose_track(at, &at.machine->values[i]);
        }
        if ((at.is->spoils >> i & 1U) != 0) {
            write_register(at, i, ANY_VALUE);
        }
    }
}

void execute(execution *run, machine *self, const instruction *next)
{
    const step at = {run, self, next};
    switch (next->operation) {
    case OP_ADD:
    case OP_ADD_WITH_CARRY:
    case OP_MOVE:
    case OP_MOVE_TOP:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_MULTIPLY:
    case OP_COUNT_ZEROS:
    case OP_REVERSE_BYTES:
    case OP_FIELD:
        calculate(at);
        return;
    case OP_LOAD:
    case OP_STORE:
    case OP_TABLE_BRANCH:
        access_memory(at);
        break;
    case OP_READ_MASK:
    case OP_READ_STATUS:
        read_masks(at);
        break;
    case OP_WRITE_MASK:
    case OP_RAISE_MASK:
    case OP_WRITE_STATUS:
        write_masks(at);
        break;
    case OP_READ_STACK_POINTER:
        machine_expose_frame(self);
        write_register(at, next->destination, ANY_VALUE);
        break;
    case OP_SWITCH_STACK:
        switch_stack(at);
        break;
    case OP_SWITCH_MODE:
        switch_mode(at);
        self->masks |= run->follows_masks ? next->masks : 0;
        break;
    case OP_OTHER:
        spoil(at);
        break;
    }
    if (next->sets_flags) {
        flags_forget(self);
    }
}

bool assume_condition(execution *run, machine *self, const instruction *next, bool holds)
{
    const condition when = holds ? next->when : (condition)(next->when ^ 1U);
    if (next->tested == NO_REGISTER) {
        return flags_assume(self, when);
    }
    const value tested = for_computing(read_register((step){run, self, next}, next->tested));
    return machine_assume(self, tested,
                          when == IF_EQUAL ? number_exactly(0) : number_between(1, UINT32_MAX));
}
