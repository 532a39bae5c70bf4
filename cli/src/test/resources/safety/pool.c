// Two allocators of the program's own: a pool within a block of malloc's, and one function that does everything in a global.
struct pool { char *next; void *spare; size_t spare_size; };

KEPT void *pool_get(struct pool *pool, size_t size) {
  void *block = pool->spare;
  if (block && pool->spare_size == size) {
    pool->spare = *(void **)block;
    return block;
  }
  if (!pool->next) pool->next = malloc(4000);
  pool->next += size;
  return memset(pool->next - size, 0, size);
}

KEPT void pool_put(struct pool *pool, void *block, size_t size) {
  *(void **)block = pool->spare_size == size ? pool->spare : 0;
  pool->spare = block;
  pool->spare_size = size;
}

KEPT void *resize(void *old, size_t old_size, size_t size) {
  static char arena[4000], *top = arena;
  if (size == 0) return 0;
  top += size;
  return old ? memcpy(top - size, old, old_size < size ? old_size : size) : top - size;
}

int main(int count, char **words) {
  int fault = atoi(words[1]);
  struct pool pool = {0};
  volatile char *first = launder(pool_get(&pool, hidden(13))), *second = launder(pool_get(&pool, hidden(13)));
  first[fault == 1 ? 13 : 12] = second[0] = 1;
  pool_put(&pool, (char *)first + (fault == 4), hidden(13));
  if (fault == 2) first[5] = 1;
  if (fault == 3) pool_put(&pool, (char *)first, hidden(13));
  if (pool_get(&pool, hidden(13)) != first) __builtin_trap();
  first[5] = 1;

  volatile char *block = launder(resize(0, hidden(99), hidden(5)));
  block[4] = 7;
  block = launder(resize((char *)block, hidden(5), hidden(30)));
  block[fault == 5 ? 30 : 29] = 1;
  if (block[4] != 7 || resize((char *)block, hidden(30), hidden(0))) __builtin_trap();
  if (fault == 6) block[0] = 1;
}
