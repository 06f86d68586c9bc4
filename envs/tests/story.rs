//! Stories of a few lines, beside what must be found in them.

use proptest::prelude::*;
use seta_core::Status;
use seta_envs::InputError;
use seta_envs::story::{self, Count, Findings, Flaw};
use std::collections::BTreeMap;
use tempfile::TempDir;

fn checked(name: &str, text: &str, bounds: &[&str]) -> Result<Findings, InputError> {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    let bounds: Vec<_> = bounds.iter().map(|bound| bound.parse().unwrap()).collect();
    story::check(&folder.path().join(name), &bounds)
}

/// `¶` starts a passage, and the next `|` ends its heading.
fn twee(short: &str) -> String {
    let passages = short.split('¶').map(|one| one.replacen('|', "\n", 1));
    passages.map(|one| format!(":: {one}\n")).collect()
}

fn found(short: &str) -> Findings {
    checked("a.twee", &twee(short), &[]).unwrap()
}

fn reached(found: &Findings) -> String {
    let endings = found.endings.iter().filter(|one| one.paths != Count::ZERO);
    let endings = endings.map(|one| format!("{}={}", one.passage, one.paths));
    endings.collect::<Vec<_>>().join(" ")
}

/// Each start leads, with certainty, to these paths to the endings A and B.
fn assert_reach(rest: &str, cases: &[(&str, &str)]) {
    for (start, expected) in cases {
        let found = found(&format!("Start|{start}¶A [ending]|¶B [ending]|¶{rest}"));
        assert_eq!(reached(&found), *expected, "{start}");
        assert!(!found.is_uncertain, "{start}: {:?}", found.unfollowed);
    }
}

#[test]
fn harlowe_is_followed() {
    assert_reach(
        "Part|(set: $x to 7)¶Aside|(link-goto: 'Back', (history:)'s last)",
        &[
            ("[[A]] [[x->A]] [[B<-x]] [[x|B]]", "A=2 B=2"),
            (
                "(set: $x to 2, $y to $x * 3)(if: $y is 6)[[[A]]](else:)[[[B]]]",
                "A=1",
            ),
            (
                "(put: 5 into $x)(if: $x < 3)[a](else-if: $x > 3 and < 6)[[[A]]](else:)[[[B]]]",
                "A=1",
            ),
            (
                "(set: $x -= 1)(if: $x is 1 or -1) [[A]] (unless: $x is not 0) [[B]]",
                "A=1",
            ),
            (
                "(set: $b to (a: 1))(set: $b to it + (a: 2))(if: 2 is in $b and $b's 1st is 1)[[A]]",
                "A=1",
            ),
            (
                "(set: $m to (dm: 'k', 1))(set: $m's k to it + 1)(if: k of $m is 2)[[A]]",
                "A=1",
            ),
            ("(display: 'Part')(if: $x is 7)[(go-to: 'A')] [[B]]", "A=1"),
            (
                "(text-colour: red)+(if: false)[[[A]]] (font: 'x')[[[B]]]",
                "B=1",
            ),
            (
                "(set: $x to (random: 1, 3))(if: $x > 1)[[A]] (if: $x is 1)[[B]]",
                "A=1 B=1",
            ),
            ("(link: 'more')[prose] (link: 'go')[(goto: 'A')]", "A=1"),
            (
                "(if: false)[a lever] a door (click: 'lever')[[[A]]] (click: 'door')[[[B]]]",
                "B=1",
            ),
            ("|h>[[[A]]] (replace: ?h)[[[B]]]", "B=1"),
            ("<!-- [[A]] --> `[[A]]` (it's prose) [[B]]", "B=1"),
            (
                "(if: (history:) contains 'Aside')[[A]] (else:)[[Aside]]",
                "A=1",
            ),
            ("(if: visits > 2)[[A]] (else:)[[Start]]", "A=1"),
            (
                "(dropdown: bind $to, 'A', 'B') (link: 'go')[(goto: $to)]",
                "A=1 B=1",
            ),
        ],
    );
}

#[test]
fn sugarcube_is_followed() {
    let rest = "Next|<<if $x gte 2>>[[A]]<<else>>[[B]]<</if>>¶Aside|<<return>>¶\
        Sum|<<set $x += $y>><<goto Next>>¶\
        W [widget]|<<widget 'gain'>><<set $x += _args[0]>><</widget>>¶StoryInit|<<set $x = 0>>";
    assert_reach(
        rest,
        &[
            ("[[a|Next][$x to 2]] [[b|Next][$x++]]", "A=1 B=1"),
            ("<<gain 2>><<goto Next>> [[B]]", "A=1"),
            (
                "<<link 'go' 'Next'>><<set $x = 3>><</link>> <<button [[B]]>><</button>>",
                "A=1 B=1",
            ),
            (
                "<<switch $x>><<case 1 2>>[[A]]<<case 0>>[[B]]<<default>>[[A]]<</switch>>",
                "B=1",
            ),
            (
                "<<set $p = {hp: 1}; $p.hp += 1>><<if $p.hp === 2 && ndef $q>>[[A]]<</if>>",
                "A=1",
            ),
            (
                "<<set $b = []>><<run $b.push('>>')>><<if $b.includes('>>')>>[[A]]<</if>>",
                "A=1",
            ),
            ("<<timed 5s>><<goto A>><</timed>> [[B]]", "A=1 B=1"),
            (
                "<<set $y = 1>><<checkbox '$c' 0 1>><<linkreplace 'ok'>><<set $x = $c>><<goto Sum>><</linkreplace>>",
                "A=1 B=1",
            ),
            ("<<checkbox '$x' 0 5>> [[Next]]", "A=1 B=1"),
            (
                "<<radiobutton '$x' 0>><<radiobutton '$x' 2>> [[Next]]",
                "A=1 B=1",
            ),
            (
                "<<if visited('Aside')>>[[A]]<<else>>[[Aside]]<</if>>",
                "A=1",
            ),
            (
                "/* [[A]] */ [[site|https://example.org]] <a data-passage=\"B\">b</a>",
                "B=1",
            ),
            (
                "<<nobr>><<audio 'x' play>><<goto `either('A', 'B')`>><</nobr>>",
                "A=1 B=1",
            ),
        ],
    );
}

#[test]
fn faults_come_with_their_fewest_choices() {
    let found = found(
        "Start|[[far->Far]] [[near->Stuck]] [[oops->Nowhere]] [[in->Ring]] [[End]] [[Help]]¶\
         Far|[[on->Stuck]]¶Stuck|(if: $never is 1)[[Shut]]¶Shut|[[End]]¶Help|(link-undo: 'Back')¶\
         Ring|[[Round]]¶Round|[[Ring]]¶End|",
    );
    let faults = found.faults.iter().map(|one| {
        let choices = one.choices.clone().unwrap().join(",");
        format!(
            "{} {} {} {choices}",
            one.kind.name(),
            one.passage,
            one.paths
        )
    });
    let expected = [
        "dead end Stuck 2 near",
        "broken link Start 1 oops",
        "endless loop Ring 1 in",
        "unreachable Shut 0 near",
    ];
    assert_eq!(faults.collect::<Vec<_>>(), expected);
    assert_eq!(found.paths, Count::Exact(5));
    assert!(found.faults.iter().all(|fault| !fault.uncertain));
}

#[test]
fn a_tagged_ending_stops_a_path_but_not_the_reader() {
    let found = found("Start|[[End]]¶End [ending]|[[Start]] [[Credits]]¶Credits|¶Lost|");
    assert_eq!(reached(&found), "End=1");
    assert_eq!(found.with(Flaw::Unreachable), ["Lost"]);
}

/// Each fork adds its own power of two to a score, and has a flag that only its join reads.
fn forks(count: u32) -> String {
    let forks = (0..count).map(|at| {
        let (next, gain) = (at + 1, 2_f64.powi(at as i32 % 50));
        format!(
            "P{at}|[[L{at}]] [[J{at}]]¶L{at}|(set: $score += {gain}, $f{at} to true)[[J{at}]]¶\
             J{at}|(if: $f{at} is true)[[a->P{next}]] (else:)[[b->P{next}]]¶"
        )
    });
    format!(
        "Start|(set: $score to 0)[[P0]]¶{}P{count}|",
        forks.collect::<String>()
    )
}

#[test]
fn paths_are_counted_over_states() {
    let sixty = found(&forks(60));
    assert_eq!(
        (sixty.paths, sixty.is_uncertain),
        (Count::Exact(1 << 60), false)
    );
    let score = &sixty.variables[0];
    assert_eq!(
        (score.range.low, score.range.high),
        (0.0, 2_f64.powi(50) + 1022.0)
    );
    assert!(!score.uncertain);
    assert_eq!(found(&forks(70)).paths, Count::About(2_f64.powi(70), 0));
    let vast = found(&forks(2000)).paths;
    let mut thrice = vast;
    (0..2).for_each(|_| thrice += vast);
    assert_eq!(vast.to_string(), "1.148e602");
    assert!((3.0 * vast.share_of(thrice) - 1.0).abs() < 1e-12);
}

#[test]
fn a_count_in_a_loop_is_followed_past_its_last_test() {
    let text = twee("Start|(set: $n += 1)[[again->Start]] (if: $n > 3)[[End]]¶End|");
    let found = checked("a.tw", &text, &["n=..99"]).unwrap();
    assert_eq!(
        (reached(&found).as_str(), found.is_uncertain),
        ("End=1", false)
    );
    assert_eq!(found.endings[0].choices.as_ref().unwrap().len(), 4);
    assert_eq!(found.faults[0].kind, Flaw::OutOfBounds);
    assert_eq!(found.faults[0].choices.as_ref().unwrap().len(), 99);
    assert_eq!(found.variables[0].range.high, f64::INFINITY);
}

#[test]
fn a_variable_without_end_is_named() {
    let found = found(
        "Start|[[up|Start][$n += 2]] [[down|Start][$n -= 1]] <<if $n is 5>>[[End]]<</if>>¶\
         StoryInit|<<set $n to 0>>¶End|",
    );
    assert!(found.is_uncertain && !found.endings[0].uncertain);
    assert!(found.unfollowed[0].name.starts_with("$n"));
}

#[test]
fn only_verdicts_that_depend_on_an_unknown_macro_are_uncertain() {
    let found =
        found("Start|(if: (current-time:) is 1)[[A]] [[B]] [[C]]¶A [ending]|¶B [ending]|¶C|¶D|");
    let doubts: Vec<_> = found.endings.iter().map(|one| one.uncertain).collect();
    assert_eq!(doubts, [true, false]);
    assert_eq!(found.faults.len(), 2);
    assert!(found.is_uncertain && found.faults.iter().all(|fault| !fault.uncertain));
    assert_eq!(found.unfollowed[0].name, "(current-time:)");

    let found = self::found("Start|<<set $x = 0>><<roll $x>><<if $x>>[[A]]<</if>>¶A|¶B|");
    assert_eq!(found.unfollowed[0].name, "<<roll>>");
    assert_eq!(
        (found.with(Flaw::DeadEnd), found.with(Flaw::Unreachable)),
        (vec!["Start"], vec!["B"])
    );
    assert!(found.faults.iter().all(|fault| fault.uncertain));
}

#[test]
fn the_three_kinds_of_file_agree() {
    let html = r#"<html><script>"<tw-storydata>"</script><tw-storydata startnode="2" hidden>
        <tw-passagedata pid="1" name="A &amp; B" tags="ending"></tw-passagedata>
        <tw-passagedata pid="2" name="Go">&lt;&lt;if 1 &gt; 0&gt;&gt;[[A &amp; B]]&lt;&lt;/if&gt;&gt;
        </tw-passagedata></tw-storydata>"#;
    let json = r#"{"startnode": 2, "passages": [{"pid": "1", "name": "A & B", "text": ""},
        {"pid": "2", "name": "Go", "text": "", "links": [{"link": "A & B"}]}]}"#;
    let twee = "\u{feff}:: Start {\"size\":\"1,1\"}\r\n[[A & B]]\r\n:: A \\& B [ending] {}\r\n";
    for (name, text) in [("a.html", html), ("a.json", json), ("a.tw", twee)] {
        let found = checked(name, text, &[]).unwrap();
        assert_eq!(
            (reached(&found).as_str(), found.faults.len()),
            ("A & B=1", 0),
            "{name}"
        );
    }
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let deep = format!(":: A\n:: Start\n{}", "(if: true)[".repeat(10_000));
    let cases = [
        ("a.twee", "just prose", "no passages"),
        (
            "a.twee",
            ":: A\n\n:: A\n",
            ":3:1: the passage `A` is there twice",
        ),
        ("a.twee", ":: A [tag\n", ":1:1: the tags"),
        (
            "a.twee",
            ":: A\n:: StoryData\n{\n\"start\": }\n",
            ":4:10: expected value",
        ),
        (
            "a.twee",
            ":: StoryData\n{\"start\": \"Begn\"}\n:: Begin\n",
            "did you mean `Begin`",
        ),
        ("a.twee", &deep, ":2:1: the passage `Start` nests"),
        (
            "a.json",
            "{\"passages\": [{}]}",
            ":1:16: missing field `name`",
        ),
        ("a.html", "<p>Hello</p>", "no <tw-storydata>"),
        (
            "a.html",
            "<tw-storydata><tw-passagedata name=A>",
            "ends before",
        ),
    ];
    for (name, text, expected) in cases {
        let error = checked(name, text, &[]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn runaway_passages_are_uncertain() {
    let sum = format!("(if: {}1)[[A]]", "1 + ".repeat(10_000));
    let doubling =
        "(set: $x to 'a')".to_owned() + &"(set: $x to $x + $x)".repeat(60) + "(if: $x)[[A]]";
    let includes = "(display: 'Start')(display: 'Start')[[A]]";
    for start in [
        &sum,
        &doubling,
        includes,
        "(if: $x [[A]]",
        "<<if $x>>[[A]]",
        "<<for _i to 0; _i < 3; _i++>><<if _i is 2>>[[A]]<</if>><</for>>",
    ] {
        assert!(
            found(&format!("Start|{start}¶A|")).is_uncertain,
            "{start:.40}"
        );
    }
}

#[test]
fn a_record_has_a_status_and_readings() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.twee");
    let record = |short: &str| {
        std::fs::write(&path, twee(short)).unwrap();
        story::record(&path).unwrap()
    };
    let solved =
        record("Start|[[The End!]] [[the end]] [[x->the end]] [[Gone]]¶The End!|¶the end|");
    let names = [
        "paths",
        "broken_links",
        "ending.the_end",
        "ending.the_end_2",
    ];
    let values = names.map(|name| solved.estimate(name).unwrap().least());
    assert_eq!(
        (solved.status, values),
        (Status::Solved, [4.0, 1.0, 0.25, 0.5])
    );
    assert_eq!(record("Start|[[Start]]¶End|").status, Status::Unsolvable);
    assert_eq!(
        record("Start|<<if setup.x>>[[End]]<</if>>¶End|").status,
        Status::Unknown
    );
    assert!(story::is_story(&path) && story::is_story(folder.path()));
    std::fs::write(folder.path().join("map.json"), "{\"layers\": []}").unwrap();
    assert!(!story::is_story(&folder.path().join("map.json")));
}

/// What a passage adds to x and to y, and its links: how far ahead, and the least x that opens it.
type Scene = (i32, i32, Vec<(usize, i32)>);

/// Follows every path, one by one. Gives where each stops, and notes each y.
fn walk(scenes: &[Scene], at: usize, x: i32, y: i32, ys: &mut Vec<i32>) -> Vec<usize> {
    let Some((dx, dy, links)) = scenes.get(at) else {
        return vec![scenes.len()];
    };
    let (x, y) = (x + dx, if x + dx > 1 { y + dy } else { y - 1 });
    ys.push(y);
    let open = links.iter().filter(|(_, least)| x >= *least);
    let stops: Vec<_> = open
        .flat_map(|(ahead, _)| walk(scenes, at + ahead, x, y, ys))
        .collect();
    if stops.is_empty() { vec![at] } else { stops }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn counts_and_ranges_are_those_of_walking_every_path(
        scenes in prop::collection::vec(
            (-2..3, -9..9, prop::collection::vec((1..3_usize, -4..2), 1..4)), 1..8),
    ) {
        let mut text = String::new();
        for (at, (dx, dy, links)) in scenes.iter().enumerate() {
            text += &format!("{at}|(set: $x += {dx})(if: $x > 1)[(set: $y += {dy})]");
            text += "(else:)[(set: $y -= 1)]";
            for (ahead, least) in links {
                text += &format!("(if: $x >= {least})[[{}]]", scenes.len().min(at + ahead));
            }
            text += "¶";
        }
        let found = found(&format!("{text}{}|", scenes.len()));
        let (mut ys, mut expected) = (Vec::new(), BTreeMap::new());
        for stop in walk(&scenes, 0, 0, 0, &mut ys) {
            *expected.entry(stop.to_string()).or_insert(Count::ZERO) += Count::Exact(1);
        }
        let endings = found.endings.iter().map(|one| (one.passage.clone(), one.paths));
        let faults = found.faults.iter().map(|one| (one.passage.clone(), one.paths));
        let stops = endings.chain(faults).filter(|(_, paths)| *paths != Count::ZERO);
        prop_assert_eq!(stops.collect::<BTreeMap<_, _>>(), expected);
        let y = found.variables.iter().find(|one| one.name == "$y").unwrap().range;
        ys.sort_unstable();
        prop_assert_eq!((y.low, y.high), (f64::from(ys[0]), f64::from(ys[ys.len() - 1])));
    }

    #[test]
    fn any_jumble_of_markup_gets_an_answer(
        pieces in prop::collection::vec(prop::sample::select(JUMBLE.split('~').collect::<Vec<_>>()), 0..40),
    ) {
        let found = found(&format!("Start|{}¶A|", pieces.concat()));
        prop_assert_eq!(&found.passages[0], "Start");
    }
}

const JUMBLE: &str = "[~]~[[A]]~[[~]]~(if:~(set:~(else:)~(link:~(click:~(a:~)~$x~ to ~'s~'~\"~é~1~+~,~\
    |~<~>~`~<<~>>~<<if ~<<set ~<</if>>~<<else>>~<<link ~<</link>>~<<switch ~<<cycle>>~=~.~[img[~ ~?";
