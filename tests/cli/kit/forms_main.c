/* Prints what the program sees of its weights, once its input ends. */
#include <stdio.h>

#include "forms.h"

#ifdef __cplusplus
#include <array>

namespace eval {
enum Value : int16_t {};
template <class T> struct BySide : std::array<T, 2> {};

EVOPLY_NUMBERS(Nest, inline constexpr std::array<std::array<int, 3>, 2> Nest = {{{{1, 2, 3}}, {{4, -5}}}});
EVOPLY_NUMBERS(Sides, constexpr BySide<double> Sides{{0.5, 2}});
EVOPLY_NUMBERS(Rook, constexpr Value Rook = Value(500));

struct Margins {
    EVOPLY_NUMBERS(Razor, static constexpr auto Razor = 250);
};

EVOPLY_CONSTEXPR int twice_the_rook() { return 2 * Rook; }
EVOPLY_DERIVED(TwoRooks, constexpr int TwoRooks = twice_the_rook());
EVOPLY_DERIVED(Limits, constexpr std::array<int, 2> Limits = {TwoRooks + 1, Margins::Razor});
}
#endif

static int doubled_pawn;
static void fill_tables(void) { doubled_pawn = 2 * Values[0]; }

EVOPLY_REFRESH(fill_tables());
EVOPLY_PAIR_TYPE(int, MG(pair), EG(pair), S(mg, eg));
EVOPLY_EVALUATE(fen) { return fen[0] + PAWN_VALUE; }

int main(void) {
    fill_tables();
    for (char line[256]; fgets(line, sizeof line, stdin);)
        if (evoply_command(line)) continue;
    print_from_other_file();
    printf("%d %d %d %g\n", Shared[0], Values[1], doubled_pawn, (double)Gain);
    printf("%d %d %d\n", MG(Mobility[0][1]), EG(Mobility[0][1]), EG(Mobility[1][2]));
#ifdef __cplusplus
    printf("%d %g %d %d\n", eval::Nest[1][1], eval::Sides[1], eval::Limits[0], eval::Limits[1]);
#endif
    return 0;
}
