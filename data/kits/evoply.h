/* evoply.h: lets evoply tune the constants of an engine that is written in C or C++.
 *
 * SPDX-License-Identifier: 0BSD
 * Any program may include, change and pass on this file, with or without this notice.
 *
 * 1. Include it wherever weights are declared, and wrap each declaration in a mark:
 *
 *        EVOPLY_NUMBERS(Tempo, const int Tempo = 18);
 *        EVOPLY_PAIRS(Passed, static const Score Passed[8] = { S(0, 0), S(5, 12) });
 *        EVOPLY_CONSTANT(PAWN_VALUE, 100);      in place of a #define or an enumerator
 *        extern EVOPLY_CONST int Tempo;         wherever a marked weight is declared again
 *
 * 2. In one source file, say how to evaluate a position, and how any pairs are packed:
 *
 *        EVOPLY_EVALUATE(fen) { Board board; set_up(&board, fen); return evaluate(&board); }
 *        EVOPLY_PAIR_TYPE(Score, mg_of(pair), eg_of(pair), S(mg, eg));
 *
 * 3. Show the kit each whole line of input before the engine looks at it:
 *
 *        if (evoply_command(line)) continue;      or evoply_command_sized(data, size)
 *
 * 4. Have whatever is computed from weights computed again when they change:
 *
 *        EVOPLY_REFRESH(init_tables(); clear_pawn_cache());
 *        EVOPLY_DERIVED(Table, constexpr auto Table = make_table());     in C++
 *        EVOPLY_CONSTEXPR auto make_table() { ... }                      in C++
 *        EVOPLY_DERIVED_C(Values, const int Values[2], { 0, PAWN_VALUE });   in C: no `=`
 *
 * Build with -DEVOPLY for tuning, which needs C++17, or C11 with GCC or Clang. Without it the marks
 * vanish, and the constants stay constants.
 */
#ifndef EVOPLY_H
#define EVOPLY_H

#ifndef EVOPLY

#define EVOPLY_NUMBERS(name, ...) __VA_ARGS__
#define EVOPLY_PAIRS(name, ...) __VA_ARGS__
#define EVOPLY_DERIVED(name, ...) __VA_ARGS__
#define EVOPLY_DERIVED_C(name, declaration, ...) declaration = __VA_ARGS__
#ifdef __cplusplus
#define EVOPLY_CONSTANT(name, value) static constexpr int name = value
#else
#define EVOPLY_CONSTANT(name, value) enum { name = value }
#endif
#define EVOPLY_CONST const
#define EVOPLY_CONSTEXPR constexpr
/* The declaration of a struct takes the semicolon that follows, and does nothing else. */
#define EVOPLY_PAIR_TYPE(...) struct evoply_nothing
#define EVOPLY_REFRESH(...) struct evoply_nothing
#ifdef __GNUC__
#define EVOPLY_EVALUATE(fen) __attribute__((unused)) static inline double evoply_unused(const char *fen)
#else
#define EVOPLY_EVALUATE(fen) static inline double evoply_unused(const char *fen)
#endif
#define evoply_command(line) 0
#define evoply_command_sized(data, size) 0

#else /* The tuning build. */

/* An engine's choice of warnings is meant for its own code. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#if __cplusplus < 201703L && !defined(_MSVC_LANG)
#error "the tuning build needs C++17; add -std=c++17"
#endif
#include <iterator>
#include <type_traits>
#define EVOPLY_LINKAGE_ extern "C"
#else
#ifndef __GNUC__
#error "in C, the tuning build needs GCC or Clang"
#endif
#define EVOPLY_LINKAGE_ extern
#endif

#define EVOPLY_MOST_DIMENSIONS_ 6

/* How the engine packs a pair. Half 0 is the middle game, and half 1 the endgame. */
struct evoply_packing {
    size_t size;
    double (*half)(const void *pair, int half);
    void (*make)(void *pair, int mg, int eg);
};

/* A marked declaration: `count` entries of `size` bytes each. */
struct evoply_mark {
    const char *name, *source, *file;
    int line;
    /* 'i', 'u' or 'f' for signed, unsigned or real numbers, and 'p' for pairs. */
    char kind;
    struct evoply_packing packing;
    void *data;
    size_t size, count;
    /* The sizes of an array, and then zeros. */
    size_t shape[EVOPLY_MOST_DIMENSIONS_ + 1];
    /* A `static` declaration in a header has a copy in each source file that includes it. */
    struct evoply_mark *next, *copy;
};

/* Computes something from the weights again, and tells whether `target` has changed by that. */
struct evoply_hook {
    int (*run)(void *target);
    void *target;
    struct evoply_hook *next;
};

struct evoply_state {
    struct evoply_mark *marks;
    struct evoply_hook *derived, *refreshes;
    /* Whether a weight has changed since the hooks last ran. */
    int is_stale;
};

/* These are named after the macros that define them, for the sake of the linker's complaints. */
EVOPLY_LINKAGE_ struct evoply_packing evoply_packing_of_EVOPLY_PAIR_TYPE(void);
EVOPLY_LINKAGE_ struct evoply_state *evoply_state_of_EVOPLY_EVALUATE(void);
EVOPLY_LINKAGE_ double evoply_score_of_EVOPLY_EVALUATE(const char *fen);
#define evoply_state_() evoply_state_of_EVOPLY_EVALUATE()

/* ---- Reading and writing entries ---- */

#define EVOPLY_EACH_TYPE_(X) \
    X('i', int32_t) X('i', int16_t) X('i', int8_t) X('i', int64_t) X('f', float) \
    X('u', uint32_t) X('u', uint16_t) X('u', uint8_t) X('u', uint64_t) X('f', double)

static inline double evoply_get_(const struct evoply_mark *mark, size_t index, int half) {
    const char *entry = (const char *)mark->data + index * mark->size;
    if (mark->kind == 'p') return mark->packing.half(entry, half);
#define EVOPLY_GET_(letter, type) \
    if (mark->kind == letter && mark->size == sizeof(type)) { \
        type number; \
        memcpy(&number, entry, sizeof number); \
        return (double)number; \
    }
    EVOPLY_EACH_TYPE_(EVOPLY_GET_)
    return 0;
}

static inline void evoply_put_(struct evoply_mark *mark, size_t index, int half, double value) {
    char *entry = (char *)mark->data + index * mark->size;
    if (mark->kind == 'p') {
        int halves[2] = {(int)mark->packing.half(entry, 0), (int)mark->packing.half(entry, 1)};
        halves[half] = (int)value;
        mark->packing.make(entry, halves[0], halves[1]);
    }
#define EVOPLY_PUT_(letter, type) \
    if (mark->kind == letter && mark->size == sizeof(type)) { \
        type number = (type)value; \
        memcpy(entry, &number, sizeof number); \
    }
    EVOPLY_EACH_TYPE_(EVOPLY_PUT_)
}

/* What follows `prefix` in `text`; null if it does not start so, or is null itself. */
static inline const char *evoply_after_(const char *text, const char *prefix) {
    if (!text) return NULL;
    while (*prefix)
        if (*text++ != *prefix++) return NULL;
    return text;
}

/* Obeys a line such as `setoption name Passed_eg_3 value 40`, if it names an entry of a mark. */
static inline int evoply_set_(struct evoply_mark *marks, const char *line) {
    const char *name = evoply_after_(line, "setoption name ");
    if (!name) name = evoply_after_(line, "setoption "); /* As UCCI has it. */
    for (struct evoply_mark *mark = marks; name && mark; mark = mark->next) {
        const char *rest = evoply_after_(name, mark->name);
        int half = 0;
        size_t index = 0;
        char *end;
        if (mark->kind == 'p') {
            half = evoply_after_(rest, "_eg") != NULL;
            rest = evoply_after_(rest, half ? "_eg" : "_mg");
        }
        if (mark->shape[0]) {
            rest = evoply_after_(rest, "_");
            if (!rest || *rest < '0' || *rest > '9') continue;
            index = strtoul(rest, &end, 10);
            rest = end;
        }
        if (!rest || *rest != ' ' || index >= mark->count) continue;
        if (evoply_after_(rest, " value ")) rest = evoply_after_(rest, " value ");
        double value = strtod(rest, &end);
        if (end == rest) continue;
        for (struct evoply_mark *copy = mark; copy; copy = copy->copy) evoply_put_(copy, index, half, value);
        return 1;
    }
    return 0;
}

/* The whole of a file as a string, which the caller frees; null if it cannot be read. */
static inline char *evoply_read_(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    long length = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
    char *text = length < 0 || length > INT32_MAX ? NULL : (char *)malloc((size_t)length + 1);
    rewind(file);
    if (text) text[fread(text, 1, (size_t)length, file)] = '\0';
    fclose(file);
    return text;
}

/* Cuts the next line off a text; null at its end. */
static inline char *evoply_next_line_(char **text) {
    char *line = *text;
    if (!line || !*line) return NULL;
    *text = strchr(line, '\n');
    if (*text) *(*text)++ = '\0';
    return line;
}

/* ---- Collecting the marks and hooks, before main ---- */

static inline struct evoply_mark evoply_new_mark_(const char *name, const char *source, const char *file, int line) {
    struct evoply_mark mark;
    memset(&mark, 0, sizeof mark);
    /* The name loses its class or namespace, and the file its folder. */
    for (mark.name = name; *name; name++)
        if (*name == ':') mark.name = name + 1;
    for (mark.file = file; *file; file++)
        if (*file == '/' || *file == '\\') mark.file = file + 1;
    mark.source = source;
    mark.line = line;
    mark.count = 1;
    return mark;
}

static inline int evoply_add_mark_(struct evoply_mark mark) {
    struct evoply_mark **place = &evoply_state_()->marks;
    if (!*place) {
        /* evoply knows the kit by this line. */
        puts("info string evoply kit 1");
        fflush(stdout);
    }
    while (*place && (strcmp((*place)->name, mark.name) || strcmp((*place)->file, mark.file) ||
                      (*place)->line != mark.line || (*place)->count != mark.count))
        place = &(*place)->next;
    for (; *place; place = &(*place)->copy)
        if ((*place)->data == mark.data) return 0;

    /* An engine that gets its weights this early is like one that was compiled with them. evoply
     * compares it with one that gets them later, to find the tables that no hook refreshes. */
    char *text = getenv("EVOPLY_START") ? evoply_read_(getenv("EVOPLY_START")) : NULL;
    for (char *rest = text, *line; (line = evoply_next_line_(&rest));) evoply_set_(&mark, line);
    free(text);

    if (!(*place = (struct evoply_mark *)malloc(sizeof mark))) abort();
    **place = mark;
    return 0;
}

static inline int evoply_add_hook_(struct evoply_hook **place, int (*run)(void *), void *target) {
    for (; *place; place = &(*place)->next)
        if (target && (*place)->target == target) return 0;
    if (!(*place = (struct evoply_hook *)calloc(1, sizeof **place))) abort();
    (*place)->run = run;
    (*place)->target = target;
    return 0;
}

static inline int evoply_update_(void *target, const void *value, size_t size) {
    int differs = memcmp(target, value, size) != 0;
    memcpy(target, value, size);
    return differs;
}

/* One derived constant may be made of another in any order, so this goes on until none changes. */
static inline void evoply_derive_(void) {
    struct evoply_hook *first = evoply_state_()->derived;
    int has_changed = 1;
    for (struct evoply_hook *pass = first; pass && has_changed; pass = pass->next) {
        has_changed = 0;
        for (struct evoply_hook *hook = first; hook; hook = hook->next) has_changed |= hook->run(hook->target);
    }
}

static inline void evoply_refresh_(void) {
    if (!evoply_state_()->is_stale) return;
    evoply_state_()->is_stale = 0;
    evoply_derive_();
    for (struct evoply_hook *hook = evoply_state_()->refreshes; hook; hook = hook->next) hook->run(NULL);
}

/* ---- Answering evoply ---- */

static inline void evoply_print_(double number, int digits) {
    /* Whole numbers are by far the quicker to print. */
    if (number > -2e9 && number < 2e9 && number == (int)number) printf(" %d", (int)number);
    else printf(" %.*g", digits, number);
}

static inline void evoply_describe_(void) {
    for (const struct evoply_mark *mark = evoply_state_()->marks; mark; mark = mark->next) {
        if (mark->kind == 'p' && mark->size != mark->packing.size) {
            printf("evoply error the entries of `%s` are not of the type that EVOPLY_PAIR_TYPE names\n", mark->name);
            continue;
        }
        printf("evoply mark %s;%c;%d;", mark->name, mark->kind, (int)mark->size);
        for (const size_t *size = mark->shape; *size; size++) printf(" %d", (int)*size);
        printf(";%d;%s;", mark->line, mark->file);
        for (int half = 0; half <= (mark->kind == 'p'); half++)
            for (size_t index = 0; index < mark->count; index++)
                evoply_print_(evoply_get_(mark, index, half), mark->size == sizeof(float) ? 7 : 15);
        printf("\nevoply source %s;c;%s\n", mark->name, mark->source);
    }
}

/* Obeys a file. `position FEN` adds to a list of positions, `setoption` sets a weight, and
 * `evaluate 0 2 5` prints the scores of those positions. */
static inline void evoply_run_(const char *path) {
    char *text = evoply_read_(path);
    size_t lines = 1, count = 0;
    for (const char *sign = text; sign && *sign; sign++) lines += *sign == '\n';
    const char **fens = (const char **)malloc(lines * sizeof *fens);
    if (!text || !fens) printf("evoply error cannot read %s\n", path);
    for (char *rest = text, *line; fens && (line = evoply_next_line_(&rest));) {
        const char *fen = evoply_after_(line, "position "), *numbers = evoply_after_(line, "evaluate");
        if (fen) fens[count++] = fen;
        if (evoply_set_(evoply_state_()->marks, line)) evoply_state_()->is_stale = 1;
        if (!numbers) continue;
        evoply_refresh_();
        fputs("evoply scores", stdout);
        for (char *end;; numbers = end) {
            size_t index = strtoul(numbers, &end, 10);
            if (end == numbers || index >= count) break;
            evoply_print_(evoply_score_of_EVOPLY_EVALUATE(fens[index]), 12);
        }
        putchar('\n');
    }
    free(fens);
    free(text);
}

/* Returns 1 if the line was meant for the kit, and 0 if the engine is to handle it. */
static inline int evoply_command(const char *line) {
    /* The hooks wait for the first line that sets no weight, so that they run once for many. */
    if (evoply_set_(evoply_state_()->marks, line)) return evoply_state_()->is_stale = 1;
    evoply_refresh_();
    const char *request = evoply_after_(line, "evoply "), *given = evoply_after_(request, "run ");
    if (!request) return 0;
    if (given) {
        char path[4096];
        snprintf(path, sizeof path, "%.*s", (int)strcspn(given, "\r\n"), given);
        evoply_run_(path);
    } else {
        evoply_describe_();
    }
    puts("evoply done");
    fflush(stdout);
    return 1;
}

/* The same for a line that does not end in a zero byte. None that is meant for the kit is longer. */
static inline int evoply_command_sized(const void *data, size_t size) {
    char line[4096];
    snprintf(line, sizeof line, "%.*s", (int)(size < sizeof line ? size : sizeof line), (const char *)data);
    return evoply_command(line);
}

/* ---- Taking `const` and its like off a declaration ----
 *
 * A prefix is pasted onto the first word. For the words listed here that makes a macro, whose
 * commas shift the arguments of EVOPLY_SECOND_. */

#define EVOPLY_IS_KEYWORD_const ~, EVOPLY_DROP_,
#define EVOPLY_IS_KEYWORD_constexpr ~, EVOPLY_DROP_,
#define EVOPLY_IS_KEYWORD_extern ~, EVOPLY_DROP_,
#define EVOPLY_IS_KEYWORD_inline ~, EVOPLY_DROP_,
#define EVOPLY_IS_KEYWORD_static ~, EVOPLY_DROP_,
#define EVOPLY_IS_STATIC_static ~, static,
#define EVOPLY_WITHOUT_const
#define EVOPLY_WITHOUT_constexpr
#define EVOPLY_WITHOUT_extern
#define EVOPLY_WITHOUT_inline
#define EVOPLY_WITHOUT_static

#define EVOPLY_JOIN_(a, b) EVOPLY_PASTE_(a, b)
#define EVOPLY_PASTE_(a, b) a##b
#define EVOPLY_FIRST_(a, ...) a
#define EVOPLY_SECOND_(a, b, ...) b
#define EVOPLY_PICK_(...) EVOPLY_SECOND_(__VA_ARGS__)
#define EVOPLY_LOOK_UP_(prefix, otherwise, ...) \
    EVOPLY_PICK_(EVOPLY_JOIN_(prefix, EVOPLY_FIRST_(__VA_ARGS__, ~)), otherwise, ~)
#define EVOPLY_KEEP_(...) __VA_ARGS__
#define EVOPLY_DROP_(...) EVOPLY_WITHOUT_##__VA_ARGS__
#define EVOPLY_PEEL_(...) EVOPLY_LOOK_UP_(EVOPLY_IS_KEYWORD_, EVOPLY_KEEP_, __VA_ARGS__)(__VA_ARGS__)
#define EVOPLY_STATIC_(...) EVOPLY_LOOK_UP_(EVOPLY_IS_STATIC_, , __VA_ARGS__)

/* The declaration as that of a local variable, and as that of a global one. */
#define EVOPLY_LOCAL_(...) EVOPLY_PEEL_(EVOPLY_PEEL_(EVOPLY_PEEL_(EVOPLY_PEEL_(__VA_ARGS__))))
#define EVOPLY_GLOBAL_(...) \
    EVOPLY_STATIC_(__VA_ARGS__) EVOPLY_STATIC_(EVOPLY_PEEL_(__VA_ARGS__)) \
    EVOPLY_STATIC_(EVOPLY_PEEL_(EVOPLY_PEEL_(__VA_ARGS__))) EVOPLY_INLINE_ EVOPLY_LOCAL_(__VA_ARGS__)

/* ---- The marks ---- */

#ifdef __GNUC__
#define EVOPLY_QUIETLY_(...) \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
    _Pragma("GCC diagnostic ignored \"-Wnarrowing\"") _Pragma("GCC diagnostic ignored \"-Wconversion\"") \
    __VA_ARGS__ _Pragma("GCC diagnostic pop")
#else
#define EVOPLY_QUIETLY_(...) __VA_ARGS__
#endif

#define EVOPLY_CONST
#define EVOPLY_CONSTEXPR inline
#define EVOPLY_CONSTANT(name, value) EVOPLY_NUMBERS(name, static int name = value)

#define EVOPLY_EVALUATE(fen) \
    EVOPLY_LINKAGE_ struct evoply_state *evoply_state_of_EVOPLY_EVALUATE(void) { \
        static struct evoply_state state; \
        return &state; \
    } \
    EVOPLY_LINKAGE_ double evoply_score_of_EVOPLY_EVALUATE(const char *fen)

#define EVOPLY_PAIR_TYPE(type, mg_of_pair, eg_of_pair, ...) \
    static double evoply_half_(const void *evoply_entry, int evoply_half) { \
        EVOPLY_QUIETLY_(type pair = *(const type *)evoply_entry;) \
        return evoply_half ? (double)(eg_of_pair) : (double)(mg_of_pair); \
    } \
    static void evoply_make_(void *evoply_entry, int evoply_mg, int evoply_eg) { \
        EVOPLY_QUIETLY_(int mg = evoply_mg; int eg = evoply_eg; type evoply_pair = __VA_ARGS__;) \
        *(type *)evoply_entry = evoply_pair; \
    } \
    EVOPLY_LINKAGE_ struct evoply_packing evoply_packing_of_EVOPLY_PAIR_TYPE(void) { \
        struct evoply_packing packing = {sizeof(type), evoply_half_, evoply_make_}; \
        return packing; \
    } \
    struct evoply_nothing

#ifdef __cplusplus

#define EVOPLY_INLINE_ inline
#define EVOPLY_BEFORE_MAIN_(...) \
    [[maybe_unused]] static inline const int EVOPLY_JOIN_(evoply_before_main_, __COUNTER__) = __VA_ARGS__

template <class T, class = void> struct evoply_is_array_ : std::false_type {};
template <class T>
struct evoply_is_array_<T, std::void_t<decltype(std::begin(std::declval<T &>()))>> : std::true_type {};

/* Finds the shape and the type of the entries, and adds the mark. */
template <bool is_pair, int depth = 0, class T> int evoply_add_(evoply_mark mark, T &value) {
    static_assert(!std::is_const_v<T>, "in a mark, write `const` before the type");
    static_assert(std::is_trivially_destructible_v<T>, "a marked table must be a C array or a std::array");
    if constexpr (evoply_is_array_<T>::value) {
        static_assert(depth < EVOPLY_MOST_DIMENSIONS_, "this table has too many dimensions");
        mark.shape[depth] = (size_t)(std::end(value) - std::begin(value));
        mark.count *= mark.shape[depth];
        return evoply_add_<is_pair, depth + 1>(mark, *std::begin(value));
    } else {
        static_assert(is_pair || std::is_arithmetic_v<T> || std::is_enum_v<T>, "mark pairs with EVOPLY_PAIRS");
        mark.kind = is_pair ? 'p' : std::is_floating_point_v<T> ? 'f' : std::is_unsigned_v<T> ? 'u' : 'i';
        mark.data = &value;
        mark.size = sizeof value;
        if constexpr (is_pair) mark.packing = evoply_packing_of_EVOPLY_PAIR_TYPE();
        return evoply_add_mark_(mark);
    }
}

#define EVOPLY_MARK_(is_pair, name, source, ...) \
    EVOPLY_GLOBAL_(__VA_ARGS__); \
    EVOPLY_BEFORE_MAIN_(evoply_add_<is_pair>(evoply_new_mark_(#name, source, __FILE__, __LINE__), name))
#define EVOPLY_NUMBERS(name, ...) EVOPLY_MARK_(false, name, #__VA_ARGS__, __VA_ARGS__)
#define EVOPLY_PAIRS(name, ...) EVOPLY_MARK_(true, name, #__VA_ARGS__, __VA_ARGS__)

#define EVOPLY_DERIVED(name, ...) \
    EVOPLY_GLOBAL_(__VA_ARGS__); \
    EVOPLY_BEFORE_MAIN_(evoply_add_hook_(&evoply_state_()->derived, [](void *evoply_target) { \
        EVOPLY_QUIETLY_(EVOPLY_LOCAL_(__VA_ARGS__);) \
        return evoply_update_(evoply_target, &name, sizeof name); \
    }, &name))
#define EVOPLY_DERIVED_C(name, declaration, ...) EVOPLY_DERIVED(name, declaration = __VA_ARGS__)

#define EVOPLY_REFRESH(...) \
    EVOPLY_BEFORE_MAIN_(evoply_add_hook_(&evoply_state_()->refreshes, [](void *) { __VA_ARGS__; return 0; }, NULL))

#else

#define EVOPLY_INLINE_
/* Marks run first and derived constants next, before any constructor of the engine's own. */
#define EVOPLY_BEFORE_MAIN_(priority, ...) \
    __attribute__((constructor(priority))) static void EVOPLY_JOIN_(evoply_before_main_, __COUNTER__)(void) { \
        __VA_ARGS__; \
    } \
    struct evoply_nothing

/* The comma turns an array into a pointer, and leaves any other type as it is. */
#define EVOPLY_IS_ARRAY_(type) (!__builtin_types_compatible_p(type, __typeof__((void)0, *(type *)0)))
/* Declares `inner` as the type of the entries of `outer`, or as `outer` if that is no array. */
#define EVOPLY_DESCEND_(outer, inner) \
    typedef __typeof__(*__builtin_choose_expr(EVOPLY_IS_ARRAY_(outer), *(outer *)0, (outer *)0)) inner; \
    if (EVOPLY_IS_ARRAY_(outer)) evoply_new.shape[evoply_depth++] = sizeof(outer) / sizeof(inner)

#define EVOPLY_MARK_(set_kind, name, source, ...) \
    EVOPLY_GLOBAL_(__VA_ARGS__); \
    EVOPLY_BEFORE_MAIN_(101, \
        struct evoply_mark evoply_new = evoply_new_mark_(#name, __extension__ source, __FILE__, __LINE__); \
        int evoply_depth = 0; \
        typedef __typeof__(name) evoply_0; \
        EVOPLY_DESCEND_(evoply_0, evoply_1); EVOPLY_DESCEND_(evoply_1, evoply_2); \
        EVOPLY_DESCEND_(evoply_2, evoply_3); EVOPLY_DESCEND_(evoply_3, evoply_4); \
        EVOPLY_DESCEND_(evoply_4, evoply_5); EVOPLY_DESCEND_(evoply_5, evoply_entry); \
        _Static_assert(!EVOPLY_IS_ARRAY_(evoply_entry), "this table has too many dimensions"); \
        _Static_assert(!__builtin_types_compatible_p(evoply_entry *, const evoply_entry *), \
                       "in a mark, write `const` before the type"); \
        set_kind; \
        evoply_new.data = &name; \
        evoply_new.size = sizeof(evoply_entry); \
        evoply_new.count = sizeof(evoply_0) / evoply_new.size; \
        evoply_add_mark_(evoply_new))
#define EVOPLY_NUMBERS(name, ...) \
    EVOPLY_MARK_(evoply_new.kind = (evoply_entry)0.5 > 0 ? 'f' : (evoply_entry)-1 > 0 ? 'u' : 'i', \
                 name, #__VA_ARGS__, __VA_ARGS__)
#define EVOPLY_PAIRS(name, ...) \
    EVOPLY_MARK_(evoply_new.kind = 'p'; evoply_new.packing = evoply_packing_of_EVOPLY_PAIR_TYPE(), \
                 name, #__VA_ARGS__, __VA_ARGS__)

#define EVOPLY_DERIVED_C(name, declaration, ...) \
    EVOPLY_GLOBAL_(declaration); \
    static int evoply_derive_##name(void *evoply_target) { \
        EVOPLY_QUIETLY_(EVOPLY_LOCAL_(declaration) = __VA_ARGS__;) \
        return evoply_update_(evoply_target, &name, sizeof name); \
    } \
    EVOPLY_BEFORE_MAIN_(102, evoply_add_hook_(&evoply_state_()->derived, evoply_derive_##name, &name); evoply_derive_())

#define EVOPLY_REFRESH(...) EVOPLY_REFRESH_AS_(EVOPLY_JOIN_(evoply_refresh_, __COUNTER__), __VA_ARGS__)
#define EVOPLY_REFRESH_AS_(function, ...) \
    static int function(void *evoply_target) { \
        (void)evoply_target; \
        __VA_ARGS__; \
        return 0; \
    } \
    EVOPLY_BEFORE_MAIN_(102, evoply_add_hook_(&evoply_state_()->refreshes, function, NULL))

#endif /* C */
#endif /* The tuning build. */
#endif /* EVOPLY_H */
