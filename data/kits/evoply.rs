//! Lets evoply tune the constants of an engine that is written in Rust.
//!
//! SPDX-License-Identifier: 0BSD
//! Any program may include, change and pass on this file, with or without this notice.
//!
//! Save it as `src/evoply.rs`, write `pub mod evoply;` at the root of the crate, and add
//! `evoply = []` under `[features]` in Cargo.toml. Then, with `use crate::evoply;`:
//!
//! ```ignore
//! // 1. Put marks around the declarations of the weights.
//! evoply::numbers! { pub const TEMPO: i32 = 18; }
//! evoply::pairs! { const PASSED: [Score; 2] = [s(0, 0), s(5, 12)]; }
//! evoply::pair_type!(Score, |pair| (pair.mg(), pair.eg()), |mg, eg| s(mg, eg));
//!
//! // 2. Mark the constants that are computed from weights, too.
//! evoply::derived! { const TABLE: [Score; 64] = make_table(); }
//!
//! // 3. Show the kit each whole line of input before the engine looks at it. The first closure
//! //    evaluates a position, and the second refreshes other tables and caches.
//! if evoply::command(&line, |fen| evaluate(&Board::from_fen(fen)), || ()) {
//!     continue;
//! }
//! ```
//!
//! Build with `--features evoply` for tuning, which needs Rust 1.83. Without it the marks vanish,
//! and the constants stay constants.

// An engine's choice of lints is meant for its own code.
#![allow(warnings, unsafe_code, missing_docs, clippy::all, clippy::pedantic, clippy::nursery)]

#[cfg(not(feature = "evoply"))]
pub use self::normal::*;
#[cfg(feature = "evoply")]
pub use self::tuning::*;

#[cfg(not(feature = "evoply"))]
mod normal {
    macro_rules! unchanged {
        ($($item:tt)*) => { $($item)* };
    }
    macro_rules! pair_type {
        ($($unused:tt)*) => {};
    }
    pub(crate) use {pair_type, unchanged as derived, unchanged as numbers, unchanged as pairs};

    #[inline(always)]
    pub fn command<S: Into<f64>>(_: &str, _: impl FnMut(&str) -> S, _: impl FnMut()) -> bool {
        false
    }
}

#[cfg(feature = "evoply")]
mod tuning {
    use std::fmt::Write;
    use std::sync::Mutex;

    /// The two ways to read an entry. One type may be read in both, as an `i32` often is.
    pub struct Number;
    pub struct Pair;

    /// A number, a pair, or an array of any depth. Half 0 is the middle game, and 1 the endgame.
    pub trait Entries<Kind> {
        /// The sizes of the arrays; then `i`, `u`, `f` or `p`; then the bytes of one entry.
        fn layout(&self) -> (Vec<usize>, char, usize);
        fn count(&self) -> usize {
            1
        }
        fn get(&self, index: usize, half: usize) -> f64;
        fn put(&mut self, index: usize, half: usize, value: f64);
    }

    macro_rules! number_types {
        ($($kind:literal: $($type:ty)*;)*) => {$($(
            impl Entries<Number> for $type {
                fn layout(&self) -> (Vec<usize>, char, usize) {
                    (Vec::new(), $kind, size_of::<Self>())
                }
                fn get(&self, _: usize, _: usize) -> f64 {
                    // By way of its text, so that an f32 of 0.1 does not become 0.10000000149.
                    self.to_string().parse().unwrap_or_default()
                }
                fn put(&mut self, _: usize, _: usize, value: f64) {
                    *self = value as Self;
                }
            }
        )*)*};
    }
    number_types! { 'i': i8 i16 i32 i64 isize; 'u': u8 u16 u32 u64 usize; 'f': f32 f64; }

    impl<Kind, T: Entries<Kind>, const N: usize> Entries<Kind> for [T; N] {
        fn layout(&self) -> (Vec<usize>, char, usize) {
            let (inner, kind, size) = self[0].layout();
            ([vec![N], inner].concat(), kind, size)
        }
        fn count(&self) -> usize {
            N * self[0].count()
        }
        fn get(&self, index: usize, half: usize) -> f64 {
            let inner = self[0].count();
            self[index / inner].get(index % inner, half)
        }
        fn put(&mut self, index: usize, half: usize, value: f64) {
            let inner = self[0].count();
            self[index / inner].put(index % inner, half, value);
        }
    }

    macro_rules! pair_type {
        ($type:ty, |$pair:ident| $halves:expr, |$mg:ident, $eg:ident| $make:expr $(,)?) => {
            #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery)]
            impl $crate::evoply::Entries<$crate::evoply::Pair> for $type {
                fn layout(&self) -> (Vec<usize>, char, usize) {
                    (Vec::new(), 'p', size_of::<Self>())
                }
                fn get(&self, _: usize, half: usize) -> f64 {
                    let $pair = *self;
                    let (mg, eg) = $halves;
                    [mg as f64, eg as f64][half]
                }
                fn put(&mut self, _: usize, half: usize, value: f64) {
                    let get = <Self as $crate::evoply::Entries<$crate::evoply::Pair>>::get;
                    let mut halves = [get(self, 0, 0), get(self, 0, 1)];
                    halves[half] = value;
                    let ($mg, $eg) = (halves[0] as _, halves[1] as _);
                    *self = $make;
                }
            }
        };
    }

    /// Declares `$name` to the engine as a plain static, which it can read as it read the constant.
    /// That static is an external one, so the compiler assumes nothing of its value, and the kit
    /// writes to it as `STORAGE`. Rust does not promise that this works, which is why `evoply check`
    /// tries it. Weights change only between commands, while no search is reading them.
    macro_rules! variable {
        ($(#[$note:meta])* $public:vis $name:ident: $type:ty = $value:expr; $storage:ident => $start:expr) => {
            #[allow(improper_ctypes, unsafe_code)]
            unsafe extern "C" {
                $(#[$note])*
                #[link_name = concat!("evoply_", module_path!(), "_", stringify!($name))]
                $public safe static $name: $type;
            }
            #[allow(warnings, unsafe_code, clippy::all, clippy::pedantic, clippy::nursery)]
            const _: () = {
                #[unsafe(export_name = concat!("evoply_", module_path!(), "_", stringify!($name)))]
                static mut $storage: $type = $value;

                // The system calls the functions in these sections before `main`.
                #[used]
                #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
                #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
                #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
                static BEFORE_MAIN: extern "C" fn() = {
                    extern "C" fn start() {
                        $start
                    }
                    start
                };
            };
        };
    }

    macro_rules! marks {
        ($kind:ident $($(#[$note:meta])* $public:vis $keyword:ident $name:ident: $type:ty = $value:expr;)*) => {$(
            $crate::evoply::variable! {
                $(#[$note])* $public $name: $type = $value;
                STORAGE => $crate::evoply::add_mark::<$crate::evoply::$kind, $type>(
                    stringify!($name), stringify!($value), file!(), line!(), &raw mut STORAGE,
                )
            }
        )*};
    }
    macro_rules! numbers {
        ($($item:tt)*) => { $crate::evoply::marks! { Number $($item)* } };
    }
    macro_rules! pairs {
        ($($item:tt)*) => { $crate::evoply::marks! { Pair $($item)* } };
    }
    macro_rules! derived {
        ($($(#[$note:meta])* $public:vis $keyword:ident $name:ident: $type:ty = $value:expr;)*) => {$(
            $crate::evoply::variable! {
                $(#[$note])* $public $name: $type = unsafe { ::std::mem::zeroed() };
                STORAGE => $crate::evoply::add_derived(|| {
                    let value: $type = $value;
                    unsafe { (&raw mut STORAGE).write_volatile(value) }
                })
            }
        )*};
    }
    pub(crate) use {derived, marks, numbers, pair_type, pairs, variable};

    struct Mark {
        name: &'static str,
        /// The text of its value.
        source: &'static str,
        is_table: bool,
        halves: &'static [&'static str],
        count: usize,
        /// The start of its line in the answer to `evoply describe`.
        heading: String,
        get: Box<dyn Fn(usize, usize) -> f64 + Send>,
        put: Box<dyn Fn(usize, usize, f64) + Send>,
    }

    impl Mark {
        /// Obeys `Passed_eg_3 value 40`, if that names one of its entries.
        fn set(&self, setting: &str) -> Option<()> {
            let (rest, value) = setting.strip_prefix(self.name)?.split_once(' ')?;
            let half = self.halves.iter().position(|half| rest.starts_with(half))?;
            let index = match &rest[self.halves[half].len()..] {
                "" if !self.is_table => 0,
                rest if self.is_table => rest.strip_prefix('_')?.parse().ok()?,
                _ => return None,
            };
            let value = value.trim_start_matches("value").trim().parse().ok()?;
            (index < self.count).then(|| (self.put)(index, half, value))
        }
    }

    struct State {
        marks: Vec<Mark>,
        derived: Vec<fn()>,
        /// Whether a weight has changed since the last refresh.
        is_stale: bool,
    }

    static STATE: Mutex<State> =
        Mutex::new(State { marks: Vec::new(), derived: Vec::new(), is_stale: false });

    /// What a `setoption` line sets. UCCI leaves out the word `name`.
    fn setting(line: &str) -> Option<&str> {
        line.strip_prefix("setoption name ").or(line.strip_prefix("setoption "))
    }

    impl State {
        fn set(&mut self, line: &str) -> bool {
            let set = |setting| self.marks.iter().find_map(|mark| mark.set(setting));
            let is_known = setting(line).and_then(set).is_some();
            self.is_stale |= is_known;
            is_known
        }

        /// One derived constant may be made of another in any order, hence a pass for each.
        fn derive(&self) {
            for _ in &self.derived {
                self.derived.iter().for_each(|derive| derive());
            }
        }

        fn refresh(&mut self, refresh: &mut impl FnMut()) {
            if std::mem::take(&mut self.is_stale) {
                self.derive();
                refresh();
            }
        }
    }

    pub fn add_mark<Kind, T: Entries<Kind> + 'static>(
        name: &'static str,
        source: &'static str,
        file: &str,
        line: u32,
        entries: *mut T,
    ) {
        let ((shape, kind, size), count) = unsafe { ((*entries).layout(), (*entries).count()) };
        let sizes: String = shape.iter().map(|size| format!(" {size}")).collect();
        let file = file.rsplit(['/', '\\']).next().unwrap_or(file);
        // Unlike a pointer, an address may be kept in a static.
        let address = entries as usize;
        let mark = Mark {
            name,
            source,
            is_table: !shape.is_empty(),
            halves: if kind == 'p' { &["_mg", "_eg"] } else { &[""] },
            count,
            heading: format!("evoply mark {name};{kind};{size};{sizes};{line};{file};"),
            get: Box::new(move |index, half| unsafe { (*(address as *mut T)).get(index, half) }),
            put: Box::new(move |index, half, value| unsafe {
                (*(address as *mut T)).put(index, half, value)
            }),
        };
        // An engine that gets its weights this early is like one that was compiled with them. evoply
        // compares it with one that gets them later, to find the tables that nothing refreshes.
        let text = std::env::var_os("EVOPLY_START").and_then(|it| std::fs::read_to_string(it).ok());
        for setting in text.iter().flat_map(|text| text.lines()).filter_map(setting) {
            mark.set(setting);
        }
        let mut state = STATE.lock().unwrap();
        if state.marks.is_empty() {
            // evoply knows the kit by this line.
            println!("info string evoply kit 1");
        }
        state.marks.push(mark);
        state.derive();
    }

    pub fn add_derived(derive: fn()) {
        let mut state = STATE.lock().unwrap();
        state.derived.push(derive);
        state.derive();
    }

    /// Returns true if the line was meant for the kit, and false if the engine is to handle it.
    /// `evaluate` gives the static score of a FEN for the side to move.
    pub fn command<S: Into<f64>>(
        line: &str,
        mut evaluate: impl FnMut(&str) -> S,
        mut refresh: impl FnMut(),
    ) -> bool {
        let (line, mut state) = (line.trim(), STATE.lock().unwrap());
        // The refresh waits for the first line that sets no weight, so that it runs once for many.
        if state.set(line) {
            return true;
        }
        state.refresh(&mut refresh);
        let Some(request) = line.strip_prefix("evoply ") else { return false };
        let answer = match request.strip_prefix("run ").map(std::fs::read_to_string) {
            Some(Ok(text)) => run(&mut state, &text, &mut evaluate, &mut refresh),
            Some(Err(cause)) => format!("evoply error cannot read the file of `{line}`: {cause}\n"),
            None => state.marks.iter().map(describe).collect(),
        };
        println!("{answer}evoply done");
        true
    }

    fn describe(mark: &Mark) -> String {
        let mut line = mark.heading.clone();
        for half in 0..mark.halves.len() {
            for index in 0..mark.count {
                write!(line, " {}", (mark.get)(index, half));
            }
        }
        let (name, value) = (mark.name, mark.source.replace('\n', " "));
        format!("{line}\nevoply source {name};rs;const {name}: _ = {value}\n")
    }

    /// Obeys a file. `position FEN` adds to a list of positions, `setoption` sets a weight, and
    /// `evaluate 0 2 5` gives the scores of those positions.
    fn run<S: Into<f64>>(
        state: &mut State,
        text: &str,
        evaluate: &mut impl FnMut(&str) -> S,
        refresh: &mut impl FnMut(),
    ) -> String {
        let (mut fens, mut answer) = (Vec::new(), String::new());
        for line in text.lines() {
            fens.extend(line.strip_prefix("position "));
            state.set(line);
            let Some(numbers) = line.strip_prefix("evaluate") else { continue };
            state.refresh(refresh);
            answer += "evoply scores";
            let fen = |number: &str| fens.get(number.parse::<usize>().ok()?);
            for fen in numbers.split_ascii_whitespace().map_while(fen) {
                write!(answer, " {}", evaluate(fen).into());
            }
            answer += "\n";
        }
        answer
    }
}
