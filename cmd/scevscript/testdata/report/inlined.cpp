#include "fill.h"
void user(int *a, int m) {
  fill(a, m);
}
