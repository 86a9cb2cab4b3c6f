/// The reports of `allot inspect`, and the words that they share.
#ifndef ALLOT_TOOL_REPORT_INSPECT_H
#define ALLOT_TOOL_REPORT_INSPECT_H

#include "dump/findings.h"
#include "report/phrase.h"

/// The most blocks that the JSON lists, over all allocators, in each kind of list.
#define INSPECT_JSON_MAX_BLOCKS 50000

/// `lists_blocks` adds a line for every block.
void report_inspect_text(FILE *out, const dump_findings *findings, bool lists_blocks);

/// False on a write error.
bool report_inspect_json(FILE *out, const dump_findings *findings);

const char *verdict_name(dump_verdict verdict);
const char *kind_name(found_kind kind);
const char *block_state_name(block_state state);
const char *fault_name(uint32_t fault);

/// "heap at 0x20000054 (in memory)"
phrase describe_allocator(const found_allocator *allocator);

/// "parse (json.c:120)", or the address if there is no name for it. `program` may be NULL.
phrase describe_site(const elf_program *program, target_address site);

/// "0x20000400, 24 bytes, from parse (json.c:120), owner 2"
phrase describe_block(const dump_findings *findings, const named_block *block);

// Each of these is whole sentences, or is empty if there is nothing to say.

/// Why the allocator has its verdict.
phrase explain_verdict(const dump_findings *findings, const found_allocator *allocator);

/// The verdict of the whole dump.
phrase explain_findings(const dump_findings *findings);

phrase explain_mid_call(const found_allocator *allocator);
phrase explain_last_fault(const dump_findings *findings, const found_allocator *allocator);
phrase explain_roots(const dump_findings *findings);
phrase explain_match(const dump_findings *findings);

#endif
