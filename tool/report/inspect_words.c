#include "report/inspect.h"
#include "report/number.h"

#include <allot/hooks.h>

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

const char *verdict_name(dump_verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_HEALTHY] = "healthy",
        [VERDICT_EXHAUSTED] = "exhausted",
        [VERDICT_FRAGMENTED] = "fragmented",
        [VERDICT_CORRUPT] = "corrupt",
    };
    return names[verdict];
}

const char *kind_name(found_kind kind)
{
    static const char *const names[] = {
        [FOUND_HEAP] = "heap",     [FOUND_BANKS] = "banks",         [FOUND_ARENA] = "arena",
        [FOUND_POOL] = "pool",     [FOUND_BITMAP] = "bitmap",       [FOUND_SLAB] = "slab",
        [FOUND_CACHE] = "cache",   [FOUND_LIST_HEAP] = "list_heap", [FOUND_HEAP_4] = "heap_4",
        [FOUND_HEAP_5] = "heap_5", [FOUND_LOCAL] = "local_group",
    };
    return names[kind];
}

const char *block_state_name(block_state state)
{
    static const char *const names[] = {
        [BLOCK_USED] = "used",
        [BLOCK_FREE] = "free",
        [BLOCK_HELD] = "quarantined",
        [BLOCK_UNKNOWN] = "unreadable",
    };
    return names[state];
}

const char *fault_name(uint32_t fault)
{
    static const char *const names[] = {
        [ALLOT_FAULT_DOUBLE_FREE] = "double_free",
        [ALLOT_FAULT_FOREIGN_POINTER] = "foreign_pointer",
        [ALLOT_FAULT_MISALIGNED_POINTER] = "misaligned_pointer",
        [ALLOT_FAULT_BAD_HEADER] = "bad_header",
        [ALLOT_FAULT_DAMAGE] = "damage",
        [ALLOT_FAULT_STALE_MARK] = "stale_mark",
        [ALLOT_FAULT_FROZEN] = "frozen",
        [ALLOT_FAULT_OVERRUN] = "overrun",
        [ALLOT_FAULT_UNDERRUN] = "underrun",
        [ALLOT_FAULT_WRITE_AFTER_FREE] = "write_after_free",
        [ALLOT_FAULT_UNKNOWN_OWNER] = "unknown_owner",
    };
    return fault < sizeof names / sizeof *names && names[fault] != NULL ? names[fault] : "unknown";
}

phrase describe_allocator(const found_allocator *allocator)
{
    phrase words = {{0}};
    say(&words, "%s at 0x%" PRIx64, kind_name(allocator->kind), allocator->handle);
    if (allocator->symbol.text[0] != '\0') {
        say(&words, " (in %s)", allocator->symbol.text);
    }
    return words;
}

phrase describe_site(const elf_program *program, target_address site)
{
    phrase words = {{0}};
    const source_place place =
        program == NULL || site == 0 ? (source_place){0} : elf_place_of_call(program, site);
    if (site == 0) {
        say(&words, "an unknown site");
    } else if (place.function.text[0] == '\0') {
        say(&words, "0x%" PRIx64, site);
    } else if (place.line == 0) {
        say(&words, "%s (0x%" PRIx64 ")", place.function.text, site);
    } else {
        say(&words, "%s (%s:%" PRIu32 "%s%s)", place.function.text, place.file.text, place.line,
            place.inlined_into.text[0] != '\0' ? ", inlined into " : "", place.inlined_into.text);
    }
    return words;
}

phrase describe_block(const dump_findings *findings, const named_block *block)
{
    phrase words = {{0}};
    say(&words, "%s%s0x%" PRIx64, block->symbol.text, block->symbol.text[0] != '\0' ? " at " : "",
        block->address);
    if (block->bytes != 0 || block->origin.is_known) {
        say(&words, ", %s", counted(block->bytes, "byte").text);
    }
    if (block->origin.site != 0) {
        say(&words, ", from %s", describe_site(findings->program, block->origin.site).text);
    }
    if (block->origin.owner != 0) {
        say(&words, ", owner %u", block->origin.owner);
    }
    return words;
}

static void say_contents(phrase *words, const found_damage *damage)
{
    char text[sizeof damage->contents + 1] = {0};
    size_t printable = 0;
    say(words, " The bytes there are");
    for (size_t i = 0; i < sizeof damage->contents; i++) {
        say(words, " %02x", damage->contents[i]);
        if (printable == i && isprint(damage->contents[i])) {
            text[printable++] = (char)damage->contents[i];
        }
    }
    say(words, printable >= 4 ? " (\"%s\")." : "%.0s.", text);
}

static void say_damage(phrase *words, const dump_findings *findings, const found_damage *damage)
{
    static const char *const deeds[] = {
        [SUSPECT_OVERRUN] = "a write past the end of",
        [SUSPECT_UNDERRUN] = "a write before the start of",
        [SUSPECT_WRITE_AFTER_FREE] = "a write after free to",
    };
    say(words, "At 0x%" PRIx64 ", %s.", damage->address, damage->what);
    say_contents(words, damage);
    if (damage->suspicion != SUSPECT_STRAY_WRITE) {
        say(words, " The likely culprit is %s %s%s", deeds[damage->suspicion],
            damage->culprit.symbol.text[0] != '\0' ? "" : "the block at ",
            describe_block(findings, &damage->culprit).text);
        if (damage->freed_at != 0) {
            say(words, ", freed by %s", describe_site(findings->program, damage->freed_at).text);
        }
        say(words, ".");
    }
    if (damage->tear != TEAR_NEVER) {
        say(words,
            " A dump taken in the middle of a call can look the same, but nothing shows that "
            "this one was.");
    }
}

static void say_request(phrase *words, const found_allocator *allocator)
{
    const allot_failure *request = &allocator->shortage.request;
    if (request->bytes == (allocator->pointer_bytes == 4 ? UINT32_MAX : SIZE_MAX)) {
        say(words, "A request whose size overflowed");
    } else {
        say(words, "A request for %s", counted(request->bytes, "byte").text);
    }
    if (request->alignment > allocator->alignment &&
        request->alignment > allocator->granule_bytes) {
        say(words, " aligned to %s", grouped(request->alignment).text);
    }
}

static void say_holes(phrase *words, const found_allocator *allocator)
{
    const found_shortage *shortage = &allocator->shortage;
    if (shortage->fits_now || allocator->block_count == 0) {
        say(words, ", but in no hole large enough.");
        return;
    }
    if (shortage->request.free_bytes != allocator->stats.free_bytes) {
        say(words, ". Now %s are free", grouped(allocator->stats.free_bytes).text);
    }
    say(words, " in %s, and the largest holds %s.", counted(allocator->census.holes, "hole").text,
        grouped(allocator->census.largest_hole_bytes).text);
    if (shortage->cause == SHORTAGE_PASSED_OVER) {
        say(words, " That is enough, but the constant-time search tries only the first hole of the "
                   "request's own size class, then larger classes.");
    } else if (shortage->blocker_count != 0) {
        say(words, " Freeing %s would make a hole of %s.",
            counted(shortage->blocker_count, "block").text,
            counted(shortage->merged_bytes, "byte").text);
    }
}

static void say_shortage(phrase *words, const found_allocator *allocator)
{
    const found_shortage *shortage = &allocator->shortage;
    say_request(words, allocator);
    say(words, shortage->is_hypothetical ? " fails" : " failed");
    if (shortage->cause == SHORTAGE_DENIED) {
        say(words,
            ", but there is room for it. A quota or an injected failure is the likely cause.");
        return;
    }
    if (shortage->cause == SHORTAGE_TOO_LARGE) {
        say(words, ", and would even with nothing allocated.");
    } else if (allocator->kind == FOUND_SLAB || allocator->kind == FOUND_CACHE) {
        say(words, " with no free slot of its size.");
    } else if (shortage->cause != SHORTAGE_TOO_LITTLE) {
        say(words, " with %s free", counted(shortage->request.free_bytes, "byte").text);
        say_holes(words, allocator);
    } else if (allocator->kind == FOUND_BANKS) {
        say(words, ": no bank that it could use had room.");
    } else {
        say(words, " with only %s free.", counted(shortage->request.free_bytes, "byte").text);
    }
    if (shortage->fits_now) {
        say(words, " Memory has been freed since, and it would fit now.");
    }
}

phrase explain_verdict(const dump_findings *findings, const found_allocator *allocator)
{
    phrase words = {{0}};
    if (allocator->verdict == VERDICT_CORRUPT) {
        say_damage(&words, findings, &allocator->damage);
    } else if (allocator->verdict != VERDICT_HEALTHY) {
        say_shortage(&words, allocator);
    } else if (allocator->shortage.is_hypothetical) {
        say_request(&words, allocator);
        say(&words, " fits.");
    } else if (allocator->is_unread) {
        say(&words, "It was not checked, since it does not lie over a heap in this dump.");
    }
    return words;
}

/// Leaks leave the verdict healthy, but are the first thing that their owner wants to hear of.
static void say_leaks(phrase *words, const dump_findings *findings)
{
    block_census sum = {0};
    site_tally worst = {0};
    for (size_t i = 0; i < findings->allocator_count; i++) {
        const found_allocator *const allocator = &findings->allocators[i];
        sum.unreachable_blocks += allocator->census.unreachable_blocks;
        sum.unreachable_bytes += allocator->census.unreachable_bytes;
        for (size_t j = 0; j < allocator->site_count; j++) {
            if (allocator->sites[j].unreachable_blocks > worst.unreachable_blocks) {
                worst = allocator->sites[j];
            }
        }
    }
    if (sum.unreachable_blocks == 0) {
        return;
    }
    say(words, " But nothing points to %s in %s", counted(sum.unreachable_bytes, "byte").text,
        counted(sum.unreachable_blocks, "block").text);
    if (worst.site != 0) {
        say(words, ", %s from %s",
            worst.unreachable_blocks == sum.unreachable_blocks
                ? "leaked"
                : grouped(worst.unreachable_blocks).text,
            describe_site(findings->program, worst.site).text);
    }
    say(words, ".");
}

phrase explain_findings(const dump_findings *findings)
{
    phrase words = {{0}};
    if (findings->subject != NULL) {
        say(&words, "The %s %s %s. %s", describe_allocator(findings->subject).text,
            findings->subject->kind == FOUND_BANKS ? "are" : "is", verdict_name(findings->verdict),
            explain_verdict(findings, findings->subject).text);
        return words;
    }
    bool is_mid_call = false;
    bool is_asked = false;
    bool was_misused = false;
    bool keeps_records = true;
    for (size_t i = 0; i < findings->allocator_count; i++) {
        is_mid_call |= findings->allocators[i].mid_call != MID_CALL_NO;
        was_misused |= findings->allocators[i].last_fault.fault != ALLOT_FAULT_NONE;
        keeps_records &= !is_kernel_heap(&findings->allocators[i]);
        is_asked |= findings->allocators[i].shortage.is_hypothetical;
    }
    const char *const failures = keeps_records ? ", and no failed request on record"
                                               : ". FreeRTOS's heap keeps no record of failures: "
                                                 "if a request failed, give its size with --wanted";
    say(&words, "Healthy: no damage%s.%s", is_asked ? ", and the request fits" : failures,
        is_mid_call ? " The dump seems to have been taken in the middle of a call." : "");
    say(&words, "%s", was_misused ? " A misuse was refused and reported." : "");
    say_leaks(&words, findings);
    return words;
}

phrase explain_mid_call(const found_allocator *allocator)
{
    static const char *const signs[] = {
        [MID_CALL_BY_STATE] = "That is what a call leaves if it is stopped half-way",
        [MID_CALL_BY_LOCK] = "The allocator is locked, so a call was stopped half-way",
        [MID_CALL_BY_PC] = "The processor was stopped inside a call",
    };
    phrase words = {{0}};
    if (allocator->mid_call != MID_CALL_NO) {
        say(&words,
            "At 0x%" PRIx64 " the bookkeeping is inconsistent. %s. If a later dump shows "
            "the same, it is damage.",
            allocator->damage.address, signs[allocator->mid_call]);
    }
    return words;
}

phrase explain_last_fault(const dump_findings *findings, const found_allocator *allocator)
{
    const reported_fault *last = &allocator->last_fault;
    phrase words = {{0}};
    if (last->fault == ALLOT_FAULT_NONE) {
        return words;
    }
    say(&words, "The last fault reported was %s, of the block at %s", fault_name(last->fault),
        describe_block(findings, &last->block).text);
    if (last->freed_at != 0) {
        say(&words, ", freed by %s", describe_site(findings->program, last->freed_at).text);
    }
    say(&words, ". It was found by %s.", describe_site(findings->program, last->found_at).text);
    return words;
}

phrase explain_roots(const dump_findings *findings)
{
    phrase words = {{0}};
    if (findings->roots == ROOTS_UNKNOWN) {
        say(&words,
            "Leaks were not looked for, since the dump may lack the statics or the stack. "
            "Give %s--whole-ram if it has them.",
            findings->match == PROGRAM_NOT_GIVEN ? "--elf, or " : "");
    } else if (findings->roots == ROOTS_LACKING) {
        say(&words,
            "Leaks were not looked for, since the dump lacks memory that may point to blocks");
        if (findings->missing_root_count != 0) {
            say(&words, ", such as 0x%" PRIx64 " to 0x%" PRIx64, findings->missing_roots[0].start,
                range_end(findings->missing_roots[0]));
        }
        say(&words, ".");
    } else if (findings->roots == ROOTS_WITHOUT_REGISTERS) {
        say(&words,
            "The dump has no registers, so a block that only a register points to counts as "
            "unreachable.");
    }
    return words;
}

phrase explain_match(const dump_findings *findings)
{
    phrase words = {{0}};
    if (findings->mismatch != NULL) {
        say(&words, "The ELF file %s: %s.",
            findings->match == PROGRAM_REJECTED ? "was not used"
                                                : "may be of another build, and its names wrong",
            findings->mismatch);
    }
    return words;
}
