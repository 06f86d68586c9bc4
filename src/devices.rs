//! `seta devices`

use crate::options::Common;
use crate::{Result, output};
use serde_json::json;
use seta_experiments::Device;
use seta_reports::Table;

pub fn run(common: &Common) -> Result<u8> {
    let (cards, threads) = (Device::cards(), rayon::current_num_threads());
    let advice = Device::why_no_gpu();
    let document = json!({ "cpu": { "threads": threads }, "gpus": cards, "advice": advice });
    let cpu = ["cpu", &format!("{threads} threads"), "", "", "", "yes"].map(str::to_owned);
    let gpus = cards.into_iter().map(|card| {
        let used = card
            .refusal
            .map_or("yes".to_owned(), |why| format!("no: {why}"));
        vec![
            "gpu".to_owned(),
            card.name,
            card.driver,
            card.pci,
            card.uuid,
            used,
        ]
    });
    let header = ["Device", "Name", "Driver", "PCI", "UUID", "Usable"];
    let table = Table::new(&header, [cpu.into()].into_iter().chain(gpus));
    output::answer(&document, &output::laid_out(table), common)?;
    advice.inspect(|advice| output::tell("note", advice));
    Ok(0)
}
