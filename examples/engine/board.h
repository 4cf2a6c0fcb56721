// The rules of chess, written to be short and not to be fast.
#pragma once

#include <array>
#include <cctype>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

enum Piece { Pawn = 1, Knight, Bishop, Rook, Queen, King };

// A square is 16 * rank + file, so that any square off the board has a bit of 0x88 set.
inline bool on_board(int square) { return !(square & 0x88); }
inline int rank_of(int square) { return square >> 4; }
inline int file_of(int square) { return square & 7; }

inline const std::string Letters = " pnbrqk";
inline const std::vector<int> AllWays = {1, 16, -1, -16, 15, 17, -15, -17};
inline const std::vector<int> Steps[] = {
    {}, {}, {14, 18, 31, 33, -14, -18, -31, -33}, {15, 17, -15, -17}, {1, 16, -1, -16}, AllWays, AllWays};

struct Move {
    int from, to, promotion;

    std::string text() const {
        std::string text;
        for (int square : {from, to}) text += {char('a' + file_of(square)), char('1' + rank_of(square))};
        return promotion ? text + Letters[promotion] : text;
    }
};

struct Board {
    // White's pieces are positive, and Black's negative.
    std::array<signed char, 128> squares{};
    int side = 1, en_passant = -1;
    // The squares of the rooks that may still castle, or -1.
    std::array<int, 4> castling{};

    explicit Board(const std::string &fen) {
        std::string men, mover, rights, target;
        std::istringstream(fen) >> men >> mover >> rights >> target;
        int square = 0x70;
        for (char sign : men) {
            if (sign == '/') square -= 24;
            else if (std::isdigit(sign)) square += sign - '0';
            else squares.at(square++) = int(Letters.find(std::tolower(sign))) * (std::isupper(sign) ? 1 : -1);
        }
        side = mover == "w" ? 1 : -1;
        const int corners[] = {0x07, 0x00, 0x77, 0x70};
        for (int i = 0; i < 4; i++) castling[i] = rights.find("KQkq"[i]) == rights.npos ? -1 : corners[i];
        if (target.size() == 2) en_passant = 16 * (target[1] - '1') + target[0] - 'a';
    }

    bool is_attacked(int square, int by) const {
        for (int from : {square - 15 * by, square - 17 * by})
            if (on_board(from) && squares[from] == Pawn * by) return true;
        for (int piece : {Knight, Bishop, Rook})
            for (int step : Steps[piece]) {
                int from = square + step;
                while (piece != Knight && on_board(from) && !squares[from]) from += step;
                int found = on_board(from) ? squares[from] * by : 0;
                bool moves_so = found == Queen || (found == King && from == square + step);
                if (found == piece || (piece != Knight && moves_so)) return true;
            }
        return false;
    }

    bool is_in_check(int whose) const {
        int king = 0;
        while (squares.at(king) != King * whose) king++;
        return is_attacked(king, -whose);
    }

    // Some of these may leave the king in check.
    std::vector<Move> moves() const {
        std::vector<Move> list;
        list.reserve(64);
        for (int from = 0; from < 128; from++) {
            int piece = squares[from] * side;
            if (piece == Pawn) add_pawn_moves(from, list);
            if (piece == King) add_castling(from, list);
            if (piece <= Pawn) continue;
            for (int step : Steps[piece])
                for (int to = from + step; on_board(to) && squares[to] * side <= 0; to += step) {
                    list.push_back({from, to, 0});
                    if (squares[to] || piece == Knight || piece == King) break;
                }
        }
        return list;
    }

    Board after(Move move) const {
        Board next = *this;
        int piece = squares[move.from] * side, middle = (move.from + move.to) / 2;
        next.squares[move.from] = 0;
        next.squares[move.to] = (move.promotion ? move.promotion : piece) * side;
        if (piece == Pawn && move.to == en_passant) next.squares[move.to - 16 * side] = 0;
        if (piece == King && std::abs(move.to - move.from) == 2)
            std::swap(next.squares[middle], next.squares[move.to > move.from ? move.to + 1 : move.to - 2]);
        for (int &rook : next.castling)
            if (rook == move.from || rook == move.to || (piece == King && rank_of(rook) == (side > 0 ? 0 : 7)))
                rook = -1;
        next.en_passant = piece == Pawn && std::abs(move.to - move.from) == 32 ? middle : -1;
        next.side = -side;
        return next;
    }

  private:
    void add_pawn_moves(int from, std::vector<Move> &list) const {
        int ahead = from + 16 * side;
        bool promotes = rank_of(ahead) % 7 == 0, is_unmoved = rank_of(from) == (side > 0 ? 1 : 6);
        for (int to : {ahead - 1, ahead, ahead + 1}) {
            if (!on_board(to) || (to == ahead ? squares[to] : squares[to] * side >= 0 && to != en_passant)) continue;
            for (int piece = promotes ? Queen : Knight; piece >= Knight; piece--)
                list.push_back({from, to, promotes ? piece : 0});
        }
        if (is_unmoved && !squares[ahead] && !squares[ahead + 16 * side]) list.push_back({from, ahead + 16 * side, 0});
    }

    void add_castling(int king, std::vector<Move> &list) const {
        for (int rook : castling) {
            if (rook < 0 || squares[rook] != Rook * side) continue;
            int step = rook > king ? 1 : -1, square = king + step;
            while (!squares[square]) square += step;
            if (square == rook && !is_attacked(king, -side) && !is_attacked(king + step, -side))
                list.push_back({king, king + 2 * step, 0});
        }
    }
};
