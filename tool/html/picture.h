/// Where a replay's blocks lie, at each moment of its timeline.
#ifndef ALLOT_TOOL_HTML_PICTURE_H
#define ALLOT_TOOL_HTML_PICTURE_H

#include "html/sites.h"
#include "html/timeline.h"

/// Runs the replay that gave `result` again, for its Picture, as timeline.js has it. With `sites`,
/// that has a map of the moment that `result` describes.
json_t *html_picture(const html_timeline *timeline, replayer *runner, const allocator_setup *setup,
                     const replay_result *result, html_sites *sites);

#endif
