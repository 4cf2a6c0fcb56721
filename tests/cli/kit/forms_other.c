#include <stdio.h>

#include "forms.h"

EVOPLY_PAIRS(Mobility, const int Mobility[2][PIECES] = {
    { S( -1,  2), S( 30,-40) }, /* A short row. */
    { 0, S(  5,  6), S(  7,  8) },
});
EVOPLY_NUMBERS(Deep, static const uint8_t Deep[2][1][2] = {{{1, 2}}, {{3, 200}}});
EVOPLY_DERIVED_C(Values, const int Values[2], {PAWN_VALUE, 3 * PAWN_VALUE});

void print_from_other_file(void) {
    printf("%d %d %d %d %g\n", PAWN_VALUE, Shared[0], Shared[1], Deep[1][0][1], (double)Gain);
}
