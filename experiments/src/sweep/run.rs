//! Running cells on all cores and devices.
//!
//! Workers take units of cells. They run most kinds themselves, and only ready a level: its cells go
//! on to the lanes, each of which plays many at once on one device. The calling thread stores what
//! is finished.

use super::file::Kind;
use super::kinds::{self, Done, Task, levels};
use super::shelf::Shelf;
use super::{Fault, Folder, Plan};
use crate::Device;
use crate::rank::{self, Entrant};
use crate::store::Head;
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use seta_core::{Record, Status, Value};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::{Duration, Instant};

/// While one lane of a GPU keeps its books, the other launches.
const LANES_A_GPU: usize = 2;
/// Cells in a GPU's lane. Each asks for a dozen blocks or more, and some thousands fill a large GPU.
const CELLS_A_LANE: usize = 512;
/// How long training has to save after a stop. Slurm kills after 30 s by default.
const GRACE: Duration = Duration::from_secs(25);
const TICK: Duration = Duration::from_millis(20);

/// How far a run is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ran {
    /// The cells to run, those that are on disk, and the failures among these.
    pub cells: usize,
    pub stored: usize,
    pub failed: usize,
    pub steps: u64,
    /// By the estimate of each cell's cost.
    pub share: f64,
}

struct Works {
    plan: Arc<Plan>,
    folder: Folder,
    units: Vec<Vec<usize>>,
    next: AtomicUsize,
    stopped: AtomicBool,
    /// Read while something is under way that a stop should wait for.
    saving: RwLock<()>,
    steps: AtomicU64,
    /// The estimated microseconds of the work that is done.
    worked: AtomicU64,
}

/// A cell with its records, or the fault of a device.
type Finished = Result<(Head, Vec<Record>), Fault>;

struct Playing {
    cell: usize,
    entrant: Entrant,
    settings: rank::Settings,
}

/// Runs and stores `cells`. Once `is_stopped`, it stores what is finished, lets training save, and
/// returns while other work may still go on. Only a fault of the disk or a device is an error.
pub fn run(
    plan: &Arc<Plan>,
    cells: &[usize],
    folder: &Folder,
    devices: &[Device],
    is_stopped: impl Fn() -> bool,
    mut progress: impl FnMut(Ran),
) -> Result<Ran, Fault> {
    let works = Arc::new(Works {
        units: plan.units(cells.iter().copied()),
        plan: plan.clone(),
        folder: folder.clone(),
        next: 0.into(),
        stopped: false.into(),
        saving: RwLock::default(),
        steps: 0.into(),
        worked: 0.into(),
    });
    let finished = works.start(devices)?;
    let all = works.units.iter().flatten();
    let work: f64 = all.clone().map(|&cell| works.cost(cell)).sum();
    let mut ran = Ran {
        cells: all.count(),
        ..Ran::default()
    };
    let (mut shelf, mut fault, mut deadline) = (Shelf::new(folder.cells()), None, None);
    loop {
        let mut is_over = false;
        match finished.recv_timeout(TICK) {
            Ok(Ok((head, records))) => shelf.add(head, records),
            Ok(Err(error)) => fault = fault.or(Some(error)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => is_over = true,
        }
        if fault.is_some() || is_stopped() {
            works.stopped.store(true, Relaxed);
            let is_late = Instant::now() > *deadline.get_or_insert(Instant::now() + GRACE);
            is_over |= is_late || (works.saving.try_write().is_ok() && finished.is_empty());
        }
        if is_over || shelf.is_due() {
            match shelf.write() {
                Ok([stored, failed]) => {
                    (ran.stored, ran.failed) = (ran.stored + stored, ran.failed + failed)
                }
                Err(error) => {
                    (fault, shelf) = (fault.or(Some(error.into())), Shelf::new(folder.cells()))
                }
            }
            (ran.steps, ran.share) = (
                works.steps.load(Relaxed),
                works.worked.load(Relaxed) as f64 / work.max(1.0),
            );
            progress(ran);
        }
        if is_over {
            return fault.map_or(Ok(ran), Err);
        }
    }
}

impl Works {
    fn start(self: &Arc<Self>, devices: &[Device]) -> std::io::Result<Receiver<Finished>> {
        let threads = rayon::current_num_threads();
        let (lanes, room) = match devices {
            [Device::Cpu] => (threads, 1),
            gpus => (LANES_A_GPU * gpus.len(), CELLS_A_LANE),
        };
        let ((to_lanes, readied), (out, finished)) = (bounded(room.max(threads)), bounded(1024));
        let device = |number: usize| devices[number % devices.len()].clone();
        for number in 0..threads {
            let (works, device, to_lanes, out) =
                (self.clone(), device(number), to_lanes.clone(), out.clone());
            thread::Builder::new().spawn(move || works.work(&device, &to_lanes, &out))?;
        }
        for number in 0..lanes {
            let (works, device, readied, out) =
                (self.clone(), device(number), readied.clone(), out.clone());
            thread::Builder::new().spawn(move || works.play(&device, room, &readied, &out))?;
        }
        Ok(finished)
    }

    fn work(&self, device: &Device, to_lanes: &Sender<Playing>, out: &Sender<Finished>) {
        while let Some(unit) = self.units.get(self.next.fetch_add(1, Relaxed))
            && !self.stopped.load(Relaxed)
        {
            let (plan, first) = (&self.plan, unit[0]);
            let study = &plan.studies[plan.cells[first].study];
            if study.kind != Kind::Rank {
                self.run_alone(first, study.kind, device, out);
                continue;
            }
            let settings = |cell: usize| {
                let details = plan.studies[plan.cells[cell].study].details;
                levels::measuring(&plan.settings(cell)?, details, &plan.inputs)
            };
            let ready = || {
                levels::ready(
                    &plan.settings(first)?,
                    plan.identity(first)?,
                    &settings(first)?,
                    &plan.inputs,
                )
            };
            let readied = guarded(|| rayon::scope(|_| ready())).map_err(|why| why.to_string());
            self.steps
                .fetch_add(readied.as_ref().map_or(0, |one| one.steps), Relaxed);
            for &cell in unit {
                let playing = guarded(|| {
                    let settings = settings(cell)?;
                    let entrant = readied.as_ref().map_err(String::as_str)?.again(&settings);
                    Ok(Playing {
                        cell,
                        entrant,
                        settings,
                    })
                });
                match playing.map(|playing| to_lanes.send(playing).is_ok()) {
                    Ok(true) => {}
                    Ok(false) => return,
                    Err(why) => self.finish(cell, Err(why), device, 0, out),
                }
            }
        }
    }

    fn run_alone(&self, cell: usize, kind: Kind, device: &Device, out: &Sender<Finished>) {
        let _saving = (kind == Kind::Train).then(|| self.saving.read());
        let booked = AtomicU64::new(0);
        let progress = |share: f64| {
            let now = (share.min(1.0) * self.cost(cell)) as u64;
            self.worked
                .fetch_add(now.saturating_sub(booked.fetch_max(now, Relaxed)), Relaxed);
        };
        let done = guarded(|| {
            let task = Task {
                cell: &self.plan.settings(cell)?,
                identity: self.plan.identity(cell)?,
                inputs: &self.plan.inputs,
                device,
                folder: &std::path::absolute(self.folder.training(self.plan.key(cell)))?,
                is_stopped: &|| self.stopped.load(Relaxed),
                progress: &progress,
            };
            kinds::run(kind, &task)
        });
        if let Some(done) = done.transpose() {
            self.finish(cell, done, device, booked.into_inner(), out);
        }
    }

    /// New cells join at every round, so that the last rounds of old ones leave no device idle.
    fn play(
        &self,
        device: &Device,
        room: usize,
        readied: &Receiver<Playing>,
        out: &Sender<Finished>,
    ) {
        let mut playing = Vec::new();
        while !self.stopped.load(Relaxed) {
            if playing.is_empty() {
                let Ok(first) = readied.recv() else { return };
                playing.push(first);
            }
            playing.extend(readied.try_iter().take(room - playing.len()));
            let _saving = self.saving.read();
            let mut round = || {
                rank::round(playing.iter_mut().map(|one| &mut one.entrant), device)?;
                for Playing {
                    cell,
                    entrant,
                    settings,
                } in playing.extract_if(.., |one| one.entrant.is_done())
                {
                    let done = guarded(|| {
                        let (record, steps) = entrant.finish(&settings);
                        Ok(Done {
                            records: vec![record],
                            steps: steps.unwrap_or(0),
                            ..Done::default()
                        })
                    });
                    self.finish(cell, done, device, 0, out);
                }
                Ok(())
            };
            // On the CPU all work is done by the pool's threads, which are as many as were allowed.
            let is_cpu = matches!(device, Device::Cpu);
            match guarded(|| {
                if is_cpu {
                    rayon::scope(|_| round())
                } else {
                    round()
                }
            }) {
                Ok(()) => {}
                Err(why) if is_cpu => self.finish(playing.remove(0).cell, Err(why), device, 0, out),
                Err(why) => return drop(out.send(Err(why))),
            }
        }
    }

    /// In microseconds.
    fn cost(&self, cell: usize) -> f64 {
        self.plan
            .identity(cell)
            .map_or(0.0, |identity| 1e6 * identity.seconds[1])
    }

    fn finish(
        &self,
        cell: usize,
        done: Result<Done, Fault>,
        device: &Device,
        booked: u64,
        out: &Sender<Finished>,
    ) {
        let done = done.and_then(|done| match &done.records[..] {
            [only] if only.status == Status::Invalid => Err(only.notes.join(" ").into()),
            _ => Ok(done),
        });
        let failure = done.as_ref().err().map(|why| self.plan.inputs.told(why));
        let Done {
            mut records,
            steps,
            mut settings,
        } = done.unwrap_or_default();
        if !self.plan.studies[self.plan.cells[cell].study].details {
            settings.clear();
            for record in &mut records {
                record.picture = None;
                record
                    .readings
                    .retain(|reading| matches!(reading.value, Value::Scalar(_) | Value::Curve(_)));
            }
        }
        self.steps.fetch_add(steps, Relaxed);
        self.worked
            .fetch_add((self.cost(cell) as u64).saturating_sub(booked), Relaxed);
        let head = Head {
            key: self.plan.key(cell).to_owned(),
            failure: failure.map_or(String::new(), |why| {
                if why.is_empty() {
                    "no reason was given".into()
                } else {
                    why
                }
            }),
            device: device.name(),
            records: records.len() as u32,
            steps,
            settings,
        };
        // Nobody listens once the run has returned.
        out.send(Ok((head, records))).ok();
    }
}

/// A bug that one cell meets is that cell's failure.
fn guarded<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or_default();
        Err(format!("a fault in Seta: {text}").into())
    })
}
