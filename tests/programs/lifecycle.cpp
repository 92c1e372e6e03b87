// Forks, threads, descriptors, and calls made before and after main.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <atomic>
#include <thread>

#include "collector.h"
#include "roctx.h"
#include "scenario.h"

static void launch_and_wait(unsigned grid) {
  Launcher().launch(grid);
  CHECK(hipDeviceSynchronize());
}

static void reap() {
  int status;
  EXPECT(wait(&status) > 0 && status == 0);
}

static void fork_first() {
  for (unsigned child = 2; child <= 3; ++child) {
    if (fork() == 0) return launch_and_wait(child);
  }
  launch_and_wait(1);
  reap();
  reap();
}

// HIP does not survive a fork, so the children only make a call that fails at once.
static void fork_while_launching() {
  start_collector();
  const Launcher launcher;
  std::atomic<bool> stop{false};
  const auto launch = [&] {
    for (; !stop; usleep(20)) launcher.launch();
  };
  std::thread one(launch), two(launch);
  for (int i = 0; i < 20; ++i) {
    if (fork() == 0) {
      EXPECT(hipStreamCreate(nullptr) == hipErrorInvalidValue);
      roctxRangePushA("in a child");
      roctxRangePop();
      if (i % 2) execlp("true", "true", nullptr);
      _exit(0);
    }
    reap();
  }
  stop = true;
  one.join();
  two.join();
  CHECK(hipDeviceSynchronize());
}

// HIP itself crashes if it is called while it is being torn down, so these threads use ROCTx by then.
static void threads_at_exit() {
  start_collector();
  for (int i = 0; i < 2; ++i) {
    std::thread([] {
      for (;; usleep(10)) {
        roctxRangePushA("still running");
        roctxRangePop();
      }
    }).detach();
  }
  usleep(20'000);
}

// Prints the resident kilobytes after each 2000 threads.
static void short_threads() {
  start_collector();
  const Launcher launcher;
  for (const char *stage : {"first", "second"}) {
    for (int i = 0; i < 2000; ++i) std::thread([&] { launcher.launch(); }).join();
    CHECK(hipDeviceSynchronize());
    std::printf("%d\n", std::stoi(status_field("/proc/self", "VmRSS")));
    checkpoint(stage);
  }
}

// The first traced call, which starts the collector, is made on the smallest stack there is.
static void small_stack() {
  CHECK(hipInit(0));
  const auto run_on = [](size_t bytes, void *(*work)(void *)) {
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, bytes));
    CHECK(pthread_create(&thread, &attributes, work, nullptr) || pthread_join(thread, nullptr));
  };
  run_on(PTHREAD_STACK_MIN, [](void *) -> void * { return roctxRangePushA("small"), roctxRangePop(), nullptr; });
  static const Launcher launcher;
  launcher.launch();
  run_on(32 << 10, [](void *) -> void * { return launcher.launch(2), nullptr; });
  CHECK(hipDeviceSynchronize());
}

static void change_folder() {
  launch_and_wait(1);
  CHECK(mkdir("elsewhere", 0700) || chdir("elsewhere"));
  launch_and_wait(2);
}

static void close_everything() {
  start_collector();
  const Launcher launcher;
  CHECK(mkdir("own", 0700));
  for (int descriptor = 0; descriptor < 1024; ++descriptor) close(descriptor);
  for (int i = 0; i < 100; ++i) EXPECT(open(("own/" + std::to_string(i)).c_str(), O_RDWR | O_CREAT, 0600) == i);
  for (int i = 0; i < 50'000; ++i) launcher.launch();
  CHECK(hipDeviceSynchronize());
  for (int i = 0; i < 100; ++i) EXPECT(lseek(i, 0, SEEK_END) == 0);
}

// As a server does to set its title.
static void overwrite_arguments() {
  for (char **argument = arguments - 2; *argument; ++argument) std::memset(*argument, 'x', std::strlen(*argument) + 1);
  arguments[-2] = nullptr;
  launch_and_wait(1);
}

__attribute__((constructor)) static void before_main(int, char **argv) {
  const std::string scenario = argv[1] ? argv[1] : "";
  if (scenario != "outside_main" && scenario != "exit_in_constructor") return;
  launch_and_wait(1);
  if (scenario == "exit_in_constructor") std::exit(0);
  static const struct AtExit {
    Launcher launcher;
    ~AtExit() {
      launcher.launch(3);
      CHECK(hipDeviceSynchronize());
    }
  } at_exit;
}

int main(int argc, char **argv) {
  return run_scenario(argc, argv,
                      {{"fork_first", fork_first},
                       {"fork_while_launching", fork_while_launching},
                       {"threads_at_exit", threads_at_exit},
                       {"short_threads", short_threads},
                       {"small_stack", small_stack},
                       {"chdir", change_folder},
                       {"close_everything", close_everything},
                       {"overwrite_arguments", overwrite_arguments},
                       {"outside_main", [] { launch_and_wait(2); }}});
}
