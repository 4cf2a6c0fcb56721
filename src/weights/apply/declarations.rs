//! Finding the declarations in a source file that give a name a value.

use super::tokens::{Kind, Language, Token, Tokens, group_length};

/// So many tokens from the start of a statement are enough to tell what it declares.
const LONGEST_HEAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// A namespace or a module too.
    File,
    Class,
    Enum,
    /// A function's body, or anything else in braces.
    Block,
    /// Round or square brackets.
    Arguments,
}

#[derive(Clone, Debug)]
pub struct Declaration<'t> {
    pub name: Token<'t>,
    /// The tokens that hold its type.
    pub head: &'t [Token<'t>],
    /// What stands in each pair of square brackets after the name.
    pub sizes: Vec<&'t [Token<'t>]>,
    /// Empty for an enumerator that follows from the one before it.
    pub initialiser: &'t [Token<'t>],
    pub scope: Scope,
    pub is_constant: bool,
    /// Whether one of the kit's marks is around it.
    pub is_marked: bool,
}

/// An open bracket.
#[derive(Clone, Copy)]
struct Level {
    scope: Scope,
    is_marked: bool,
    /// The index of the first token of its present statement.
    statement: usize,
}

fn has(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().any(|token| words.contains(&token.text))
}

/// The length of the expression that `tokens` start with. The commas of a template's arguments do
/// not end it.
pub fn expression_length(tokens: &[Token]) -> usize {
    let (mut at, mut angles) = (0, 0);
    while let Some(token) = tokens.get(at) {
        let is_shift = || tokens.get(at + 1).is_some_and(|next| ["<", "="].contains(&next.text));
        match token.text {
            ";" | ")" | "]" | "}" => break,
            "," if angles == 0 => break,
            "<" if at > 0 && tokens[at - 1].kind == Kind::Word && !is_shift() => angles += 1,
            ">" if angles > 0 => angles -= 1,
            _ => {}
        }
        at += group_length(&tokens[at..]);
    }
    at
}

fn expression<'t>(tokens: &'t [Token<'t>]) -> &'t [Token<'t>] {
    &tokens[..expression_length(tokens)]
}

pub fn find<'t>(tokens: &'t Tokens<'t>, language: Language) -> Vec<Declaration<'t>> {
    let mut found = Vec::from_iter(tokens.defines.iter().filter_map(|line| defined(line)));
    let (code, mut at) = (&tokens.code[..], 0);
    let (mut level, mut outer) =
        (Level { scope: Scope::File, is_marked: false, statement: 0 }, Vec::new());
    while let Some(token) = code.get(at) {
        let head = &code[level.statement..at.min(level.statement + LONGEST_HEAD)];
        let declared = match language {
            _ if token.kind != Kind::Word => None,
            Language::C => in_c(code, at, head, level),
            Language::Rust => in_rust(code, at, level),
        };
        if let Some((declaration, end)) = declared {
            found.push(declaration);
            at = end;
            continue;
        }
        at += 1;
        match token.text {
            "(" | "[" | "{" => {
                let inner = opened(code, at, head, level);
                outer.push(std::mem::replace(&mut level, inner));
            }
            ")" | "]" | "}" => {
                level = outer.pop().unwrap_or(level);
                if token.text == "}" {
                    level.statement = at;
                }
            }
            ";" | "#" => level.statement = at,
            _ => {}
        }
    }
    found
}

/// The level that starts at the token with index `first`, just after a bracket.
fn opened(code: &[Token], first: usize, head: &[Token], outer: Level) -> Level {
    let before = |back: usize| first.checked_sub(back).map_or("", |at| code[at].text);
    if ["EVOPLY_NUMBERS", "EVOPLY_PAIRS"].contains(&before(2))
        || (before(2) == "!" && ["numbers", "pairs"].contains(&before(3)))
    {
        return Level { is_marked: true, statement: first, ..outer };
    }
    let is_type =
        !has(head, &["(", "=", "fn"]) || has(head, &["alignas", "pub"]) && !has(head, &["fn"]);
    let scope = match before(1) {
        "{" if is_type && has(head, &["enum"]) => Scope::Enum,
        "{" if outer.scope == Scope::Block || !is_type => Scope::Block,
        "{" if has(head, &["struct", "class", "union", "impl", "trait"]) => Scope::Class,
        "{" if has(head, &["namespace", "extern", "mod"]) => Scope::File,
        "{" => Scope::Block,
        _ => Scope::Arguments,
    };
    Level { scope, is_marked: false, statement: first }
}

/// `NAME VALUE` after `#define`. A bracket right after the name starts a list of parameters.
fn defined<'t>(line: &'t [Token<'t>]) -> Option<Declaration<'t>> {
    let [name, initialiser @ ..] = line else { return None };
    let first = initialiser.first()?;
    (first.text != "(" || first.start > name.end())
        .then(|| constant(*name, initialiser, Scope::File))
}

fn constant<'t>(name: Token<'t>, initialiser: &'t [Token<'t>], scope: Scope) -> Declaration<'t> {
    Declaration {
        name,
        head: &[],
        sizes: Vec::new(),
        initialiser,
        scope,
        is_constant: true,
        is_marked: false,
    }
}

/// The declaration whose name has the index `at`, and the index after it.
fn in_c<'t>(
    code: &'t [Token<'t>],
    at: usize,
    head: &'t [Token<'t>],
    level: Level,
) -> Option<(Declaration<'t>, usize)> {
    let text = |at: usize| code.get(at).map_or("", |token| token.text);
    let (name, before) = (code[at], code[at.checked_sub(1)?]);
    if at >= 2 && text(at - 2) == "EVOPLY_CONSTANT" && text(at + 1) == "," {
        let value = expression(&code[at + 2..]);
        return Some((
            Declaration { is_marked: true, ..constant(name, value, Scope::File) },
            at + 2 + value.len(),
        ));
    }
    if level.scope == Scope::Enum {
        let start = at + 1 + usize::from(text(at + 1) == "=");
        let value = expression(&code[start..]);
        // The head of the first enumerator is its bracket, which shows that counting starts anew.
        let head = &code[at - 1..at];
        return Some((
            Declaration { head, ..constant(name, value, Scope::Enum) },
            start + value.len(),
        ));
    }

    let (mut after, mut sizes) = (at + 1, Vec::new());
    while text(after) == "[" {
        let length = group_length(&code[after..]);
        sizes.push(code.get(after + 1..after + length - 1)?);
        after += length;
    }
    while ["__attribute__", "alignas"].contains(&text(after)) {
        after += 1 + group_length(&code[after + 1..]);
    }
    let follows_type = before.kind == Kind::Word || [">", "::"].contains(&before.text);
    let start = match text(after) {
        "=" if text(after + 1) != "=" && (follows_type || before.text == ",") => after + 1,
        // `Score X{1, 2}` and `Score X(1, 2)` must be told from types and functions.
        "{" if follows_type && !has(head, &["struct", "class", "union", "enum", ")"]) => after,
        "(" if follows_type
            && code.get(after + 1)?.kind != Kind::Word
            && text(after + 1) != ")" =>
        {
            after
        }
        _ => return None,
    };
    let is_constant = has(head, &["const", "constexpr"]);
    let is_variable = !is_constant && !has(head, &["static"]);
    if head.is_empty()
        || level.scope == Scope::Arguments
        || (level.scope == Scope::Block && is_variable)
        || has(head, &["using", "typedef", "template", "namespace"])
    {
        return None;
    }
    let initialiser = expression(&code[start..]);
    let Level { scope, is_marked, .. } = level;
    let declaration = Declaration { name, head, sizes, initialiser, scope, is_constant, is_marked };
    // Skipping what is no single group could skip a function's body, and what follows it.
    let is_whole = start > after || group_length(initialiser) == initialiser.len();
    is_whole.then_some((declaration, start + initialiser.len()))
}

/// The same for `const NAME: TYPE = VALUE` and `static`.
fn in_rust<'t>(code: &'t [Token<'t>], at: usize, level: Level) -> Option<(Declaration<'t>, usize)> {
    let before = |back: usize| at.checked_sub(back).map_or("", |at| code[at].text);
    let is_item = match [before(2), before(1)] {
        // A constant among generic parameters.
        ["<" | ",", _] => false,
        [_, "const" | "static"] | ["static", "mut"] => true,
        _ => false,
    };
    if !is_item || code.get(at + 1)?.text != ":" {
        return None;
    }
    let mut equals = at + 2;
    while !["=", ";", "}"].contains(&code.get(equals)?.text) && equals < at + 4 * LONGEST_HEAD {
        equals += group_length(&code[equals..]);
    }
    let initialiser = expression(Some(&code[equals + 1..]).filter(|_| code[equals].text == "=")?);
    let declaration = Declaration {
        head: &code[at + 2..equals],
        is_marked: level.is_marked,
        ..constant(code[at], initialiser, level.scope)
    };
    Some((declaration, equals + 1 + initialiser.len()))
}
