// One mistake for each rule of lint.star.

int checksum(const char *data, int length) {
  int total = 0;
  for (unsigned char i = 0; i < length; i++)
    total += data[i];
  return total;
}

void clear_backwards(int *a, unsigned last) {
  for (unsigned i = last; i >= 0; i--)
    a[i] = 0;
}

int squares[10];

void fill_squares(void) {
  for (int i = 0; i <= 10; i++)
    squares[i] = i * i;
}

void brighten(int height, int width, float image[height][width]) {
  for (int x = 0; x < width; x++)
    for (int y = 0; y < height; y++)
      image[y][x] *= 1.5f;
}
