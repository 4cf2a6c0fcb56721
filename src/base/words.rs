//! Numbers, paths and tables as people read them.

/// A number with commas between the thousands.
pub fn count(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A number without trailing zeros, and with a true minus sign.
pub fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.replace('-', "−") }
}

pub fn signed(value: f64, decimals: usize) -> String {
    match decimal(value, decimals) {
        text if value > 0.0 && text != "0" => format!("+{text}"),
        text => text,
    }
}

pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        0..10 => format!("{seconds:.1} s"),
        whole @ 10..120 => format!("{whole} s"),
        whole @ 120..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    }
}

/// The first of `commands` in a line, and the line from there on: UCI skips unknown words.
pub fn from_command<'a>(mut line: &'a str, commands: &[&str]) -> Option<(&'a str, &'a str)> {
    loop {
        line = line.trim_start();
        let word = line.split_whitespace().next()?;
        if commands.contains(&word) {
            return Some((word, line));
        }
        line = &line[word.len()..];
    }
}

/// The first few of some names, and how many more there are.
pub fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    const MOST_NAMED: usize = 12;
    let more = names.len().checked_sub(MOST_NAMED + 1).map(|more| format!("and {} more", more + 1));
    let named = names.take(MOST_NAMED).map(|name| format!("`{name}`"));
    Vec::from_iter(named.chain(more)).join(", ")
}

/// A path as one word of a shell command.
pub fn shell_word(path: &std::path::Path) -> String {
    super::os::quoted(&path.to_string_lossy())
}

/// Users' text for one line or table cell of Markdown, where it must not become markup.
pub fn markdown_text(text: &str) -> String {
    let escaped = |sign: char| match sign {
        '<' => "&lt;".into(),
        '&' => "&amp;".into(),
        '\\' | '|' | '`' | '*' | '[' => format!("\\{sign}"),
        _ if sign.is_control() => " ".into(),
        _ => sign.to_string(),
    };
    text.chars().map(escaped).collect()
}

/// Lines whose cells end in tabs, with their columns lined up.
pub fn aligned(lines: &str) -> String {
    use std::io::Write;
    let mut table = tabwriter::TabWriter::new(Vec::new());
    let written = table.write_all(lines.as_bytes()).ok().and_then(|()| table.into_inner().ok());
    String::from_utf8_lossy(&written.unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(counted(1_002_030, "game"), "1,002,030 games");
        assert_eq!([decimal(100.0, 2), decimal(-0.001, 2), signed(0.5, 3)], ["100", "0", "+0.5"]);
        assert_eq!(markdown_text("\\<b>|[a]\n"), r"\\&lt;b>\|\[a] ");
        assert_eq!([duration(125.0), duration(7260.0)], ["2 min 5 s", "2 h 1 min"]);
    }
}
