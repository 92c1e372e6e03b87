// HSA signals and the wait primitive under them.
#pragma once

#include <hsa/amd_hsa_signal.h>
#include <sched.h>

#include <algorithm>

#include "simgpu.h"

namespace simgpu {

constexpr uint64_t kForever = UINT64_MAX;

// Lets threads wait for a condition. Waiters poll briefly before they sleep, so notifying a
// busy consumer costs no system call, as with a hardware doorbell.
class Notifier {
 public:
  static constexpr uint64_t kSpinNs = 100'000;

  // Call after making a waiter's condition true.
  void notify();

  // Returns whether `ready` became true before the deadline.
  template <class Ready>
  bool wait(Ready ready, uint64_t deadline_ns = kForever, uint64_t spin_ns = kSpinNs) {
    if (ready()) return true;
    const uint64_t spin_until = std::min(deadline_ns, now_ns() + spin_ns);
    while (now_ns() < spin_until) {
      sched_yield();
      if (ready()) return true;
    }
    for (;;) {
      const uint32_t epoch = epoch_.fetch_or(kSleeping) | kSleeping;
      if (ready()) return true;
      if (now_ns() >= deadline_ns) return false;
      sleep(epoch, deadline_ns);
    }
  }

 private:
  static constexpr uint32_t kSleeping = 1;  // low bit of the epoch
  void sleep(uint32_t epoch, uint64_t deadline_ns);
  std::atomic<uint32_t> epoch_{0};
};

// Waits for something that nobody announces, such as a plain store to memory.
template <class Ready>
void poll_until(Ready ready) {
  Notifier idle;
  for (uint64_t spin_ns = Notifier::kSpinNs; !idle.wait(ready, now_ns() + 200'000, spin_ns);) spin_ns = 0;
}

struct Signal {
  amd_signal_t abi;  // first: HIP reads this layout through the handle
  Notifier changed;
  std::atomic<int> handlers{0};

  static Signal *create(int64_t value, amd_signal_kind_t kind = AMD_SIGNAL_KIND_USER);
  void destroy();

  int64_t load() const { return __atomic_load_n(&abi.value, __ATOMIC_SEQ_CST); }
  void store(int64_t value);
  void add(int64_t delta);

 private:
  void announce();
};

bool satisfies(int64_t value, uint32_t condition, int64_t operand);

// Stamps and decrements a completion signal; a null handle is ignored.
void complete(hsa_signal_t signal, Interval time);

}  // namespace simgpu
