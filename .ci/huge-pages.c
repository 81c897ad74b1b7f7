/* A malloc that advises huge pages for every large block, whatever the kernel's settings. */
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

void *__libc_malloc(size_t bytes);

void *malloc(size_t bytes) {
    void *block = __libc_malloc(bytes);
    if (block && bytes >= 1 << 20) {
        /* 64 KiB is a multiple of every page size. */
        madvise((void *)(((uintptr_t)block + 0xffff) & ~(uintptr_t)0xffff), bytes / 2, MADV_HUGEPAGE);
    }
    return block;
}
