//! Handing a sweep to Slurm: an array of shards, and a merge that waits for them.

use super::{Fault, Folder, Plan};
use crate::store::RunFolder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Without `tasks`, each gets about this many seconds of one core, and there are at most so many.
const TASK_SECONDS: f64 = 600.0;
const USUAL_TASKS: usize = 100;
/// Options that Seta sets itself, and those that ask for a GPU.
const OURS: [&str; 5] = ["--array", "-a", "--chdir", "-D", "--wrap"];
const FOR_GPUS: [&str; 7] = [
    "--gres",
    "--gpu",
    "-G",
    "--cpus-per-gpu",
    "--mem-per-gpu",
    "--ntasks-per-gpu",
    "--tres-",
];

/// How `--slurm` submits the sweep.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Slurm {
    /// Tasks in the array. Default: one for each ten minutes of a core, up to 100.
    tasks: Option<usize>,
    /// The most that run at once.
    at_once: Option<usize>,
    /// Options of `sbatch`, one to an entry, such as `--time=2:00:00`.
    options: Vec<String>,
    /// Those of the merge. Default: `options`, without those that ask for a GPU.
    merge_options: Option<Vec<String>>,
    /// Lines of bash that each job runs first, such as `module load vulkan`.
    setup: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Submitted {
    pub array: String,
    pub tasks: usize,
    pub merge: String,
    /// It has the scripts and the logs.
    pub folder: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct Job {
    pub id: String,
    pub state: String,
    pub reason: String,
}

impl Slurm {
    pub(super) fn check(&self) -> Result<(), String> {
        if [self.tasks, self.at_once].contains(&Some(0)) {
            return Err("in [slurm], `tasks` and `at_once` must be at least 1".into());
        }
        let mut all = self
            .options
            .iter()
            .chain(self.merge_options.iter().flatten());
        match all.find(|option| !option.starts_with('-') || begins(option, &OURS)) {
            Some(option) if option.starts_with('-') => Err(format!(
                "in [slurm], Seta sets {option:?} itself; `tasks` and `at_once` shape the array"
            )),
            Some(option) => Err(format!(
                "in [slurm], {option:?} is no option; write each as \"--name=value\""
            )),
            None => Ok(()),
        }
    }
}

fn begins(option: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| option.starts_with(start))
}

/// `program` starts Seta. `common` are the flags of both jobs, and `device` is for the tasks.
pub fn submit(
    plan: &Plan,
    wanted: &[usize],
    folder: &Folder,
    program: &[OsString],
    common: &[String],
    device: &str,
) -> Result<Submitted, Fault> {
    if !queued(folder)?.is_empty() {
        return Err("Slurm has jobs of this sweep already; see --status, or --cancel them".into());
    }
    let slurm = &plan.slurm;
    let usual = ((plan.seconds(wanted) / TASK_SECONDS).ceil() as usize).min(USUAL_TASKS);
    let tasks = slurm
        .tasks
        .unwrap_or(usual)
        .min(plan.cells.len())
        .min(array_limit()?)
        .max(1);

    // The jobs read a copy of the file, which later edits leave alone.
    let out = folder.path().canonicalize()?;
    let jobs = RunFolder::begin(&out.join("slurm"), "jobs")?.commit()?;
    let copy = jobs.join(format!(
        "{}.toml",
        plan.name.replace(['/', '\\', '\0'], "-")
    ));
    let write = |path: &Path, text: &str| {
        std::fs::write(path, text).map_err(|why| format!("cannot write {}: {why}", path.display()))
    };
    write(&copy, &plan.source)?;
    let mut words: Vec<&OsStr> = program.iter().map(OsString::as_os_str).collect();
    words.extend([
        "sweep".as_ref(),
        copy.as_os_str(),
        "--out".as_ref(),
        out.as_os_str(),
    ]);
    words.extend(["--base".as_ref(), plan.inputs.base.as_os_str()]);
    words.extend(common.iter().map(OsStr::new));
    let (here, command) = (
        quoted(&[std::env::current_dir()?.as_os_str()])?,
        quoted(&words)?,
    );
    let setup: String = slurm.setup.iter().map(|line| format!("{line}\n")).collect();
    let script =
        |last: &str| format!("#!/bin/bash\nset -e\ncd {here}\n{setup}exec {command} {last}\n");
    let shard = format!("--device {device} --no-merge --shard \"$SLURM_ARRAY_TASK_ID/{tasks}\"");
    write(&jobs.join("task.sh"), &script(&shard))?;
    write(&jobs.join("merge.sh"), &script("--merge"))?;

    // Slurm expands `%` in the whole path of a log, and after a backslash not even in its name.
    let logs = jobs.to_string_lossy().replace('%', "%%");
    if logs.contains('\\') {
        return Err(
            "Slurm cannot write logs in a folder with a backslash in its path; give another --out"
                .into(),
        );
    }
    let sbatch = |name: &str, log: &str, options: &[String], ours: String| {
        let mut command = Command::new("sbatch");
        command
            .current_dir(&jobs)
            .arg("--parsable")
            .arg(format!("--output={logs}/{log}"));
        command.arg(format!("--job-name=seta-{name}"));
        for option in options {
            match option
                .split_once(' ')
                .filter(|(flag, _)| !flag.contains('='))
            {
                Some((flag, value)) => command.args([flag, value.trim()]),
                None => command.arg(option),
            };
        }
        let answer = said(command.arg(ours).arg(format!("{name}.sh")))?;
        // A site's own plug-in may print before it, and a cluster's name may follow.
        let id = answer.lines().last().unwrap_or_default().split(';').next();
        Ok::<_, Fault>(id.unwrap_or_default().to_owned())
    };
    let limit = slurm
        .at_once
        .map(|most| format!("%{most}"))
        .unwrap_or_default();
    let array = sbatch(
        "task",
        "task-%a.log",
        &slurm.options,
        format!("--array=0-{}{limit}", tasks - 1),
    )?;
    let plain = || {
        slurm
            .options
            .iter()
            .filter(|option| !begins(option, &FOR_GPUS))
            .cloned()
            .collect()
    };
    let options = slurm.merge_options.clone().unwrap_or_else(plain);
    // After any end, so that a task that ran out of time still leaves a report of the rest.
    let merge = sbatch(
        "merge",
        "merge.log",
        &options,
        format!("--dependency=afterany:{array}"),
    );
    let merge = merge.map_err(|why| {
        Command::new("scancel").arg(&array).output().ok();
        format!("{why}\nThat was the merge, so the tasks are cancelled; see `merge_options`.")
    })?;
    Ok(Submitted {
        array,
        tasks,
        merge,
        folder: jobs,
    })
}

/// Whether the sweep was ever handed to Slurm.
pub fn was_used(folder: &Folder) -> bool {
    folder.path().join("slurm").is_dir()
}

/// The sweep's jobs that wait or run. They are known by their folder, since numbers are reused.
pub fn queued(folder: &Folder) -> Result<Vec<Job>, Fault> {
    if !was_used(folder) {
        return Ok(Vec::new());
    }
    let own = folder.path().canonicalize()?.join("slurm");
    let lines = said(Command::new("squeue").args(["--me", "--noheader", "--format=%i|%T|%r|%Z"]))?;
    let job = |line: &str| match line.splitn(4, '|').collect::<Vec<_>>()[..] {
        [id, state, reason, folder] if Path::new(folder).starts_with(&own) => Some(Job {
            id: id.to_owned(),
            state: state.to_lowercase(),
            reason: if reason == "None" { "" } else { reason }.to_owned(),
        }),
        _ => None,
    };
    Ok(lines.lines().filter_map(job).collect())
}

/// Gives the jobs that there were.
pub fn cancel(folder: &Folder) -> Result<Vec<Job>, Fault> {
    let jobs = queued(folder)?;
    let mut ids: Vec<u64> = jobs
        .iter()
        .filter_map(|job| job.id.split('_').next()?.parse().ok())
        .collect();
    // The merge first, lest it start.
    ids.sort_unstable_by(|a, b| b.cmp(a));
    ids.dedup();
    for id in ids {
        said(Command::new("scancel").arg(id.to_string()))?;
    }
    Ok(jobs)
}

/// The most tasks in an array.
fn array_limit() -> Result<usize, Fault> {
    let config = said(Command::new("scontrol").args(["show", "config"]))?;
    let limit = |name: &str| {
        let rest = config.split_once(name)?.1.trim_start_matches([' ', '=']);
        rest.split([',', '\n', ' ']).next()?.parse::<usize>().ok()
    };
    match ["MaxArraySize", "max_array_tasks"]
        .into_iter()
        .filter_map(limit)
        .min()
    {
        Some(0) => Err(
            "this cluster allows no job arrays; submit `seta sweep --shard I/N` yourself".into(),
        ),
        limit => Ok(limit.unwrap_or(usize::MAX)),
    }
}

fn said(command: &mut Command) -> Result<String, Fault> {
    let name = command.get_program().display().to_string();
    let output = command.output();
    let output = output
        .map_err(|why| format!("cannot run {name}: {why}; is this a node of a Slurm cluster?"))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(format!(
            "{name} failed: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        )
        .into()),
    }
}

fn quoted(words: &[&OsStr]) -> Result<String, Fault> {
    let words: Option<Vec<_>> = words.iter().map(|word| word.to_str()).collect();
    Ok(shlex::try_join(
        words.ok_or("a job script can name only paths in UTF-8")?,
    )?)
}
