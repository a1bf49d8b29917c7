/* The same input on every run, and a checksum of the results. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed = 88172645463325252u, checksum;

static inline uint32_t draw(void) {
  seed ^= seed << 13;
  seed ^= seed >> 7;
  seed ^= seed << 17;
  return (uint32_t)(seed >> 32);
}

static inline void note(uint64_t value) { checksum = checksum * 1000003 + value; }

static inline void note_bytes(const void *data, size_t size) {
  for (size_t at = 0; at < size; at += 61) note(((const unsigned char *)data)[at]);
}

static inline int report(void) { return printf("%llx\n", (unsigned long long)checksum) < 0; }

/* Words from a small vocabulary, the first of which are the most common. */
static inline char *prose(size_t size) {
  char *text = (char *)malloc(size + 16);
  for (size_t at = 0; at < size; text[at++] = ' ')
    for (uint32_t word = (draw() % (1 + draw() % 2000) + 1) * 2654435761u >> 3; word > 300; word /= 26) text[at++] = 'a' + word % 26;
  text[size] = 0;
  return text;
}
