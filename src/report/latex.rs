//! Any text as LaTeX that needs no package.

use super::language::Language;

/// Gives its first argument if the engine or a package can set it, and otherwise its second.
const EITHER: &str = r"\providecommand{\evoplytext}[2]{\ifdefined\Umathcode#1\else\ifdefined\CJKfamily#1\else#2\fi\fi}";

/// Signs that only LaTeX's mathematics has, and their commands in the same order.
const MATHS: [&str; 2] = [
    "αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώϑϕϵΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ−≤≥≠≈→∞√",
    r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o
    \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega \acute\alpha \acute\varepsilon
    \acute\eta \acute\iota \acute{o} \acute\upsilon \acute\omega \vartheta \phi \epsilon \mathrm{A}
    \mathrm{B} \Gamma \Delta \mathrm{E} \mathrm{Z} \mathrm{H} \Theta \mathrm{I} \mathrm{K} \Lambda
    \mathrm{M} \mathrm{N} \Xi \mathrm{O} \Pi \mathrm{P} \Sigma \mathrm{T} \Upsilon \Phi \mathrm{X}
    \Psi \Omega - \leq \geq \neq \approx \rightarrow \infty \surd",
];

/// Whether pdflatex has a sign in its default fonts.
fn is_known(sign: char) -> bool {
    sign <= 'ž' && !"«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(sign) || "–—‘’“”…€".contains(sign)
}

/// Puts whatever the output of [`text`] needs before it.
pub fn with_definitions(tables: String) -> String {
    if tables.contains(r"\evoplytext") { format!("{EITHER}\n{tables}") } else { tables }
}

/// A table in Chinese goes into a paper that can set Chinese, so its characters stay as they are.
pub fn text(text: &str, lang: Language) -> String {
    let escaped = |sign: char| match sign {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{sign}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '"' => "\\texttt{\"}".into(),
        // At the start of a row, these would belong to the line break before it.
        '[' | '*' => format!("{{{sign}}}"),
        _ if sign.is_control() => " ".into(),
        '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}' if lang == Language::Zh => sign.into(),
        _ if is_known(sign) => sign.to_string(),
        _ => match MATHS[0].chars().zip(MATHS[1].split_whitespace()).find(|it| it.0 == sign) {
            Some((_, command)) => format!("${command}$"),
            None => format!("\\evoplytext{{{sign}}}{{[{:04X}]}}", u32::from(sign)),
        },
    };
    String::from_iter(text.chars().map(escaped)).replace("--", "-{}-{}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_text_in_latex() {
        assert_eq!(
            super::text("[a_b]\n50% & \\input{x} $--~", super::Language::En),
            r"{[}a\_b] 50\% \& \textbackslash{}input\{x\} \$-{}-{}\textasciitilde{}"
        );
        assert_eq!(
            super::text("éλ≤Ω√车", super::Language::En),
            r"é$\lambda$$\leq$$\Omega$$\surd$\evoplytext{车}{[8F66]}"
        );
    }
}
