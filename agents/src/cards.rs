//! A machine's graphics cards, and which of them this process was given.
//!
//! Schedulers hand out cards by variables that only the makers' own compute libraries follow. Vulkan
//! shows every card, in an order of its own, so each is matched by its UUID or PCI address.

use serde::Serialize;
use std::cell::LazyCell;
use std::process::Command;

const NVIDIA: u32 = 0x10de;
/// By PCI vendor: the variable that lists a process's cards.
const VARIABLES: [(u32, &str); 3] = [
    (NVIDIA, "CUDA_VISIBLE_DEVICES"),
    (0x1002, "ROCR_VISIBLE_DEVICES"),
    (0x8086, "ZE_AFFINITY_MASK"),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Card {
    pub name: String,
    pub kind: CardKind,
    pub driver: String,
    #[serde(skip)]
    pub vendor: u32,
    /// Such as `0000:1b:00.0`, and in hexadecimal. Either is empty if the driver does not tell.
    pub pci: String,
    pub uuid: String,
    /// Why it is not used.
    pub refusal: Option<String>,
}

/// The most capable first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CardKind {
    #[default]
    Discrete,
    Integrated,
    Virtual,
    Software,
}

impl Card {
    /// The variable, and its value, that gives a child process this card alone.
    pub fn handover(&self) -> Option<(&'static str, String)> {
        let is_named = self.vendor == NVIDIA && !self.uuid.is_empty();
        is_named.then(|| (VARIABLES[0].1, format!("GPU-{}", self.uuid)))
    }
}

/// Refuses the cards that are not this process's to use.
pub fn allot(cards: &mut [Card]) {
    let variable = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
    allot_by(cards, variable, nvidia_numbers);
}

/// `numbers` gives the lines of `nvidia-smi`.
fn allot_by(
    cards: &mut [Card],
    variable: impl Fn(&str) -> Option<String>,
    numbers: impl FnOnce() -> Option<String>,
) {
    let is_set = |name: &str| variable(name).is_some();
    let is_managed = is_set("SLURM_JOB_ID") || VARIABLES.iter().any(|(_, name)| is_set(name));
    let (all, numbers) = (cards.to_vec(), LazyCell::new(numbers));
    for card in cards {
        let own = VARIABLES.iter().find(|(vendor, _)| *vendor == card.vendor);
        let list = own.and_then(|&(_, name)| Some((name, variable(name)?)));
        card.refusal = match list {
            _ if card.kind == CardKind::Software => {
                let is_chosen = is_set("VK_DRIVER_FILES") || is_set("VK_ICD_FILENAMES");
                let why = "a software device is used only if VK_DRIVER_FILES names it";
                (!is_chosen).then(|| why.to_owned())
            }
            None => is_managed.then(|| "it was not given to this job".to_owned()),
            Some((name, list)) => {
                let number = LazyCell::new(|| match card.vendor {
                    NVIDIA => nvidia_number(card, numbers.as_deref()?),
                    _ => number_by_address(card, &all),
                });
                // As for CUDA, the list ends at an entry that means nothing, such as -1.
                let is_listed = |entry: &str| match entry.strip_prefix("GPU-") {
                    Some(start) if !start.is_empty() => Some(card.uuid.starts_with(start)),
                    _ => entry.parse().ok().map(|entry| *number == Some(entry)),
                };
                let mut listed = list.split(',').map(str::trim).map_while(is_listed);
                (!listed.any(|is_listed| is_listed)).then(|| match *number {
                    Some(_) => format!("{name} is {list:?}"),
                    None => format!(
                        "{name} is {list:?}, and its number is unknown; list it by UUID or, for \
                         NVIDIA, put nvidia-smi on the PATH"
                    ),
                })
            }
        };
    }
}

fn nvidia_numbers() -> Option<String> {
    let query = ["--query-gpu=index,uuid,pci.bus_id", "--format=csv,noheader"];
    let output = Command::new("nvidia-smi").args(query).output().ok()?;
    String::from_utf8(output.stdout).ok()
}

fn nvidia_number(card: &Card, lines: &str) -> Option<usize> {
    lines.to_lowercase().lines().find_map(|line| {
        let fields: Vec<_> = line.split(',').map(str::trim).collect();
        let &[number, uuid, pci] = &fields[..] else {
            return None;
        };
        // It writes the domain of an address with eight digits.
        let is_it = match card.uuid.is_empty() {
            true => !card.pci.is_empty() && pci.ends_with(&card.pci),
            false => uuid.ends_with(&card.uuid),
        };
        number.parse().ok().filter(|_| is_it)
    })
}

/// Slurm numbers a maker's cards by their addresses.
fn number_by_address(card: &Card, all: &[Card]) -> Option<usize> {
    let others = || all.iter().filter(|other| other.vendor == card.vendor);
    let is_known = others().count() == 1 || others().all(|other| !other.pci.is_empty());
    is_known.then(|| others().filter(|other| other.pci < card.pci).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NUMBERS: &str = "0, GPU-bbb, 00000000:1B:00.0\n1, GPU-ccc, 00000000:2B:00.0\n\
                           2, GPU-aaa, 00000000:3B:00.0\n";

    /// The first letter of each card that is used, under these variables.
    fn used(variables: &str, numbers: Option<&str>) -> String {
        let card = |name: &str, vendor, pci: &str, uuid: &str| Card {
            name: name.into(),
            vendor,
            pci: pci.into(),
            uuid: uuid.into(),
            ..Card::default()
        };
        let mut cards = [
            card("a", NVIDIA, "0000:3b:00.0", "aaa"),
            card("b", NVIDIA, "", "bbb"),
            card("c", NVIDIA, "0000:2b:00.0", ""),
            card("x", 0x1002, "0000:c1:00.0", ""),
            card("y", 0x1002, "0000:a1:00.0", ""),
            Card {
                kind: CardKind::Software,
                ..card("s", 0x10005, "", "")
            },
        ];
        let variable = |name: &str| {
            let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
            Some(pairs.find(|pair| pair.0 == name)?.1.to_owned())
        };
        allot_by(&mut cards, variable, || numbers.map(str::to_owned));
        let used = cards.into_iter().filter(|card| card.refusal.is_none());
        used.map(|card| card.name).collect()
    }

    #[test]
    fn a_process_gets_just_the_cards_that_it_was_given() {
        for (variables, expected) in [
            ("", "abcxy"),
            ("VK_DRIVER_FILES=lvp.json", "abcxys"),
            ("CUDA_VISIBLE_DEVICES=0", "b"),
            ("CUDA_VISIBLE_DEVICES=2,1", "ac"),
            ("CUDA_VISIBLE_DEVICES=GPU-aa", "a"),
            ("CUDA_VISIBLE_DEVICES=1,-1,0", "c"),
            ("CUDA_VISIBLE_DEVICES=", ""),
            ("CUDA_VISIBLE_DEVICES=NoDevFiles", ""),
            ("CUDA_VISIBLE_DEVICES=MIG-aaa", ""),
            ("ROCR_VISIBLE_DEVICES=0", "y"),
            ("SLURM_JOB_ID=7", ""),
        ] {
            assert_eq!(used(variables, Some(NUMBERS)), expected, "{variables}");
        }
    }

    #[test]
    fn a_number_is_never_guessed() {
        assert_eq!(used("CUDA_VISIBLE_DEVICES=0", None), "");
        assert_eq!(used("CUDA_VISIBLE_DEVICES=GPU-bbb", None), "b");
    }
}
