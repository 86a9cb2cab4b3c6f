/// Reading a snapshot's numbers and names. Each block is verified before a byte of it is used.
/// After a failure, all that is read is zero.
#ifndef ALLOT_STORE_RECEIVE_H
#define ALLOT_STORE_RECEIVE_H

#include "store/snapshot.h"

/// Does nothing after an earlier failure.
void allot_store_refuse(store_stream *stream, allot_store_status status);
void allot_store_refuse_as_damaged(store_stream *stream);

uint32_t allot_store_receive_byte(store_stream *stream);
uint32_t allot_store_receive_word(store_stream *stream);
uint64_t allot_store_receive_number(store_stream *stream);

/// A number, of which more than `most` is damage.
uint32_t allot_store_receive_count(store_stream *stream, uint32_t most);

/// Reads a name and ends it with a NUL, within `bytes`. Returns its length.
uint32_t allot_store_receive_name(store_stream *stream, char *name, uint32_t bytes);

/// Starts a stream that has its `read`, and returns the snapshot's sequence number.
uint64_t allot_store_receive_header(store_stream *stream);

/// Reads the remaining blocks. Damage in them outranks any refusal of what came before.
void allot_store_receive_rest(store_stream *stream);

#endif
