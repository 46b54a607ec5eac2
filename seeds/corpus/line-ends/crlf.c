#include <stdio.h>

#define GREET(name) \
  printf("hello, %s\n", name)

int main(void) {
  GREET("needle");
  return 0;
}
