// HIP 7's launch configuration, as hip7.so and its client share it.
#pragma once

#include <stdint.h>

struct launch_attribute {
  int id, padding;
  unsigned value[16];
};

struct launch_config {
  unsigned grid[3], block[3];
  uint64_t shared_bytes;  // the driver form has 32 bits, then padding
  void *stream;
  struct launch_attribute *attributes;
  unsigned attribute_count;
};
