// The weights of the example engine. They are rough guesses, so there is much to gain.
#pragma once

#include <array>

#include "evoply.h"

// One value for the middle game, and one for the endgame.
struct Score {
    int mg, eg;
};
constexpr Score S(int mg, int eg) { return {mg, eg}; }

// Pawn, knight, bishop, rook and queen. The king's entry is left out, and so is zero.
EVOPLY_PAIRS(Material, constexpr Score Material[6] = {
    S( 100, 100), S( 300, 300), S( 300, 300), S( 500, 500), S( 900, 900),
});

// By piece, and by ring of the board from the edge inwards.
EVOPLY_PAIRS(Centre, constexpr Score Centre[6][4] = {
    {S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0)},  // pawn
    {S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0)},  // knight
    {S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0)},  // bishop
    {S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0)},  // rook
    {S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0)},  // queen
    {S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0)},  // king
});

// By the pawn's rank. None stands on the first or the last.
EVOPLY_PAIRS(PawnAdvance, constexpr std::array<Score, 8> PawnAdvance = {{
    S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0),
    S(   0,   0), S(   0,   0), S(   0,   0), S(   0,   0),
}});
EVOPLY_PAIRS(DoubledPawn, constexpr Score DoubledPawn = S(0, 0));
EVOPLY_NUMBERS(Tempo, constexpr int Tempo = 0);

// The search skips a capture that would leave it this far behind what it already has.
EVOPLY_NUMBERS(DeltaMargin, constexpr int DeltaMargin = 200);
