//! Tag pairs such as `[Event "Cup"]`.

/// A tag at the start of a text.
pub struct Tag<'a> {
    pub name: &'a str,
    pub value: String,
    /// What follows the tag; `None` if the value goes on in the next line.
    pub rest: Option<&'a str>,
}

/// Whether a line starts with a tag in its strict form.
pub fn is_tag_line(line: &str) -> bool {
    split_name(line.trim_start()).is_some_and(|(_, value)| value.starts_with('"'))
}

pub fn parse(text: &str) -> Option<Tag<'_>> {
    let (name, after) = split_name(text)?;
    if let Some(quoted) = after.strip_prefix('"') {
        let (value, rest) = quoted_value(quoted);
        return Some(Tag { name, value, rest });
    }
    let (value, rest) = after.split_once(']')?;
    let value = value.trim().trim_matches(['“', '”', '\'']).to_owned();
    Some(Tag { name, value, rest: Some(rest) })
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-')?;
    (end > 0).then(|| (&text[..end], text[end..].trim_start()))
}

/// Real files leave inner quotes unescaped, so only a quote before `]` ends a value.
pub fn quoted_value(text: &str) -> (String, Option<&str>) {
    let mut value = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        if c == '\\' && rest.starts_with(['"', '\\']) && rest.trim_end() != "\"]" {
            value.extend(chars.next());
        } else if c == '"'
            && let Some(rest) = rest.trim_start().strip_prefix(']')
        {
            return (value, Some(rest));
        } else {
            value.push(c);
        }
    }
    match value.trim_end().strip_suffix(']') {
        Some(unquoted) => (unquoted.to_owned(), Some("")),
        None => (value, None),
    }
}

/// A tag on one line, whatever its name and value hold.
pub fn tag_text(name: &str, value: &str) -> String {
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}
