/* These programs are linked and optimised but never run: they only have to look like what compilers emit. */
#pragma once

typedef __SIZE_TYPE__ size_t;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;

/* Each variant of a source has its own entry point. */
#define JOIN(variant, name) variant##_##name
#define NAME_IN(variant, name) JOIN(variant, name)
#define ENTRY(name) NAME_IN(VARIANT, name)

#ifdef __cplusplus
extern "C" {
#endif
void report(const char *text, i64 value);
__attribute__((weak)) void trace(int event);
void printf_core(void *file, const char *format, __builtin_va_list *arguments);
double log(double x);
void *allocate(size_t size);
_Noreturn void die(const char *format, ...);
#ifdef __cplusplus
}
#endif
