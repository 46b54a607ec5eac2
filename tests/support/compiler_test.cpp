// What the build's options must hold the compiler to.
#include <gtest/gtest.h>

namespace harness::test {
namespace {

TEST(Compiler, DestroysOnlyTheTemporariesThatALoopMade) {
  struct Counted {
    int& alive;
    explicit Counted(int& count) : alive(++count) {}
    ~Counted() { --alive; }
  };
  int alive = 0;
  for (const bool skipped : {true, false}) {
    for (const bool item : {skipped || Counted(alive).alive > 0}) EXPECT_TRUE(item);
  }
  EXPECT_EQ(alive, 0);
}

}  // namespace
}  // namespace harness::test
