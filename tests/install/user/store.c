// Uses the code that the build generates from notes.schema.
#include "notes.h"

NOTES_DEFINE(one, 1, 2);

int main(void)
{
    allot_txn txn;
    allot_txn_begin(&txn, one_init(), ALLOT_TXN_WRITE, NULL);
    const bool is_made = Note_new(&txn, &(Note_data){7}, NULL) == ALLOT_STORE_OK;
    return is_made && Note_new(&txn, &(Note_data){8}, NULL) == ALLOT_STORE_FULL ? 0 : 1;
}
