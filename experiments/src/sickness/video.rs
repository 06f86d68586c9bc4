//! A video, decoded by ffmpeg, and the log of inputs that goes with it.

use seta_core::Trace;
use seta_envs::{InputError, traces};
use seta_indicators::sickness::flow::{HEIGHT, WIDTH};
use seta_indicators::sickness::{FRAME_BYTES, Minute, Minutes, RATE, Watcher, input_features};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

/// These hold their own frames. A playlist could make ffmpeg open other files.
const CONTAINERS: &str = "mov,matroska,avi,flv,mpeg,mpegts,ogg,asf,gif,yuv4mpegpipe";
/// In frames: a shorter rest after the last whole minute is left out.
const LEAST_REST: usize = 5 * RATE;
const MOST_MINUTES: usize = 24 * 60;

pub struct Watched {
    pub minutes: Minutes,
    pub seconds: f64,
    pub notes: Vec<String>,
}

/// The features of each minute. The log's time 0 is the video's start.
pub fn watch(video: &Path, inputs: Option<&Path>, person: &str) -> Result<Watched, InputError> {
    let log = inputs.map(read_log).transpose()?.unwrap_or_default();
    let time: Vec<_> = log.time.iter().copied().map(f64::from).collect();
    let (mut watcher, mut minutes, mut seconds) = (Watcher::default(), Minutes::default(), 0.0);
    let each = |frames: &[u8]| {
        let count = frames.len() / FRAME_BYTES;
        let number = minutes.rows.len();
        if count < if number == 0 { 2 } else { LEAST_REST } {
            return;
        }
        let span = seconds..seconds + count as f64 / RATE as f64;
        seconds = span.end;
        let mut all = watcher.watch(frames);
        all.extend(input_features(&time, &log.signals, span));
        let features;
        (minutes.names, features) = all.into_iter().unzip();
        minutes.rows.push(Minute {
            person: person.to_owned(),
            number: Some(number as u32),
            features,
            rating: None,
        });
    };
    let fault = |message: String| InputError::new(&video.display().to_string(), message);
    let complaint = decode(video, each).map_err(|why| fault(why.to_string()))?;
    if minutes.rows.is_empty() {
        return Err(fault("it is too short to show any motion".to_owned()));
    }
    let damage = |why| format!("{} may be damaged; ffmpeg says: {why}", video.display());
    let mut notes = Vec::from_iter(complaint.map(damage));
    if let Some(end) = time.last().filter(|&end| (end - seconds).abs() > 60.0) {
        notes.push(format!(
            "the inputs end at {end:.0} s and the video at {seconds:.0} s; both must count seconds from the same start"
        ));
    }
    Ok(Watched {
        minutes,
        seconds,
        notes,
    })
}

fn read_log(path: &Path) -> Result<Trace, InputError> {
    let fault = |message: String| InputError::new(&path.display().to_string(), message);
    let [log] = <[_; 1]>::try_from(traces::read(&[path.to_owned()])?)
        .map_err(|all| fault(format!("it has {} plays; a video needs one", all.len())))?;
    let controls = &log.trace.signals;
    if controls.is_empty() {
        let message = "it needs a column of numbers for each button or stick";
        return Err(fault(message.to_owned()));
    }
    let is_wild = |values: &Vec<f32>| values.iter().any(|value| !value.is_finite());
    match controls.iter().find(|(_, values)| is_wild(values)) {
        Some((name, _)) => Err(fault(format!("`{name}` must be finite"))),
        None => Ok(log.trace),
    }
}

/// Hands over the frames a minute at a time. Gives ffmpeg's first complaint, if it went on.
fn decode(video: &Path, each: impl FnMut(&[u8])) -> io::Result<Option<String>> {
    if !video.is_file() {
        return Err(io::Error::other("there is no such file"));
    }
    // Without this start, a name such as `http:x` would be taken for an address.
    let mut input = OsString::from("file:");
    input.push(video);
    // Not a pipe, which would stall ffmpeg once it was full.
    let mut complaints: File = tempfile::tempfile()?;
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-nostdin", "-loglevel", "error"])
        .args(["-protocol_whitelist", "file"])
        .args(["-format_whitelist", CONTAINERS, "-i"])
        .arg(input)
        .args(["-map", "0:v:0", "-vf"])
        .arg(format!("fps={RATE},scale={WIDTH}:{HEIGHT}:flags=area"))
        .args(["-pix_fmt", "rgb24", "-f", "rawvideo", "pipe:1"])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(complaints.try_clone()?)
        .spawn()
        .map_err(|why| {
            io::Error::other(format!(
                "video needs the program ffmpeg on the PATH, which did not start: {why}"
            ))
        })?;
    // The pipe closes at the end of this, which ends ffmpeg if it is not done.
    let read = (ffmpeg.stdout.take()).map_or(Ok(()), |frames| by_minute(frames, each));
    let status = ffmpeg.wait()?;
    read?;
    complaints.rewind()?;
    let first = BufReader::new(complaints).lines().find_map(Result::ok);
    match status.success() {
        true => Ok(first),
        false => Err(io::Error::other(format!(
            "ffmpeg cannot read it as a video (MP4, MOV, MKV, WebM, AVI and the like): {}",
            first.unwrap_or(status.to_string())
        ))),
    }
}

fn by_minute(mut frames: impl Read, mut each: impl FnMut(&[u8])) -> io::Result<()> {
    let (mut minute, size) = (Vec::new(), (60 * RATE * FRAME_BYTES) as u64);
    for _ in 0..=MOST_MINUTES {
        minute.clear();
        if frames.by_ref().take(size).read_to_end(&mut minute)? == 0 {
            return Ok(());
        }
        each(&minute);
    }
    Err(io::Error::other("it is over the limit of 24 hours"))
}
