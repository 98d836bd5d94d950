/* A Showdown bot as a process: it shoots whenever it can, and reloads when that is safe.
 *
 *   cc -O2 bots/c/hothead.c -o hothead
 *   showdown ./hothead -vs- builtin:randomizer
 */
#include <stdio.h>
#include <string.h>

enum { MAX_BULLETS = 6 };

int main(void) {
  int mine = 1, theirs = 1;
  char heard[32];

  /* Without this, lines to a pipe wait in a buffer and the referee never sees them. */
  setvbuf(stdout, NULL, _IOLBF, 0);
  puts("hothead");
  for (;;) {
    if (mine > 0) {
      puts("shoot");
      mine--;
    } else if (theirs == 0) {
      puts("reload");
      mine++;
    } else {
      puts("dodge");
    }
    if (scanf("%31s", heard) != 1) return 0;
    if (strcmp(heard, "shoot") == 0) theirs--;
    if (strcmp(heard, "reload") == 0 && theirs < MAX_BULLETS) theirs++;
  }
}
