#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>

typedef struct { double x; long n; } Mixed;
typedef struct { float a, b, c; } Floats;
typedef struct { long a, b, c, d; } Large;

int same(int x) { return x; }
signed char low(int x) { return x; }
bool odd(int x) { return x & 1; }
int failWith(int code) { errno = code; return -1; }
void fill(int *to, int count) { for (int i = 0; i < count; i++) to[i] = i * i; }

double many(signed char a, short b, int c, long d, int e, long f, int g, long h, float i, double j, float k, double l,
            float m, double n, float o, double p, float q, double r) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k + 12 * l + 13 * m + 14 * n + 15 * o + 16 * p + 17 * q + 18 * r;
}
double passMany(__typeof__(many) *f) { return f(-1, -2, 3, 4, 5, 6, 7, 8, 1.5f, 2.5, 3.5f, 4.5, 5.5f, 6.5, 7.5f, 8.5, 9.5f, 10.5); }

double sum(int count, ...) {
    va_list list;
    double total = 0;
    va_start(list, count);
    while (count-- > 0) total += va_arg(list, double);
    va_end(list);
    return total;
}

Mixed passMixed(Mixed (*f)(Mixed), Mixed m) { m.n++; return f(m); }
Floats passFloats(Floats (*f)(Floats), Floats v) { v.c++; return f(v); }
Large passLarge(Large (*f)(Large), Large v) { v.d++; return f(v); }
int apply(int (*f)(int), int x) { return f(x); }

typedef struct { int (*f)(int); int value; } Job;
static void *work(void *job) {
    Job *j = job;
    for (int i = 0; i < 100; i++) j->value = j->f(j->value);
    return 0;
}
int onThreads(int (*f)(int)) {
    pthread_t threads[4];
    Job jobs[4];
    int total = 0;
    for (int i = 0; i < 4; i++) { jobs[i] = (Job) {f, i}; pthread_create(&threads[i], 0, work, &jobs[i]); }
    for (int i = 0; i < 4; i++) { pthread_join(threads[i], 0); total += jobs[i].value; }
    return total;
}
