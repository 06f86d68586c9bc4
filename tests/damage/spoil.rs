//! Damaging an HDF5 file at random.

use crate::mutate::{Dice, mutate};
use hdf5_pure::{
    AttrValue, DType, Dataset, DatasetBuilder, File, FileBuilder, Group, GroupBuilder,
};

const EXTREMES: [f64; 14] = [
    0.0,
    -1.0,
    1.0,
    255.0,
    65536.0,
    4294967295.0,
    1e18,
    1e-300,
    1e38,
    1e308,
    -1e308,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
];

pub fn spoil(original: &[u8], dice: &mut Dice) -> Vec<u8> {
    // Much of a file is padding.
    let used: Vec<_> = (0..original.len() - 8)
        .filter(|&at| original[at] != 0)
        .collect();
    let mut bytes = original.to_vec();
    match dice.pick(&[0, 1, 1, 2, 2, 3, 3, 3, 3, 3]) {
        0 => bytes.truncate(dice.pick(&used)),
        1 => (0..4).for_each(|_| bytes[dice.pick(&used)] ^= dice.pick(&[1, 16, 64, 128, 255])),
        2 => {
            let count = dice.pick(&EXTREMES) as u64;
            bytes[dice.pick(&used)..][..8].copy_from_slice(&count.to_le_bytes());
        }
        _ => return rewritten(bytes, dice),
    }
    bytes
}

/// Sound HDF5 with other content, which no checksum refuses.
fn rewritten(bytes: Vec<u8>, dice: &mut Dice) -> Vec<u8> {
    let (file, mut copy) = (File::from_bytes(bytes).unwrap(), FileBuilder::new());
    for (name, value) in attributes(&file.root(), dice) {
        copy.set_attr(&name, value);
    }
    for name in file.root().groups().unwrap() {
        let group = copy.create_group(&name);
        copy.add_group(filled(group, &file.group(&name).unwrap(), dice).finish());
    }
    copy.finish().unwrap()
}

fn filled(mut copy: GroupBuilder, group: &Group, dice: &mut Dice) -> GroupBuilder {
    for (name, value) in attributes(group, dice) {
        copy.set_attr(&name, value);
    }
    for name in group.datasets().unwrap() {
        column(
            copy.create_dataset(&name),
            &group.dataset(&name).unwrap(),
            dice,
        );
    }
    for name in group.groups().unwrap() {
        let inner = filled(copy.create_group(&name), &group.group(&name).unwrap(), dice);
        copy.add_group(inner.finish());
    }
    copy
}

fn attributes(group: &Group, dice: &mut Dice) -> Vec<(String, AttrValue)> {
    let mut all = Vec::from_iter(group.attrs().unwrap());
    all.sort_by(|a, b| a.0.cmp(&b.0));
    for (_, value) in &mut all {
        if let Some(text) = value.as_str().filter(|_| one_in(200, dice)) {
            *value = AttrValue::VarLenString(changed(text, dice));
        }
    }
    all
}

fn column(copy: &mut DatasetBuilder, dataset: &Dataset, dice: &mut Dice) {
    if let Ok(mut texts) = dataset.read_string() {
        if let Some(text) = texts.first_mut().filter(|_| one_in(50, dice)) {
            *text = changed(text, dice);
        }
        copy.with_vlen_strings(&Vec::from_iter(texts.iter().map(String::as_str)));
        return;
    }
    let (mut values, kind) = (dataset.read_f64().unwrap(), dataset.dtype().unwrap());
    // A spoilt whole number is mostly refused, and would hide the rest.
    if one_in(
        if matches!(kind, DType::F32 | DType::F64) {
            8
        } else {
            80
        },
        dice,
    ) {
        let (extreme, step) = (dice.pick(&EXTREMES), dice.pick(&[1, 2, 1000]));
        values
            .iter_mut()
            .rev()
            .step_by(step)
            .for_each(|value| *value = extreme);
    }
    macro_rules! write_as {
        ($($kind:ident: $type:ty),*) => {
            match kind {
                $(DType::$kind => copy.with_data(&Vec::from_iter(values.iter().map(|&value| value as $type))),)*
                _ => copy.with_data(&values),
            }
        };
    }
    write_as!(F32: f32, U8: u8, U32: u32, U64: u64, I32: i32, I64: i64);
}

fn one_in(count: usize, dice: &mut Dice) -> bool {
    dice.pick(&Vec::from_iter(0..count)) == 0
}

fn changed(text: &str, dice: &mut Dice) -> String {
    String::from_utf8_lossy(&mutate(text.as_bytes(), text.as_bytes(), dice)).into_owned()
}
