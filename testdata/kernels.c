// Counted loops over arrays.

long sum(const int *a, int n) {
  long total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}

void add(int *a, const int *b, const int *c, long n) {
  for (long i = 0; i < n; i++)
    a[i] = b[i] + c[i];
}

void scale_every_third(float *x, int n, float k) {
  for (int i = 0; i < n; i += 3)
    x[i] *= k;
}

void reverse(short *a, int n) {
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    short t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}
