/* Compresses a text with zlib at three levels, and expands it again. */
#include "input.h"
#include "zlib.h"

int main(void) {
  uLong size = 300000, room = compressBound(size);
  Bytef *text = (Bytef *)prose(size), *packed = malloc(room), *back = malloc(size);
  for (int level = 1; level <= 9; level += 4) {
    uLongf length = room, expanded = size;
    if (compress2(packed, &length, text, size, level) != Z_OK) return 1;
    for (int round = 0; round < 3; round++)
      if (uncompress(back, &expanded, packed, length) != Z_OK || memcmp(back, text, size)) return 1;
    note(crc32(0, packed, length));
  }
  return report();
}
