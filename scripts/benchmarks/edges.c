/* Counts the edges that a library has run, over all the processes of a run, without asking harness
   or libFuzzer. Preload it, name a file in EDGES_FILE, and build the library with
   -fsanitize-coverage=inline-bool-flag. The file gets one byte for each edge. */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const volatile bool* flags;
static size_t count;

/* Workers can be killed at any moment, so this cannot wait for the process to exit. */
static void* copy_out(void* file) {
  for (;; usleep(50000)) {
    for (size_t i = 0; i < count; ++i) {
      if (flags[i]) ((bool*)file)[i] = true;
    }
  }
}

void __sanitizer_cov_bool_flag_init(bool* start, bool* end) {
  if (flags != NULL) return;
  flags = start;
  count = (size_t)(end - start);
  const int file = open(getenv("EDGES_FILE"), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || ftruncate(file, (off_t)count) != 0) abort();
  void* mapped = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  pthread_t thread;
  if (mapped == MAP_FAILED || pthread_create(&thread, NULL, copy_out, mapped) != 0) abort();
}
