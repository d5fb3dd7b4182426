// Added by lockstep. Hydro reads a verdict from the start of stderr, so the program below runs in a child
// process, and its exit code is put into words. The names stay out of that program's way.
#ifdef __cplusplus
extern "C" {
#endif
int lockstep_pipe(int* ends) __asm__("pipe");
int lockstep_fork(void) __asm__("fork");
int lockstep_dup2(int from, int to) __asm__("dup2");
int lockstep_close(int fd) __asm__("close");
long lockstep_read(int fd, void* data, unsigned long size) __asm__("__read");
long lockstep_write(int fd, const void* data, unsigned long size) __asm__("__write");
int lockstep_waitpid(int child, int* status, int options) __asm__("waitpid");
void lockstep_exit(int code) __asm__("_exit");
#ifdef __cplusplus
}
#endif

__attribute__((constructor(102))) static void lockstep_put_verdict_into_words(void) {
  char message[1024];
  char rest[1024];
  int ends[2];
  int status = 0;
  long size = 0;
  long got = 0;
  const int child = lockstep_pipe(ends) == 0 ? lockstep_fork() : -1;
  if (child < 0) return;
  if (child == 0) lockstep_dup2(ends[1], 2);
  lockstep_close(ends[1]);
  if (child == 0) return;
  lockstep_close(0);
  lockstep_close(1);
  while ((got = lockstep_read(ends[0], message + size, sizeof message - size)) > 0) size += got;
  while (lockstep_read(ends[0], rest, sizeof rest) > 0) continue;
  lockstep_waitpid(child, &status, 0);
  lockstep_write(2, status == 0 ? "ok " : "wrong answer ", status == 0 ? 3 : 13);
  lockstep_write(2, message, size);
  lockstep_exit(status == 0 ? 0 : 1);
}
