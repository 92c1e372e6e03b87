// HIP 6.1 to 6.4 report a graph's kernels with each other's times, once they have reused a signal: when
// the graph is the first command of a batch, the time of its closing barrier is listed among the kernels',
// and the last kernel's is cut off. An event recorded just before makes another command the first.
//
// These runtimes overwrite the last error in every call, so ours leave no mark on the one that follows.
#include <errno.h>

#include "call.h"

enum { DISABLE_SYSTEM_FENCE = 0x20000000 };

void ht_mark_before_graph(uint64_t stream) {
  if (!ht_runtime.record_event || ht_self.device < 0 || ht_self.device >= HT_MOST_DEVICES) return;
  // Beside a capture, using the null stream would end it.
  if (stream == HT_NULL_STREAM && HT_LOAD(ht_open_captures)) return;
  HT_KEEP_ERRNO;
  void **event = &ht_self.producer->graph_markers[ht_self.device];
  if (!*event) {
    int (*create)(void **, unsigned) = ht_runtime_function("hipEventCreateWithFlags");
    if (!create || create(event, DISABLE_SYSTEM_FENCE) != HIP_SUCCESS) return;
  }
  ht_runtime.record_event(*event, (void *)stream);
}

void ht_prepare_graph_markers(void) {
  if (ht_runtime.version >= HIP_VERSION_OF(6, 1) && ht_runtime.version < HIP_VERSION_OF(7, 0))
    ht_runtime.record_event = ht_runtime_function("hipEventRecord");
}
