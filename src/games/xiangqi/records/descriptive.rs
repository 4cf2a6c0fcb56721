//! Chinese and WXF notation, which spell the same four things differently: the piece, its file
//! or its place among its like, a direction, and a distance or a file.

use std::cmp::Ordering;

use crate::games::xiangqi::{Kind, Piece, Square, Xiangqi, origin, target};
use crate::games::{Game, Move, Side};

const CHINESE_NUMERALS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];
const WIDE_DIGITS: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];

/// A piece's place among its like on one file, from the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    Front,
    Middle,
    Rear,
    /// Counted from 1. Without a file, the count runs on through the files that hold several
    /// pawns, from the mover's right.
    Nth(usize),
}

/// A move as these notations see it. Files count from 1 at the mover's right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description {
    kind: Kind,
    order: Option<Order>,
    file: Option<usize>,
    /// `Greater` is forward.
    direction: Ordering,
    target: usize,
    /// The side that the numerals suggest: Chinese ones are Red's, by custom.
    pub numerals: Option<Side>,
}

fn own_file(point: Square, side: Side) -> usize {
    usize::from(if side == Side::First { 9 - point.file() } else { point.file() + 1 })
}

fn direction_and_target(mv: Move, side: Side) -> (Ordering, usize) {
    let (from, to) = (origin(mv), target(mv));
    let upward = to.rank().cmp(&from.rank());
    let direction = if side == Side::First { upward } else { upward.reverse() };
    let distance = from.rank().abs_diff(to.rank()).into();
    (direction, if from.file() == to.file() { distance } else { own_file(to, side) })
}

/// The mover's pieces of one kind that share their file with another: file by file from the
/// right, and from the front within each.
fn stacked(position: &Xiangqi, kind: Kind) -> Vec<Square> {
    let side = position.to_move();
    let own = position.pieces().filter(|&(_, piece)| piece == Piece::new(side, kind));
    let mut points: Vec<Square> = own.map(|(point, _)| point).collect();
    points.sort_by_key(|point| (point.file(), point.rank()));
    if side == Side::First {
        points.reverse();
    }
    let files = points.chunk_by(|a, b| a.file() == b.file());
    files.filter(|file| file.len() > 1).flatten().copied().collect()
}

/// A piece's place on its file, from 1, and how many like it stand there; 0 and 0 if it is alone.
fn place_on_file(stacked: &[Square], point: Square) -> (usize, usize) {
    let on_file = stacked.iter().filter(|other| other.file() == point.file());
    (
        on_file.clone().position(|&other| other == point).map_or(0, |index| index + 1),
        on_file.count(),
    )
}

impl Description {
    /// The shortest customary description that fits this move alone.
    fn of(position: &Xiangqi, mv: Move) -> Self {
        let kind = position.piece_at(origin(mv)).expect("a legal move starts at a piece").kind;
        let side = position.to_move();
        let (direction, target) = direction_and_target(mv, side);
        // Of two advisors or elephants on a file, only one can move in each direction.
        let is_guard = matches!(kind, Kind::Advisor | Kind::Elephant);
        let stacked = if is_guard { Vec::new() } else { stacked(position, kind) };
        let (place, count) = place_on_file(&stacked, origin(mv));
        let order = match place {
            0 => None,
            _ if count > 3 => Some(Order::Nth(place)),
            1 => Some(Order::Front),
            _ if place == count => Some(Order::Rear),
            _ => Some(Order::Middle),
        };
        let file = (order.is_none() || stacked.len() > count).then(|| own_file(origin(mv), side));
        Self { kind, order, file, direction, target, numerals: Some(side) }
    }

    pub fn fits(&self, position: &Xiangqi, mv: Move) -> bool {
        let side = position.to_move();
        position.piece_at(origin(mv)) == Some(Piece::new(side, self.kind))
            && direction_and_target(mv, side) == (self.direction, self.target)
            && self.file.is_none_or(|file| file == own_file(origin(mv), side))
            && self.order.is_none_or(|order| {
                let stacked = stacked(position, self.kind);
                let (place, count) = place_on_file(&stacked, origin(mv));
                match order {
                    Order::Front => place == 1,
                    Order::Middle => place > 1 && 2 * place == count + 1,
                    Order::Rear => place > 1 && place == count,
                    Order::Nth(nth) if self.file.is_some() => place == nth,
                    Order::Nth(nth) => stacked.get(nth - 1) == Some(&origin(mv)),
                }
            })
    }

    /// Reads `炮二平五`, `前马退5`, `二兵平四`, `前七进一` or `前兵七进一`.
    pub fn from_chinese(text: &str) -> Option<Self> {
        let chars: arrayvec::ArrayVec<char, 6> = text.chars().take(6).collect();
        let (subject, &[direction, last]) = chars.split_last_chunk()?;
        let order = |c| match c {
            '前' => Some(Order::Front),
            '中' => Some(Order::Middle),
            '后' | '後' => Some(Order::Rear),
            _ => numeral(c).filter(|&nth| nth <= 5).map(Order::Nth),
        };
        let (kind, order, file) = match *subject {
            [a, b] => match (chinese_kind(a), chinese_kind(b), numeral(b)) {
                (Some(kind), _, Some(file)) => (kind, None, Some(file)),
                (Some(kind), _, None) => (kind, Some(order(b)?), None),
                (None, Some(kind), _) => (kind, Some(order(a)?), None),
                (None, None, file) => (Kind::Pawn, Some(order(a)?), Some(file?)),
            },
            [a, b, c] => (chinese_kind(b)?, Some(order(a)?), Some(numeral(c)?)),
            _ => return None,
        };
        let direction = match direction {
            '进' | '進' => Ordering::Greater,
            '平' => Ordering::Equal,
            '退' => Ordering::Less,
            _ => return None,
        };
        let side = if CHINESE_NUMERALS.contains(&last) { Side::First } else { Side::Second };
        Some(Self { kind, order, file, direction, target: numeral(last)?, numerals: Some(side) })
    }

    /// Reads `C2=5`, `R+.4`, `+R-1`, `Pb+1`, `25=4` or `+7=8`.
    pub fn from_wxf(text: &str) -> Option<Self> {
        let &[a, b, direction, last] = text.as_bytes() else { return None };
        let kind = |c: u8| Kind::from_letter(c.into());
        let digit = |c: u8| numeral(c.into());
        let order = |c: u8| match c {
            b'+' => Some(Order::Front),
            b'=' | b'.' => Some(Order::Middle),
            b'-' => Some(Order::Rear),
            b'a'..=b'e' => Some(Order::Nth(usize::from(c - b'a') + 1)),
            _ => digit(c).filter(|&nth| nth <= 5).map(Order::Nth),
        };
        let (kind, order, file) = match (kind(a), digit(b)) {
            (Some(kind), Some(file)) => (kind, None, Some(file)),
            (Some(kind), None) => (kind, Some(order(b)?), None),
            (None, Some(file)) => (Kind::Pawn, Some(order(a)?), Some(file)),
            (None, None) => (kind(b)?, Some(order(a)?), None),
        };
        let direction = match direction {
            b'+' => Ordering::Greater,
            b'=' | b'.' => Ordering::Equal,
            b'-' => Ordering::Less,
            _ => return None,
        };
        Some(Self { kind, order, file, direction, target: digit(last)?, numerals: None })
    }

    fn sign(&self, signs: [char; 3]) -> char {
        signs[(1 - self.direction as isize) as usize]
    }
}

fn numeral(c: char) -> Option<usize> {
    let chinese = || CHINESE_NUMERALS.iter().position(|&numeral| numeral == c).map(|i| i + 1);
    c.to_digit(10).map(|digit| digit as usize).filter(|&digit| digit > 0).or_else(chinese)
}

fn chinese_kind(c: char) -> Option<Kind> {
    Some(match c {
        '帅' | '帥' | '将' | '將' => Kind::King,
        '仕' | '士' => Kind::Advisor,
        '相' | '象' => Kind::Elephant,
        '马' | '馬' | '傌' | '㐷' => Kind::Horse,
        '车' | '車' | '俥' | '伡' => Kind::Rook,
        '炮' | '砲' | '包' => Kind::Cannon,
        '兵' | '卒' => Kind::Pawn,
        _ => return None,
    })
}

/// A Chinese move at the start of a text, and the rest. Spaces within and after it are optional.
pub fn leading_chinese_move(text: &str) -> Option<(String, &str)> {
    if text.chars().next()?.is_ascii() && !text.get(1..)?.starts_with(['兵', '卒']) {
        return None;
    }
    let mut word = String::new();
    for (count, (index, c)) in (1..=5).zip(text.char_indices().filter(|(_, c)| !c.is_whitespace()))
    {
        word.push(c);
        if count >= 4 && Description::from_chinese(&word).is_some() {
            return Some((word, &text[index + c.len_utf8()..]));
        }
    }
    None
}

/// A legal Xiangqi move in simplified Chinese.
pub fn chinese_move(position: &Xiangqi, mv: Move) -> String {
    let description = Description::of(position, mv);
    let is_red = position.to_move() == Side::First;
    let number = |n: usize| if is_red { CHINESE_NUMERALS[n - 1] } else { WIDE_DIGITS[n - 1] };
    let pieces = ["将士象马车炮卒", "帅仕相马车炮兵"][usize::from(is_red)];
    let piece = Vec::from_iter(pieces.chars())[description.kind as usize - 1];
    let order = description.order.map(|order| match order {
        Order::Front => '前',
        Order::Middle => '中',
        Order::Rear => '后',
        Order::Nth(nth) => CHINESE_NUMERALS[nth - 1],
    });
    let subject = [order.unwrap_or(piece), description.file.map_or(piece, number)];
    let action = [description.sign(['进', '平', '退']), number(description.target)];
    subject.into_iter().chain(action).collect()
}

/// A legal Xiangqi move in WXF notation.
pub fn wxf_move(position: &Xiangqi, mv: Move) -> String {
    let description = Description::of(position, mv);
    let letter = ['K', 'A', 'E', 'H', 'R', 'C', 'P'][description.kind as usize - 1];
    let file = own_file(origin(mv), position.to_move());
    let stacked = stacked(position, description.kind);
    let subject = match (description.order, place_on_file(&stacked, origin(mv))) {
        (None, _) => format!("{letter}{file}"),
        (_, (place, _)) if stacked.len() > 2 => format!("{place}{file}"),
        (_, (1, _)) => format!("{letter}+"),
        _ => format!("{letter}-"),
    };
    format!("{subject}{}{}", description.sign(['+', '=', '-']), description.target)
}
