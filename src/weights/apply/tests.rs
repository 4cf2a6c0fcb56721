use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Map, Value, json};

use super::*;
use crate::base::files::fuzz::text_mutations;
use crate::base::seed::{Rng, Seed};

fn applied(name: &str, source: &[u8], weights: &str) -> Result<Applied> {
    let weights = WeightFile::from_text(&format!("{{\"weights\": {{{weights}}}}}"))?;
    apply(&weights, &[Source::new(Path::new(name), source)?])
}

fn text(applied: &Applied) -> &str {
    str::from_utf8(&applied.files[0].bytes).unwrap()
}

/// In a case, `«old|new»` stands for a part that is to change.
#[track_caller]
fn assert_cases(name: &str, weights: &str, cases: &[&str]) {
    for case in cases {
        let [old, new] = [0, 1].map(|side| {
            let parts = case.split(['«', '»']).enumerate();
            String::from_iter(parts.map(|(at, part)| {
                if at % 2 == 0 { part } else { part.split('|').nth(side).unwrap() }
            }))
        });
        let applied = applied(name, old.as_bytes(), weights).unwrap();
        assert_eq!((text(&applied), applied.left.first().map(|it| &it.reason)), (&*new, None));
    }
}

#[test]
fn a_number_is_found_in_every_form_of_declaration() {
    assert_cases(
        "a.h",
        r#""King Tempo": -7"#,
        &[
            "const int KingTempo = «18|-7»;",
            "static constexpr int16_t KING_TEMPO{«+ 0x12|-7»};",
            "namespace a { inline constexpr Value king_tempo = Value(«1'000|-7»); }",
            "struct A { static const long KingTempo = static_cast<long>(«010L|-7L»); };",
            "const int A = 1 << 2, KingTempo = (int)«3|-7», B = 2;",
            "const float Eval::KingTempo = «.5f|-7.0f»;",
            "#define KING_TEMPO («18|-7») // 18\r\n#define OTHER(KING_TEMPO) 1",
            "enum Bonus { A, KING_TEMPO = «18|-7», B = 3 };",
            "EVOPLY_CONSTANT(KING_TEMPO, «18|-7»);",
            "#define V(x) Value(x)\nconst Value KingTempo = V(«1|-7»);",
            "int f() { static const int kingTempo = «1|-7»; return kingTempo; }",
            // What only looks like its declaration.
            "extern const int KingTempo; int f(int kingTempo = 1) { int king_tempo = 2; KingTempo = 3; }\n\
         struct A { int kingTempo = 0; int king_tempo() const { return 4; } };\n\
         /* int KingTempo = 5; */ auto s = R\"x(\" int KingTempo = 6;)x\"; // \\\n int KingTempo = 7;\n\
         #if 0\nint KingTempo = 8; it's dead\n#else\nint KingTempo = «9|-7»;\n#endif",
            "int KING_TEMPO = 1; EVOPLY_NUMBERS(kingTempo, const int kingTempo = «2|-7»);",
            "#ifdef A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\nint KingTempo = «1|-7»;",
        ],
    );
    assert_cases(
        "a.rs",
        r#""KingTempo": -7"#,
        &[
            "pub(crate) const KING_TEMPO: i16 = «1_000_i16|-7_i16»;",
            "impl<'a> A<'a> { const KING_TEMPO: f32 = «0.5|-7.0»; fn f() -> char { '}' } }",
            "/* /* */ const KING_TEMPO: i32 = 1; */ const S: &str = r#\"\"const KING_TEMPO: i32 = 2;\"#;\n\
         fn f<const KING_TEMPO: usize>() { let king_tempo = 0..3; } static mut KING_TEMPO: i32 = «4|-7»;",
        ],
    );
}

#[test]
fn tables_are_laid_out_as_the_compiler_does() {
    assert_cases(
        "a.cpp",
        r#""T": [[1, 2, 0], [4, 5, 6]]"#,
        &[
            "int T[2][3] = {{«9|1», «9|2»}, {4, «9|5», «9|6»,}};",
            "int T[][N] = {«9|1», 2, «9|0», {4, 5, «9|6»}};",
            "int T[6] __attribute__((aligned(64))) = {1, 2, 0, 4, 5, «9|6»};",
            "std::array<std::array<int, 3>, 2> T = {{{{1, «9|2»}}, {{«9|4», 5, 6}}}};",
            "constexpr Grid<int, 2, 3> T{{{1, «9|2»}, {«9|4», 5, 6}}};",
            "constexpr auto T = std::array{std::array<int, 3>{1, «9|2»}, std::array<int, 3>{«9|4», 5, 6}};",
            "enum { A, B }; int T[2][3] = {[B] = {4, [2] = «9|6», [1] = 5}, [A] = {«9|1», 2}};",
            "#define FOUR 4\nint T[2][3] = {{«9|1», 2}, {FOUR, 5, 6}};",
        ],
    );
    let pairs = r#""P_mg": [0, 1, 3], "P_eg": [0, -2, 4]"#;
    assert_cases(
        "a.c",
        pairs,
        &[
            "const int P[3] = {0, S(«9|1», «9|-2»), S(3, «-9|4»)};",
            "const struct Score P[] = {{0}, {«9|1», «9|-2»}, (Score){.eg = «9|4», .mg = 3}};",
        ],
    );
    assert_cases(
        "a.rs",
        pairs,
        &[
            "const P: [S; 3] = [s!(0, 0), s!(«9|1», -2), s!(3, «9|4»)];",
            "static P: &[S] = &[S { mg: 0, eg: 0 }, S { eg: «9|-2», mg: 1 }, S { mg: «9|3», eg: 4 }];",
            "const P: [(i32, i32); 3] = [(0, 0), (1, -2), («9|3», 4)];",
        ],
    );
    assert_cases(
        "a.rs",
        r#""T": [[0, 0], [1, 2]]"#,
        &["const T: [[i8; 2]; 2] = [[0; 2], [1, «9|2»]];"],
    );
    // As a CSV file has them, and where the halves have declarations of their own.
    assert_cases(
        "a.c",
        r#""P_eg_2": 5, "P_mg_0": 6"#,
        &["Score P[2][2] = {{S(«1|6», 2)}, {S(3, «4|5»)}};"],
    );
    assert_cases(
        "a.c",
        r#""P_mg": 5, "P_eg": 6"#,
        &["enum { P_MG = «1|5», P_EG = «2|6» };", "constexpr Score P(«1|5», «2|6»);"],
    );
}

#[test]
fn columns_stay_straight_and_other_spacing_stays_as_it_is() {
    assert_cases(
        "a.c",
        r#""T": [100, 2, -30, 4]"#,
        &[
            "int T[] = {«1|100», «20|2», «3|-30», «400|4»};",
            "int T[] = {\n  «  1|100», « 20|  2»,\n  «300|-30», «400|  4»,\n};",
            "int T[] = {\n  «1,   20|100, 2»,\n  «300|-30», «4000|4»,\n};",
            // The first number does not fit its column, and the next makes up for it.
            "int T[] = { «1,    2,  3|100,  2,-30»,    4 };",
        ],
    );
    assert_cases(
        "a.c",
        r#""B_mg": 5, "B_eg": 110"#,
        &["int A = S(  1,-48);\nint B = S(«-11, 17|  5,110»);", "int B = S(«-11|5», «17|110»);"],
    );
}

#[test]
fn a_declaration_in_doubt_is_named_and_left_whole() {
    for (source, reason) in [
        ("int T[] = {1, 2, A + 3};", "`A + 3` in place of a number"),
        ("enum { A = 9 }; int T[] = {1, 2, A};", "`A` in place of a number"),
        ("#define CP(x) (2 * x)\nint T[] = {1, 2, CP(3)};", "`CP(3)`"),
        ("int T[3] = {1, 2};", "no number for `T_2`"),
        ("int T[4] = {1, 2, 3, 4};", "shape is [4]"),
        ("int T[] = {1, 2, 3, 4};", "more entries"),
        ("int T[] = {1, 2,\n#if A\n3\n#endif\n};", "in place of a number"),
        ("int T[] = {S(1, 2), S(1, 2), S(1, 2)};", "`S(…)`"),
        ("auto T = make_table();", "`make_table()` in place of a list"),
        ("uint8_t T[] = {1, 2, 3};", "cannot hold the -7"),
        (
            "#if A\nint T[] = {1, 2, 3};\n#else\nint T[] = {1, 2, 3};\n#endif",
            "a.c:5 declares it too",
        ),
        ("TABLE(T, 1, 2, 3)", "a macro names it"),
    ] {
        let applied = applied(
            "a.c",
            format!("int U = 1;\n{source}").as_bytes(),
            r#""T": [5, 6, -7], "U": 2"#,
        )
        .unwrap();
        assert_eq!(text(&applied), format!("int U = 2;\n{source}"));
        let [left] = &applied.left[..] else { panic!("{source}") };
        assert!(left.reason.contains(reason), "{source}: {}", left.reason);
        assert!(left.place.as_ref().unwrap().line > 1 && left.values == "{ 5,  6, -7}", "{left:?}");
    }
    // The table would change along with the constant that it is made of.
    let left =
        applied("a.c", b"enum { A = 1 }; int T[] = {A};", r#""A": 2, "T": [1]"#).unwrap().left;
    assert_eq!(left[0].name, "T");
}

#[test]
fn malformed_source_is_refused_with_its_line() {
    for (source, message) in [
        ("int T = 1;\n/* open", "a.c: line 2: this comment is never closed"),
        ("int T = 1;\rchar *s = \"open;\r", "line 2: this string is never closed"),
        ("int T[] = {1,\n2);", "line 2: `)` does not close the `{` of line 1"),
        ("int T[] = {\n1, 2", "line 1: this `{` is never closed"),
        ("int T = 1; }", "closes nothing"),
        ("#if A\nint T = 1;", "`#if` is never closed"),
        ("#endif", "no `#if`"),
        (&"(".repeat(1000), "nested more than"),
        ("\x7fELF\0\0", "binary"),
    ] {
        let error = applied("a.c", source.as_bytes(), r#""T": 2"#).err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// A source file that is written twice at once: with old values, and with new ones.
struct Twins {
    rng: Rng,
    is_rust: bool,
    texts: [String; 2],
    /// The name, the old and the new value of each number that differs, in the order of the source.
    changes: Vec<(String, f64, f64)>,
    weights: Map<String, Value>,
}

impl Twins {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.rng).unwrap()
    }

    fn add(&mut self, text: &str) {
        self.texts.iter_mut().for_each(|own| *own += text);
    }

    /// Adds text, and then space or a comment that looks like code.
    fn add_spaced(&mut self, text: &str) {
        let space = self.pick(&[
            "",
            "",
            " ",
            " ",
            "   ",
            "\t",
            "\n",
            "\r\n    ",
            " /* W0 = 7, é */ ",
            " // {5, \"\n",
        ]);
        self.add(&[text, space].concat());
    }

    fn number(&mut self, name: String) -> i32 {
        let old = self.rng.random_range(-300..300);
        let new = if self.rng.random_bool(0.3) { old } else { self.rng.random_range(-2000..2000) };
        self.texts.iter_mut().zip([old, new]).for_each(|(text, value)| *text += &value.to_string());
        self.changes.extend((old != new).then_some((name, old.into(), new.into())));
        new
    }

    /// Writes a part of a table, and returns the new values of each half. In C it may end early.
    fn part(
        &mut self,
        names: &[String],
        shape: &[usize],
        first: Option<usize>,
        braces: usize,
    ) -> Vec<Value> {
        let [size, inner @ ..] = shape else {
            self.add_spaced(if names.len() == 2 { "S(" } else { "" });
            let value = |(half, name): (usize, &String)| {
                self.add_spaced(["", ","][half]);
                json!(self.number(first.map_or(name.clone(), |index| format!("{name}_{index}"))))
            };
            let values = names.iter().enumerate().map(value).collect();
            self.add(if names.len() == 2 { ")" } else { "" });
            return values;
        };
        let [open, close] = if self.is_rust { ["[", "]"] } else { ["{", "}"] };
        let written = if self.is_rust { *size } else { self.rng.random_range(1..=*size) };
        let zeros = inner.iter().rfold(json!(0), |zeros, &size| json!(vec![zeros; size]));
        let mut halves = vec![json!(vec![zeros; *size]); names.len()];
        self.add_spaced(&open.repeat(braces));
        for row in 0..written {
            let first = first.unwrap_or(0) + row * inner.iter().product::<usize>();
            let values = self.part(names, inner, Some(first), braces);
            halves.iter_mut().zip(values).for_each(|(half, value)| half[row] = value);
            let comma = if row + 1 < written { "," } else { self.pick(&["", ","]) };
            self.add_spaced(comma);
        }
        self.add(&close.repeat(braces));
        halves
    }

    fn declaration(&mut self, name: &str) {
        let shape =
            Vec::from_iter((0..self.rng.random_range(0..4)).map(|_| self.rng.random_range(1..4)));
        let names = match self.rng.random() {
            true => HALVES.map(|half| format!("{name}_{half}")).into(),
            false => vec![name.to_owned()],
        };
        let nest =
            |wrap: fn(String, &usize) -> String| shape.iter().rfold("Score".to_owned(), wrap);
        let (head, braces) = match (self.is_rust, self.rng.random()) {
            (true, _) => (
                format!("pub const {name}: {} =", nest(|inner, size| format!("[{inner}; {size}]"))),
                1,
            ),
            (_, true) => (
                format!(
                    "constexpr {} {name} =",
                    nest(|inner, size| format!("std::array<{inner}, {size}>"))
                ),
                2,
            ),
            _ => (
                format!(
                    "static const Score {name}{} =",
                    String::from_iter(shape.iter().map(|size| format!("[{size}]")))
                ),
                1,
            ),
        };
        self.add_spaced(&head);
        let halves = self.part(&names, &shape, None, braces);
        self.weights.extend(names.into_iter().zip(halves));
        let function = if self.is_rust {
            "fn f() { let w1 = 3; g(\"W1 = 4\"); }"
        } else {
            "void f() { int w1 = 3; W0 = '}'; }"
        };
        let after = self.pick(&["", "\n", function]);
        self.add_spaced(&format!(";{after}"));
    }

    fn new(seed: u64) -> Self {
        let (texts, changes, weights) = Default::default();
        let mut twins = Self {
            rng: Seed(seed).rng(),
            is_rust: seed.is_multiple_of(3),
            texts,
            changes,
            weights,
        };
        (0..4).for_each(|index| twins.declaration(&format!("W{index}")));
        twins
    }

    fn apply_to(&self, source: &[u8]) -> Result<Applied> {
        let weights = Value::from(self.weights.clone()).to_string();
        applied(if self.is_rust { "a.rs" } else { "a.cpp" }, source, &weights[1..weights.len() - 1])
    }
}

/// A text without the spaces just before its numbers, which belong to their columns.
fn unpadded(text: &str) -> String {
    let starts_number = |rest: &str| {
        rest.trim_start_matches([' ', '-', '+']).starts_with(|it: char| it.is_ascii_digit())
    };
    text.char_indices()
        .filter(|&(at, sign)| sign != ' ' || !starts_number(&text[at..]))
        .map(|it| it.1)
        .collect()
}

#[test]
fn only_the_numbers_that_are_reported_change() {
    for seed in 0..300 {
        let twins = Twins::new(seed);
        let applied = twins.apply_to(twins.texts[0].as_bytes()).unwrap();
        assert_eq!(unpadded(text(&applied)), unpadded(&twins.texts[1]), "{:?}", applied.left);
        let reported = applied.changes.iter().map(|it| (it.name.clone(), it.old, it.new));
        assert_eq!(Vec::from_iter(reported), twins.changes);
        let lines = twins.texts[0].split('\n').zip(text(&applied).split('\n'));
        let changed = (1..).zip(lines).filter(|(_, (old, new))| old != new).map(|(line, _)| line);
        let mut reported = Vec::from_iter(applied.changes.iter().map(|it| it.place.line));
        reported.dedup();
        assert_eq!(Vec::from_iter(changed), reported);
        let again = twins.apply_to(&applied.files[0].bytes).unwrap();
        assert!(again.changes.is_empty() && text(&again) == text(&applied));

        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| format!("\u{feff}{text}").into(),
            |text| text.chars().map(|sign| sign as u8).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let encode = encodings[seed as usize / 3 % 3];
        assert_eq!(
            twins.apply_to(&encode(&twins.texts[0])).unwrap().files[0].bytes,
            encode(text(&applied))
        );
    }
}

#[test]
fn damaged_source_is_refused_or_changes_in_its_numbers_alone() {
    let without_numbers = |text: &str| {
        text.replace(|sign: char| sign.is_ascii_hexdigit() || " +-.'_".contains(sign), "")
    };
    let mut refused = 0;
    for twins in (0..6).map(Twins::new) {
        for damaged in text_mutations(&twins.texts[0], 300) {
            match twins.apply_to(damaged.as_bytes()) {
                Ok(applied) => {
                    assert_eq!(without_numbers(text(&applied)), without_numbers(&damaged))
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!((300..1500).contains(&refused), "{refused}");
}
