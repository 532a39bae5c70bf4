// An exception leaves frames without returning from them. This is as little of the C++ ABI as that needs.
extern "C" {
void *__cxa_begin_catch(void *exception) { return exception; }
void __cxa_end_catch() {}
}

KEPT static void fill(volatile char *bytes, int count) { while (count--) bytes[count] = 1; }
KEPT static void raise() { __builtin_wasm_throw(0, nullptr); }

KEPT static void descend(int depth) {
  char local[24];
  fill(local, sizeof local);
  depth ? descend(depth - 1) : raise();
  fill(local, sizeof local);
}

KEPT static void attempt(int count) {
  volatile char *bytes = BYTES(8);
  try {
    descend(hidden(20));
  } catch (...) {
    bytes[6 + count] = 1;
  }
}

KEPT static void use_stack() {
  char local[3000];
  fill(local, sizeof local);
}

int main(int count, char **) {
  attempt(count);
  use_stack();
}
