// Slabs and caches. Each shows the slots of its own pages: what a slab passes on to its heap, and
// the pages themselves, are that heap's blocks.
#include "base/array.h"
#include "dump/guards.h"
#include "dump/sizes.h"

#include "slab/cache.h"
#include "slab/opening.h"
#include "slab/slots.h"

typedef struct slab_reader {
    dump_reader *reader;
    target_address handle;
    slab_state state;
    uint32_t guard_bytes; ///< Between the map and the state.
    slab_class_id only;   ///< A cache's class; 0 for all of the slab's own.
    uint32_t page_bytes;
    uint32_t slot_bytes;
    uint32_t used_bytes;
    uint32_t open_bytes;
} slab_reader;

static target_address address_of_ref(const slab_reader *slab, slab_ref ref)
{
    return slab->reader->allocator->pointer_bytes == sizeof ref ? ref
                                                                : slab->handle - 0x80000000U + ref;
}

static slab_ref ref_of_class(const slab_reader *slab, slab_class_id id)
{
    return (slab_ref)(slab->handle - address_of_ref(slab, 0)) + id;
}

#define READ_AT(slab, ref, object)                                                                 \
    memory_read((slab)->reader->memory, address_of_ref(slab, ref), object, sizeof *(object))

static slab_class_id class_numbered(const slab_reader *slab, uint32_t index)
{
    return slab_route_bytes_for(slab->reader->allocator->alignment, slab->state.largest_slot) +
           index * ALLOT_SLAB_CLASS_BYTES;
}

static bool state_is_sound(const dump_reader *reader, target_address handle, slab_state *state)
{
    const uint32_t header_bytes = sizes_for(reader->allocator->alignment).slab_header_bytes;
    return memory_read(reader->memory, handle - sizeof *state, state, sizeof *state) &&
           state->stamp.magic == SLAB_MAGIC && state->ground_bytes <= ALLOT_SLAB_MAX_BYTES &&
           state->first_stretch == (state->ground - header_bytes) / ALLOT_SLAB_STRETCH_BYTES &&
           state->stretch_count == slab_stretch_count(state->ground_bytes) &&
           state->class_count - 1 < ALLOT_SLAB_MAX_ROWS && state->largest_slot <= UINT16_MAX &&
           state->oldest_spare < ALLOT_SLAB_SPARE_PAGES;
}

static address_range books_of_slab(const slab_reader *slab)
{
    const uint64_t below = sizeof(slab_state) + slab->guard_bytes +
                           ALLOT_SLAB_MAP_BYTES((uint64_t)slab->state.ground_bytes);
    // With guards, each class has a tally of its own size.
    const uint32_t rows = slab->state.class_count * (slab->guard_bytes != 0 ? 2 : 1);
    return (address_range){slab->handle - below, below + class_numbered(slab, rows)};
}

static target_address map_entry(const slab_reader *slab, uint32_t stretch)
{
    return slab->handle - sizeof(slab_state) - slab->guard_bytes -
           ((uint64_t)stretch + 1) * sizeof(slab_ref);
}

static slab_ref page_in_map(const slab_reader *slab, uint32_t stretch)
{
    return stretch <= slab->state.stretch_count
               ? memory_word(slab->reader->memory, map_entry(slab, stretch))
               : 0;
}

static uint32_t stretch_of(const slab_reader *slab, slab_ref ref)
{
    return ref / ALLOT_SLAB_STRETCH_BYTES - slab->state.first_stretch;
}

static bool is_mapped_page(const slab_reader *slab, slab_ref ref)
{
    return ref != 0 && page_in_map(slab, stretch_of(slab, ref)) == ref;
}

static bool is_routed(const slab_reader *slab, slab_class_id id)
{
    const uint32_t offset = id - class_numbered(slab, 0);
    return offset % ALLOT_SLAB_CLASS_BYTES == 0 &&
           offset / ALLOT_SLAB_CLASS_BYTES < slab->state.class_count;
}

static bool class_is_sound(const slab_class *class)
{
    return class->slot_bytes != 0 && class->inverse == slab_inverse_of(class->slot_bytes);
}

static bool page_is_sound(const slab_reader *slab, slab_ref ref, const slab_page *page)
{
    slab_class class;
    READ_AT(slab, ref_of_class(slab, page->class_id), &class);
    return class_is_sound(&class) && class.slot_bytes == page->slot_bytes &&
           page->inverse == (is_routed(slab, page->class_id) ? class.inverse : SLAB_NO_INVERSE) &&
           page->slots - 1U < ALLOT_SLAB_PAGE_SLOTS &&
           slab_all_slot_bytes(page) <= ref - slab->state.ground &&
           (slab->state.own_bytes != 0 ? page->open & ~slab_slot_bits(page->slots)
                                       : page->open ^ slab_slot_bits(page->slots)) == 0 &&
           (page->used & ~(page->open | SLAB_ATTACHED | SLAB_KEPT)) == 0;
}

/// Checks the links at `own`, in the ring of the class `id`.
static void check_links(const slab_reader *slab, slab_class_id id, slab_ref own)
{
    const slab_ref ring = ref_of_class(slab, id) + (uint32_t)offsetof(slab_class, pages);
    slab_links links;
    slab_links next;
    slab_links previous;
    READ_AT(slab, own, &links);
    READ_AT(slab, links.next, &next);
    READ_AT(slab, links.previous, &previous);
    const bool are_places =
        (links.next == ring ||
         is_mapped_page(slab, links.next - (uint32_t)offsetof(slab_page, links))) &&
        (links.previous == ring ||
         is_mapped_page(slab, links.previous - (uint32_t)offsetof(slab_page, links)));
    if (!are_places || next.previous != own || previous.next != own) {
        reader_note(slab->reader, address_of_ref(slab, own),
                    are_places ? TEAR_TYPICAL : TEAR_POSSIBLE, SUSPECT_STRAY_WRITE,
                    "the links between the slab's pages are overwritten");
    }
}

static void check_filing(const slab_reader *slab, slab_ref ref, const slab_page *page)
{
    slab_class class;
    READ_AT(slab, ref_of_class(slab, page->class_id), &class);
    const bool is_attached = (page->used & SLAB_ATTACHED) != 0;
    if (is_attached != (class.current == ref || slab_free_bits(page) != 0)) {
        reader_note(slab->reader, address_of_ref(slab, ref) + offsetof(slab_page, used),
                    TEAR_TYPICAL, SUSPECT_STRAY_WRITE, "a page is not filed as its slots call for");
    } else if (is_attached && class.current != ref) {
        check_links(slab, page->class_id, ref + (uint32_t)offsetof(slab_page, links));
    }
}

/// The size of the slots of a page whose header is damaged, or 0 if nothing tells.
static uint32_t guess_slot_bytes(const slab_reader *slab, slab_ref ref, const slab_page *page)
{
    for (uint32_t i = 0; i < slab->state.class_count && reader_may_step(slab->reader, 1); i++) {
        slab_class class;
        READ_AT(slab, ref_of_class(slab, class_numbered(slab, i)), &class);
        if (class.current == ref || class.inverse == page->inverse) {
            return class.slot_bytes;
        }
    }
    return 0;
}

static void note_bad_page(const slab_reader *slab, slab_ref ref, const slab_page *page)
{
    const target_address place = address_of_ref(slab, ref);
    const uint32_t bytes = guess_slot_bytes(slab, ref, page);
    found_damage *damage = &slab->reader->allocator->damage;
    reader_note(slab->reader, place, TEAR_NEVER, bytes != 0 ? SUSPECT_OVERRUN : SUSPECT_STRAY_WRITE,
                "the header that follows a page's last slot is overwritten");
    if (damage->address == place && bytes != 0) {
        const uint32_t front_bytes = guard_front_bytes(slab->reader->allocator);
        damage->culprit = (named_block){.address = place - bytes + front_bytes,
                                        .bytes = front_bytes == 0 ? bytes : 0};
    }
}

static void read_page(slab_reader *slab, slab_ref ref)
{
    const target_address place = address_of_ref(slab, ref);
    slab_page page;
    READ_AT(slab, ref, &page);
    if (!page_is_sound(slab, ref, &page)) {
        // A growing cache leaves it to the slab, since nothing tells whose page this was.
        if (slab->only == 0 || slab->state.own_bytes != 0) {
            note_bad_page(slab, ref, &page);
        }
        return;
    }
    if (slab->only != 0 ? page.class_id != slab->only : !is_routed(slab, page.class_id)) {
        return;
    }
    check_filing(slab, ref, &page);
    reader_add_annex(slab->reader, (address_range){place, sizeof page});
    for (uint32_t number = page.slots; number != 0; number--) {
        reader_add_block(slab->reader, place - (uint64_t)number * page.slot_bytes, page.slot_bytes,
                         (page.used & slab_slot_bit(number)) != 0 ? BLOCK_USED : BLOCK_FREE);
    }
    slab->page_bytes += slab_all_slot_bytes(&page) +
                        sizes_for(slab->reader->allocator->alignment).slab_header_bytes;
    slab->slot_bytes += slab_all_slot_bytes(&page);
    slab->used_bytes += count_ones(page.used & page.open) * page.slot_bytes;
    slab->open_bytes += count_ones(page.open) * page.slot_bytes;
}

static void read_pages(slab_reader *slab)
{
    for (uint32_t stretch = 0;
         stretch <= slab->state.stretch_count && reader_may_step(slab->reader, 1); stretch++) {
        const slab_ref ref = page_in_map(slab, stretch);
        // A page counts at its last entry.
        if (ref == 0 || page_in_map(slab, stretch + 1) == ref) {
            continue;
        }
        if (stretch_of(slab, ref) == stretch &&
            ref - slab->state.ground < slab->state.ground_bytes) {
            read_page(slab, ref);
        } else {
            reader_note(slab->reader, map_entry(slab, stretch), TEAR_POSSIBLE, SUSPECT_STRAY_WRITE,
                        "the map of the slab's pages is overwritten");
        }
    }
}

/// Returns the size of its slots.
static uint32_t check_class(const slab_reader *slab, slab_class_id id)
{
    const slab_ref ref = ref_of_class(slab, id);
    slab_class class;
    READ_AT(slab, ref, &class);
    if (!class_is_sound(&class) || (class.current != ref && !is_mapped_page(slab, class.current))) {
        reader_note(slab->reader, address_of_ref(slab, ref),
                    class_is_sound(&class) ? TEAR_POSSIBLE : TEAR_NEVER, SUSPECT_STRAY_WRITE,
                    "a size class is overwritten");
        return class.slot_bytes;
    }
    check_links(slab, id, ref + (uint32_t)offsetof(slab_class, pages));
    return class.slot_bytes;
}

static void check_classes(const slab_reader *slab)
{
    const uint32_t step = sizes_for(slab->reader->allocator->alignment).slab_step_bytes;
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < slab->state.class_count; i++) {
        const slab_class_id id = class_numbered(slab, i);
        const uint32_t slot_bytes = check_class(slab, id);
        for (; bytes <= slot_bytes && reader_may_step(slab->reader, 1); bytes += step) {
            const target_address route = slab->handle + bytes / step * sizeof(slab_half);
            if ((uint16_t)memory_word(slab->reader->memory, route) != id) {
                reader_note(slab->reader, route, TEAR_NEVER, SUSPECT_STRAY_WRITE,
                            "the table from sizes to classes is overwritten");
                return;
            }
        }
    }
}

/// `own_bytes` is the memory of a fixed slab or cache.
static void read_slots(slab_reader *slab, uint32_t own_bytes, const failure_record *failures)
{
    found_allocator *allocator = slab->reader->allocator;
    slab->reader->guards_end = slab->handle - sizeof(slab_state);
    slab->guard_bytes = guard_state_bytes(slab->reader, slab->reader->guards_end);
    const bool has_map = allocator->checks != 2 || slab->guard_bytes != 0;
    const address_range books = books_of_slab(slab);
    const address_range ground = {address_of_ref(slab, slab->state.ground),
                                  slab->state.ground_bytes};
    reader_add_region(slab->reader, ground);
    if (has_map && reader_requires(slab->reader, books) && reader_requires(slab->reader, ground)) {
        read_pages(slab);
        if (slab->only == 0 || own_bytes != 0) {
            check_classes(slab);
        } else {
            check_class(slab, slab->only);
        }
    }
    if (slab->only == 0) {
        allocator->state = books;
    } else if (own_bytes != 0) {
        allocator->state.bytes = range_end(books) - allocator->state.start;
    }
    allocator->home = allocator->state;
    if (own_bytes != 0) {
        allocator->home.bytes = range_end(ground) - allocator->state.start;
    }
    const free_gauge gauge = {.lowest = slab->slot_bytes - slab->open_bytes,
                              .above_lowest = slab->open_bytes - slab->used_bytes};
    allocator->stats =
        stats_from(own_bytes != 0 ? own_bytes : (uint32_t)allocator->state.bytes + slab->page_bytes,
                   slab->slot_bytes, &gauge, failures);
    allocator->has_low_water = own_bytes != 0;
}

static bool is_sound_slab(const dump_reader *reader)
{
    slab_state state;
    return state_is_sound(reader, reader->allocator->handle, &state);
}

static void read_slab(dump_reader *reader)
{
    found_allocator *allocator = reader->allocator;
    slab_reader slab = {.reader = reader, .handle = allocator->handle};
    READ_STATE(reader, &slab.state);
    if (wide_address(slab.state.heap) != 0) {
        APPEND(allocator->members, allocator->member_count, wide_address(slab.state.heap));
    }
    read_slots(&slab, slab.state.own_bytes, &slab.state.failures);
}

static bool is_sound_cache(const dump_reader *reader)
{
    allot_cache cache;
    slab_state state;
    return READ_STATE(reader, &cache) && cache.class_id != 0 &&
           state_is_sound(reader, wide_address(cache.slab), &state) &&
           (cache.own_bytes != 0) == (state.own_bytes != 0) &&
           (cache.own_bytes == 0 ||
            wide_address(cache.slab) - reader->allocator->handle < cache.own_bytes);
}

static void read_cache(dump_reader *reader)
{
    allot_cache cache;
    READ_STATE(reader, &cache);
    slab_reader slab = {
        .reader = reader, .handle = wide_address(cache.slab), .only = cache.class_id};
    state_is_sound(reader, slab.handle, &slab.state);
    reader->allocator->is_locked = slab.state.lock.word != 0;
    read_slots(&slab, cache.own_bytes, &cache.failures);
}

const stamp_format slab_format = {
    .kind = FOUND_SLAB,
    .magic = SLAB_MAGIC,
    .version = SLAB_FORMAT_VERSION,
    .state_bytes = sizeof(slab_state),
    .handle_offset = sizeof(slab_state),
    .lock_offset = offsetof(slab_state, lock),
    .is_sound = is_sound_slab,
    .read = read_slab,
};

const stamp_format cache_format = {
    .kind = FOUND_CACHE,
    .magic = CACHE_MAGIC,
    .version = SLAB_FORMAT_VERSION,
    .state_bytes = sizeof(allot_cache),
    .is_sound = is_sound_cache,
    .read = read_cache,
};
