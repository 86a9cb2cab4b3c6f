/// What watched_port.h shows to a test, for the calling thread. Nothing changes without that port.
#ifndef ALLOT_TESTS_SUPPORT_LOCK_WATCH_H
#define ALLOT_TESTS_SUPPORT_LOCK_WATCH_H

extern _Thread_local unsigned long locks_taken;
extern _Thread_local unsigned long locks_held;

/// Unless NULL, these run before each lock and after each unlock, as an interrupt could.
extern _Thread_local void (*before_lock)(void);
extern _Thread_local void (*after_unlock)(void);

#endif
