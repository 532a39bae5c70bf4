// The source of sample.o, which the tests damage in every way. To rebuild it:
//   clang++-19 --target=wasm32 -O1 -g -fdebug-compilation-dir=. -fPIC -fvisibility=default -matomics -mbulk-memory \
//     -fwasm-exceptions -c sample.cpp
extern "C" {
__attribute__((import_module("host"), import_name("print"))) void external(const char *);
__attribute__((weak)) int absent(int);
extern const int __start_list[], __stop_list[];
}

__attribute__((section("list"), used)) static const int item = 7;
__attribute__((nodebug)) static __externref_t references[0];
thread_local int counter = 1;
int zeros[8];
const char *greeting = "hello";

inline __attribute__((noinline)) int shared(int x) {
  static int calls;
  return x + calls++;
}

int (*pointer)(int) = shared;

__attribute__((constructor(200))) static void prepare() { external(greeting); }

extern "C" __attribute__((export_name("raise"))) void raise(void *exception) { __builtin_wasm_throw(0, exception); }

extern "C" int _start() {
  __builtin_wasm_table_grow(references, __builtin_wasm_ref_null_extern(), 1);
  pointer = absent ? absent : pointer;
  return pointer(counter++) + shared(zeros[1]) + absent(__stop_list - __start_list);
}
