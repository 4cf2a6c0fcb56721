//! Telling a template's marks from the braces that C and Rust have of their own.

use minijinja::Environment;

const STATEMENTS: [&str; 8] = ["for", "if", "elif", "else", "set", "with", "filter", "raw"];
/// What a template can name beside the weights.
pub const GLOBALS: [&str; 4] = ["weights", "range", "dict", "namespace"];
const BLANKS: [char; 2] = [' ', '\t'];

/// Rewrites a template as Jinja that keeps all but its marks as they are, line numbers too.
pub fn to_jinja(source: &str, jinja: &Environment, is_weight: &dyn Fn(&str) -> bool) -> String {
    let (mut text, mut rest, mut is_raw) = (String::new(), source, false);
    while let Some(brace) = rest.find('{') {
        text += &rest[..brace];
        rest = &rest[brace..];
        let before = &source[..source.len() - rest.len()];
        let code = before.trim_end_matches(BLANKS);
        let starts_line = code.ends_with(['\n', '\r']) || ["", "\u{feff}"].contains(&code);
        let indent = starts_line.then(|| &before[code.len()..]);

        if let Some((word, tag, after)) = statement(rest).filter(|s| !is_raw || s.0 == "endraw") {
            // A statement alone on its line takes the line with it.
            let end = after.trim_start_matches(BLANKS);
            let ending = ["\r\n", "\n", "\r"].into_iter().find(|&ending| end.starts_with(ending));
            let own_line = indent.zip(ending);
            text.truncate(text.len() - own_line.map_or(0, |(indent, _)| indent.len()));
            rest = own_line.map_or(after, |(_, ending)| &end[ending.len()..]);
            is_raw = word == "raw";
            if let Some((name, value)) = tag.split_once('=').filter(|_| word == "set") {
                let value = value.trim_end_matches("%}").trim_end_matches(['-', '+']);
                let end = &tag[name.len() + 1 + value.len()..];
                text += &format!("{name}={}{end}", kept_whole(value, jinja, is_weight));
            } else if !is_raw && word != "endraw" {
                text += tag;
            }
            text.extend(own_line.map(|_| "{#\n#}"));
        } else if let Some((inner, after)) = between_braces(rest).filter(|_| !is_raw)
            && let (inner, [left, right]) = without_trim_signs(inner)
            && let Some(expression) = expression(inner.trim(), jinja, is_weight)
        {
            // A table goes on several lines only where that cannot break a macro or a comment.
            let line_break = indent.filter(|_| !code.trim_end().ends_with('\\')).map(|indent| {
                serde_json::Value::from(format!("{}{indent}", line_ending(code, after))).to_string()
            });
            let line_break = line_break.unwrap_or_default();
            text += &format!("{{{{{left} ({expression}) | written({line_break}) {right}}}}}");
            rest = after;
        } else {
            text += "{{ '{' }}";
            rest = &rest[1..];
        }
    }
    text + rest
}

/// The line ending of the line before, or else that of this line.
fn line_ending(before: &str, after: &str) -> &'static str {
    let own = &after[after.find(['\r', '\n']).unwrap_or(0)..];
    let is_first = !before.ends_with(['\r', '\n']);
    let fits =
        |ending: &&str| if is_first { own.starts_with(ending) } else { before.ends_with(ending) };
    ["\r\n", "\r"].into_iter().find(fits).unwrap_or("\n")
}

/// The first word of the `{% … %}` that `text` starts with, all of it, and what follows.
fn statement(text: &str) -> Option<(&str, &str, &str)> {
    let inner = text.strip_prefix("{%")?.trim_start_matches(['-', '+']);
    let word = inner.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next()?;
    let is_known = STATEMENTS.contains(&word.trim_start_matches("end"));
    // A misspelt statement is passed on for Jinja to refuse, but `{%d}` belongs to a printf format.
    let line = inner.split(['{', '\n']).next()?;
    let is_statement = is_known || (inner.starts_with(' ') && line.contains("%}"));
    let end = is_statement.then(|| text.find("%}").map_or(text.len(), |end| end + 2))?;
    Some((word, &text[..end], &text[end..]))
}

/// The inside of a leading `{{ … }}` that has one line and no other brace, and what follows.
fn between_braces(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("{{")?;
    let (inner, rest) = text.split_at(text.find(['{', '}', '\n', '\r'])?);
    Some((inner, rest.strip_prefix("}}")?))
}

/// Jinja's `{{- x -}}` trims the space around it, but `{{-x}}` is surely meant to be negative.
fn without_trim_signs(inner: &str) -> (&str, [&str; 2]) {
    let (inner, left) = inner.strip_prefix("- ").map_or((inner, ""), |inner| (inner, "-"));
    let (inner, right) = inner.strip_suffix(" -").map_or((inner, ""), |inner| (inner, "-"));
    (inner, [left, right])
}

fn by_name(weight: &str) -> String {
    format!("weights[{}]", serde_json::Value::from(weight))
}

/// Wraps an expression so that a division gives an integer where it can, unless the expression asks
/// for a real number.
fn kept_whole(expression: &str, jinja: &Environment, is_weight: &dyn Fn(&str) -> bool) -> String {
    let is_real = |word: &str| {
        word == "float"
            || word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['.', 'e'])
    };
    let mut words = expression.split(|c: char| !c.is_alphanumeric() && !"._".contains(c));
    let divides = expression.contains('/') && !words.any(is_real);
    let Some(parsed) = divides.then(|| jinja.compile_expression(expression).ok()).flatten() else {
        return expression.into();
    };
    let variables = parsed.undeclared_variables(false).into_iter();
    let quoted = expression.split(['"', '\'']).skip(1).step_by(2).filter(|name| is_weight(name));
    let operands = variables.filter(|name| !GLOBALS.contains(&&**name)).chain(quoted.map(by_name));
    format!("({expression}) | quotient({})", Vec::from_iter(operands).join(", "))
}

/// The Jinja expression that a mark stands for, or `None` if the braces are the source's own list,
/// constant or code.
fn expression(
    inner: &str,
    jinja: &Environment,
    is_weight: &dyn Fn(&str) -> bool,
) -> Option<String> {
    // A plain word may be a loop's variable, which Jinja puts before a weight.
    let is_word = inner.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && inner.starts_with(|c: char| !c.is_ascii_digit());
    if !is_word && inner.parse::<f64>().is_err() && is_weight(inner) {
        return Some(by_name(inner));
    }
    match jinja.compile_expression(inner) {
        Ok(parsed) => (!parsed.undeclared_variables(false).is_empty())
            .then(|| kept_whole(inner, jinja, is_weight)),
        Err(_) if inner.contains([',', ';', ':', '=', '$', '"', '\\', '%']) => None,
        // Most likely a misspelt name with spaces.
        Err(_) => inner.starts_with(char::is_alphabetic).then(|| by_name(inner)),
    }
}
