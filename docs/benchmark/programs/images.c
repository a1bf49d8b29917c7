/* Writes a picture as PNG and as JPEG with stb, and reads it back. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_SIMD
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "input.h"

enum { WIDTH = 400, HEIGHT = 300 };
static unsigned char pixels[HEIGHT][WIDTH][3], file[1 << 20];
static int length;

static void append(void *unused, void *data, int size) { memcpy(file + length, data, size), length += size; }

static void read_back(void) {
  for (int round = 0; round < 4; round++) {
    int w, h, channels;
    unsigned char *decoded = stbi_load_from_memory(file, length, &w, &h, &channels, 4);
    if (!decoded) exit(1);
    note_bytes(decoded, 4 * w * h);
    stbi_image_free(decoded);
  }
  length = 0;
}

int main(void) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int c = 0; c < 3; c++) pixels[y][x][c] = ((x - 150) * (x - 150) + (y - 60 * c) * (y - 60 * c)) / 90 + draw() % 3;
  stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, 3, pixels, 3 * WIDTH);
  read_back();
  stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, 3, pixels, 85);
  read_back();
  return report();
}
