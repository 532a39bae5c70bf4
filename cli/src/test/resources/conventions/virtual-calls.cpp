// Virtual tables are read-only, but the pointers to them change, and calls reach functions through thunks and offsets.
#include <cstdio>
#include <new>
#include <typeinfo>

#define APART __attribute__((noinline))
#define SHOW(value) std::printf("%s = %ld\n", #value, static_cast<long>(value))

static volatile int one = 1;
static int trace;

struct Base;
APART static void note(const Base &base);

struct Base {
  int own = 1;
  APART Base() { note(*this); }
  APART virtual ~Base() { note(*this); }
  virtual int kind() const { return 1; }
  virtual int alike() const { return own + 5; }
  virtual const Base *self() const { return this; }
  virtual double never_called(double x, float y) { return x * y; }
};

static void note(const Base &base) { trace = (trace * 7 + base.kind()) % 100003; }

struct Left : virtual Base {
  int left = 20;
  Left() { note(*this); }
  int kind() const override { return 2; }
  virtual int side() const { return left; }
};

struct Right : virtual Base {
  int right = 300;
  ~Right() override { note(*this); }
  int alike() const override { return own + 5; }
  virtual int other_side() const { return right; }
};

struct Both final : Left, Right {
  int kind() const override { return 3; }
  const Both *self() const override { return this; }
  int other_side() const override { return left + right; }
};

struct Plain : Base {
  int kind() const override { return 4; }
  int first() const { return own; }
  int second() const { return own; }
};

APART static Base *make(int which) { return which ? static_cast<Base *>(new Both) : new Plain; }

// One piece of storage holds objects of two types in turn.
APART static int reuse() {
  alignas(Plain) unsigned char storage[sizeof(Plain)];
  Base *base = new (storage) Base;
  int before = base->kind();
  base->~Base();
  base = new (storage) Plain;
  int after = base->kind();
  base->~Base();
  return before * 10 + after;
}

APART static int through(const Plain &plain, int (Plain::*member)() const) { return (plain.*member)(); }
APART static bool same(int (Plain::*a)() const, int (Plain::*b)() const) { return a == b; }

// Constant to the program, yet written as it starts or runs.
struct Cached {
  mutable int uses;
  int value;
  APART int get() const { return value + ++uses; }
};
static const Cached cached = {0, 50};
static const int computed = one + 8;
static const Plain global;

APART static int once() {
  static const int value = ++trace;
  return value;
}

int main() {
  for (int which = 0; which <= one; which++) {
    Base *base = make(which);
    SHOW(base->kind() * 100 + base->alike() + base->self()->own);
    const Right *right = dynamic_cast<const Right *>(base);
    SHOW(right ? right->other_side() + dynamic_cast<const Left *>(right)->side() : -1);
    SHOW(typeid(*base) == typeid(Plain));
    delete base;
    SHOW(trace);
  }
  SHOW(reuse());
  SHOW(through(global, &Plain::kind) * 10 + through(global, &Plain::second));
  SHOW(same(&Plain::first, &Plain::second));
  SHOW(cached.get() + cached.get() + computed);
  SHOW(once() - once());
}
