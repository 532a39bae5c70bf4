/* Runs the SQL on standard input against a database in memory, and prints the rows. */
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "sqlite3.h"

/* The database has no files, so the operating system layer only gives the time and random bytes. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *granted) {
  file->pMethods = NULL;
  return SQLITE_CANTOPEN;
}

static int random_bytes(sqlite3_vfs *vfs, int size, char *out) { return getentropy(out, size) == 0 ? size : 0; }

static int julian_day(sqlite3_vfs *vfs, double *now) {
  *now = 2440587.5 + time(NULL) / 86400.0;
  return SQLITE_OK;
}

static int full_path(sqlite3_vfs *vfs, const char *name, int size, char *out) { return SQLITE_CANTOPEN; }

int sqlite3_os_init(void) {
  static sqlite3_vfs vfs = {.iVersion = 1, .szOsFile = sizeof(sqlite3_file), .mxPathname = 256, .zName = "none",
                            .xOpen = open_file, .xFullPathname = full_path, .xRandomness = random_bytes,
                            .xCurrentTime = julian_day};
  return sqlite3_vfs_register(&vfs, 1);
}

int sqlite3_os_end(void) { return SQLITE_OK; }

static int print_row(void *unused, int columns, char **values, char **names) {
  for (int i = 0; i < columns; i++) printf("%s%s", values[i] ? values[i] : "NULL", i + 1 < columns ? "|" : "\n");
  return 0;
}

int main(void) {
  char *sql = NULL;
  size_t capacity = 0;
  if (getdelim(&sql, &capacity, '\0', stdin) < 0) return 0;

  sqlite3 *db;
  if (sqlite3_open(":memory:", &db) != SQLITE_OK || sqlite3_exec(db, sql, print_row, NULL, NULL) != SQLITE_OK) {
    fprintf(stderr, "error: %s\n", sqlite3_errmsg(db));
    return 1;
  }
  return sqlite3_close(db);
}
