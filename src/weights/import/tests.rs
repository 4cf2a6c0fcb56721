use super::*;

const OPENBENCH: &str =
    "Tempo, int, 20.0, 0, 50, 2.5, 0.002\nLmr, float, 0.77, 0.5, 1.5, 0.05, 0.002\n";
const FISHTEST: &str = "Tempo,20,0,50,2.5,0.002\nLmr,0.77,0.5,1.5,0.05,0.002\n";
const WEATHER: &str = r#"{"Tempo": {"value": 20, "min_value": 0, "max_value": 50, "step": 10}}"#;
const RANGES: &str = r#"{"engines": [], "parameter_ranges":
    {"P": "Integer(1, 9)", "Q": "Real(0.0, 10.0, prior='log-uniform')"}}"#;

fn read(text: &str) -> Result<Vec<Parameter>> {
    parameters_from_text(text, &mut Vec::new())
}

fn summary(text: &str) -> Vec<[f64; 4]> {
    let parameters = read(text).unwrap();
    parameters.iter().map(|read| [read.start, read.min, read.max, read.step]).collect()
}

#[test]
fn rows_read_alike_however_they_were_saved() {
    assert_eq!(summary(OPENBENCH), [[20.0, 0.0, 50.0, 1.0], [0.77, 0.5, 1.5, 0.001]]);
    let clean = read(OPENBENCH).unwrap();
    assert_eq!((clean[0].c_end, clean[0].r_end), (Some(2.5), Some(0.002)));
    for saved in [
        FISHTEST.to_owned(),
        format!("My tune 2\n\n{}", OPENBENCH.replace("int", "INT")),
        format!("Name,Value,Min,Max,C End,R End\n{FISHTEST}"),
        FISHTEST.replace(',', ";").replace('.', ","),
    ] {
        assert_eq!(read(&saved).as_ref(), Ok(&clean), "{saved}");
    }
}

#[test]
fn weather_factorys_step_is_not_a_resolution() {
    assert_eq!(summary(WEATHER), [[20.0, 0.0, 50.0, 1.0]]);
    assert_eq!(read(WEATHER).unwrap()[0].c_end, Some(10.0));
}

#[test]
fn ranges_start_in_the_middle() {
    assert_eq!(summary(RANGES), [[5.0, 1.0, 9.0, 1.0], [5.0, 0.0, 10.0, 0.01]]);
}

#[test]
fn each_tool_has_its_own_meaning_and_nothing_is_dropped_without_a_note() {
    let digest = "Name,Curr,Start,Min,Max,C,C_end,R,R_end\n";
    let weather = |fields| format!(r#"{{"A": {{"min_value": 0.0, {fields}}}}}"#);
    let range = |range| format!(r#"{{"parameter_ranges": {{"A": "{range}"}}}}"#);
    for (text, expected, note) in [
        ("A,103.42,50,150,5,0.002".into(), [103.0, 50.0, 150.0, 1.0], ""),
        ("A,1e2,1e0,1e3,2e1,2e-3".into(), [100.0, 1.0, 1000.0, 1.0], ""),
        ("A,0.4,0.0,1.0,0.05,0.002".into(), [0.0, 0.0, 1.0, 1.0], "only the integers from 0 to 1"),
        ("A,0.4,0.0,1.0".into(), [0.4, 0.0, 1.0, 0.001], ""),
        ("A 5 0 9\nB,5,0,20".into(), [5.0, 0.0, 20.0, 1.0], "line 1 is skipped as a title"),
        ("A,5,0,20,1,0.1\nTotal,5".into(), [5.0, 0.0, 20.0, 1.0], "line 2 is skipped as a total"),
        ("A,int,5,0,20,0,0.1".into(), [5.0, 0.0, 20.0, 1.0], "`A` is frozen"),
        ("name,start,min,max,step\nA,5,0,20,0.25".into(), [5.0, 0.0, 20.0, 0.25], ""),
        ("name,start,min,max,stp\nA,5,0,20,5".into(), [5.0, 0.0, 20.0, 1.0], "`stp`"),
        (format!("{digest}A,27.6,20,0,50.0,3,2,0.1,0.1"), [28.0, 0.0, 50.0, 1.0], "`Start`"),
        (format!("{digest}A,2.5,2.0000,1.0000,4.0000,1,1,1,1"), [2.5, 1.0, 4.0, 0.001], "`Start`"),
        (weather(r#""value": 7.7, "max_value": 50"#), [8.0, 0.0, 50.0, 1.0], ""),
        (weather(r#""value": 7, "max_value": 50, "stp": 1"#), [7.0, 0.0, 50.0, 1.0], "`stp`"),
        ("A,300,100,700,20,0.002,2\n".into(), [300.0, 100.0, 700.0, 1.0], "seventh column"),
        (
            r#"{"t": 42, "spsa_params": {"a": 1.0, "A": 30}, "uci_params":
            [{"name": "A", "value": 212.731, "min_value": 50, "max_value": 400, "step": 20}]}"#
                .into(),
            [213.0, 50.0, 400.0, 1.0],
            "`spsa_params`, `t`",
        ),
        (range("(1e-3, 1e2)"), [50.0005, 0.001, 100.0, 0.0001], ""),
        (range("(1, 9, 'log-uniform')"), [5.0, 1.0, 9.0, 1.0], "log-uniform"),
    ] {
        let mut notes = Vec::new();
        let parameters = parameters_from_text(&text, &mut notes).unwrap();
        assert_eq!(summary(&text), [expected], "{text}");
        assert!(notes.concat().contains(note) && notes.is_empty() == note.is_empty(), "{notes:?}");
        assert_eq!(parameters[0].frozen, note.contains("frozen"));
    }
}

#[test]
fn mistakes_are_named() {
    for (text, fragment) in [
        ("", "no parameters"),
        ("```json\n{}\n```", "Markdown fence"),
        ("A,1,0,9,1,0.1\nB,1,5,0,9,1,0.1", "line 2: 7 cells"),
        ("A,1,0,9,1,0,002", "line 1: 7 cells"),
        (r#"{"uci_params": [{"value": 1}]}"#, "entry 1 of `uci_params` needs a `name`"),
        ("A,10,0,9,1,0.1", "line 1: `A` starts at 10"),
        ("A,bool,1,0,9,1,0.1", "neither int nor float"),
        ("A,1O,0x,2O,1x,1x\nB,1,0,9", "line 1: `1O` is not a number"),
        (&String::from_iter((0..=MAX_LISTED).map(|n| format!("A{n},1,0,9\n"))), "limit of 10000"),
        (r#"{"A": {"value": 1, "Value": 2}}"#, "`value` is given twice"),
        ("A,1,0,9\nA,1,0,9", "twice"),
        (r#"{"parameter_ranges": {"A": "Real(1, 2)", "A": "Real(3, 4)"}}"#, "`A` is given twice"),
        (r#"{"A": {"value": 1}}"#, "`min_value`"),
        (r#"{"parameter_ranges": {"A": "Categorical(1, 2)"}}"#, "only"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(fragment), "{message}");
    }
}

#[test]
fn mutated_files_give_sound_parameters_or_an_error() {
    for sample in [OPENBENCH, FISHTEST, WEATHER, RANGES] {
        for text in files::fuzz::text_mutations(sample, 500) {
            for read in read(&text).unwrap_or_default() {
                assert!(
                    read.min <= read.start && read.start <= read.max && read.step > 0.0,
                    "{text}"
                );
            }
        }
    }
}
