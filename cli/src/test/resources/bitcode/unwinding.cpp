// Compiled with exceptions on but with no way to throw, as for WASI: each invoke is a plain call.
#include <stdio.h>

extern "C" int __gxx_personality_v0() { return 0; }

struct Loud {
  const char *name;
  explicit Loud(const char *name) : name(name) { printf("+%s ", name); }
  virtual ~Loud() { printf("-%s ", name); }
  virtual int number() const { return 1; }
};

struct Louder : Loud {
  using Loud::Loud;
  int number() const override { return 2; }
};

void operator delete(void *) noexcept {}
void operator delete(void *, __SIZE_TYPE__) noexcept {}

template <int N> inline int counted() {
  static Loud once("static");
  static int calls = N;
  return calls++;
}

static Louder global("global");
int (Loud::*volatile member)() const = &Loud::number;

int main() {
  Loud local("local");
  int first = counted<3>();
  printf("%d %d %d %d ", (local.*member)(), (global.*member)(), first, counted<3>());
}
