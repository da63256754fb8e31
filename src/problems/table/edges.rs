//! An edge list: a header, then a row for each step.

use indexmap::IndexSet;

use super::cells::{HEAD, Row, Sheet, is_total, loose_words, state_name};
use super::columns::Columns;
use super::numbers::Marks;
use super::spelling;
use crate::field::Rational;
use crate::problems::Refusal;
use crate::problems::chain::{Draft, Edge};

struct Reader<'a> {
    sheet: &'a Sheet<'a>,
    columns: &'a Columns,
    marks: Marks,
    in_percent: bool,
    draft: Draft,
    actions: IndexSet<Box<str>>,
}

/// With no column of values, each row weighs 1.
pub(super) fn read(sheet: &Sheet, columns: &Columns) -> Result<Draft, Refusal> {
    columns.check_distinct(sheet)?;
    let mut reader = Reader::new(sheet, columns);
    let mut footer = None;
    for row in steps(sheet, columns) {
        if reader.is_footer(&row) {
            footer.get_or_insert(row);
        } else if let Some(row) = footer {
            return Err(reader.incomplete(&row));
        } else {
            reader.add(&row)?;
        }
    }
    reader.finish()
}

/// The rows under the header, but for blank ones and repeats of the header.
fn steps<'a>(sheet: &'a Sheet, columns: &'a Columns) -> impl Iterator<Item = Row> + 'a {
    let (header, ends) = (&columns.header, [columns.from, columns.to]);
    sheet.rows().filter(move |row| {
        row.line > header.line
            && row.width() > 0
            && ends.iter().any(|&column| row.cell(column) != header.cell(column))
    })
}

impl<'a> Reader<'a> {
    fn new(sheet: &'a Sheet, columns: &'a Columns) -> Self {
        let (mut marks, mut draft) = (Marks::new(sheet), Draft::default());
        for row in steps(sheet, columns).take(20 * HEAD) {
            let numeric = columns.costs.iter().copied().chain(columns.value());
            numeric.for_each(|column| marks.observe(row.cell(column)));
        }
        draft.chain.rewards =
            columns.costs.iter().map(|&column| columns.header.cell(column).into()).collect();
        let note = |heading| format!("the column `{heading}` is not used");
        draft.chain.notes.extend(columns.unused().into_iter().map(note));
        let in_percent = columns.is_in_percent();
        Self { sheet, columns, marks, in_percent, draft, actions: IndexSet::new() }
    }

    /// Whether the row could be a total or a remark under the table.
    fn is_footer(&self, row: &Row) -> bool {
        let lacks_a_state =
            [self.columns.from, self.columns.to].iter().any(|&end| row.cell(end).is_empty());
        let first = row.cell(row.margin());
        lacks_a_state
            && (is_total(first)
                || (row.filled() == 1 && first.contains(' ') && !self.reads_as_step(first)))
            && !self.draft.chain.names.contains(first)
    }

    /// Whether a cell holds a whole step, typed with some other separator.
    fn reads_as_step(&self, cell: &str) -> bool {
        let Columns { from, to, header, .. } = self.columns;
        let words: Vec<&str> = loose_words(cell).collect();
        let is_state = |&end: &usize| {
            words
                .get(end - header.margin())
                .is_some_and(|&word| self.draft.chain.names.contains(word))
        };
        let has_value =
            self.columns.value().is_none() || words.iter().any(|word| Marks::is_number(word));
        has_value && [*from, *to].iter().any(is_state)
    }

    fn incomplete(&self, row: &Row) -> Refusal {
        let Columns { from, to, header, .. } = self.columns;
        let column = if row.cell(*from).is_empty() { *from } else { *to };
        let cause = format!("this row has no `{}` state", header.cell(column));
        self.sheet.refuse(
            row,
            column,
            cause,
            "fill it in, separating the cells as the header does, or remove the row",
        )
    }

    fn check_shape(&self, row: &Row) -> Result<(), Refusal> {
        let Columns { from, to, header, .. } = self.columns;
        if row.width() > header.cells.len() {
            let cause = "this row has more cells than the header".into();
            let remedy = "quote any name that holds the separator; with decimal commas, separate the cells with `;`";
            Err(self.sheet.refuse(row, header.cells.len(), cause, remedy))
        } else if [*from, *to].iter().any(|&end| state_name(row.cell(end)).is_empty()) {
            Err(self.incomplete(row))
        } else if let Some(value) = self.columns.value().filter(|&at| at >= row.cells.len()) {
            let cause = format!("this row ends before its `{}`", header.cell(value));
            Err(self.sheet.refuse(row, value, cause, "fill it in, and close any open quote"))
        } else {
            Ok(())
        }
    }

    fn state(&mut self, cell: &str) -> u32 {
        let (names, name) = (&mut self.draft.chain.names, state_name(cell));
        names.get_index_of(&*name).unwrap_or_else(|| names.insert_full(name.into()).0) as u32
    }

    fn weight(&mut self, row: &Row) -> Result<Rational, Refusal> {
        let Some(column) = self.columns.value() else { return Ok(Rational::ONE) };
        let (cell, weight) = (row.cell(column), self.marks.weight(self.sheet, row, column)?);
        if cell.is_empty() {
            let (line, heading) = (row.line, self.columns.header.cell(column));
            self.draft.chain.notes.push(format!("line {line} has no `{heading}`, so that is 0"));
        }
        Ok(if self.in_percent && !cell.contains('%') { weight / 100.into() } else { weight })
    }

    fn add(&mut self, row: &Row) -> Result<(), Refusal> {
        self.check_shape(row)?;
        let columns = self.columns;
        let [from, to] = [columns.from, columns.to].map(|column| self.state(row.cell(column)));
        let action = columns
            .action
            .map_or(0, |at| self.actions.insert_full(state_name(row.cell(at)).into()).0 as u32);
        let weight = self.weight(row)?;
        let cost = |&column: &usize| self.marks.number(self.sheet, row, column);
        let costs = columns.costs.iter().map(cost).collect::<Result<_, _>>()?;
        self.draft.edges.push(Edge { from, action, to, weight, costs, line: row.line });
        Ok(())
    }

    fn finish(mut self) -> Result<Draft, Refusal> {
        if self.draft.edges.is_empty() {
            let cause = "the table has no rows under its header".into();
            return Err(self.sheet.refuse(
                &self.columns.header,
                0,
                cause,
                "add a row for each step",
            ));
        }
        self.draft.actions = self.actions.into_iter().collect();
        let doubts = spelling::check(&self.draft);
        self.draft
            .chain
            .notes
            .extend(doubts.map_err(|slip| slip.in_file(self.sheet.source.name()))?);
        Ok(self.draft)
    }
}
