// Loops that are harder to count: some have a formula, some only a bound, some neither.

struct node {
  struct node *next;
  int key;
};

int find(const int *a, int n, int key) {
  for (int i = 0; i < n; i++)
    if (a[i] == key)
      return i;
  return -1;
}

int list_length(const struct node *p) {
  int length = 0;
  for (; p; p = p->next)
    length++;
  return length;
}

void write_bits(char *out, unsigned x) {
  for (; x; x >>= 1)
    *out++ = '0' + (x & 1);
}

int lower_bound(const int *a, int n, int key) {
  int low = 0, high = n;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (a[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void mark(volatile char *flags, unsigned n) {
  for (unsigned i = 0; i < n; i += 4)
    flags[i] = 1;
}
