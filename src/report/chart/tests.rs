//! Whole charts, checked where the typesetter puts their text.

use resvg::usvg::{Group, Node, Rect, Tree};

use super::*;

fn typeset(chart: &Chart, look: &Look) -> Tree {
    let fonts = Fonts::new(None).unwrap();
    let (svg, _) =
        layout::svg(chart, &Theme::of(chart, look, &fonts), layout::USUAL_WIDTH).unwrap();
    fonts.typeset(&svg).unwrap()
}

/// Each text, with the box around its ink.
fn texts(group: &Group) -> Vec<(String, Rect)> {
    let within = |node: &Node| match node {
        Node::Group(group) => texts(group),
        Node::Text(text) => {
            let ink = text.flattened().bounding_box().transform(text.abs_transform()).unwrap();
            vec![(text.chunks()[0].text().into(), ink)]
        }
        _ => Vec::new(),
    };
    group.children().iter().flat_map(within).collect()
}

#[test]
fn labels_stay_text_and_odd_numbers_are_survived() {
    let odd = [0.0, -1e300, 1e300, 9e14, 5e-324, f64::NAN, f64::INFINITY];
    for (index, &a) in odd.iter().enumerate() {
        let points = odd[index..].iter().map(|&b| Point::new(a, b).within(b, a)).collect();
        let label = "<b> opacity=\"1\"车\u{1}";
        let panel = Panel::new("x", "y", vec![Series::line(label, points)]);
        let chart = Chart::new("t", "", vec![panel, Panel::default()]);

        let (svg, tree) =
            (chart.for_page(Language::En).unwrap(), typeset(&chart, &Look::default()));
        assert!(!svg.contains("<b>") && !svg.contains("NaN"));
        assert!(texts(tree.root()).iter().any(|text| text.0 == label.replace('\u{1}', "")));
        assert!(convert::png(&tree, 20.0).is_ok() && convert::pdf(&tree).is_ok());
    }
}

#[test]
fn long_names_are_whole_and_no_text_collides_or_leaves_the_picture() {
    let names = Vec::from_iter((0..9).map(|n| format!("alphabeta:depth={n},weights=tuned.json")));
    let dots = (0..9).map(|n| Point::new(1_234_567.0 + f64::from(n), f64::from(n)));
    let dots = vec![Series::points(&names[0], dots.collect())];
    let panels = [
        Panel { rows: names.clone(), ..Panel::new("Elo", "", dots.clone()) },
        Panel { categories: names.clone(), ..Panel::new("", "Elo", dots.clone()) },
        Panel { title: names.concat(), ..Panel::new(&names[1], &names[2], dots) },
    ];
    for (panel, size) in panels.iter().flat_map(|it| [(it, None), (it, Some([302.0, 227.0]))]) {
        let mut look = Look::default();
        look.size = size;
        let tree = typeset(&Chart::new("Title", "A note.", vec![panel.clone()]), &look);
        let texts = texts(tree.root());
        let written = String::from_iter(texts.iter().map(|text| text.0.as_str()));
        assert!(names.iter().all(|name| written.contains(name)), "{written}");
        for (index, (text, ink)) in texts.iter().enumerate() {
            let is_inside = ink.left().min(ink.top()) >= 0.0
                && ink.right() <= tree.size().width()
                && ink.bottom() <= tree.size().height();
            assert!(is_inside, "{text} at {ink:?}");
            let hit = texts[..index].iter().find(|other| other.1.intersect(ink).is_some());
            assert!(hit.is_none(), "{text} meets {hit:?}");
        }
    }
}

#[test]
fn a_pdf_with_two_fonts_repeats() {
    let panel = Panel::new("x", "y", vec![Series::line("a", vec![Point::new(0.0, 1.0)])]);
    let chart = Chart::new("Bold", "Regular", vec![panel]);
    let pdf = || convert::pdf(&typeset(&chart, &Look::default())).unwrap();
    let first = pdf();
    assert!((0..8).all(|_| pdf() == first));
}

#[test]
fn the_wide_band_of_a_few_seeds_does_not_flatten_a_curve() {
    let point = |y: f64| Point::new(1000.0 * y, y).within(y - 130.0, y + 130.0);
    let line = Series::line("", [1.0, 9.0, 20.0, 28.0].map(point).into());
    let mut look = Look::default();
    look.size = Some([302.0, 227.0]);
    let tree = typeset(&Chart::new("", "", vec![Panel::new("", "", vec![line]).of_elo()]), &look);
    let labels = Vec::from_iter(texts(tree.root()).into_iter().map(|text| text.0));
    let ticks = labels.iter().filter_map(|label| label.replace('−', "-").parse::<f64>().ok());
    assert!(ticks.clone().count() >= 3 && ticks.into_iter().all(|y| y.abs() <= 40.0), "{labels:?}");
}

#[test]
fn a_line_that_leaves_the_chosen_range_is_cut_at_the_edge() {
    let points = [(0.0, 0.0), (1.0, 20.0), (2.0, 0.0)].map(|(x, y)| Point::new(x, y));
    let mut panel = Panel::new("", "", vec![Series::line("", points.into())]);
    panel.bounds[1] = [Some(0.0), Some(10.0)];
    let files = Chart::new("", "", vec![panel]).for_page(Language::En).unwrap();
    let wide = files.split("</svg>").next().unwrap();
    let pieces = wide.lines().filter(|line| line.contains("polyline") && line.contains("#0072B2"));
    let xs = Vec::from_iter(pieces.flat_map(|line| {
        let corners = line.split("points=\"").nth(1).unwrap().split_whitespace();
        corners.filter_map(|corner| corner.split_once(',')?.0.parse::<f64>().ok())
    }));
    let shares = xs.iter().map(|x| (100.0 * (x - xs[0]) / (xs[xs.len() - 1] - xs[0])).round());
    assert_eq!(Vec::from_iter(shares), [0.0, 25.0, 75.0, 100.0]);
}
