/* Textbook loops over arrays, whose sizes the compiler cannot see. */
#include "input.h"
#define KERNEL __attribute__((noinline))

KERNEL void shortest_paths(int n, int *d) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i * n + k] + d[k * n + j] < d[i * n + j]) d[i * n + j] = d[i * n + k] + d[k * n + j];
}

KERNEL int common_subsequence(const char *a, const char *b, int n, int *table) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++) {
      int up = table[(i - 1) * (n + 1) + j], left = table[i * (n + 1) + j - 1];
      table[i * (n + 1) + j] = a[i - 1] == b[j - 1] ? table[(i - 1) * (n + 1) + j - 1] + 1 : up > left ? up : left;
    }
  return table[n * (n + 1) + n];
}

KERNEL void life(int w, int h, const unsigned char *old, unsigned char *next) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      int around = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) around += old[(y + dy) * w + x + dx];
      next[y * w + x] = around == 3 || (around == 4 && old[y * w + x]);
    }
}

KERNEL void sparse_product(int rows, const int *start, const int *column, const float *value, const float *x, float *y) {
  for (int row = 0; row < rows; row++) {
    float sum = 0;
    for (int at = start[row]; at < start[row + 1]; at++) sum += value[at] * x[column[at]];
    y[row] = sum;
  }
}

KERNEL void radix_sort(uint32_t *keys, uint32_t *spare, size_t n) {
  for (int shift = 0; shift < 32; shift += 8) {
    size_t first[257] = {0};
    for (size_t i = 0; i < n; i++) first[(keys[i] >> shift & 255) + 1]++;
    for (int digit = 0; digit < 256; digit++) first[digit + 1] += first[digit];
    for (size_t i = 0; i < n; i++) spare[first[keys[i] >> shift & 255]++] = keys[i];
    memcpy(keys, spare, n * sizeof *keys);
  }
}

KERNEL void long_product(const uint32_t *a, const uint32_t *b, unsigned n, uint32_t *out) {
  memset(out, 0, 2 * n * sizeof *out);
  for (unsigned i = 0; i < n; i++) {
    uint64_t carry = 0;
    for (unsigned j = 0; j < n; j++) {
      carry += (uint64_t)a[i] * b[j] + out[i + j];
      out[i + j] = (uint32_t)carry;
      carry >>= 32;
    }
    out[i + n] = (uint32_t)carry;
  }
}

KERNEL long column_range(const short *grid, int w, int h) {
  long total = 0;
  for (int x = 0; x < w; x++) {
    int low = grid[x], high = low;
    for (int y = 1; y < h; y++) {
      if (grid[y * w + x] < low) low = grid[y * w + x];
      if (grid[y * w + x] > high) high = grid[y * w + x];
    }
    total += high - low;
  }
  return total;
}

int main(int argc, char **argv) {
  int n = 119 + argc, cells = n * n;
  int *d = malloc(cells * sizeof *d), *column = malloc(cells * sizeof *column), *start = malloc((9 * n + 1) * sizeof *start);
  int *table = calloc((3 * n + 1) * (3 * n + 1), sizeof *table);
  uint32_t *keys = malloc(cells * sizeof *keys), *spare = malloc(cells * sizeof *spare);
  float *value = malloc(cells * sizeof *value), *y = malloc(9 * n * sizeof *y);
  unsigned char *board = calloc(2, cells);
  char *text = prose(8 * n);
  for (int i = 0; i < cells; i++) d[i] = draw() % 1000, column[i] = draw() % cells, value[i] = draw() % 8, keys[i] = draw(), board[i] = draw() & 1;
  for (int row = 0; row <= 9 * n; row++) start[row] = 13 * row;
  for (int round = 0; round < 4; round++) shortest_paths(n, d);
  for (int round = 0; round < 12; round++) note(common_subsequence(text + round, text + 4 * n, 3 * n, table));
  for (int round = 0; round < 200; round++) life(n, n, board + round % 2 * cells, board + (1 - round % 2) * cells);
  for (int round = 0; round < 300; round++) sparse_product(9 * n, start, column, value, value, y);
  for (int round = 0; round < 300; round++) long_product(keys + round, keys + cells / 2, n, spare), note(spare[n]);
  for (int round = 0; round < 300; round++) note(column_range((const short *)memcpy(spare, keys + round, cells * 2), n, n));
  for (int round = 0; round < 25; round++) radix_sort(keys, spare, cells);
  note_bytes(d, cells * sizeof *d), note_bytes(board, cells), note_bytes(y, 9 * n * sizeof *y), note_bytes(keys, cells * sizeof *keys);
  return report();
}
