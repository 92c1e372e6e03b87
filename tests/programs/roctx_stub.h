// The calls that both ROCTx libraries have. Neither can be installed from a distribution.
#pragma once

#include <stdint.h>
#include <stdio.h>

static __thread int depth;
static uint64_t last_id;

void roctxMarkA(const char *text) { printf(LIBRARY " got mark %s\n", text); }
int roctxRangePushA(const char *) { return depth++; }
int roctxRangePop(void) { return depth ? --depth : -1; }
uint64_t roctxRangeStartA(const char *) { return __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED); }
void roctxRangeStop(uint64_t) {}
