//! Which number of an initialiser is which entry of its table, by the rules of C, C++ and Rust.

use std::collections::BTreeMap;

use super::initialiser::{Item, Label, Node};
use super::literal::Literal;
use crate::base::files::excerpt;

/// Why a declaration is not written.
pub type Doubt = String;

/// How the source gives one value.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot<'t> {
    Written(Literal<'t>),
    /// By the name of another constant, which has this value.
    Named(&'t str, f64),
    /// By leaving it out, by one `0` for a whole pair, or by repeating a zero.
    Zero,
}

/// The slot of each entry and half. Those that are missing are [`Slot::Zero`].
pub type Slots<'t> = BTreeMap<(usize, usize), Slot<'t>>;

pub struct Layout<'a> {
    pub shape: &'a [usize],
    pub is_pairs: bool,
    /// How many of the sizes are those of plain arrays. The rest belong to a `std::array`, which
    /// may have a second pair of braces.
    pub plain_sizes: usize,
    pub value_of: &'a dyn Fn(&str) -> Option<f64>,
}

impl Layout<'_> {
    pub fn slots<'t>(&self, node: &Node<'t>) -> Result<Slots<'t>, Doubt> {
        let (mut slots, mut entries) = (Slots::new(), Vec::new());
        self.flatten(node, &mut entries);
        let mut makers = entries
            .iter()
            .filter_map(|entry| if let Node::Call(name, _) = entry { Some(name) } else { None });
        if let Some((first, other)) =
            makers.next().and_then(|first| Some((first, makers.find(|&name| name != first)?)))
        {
            return Err(format!("its pairs are made by both `{first}` and `{other}`"));
        }
        let placed = self.place(node, 0, 0, &mut slots);
        // A table with every entry written out needs no shape, and the weights may have another.
        if placed.is_err() && entries.len() == self.size(0) && !has_indices(node) {
            slots.clear();
            entries
                .iter()
                .enumerate()
                .try_for_each(|(at, entry)| self.entry(entry, at, &mut slots))?;
            return Ok(slots);
        }
        placed.map(|()| slots)
    }

    /// The entries in one part of the table, which is the whole at level 0.
    fn size(&self, level: usize) -> usize {
        self.shape[level..].iter().product()
    }

    fn flatten<'n, 't>(&self, node: &'n Node<'t>, entries: &mut Vec<&'n Node<'t>>) {
        let is_number = |item: &Item| matches!(item.node, Node::Number(_) | Node::Name(_));
        match node {
            Node::List(items)
                if !(self.is_pairs && items.len() == 2 && items.iter().all(is_number)) =>
            {
                items.iter().for_each(|item| self.flatten(&item.node, entries));
            }
            entry => entries.push(entry),
        }
    }

    /// Lays out a node that stands for a whole part of the table, whose first entry is `first`.
    fn place<'t>(
        &self,
        node: &Node<'t>,
        level: usize,
        first: usize,
        slots: &mut Slots<'t>,
    ) -> Result<(), Doubt> {
        let items = match node {
            _ if level == self.shape.len() => return self.entry(node, first, slots),
            Node::List(items) => match &items[..] {
                [Item { label: None, node: Node::List(inner) }] if level >= self.plain_sizes => {
                    inner
                }
                _ => items,
            },
            Node::Repeated(item) if is_zero(item) => return Ok(()),
            other => return Err(unwritable(other, "a list of numbers")),
        };
        let mut next = 0;
        for Item { label, node } in items {
            next = match label {
                None => next,
                Some(Label::Index(index)) => {
                    self.index(index)?.saturating_mul(self.size(level + 1))
                }
                Some(Label::Field(name)) => return Err(format!("it has a field `{name}`")),
            };
            if next >= self.size(level) {
                return Err(format!("it has more entries than fit the shape {:?}", self.shape));
            }
            // Inner braces may be left out. A list fills the largest part that starts where it does.
            let is_list = matches!(node, Node::List(_) | Node::Repeated(_));
            let starts_part = |&inner: &usize| is_list && next.is_multiple_of(self.size(inner));
            let inner = (level + 1..self.shape.len()).find(starts_part).unwrap_or(self.shape.len());
            self.place(node, inner, first + next, slots)?;
            next += self.size(inner);
        }
        Ok(())
    }

    fn index(&self, node: &Node) -> Result<usize, Doubt> {
        match self.number(node)? {
            Slot::Written(Literal { value, .. }) | Slot::Named(_, value) if value >= 0.0 => {
                Ok(value as usize)
            }
            _ => Err(unwritable(node, "an index")),
        }
    }

    fn entry<'t>(&self, node: &Node<'t>, entry: usize, slots: &mut Slots<'t>) -> Result<(), Doubt> {
        let mut put =
            |half: usize, node: &Node<'t>| match slots.insert((entry, half), self.number(node)?) {
                Some(_) => Err("it gives one entry twice".to_owned()),
                None => Ok(()),
            };
        match node {
            Node::Call(_, halves) | Node::List(halves) if self.is_pairs && halves.len() == 2 => {
                let mut halves = halves.iter().enumerate();
                halves.try_for_each(|(place, item)| {
                    put(half_of(item.label.as_ref()).unwrap_or(place), &item.node)
                })
            }
            _ if self.is_pairs && is_zero(node) => Ok(()),
            _ if self.is_pairs => Err(unwritable(node, "a pair")),
            Node::List(items) if items.len() == 1 => put(0, &items[0].node),
            _ => put(0, node),
        }
    }

    fn number<'t>(&self, node: &Node<'t>) -> Result<Slot<'t>, Doubt> {
        match node {
            Node::Number(literal) => Ok(Slot::Written(literal.clone())),
            Node::Name(name) => (self.value_of)(name)
                .map(|value| Slot::Named(name, value))
                .ok_or_else(|| unwritable(node, "a number")),
            _ => Err(unwritable(node, "a number")),
        }
    }
}

/// Fields may be written in any order, so their names count where they are telling.
fn half_of(label: Option<&Label>) -> Option<usize> {
    let Some(Label::Field(name)) = label else { return None };
    let name = name.to_lowercase();
    let is_one_of = |stems: &[&str]| {
        name.split('_').any(|word| stems.iter().any(|stem| word.starts_with(stem)))
    };
    [&["mg", "mid", "op"][..], &["eg", "end"]].into_iter().position(is_one_of)
}

fn is_zero(node: &Node) -> bool {
    match node {
        Node::Number(literal) => literal.value == 0.0,
        Node::List(items) | Node::Call(_, items) => items.iter().all(|item| is_zero(&item.node)),
        Node::Repeated(item) => is_zero(item),
        Node::Name(_) | Node::Other(_) => false,
    }
}

fn has_indices(node: &Node) -> bool {
    let has = |item: &Item| matches!(item.label, Some(Label::Index(_))) || has_indices(&item.node);
    matches!(node, Node::List(items) if items.iter().any(has))
}

fn unwritable(node: &Node, wanted: &str) -> Doubt {
    let found = match node {
        Node::Number(literal) => format!("`{}`", literal.value),
        Node::Name(text) | Node::Other(text) => {
            format!("`{}`", excerpt(&Vec::from_iter(text.split_whitespace()).join(" ")))
        }
        Node::Call(name, _) => format!("`{name}(…)`"),
        Node::List(_) => "a list".into(),
        Node::Repeated(_) => "a repeated value".into(),
    };
    format!("it has {found} in place of {wanted}")
}
