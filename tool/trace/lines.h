/// Splits text into lines, and takes out what a terminal or an editor put in.
#ifndef ALLOT_TOOL_TRACE_LINES_H
#define ALLOT_TOOL_TRACE_LINES_H

#include "trace/input.h"

/// Starts as all zero, but for its input.
typedef struct line_reader {
    trace_input *input;
    uint32_t number; ///< Of the line in `text`, from 1.
    bool is_last;    ///< The file ends here, with no line ending. The line may be empty.
    bool has_seen_nul;
    bool meets_recording; ///< One starts in this line, which is left in the input.
    /// Without its ending, escape sequences and byte order marks. A tab, a no-break space or a NUL
    /// is a space: were a NUL dropped, a damaged digit would leave a smaller number.
    char text[TRACE_MAX_LINE_BYTES + 1];
} line_reader;

/// Reads up to LF, CRLF, CR, CRCRLF or the end of the file. Fails if the line is too long.
bool line_reader_next(line_reader *reader, trace_error *error);

#endif
