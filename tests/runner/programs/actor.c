// Does what the first word of its input says, with the number that follows.
#include <assert.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char huge[450 << 20];
static int table[1 << 20] = {7};
static int counter = 5;
static _Thread_local int per_thread = 9;
static char word[64];
static long number;

static int is(const char* name) { return strcmp(word, name) == 0; }
static void farewell(void) { puts("bye"); }
static void* answer(void* unused) { return printf("%ld\n", number) ? unused : NULL; }

__attribute__((noinline)) static long descend(long depth) {
  volatile char frame[64] = {1};
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

static void habits(void) {
  if (is("echo")) printf("%ld\n", number);
  if (is("state")) {
    int* heap = calloc(1000, sizeof(int));
    printf("%d %d %d %d %d %d\n", counter++, per_thread++, table[0]++, table[number]++, heap[999]++, rand());
  }
  if (is("sweep") || is("scatter")) {
    long seen = 0;
    for (long i = 0; i < number; i++) seen += huge[is("sweep") ? i * 1000 : i * 7919 * 4099 % sizeof huge]++;
    printf("%ld\n", seen);
  }
  if (is("deep")) printf("%ld\n", descend(number));
  if (is("atexit")) atexit(farewell);
  if (is("map")) {
    struct stat status;
    fstat(0, &status);
    fwrite(mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, 0, 0), 1, status.st_size, stdout);
  }
  if (is("count")) {
    while (getchar_unlocked() != EOF) number++;
    printf("%ld\n", number);
  }
  if (is("debug")) {
    for (long i = 0; i < number; i++) fprintf(stderr, "%1000ld\n", i);
    puts("done");
  }
  if (is("clock")) {
    const int starts_low = clock() < number;
    while (clock() < number) counter++;
    printf("%d\n", starts_low);
  }
  if (is("rounding")) {
    printf("%d\n", fegetround() == FE_TONEAREST);
    fesetround(FE_UPWARD);
  }
  if (is("close")) printf("closed\n"), fclose(stdin), fclose(stdout);
  if (is("probe")) puts(fopen("input.txt", "r") ? "local" : "judge");
  if (is("setrlimit")) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    printf("%d\n", setrlimit(RLIMIT_STACK, &limit));
  }
#ifndef ONLINE_JUDGE
  freopen("local.out", "w", stdout);
#endif
  if (is("thread")) {
    pthread_t thread;
    pthread_create(&thread, NULL, answer, NULL);
    pthread_join(thread, NULL);
  }
  if (is("random")) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%ld\n", now.tv_nsec);
  }
  // Tells a server from a fresh process, which no honest program can.
  if (is("tell")) printf("%d\n", getenv("GLIBC_TUNABLES") != NULL);
}

static void faults(void) {
  if (is("exit")) fputs("giving up\n", stderr), exit(number);
  if (is("segfault")) *(volatile int*)number = 1;
  if (is("assert")) assert(number == 0);
  if (is("divide")) printf("%ld\n", counter / number);
  if (is("spin")) {
    for (volatile int forever = 1; forever;) continue;
  }
  if (is("sleep")) pause();
  if (is("flood")) {
    for (;;) puts(word);
  }
  if (is("print")) printf("%*d", (int)number, 1);
  if (is("hoard")) {
    for (long i = 0; i < number; i++) *(char* volatile*)table = memset(malloc(1 << 20), 1, 1 << 20);
  }
}

// Prints its directory and the id of a child that has left its session; with a number, also to the
// file named by $WITNESS, and then sleeps.
static void litter(void) {
  const int fresh = mkdir("nest", 0700) == 0;
  fclose(fopen("nest/egg", "w"));
  chmod("nest", 0);
  const int child = fork();
  if (child == 0) setsid(), sleep(200), _exit(0);
  FILE* report = number ? fopen(getenv("WITNESS"), "w") : stdout;
  fprintf(report, "%d %d %d %s\n", fresh, getpid(), child, getcwd(huge, 4096));
  fflush(report);
  if (number) sleep(200);
}

int main(void) {
  if (scanf("%63s %ld", word, &number) < 1) return 0;
  habits();
  faults();
  if (is("litter")) litter();
  return 0;
}
