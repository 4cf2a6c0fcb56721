//! The declarations of all source files, by name.

use std::collections::BTreeMap;

use super::Source;
use super::declarations::{self, Declaration, Scope};
use super::initialiser::{Node, Parser};
use super::tokens::{Kind, Language, Token, Tokens};

/// How well a declaration fits a weight's name: whether it is marked, whether it is spelt just so,
/// and whether it is outside any function.
pub type Fit = [bool; 3];

pub struct Catalogue<'t> {
    sources: &'t [Source],
    tokens: &'t [Tokens<'t>],
    defines: Vec<&'t [Token<'t>]>,
    /// Each with the index of its file.
    pub declarations: Vec<(usize, Declaration<'t>)>,
    by_name: BTreeMap<String, Vec<usize>>,
    /// For each declaration, its value if that is a plain number.
    pub values: Vec<Option<f64>>,
}

/// `KingSafety`, `KING_SAFETY` and `King Safety` are one name.
fn folded(name: &str) -> String {
    name.chars().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'t> Catalogue<'t> {
    pub fn new(sources: &'t [Source], tokens: &'t [Tokens<'t>]) -> Self {
        let defines = tokens.iter().flat_map(|file| &file.defines).map(Vec::as_slice).collect();
        let (declarations, by_name, values) = Default::default();
        let mut this = Self { sources, tokens, defines, declarations, by_name, values };
        for (file, (source, tokens)) in sources.iter().zip(tokens).enumerate() {
            for declaration in declarations::find(tokens, source.language) {
                let index = this.declarations.len();
                this.by_name.entry(folded(declaration.name.text)).or_default().push(index);
                this.declarations.push((file, declaration));
                this.values.push(this.plain_value(index));
            }
        }
        this
    }

    fn plain_value(&self, index: usize) -> Option<f64> {
        /// No plain number takes more tokens than this, and tables need not be parsed here.
        const LONGEST: usize = 16;
        match &self.declarations[index].1 {
            Declaration { initialiser: [], scope: Scope::Enum, head: [before], .. } => {
                match before.text {
                    "{" => Some(0.0),
                    "," => Some((*self.values.last()?)? + 1.0),
                    _ => None,
                }
            }
            Declaration { initialiser, .. } if initialiser.len() > LONGEST => None,
            Declaration { initialiser, .. } => match self.parser(index).parse(initialiser) {
                Node::Number(literal) => Some(literal.value),
                _ => None,
            },
        }
    }

    /// A parser for the parts of one declaration.
    pub fn parser(&self, index: usize) -> Parser<'_> {
        let (file, Declaration { head, .. }) = self.declarations[index];
        let Source { text, language, .. } = &self.sources[file];
        Parser { source: text, language: *language, head, defines: &self.defines }
    }

    /// How many of a table's sizes are those of plain arrays, as all are in Rust.
    pub fn plain_sizes(&self, index: usize) -> usize {
        let (file, declaration) = &self.declarations[index];
        if self.sources[*file].language == Language::Rust {
            usize::MAX
        } else {
            declaration.sizes.len()
        }
    }

    fn alike(&self, name: &str) -> impl Iterator<Item = (usize, &Declaration<'t>)> {
        let indices = self.by_name.get(&folded(name)).into_iter().flatten();
        indices.map(|&index| (index, &self.declarations[index].1))
    }

    /// The value of a constant, if all that are spelt so have the same one.
    pub fn value_of(&self, name: &str) -> Option<f64> {
        let spelt_so = self.alike(name).filter(|(_, it)| it.name.text == name);
        let mut values = spelt_so.map(|(index, _)| self.values[index]);
        let first = values.next()?;
        first.filter(|_| values.all(|other| other == first))
    }

    /// The declarations that fit a weight's name best.
    pub fn best(&self, name: &str) -> Option<(Fit, Vec<usize>)> {
        let fit = |(index, it): (usize, &Declaration)| {
            let is_exact = it.name.text == name;
            // A member that starts at zero is more likely a counter than a weight.
            let is_plausible = is_exact || it.is_constant || it.scope == Scope::File;
            (is_plausible && !it.initialiser.is_empty())
                .then_some(([it.is_marked, is_exact, it.scope != Scope::Block], index))
        };
        let fits = Vec::from_iter(self.alike(name).filter_map(fit));
        let best = fits.iter().map(|(fit, _)| *fit).max()?;
        Some((best, fits.iter().filter(|(fit, _)| *fit == best).map(|(_, index)| *index).collect()))
    }

    /// The file and the offset of each name that is the first argument of a macro, as in
    /// `PARAM(Tempo, 18, 0, 50)`, which may well declare it.
    pub fn named_in_macros(&self) -> impl Fn(&str) -> Option<(usize, usize)> + use<> {
        let mut places = BTreeMap::new();
        for (file, tokens) in self.tokens.iter().enumerate() {
            for [before, open, name] in tokens.code.array_windows() {
                let is_macro = before.text == "!"
                    || (before.kind == Kind::Word && !before.text.contains(char::is_lowercase));
                if is_macro && open.nesting() > 0 && open.text != "[" && name.kind == Kind::Word {
                    places.entry(folded(name.text)).or_insert((file, name.start));
                }
            }
        }
        move |name| places.get(&folded(name)).copied()
    }
}
