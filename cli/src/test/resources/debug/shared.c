// Functions that are folded, merged or outlined, each on one line. run(n) traps in the nth.
volatile int zero, cells[16];

#define BUSY(at) cells[at] = cells[1] * 77 + cells[2] * 1234567; cells[3] = cells[4] / zero; cells[5] ^= cells[6] << 3;
#define KEEP __attribute__((noinline)) static void

KEEP twin(void) { BUSY(0) BUSY(7) }
KEEP other_twin(void) { BUSY(0) BUSY(7) }
KEEP similar(void) { BUSY(8) BUSY(9) BUSY(10) }
KEEP other_similar(void) { BUSY(11) BUSY(9) BUSY(10) }
KEEP repeating(void) { cells[12]++; BUSY(0) cells[13]--; }
KEEP other_repeating(void) { cells[14] *= 3; BUSY(0) }
KEEP alone(void) { cells[15] %= zero; BUSY(0) }

void (*volatile ways[])(void) = {twin, other_twin, similar, other_similar, repeating, other_repeating, alone};

__attribute__((export_name("run"))) void run(int way) {
  if (way < 7) {
    ways[way]();
  }
  cells[0] = 0;
}
