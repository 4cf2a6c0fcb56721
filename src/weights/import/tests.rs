use super::*;

const OPENBENCH: &str =
    "Tempo, int, 20.0, 0, 50, 2.5, 0.002\nLmr, float, 0.77, 0.5, 1.5, 0.05, 0.002\n";
const FISHTEST: &str = "Tempo,20,0,50,2.5,0.002\nLmr,0.77,0.5,1.5,0.05,0.002\n";
const WEATHER: &str = r#"{"Tempo": {"value": 20, "min_value": 0, "max_value": 50, "step": 10}}"#;
const RANGES: &str = r#"{"engines": [], "parameter_ranges":
    {"P": "Integer(1, 9)", "Q": "Real(0.0, 10.0, prior='log-uniform')"}}"#;

fn summary(text: &str) -> Vec<[f64; 4]> {
    let parameters = parameters_from_text(text).unwrap();
    parameters.iter().map(|read| [read.start, read.min, read.max, read.step]).collect()
}

#[test]
fn rows_read_alike_however_they_were_saved() {
    assert_eq!(summary(OPENBENCH), [[20.0, 0.0, 50.0, 1.0], [0.77, 0.5, 1.5, 0.001]]);
    let clean = parameters_from_text(OPENBENCH).unwrap();
    assert_eq!((clean[0].c_end, clean[0].r_end), (Some(2.5), Some(0.002)));
    for saved in [
        FISHTEST.to_owned(),
        format!("My tune 2\n\n{}", OPENBENCH.replace("int", "INT")),
        format!("Name,Value,Min,Max,C End,R End\n{FISHTEST}"),
        FISHTEST.replace(',', ";").replace('.', ","),
    ] {
        assert_eq!(parameters_from_text(&saved).as_ref(), Ok(&clean), "{saved}");
    }
}

#[test]
fn weather_factorys_step_is_not_a_resolution() {
    assert_eq!(summary(WEATHER), [[20.0, 0.0, 50.0, 1.0]]);
    assert_eq!(parameters_from_text(WEATHER).unwrap()[0].c_end, Some(10.0));
}

#[test]
fn ranges_start_in_the_middle() {
    assert_eq!(summary(RANGES), [[5.0, 1.0, 9.0, 1.0], [5.0, 0.0, 10.0, 0.01]]);
}

#[test]
fn mistakes_are_named() {
    for (text, fragment) in [
        ("", "no parameters"),
        ("```json\n{}\n```", "Markdown fence"),
        ("A,1,0,9,1,0.1\nB,1,5,0,9,1,0.1", "line 2: 7 cells"),
        ("A,10,0,9,1,0.1", "line 1: `A` starts at 10"),
        ("A,bool,1,0,9,1,0.1", "neither int nor float"),
        ("A,1,0,9\nA,1,0,9", "twice"),
        (r#"{"parameter_ranges": {"A": "Real(1, 2)", "A": "Real(3, 4)"}}"#, "`A` is given twice"),
        (r#"{"A": {"value": 1}}"#, "`min_value`"),
        (r#"{"parameter_ranges": {"A": "Categorical(1, 2)"}}"#, "only"),
    ] {
        let message = parameters_from_text(text).unwrap_err().to_string();
        assert!(message.contains(fragment), "{message}");
    }
}

#[test]
fn mutated_files_give_sound_parameters_or_an_error() {
    for sample in [OPENBENCH, FISHTEST, WEATHER, RANGES] {
        for text in files::fuzz::text_mutations(sample, 500) {
            for read in parameters_from_text(&text).unwrap_or_default() {
                assert!(
                    read.min <= read.start && read.start <= read.max && read.step > 0.0,
                    "{text}"
                );
            }
        }
    }
}
