//! A study of environments, which Python adds them to one at a time.

use crate::faults::{bad_input, bad_play};
use crate::foreign::{Foreign, ForeignActor};
use crate::policy::Policy;
use crate::training::{amended, device, update};
use pyo3::prelude::*;
use seta_agents::Device;
use seta_core::Errors;
use seta_experiments::robustness::{Examined, Settings, Subject, study};
use seta_indicators::{Curves, Tolerances};
use std::path::PathBuf;

#[pyclass(module = "seta._native")]
pub struct Robustness {
    settings: Settings,
    device: Device,
    examined: Vec<Examined>,
}

#[pymethods]
impl Robustness {
    /// `errors` and `training` are JSON.
    #[new]
    fn new(
        seed: u64,
        by: &str,
        curves: &str,
        episodes: usize,
        errors: Option<&str>,
        training: &str,
        gpu: bool,
    ) -> PyResult<Self> {
        let usual = Settings::default();
        let curves = match curves {
            "off" => Curves::Off,
            "coarse" => Curves::Coarse,
            "fine" => Curves::Fine,
            other => {
                let message = format!("`curves` must be off, coarse or fine, not {other:?}");
                return Err(bad_input(message));
            }
        };
        let reference = errors.map(|errors| amended(&Errors::NONE, errors, "errors"));
        let metric = Tolerances {
            reference: reference.transpose()?.unwrap_or(usual.metric.reference),
            episodes,
            curves,
            focus: Settings::reading(by).map_err(bad_input)?,
            ..usual.metric
        };
        let settings = Settings {
            seed,
            metric,
            training: amended(&usual.training, training, "settings")?,
        };
        settings.check().map_err(bad_input)?;
        Ok(Self {
            settings,
            device: device(gpu)?,
            examined: Vec::new(),
        })
    }

    /// Measures `player` or, without one, a policy that it trains and gives back.
    fn examine(
        &mut self,
        py: Python<'_>,
        adapter: &Bound<'_, PyAny>,
        player: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<Policy>> {
        let envs = Foreign::new(adapter)?;
        let noisy: Vec<bool> = adapter
            .getattr("observations")?
            .getattr("noisy")?
            .extract()?;
        let subject = Subject::new(&envs.name.clone(), envs, &noisy, &self.settings);
        let mut subject = subject.map_err(bad_play)?;
        let mut trained = None;
        let examined = match player.map(|player| (player, player.cast::<Policy>())) {
            Some((_, Ok(policy))) => subject.examine(policy.get().0.clone()),
            Some((player, Err(_))) => subject.examine(ForeignActor(player.clone().unbind())),
            None => {
                let policy = subject.train(&self.device, |trainer| update(py, trainer, true));
                subject.examine(trained.insert(policy.map_err(bad_play)?).clone())
            }
        };
        let mut examined = examined.map_err(bad_play)?;
        let notes: Vec<String> = adapter.call_method0("notes")?.extract()?;
        examined.record.notes.extend(notes);
        self.examined.push(examined);
        Ok(trained.map(Policy))
    }

    /// Writes the stored result, and all that is drawn from it.
    fn write(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let study = study(&self.examined, &self.settings, &self.device);
        let write = || seta::write_study(&study, &folder).map_err(|why| why.to_string());
        py.detach(write).map_err(bad_input)
    }
}
