// A small chess engine that speaks UCI, to show how the kit is used. See docs/kit.md.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <iostream>
#include <map>
#include <unordered_map>

#include "board.h"
#include "weights.h"

// ---- Evaluation ----

constexpr void add(Score &sum, Score term, int count) {
    sum.mg += count * term.mg;
    sum.eg += count * term.eg;
}

// Material and placement in one table, by piece and square.
EVOPLY_CONSTEXPR auto combine() {
    std::array<std::array<Score, 128>, 6> table{};
    for (int piece = 0; piece < 6; piece++)
        for (int rank = 0; rank < 8; rank++)
            for (int file = 0; file < 8; file++) {
                table[piece][16 * rank + file] = Material[piece];
                add(table[piece][16 * rank + file], Centre[piece][std::min({rank, file, 7 - rank, 7 - file})], 1);
            }
    return table;
}
EVOPLY_DERIVED(PieceSquare, constexpr auto PieceSquare = combine());

// By the squares of White's pawns and of Black's, each as that side sees the board.
using Pawns = std::array<uint64_t, 2>;
std::map<Pawns, Score> pawn_cache;

Score evaluate_pawns(Pawns pawns) {
    if (pawn_cache.size() > 10000) pawn_cache.clear();
    auto [entry, is_new] = pawn_cache.try_emplace(pawns);
    for (int side = 0; is_new && side < 2; side++)
        for (int square = 8; square < 56; square++)
            if (pawns[side] >> square & 1) {
                add(entry->second, PawnAdvance[square / 8], side ? -1 : 1);
                if (pawns[side] >> (square + 8) & 1) add(entry->second, DoubledPawn, side ? -1 : 1);
            }
    return entry->second;
}

// For the side to move.
int evaluate(const Board &board) {
    constexpr int Phases[] = {0, 0, 1, 1, 2, 4, 0}, Opening = 24;
    Score sum{};
    Pawns pawns{};
    int phase = 0;
    for (int square = 0; square < 128; square++) {
        int piece = std::abs(board.squares[square]), is_black = board.squares[square] < 0;
        if (!piece) continue;
        add(sum, PieceSquare[piece - 1][square], is_black ? -1 : 1);
        if (piece == Pawn) pawns[is_black] |= 1ULL << (8 * (rank_of(square) ^ 7 * is_black) + file_of(square));
        phase = std::min(phase + Phases[piece], Opening);
    }
    add(sum, evaluate_pawns(pawns), 1);
    return board.side * (sum.mg * phase + sum.eg * (Opening - phase)) / Opening + Tempo;
}

EVOPLY_PAIR_TYPE(Score, pair.mg, pair.eg, S(mg, eg));
EVOPLY_EVALUATE(fen) { return evaluate(Board(fen)); }
EVOPLY_REFRESH(pawn_cache.clear());

// ---- Search ----

constexpr int Mate = 100000, Deepest = 40;

struct Search {
    using Clock = std::chrono::steady_clock;
    long nodes = 0, most_nodes;
    Clock::time_point deadline;
    // The positions before the one that is being searched.
    std::vector<Board> history;
    // The best line of the last depth. There is none during the first, which is never cut short.
    std::vector<Move> known{};
    bool is_stopped = false;

    // Below depth 1 it tries only captures. It fills `line` with the moves that it expects.
    int best(const Board &board, int depth, int ply, int alpha, int beta, std::vector<Move> &line) {
        is_stopped |= !known.empty() && (nodes >= most_nodes || (nodes % 64 == 0 && Clock::now() > deadline));
        auto is_same = [&](const Board &old) { return old.side == board.side && old.squares == board.squares; };
        if (is_stopped || (ply > 0 && depth >= 0 && std::any_of(history.begin(), history.end(), is_same))) return 0;
        nodes++;
        int standing = depth > 0 ? -2 * Mate : evaluate(board), legal = 0;
        if ((alpha = std::max(alpha, standing)) >= beta) return alpha;
        history.push_back(board);
        for (Move move : ordered_moves(board, ply)) {
            int victim = std::abs(board.squares[move.to]);
            if (depth <= 0 && (!victim || standing + Material[victim - 1].eg + DeltaMargin < alpha)) continue;
            Board next = board.after(move);
            if (next.is_in_check(board.side)) continue;
            legal++;
            std::vector<Move> rest;
            int score = -best(next, depth - 1, ply + 1, -beta, -alpha, rest);
            if (score <= alpha) continue;
            line = rest;
            line.insert(line.begin(), move);
            if ((alpha = score) >= beta) break;
        }
        history.pop_back();
        if (depth > 0 && !legal) return board.is_in_check(board.side) ? ply - Mate : 0;
        return alpha;
    }

    // The move of the known line comes first, and then captures of large pieces by small ones.
    std::vector<Move> ordered_moves(const Board &board, size_t ply) const {
        auto promise = [&](Move move) {
            bool is_known = ply < known.size() && known[ply].from == move.from && known[ply].to == move.to;
            return 100 * is_known + 8 * std::abs(board.squares[move.to]) - std::abs(board.squares[move.from]);
        };
        std::vector<Move> moves = board.moves();
        std::stable_sort(moves.begin(), moves.end(), [&](Move a, Move b) { return promise(a) > promise(b); });
        return moves;
    }
};

// ---- UCI ----

void go(const std::vector<Board> &game, std::istream &words) {
    const Board &board = game.back();
    std::unordered_map<std::string, long> limits = {{"depth", Deepest}, {"nodes", 1L << 30}, {"movetime", 1L << 30}};
    for (std::string key; words >> key;) words >> limits[key];
    std::string side = board.side > 0 ? "w" : "b";
    long ms = limits.count(side + "time") ? limits[side + "time"] / 30 + limits[side + "inc"] / 2 : limits["movetime"];
    Search search{0, limits["nodes"], Search::Clock::now() + std::chrono::milliseconds(ms), {game.begin(), game.end() - 1}};
    for (int depth = 1; depth <= limits["depth"]; depth++) {
        std::vector<Move> line;
        int score = search.best(board, depth, 0, -2 * Mate, 2 * Mate, line);
        if (search.is_stopped || line.empty()) break;
        int to_mate = (Mate - std::abs(score) + 1) / 2;
        std::cout << "info depth " << depth << " nodes " << search.nodes << " score ";
        if (to_mate <= Deepest) std::cout << "mate " << (score > 0 ? to_mate : -to_mate) << " pv";
        else std::cout << "cp " << score << " pv";
        for (Move move : search.known = line) std::cout << ' ' << move.text();
        std::cout << '\n';
    }
    std::cout << "info nodes " << search.nodes << '\n';
    std::cout << "bestmove " << (search.known.empty() ? "0000" : search.known[0].text()) << std::endl;
}

// The positions of the game that a `position` command gives.
std::vector<Board> read_game(const std::string &line) {
    size_t fen = line.find("fen "), moves = std::min(line.find("moves"), line.size());
    std::vector<Board> game = {
        Board(fen == line.npos ? "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -" : line.substr(fen + 4))};
    std::istringstream words(line.substr(moves));
    for (std::string word; words >> word;)
        for (Move move : game.back().moves())
            if (move.text() == word) game.push_back(game.back().after(move));
    return game;
}

int main() {
    std::vector<Board> game = read_game("position startpos");
    for (std::string line; std::getline(std::cin, line) && line != "quit";) {
        if (evoply_command(line.c_str())) continue;
        std::istringstream words(line);
        std::string command;
        words >> command;
        if (command == "uci") std::cout << "id name Example\nuciok" << std::endl;
        if (command == "isready") std::cout << "readyok" << std::endl;
        if (command == "position") game = read_game(line);
        if (command == "go") go(game, words);
    }
}
