// Loops whose figures a page can get wrong. Each scenario finds its loop by function and line.
void beyond_int(volatile unsigned *p) {
  unsigned u = 0xfffffffe;
  for (int k = 0; k < 4; k++) *p = u++;
}
void millions(volatile int *p) {
  for (int k = 1500000; k > 1499997; k--) *p = k;
}
void rows(int a[100][30]) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 30; j++) a[i][j] = 0;
}
void once(int *p) {
  for (int k = 0; k < 1; k++) p[k] = k;
}
void taps(int *a, int n) {
  for (int i = 9; i < n; i++)
    a[i] = a[i - 1] + a[i - 2] + a[i - 3] + a[i - 4] + a[i - 5] + a[i - 6] + a[i - 7] + a[i - 8] + a[i - 9];
}
int halved(int *a, int n) {
  int whole = n;
  n /= 2;
  for (int i = 0; i < whole; i++) a[i] = n;
  return n;
}
void never(int *a, int n) {
  for (int i = 100; i < n; i++) a[i] = 0;
}
void clear(int *a, int *n) {
  for (int i = 0; i < *n; i++) a[i] = 0;
}
void twice(int *a, int n) {
  for (int i = 0; i < n; i++) halved(a, n);
}
void octet(int *a, int n) {
  for (int i = 0; i < n; i += 8)
    a[i] = a[i + 1] = a[i + 2] = a[i + 3] = a[i + 4] = a[i + 5] = a[i + 6] = a[i + 7] = 0;
}
