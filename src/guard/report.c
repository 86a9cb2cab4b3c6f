#include "guard/report.h"

#if ALLOT_GUARDS

ALLOT_PEEKING guard_finding peek_at_shell(guard_shell shell, bool is_held)
{
    sanitizer_look_away();
    const guard_finding found = examine_shell(shell, is_held);
    sanitizer_look_again();
    return found;
}

ALLOT_APART allot_report report_of(guard_ward ward, guard_shell shell, guard_finding found,
                                   guard_site freed_at)
{
    return (allot_report){
        .fault = found.fault,
        .allocator = ward.self,
        .label = {.block = pointer_to(shell.block),
                  .bytes = found.size,
                  .owner = public_owner(found.tag),
                  .allocated_at = unpack_site(state_of_ward(ward), found.site),
                  .freed_at = unpack_site(state_of_ward(ward), freed_at)},
        .offset = found.offset,
    };
}

ALLOT_FUNCTION allot_report allot_guard_describe(guard_ward ward, guard_shell shell)
{
    guard_site freed_at = 0;
    const bool is_held = allot_guard_holds(ward, shell.start, &freed_at);
    return report_of(ward, shell, peek_at_shell(shell, is_held), freed_at);
}

ALLOT_FUNCTION void allot_guard_publish(guard_ward ward, const allot_report *report)
{
    guard_state *const state = state_of_ward(ward);
    const guard_record record = {
        .fault = (uint32_t)report->fault,
        .block = widen((uintptr_t)report->label.block),
        .bytes = (uint32_t)report->label.bytes,
        .offset = (int32_t)report->offset,
        .owner = report->label.owner.number,
        .allocated_at = pack_site(state, report->label.allocated_at),
        .freed_at = pack_site(state, report->label.freed_at),
        .found_at = pack_site(state, report->found_at),
    };
    const allot_lock_key key = allot_lock_enter(&books_of(state)->lock);
    state->last_report = record;
    allot_lock_leave(&books_of(state)->lock, key);
    allot_on_report(report);
}

ALLOT_FUNCTION void allot_guard_raise(guard_ward ward, allot_report *report, const void *pointer,
                                      allot_site site)
{
    const bool is_damage = report->fault == ALLOT_FAULT_OVERRUN ||
                           report->fault == ALLOT_FAULT_UNDERRUN ||
                           report->fault == ALLOT_FAULT_WRITE_AFTER_FREE;
    report->found_at = site;
    allot_guard_publish(ward, report);
    allot_on_fault(report->fault, ward.self, is_damage ? report->label.block : pointer);
}

/// A walk up to an address, in search of the block that it lies in and of one that ran over it.
typedef struct guard_inquiry {
    uintptr_t address;
    guard_shell around;  ///< `bytes` is 0 if there is none.
    guard_shell culprit; ///< The first of the unbroken run of blocks without tags that ends there.
} guard_inquiry;

ALLOT_FUNCTION static bool inquire_of_block(const allot_block *block, void *context)
{
    guard_inquiry *const inquiry = context;
    const uintptr_t start = (uintptr_t)block->address;
    if (!is_shell(block)) {
        return inquiry->address - start >= block->usable_bytes;
    }
    const guard_shell shell = shell_shown(block);
    if (inquiry->address - start < shell.bytes) {
        inquiry->around = shell;
        return false;
    }
    if (peek_at_shell(shell, false).has_tag) {
        inquiry->culprit.bytes = 0;
    } else if (inquiry->culprit.bytes == 0) {
        inquiry->culprit = shell;
    }
    return true;
}

/// Adds to `report` the block that `address` lies in, unless an overrun from an earlier block
/// explains the fault: then the report is of that.
ALLOT_APART void inquire(guard_ward ward, uintptr_t address, allot_report *report)
{
    if (report->fault == ALLOT_FAULT_DAMAGE && ward.engine->blame != NULL) {
        const guard_grant blamed = ward.engine->blame(ward.self, address);
        if (blamed.bytes != 0) {
            *report = allot_guard_describe(ward, new_shell(blamed.start, blamed.bytes, false));
            return;
        }
    }
    guard_inquiry inquiry = {.address = address};
    (void)ward.engine->walk(ward.self, inquire_of_block, &inquiry);
    allot_report around = {.fault = ALLOT_FAULT_DAMAGE};
    if (inquiry.around.bytes != 0) {
        around = allot_guard_describe(ward, inquiry.around);
        report->label = around.label;
    }
    if (inquiry.around.bytes != 0 && report->fault != ALLOT_FAULT_UNDERRUN) {
        report->offset = (ptrdiff_t)(address - inquiry.around.block);
    }
    const bool may_be_victim =
        report->fault == ALLOT_FAULT_DAMAGE || around.fault != ALLOT_FAULT_NONE;
    if (inquiry.culprit.bytes != 0 && may_be_victim) {
        const allot_report culprit = allot_guard_describe(ward, inquiry.culprit);
        if (culprit.fault != ALLOT_FAULT_UNDERRUN) {
            *report = culprit;
        }
    }
}

/// What a block that has left the quarantine still says of itself, if anything.
ALLOT_INLINE allot_label read_epitaph(guard_ward ward, uintptr_t block)
{
    const uintptr_t start = block - GUARD_FRONT_BYTES;
    const uintptr_t floor = ward.engine->floor(ward.self, block + 7U);
    allot_label label = {.block = pointer_to(block)};
    if (floor == 0 || floor > start) {
        return label;
    }
    sanitizer_look_away();
    const guard_site freed_at = word_at(block)[0];
    const uint32_t owner = word_at(block)[1] ^ epitaph_seal(start, block, freed_at);
    const uint32_t size = *word_at(block - 4U) ^ GUARD_WORD;
    if (owner < ALLOT_OWNERS && size < GUARD_MAX_BYTES) {
        label.bytes = size;
        label.owner.number = (uint8_t)owner;
        label.allocated_at = unpack_site(state_of_ward(ward), *word_at(start));
        label.freed_at = unpack_site(state_of_ward(ward), freed_at);
    }
    sanitizer_look_again();
    return label;
}

ALLOT_COLD void allot_guard_refuse_block(guard_ward ward, const void *pointer, allot_site site)
{
    const uintptr_t address = (uintptr_t)pointer;
    const guard_grant grant = ward.engine->find(ward.self, address - GUARD_FRONT_BYTES);
    allot_report report = {.fault = (allot_fault)grant.fault, .allocator = ward.self};
    if (grant.bytes >= GUARD_ADDED_BYTES) {
        guard_site unused = 0;
        report = allot_guard_describe(ward, peek_shell_at(grant.start, grant.bytes));
        if (report.fault == ALLOT_FAULT_NONE || allot_guard_holds(ward, grant.start, &unused)) {
            report.fault = ALLOT_FAULT_DOUBLE_FREE;
            report.offset = 0;
        }
    } else if (grant.fault == ALLOT_FAULT_NONE) {
        report.fault = ALLOT_FAULT_BAD_HEADER; // Other data passed for a header, of too few bytes.
    } else if (grant.fault == ALLOT_FAULT_DOUBLE_FREE) {
        report.label = read_epitaph(ward, address);
    }
    if (report.fault != ALLOT_FAULT_DOUBLE_FREE && report.fault != ALLOT_FAULT_FOREIGN_POINTER &&
        report.fault != ALLOT_FAULT_OVERRUN) {
        inquire(ward, address, &report);
    }
    if (report.fault == ALLOT_FAULT_BAD_HEADER && report.label.block == NULL) {
        // A slot never had a header, but its epitaph outlasts its page.
        const allot_label epitaph = read_epitaph(ward, address);
        if (epitaph.freed_at.address != 0) {
            report.fault = ALLOT_FAULT_DOUBLE_FREE;
            report.label = epitaph;
        }
    }
    allot_guard_raise(ward, &report, pointer, site);
}

ALLOT_COLD allot_report allot_guard_explain_damage(guard_ward ward, uintptr_t block)
{
    allot_report report = {
        .fault = ALLOT_FAULT_DAMAGE, .allocator = ward.self, .label = {.block = pointer_to(block)}};
    inquire(ward, block, &report);
    return report;
}

ALLOT_COLD void allot_guard_refuse_damage(guard_ward ward, uintptr_t start, allot_site site)
{
    allot_report report = allot_guard_explain_damage(ward, start + GUARD_FRONT_BYTES);
    allot_guard_raise(ward, &report, pointer_to(start + GUARD_FRONT_BYTES), site);
}

ALLOT_COLD void allot_guard_refuse_owner(guard_ward ward, allot_site site)
{
    allot_report report = {.fault = ALLOT_FAULT_UNKNOWN_OWNER, .allocator = ward.self};
    allot_guard_raise(ward, &report, NULL, site);
}

ALLOT_COLD void allot_guard_report_held(guard_ward ward, guard_cell cell, allot_site site)
{
    const guard_shell shell = shell_in_cell(ward, cell);
    allot_report report = report_of(ward, shell, peek_at_shell(shell, true), cell.freed_at);
    if (report.offset < 0) {
        // Its front is spoilt, which an overrun from the block before would also do.
        const allot_report blamed = allot_guard_explain_damage(ward, shell.block);
        report = blamed.fault != ALLOT_FAULT_DAMAGE ? blamed : report;
    }
    allot_guard_raise(ward, &report, NULL, site);
}

#endif
