/* Ways to declare weights that C and C++ share. Two source files include this. */
#include <stdint.h>

#include "evoply.h"

/* The middle game is the high half here. */
#define S(mg, eg) ((int)((unsigned)(mg) << 16) + (eg))
#define MG(score) ((int16_t)((unsigned)((score) + 0x8000) >> 16))
#define EG(score) ((int16_t)(score))

enum Piece { PAWN, KNIGHT, BISHOP, PIECES };

EVOPLY_CONSTANT(PAWN_VALUE, 100);
EVOPLY_NUMBERS(Shared, static const int16_t Shared[] = {-1, 0x10, 3});
EVOPLY_NUMBERS(Gain, static const float Gain = 0.1f);
extern EVOPLY_CONST int Mobility[2][PIECES];
extern EVOPLY_CONST int Values[2];

void print_from_other_file(void);
