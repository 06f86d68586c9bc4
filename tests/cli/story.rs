//! `seta story`

use crate::desk::{Desk, names_in, shared};
use serde_json::{Value, json};
use std::fs;

const LIGHTHOUSE: &str = include_str!("../../examples/stories/lighthouse.twee");
const MARKET: &str = include_str!("../../examples/stories/market.twee");

fn verdict(document: &Value) -> Value {
    json!(["paths", "endings", "dead_ends", "unreachable", "uncertain"].map(|key| &document[key]))
}

fn published(name: &str) -> Option<Value> {
    let path = shared("stories")?.join(name);
    let desk = Desk::with(&[]);
    let output = desk.command("story --json").arg(path).output().unwrap();
    assert!(output.status.success(), "{name}");
    Some(serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn both_stories_of_the_case_have_the_published_counts() {
    let Some(sound) = published("iv4xr-thecase/TheCase.json") else {
        return;
    };
    let endings = json!({"Ending 1": 1, "Ending 2": 6, "Ending 3": 11});
    assert_eq!(verdict(&sound), json!([18, endings, [], [], false]));

    let faulty = published("iv4xr-thecase/TheCase_fail.json").unwrap();
    let endings = json!({"Ending 1": 0, "Ending 2": 3, "Ending 3": 8});
    let (dead, unreachable) = (["Choice5", "Mr. S handkerchief"], ["Ending 1", "Choice 6"]);
    assert_eq!(
        verdict(&faulty),
        json!([14, endings, dead, unreachable, false])
    );
    assert_eq!([0, 1].map(|at| &faulty["faults"][at]["paths"]), [2, 1]);
}

#[test]
fn other_authors_stories_can_be_won() {
    let stories = [
        ("harlowe-cellar-crawl", "Escape", true),
        ("sugarcube-journey", "Win", true),
        ("sugarcube-ha-fogo/storydata.html", "final", true),
        ("twison-tian/game.json", "Escape", false),
    ];
    for (name, ending, has_scripts) in stories {
        let Some(found) = published(name) else {
            return;
        };
        assert!(found["endings"][ending].as_u64().unwrap() > 0, "{name}");
        assert_eq!(found["uncertain"], has_scripts, "{name}");
        // A limit on states would be listed without a passage.
        let unfollowed = found["unfollowed"].as_array().unwrap();
        assert!(unfollowed.iter().all(|one| one["passage"] != ""), "{name}");
        let faults = found["faults"].as_array().unwrap();
        assert!(
            faults.iter().all(|fault| fault["uncertain"] == true),
            "{name}"
        );
    }
}

#[test]
fn the_examples_show_their_faults_and_bounds() {
    let desk = Desk::with(&[("a.twee", LIGHTHOUSE), ("b.twee", MARKET)]);
    let endings = json!({"Safe harbour": 0, "Near miss": 2, "Bonfire": 3});
    let found = desk.json("story a.twee", 0);
    assert_eq!(
        verdict(&found),
        json!([6, endings, ["Lamp"], ["Safe harbour"], false])
    );
    let choices = json!(["Run to the tower", "Climb to the window", "Go up"]);
    assert_eq!(found["faults"][0]["choices"], choices);
    assert_eq!(found["on_every_path"], json!(["Shore", "Door"]));

    let broken = desk.seta("story a.twee --bound oil=0..");
    assert_eq!(broken.code, 1);
    assert!(broken.out.contains("out of bounds: $oil"), "{}", broken.out);
    assert_eq!(
        desk.json("story b.twee --bound coins=0..4", 0)["faults"],
        json!([])
    );
    let mistyped = desk.seta("story a.twee --bound oill=0..");
    assert_eq!(mistyped.code, 2);
    assert!(
        mistyped.err.contains("did you mean `$oil`"),
        "{}",
        mistyped.err
    );
}

#[test]
fn scripts_are_not_run_and_text_stays_text() {
    let story = ":: StoryTitle\n<img src=x>\n:: Start\n\
        <<script>>require('fs').writeFileSync('made', '')<</script>>[[<img src=y>|<img src=z>]]\n\
        :: <img src=z>\n";
    let desk = Desk::with(&[("a.twee", story)]);
    let found = desk.json("story a.twee", 0);
    assert_eq!(found["unfollowed"][0]["macro"], "<<script>>");
    assert_eq!(names_in(&desk.path("")), ["a.twee", "results"]);
    let folder = desk.path(found["folder"].as_str().unwrap());
    for name in ["report.html", "story.svg"] {
        let text = fs::read_to_string(folder.join(name)).unwrap();
        assert!(
            text.contains("&lt;img src=z&gt;") && !text.contains("<img src="),
            "{name}"
        );
    }
}
