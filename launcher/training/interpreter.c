/* A scanner, a compiler and a stack machine: switches, strings, tables of pointers and early exits. */
#include "training.h"

enum token { END = 256, NUMBER, NAME, IF, WHILE, PRINT, EQUAL, SHIFT };
enum opcode { PUSH, LOAD, STORE, JUMP, JUMP_IF_ZERO, CALL, NEGATE, HALT, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER,
              LESS, GREATER, SAME, AND, OR, XOR, SHIFT_LEFT };

struct name { struct name *next; const char *text; u32 hash; u16 length; short slot; int token; };
struct instruction { u8 opcode; signed char line; i64 operand; };
struct compiler {
  const char *at;
  int token, line, size, slots;
  i64 number;
  struct name *name, *buckets[61];
  struct instruction code[256];
};

static const struct { int token; u8 precedence, opcode; } operators[] = {
    {'|', 1, OR}, {'^', 2, XOR}, {'&', 3, AND}, {EQUAL, 4, SAME}, {'<', 5, LESS}, {'>', 5, GREATER},
    {SHIFT, 6, SHIFT_LEFT}, {'+', 7, ADD}, {'-', 7, SUBTRACT}, {'*', 8, MULTIPLY}, {'/', 8, DIVIDE}, {'%', 8, REMAINDER}};

static int is_digit(int c) { return c >= '0' && c <= '9'; }
static int is_letter(int c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_'; }

static struct name *intern(struct compiler *c, const char *text, int length) {
  u32 hash = 2166136261u;
  for (int i = 0; i < length; i++) hash = (hash ^ (u8)text[i]) * 16777619;
  struct name **link = &c->buckets[hash % 61];
  for (; *link; link = &(*link)->next) {
    if ((*link)->hash != hash || (*link)->length != length) continue;
    int i = 0;
    while (i < length && (*link)->text[i] == text[i]) i++;
    if (i == length) return *link;
  }
  *link = allocate(sizeof **link);
  **link = (struct name){0, text, hash, length, c->slots++, NAME};
  return *link;
}

static int scan(struct compiler *c) {
  for (;;) {
    const char *start = c->at++;
    switch (*start) {
    case 0: c->at--; return END;
    case '\n': c->line++; continue;
    case ' ': case '\t': case '\r': continue;
    case '#': while (*c->at && *c->at != '\n') c->at++; continue;
    case '=': return *c->at == '=' ? c->at++, EQUAL : '=';
    case '<': return *c->at == '<' ? c->at++, SHIFT : '<';
    }
    if (is_digit(*start)) {
      for (c->number = *start - '0'; is_digit(*c->at); c->at++) {
        if (c->number > 0x7fffffffffffffff / 10) die("line %d: the number is too large", c->line);
        c->number = c->number * 10 + *c->at - '0';
      }
      return NUMBER;
    }
    if (!is_letter(*start)) return *start;
    while (is_letter(*c->at) || is_digit(*c->at)) c->at++;
    c->name = intern(c, start, c->at - start);
    return c->name->token;
  }
}

static int accept(struct compiler *c, int token) { return c->token == token && (c->token = scan(c)); }

static void expect(struct compiler *c, int token, const char *what) {
  if (!accept(c, token)) die("line %d: expected %s", c->line, what);
}

static int emit(struct compiler *c, enum opcode opcode, i64 operand) {
  if (c->size == 256) die("the program is too large");
  c->code[c->size] = (struct instruction){opcode, c->line, operand};
  return c->size++;
}

static void expression(struct compiler *c, int weakest) {
  i64 number = c->number;
  struct name *name = c->name;
  if (accept(c, NUMBER)) emit(c, PUSH, number);
  else if (accept(c, NAME)) emit(c, LOAD, name->slot);
  else if (accept(c, '-')) expression(c, 9), emit(c, NEGATE, 0);
  else expect(c, '(', "an operand"), expression(c, 0), expect(c, ')', "a closing parenthesis");
again:
  for (u32 i = 0; i < sizeof operators / sizeof *operators; i++) {
    if (operators[i].precedence <= weakest || !accept(c, operators[i].token)) continue;
    expression(c, operators[i].precedence);
    emit(c, operators[i].opcode, 0);
    goto again;
  }
}

static void statement(struct compiler *c) {
  int token = c->token, start = c->size;
  struct name *name = c->name;
  if (accept(c, IF) || accept(c, WHILE)) {
    expression(c, 0);
    int exit = emit(c, JUMP_IF_ZERO, 0);
    expect(c, '{', "a block");
    while (!accept(c, '}')) statement(c);
    if (token == WHILE) emit(c, JUMP, start);
    c->code[exit].operand = c->size;
    return;
  }
  if (!accept(c, PRINT)) expect(c, NAME, "a statement"), expect(c, '=', "an assignment");
  expression(c, 0);
  emit(c, token == PRINT ? CALL : STORE, token == PRINT ? c->line & 1 : name->slot);
  expect(c, ';', "the end of a statement");
}

static void print_decimal(i64 value) {
  char digits[24] = {0}, *at = digits + 23;
  u64 rest = value < 0 ? -(u64)value : value;
  do *--at = '0' + rest % 10; while (rest /= 10);
  if (value < 0) *--at = '-';
  report(at, value);
}

static void print_hexadecimal(i64 value) {
  char digits[17] = {0};
  for (int i = 0; i < 16; i++) digits[i] = "0123456789abcdef"[(u64)value >> (60 - 4 * i) & 15];
  report(digits, value);
}

static void (*const builtins[])(i64) = {print_decimal, print_hexadecimal};

static i64 execute(const struct instruction *code) {
  static i64 variables[64];
  i64 stack[32], *top = stack, steps = 0;
  for (const struct instruction *next = code;; steps++) {
    struct instruction now = *next++;
    if (trace) trace(now.opcode);
    if (now.opcode >= ADD) top--;
    if ((now.opcode == DIVIDE || now.opcode == REMAINDER) && top[1] == 0) die("line %d: division by zero", now.line);
    switch (now.opcode) {
    case PUSH: *++top = now.operand; break;
    case LOAD: *++top = variables[now.operand & 63]; break;
    case STORE: variables[now.operand & 63] = *top--; break;
    case JUMP_IF_ZERO: if (*top--) break; /* falls through */
    case JUMP: next = code + now.operand; break;
    case CALL: builtins[now.operand](*top--); break;
    case NEGATE: *top = -*top; break;
    case HALT: return steps;
    case ADD: *top += top[1]; break;
    case SUBTRACT: *top -= top[1]; break;
    case MULTIPLY: *top *= top[1]; break;
    case DIVIDE: *top /= top[1]; break;
    case REMAINDER: *top %= top[1]; break;
    case LESS: *top = *top < top[1]; break;
    case GREATER: *top = *top > top[1]; break;
    case SAME: *top = *top == top[1]; break;
    case AND: *top &= top[1]; break;
    case OR: *top |= top[1]; break;
    case XOR: *top ^= top[1]; break;
    case SHIFT_LEFT: *top <<= top[1] & 63; break;
    default: die("line %d: bad opcode %d", now.line, now.opcode);
    }
  }
}

i64 ENTRY(interpret)(const char *script) {
  struct compiler c = {.at = script, .line = 1};
  intern(&c, "if", 2)->token = IF;
  intern(&c, "while", 5)->token = WHILE;
  intern(&c, "print", 5)->token = PRINT;
  for (c.token = scan(&c); c.token != END;) statement(&c);
  emit(&c, HALT, 0);
  return execute(c.code);
}
