//! What the fuzzer has found: panics, and cases that took gigabytes or many seconds.

use seta_envs::platformer::{Reader, Take, fit};
use seta_envs::story::{self, Count, Findings};
use seta_envs::{InputError, traces};

/// A story that begins with this passage, and has one ending.
fn check(format: &str, hall: &str) -> Result<Findings, InputError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("story.twee");
    let data = format!(r#"{{"format": "{format}", "start": "Hall"}}"#);
    let text = format!(":: StoryData\n{data}\n:: Hall\n{hall}\n:: End [ending]\nDone.");
    std::fs::write(&path, text).unwrap();
    story::check(&path, &[])
}

#[test]
fn a_time_that_would_become_infinite_is_refused_at_its_place() {
    for (text, line) in [
        ("time,x\n0,1\n1e154,2", 3),
        ("time,x\n-1e308,1\n1e308,2", 3),
        ("{\"t\": 0, \"x\": 1}\n{\"t\": 1e308}", 2),
    ] {
        let error = traces::parse("a.csv", text).unwrap_err();
        assert!(error.message.contains("within 1e15"), "{error}");
        assert_eq!(error.place.unwrap().0, line, "{error}");
    }
}

#[test]
fn a_layer_of_no_width_is_an_empty_one() {
    let folder = tempfile::tempdir().unwrap();
    let level = |layers: &str| {
        let path = folder.path().join("map.tmj");
        let text = format!(
            r#"{{"width": 4, "height": 2, "tilewidth": 16, "tileheight": 16,
            "tilesets": [{{"firstgid": 1}}], "layers": [{layers}
            {{"name": "ground", "width": 4, "height": 2, "data": [0, 0, 0, 0, 1, 1, 1, 1]}}]}}"#
        );
        std::fs::write(&path, text).unwrap();
        Reader::default().one(&path).unwrap().level().clone()
    };
    assert_eq!(level(r#"{"height": 2, "data": []},"#), level(""));
}

#[test]
fn a_stray_height_does_not_make_a_jump_endless() {
    let clean = include_str!("seeds/take.csv");
    let text = clean.replace(",46,40,0", ",46,4294967296,0");
    assert_ne!(text, clean);
    let why = fit(&Take::parse("take.csv", &text).unwrap(), None, None).unwrap_err();
    assert!(why.contains("no physics that Seta can play"), "{why}");
}

#[test]
fn a_page_of_many_links_is_not_copied_for_each() {
    let findings = check("SugarCube", &"[[End]]".repeat(30_000)).unwrap();
    assert_eq!(findings.paths, Count::Exact(30_000));
}

#[test]
fn many_inputs_of_one_variable_offer_each_value_once() {
    let inputs = r#"(dropdown: bind $name, "A", "B")"#.repeat(5000);
    let hall = inputs + r#"(link: "Go")[(if: $name is "A")[(go-to: "End")]]"#;
    let findings = check("Harlowe", &hall).unwrap();
    assert!(!findings.is_uncertain, "{:?}", findings.unfollowed);
}

#[test]
fn a_page_whose_links_make_too_many_states_is_refused() {
    let hall = r#"(link: "Wait")[[[End]]]"#.repeat(1000);
    let why = check("Harlowe", &hall).map(drop).unwrap_err().to_string();
    assert!(
        why.contains("story.twee: the story has too many states"),
        "{why}"
    );
}

#[test]
fn a_page_that_forks_on_many_unknowns_keeps_every_link() {
    let hall = "[[End]](if: (weather:) is 1)[ [[End]] ]".repeat(1000);
    let findings = check("Harlowe", &hall).unwrap();
    assert_eq!(
        (findings.paths, findings.is_uncertain),
        (Count::Exact(2000), true)
    );
}

#[test]
fn a_list_that_grows_in_a_loop_is_given_up_on() {
    let hall = "<<set $bag to $bag || []>><<run $bag.push(random(1, 2))>>\
        <<if $bag.includes(3)>>[[End]]<</if>>[[Hall]]";
    let findings = check("SugarCube", hall).unwrap();
    assert!(findings.is_uncertain);
}

#[test]
fn links_that_each_set_a_variable_of_their_own_keep_their_ranges() {
    let links = (0..4000).map(|number| format!("[[End][$n{number} = {number}]]"));
    let findings = check("SugarCube", &links.collect::<String>()).unwrap();
    assert!(findings.ranges_are_whole);
    assert_eq!(findings.variables.len(), 4000);
    assert_eq!(findings.variables[3999].range.low, 3999.0);
}
