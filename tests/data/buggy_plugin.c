/* Answers only the pattern "b", and reads past a buffer on any that holds "b|". */
#include <harness/plugin.h>
#include <stdlib.h>
#include <string.h>

void* harness_open(const char* const* arguments, struct harness_build* build,
                   struct harness_error* error) {
  return calloc(1, 1);
}

int harness_compile(void* engine, const char* pattern, size_t size, uint64_t flags,
                    struct harness_error* error) {
  if (strstr(pattern, "b|") != NULL) return ((volatile char*)engine)[1];
  return size == 1 && pattern[0] == 'b' ? HARNESS_COMPILED : HARNESS_UNSUPPORTED;
}

int harness_match(void* engine, const char* subject, size_t size, size_t start, ptrdiff_t* spans,
                  size_t capacity, struct harness_error* error) {
  const char* found = memchr(subject, 'b', size);
  if (found == NULL) return HARNESS_NO_MATCH;
  spans[0] = found - subject;
  spans[1] = spans[0] + 1;
  return 1;
}

void harness_close(void* engine) { free(engine); }
