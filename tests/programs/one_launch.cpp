// The shortest HIP program. Usage: one_launch CODE_OBJECT
#include "launcher.h"

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  Launcher(argv[1]).launch();
  CHECK(hipDeviceSynchronize());
}
