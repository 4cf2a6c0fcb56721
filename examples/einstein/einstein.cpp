// EinStein würfelt nicht, played by expectimax. docs/referee.md says how to tune it.
#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "evoply_referee.h"

// The square of each of a side's six cubes. Each side numbers the 5x5 squares from its own corner.
using Cubes = std::array<int, 6>;
using Weights = std::vector<double>;
struct Board {
    Cubes mover, other;
};
constexpr int GONE = -1, GOAL = 24;
constexpr double WIN = 1e6;

int distance(int square) { return std::max(4 - square / 5, 4 - square % 5); }

// The cube that was rolled, or if it is gone, the next lower and the next higher one.
std::vector<int> movable(const Cubes &cubes, int die) {
    std::vector<int> found;
    for (int direction : {-1, 1}) {
        int cube = die;
        while (cube >= 0 && cube < 6 && cubes[cube] == GONE) cube += direction;
        if (cube == die) return {die};
        if (cube >= 0 && cube < 6) found.push_back(cube);
    }
    return found;
}

// Each next board, with the sides swapped. A cube takes any cube that it lands on, its own too.
std::vector<Board> moves(const Board &board, int die) {
    std::vector<Board> boards;
    for (int cube : movable(board.mover, die)) {
        for (int step : {6, 5, 1}) {
            const int from = board.mover[cube], to = from + step;
            if (to > GOAL || to % 5 < from % 5) continue;
            Board next{board.other, board.mover};
            std::replace(next.mover.begin(), next.mover.end(), GOAL - to, GONE);
            std::replace(next.other.begin(), next.other.end(), to, GONE);
            next.other[cube] = to;
            boards.push_back(next);
        }
    }
    return boards;
}

int count(const Cubes &cubes, int square) { return int(std::count(cubes.begin(), cubes.end(), square)); }
bool is_lost(const Board &board) { return count(board.other, GOAL) || count(board.mover, GONE) == 6; }

// For the side that has just moved: its cubes, its least distance from the goal, and the mean
// distance of the cube that it will roll, each less the opponent's.
std::array<double, 3> features(const Board &board) {
    std::array<double, 3> found{};
    for (int sign : {1, -1}) {
        const Cubes &cubes = sign > 0 ? board.other : board.mover;
        std::array<int, 6> rolled{4, 4, 4, 4, 4, 4};
        for (int die = 0; die < 6; ++die) {
            for (int cube : movable(cubes, die)) rolled[die] = std::min(rolled[die], distance(cubes[cube]));
        }
        found[0] += sign * (6 - count(cubes, GONE));
        found[1] += sign * *std::min_element(rolled.begin(), rolled.end());
        found[2] += sign * std::accumulate(rolled.begin(), rolled.end(), 0) / 6.0;
    }
    return found;
}

// The board's value to the side that has just moved.
double value(const Board &board, const Weights &weights, int depth) {
    if (is_lost(board)) return WIN;
    if (depth <= 1) return std::inner_product(weights.begin(), weights.end(), features(board).begin(), 0.0);
    double total = 0;
    for (int die = 0; die < 6; ++die) {
        double best = -WIN;
        for (const Board &next : moves(board, die)) best = std::max(best, value(next, weights, depth - 1));
        total -= best;
    }
    return total / 6;
}

Board choose(const std::vector<Board> &boards, const Weights &weights, int depth) {
    std::vector<double> values;
    for (const Board &board : boards) values.push_back(value(board, weights, depth));
    return boards[std::max_element(values.begin(), values.end()) - values.begin()];
}

// All that evoply needs.
double play(evoply::Game &game) {
    Board board{{0, 1, 2, 5, 6, 10}, {0, 1, 2, 5, 6, 10}};
    game.shuffle(board.mover);
    game.shuffle(board.other);
    for (int side = 0;; side = 1 - side) {
        const evoply::Player &player = game.players[side];
        board = choose(moves(board, game.random(6)), player.weights, player.depth);
        game.record(side, std::string(board.other.begin(), board.other.end()), features(board));
        if (is_lost(board)) return side == 0 ? 1 : 0;
    }
}

int main() { return evoply::referee({"cubes", "nearest", "rolled"}, play); }
