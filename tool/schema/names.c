#include "schema/names.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct claimed_name {
    claimed_name *older;
    const char *origin;
    name_scope scope;
    char text[];
};

static const char keywords[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned"
    " using virtual void volatile wchar_t while xor xor_eq ";

static const char macros[] =
    " NULL EOF BUFSIZ NAN INFINITY HUGE_VAL HUGE_VALF HUGE_VALL NDEBUG DEBUG I complex imaginary"
    " noreturn errno stdin stdout stderr assert offsetof linux unix i386 CHAR_BIT CLOCKS_PER_SEC"
    " EXIT_FAILURE EXIT_SUCCESS SEEK_SET SEEK_CUR SEEK_END TIME_UTC L_tmpnam P_tmpdir WEOF"
    " math_errhandling EDOM ERANGE EILSEQ EINVAL ENOMEM EIO EBUSY EAGAIN ENOENT EPERM EINTR EEXIST"
    " SIGABRT SIGFPE SIGILL SIGINT SIGSEGV SIGTERM SIG_DFL SIG_ERR SIG_IGN M_E M_PI BIG_ENDIAN"
    " LITTLE_ENDIAN BYTE_ORDER st_atime st_mtime st_ctime sa_handler si_pid si_uid si_value"
    " si_status si_addr va_arg va_copy va_end va_start ";

/// Each begins names of <limits.h>, <stdint.h> or <float.h>.
static const char limit_prefixes[] =
    " CHAR SCHAR UCHAR WCHAR WINT SHRT USHRT INT UINT LONG ULONG LLONG ULLONG SIZE SSIZE PTRDIFF"
    " SIG RAND FILENAME FOPEN TMP MB PATH NAME FLT DBL LDBL INT8 INT16 INT32 INT64 UINT8 UINT16"
    " UINT32 UINT64 INTMAX UINTMAX INTPTR UINTPTR ";

static const char library_names[] =
    " main std FILE tm timespec timeval timezone abort abs atexit atof atoi atol bsearch calloc div"
    " exit free getenv labs malloc qsort rand random realloc srand system aligned_alloc quick_exit"
    " clock time difftime mktime gmtime localtime asctime ctime clock_gettime timer_create"
    " timer_delete signal raise remove rename fclose fflush fopen fread fwrite fseek ftell getc "
    "gets"
    " getchar getline putc putchar puts printf fprintf sprintf snprintf scanf perror rewind memchr"
    " memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strlen strncmp strncpy strstr"
    " strtok index rindex acos asin atan ceil cos exp fabs floor fmod gamma log log2 log10 nan pow"
    " remainder round sin sqrt tan trunc y0 y1 yn j0 j1 jn access alarm close link open pause pipe"
    " read select sleep socket stat sync unlink wait write uint ulong ushort jmp_buf va_list"
    " sem_init mtx_init cnd_init thrd_create tss_create tss_delete atomic_init pthread_create ";

/// Parameters and variables of generated functions, which would hide a type of the same name.
static const char own_locals[] =
    " txn object created found value data cursor direction key low high memory bytes parent changes"
    " counts count space a b handle base keys length none name plan ";

bool names_listed(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; length != 0 && (at = strstr(at, word)) != NULL; at++) {
        if (at > list && at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool is_limit(const char *name)
{
    const char *const last = strrchr(name, '_');
    char first[sizeof "UINTPTR_"];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(name, "_"), name);
    return last != NULL && names_listed(limit_prefixes, first) &&
           names_listed(" _MIN _MAX _C _WIDTH _EPSILON _DIG _RADIX ", last);
}

/// Why `name` cannot be used, or NULL.
static const char *objection_to(const char *name, name_scope scope)
{
    const size_t length = strlen(name);
    if (names_listed(keywords, name)) {
        return "is a keyword of C or C++";
    }
    if (name[0] == '_' || strstr(name, "__") != NULL) {
        return "is reserved in C or C++, for its underscores";
    }
    if (strncasecmp(name, "allot_", 6) == 0) {
        return "starts as Allot's own names do";
    }
    if (names_listed(macros, name) || is_limit(name)) {
        return "is a macro of the C library or the compiler";
    }
    if (length > 2 && strcmp(name + length - 2, "_t") == 0 &&
        (scope == NAME_GLOBAL || strncmp(name, "int", 3) == 0 || strncmp(name, "uint", 4) == 0)) {
        return "ends in _t, as the C library's types do";
    }
    if (scope == NAME_GLOBAL && names_listed(library_names, name)) {
        return "is a name of the C library";
    }
    return scope == NAME_GLOBAL && names_listed(own_locals, name)
               ? "is a parameter or member in the generated code"
               : NULL;
}

static void report_clash(name_list *self, const char *name, const char *one, const char *other)
{
    if (one == NULL || other == NULL) {
        source_fail(self->source, one == NULL ? other : one,
                    "the C name '%s' also comes from the file's name", name);
        return;
    }
    source_fail(self->source, one > other ? one : other, "the C name '%s' also comes from line %u",
                name, source_line_of(self->source, one > other ? other : one));
}

void names_claim(name_list *self, const char *name, name_scope scope, const char *origin)
{
    const char *const objection = objection_to(name, scope);
    if (objection != NULL) {
        source_fail(self->source, origin, "the C name '%s' %s", name, objection);
    }
    for (const claimed_name *other = self->newest; other != NULL && !self->source->has_failed;
         other = other->older) {
        if (strcmp(other->text, name) != 0) {
            continue;
        }
        if (scope == NAME_GLOBAL || other->scope == NAME_GLOBAL) {
            report_clash(self, name, origin, other->origin);
        }
        return;
    }
    const size_t bytes = strlen(name) + 1;
    claimed_name *const claim = malloc(sizeof *claim + bytes);
    if (claim == NULL) {
        source_fail(self->source, self->source->text, "this computer is out of memory");
        return;
    }
    *claim = (claimed_name){.older = self->newest, .origin = origin, .scope = scope};
    memcpy(claim->text, name, bytes);
    self->newest = claim;
}

void names_release(name_list *self)
{
    while (self->newest != NULL) {
        claimed_name *const older = self->newest->older;
        free(self->newest);
        self->newest = older;
    }
}
