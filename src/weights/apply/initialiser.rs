//! What stands after the `=` of a declaration, as a tree.

use super::declarations::expression_length;
use super::literal::Literal;
use super::tokens::{Kind, Language, Token, group_length};

/// Words that may stand around a value without changing it, beside those of the declared type.
const CASTS: [&str; 7] = ["static_cast", "std", "to_array", "int", "short", "float", "double"];

#[derive(Clone, Debug, PartialEq)]
pub enum Node<'t> {
    Number(Literal<'t>),
    /// Another constant.
    Name(&'t str),
    /// Items in braces, or in Rust's square brackets.
    List(Vec<Item<'t>>),
    /// Two items in round brackets, as in `S(1, 2)`, and the name before them.
    Call(&'t str, Vec<Item<'t>>),
    /// Rust's `[ITEM; COUNT]`.
    Repeated(Box<Node<'t>>),
    /// Anything else, by its text.
    Other(&'t str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item<'t> {
    pub label: Option<Label<'t>>,
    pub node: Node<'t>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Label<'t> {
    /// `[KNIGHT] =`
    Index(Node<'t>),
    /// `.mg =`, or `mg:`
    Field(&'t str),
}

pub struct Parser<'t> {
    pub source: &'t str,
    pub language: Language,
    /// The tokens that hold the declared type.
    pub head: &'t [Token<'t>],
    /// What follows each `#define` in any file.
    pub defines: &'t [&'t [Token<'t>]],
}

impl<'t> Parser<'t> {
    pub fn parse(&self, tokens: &'t [Token<'t>]) -> Node<'t> {
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return Node::Other("");
        };
        self.known_form(tokens).unwrap_or(Node::Other(&self.source[first.start..last.end()]))
    }

    fn known_form(&self, mut tokens: &'t [Token<'t>]) -> Option<Node<'t>> {
        if self.language == Language::Rust && tokens[0].text == "&" {
            tokens = &tokens[1..];
        }
        // A cast in C's style.
        let first = group_length(tokens);
        if tokens.first()?.text == "(" && first < tokens.len() && self.is_cast(&tokens[..first]) {
            tokens = &tokens[first..];
        }
        if let Some(literal) = Literal::read(tokens, self.source, self.language) {
            return Some(Node::Number(literal));
        }
        let (path, group) =
            tokens.split_at(tokens.iter().position(|it| it.nesting() > 0).unwrap_or(tokens.len()));
        let name =
            path.iter().take_while(|it| it.text != "<").filter(|it| it.kind == Kind::Word).last();
        let is_path = |token: &Token| token.kind == Kind::Word || ["::", "!"].contains(&token.text);
        let has_arguments = path.last().is_some_and(|last| last.text == ">") && !group.is_empty();
        if !path.iter().take_while(|it| !(has_arguments && it.text == "<")).all(is_path) {
            return None;
        }
        let [open, inside @ .., _] = group else {
            let is_name = path.iter().all(|it| it.text != "!")
                && path.windows(2).all(|two| two[0].kind != two[1].kind);
            return name.filter(|_| is_name).map(|name| Node::Name(name.text));
        };
        if group_length(group) < group.len() {
            return None;
        }
        let first = expression_length(inside);
        if open.text == "[" && path.is_empty() && inside.get(first).is_some_and(|it| it.text == ";")
        {
            return Some(Node::Repeated(self.parse(&inside[..first]).into()));
        }
        let mut items = self.items(inside)?;
        match (open.text, &items[..]) {
            ("{", _) => Some(Node::List(items)),
            ("[", _) if path.is_empty() => Some(Node::List(items)),
            ("(", [_, _]) => Some(Node::Call(name.map_or("", |name| name.text), items)),
            ("(", [_]) if self.is_cast(path) || self.is_cast_macro(path) => Some(items.pop()?.node),
            _ => None,
        }
    }

    fn items(&self, mut tokens: &'t [Token<'t>]) -> Option<Vec<Item<'t>>> {
        let mut items = Vec::new();
        while !tokens.is_empty() {
            let (item, rest) = tokens.split_at(expression_length(tokens));
            let (index, after) = item.split_at(group_length(item));
            let (label, value) = match (item, index, after) {
                ([dot, field, equals, value @ ..], ..) if [dot.text, equals.text] == [".", "="] => {
                    (Some(Label::Field(field.text)), value)
                }
                ([field, colon, value @ ..], ..) if colon.text == ":" => {
                    (Some(Label::Field(field.text)), value)
                }
                (_, [open, index @ .., _], [equals, value @ ..])
                    if [open.text, equals.text] == ["[", "="] =>
                {
                    (Some(Label::Index(self.parse(index))), value)
                }
                _ => (None, item),
            };
            items.push(Item { label, node: self.parse(value) });
            tokens = match rest {
                [comma, rest @ ..] if comma.text == "," => rest,
                [] => rest,
                _ => return None,
            };
        }
        Some(items)
    }

    /// Whether these tokens name nothing but a type, as `Value` and `static_cast<Value>` may.
    fn is_cast(&self, tokens: &[Token]) -> bool {
        tokens.iter().all(|token| self.belongs_to_cast(token))
    }

    fn belongs_to_cast(&self, token: &Token) -> bool {
        let is_type =
            token.kind == Kind::Word && self.head.iter().any(|own| own.text == token.text);
        is_type || CASTS.contains(&token.text) || ["(", ")", "<", ">", "::"].contains(&token.text)
    }

    /// Whether this names a macro such as `#define V(x) Value(x)`, wherever it is defined.
    fn is_cast_macro(&self, path: &[Token]) -> bool {
        let [name] = path else { return false };
        let only_casts = |line: &[Token]| match line {
            [_, open, own, close, body @ ..] if [open.text, close.text] == ["(", ")"] => {
                body.iter().filter(|it| !self.belongs_to_cast(it)).map(|it| it.text).eq([own.text])
            }
            _ => false,
        };
        let mut lines = self
            .defines
            .iter()
            .filter(|line| line.first().is_some_and(|it| it.text == name.text))
            .peekable();
        lines.peek().is_some() && lines.all(|line| only_casts(line))
    }
}
