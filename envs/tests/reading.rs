//! Levels, legends, physics and recordings, as people save them.

use seta_envs::platformer::{Legend, Level, Physics, Stage, parse_inputs};
use seta_envs::read_text;

const CLEAN: &str = "------\n--?---\n-M-gF-\nXXX-XX\n";

fn level(text: &str) -> Result<Level, String> {
    Level::parse("a.txt", text, &Legend::default()).map_err(|error| error.to_string())
}

fn saved(bytes: &[u8]) -> Result<Level, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    level(&read_text(file.path()).unwrap().1)
}

#[test]
fn a_level_as_editors_save_it_is_the_clean_level() {
    let utf16 = format!("\u{feff}{CLEAN}");
    let variants = [
        CLEAN.replace('\n', "\r\n").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{CLEAN}").into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("{CLEAN}\n  \n\n").into_bytes(),
        CLEAN.replace('\n', " \t\n").into_bytes(),
        CLEAN.trim_end().into(),
        b"\n--?\n-M-gF\nXXX-XX".to_vec(),
    ];
    for bytes in variants {
        assert_eq!(saved(&bytes), Ok(level(CLEAN).unwrap()), "{bytes:?}");
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let checkered = format!("{0}\n{1}\n", "X".repeat(200), "-".repeat(200)).repeat(100);
    let cases: [(Vec<u8>, &str); 10] = [
        (
            "---\n-é-\nXXX".into(),
            "a.txt:2:2: 'é' is not in the legend",
        ),
        ("-- -\nXXXX".into(), "a.txt:1:3: ' ' is not in the legend"),
        ("".into(), "a.txt:1:1: the file is empty"),
        (" \n\n".into(), "a.txt:1:1: the file is empty"),
        (b"--\n-\xff\x00".to_vec(), "a.txt:2:2: this is not text"),
        (
            "-".repeat(4097).into(),
            "a.txt:1:4097: over the limit of 4096 columns",
        ),
        (
            "--\n".repeat(1025).into(),
            "a.txt:1025:1: over the limit of 1024 rows",
        ),
        (
            checkered.into(),
            "a.txt:169:164: over the limit of 16384 tiles",
        ),
        ("M-M-\nXXXX".into(), "a.txt:1:3: a second start"),
        (
            CLEAN.replace('\n', "\n\n").into(),
            "a.txt:2:1: every second line is blank",
        ),
    ];
    for (bytes, expected) in cases {
        let message = saved(&bytes).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn without_marks_the_start_is_the_lowest_floor_of_the_first_column() {
    let stage: Stage = "XXXX\n----\n----\nXXXX".parse().unwrap();
    let first = &stage.frames(&[])[0];
    assert_eq!((first.x, first.y), (8.0, 47.0));
}

#[test]
fn sentences_are_prose_and_broken_levels_are_not() {
    let legend = Legend::default();
    assert!(legend.is_prose("These levels were made in the winter.\n"));
    for text in ["--- --\nXXXXXX", "....\n.P.F\n1111", "", "hello \0 world"] {
        assert!(!legend.is_prose(text), "{text:?}");
    }
}

#[test]
fn a_legend_and_a_physics_of_ones_own_give_the_same_world_in_other_words() {
    let physics = "tile = 32\n[sprites.Slime]\nlike = 'goomba'";
    let physics = Physics::parse("p.toml", physics).unwrap();
    let legend = "' ' = 'empty'\n'#' = 'Solid'\nP = 'start'\nE = 'exit'\ns = 'slime'";
    let legend = Legend::parse("l.toml", legend, &physics).unwrap();
    let own = Level::parse("a.txt", " P      s E\n###########", &legend).unwrap();
    let own = Stage::new(own, physics.into()).frames(&[2; 60]);
    let usual: Stage = "-M------g-F\nXXXXXXXXXXX".parse().unwrap();
    let usual = usual.frames(&[2; 60]);

    assert_eq!(own.len(), usual.len());
    assert_eq!(own.last().unwrap().status, "Slime");
    for (own, usual) in own.iter().zip(&usual) {
        assert!((own.x - 2.0 * usual.x).abs() < 0.001);
    }
}

#[test]
fn a_bad_physics_or_legend_says_what_is_wrong() {
    let cases = [
        ("[player]\ngravity = = 3", "p.toml:2:11:"),
        ("[jump]\nhieght = 3", "p.toml:2:1: unknown field `hieght`"),
        ("[run]\nspeed = 900", "run.speed is 900"),
        ("like = 'celeste'", "the presets are default"),
        (
            "jump = { height = 900, time_to_apex = 0.1 }",
            "is impossible",
        ),
        ("jump = { height = -3 }", "jump.height is -3"),
        ("jump = { time_to_apex = 0 }", "jump.time_to_apex is 0"),
        (
            "run = { speed = 300, acceleration = 400, drag = 5 }",
            "reach only",
        ),
        ("tile = nan", "tile is NaN"),
        ("[sprites.a]\nlike = 'a'", "runs in a circle"),
        ("[sprites.a]\nlike = 'b'", "no sprite"),
        ("[sprites.goomba]\nstomped_into = 'b'", "no sprite"),
    ];
    for (text, expected) in cases {
        let message = Physics::parse("p.toml", text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let error = Legend::parse("l.toml", "x = 'treacle'", &Physics::default()).unwrap_err();
    assert!(error.to_string().contains("treacle"), "{error}");
}

#[test]
fn a_recording_as_spreadsheets_save_it_gives_the_same_inputs() {
    let clean = "frame,left,right,down,speed,jump\n0,0,0,0,0,0\n1,0,1,0,1,0\n2,1,0,0,0,1\n";
    let variants = [
        clean.to_owned(),
        clean.replace(',', ";"),
        clean.replace(',', "\t").to_uppercase(),
        clean.replace(',', " , ").replace('\n', "\n\n"),
        format!("My run, take 2\n\n{clean},,,,,\n"),
        clean.replace("0,0,0,0,0,0\n", ""),
        "x,jump,speed,down,right,left,frame\n9,FALSE,True,0,1.0,0,1\n9,1,0,0,0,1,2".to_owned(),
    ];
    for text in variants {
        assert_eq!(parse_inputs("a.csv", &text), Ok(vec![10, 17]), "{text}");
    }
    let cases = [
        (clean.replace("2,1", "4,1"), "a.csv:4:1: frame is \"4\""),
        (
            clean.replace("1,0,1,0", "1,0,x,0"),
            "a.csv:3:3: right is \"x\"",
        ),
        (
            clean.replace("speed", "run"),
            "a.csv:1:1: the header has no column \"speed\"",
        ),
        (String::new(), "a.csv:1:1: no header"),
    ];
    for (text, expected) in cases {
        let message = parse_inputs("a.csv", &text).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
