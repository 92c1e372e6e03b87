// Prints to the program's standard error, without harm to the program.
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base.h"

static struct stat first_stderr;
static bool remembered;

void ht_restore_errno(const int *kept) { errno = *kept; }

void ht_remember_stderr(void) {
  if (remembered) return;
  remembered = true;
  fstat(STDERR_FILENO, &first_stderr);
}

// A program may close descriptor 2 and open a data file in its place.
static bool stderr_is_unchanged(void) {
  struct stat now;
  return fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr.st_dev && now.st_ino == first_stderr.st_ino;
}

// A closed pipe or a size limit would otherwise kill the program for a write that it never made.
static void write_without_signals(const char *text, size_t length) {
  sigset_t provoked, previous;
  sigemptyset(&provoked);
  sigaddset(&provoked, SIGPIPE);
  sigaddset(&provoked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &provoked, &previous);
  if (write(STDERR_FILENO, text, length) < 0 && (errno == EPIPE || errno == EFBIG))
    sigtimedwait(&provoked, NULL, &(struct timespec){0});
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void ht_say(const char *line) {
  HT_KEEP_ERRNO;
  char *text;
  const int length = asprintf(&text, "hiptrace: %s\n", line);
  if (length < 0) return;
  // A path may hold escape sequences.
  for (int i = 0; i < length - 1; ++i)
    if ((unsigned char)text[i] < ' ' || text[i] == 0x7f) text[i] = '?';
  if (stderr_is_unchanged()) write_without_signals(text, length);
  free(text);
}

void ht_warn(const char *format, ...) {
  static pid_t warned;
  const pid_t self = getpid();
  if (__atomic_exchange_n(&warned, self, __ATOMIC_RELAXED) == self) return;
  HT_KEEP_ERRNO;
  char *line;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&line, format, arguments);
  va_end(arguments);
  if (length < 0) return;
  ht_say(line);
  free(line);
}
