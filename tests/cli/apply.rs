//! `evoply apply` on files.

use serde_json::json;

use crate::support::{Scratch, words};

const HEADER: &str = "#define TEMPO 18 // to move\r\nextern const int Passed[3];\r\n";
const TABLE: &str = "const int Passed[3] = {\n    S(  0,  0), S( 10, 20), S( 30, 40)\n};\n";
const APPLY: &str = "apply w.json a.h b.c";

fn with_sources() -> Scratch {
    let scratch = Scratch::new();
    let weights =
        json!({"weights": {"Tempo": 5, "Passed_mg": [0, 10, -7], "Passed_eg": [0, 120, 40]}});
    scratch.write("w.json", weights.to_string());
    scratch.write("a.h", HEADER);
    scratch.write("b.c", TABLE);
    scratch
}

#[test]
fn a_dry_run_shows_what_a_real_one_writes() {
    let scratch = with_sources();
    let difference = scratch.stdout(&words(&format!("{APPLY} --dry-run")));
    let (old, new) =
        ("    S(  0,  0), S( 10, 20), S( 30, 40)", "    S(  0,  0), S( 10,120), S( -7, 40)");
    assert!(
        difference.ends_with(&format!("--- b.c\n+++ b.c\n@@ -2,1 +2,1 @@\n-{old}\n+{new}\n")),
        "{difference}"
    );
    assert_eq!([scratch.read("a.h"), scratch.read("b.c")], [HEADER, TABLE]);

    // A file may be named twice.
    let reported = scratch.json(&words(&format!("{APPLY} ./b.c")));
    assert_eq!(
        reported["changes"][0],
        json!({"name": "Tempo", "file": "a.h", "line": 1, "old": 18.0, "new": 5.0})
    );
    assert_eq!(
        [scratch.read("a.h"), scratch.read("b.c")],
        [HEADER.replace("18", "5"), TABLE.replace(old, new)]
    );
    assert!(scratch.stdout(&words(APPLY)).contains("already"));
}

#[test]
fn no_file_is_written_unless_all_can_be() {
    let scratch = with_sources();
    scratch.write("c.c", "int f() {\n");
    scratch.refuses(&words(&format!("{APPLY} c.c")), &["c.c: line 1", "never closed"]);
    scratch.refuses(&words(&format!("{APPLY} d.c")), &["d.c", "no such file"]);
    let mut permissions = scratch.path("b.c").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(scratch.path("b.c"), permissions).unwrap();
    assert!(scratch.exits(1, &words(APPLY)).1.contains("read-only"));
    assert_eq!([scratch.read("a.h"), scratch.read("b.c")], [HEADER, TABLE]);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 4);
}

#[test]
fn what_cannot_be_written_is_named_with_its_values_and_fails_the_command() {
    let scratch = with_sources();
    scratch.write("b.c", TABLE.replace("30", "3 * TEN"));
    let (shown, error) = scratch.exits(1, &words(APPLY));
    assert!(shown.contains("b.c:1: `Passed` is not written, since it has `3 * TEN`"), "{shown}");
    assert!(shown.contains("(10, 120)") && error.contains("by hand"), "{shown}{error}");
    assert_eq!(scratch.read("a.h"), HEADER.replace("18", "5"));
    assert!(
        scratch.exits(1, &words("apply w.json a.h")).0.contains("none of these files declares it")
    );
    scratch.write("c.c", "int other = 1;");
    scratch.refuses(&words("apply w.json c.c"), &["declares any of `Tempo`, `Passed`"]);
}
