// Nests with closed-form totals, and dependences.

void eliminate(int n, double a[n][n]) {
  for (int pivot = 0; pivot < n; pivot++)
    for (int row = pivot + 1; row < n; row++) {
      double factor = a[row][pivot] / a[pivot][pivot];
      for (int col = pivot; col < n; col++)
        a[row][col] -= factor * a[pivot][col];
    }
}

void smooth(int rows, int cols, float grid[rows][cols]) {
  for (int i = 1; i < rows; i++)
    for (int j = 0; j < cols - 1; j++)
      grid[i][j] = (grid[i][j] + grid[i - 1][j + 1]) / 2;
}

void negate_in_tiles(long n, int *a) {
  for (long tile = 0; tile < n; tile += 64) {
    long end = tile + 64 < n ? tile + 64 : n;
    for (long i = tile; i < end; i++)
      a[i] = -a[i];
  }
}

void insertion_sort(int n, int *a) {
  for (int i = 1; i < n; i++) {
    int key = a[i], j = i;
    for (; j > 0 && a[j - 1] > key; j--)
      a[j] = a[j - 1];
    a[j] = key;
  }
}
