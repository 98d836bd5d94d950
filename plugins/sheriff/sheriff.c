/* A Showdown plugin in C. It dodges a loaded gun half the time, and otherwise shoots or reloads.
 *
 * `play` is its strategy, and showdown.h explains every call.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "showdown.h"

#define NAME "sheriff"

/* All that the bot remembers. `start` clears it for each match. */
typedef struct {
  uint64_t random;
} state;

/* The top bit of a linear congruential generator. */
static int coin(state *self) {
  self->random = self->random * 6364136223846793005u + 1442695040888963407u;
  return (int)(self->random >> 63);
}

static void *open_bot(size_t argc, const char *const *argv, showdown_text *text) {
  if (argc > 1) {
    snprintf(text->bytes, sizeof text->bytes, "it takes only [NAME]");
    return NULL;
  }
  snprintf(text->bytes, sizeof text->bytes, "%s", argc == 1 ? argv[0] : NAME);
  return calloc(1, sizeof(state));
}

static uint32_t start(void *bot, uint64_t key, showdown_text *text) {
  (void)text;
  ((state *)bot)->random = key;
  return SHOWDOWN_OK;
}

static uint32_t play(void *bot, const duel_view *view, uint32_t *move, showdown_text *text) {
  (void)text;
  if (view->opponent.bullets > 0 && coin((state *)bot)) {
    *move = DUEL_DODGE;
  } else {
    *move = view->me.bullets > 0 ? DUEL_SHOOT : DUEL_RELOAD;
  }
  return SHOWDOWN_OK;
}

const void *showdown_query(const char *name) {
  static const duel_table duel = {open_bot, start, play, NULL, free};
  return strcmp(name, SHOWDOWN_DUEL_TABLE) == 0 ? &duel : NULL;
}
