//! Tables in HDF5. A table is a group of equally long columns. A list in each row is a subgroup
//! with all the lists' rows end to end: those of row `i` are `offsets[i]..offsets[i + 1]`.

use hdf5_pure::{AttrValue, Dataset, DeflateLevel, Group, GroupBuilder, H5Element, Layout};
use std::collections::{BTreeMap, HashMap};
use std::iter::zip;

/// What went wrong, before the file's name is added.
pub type Fault = Box<dyn std::error::Error>;

/// Rows in a compressed chunk; a chunk of floats fits h5py's default cache.
const CHUNK: usize = 1 << 16;
/// A shorter column gains nothing from compression.
const SHORTEST_COMPRESSED: usize = 128;
/// Deflate can shrink nothing by more.
const BEST_COMPRESSION: u64 = 1032;

/// Of variable length, since h5py gives a fixed-length attribute as bytes.
pub fn text(value: &str) -> AttrValue {
    AttrValue::VarLenString(value.to_owned())
}

/// A name that HDF5 takes as one link, whatever the text.
pub fn link_name(name: &str) -> String {
    match name {
        "" | "." | ".." => format!("%{name}"),
        _ => name
            .replace('%', "%25")
            .replace('/', "%2F")
            .replace('\0', "%00"),
    }
}

/// The variant that is stored as `text`.
pub fn named<T: Copy>(all: &[T], name: fn(T) -> &'static str, text: &str) -> Result<T, Fault> {
    let found = all.iter().copied().find(|&item| name(item) == text);
    found.ok_or_else(|| format!("unknown word {text:?}").into())
}

fn write_column<T: H5Element>(group: &mut GroupBuilder, name: &str, values: &[T]) {
    let dataset = group.create_dataset(name).with_data(values);
    if !values.is_empty() {
        // Only chunks can have a checksum.
        dataset
            .with_chunks(&[values.len().min(CHUNK) as u64])
            .with_fletcher32();
    }
    if values.len() >= SHORTEST_COMPRESSED {
        dataset.with_shuffle().with_deflate(DeflateLevel::One);
    }
}

/// Writes the columns of a table whose rows are `R`s.
pub struct Writer<'a, R> {
    group: &'a mut GroupBuilder,
    rows: Vec<&'a R>,
}

impl<'a, R> Writer<'a, R> {
    pub fn new(group: &'a mut GroupBuilder, rows: impl IntoIterator<Item = &'a R>) -> Self {
        let rows = rows.into_iter().collect();
        Self { group, rows }
    }

    pub fn numbers<T: H5Element>(&mut self, name: &str, field: impl Fn(&R) -> T) {
        let values: Vec<T> = self.rows.iter().map(|row| field(row)).collect();
        write_column(self.group, name, &values);
    }

    /// Two columns, which hold `absent` where a row has no pair.
    pub fn pairs<T: H5Element + Copy, U: Into<T> + Copy>(
        &mut self,
        names: [&str; 2],
        absent: T,
        field: impl Fn(&R) -> Option<[U; 2]>,
    ) {
        for (index, name) in names.into_iter().enumerate() {
            self.numbers(name, |row| {
                field(row).map_or(absent, |pair| pair[index].into())
            });
        }
    }

    pub fn texts(&mut self, name: &str, field: impl Fn(&R) -> &str) {
        let values: Vec<&str> = self.rows.iter().map(|row| field(row)).collect();
        self.group.create_dataset(name).with_vlen_strings(&values);
    }

    /// Writes the list that each row holds; `columns` writes the items of them all.
    pub fn lists<I>(
        &mut self,
        name: &str,
        list: impl Fn(&R) -> &[I],
        columns: impl FnOnce(&mut Writer<I>),
    ) {
        let mut group = self.offsets(name, |row| list(row).len());
        let items = self.rows.iter().flat_map(|row| list(row));
        columns(&mut Writer::new(&mut group, items));
        self.group.add_group(group.finish());
    }

    /// As [`Self::lists`], for lists that are already by column. `columns` fills the subgroup
    /// with [`Joiner::numbers`].
    pub fn joined(
        &mut self,
        name: &str,
        length: impl Fn(&R) -> usize,
        columns: impl FnOnce(&mut Joiner<R>),
    ) {
        let mut group = self.offsets(name, length);
        columns(&mut Joiner(Writer::new(&mut group, self.rows.clone())));
        self.group.add_group(group.finish());
    }

    /// Writes the named numbers that each row holds, as a list with `name` and `value`.
    pub fn dictionaries(&mut self, name: &str, dictionary: impl Fn(&R) -> &BTreeMap<String, f64>) {
        let mut group = self.offsets(name, |row| dictionary(row).len());
        let entries: Vec<_> = self.rows.iter().flat_map(|row| dictionary(row)).collect();
        let mut table = Writer::new(&mut group, &entries);
        table.texts("name", |entry| entry.0);
        table.numbers("value", |entry| *entry.1);
        self.group.add_group(group.finish());
    }

    fn offsets(&mut self, name: &str, length: impl Fn(&R) -> usize) -> GroupBuilder {
        let mut offsets = vec![0];
        let mut end = 0;
        for row in &self.rows {
            end += length(row) as u64;
            offsets.push(end);
        }
        let mut group = self.group.create_group(name);
        write_column(&mut group, "offsets", &offsets);
        group
    }
}

/// Writes columns that are made of one slice from each row.
pub struct Joiner<'a, R>(Writer<'a, R>);

impl<R> Joiner<'_, R> {
    pub fn numbers<T: H5Element>(&mut self, name: &str, part: impl Fn(&R) -> &[T]) {
        let parts: Vec<&[T]> = self.0.rows.iter().map(|row| part(row)).collect();
        write_column(self.0.group, name, &parts.concat());
    }
}

/// Reads the columns of a table. Each has exactly `rows` values, so indexing by row is safe.
pub struct Reader {
    group: Group,
    pub rows: usize,
}

impl Reader {
    /// The table is as long as its column `key`.
    pub fn open(group: Group, key: &str) -> Result<Self, Fault> {
        let shape = group.dataset(key)?.shape()?;
        let rows = shape.first().copied().unwrap_or(0) as usize;
        column(&group, key, rows)?;
        Ok(Self { group, rows })
    }

    pub fn numbers<T: H5Element>(&self, name: &str) -> Result<Vec<T>, Fault> {
        Ok(column(&self.group, name, self.rows)?.read()?)
    }

    /// `present` tells a value from the mark of an absent one.
    pub fn pairs<T: H5Element, U>(
        &self,
        [first, second]: [&str; 2],
        present: impl Fn(T) -> Option<U>,
    ) -> Result<Vec<Option<[U; 2]>>, Fault> {
        let pairs = zip(self.numbers(first)?, self.numbers(second)?);
        Ok(pairs
            .map(|(one, other)| Some([present(one)?, present(other)?]))
            .collect())
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>, Fault> {
        Ok(column(&self.group, name, self.rows)?.read_string()?)
    }

    /// One list for each row; `items` reads the items of them all.
    pub fn lists<I>(
        &self,
        name: &str,
        items: impl FnOnce(&Self) -> Result<Vec<I>, Fault>,
    ) -> Result<Vec<Vec<I>>, Fault> {
        let group = self.group.group(name)?;
        let offsets: Vec<u64> = column(&group, "offsets", self.rows.saturating_add(1))?.read()?;
        if offsets[0] != 0 || !offsets.is_sorted() {
            return Err(format!("the offsets of `{name}` do not fit its table").into());
        }
        let rows = offsets[self.rows] as usize;
        let mut items = items(&Self { group, rows })?.into_iter();
        let lengths = offsets.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        let lists = lengths.map(|length| items.by_ref().take(length).collect());
        Ok(lists.collect())
    }

    pub fn dictionaries(&self, name: &str) -> Result<Vec<BTreeMap<String, f64>>, Fault> {
        let lists = self.lists(name, |table| {
            Ok(zip(table.texts("name")?, table.numbers("value")?).collect())
        })?;
        Ok(lists.into_iter().map(BTreeMap::from_iter).collect())
    }
}

/// It has so many rows, and the file holds them. HDF5 lets a few bytes claim any length, and fills
/// in the rest.
fn column(group: &Group, name: &str, rows: usize) -> Result<Dataset, Fault> {
    let dataset = group.dataset(name)?;
    let held = match dataset.layout()? {
        Layout::Compact { size }
        | Layout::Contiguous {
            address: Some(_),
            size,
        } => size,
        Layout::Chunked { .. } => {
            let chunks = dataset.chunks()?;
            let sizes = chunks.iter().map(|chunk| chunk.storage_size);
            sizes
                .fold(0, u64::saturating_add)
                .saturating_mul(BEST_COMPRESSION)
        }
        _ => 0,
    };
    let needed = dataset.element_size()?.saturating_mul(rows as u64);
    if dataset.shape()? != [rows as u64] || needed > held {
        return Err(format!("`{name}` does not hold {rows} rows").into());
    }
    Ok(dataset)
}

pub struct Attributes(HashMap<String, AttrValue>);

impl Attributes {
    pub fn of(group: &Group) -> Result<Self, Fault> {
        Ok(Self(group.attrs()?))
    }

    pub fn text(&self, name: &str) -> Result<String, Fault> {
        self.get(name, |value| value.as_str().map(str::to_owned))
    }

    pub fn number(&self, name: &str) -> Result<u64, Fault> {
        self.get(name, AttrValue::as_u64)
    }

    fn get<T>(&self, name: &str, cast: impl Fn(&AttrValue) -> Option<T>) -> Result<T, Fault> {
        let value = self.0.get(name).and_then(cast);
        value.ok_or_else(|| format!("no usable attribute `{name}`").into())
    }
}
