//! Traces, dungeons, plays, examples and videos.

use super::{run, write};
use seta_core::Stream;
use std::fmt::Write;

pub const FEATURES_A_ROW: usize = 40;
/// Of a play: about a minute.
const TICKS: u64 = 2000;

pub fn trace(rows: usize, luck: Stream) {
    let mut text = "time,x,y,fear,joy,attention\n".to_owned();
    for row in 0..rows {
        let [y, fear, joy] = ["y", "fear", "joy"].map(|of| luck.purpose(of).number(row as u64));
        let (x, attention) = (row / 1000 % 100, u8::from(row % 7 == 0));
        let [y, fear, joy] = [y.below(50), fear.below(11), joy.below(11)];
        writeln!(text, "{row},{x},{y},{fear},{joy},{attention}").unwrap();
    }
    // It ends without fear, so that the goal holds.
    write("trace.csv", format!("{text}{rows},0,0,0,0,0\n"));
}

/// Each room has a doorway to each beside it. Nine have a button, and the door of the one before.
pub fn castle(rooms: usize, _: Stream) {
    const SIDE: usize = 13;
    let rows = (1..=rooms.isqrt()).rfind(|&rows| rooms.is_multiple_of(rows));
    let (rows, columns) = rows.map(|rows| (rows, rooms / rows)).unwrap();
    let mut map = vec![vec!['x'; columns * SIDE + 1]; rows * SIDE + 1];
    for room in 0..rooms {
        let [x, y] = [room % columns, room / columns].map(|number| number * SIDE);
        let lock = (room % (rooms / 9) == 0).then_some((room / (rooms / 9)) as u8);
        (1..SIDE).for_each(|down| map[y + down][x + 1..x + SIDE].fill('.'));
        for along in 5..8 {
            if x > 0 {
                map[y + along][x] = lock.map_or('.', |lock| char::from(b'A' + (lock + 8) % 9));
            }
            if y > 0 {
                map[y][x + along] = '.';
            }
        }
        map[y + 2][x + 10] = lock.map_or('m', |lock| char::from(b'1' + lock));
    }
    map[2][2] = 'p';
    map[rows * SIDE - 2][columns * SIDE - 2] = '0';
    let lines: Vec<_> = map.into_iter().map(String::from_iter).collect();
    write("castle.txt", lines.join("\n"));
}

/// Which of so many actions a play has at a tick. Plays are of six kinds, with a third their own.
fn action(luck: Stream, play: usize, tick: u64, actions: usize) -> usize {
    let own = luck.number(play as u64).number(tick / 20);
    let usual = luck
        .purpose("kind")
        .number(play as u64 % 6)
        .number(tick / 20);
    let is_own = own.purpose("own").below(3) == 0;
    (if is_own { own } else { usual }).below(actions)
}

pub fn strings(plays: usize, luck: Stream) {
    let letter = |play, tick| char::from(b'a' + action(luck, play, tick, 9) as u8);
    let line = |play| String::from_iter((0..TICKS).map(|tick| letter(play, tick)));
    write(
        "strings.txt",
        Vec::from_iter((0..plays).map(line)).join("\n"),
    );
}

pub fn plays(count: usize, luck: Stream) {
    castle(9, luck);
    for play in 0..count {
        let (mut log, mut held) = (String::new(), None);
        for tick in 0..TICKS {
            let key = ['w', 'a', 's', 'd'][action(luck, play, tick, 4)];
            match held.replace(key) {
                None => writeln!(log, "[{tick}, '{key}d']"),
                Some(last) if last == key => writeln!(log, "[{tick}]"),
                Some(last) => writeln!(log, "[{tick}, '{last}u', '{key}d']"),
            }
            .unwrap();
        }
        write(format!("plays/{play}.txt"), log);
    }
}

/// A minute each, with 20 signals. Arousal follows the first.
pub fn annotated(traces: usize, luck: Stream) {
    for trace in 0..traces as u64 {
        let mut text = "time,arousal".to_owned();
        (0..20).for_each(|signal| write!(text, ",signal{signal}").unwrap());
        for row in 0..480 {
            let signal = |signal| luck.number(trace).number(row / 4).number(signal).share();
            write!(text, "\n{},{:.2}", row as f64 / 8.0, signal(0) + signal(20)).unwrap();
            (0..20).for_each(|number| write!(text, ",{:.3}", signal(number)).unwrap());
        }
        write(format!("traces/{trace}.csv"), text);
    }
}

/// Rows of floats: an answer, and the features of which three tell something of it.
pub fn examples(rows: usize, luck: Stream) {
    let row = |row: u64| {
        let column = |column| luck.number(row).number(column as u64).share() as f32;
        let mut numbers: Vec<_> = (0..=FEATURES_A_ROW).map(column).collect();
        numbers[0] = f32::from(numbers[0] + numbers[1] > numbers[2] + 2.0 * numbers[3] - 0.5);
        numbers
    };
    let bytes = (0..rows as u64).flat_map(row).flat_map(f32::to_le_bytes);
    write("examples.f32", Vec::from_iter(bytes));
}

/// 640 × 360 at 30 frames a second. It needs `ffmpeg`.
pub fn video(seconds: usize, _: Stream) {
    let source = format!("-f lavfi -i testsrc2=size=640x360:rate=30:duration={seconds}");
    let options = "-c:v libx264 -preset superfast -pix_fmt yuv420p video.mp4";
    run("ffmpeg", &format!("-nostdin {source} {options}"));
}
