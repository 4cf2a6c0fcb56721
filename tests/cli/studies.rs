//! Studies, the knobs of a GA paper, and figures.

use crate::support::{Scratch, kill, spawn_until, words};

const SMALL: &str = "game = 'dots:3x3'\ngames = 200\nsparring.depth = 1\nverdict.games = 20\ncurve = { points = 1, games = 8 }\n";

fn with_config(more: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("c.toml", format!("{SMALL}{more}"));
    scratch
}

#[test]
fn a_killed_study_resumes_and_grows_to_the_same_table() {
    let (scratch, grid) =
        (with_config(""), "compare c.toml --grid ga.learn=true,false --grid ga.population=8");
    scratch.stdout(&words(&format!("{grid},16 --seeds 3 --out whole --threads 1")));
    let first = format!("{grid} --seeds 2 --out cut --threads 3");
    let log = scratch.path("cut/trials/01-ga.learn=true_ga.population=8/seed-1/generations.csv");
    kill(spawn_until(&mut scratch.command(&words(&first)), &log, 2));
    scratch.stdout(&words("resume cut --seeds 3 --grid ga.population=16"));
    for table in ["table.txt", "table.csv", "table.md", "table.tex"] {
        assert_eq!(scratch.read(&format!("cut/{table}")), scratch.read(&format!("whole/{table}")));
    }
    assert!(scratch.read("cut/table.txt").contains("3 comparisons"));
    assert!(
        scratch
            .read("cut/generations.csv")
            .lines()
            .next()
            .unwrap()
            .ends_with(",ga.learn,ga.population")
    );
    assert!(scratch.read("cut/heat_map.svg").contains("ga.population"));
    scratch.refuses(&words("resume cut --grid ga.spread=0.1"), &["new study"]);

    // A trial is the run that `tune` gives.
    scratch.write("one.toml", format!("{SMALL}ga.population = 8\n"));
    scratch.stdout(&words("tune one.toml --out one"));
    let trial = log.parent().unwrap().to_str().unwrap();
    assert_eq!(scratch.stdout(&["export", trial]), scratch.stdout(&["export", "one"]));
}

#[test]
fn a_mistyped_budget_loses_no_result_and_binds_nothing() {
    let (scratch, study) = (with_config(""), "compare c.toml --optimisers ga,spsa --seeds 2 --out");
    for out in ["whole", "cut"] {
        scratch.stdout(&words(&format!("{study} {out}")));
    }
    let results = |folder: &str| {
        ["table.csv", "trials/01-ga/seed-1/weights.json"]
            .map(|name| scratch.read(&format!("{folder}/{name}")))
    };
    let log = scratch.path("cut/extending/15000000/trials/01-ga/seed-1/generations.csv");
    let rows = scratch.read("cut/trials/01-ga/seed-1/generations.csv").lines().count();
    let slip = words("resume cut --games 15000000 --seeds 200 --threads 1");
    kill(spawn_until(&mut scratch.command(&slip), &log, rows + 1));
    let page = scratch.read(scratch.stdout(&["report", "cut"]).trim());
    for part in ["Unfinished, after 4 of 400 trials", "extension to 15,000,000", "after 200 games"]
    {
        assert!(page.contains(part), "{part}");
    }
    scratch.refuses(&words("resume cut --games 100"), &["200 games"]);
    scratch.stdout(&words("resume cut --games 200 --seeds 2"));
    assert_eq!(results("cut"), results("whole"));

    // The first release entered such a slip in the terms at once.
    let manifest =
        scratch.read("cut/study.json").replace("\"extensions\": []", "\"extensions\": [14000000]");
    scratch.write("cut/study.json", manifest.replace(",\n  \"extending\": null", ""));
    scratch.stdout(&words("resume cut --games 260 --seeds 3"));
    assert_eq!(scratch.json(&words("resume whole --games 260"))["games"], 260);
    scratch.stdout(&words("resume whole --seeds 3"));
    assert_eq!(results("cut"), results("whole"));
    assert!(
        scratch.read("cut/trials/02-spsa/seed-3/verdict.json").contains("\"tuning_games\": 260")
    );
    assert!(!scratch.path("cut/extending").exists());
}

#[test]
fn a_study_states_every_budget_and_names_a_key_without_effect() {
    let scratch = with_config("");
    let study = "compare c.toml --grid games=100,200 --grid logs.members=2,3 --seeds 2 --out study";
    let summary = scratch.json(&words(study));
    assert!(summary["games"].is_null() && summary["variants"][2]["games"] == 200, "{summary}");
    let idle = &summary["tables"][0]["rows"][1];
    assert!(idle["finding"] == "no_effect" && idle["p"].is_null(), "{idle}");
    assert_eq!(summary["warnings"].as_array().unwrap().len(), 2);
    let page = scratch.read("study/report.html");
    assert!(page.contains("<dd>100 / 200</dd>") && page.contains("had no effect here"));
    assert!(scratch.read("study/table.tex").contains("after 100 / 200 games"));
    assert!(scratch.stdout(&["resume", "study"]).starts_with("dots:3x3, 100 / 200 games a run"));
    scratch.refuses(&words("resume study --games 400"), &["grid varies"]);
}

#[test]
fn a_headline_states_a_corrected_difference_of_the_table() {
    let scratch = with_config("");
    scratch.stdout(&words(
        "compare c.toml --optimisers ga,spsa,cmaes --games 40 --seeds 3 --out study",
    ));
    let outcome = |best: [f64; 3]| {
        for (arm, results) in
            [("01-ga", [0.0; 3]), ("02-spsa", [1.0, 2.0, 4.0]), ("03-cmaes", best)]
        {
            for (seed, elo) in (1..).zip(results) {
                let name = format!("study/trials/{arm}/seed-{seed}/verdict.json");
                let mut verdict: serde_json::Value =
                    serde_json::from_str(&scratch.read(&name)).unwrap();
                verdict["elo"] = elo.into();
                scratch.write(&name, verdict.to_string());
            }
        }
        let finding = scratch.json(&["resume", "study"])["tables"][0]["rows"][2]["finding"].clone();
        let page = scratch.read("study/report.html");
        format!("{finding} {}", page.split("h1>").nth(1).unwrap().trim_end_matches("</"))
    };
    // A t of 5.2 is enough for one comparison, but not for two.
    assert_eq!(
        outcome([20.0, 30.0, 40.0]),
        "\"open\" cmaes did best, with +30 Elo; its lead over ga of +30 Elo (95% interval −5.8 to +66) may be luck."
    );
    let clear = outcome([29.0, 30.0, 31.0]);
    assert!(clear.starts_with("\"higher\"") && clear.ends_with("is more than luck."), "{clear}");
    let alike = outcome([30.0; 3]);
    assert!(alike.starts_with("\"open\"") && alike.ends_with("without more seeds."), "{alike}");
}

#[test]
fn generations_are_counted_exactly_and_each_can_be_exported() {
    for keys in [
        "ga.generations = 7",
        "ga = { generations = 7, population = 30 }",
        "optimiser = 'ga-textbook'\nga.generations = 7",
    ] {
        let scratch = with_config(keys);
        scratch.stdout(&words("tune c.toml --out run"));
        assert_eq!(scratch.read("run/generations.csv").lines().count(), 1 + 7, "{keys}");
        let export = |generation| scratch.stdout(&["export", "run", "--generation", generation]);
        assert!(export("7") == scratch.stdout(&["export", "run"]) && export("0") != export("7"));
        scratch.refuses(&words("export run --generation 8"), &["0 to 7"]);
    }
    let both = with_config("ga = { generations = 7, cores = 8 }");
    both.refuses(&["check", "c.toml"], &["`generations` and `cores`", "keep one"]);
}

#[test]
fn candidates_are_held_while_the_sparring_engine_rises() {
    let scratch = Scratch::new();
    scratch.write(
        "c.toml",
        SMALL.replace("sparring.depth = 1", "sparring = { depth = [1, 3], candidate_depth = 2 }"),
    );
    let verdict = scratch.json(&words("tune c.toml --games 1000 --out run"));
    assert_eq!([&verdict["depth"], &verdict["deeper"]["depth"]], [2, 3]);
    let log = scratch.read("run/generations.csv");
    assert!(log.contains(",1,sparring at depth 1,") && log.contains(",3,sparring at depth 3,"));
}

#[test]
fn figures_take_a_size_a_style_and_a_language() {
    let scratch = with_config("");
    scratch.stdout(&words("tune c.toml --out run"));
    let plot = "plot run --only learning-curve --style print --size 4x3in --dpi 300 --x generation --format png,svg,pdf --y-label 棋力 --out paper";
    assert_eq!(scratch.json(&words(plot))["files"].as_array().unwrap().len(), 3);
    let png = std::fs::read(scratch.path("paper/learning_curve.png")).unwrap();
    assert_eq!(png[16..24], [1200_u32, 900].map(u32::to_be_bytes).concat());
    let svg = scratch.read("paper/learning_curve.svg");
    assert!(
        svg.contains("棋力") && svg.contains(">\ngeneration\n<") && !svg.contains("Learning curve")
    );
    let is_grey = |colour: &str| colour[..2] == colour[2..4] && colour[..2] == colour[4..6];
    assert!(svg.split("=\"#").skip(1).all(is_grey));
    scratch.stdout(&words("plot run --only fitness --size 8x6cm --format pdf --out paper"));
    scratch.write("serif.ttf", dejavu::serif::regular());
    scratch.stdout(&words("plot run --only diversity --font serif.ttf --format svg --out paper"));
    let outlined = scratch.read("paper/diversity.svg");
    assert!(outlined.contains("<path") && !outlined.contains("<text"));
    scratch.refuses(&words("plot run --font c.toml"), &["--font", "no TrueType"]);
    scratch.refuses(&words("plot run --only curve"), &["no picture"]);
    scratch.refuses(
        &words(&format!("plot run --size 1x1in --title {}", "w".repeat(999))),
        &["too little room"],
    );

    scratch.stdout(&words("compare c.toml --optimisers ga,td --seeds 2 --out study"));
    scratch.stdout(&words("match --game dots:3x3 greedy random --sprt 0,20 --out match"));
    for folder in ["run", "study", "match"] {
        let html = scratch.read(scratch.stdout(&["report", folder, "--lang", "zh"]).trim());
        let texts = html
            .split('<')
            .filter(|it| !it.starts_with("pre") && !it.starts_with("style"))
            .filter_map(|it| Some(it.split_once('>')?.1));
        let is_prose =
            |text: &&str| [" the ", "The ", " of ", " and "].iter().any(|word| text.contains(word));
        assert_eq!(Vec::from_iter(texts.filter(is_prose)), [""; 0]);
    }
}

#[test]
#[ignore = "needs a Chinese font and pdftotext"]
fn a_pdf_holds_chinese_as_text() {
    let scratch = with_config("");
    scratch.stdout(&words("tune c.toml --out run"));
    let (_, warnings) =
        scratch.exits(0, &words("plot run --lang zh --format pdf --only diversity"));
    let read = std::process::Command::new("pdftotext")
        .arg(scratch.path("run/diversity.pdf"))
        .arg("-")
        .output()
        .unwrap();
    assert!(
        warnings.is_empty()
            && read.stderr.is_empty()
            && String::from_utf8_lossy(&read.stdout).contains("多样性")
    );
}

#[test]
#[ignore = "needs pdflatex"]
fn tables_pass_pdflatex_with_names_in_any_script() {
    let every = String::from_iter(
        ('\u{a0}'..='\u{17f}').chain('Α'..='ώ').chain("–—‘’“”…€−≤≥≠≈→∞√".chars()),
    );
    let variant = |name: &str| format!("[[variant]]\nname = '{name}'\n");
    let scratch = with_config(&["车 λ=1 Да 🙂", "无交叉", &every].map(variant).concat());
    scratch.stdout(&words("compare c.toml --seeds 2 --games 20 --out study"));
    let paper = r"\documentclass{article}\begin{document}\listoftables\input{study/table}\input{study/cpu_table}\end{document}";
    scratch.write("paper.tex", paper);
    // The second pass reads the captions back.
    for _ in 0..2 {
        let mut latex = std::process::Command::new("pdflatex");
        let ran =
            latex.args(["-halt-on-error", "paper"]).current_dir(scratch.path("")).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stdout));
    }
}
