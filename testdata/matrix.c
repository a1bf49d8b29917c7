// Loop nests: rectangular, triangular, and one that walks down columns.

void multiply(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double dot = 0;
      for (int k = 0; k < n; k++)
        dot += a[i * n + k] * b[k * n + j];
      c[i * n + j] = dot;
    }
}

int equal_pairs(const int *a, int n) {
  int pairs = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      pairs += a[i] == a[j];
  return pairs;
}

void column_sums(int *sums, int grid[48][64]) {
  for (int column = 0; column < 64; column++)
    for (int row = 0; row < 48; row++)
      sums[column] += grid[row][column];
}
