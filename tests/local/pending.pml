/* The pending list, visits and thread exit, as in src/local/access.h, pending.c, visit.c and
 * tenancy.c. Each statement is one access to a shared word. The model is sequentially consistent,
 * as the fences make the code; a missing fence is modelled as a load that overtakes the store.
 *
 * The owner has handed out every block. Two other threads free them and help; the owner drains
 * and leaves; a new thread may take its local over. -DFAULT=N seeds a fault that must be caught.
 */
#ifndef BLOCKS
#define BLOCKS 2
#endif
#define NONE 0 /* Blocks count from 1. */

#define PUSH_WITHOUT_COMPARE 1
#define INSIDE_WITHOUT_FENCE 2
#define OWNER_DOES_NOT_WAIT 3
#define LEAVE_WITHOUT_LAST_LOOK 4
#define HELP_WITHOUT_SECOND_LOOK 5
#define JOIN_WITHOUT_CLAIM 6
#ifndef FAULT
#define FAULT 0
#endif

byte next[BLOCKS + 1];
byte pending = NONE, draining = NONE;
bool is_inside, is_visited, is_claimed, is_locked, has_departed;

/* What the properties need. */
bool is_vacant[BLOCKS + 1];
byte with_access;
byte handed_back = 1;
bool calls_collided; /* Somebody gave up, where the design leaves the list to a later call. */
byte finished;

inline lock() { atomic { !is_locked -> is_locked = true } }
inline claim(won) { atomic { won = !is_claimed; is_claimed = true } }

/* One step, with a budget that covers the model's blocks. */
inline drain()
{
    with_access++;
    assert(with_access == 1);
    if
    :: draining == NONE -> atomic { draining = pending; pending = NONE }
    :: else
    fi;
    do
    :: draining != NONE ->
        d_step {
            assert(!is_vacant[draining]);
            is_vacant[draining] = true;
            draining = next[draining]
        }
    :: else -> break
    od;
    with_access--
}

inline catch_up()
{
#if FAULT == INSIDE_WITHOUT_FENCE
    seen = is_visited;
    is_inside = true;
#else
    is_inside = true;
    seen = is_visited;
#endif
    if
    :: seen && FAULT != OWNER_DOES_NOT_WAIT -> lock(); is_locked = false
    :: else
    fi;
    drain();
    is_inside = false
}

inline visit(worked)
{
    claim(worked);
    if
    :: worked ->
        if
        :: has_departed -> drain()
        :: else ->
            lock();
            is_visited = true;
            if
            :: !is_inside -> drain()
            :: else -> worked = false; calls_collided = true
            fi;
            is_visited = false;
            is_locked = false
        fi;
        is_claimed = false
    :: else
    fi
}

proctype freer()
{
    byte block, head;
    bool worked;
    do
    :: atomic { handed_back <= BLOCKS -> block = handed_back; handed_back++ };
        do
        :: head = pending;
            next[block] = head;
            atomic {
                if
                :: pending == head || FAULT == PUSH_WITHOUT_COMPARE -> pending = block; break
                :: else
                fi
            }
        od;
        /* It must help an owner that has left, and may find one that has not far behind. */
        if
        :: true ->
            visit(worked);
            if
            :: worked && pending != NONE && FAULT != HELP_WITHOUT_SECOND_LOOK ->
                visit(worked);
                if :: pending != NONE -> calls_collided = true :: else fi
            :: else
            fi
        :: !has_departed
        fi
    :: handed_back > BLOCKS -> break
    od;
    finished++
}

inline leave()
{
    catch_up();
    has_departed = true;
    if
    :: pending != NONE && FAULT != LEAVE_WITHOUT_LAST_LOOK ->
        visit(seen);
        if :: pending != NONE -> calls_collided = true :: else fi
    :: else
    fi
}

/* The owner, and then a new thread that may take its local over. */
proctype tenants()
{
    bool won, seen;
    leave();
    if
    :: FAULT == JOIN_WITHOUT_CLAIM -> has_departed = false; leave()
    :: claim(won);
        if
        :: won -> has_departed = false; is_claimed = false; leave()
        :: else
        fi
    :: true
    fi;
    finished++
}

init
{
    bool worked;
    byte block;
    atomic { run tenants(); run freer(); run freer() };
    finished == 3;
    /* Unless calls collided in one of the ways noted, an exit strands nothing. */
    assert(pending == NONE || calls_collided);
    /* Whatever happened, one collection finds every block exactly once. */
    visit(worked);
    assert(worked);
    for (block : 1 .. BLOCKS) { assert(is_vacant[block]) }
}
