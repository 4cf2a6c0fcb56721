//! The weights that an engine has marked with the kit, as it describes them.

use std::sync::Arc;
use std::time::Duration;

use super::process::{Process, Wait};
use super::{Declared, Failure, OptionKind, excerpt};
use crate::base::error::{Error, Result, refuse};
use crate::base::files::Names;
use crate::play::player::FaultKind;
use crate::weights::apply::{HALVES, unwritten_entries};
use crate::weights::{Cell, MAX_LISTED, MAX_MAGNITUDE, Parameter, WeightTable};

/// A tuning build prints this when it starts, followed by the version of the kit's protocol.
pub const BANNER: &str = "info string evoply kit ";
const VERSION: &str = "1";

/// Enough for the values of the largest table that can be tuned.
const LONGEST_ANSWER: usize = 1 << 20;
const LATE_ANSWER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Whole,
    Real,
    Pair,
}

/// One marked declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub name: String,
    pub kind: Kind,
    /// Its place among all weights. A table of pairs lists all first halves, and then all second ones.
    pub weights: std::ops::Range<usize>,
}

impl Mark {
    /// The weights of each entry: one, or the two halves of a pair.
    pub fn entries(&self) -> impl Iterator<Item = Vec<usize>> {
        let count = self.weights.len() / if self.kind == Kind::Pair { 2 } else { 1 };
        (0..count).map(move |entry| self.weights.clone().skip(entry).step_by(count).collect())
    }
}

pub struct Marks {
    /// By file and line, so that the order in which the engine was linked does not count.
    pub list: Vec<Mark>,
    /// Each starts at its value in the source, and may take whatever its type can hold. It is
    /// frozen if the source has no number for it, which `apply` could replace.
    pub weights: Vec<Parameter>,
    pub names: Names,
}

impl Marks {
    /// Asks an engine that has announced this version of the kit.
    pub(super) fn ask(
        process: &mut Process,
        version: &str,
        allowed: Duration,
    ) -> Result<Self, Failure> {
        let unusable = |process: &Process, what: String| process.fault(FaultKind::Unusable, what);
        if version != VERSION {
            let what = "has a kit of another version; replace it with what `evoply kit` prints";
            return Err(unusable(process, what.into()));
        }
        process.allow_lines_of(LONGEST_ANSWER);
        let (mut answers, is_done) = (Vec::new(), std::cell::Cell::new(false));
        let mut hear = |line: &str| {
            let answer = line.strip_prefix("evoply ").filter(|_| answers.len() <= 2 * MAX_LISTED);
            answers.extend(answer.map(str::to_owned));
            is_done.set(is_done.get() || line == "evoply done");
        };
        process.ask("evoply describe\nisready\n", Wait::new(allowed, "`readyok`"), |line| {
            hear(line);
            (line == "readyok").then_some(())
        })?;
        if !is_done.get() {
            // An engine may answer `isready` on one thread, and leave other lines to another.
            let late = process.ask("", Wait::new(LATE_ANSWER, "its marks"), |line| {
                hear(line);
                is_done.get().then_some(())
            });
            late.or_else(
                |failure| if failure.is(FaultKind::Stall) { Ok(()) } else { Err(failure) },
            )?;
        }
        if !is_done.get() {
            let what = "has marks, but does not answer for them; in its command loop, pass each \
                        whole line to `evoply_command` (in Rust, `evoply::command`)";
            return Err(unusable(process, what.into()));
        }
        Self::parse(&answers).map_err(|error| unusable(process, format!("has a bad mark: {error}")))
    }

    /// Reads the lines of a description, without their first word.
    pub fn parse(answers: &[String]) -> Result<Self> {
        if let Some(complaint) = answers.iter().find_map(|line| line.strip_prefix("error ")) {
            refuse!("{}", excerpt(complaint));
        }
        let lines = answers.iter().filter_map(|line| line.strip_prefix("mark "));
        let mut lines: Vec<Line> = lines.map(Line::parse).collect::<Result<_>>()?;
        lines.sort_by_key(|line| line.place);
        let (mut list, mut weights) = (Vec::<Mark>::new(), Vec::new());
        for line in &lines {
            let (name, first) = (excerpt(line.name), weights.len());
            if let Some(earlier) = list.iter().position(|mark| mark.name == line.name) {
                let [one, other] = [&lines[earlier], line].map(Line::place);
                refuse!("`{name}` is marked at {one} and at {other}; rename one");
            }
            weights
                .extend(line.weights().map_err(|e| e.at(format!("`{name}` at {}", line.place())))?);
            if weights.len() > MAX_LISTED {
                refuse!("there are more than {MAX_LISTED} weights; mark fewer at a time");
            }
            list.push(Mark {
                name: line.name.into(),
                kind: line.kind,
                weights: first..weights.len(),
            });
        }
        // `NAME;EXTENSION;DECLARATION`, where the extension is that of the language's files.
        for source in answers.iter().filter_map(|line| line.strip_prefix("source ")) {
            let [name, extension, text] = Vec::from_iter(source.splitn(3, ';'))[..] else {
                continue;
            };
            let Some(at) = list.iter().position(|mark| mark.name == name) else { continue };
            let entries = Vec::from_iter(list[at].entries());
            for entry in
                unwritten_entries(text, extension, &lines[at].shape, list[at].kind == Kind::Pair)
            {
                entries[entry].iter().for_each(|&weight| weights[weight].frozen = true);
            }
        }
        let names = Names::new(weights.iter().map(|weight| &weight.name));
        if let Some(twice) =
            weights.iter().enumerate().find(|(at, it)| names.find(&it.name) != Some(*at))
        {
            refuse!("two marks have a weight called `{}`; rename one", excerpt(&twice.1.name));
        }
        Ok(Self { list, weights, names })
    }

    /// The kit takes `setoption` for each weight, although the engine does not list them.
    pub fn options(&self) -> impl Iterator<Item = Declared> {
        self.list.iter().flat_map(|mark| {
            let is_whole = mark.kind != Kind::Real;
            self.weights[mark.weights.clone()].iter().map(move |weight| Declared {
                name: weight.name.clone(),
                kind: OptionKind::Spin { min: weight.min, max: weight.max, is_whole },
                default: weight.start.to_string(),
            })
        })
    }
}

/// `NAME;TYPE;BYTES;SHAPE;LINE;FILE;VALUES`, where the bytes are those of one entry.
struct Line<'a> {
    name: &'a str,
    kind: Kind,
    /// The least and the most that its type can hold.
    limits: [f64; 2],
    shape: Vec<usize>,
    place: (&'a str, u32),
    values: &'a str,
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        let read = || {
            let (fields, values) = text.rsplit_once(';')?;
            let [name, letter, bytes, shape, line, file] =
                Vec::from_iter(fields.splitn(6, ';'))[..]
            else {
                return None;
            };
            let bits = 8.0 * f64::from(bytes.parse::<u16>().ok()?);
            let signed = |bits: f64| [-libm::exp2(bits - 1.0), libm::exp2(bits - 1.0) - 1.0];
            let (kind, limits) = match letter {
                "i" => (Kind::Whole, signed(bits)),
                "u" => (Kind::Whole, [0.0, libm::exp2(bits) - 1.0]),
                "f" => (Kind::Real, [-MAX_MAGNITUDE, MAX_MAGNITUDE]),
                "p" => (Kind::Pair, signed(bits / 2.0)),
                _ => return None,
            };
            let limits = limits.map(|limit| limit.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE));
            let shape = shape.split_whitespace().map(|size| size.parse().ok());
            let (shape, place) = (shape.collect::<Option<_>>()?, (file, line.parse().ok()?));
            Some(Self { name, kind, limits, shape, place, values })
        };
        read().ok_or_else(|| Error::input(format!("`{}` describes none", excerpt(text))))
    }

    fn place(&self) -> String {
        format!("{}:{}", excerpt(self.place.0), self.place.1)
    }

    /// Pairs become two weights or two tables, in a group that has the declaration's name.
    fn weights(&self) -> Result<Vec<Parameter>> {
        let names = match self.kind {
            Kind::Pair => HALVES.map(|half| format!("{}_{half}", self.name)).into(),
            _ => vec![self.name.to_owned()],
        };
        let mut entries = Vec::new();
        for name in names {
            if self.shape.is_empty() {
                entries.push((name, None));
                continue;
            }
            let table = Arc::new(WeightTable::new(&name, &self.shape, None, None)?);
            let cells = (0..).map(|index| Some(Cell { table: table.clone(), index }));
            entries.extend(table.names()?.into_iter().zip(cells));
        }
        let ([min, max], values) = (self.limits, Vec::from_iter(self.values.split_whitespace()));
        if values.len() != entries.len() {
            refuse!("it has {} values for {} weights", values.len(), entries.len());
        }
        let weight = |((name, cell), text): ((String, _), &str)| match text.parse::<f64>() {
            Ok(start) if start.fract() != 0.0 && self.kind == Kind::Pair => {
                refuse!("a pair holds whole numbers, which {start} is not")
            }
            Ok(start) if (min..=max).contains(&start) => {
                Ok(Parameter { cell, ..Parameter::new(name, start, min, max).in_group(self.name) })
            }
            _ => refuse!("`{}` is no number from {min} to {max}", excerpt(text)),
        };
        entries.into_iter().zip(values).map(weight).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::fuzz::text_mutations;

    const DESCRIBED: &str = "mark Tempo;u;1;;9;b.c; 18\nmark Passed;p;4; 2;7;a;b.c; 1 2 -3 4";

    fn parse(text: &str) -> Result<Marks> {
        Marks::parse(&Vec::from_iter(text.lines().map(String::from)))
    }

    #[test]
    fn pairs_are_named_as_pairs_and_types_give_the_limits() {
        let marks = parse(DESCRIBED).unwrap();
        let shown = |it: &Parameter| format!("{} {} {} {}", it.name, it.group, it.start, it.min);
        let expected = [
            "Passed_mg_0 Passed 1 -32768",
            "Passed_mg_1 Passed 2 -32768",
            "Passed_eg_0 Passed -3 -32768",
            "Passed_eg_1 Passed 4 -32768",
            "Tempo Tempo 18 0",
        ];
        assert_eq!(Vec::from_iter(marks.weights.iter().map(shown)), expected);
        assert_eq!(Vec::from_iter(marks.list[0].entries()), [[0, 2], [1, 3]]);
    }

    #[test]
    fn entries_without_a_number_in_the_source_are_frozen() {
        for (source, frozen) in [
            ("c;const int Passed[N] = { 0, S(2, 4) }", [true, false]),
            ("c;constexpr std::array<Score, 2> Passed{{S(1, -3)}}", [false, true]),
            ("rs;const Passed: _ = [S(0, 0); 2]", [true, true]),
            ("c;const int Passed[] = { BOTH_ENTRIES }", [false, false]),
        ] {
            let marks = parse(&format!("{DESCRIBED}\nsource Passed;{source}")).unwrap();
            let found = Vec::from_iter(marks.weights.iter().map(|weight| weight.frozen));
            assert_eq!(found, [&frozen[..], &frozen, &[false]].concat(), "{source}");
        }
    }

    #[test]
    fn a_bad_description_is_refused_with_its_place() {
        for (more, fragment) in [
            ("mark Tempo;i;4;;3;c.c; 1", "at b.c:9 and at c.c:3"),
            ("mark Passed_eg_1;i;4;;3;c.c; 1", "called `Passed_eg_1`"),
            ("mark Net;i;2; 768 256;3;c.c; 1", "`Net` at c.c:3: the shape [768, 256] has more"),
            ("mark Gain;p;8;;3;c.c; 1 0.5", "whole numbers"),
            ("mark Mask;u;8;;3;c.c; 1e19", "no number from"),
            ("error the wrong type", "the wrong type"),
        ] {
            let message = parse(&format!("{DESCRIBED}\n{more}")).err().unwrap().to_string();
            assert!(message.contains(fragment), "{message}");
        }
        assert!(text_mutations(DESCRIBED, 500).filter(|text| parse(text).is_err()).count() > 100);
    }
}
