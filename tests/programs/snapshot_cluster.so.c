// Adds HIP 7's cluster launch to an older runtime: prints the attributes, and launches without them.
// link: -Wl,--no-as-needed
#include <stdio.h>

struct attribute {
  unsigned id, padding, value[16];
};

struct config {
  unsigned grid[3], block[3], shared_bytes;
  void *stream;
  struct attribute *attributes;
  unsigned count;
};

int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **,
                          void **);

int hipDrvLaunchKernelEx(const struct config *c, void *function, void **params, void **extra) {
  for (const struct attribute *a = c->attributes; a < c->attributes + c->count; ++a)
    fprintf(stderr, "attribute %u: %u %u %u\n", a->id, a->value[0], a->value[1], a->value[2]);
  return hipModuleLaunchKernel(function, c->grid[0], c->grid[1], c->grid[2], c->block[0], c->block[1], c->block[2],
                               c->shared_bytes, c->stream, params, extra);
}
