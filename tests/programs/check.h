// Assertions for the examples.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(condition)                                                           \
  do {                                                                              \
    if (!(condition)) {                                                             \
      std::fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition); \
      std::exit(1);                                                                 \
    }                                                                               \
  } while (0)

// For HIP, hiprtc and ROCm library calls, which all return zero on success.
#define CHECK(call)                                                                        \
  do {                                                                                     \
    if (const int failure = (call)) {                                                      \
      std::fprintf(stderr, "%s:%d: %s returned %d\n", __FILE__, __LINE__, #call, failure); \
      std::exit(1);                                                                        \
    }                                                                                      \
  } while (0)
