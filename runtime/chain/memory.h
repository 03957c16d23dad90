/* What the runtime remembers of a chain, so that a time loop pays for one survey, and one that cannot gain is
 * soon left alone. All threads share it. */
#ifndef RUNTIME_CHAIN_MEMORY_H
#define RUNTIME_CHAIN_MEMORY_H

#include "runtime/chain/layout.h"

enum { MOST_LOOSE = ACC2CUDA_CHAIN_WORDS };

/* All that a layout depends on. */
typedef struct {
    Round round;
    Range loose[MOST_LOOSE];
    int loose_count;
} Setting;

bool a2c_keys_agree(const Stage *stage, const acc2cuda_word *a, const acc2cuda_word *b);
/* Whether to hold a first stage with these arguments. */
bool a2c_is_worth_holding(Chain *chain, const acc2cuda_word *arguments);
/* Returns NULL, or why rounds with this setting are not to be fused. */
const char *a2c_recall_layout(Region *region, Chain *chain, const Setting *setting, Layout *layout);
/* Says whether the rounds that were held together were enough to gain. */
void a2c_note_outcome(Chain *chain, bool has_gained);

#endif
