#include <stdio.h>

struct node { struct node *next; };

static struct node *written_only;
static char *volatile interior, *volatile past_the_end, *volatile empty;

KEPT void lose_many(void) { for (int i = 0; i < hidden(3000); i++) BYTES(12); }

KEPT void lose_a_ring(void) {
  struct node *ring[2];
  for (int i = 0; i < hidden(2); i++) ring[i] = (struct node *)BYTES(20);
  ring[0]->next = ring[1];
  ring[1]->next = ring[0];
}

KEPT void keep(void) {
  struct node *list = 0;
  for (int i = 0; i < hidden(5000); i++) {
    struct node *node = (struct node *)BYTES(sizeof *node);
    node->next = list;
    list = node;
  }
  *(struct node *volatile *)&written_only = list;
  interior = BYTES(100) + 51;
  past_the_end = BYTES(7) + 7;
  empty = BYTES(0);
}

static void farewell(void) { sink = 1; }

int main(int count, char **words) {
  for (int i = 0; i < 100; i++) atexit(farewell);
  lose_many();
  lose_a_ring();
  keep();
  free(BYTES(9));
  printf("%s\n", getenv("no such variable") ? "" : words[0]);
  if (count > 1) exit(0);
}
