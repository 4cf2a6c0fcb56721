//! Numbers as source code writes them.

use std::ops::Range;

use super::tokens::{Kind, Language, Token};

#[derive(Clone, Debug, PartialEq)]
pub struct Literal<'a> {
    /// Where it stands in the source, with its sign.
    pub span: Range<usize>,
    pub value: f64,
    pub is_real: bool,
    /// Such as `f`, `UL` or `_i16`.
    suffix: &'a str,
}

impl<'a> Literal<'a> {
    /// Reads tokens that are just a number, perhaps with a sign.
    pub fn read(tokens: &[Token<'a>], source: &str, language: Language) -> Option<Self> {
        let (sign, number) = match tokens {
            [number] => ("+", number),
            // What stands between the two will be replaced along with them.
            [sign, number] if source[sign.end()..number.start].bytes().all(|byte| byte == b' ') => {
                (sign.text, number)
            }
            _ => return None,
        };
        if number.kind != Kind::Number || !["+", "-"].contains(&sign) {
            return None;
        }
        let text = number.text;
        let (radix, skipped) = match text.get(..2) {
            Some("0x" | "0X") => (16, 2),
            Some("0b" | "0B") => (2, 2),
            Some("0o") => (8, 2),
            _ => (10, 0),
        };
        let ends = |sign: char| "uUlLiz".contains(sign) || (radix == 10 && "fF".contains(sign));
        let body = text[..text.find(ends).unwrap_or(text.len())].trim_end_matches('_');
        let (digits, suffix) = (body[skipped..].replace(['_', '\''], ""), &text[body.len()..]);
        let is_real = radix == 10 && (digits.contains(['.', 'e', 'E']) || suffix.contains('f'));
        let is_octal = language == Language::C && radix == 10 && digits.starts_with('0');
        let size = match is_real {
            true => digits.parse().ok()?,
            false => u64::from_str_radix(&digits, if is_octal { 8 } else { radix }).ok()? as f64,
        };
        let value = if sign == "-" { -size } else { size };
        Some(Self { span: tokens[0].start..number.end(), value, is_real, suffix })
    }

    pub fn is_unsigned(&self) -> bool {
        self.suffix.contains(['u', 'U'])
    }

    /// Another value in this one's style. Whole numbers are written in decimal.
    pub fn with_value(&self, value: f64) -> String {
        // Adding zero turns -0 into 0.
        let (value, suffix) = (value + 0.0, self.suffix);
        match (self.is_real, value.fract() == 0.0) {
            (true, _) => format!("{value:?}{suffix}"),
            (false, true) => format!("{value}{suffix}"),
            (false, false) => format!("{value:?}"),
        }
    }
}
