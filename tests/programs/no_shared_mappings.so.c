// Makes every filesystem refuse writable shared mappings, as some network and FUSE filesystems do.
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset) {
  if (file < 0 || !(flags & MAP_SHARED) || !(protection & PROT_WRITE))
    return (void *)syscall(SYS_mmap, address, size, protection, flags, file, offset);
  errno = ENODEV;
  return MAP_FAILED;
}

__typeof__(mmap) mmap64 __attribute__((alias("mmap"), nothrow, leaf));
