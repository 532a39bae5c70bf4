extern volatile int sink;

static inline __attribute__((always_inline)) int element(const int *array, int index) {
  return array[index];
}

int unused(int x) { return x * sink; }

int divide(int dividend, int divisor) {
  return dividend / divisor;
}

int fetch(const int *array, int index) {
  sink = index;
  return element(array, index + 1) + 2;
}

int dispatch(int (*function)(int), int argument) {
  return function(argument) + 1;
}
