/* The plugin interface: a shared library that exports the first four functions below, and the last
   two if it has more operations than the first match.

   harness opens an engine, then compiles one pattern at a time and matches a few subjects against
   it, all on one thread. One library may be opened twice in a process, so keep state in the handle.
   Patterns and subjects may hold NUL and invalid UTF-8, and are also terminated by a NUL that their
   size does not count. Offsets count bytes. A plugin may crash or hang: harness reports that. */
#ifndef HARNESS_PLUGIN_H
#define HARNESS_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HARNESS_EXPORT __attribute__((visibility("default")))

enum {
  HARNESS_COMPILED = 0,
  HARNESS_NO_MATCH = 0,
  HARNESS_ANSWERED = 1,
  HARNESS_PARTIAL = 2,
  HARNESS_ERROR = -1,      /* the pattern is refused, or matching it raised an error */
  HARNESS_LIMIT = -2,      /* the engine gave up on a limit of time, depth or memory */
  HARNESS_UNSUPPORTED = -3 /* the question cannot be put, such as a NUL to a C-string interface */
};

/* The strings must stay valid until harness_close. */
struct harness_build {
  const char* version;      /* of the engine, such as "10.42" */
  const char* unicode;      /* its Unicode version, or NULL if it has no tables */
  const char* file;         /* the library that answers, or NULL if that is the plugin itself */
  const char* const* flags; /* the names it knows, ending in NULL; bit i of `flags` is name i */
};

/* Both are optional, and start out empty. */
struct harness_error {
  char type[64];     /* the class of error: compared between two builds of one dialect */
  char message[192]; /* shown in reports, never compared */
};

/* `arguments` come from the engine's description, and end in NULL. Returns NULL on failure. */
HARNESS_EXPORT void* harness_open(const char* const* arguments, struct harness_build* build,
                                  struct harness_error* error);

/* Replaces the engine's current pattern. Returns HARNESS_COMPILED or a negative code. */
HARNESS_EXPORT int harness_compile(void* engine, const char* pattern, size_t size, uint64_t flags,
                                   struct harness_error* error);

/* Finds the first match at or after `start`; assertions still see the text before it. Writes a
   start and an end to `spans` for the whole match and for every group of the pattern, -1 and -1 for
   one that is unset. There is room for `capacity` pairs. Returns the number of pairs written,
   HARNESS_NO_MATCH or a negative code. */
HARNESS_EXPORT int harness_match(void* engine, const char* subject, size_t size, size_t start,
                                 ptrdiff_t* spans, size_t capacity, struct harness_error* error);

HARNESS_EXPORT void harness_close(void* engine);

/* The rest is optional. A plugin offers an operation, or an option of one, by naming it in
   harness_build.flags, and its bit is then set for harness_compile. docs/operations.md says what
   each answers. */

struct harness_question {
  const char* operation;
  const char* subject;
  size_t size;
  size_t start;
  size_t end;              /* of the region; `size` for any other operation */
  size_t limit;            /* the pieces of a split, or the bytes in each block of a stream; or 0 */
  const char* replacement; /* the template */
  size_t replacement_size;
  int replace_all;          /* 0 to replace only the first match */
  const char* const* names; /* of the groups to look up, ending in NULL */
};

/* Each call adds to the answer, and copies what it is given. */
struct harness_answer {
  /* One match: a start and an end for it, and for each group if groups are asked for. */
  void (*add_match)(struct harness_answer* self, const ptrdiff_t* spans, size_t pairs);
  /* The result of a replace, or one piece of a split; NULL for an unset group. */
  void (*add_text)(struct harness_answer* self, const char* text, size_t size);
  /* The place of a pattern in its set, from 0, or the end of a match. In any order. */
  void (*add_number)(struct harness_answer* self, size_t number);
};

/* Answers any operation but `match`. Returns HARNESS_ANSWERED, HARNESS_NO_MATCH, HARNESS_PARTIAL or
   a negative code. */
HARNESS_EXPORT int harness_ask(void* engine, const struct harness_question* question,
                               struct harness_answer* answer, struct harness_error* error);

/* For `set`: adds a pattern to the one that harness_compile was given, with the same flags. */
HARNESS_EXPORT int harness_add_pattern(void* engine, const char* pattern, size_t size,
                                       struct harness_error* error);

#ifdef __cplusplus
}
#endif

#endif
