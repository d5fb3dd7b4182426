// Prints markup and control bytes, as a wrong answer on one operation and before a crash on more.
#include <stdio.h>

static const char kNoise[] =
    "<script>document.title='injected'</script><injected>\n"
    "</pre></textarea><img src=x onerror=\"document.title='injected'\"> ]]> &amp; '\" <!--\n"
    "\x1b[2J\x1b]0;title\a\0\r\x7f\xff\xc2\x9b\xef\xbf\xbf end\n";

int main(void) {
  int n, q;
  if (scanf("%d %d", &n, &q) != 2) return 1;
  fwrite(kNoise, 1, sizeof kNoise - 1, stdout);
  fwrite(kNoise, 1, sizeof kNoise - 1, stderr);
  return q > 1 ? 3 : 0;
}
