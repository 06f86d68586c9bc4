//! One row of a table.

/// Its fields lie end to end, since a table may have millions of rows.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// From 1.
    pub(super) line: usize,
    text: Box<str>,
    ends: Box<[u32]>,
}

impl Row {
    /// Spaces around a field are dropped.
    pub(crate) fn new<'a>(
        line: usize,
        fields: impl IntoIterator<Item = &'a str, IntoIter: Clone>,
    ) -> Self {
        let fields = fields.into_iter().map(str::trim);
        let mut text = String::with_capacity(fields.clone().map(str::len).sum());
        let add = |field| {
            text.push_str(field);
            text.len() as u32
        };
        Self {
            line,
            ends: fields.map(add).collect(),
            text: text.into(),
        }
    }

    /// Empty past the row's end.
    pub fn text(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else {
            return "";
        };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..end as usize]
    }

    /// Whether this field labels it as a spreadsheet's row of sums or means.
    pub fn is_summary(&self, column: usize) -> bool {
        let label = self.text(column).trim_end_matches(':').to_lowercase();
        [
            "total",
            "totals",
            "sum",
            "grand total",
            "all",
            "mean",
            "average",
        ]
        .contains(&label.as_str())
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|column| self.text(column))
    }

    /// The first column from this one on that is not empty.
    pub(crate) fn first_beyond(&self, columns: usize) -> Option<usize> {
        (columns..self.ends.len()).find(|&column| !self.text(column).is_empty())
    }
}
