/// What a trace asks for, whatever the allocator: sizes, lifetimes, call sites, owners and leaks.
#ifndef ALLOT_TOOL_HTML_PROFILE_H
#define ALLOT_TOOL_HTML_PROFILE_H

#include "html/sites.h"
#include "trace/trace.h"

/// A Profile, as profile.js has it, of the whole trace. Its live blocks are those after the first
/// `live_after` events.
json_t *html_profile(const trace_log *trace, size_t live_after, html_sites *sites);

#endif
