// Constructors for the plugin cpp-constructors: one that it can run, and one that it must leave.
#include "training.h"

struct Link {
  Link *next;
  u8 squares[6];
  Link();
};

Link *links;

__attribute__((noinline)) Link::Link() : next(links) {
  links = this;
  for (volatile u8 i = 0; i < sizeof squares; i = i + 1) squares[i] = i * i + (next != nullptr);
}

Link first, second;

__attribute__((constructor(1000))) static void announce() { report("start", 0); }
