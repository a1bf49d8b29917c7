// Loops in which it matters where address arithmetic goes.

// Everything runs in every iteration.
void blur(int n, int *out, const int *in) {
  for (long y = 1; y < n - 1; y++)
    for (long x = 1; x < n - 1; x++)
      out[y * n + x] = in[(y - 1) * n + x] + in[y * n + x] + in[(y + 1) * n + x];
}

// The writes almost never run.
void repair(int n, int *grid, int *log) {
  for (long y = 0; y < n; y++)
    for (long x = 0; x < n; x++)
      if (__builtin_expect(grid[x] == -12345, 0)) {
        grid[y * n + x] = 0;
        log[(n - y) * 3 * n + x] = 1;
      }
}

// There are more row addresses than registers.
void mix(int n, int *out, const int *a, const int *b, const int *c) {
  for (long y = 0; y < n; y++)
    for (long x = 0; x < n; x++) {
#define FOUR(p) p[y * n + x] + p[(y + 1) * n + x] + p[(y + 2) * n + x] + p[(y + 3) * n + x]
      out[y * n + x] = FOUR(a) + FOUR(b) + FOUR(c);
    }
}

// A cursor is compared just after it steps.
int diagonals(int n, const int *grid) {
  int total = 0;
  for (long y = 0; y < n; y++)
    for (const int *p = grid + y, *end = grid + (long)n * n; (p += n + 1) < end;)
      total += *p;
  return total;
}
