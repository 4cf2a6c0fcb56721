//! Configs that are refused before any game is played.

use super::with_config;

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn each_fault_is_named_with_its_place_and_nothing_is_written() {
    let own = "game = 'referee'\n[referee]\ncommand = ['sh']\n[[parameter]]\nname = 'x'\n";
    let cases: &[(&str, &[&str])] = &[
        ("", &["game"]),
        ("game = 'dots'\ngmaes = 10", &["line 2", "did you mean `games`"]),
        ("game = 'xianqi'", &["line 1", "did you mean `xiangqi`"]),
        ("game = 'dots:99x99'", &["line 1"]),
        ("game = 'dots'\ngames = 0", &["line 2", "pairs"]),
        ("format = 3\ngame = 'dots'", &["newer"]),
        ("game = 'chess'", &["[engine]"]),
        ("game = 'dots'\n[referee]\ncommand = ['sh']", &["line 2", "no use"]),
        ("game = 'dots'\nplayer = 'random'", &["line 2", "cannot be tuned"]),
        ("game = 'dots'\nplayer = 'alphabeta:depth=3'", &["line 2", "no effect", "`depth=3`"]),
        ("game = 'dots'\nsparring.player = 'uct:playouts=9'", &["line 2", "`playouts=9`"]),
        ("game = 'dots'\n[spsa]\nc_end = 0.1", &["line 2", "no effect in `spsa`"]),
        ("game = 'dots'\nadjudication.plies = 4", &["line 2", "no effect"]),
        ("game = 'dots'\n[sparring]\ndepth = [3, 1]", &["line 3", "swap"]),
        ("game = 'dots'\n[sparring]\ndepth = 500", &["line 3", "1 to 60"]),
        ("game = 'dots'\n[ga]\npopulation = 0", &["line 3", "ga.population"]),
        ("game = 'dots'\n[weights]\nstart = 'other.json'", &["line 3", "other.json", "xiangqi"]),
        ("game = 'dots'\n[weights]\ntune = ['chain']", &["line 3", "did you mean"]),
        ("game = 'dots'\n[weights]\nfreeze = ['all']", &["no weight to tune"]),
        ("game = 'dots'\nopenings = 'none.txt'", &["line 2", "none.txt"]),
        ("game = 'xiangqi'\n[[parameter]]\nname = 'rook_mgg'", &["line 3", "`rook_mg`"]),
        (&format!("{own}start = 1\nmin = 5\nmax = 0"), &["line 5", "min 5 is above max 0"]),
        (&format!("{own}start = 9\nmin = 0\nmax = 5"), &["line 5", "start 9 is outside"]),
        (&format!("{own}start = 0.5\nmin = 0\nmax = 1"), &["line 5", "step = 0.001"]),
        (&format!("{own}start = nan\nmin = 0\nmax = 1"), &["line 6", "finite"]),
        (&format!("{own}start = 1\nmin = 1\nmax = 1"), &["frozen = true"]),
        (&format!("{own}start = 1"), &["`min`"]),
        (
            &format!("{own}start = 1\nmin = 0\nmax = 5\n[[parameter]]\nname = 'x'"),
            &["line 10", "twice"],
        ),
    ];
    for (config, fragments) in cases {
        let scratch = with_config(config);
        scratch.write("other.json", r#"{"format": 1, "game": "xiangqi", "weights": {"x": 1}}"#);
        scratch.refuses(&["tune", "c.toml", "--out", "run"], &[&["c.toml"], *fragments].concat());
        assert!(!scratch.path("run").exists(), "{config}");
    }
}
