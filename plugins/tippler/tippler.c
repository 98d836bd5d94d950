/* A huaquan plugin in C. It shows random fingers, and expects the opponent's commonest.
 *
 * `play` is its strategy, and showdown.h explains every call.
 */
#include <stdlib.h>
#include <string.h>

#include "showdown.h"

#define NAME "tippler"

enum { HANDS = 6 };

/* All that the bot remembers. `start` clears it for each match. */
typedef struct {
  uint64_t random;
  uint32_t seen[HANDS];
  uint32_t commonest;
} state;

static void *open_bot(size_t argc, const char *const *argv, showdown_text *text) {
  (void)argc, (void)argv;
  strcpy(text->bytes, NAME);
  return malloc(sizeof(state));
}

static uint32_t start(void *bot, uint64_t key, showdown_text *text) {
  (void)text;
  *(state *)bot = (state){.random = key};
  return SHOWDOWN_OK;
}

static uint32_t play(void *bot, const huaquan_view *view, huaquan_throw *move,
                     showdown_text *text) {
  state *self = bot;
  (void)text;
  if (view->result != HUAQUAN_FIRST && view->result != HUAQUAN_VOID) {
    uint32_t fingers = view->opponent.fingers;
    if (++self->seen[fingers] > self->seen[self->commonest]) self->commonest = fingers;
  }
  /* The top bits of a linear congruential generator. */
  self->random = self->random * 6364136223846793005u + 1442695040888963407u;
  move->fingers = (uint32_t)(self->random >> 32) % HANDS;
  move->call = move->fingers + self->commonest;
  return SHOWDOWN_OK;
}

const void *showdown_query(const char *name) {
  static const huaquan_table table = {open_bot, start, play, NULL, free};
  return strcmp(name, SHOWDOWN_HUAQUAN_TABLE) == 0 ? &table : NULL;
}
