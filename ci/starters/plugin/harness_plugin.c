/* Puts harness's questions to your engine. <harness/plugin.h> says what each function must do.
   Until you EDIT it, a stand-in answers, which takes every pattern for plain text. */
#include <harness/plugin.h>
#include <stdlib.h>
#include <string.h>

struct engine {
  char* pattern; /* EDIT: your compiled pattern */
  size_t size;
};

/* Those that harness.toml lists. Name i is bit i of `flags` below. */
static const char* const kFlags[] = {"ignore-case", "multiline", "dotall", NULL};

void* harness_open(const char* const* arguments, struct harness_build* build,
                   struct harness_error* error) {
  build->version = "0"; /* EDIT: your engine's */
  build->flags = kFlags;
  return calloc(1, sizeof(struct engine));
}

/* EDIT: free the last pattern and compile this one. Return HARNESS_ERROR if it is refused. */
int harness_compile(void* handle, const char* pattern, size_t size, uint64_t flags,
                    struct harness_error* error) {
  struct engine* engine = handle;
  free(engine->pattern);
  engine->pattern = malloc(size + 1);
  if (engine->pattern == NULL) return HARNESS_LIMIT;
  memcpy(engine->pattern, pattern, size + 1);
  engine->size = size;
  return HARNESS_COMPILED;
}

/* EDIT: search. Write a start and an end for the match and for each group, and return how many. */
int harness_match(void* handle, const char* subject, size_t size, size_t start, ptrdiff_t* spans,
                  size_t capacity, struct harness_error* error) {
  const struct engine* engine = handle;
  for (size_t at = start; at + engine->size <= size; ++at) {
    if (memcmp(subject + at, engine->pattern, engine->size) != 0) continue;
    spans[0] = (ptrdiff_t)at;
    spans[1] = (ptrdiff_t)(at + engine->size);
    return 1;
  }
  return HARNESS_NO_MATCH;
}

void harness_close(void* handle) {
  struct engine* engine = handle;
  free(engine->pattern);
  free(engine);
}
