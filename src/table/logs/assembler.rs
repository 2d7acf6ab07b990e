//! Joins lines into records.

use std::ops::ControlFlow;

use super::formats::LineRelation;
use super::lines::Line;
use super::parser::RecordParser;
use super::record::{Record, Role};
use super::syntax::syslog::parse_last_repeat_count;

/// Maximum size of a record with its continuation lines. Further lines count as unparsed.
const MAX_RECORD_BYTES: usize = 1_000_000;

/// Calls `visit` with each selected record and the number of its first line.
pub(super) struct RecordAssembler<V> {
    parser: RecordParser,
    visit: V,
    /// The last record, in a format where later lines can refer to it.
    previous: Option<PreviousRecord>,
    previous_text: String,
    /// Whether lines before the first record belong to a record in an earlier partition.
    has_earlier_partition: bool,
    pub counts: LineCounts,
}

#[derive(Default)]
pub(super) struct LineCounts {
    pub unparsed_count: u64,
    pub first_unparsed_number: Option<u64>,
    pub repeated_count: u64,
}

#[derive(Clone, Copy)]
struct PreviousRecord {
    line_number: u64,
    is_selected: bool,
}

impl<V: FnMut(&Record, u64) -> ControlFlow<()>> RecordAssembler<V> {
    pub fn new(parser: RecordParser, has_earlier_partition: bool, visit: V) -> Self {
        let (previous, previous_text, counts) = Default::default();
        Self { parser, visit, previous, previous_text, has_earlier_partition, counts }
    }

    pub fn push_line(&mut self, line: Line) -> ControlFlow<()> {
        let relation = self.parser.format.line_relation;
        match relation {
            LineRelation::Header if self.parser.read_directive(line.text) => ControlFlow::Continue(()),
            LineRelation::Independent | LineRelation::Header => self.visit_line(line),
            LineRelation::Continuation | LineRelation::Repetition if self.starts_record(line.text) => {
                self.flush()?;
                self.previous = Some(PreviousRecord { line_number: line.number, is_selected: line.is_selected });
                line.text.clone_into(&mut self.previous_text);
                if self.has_continuations() { ControlFlow::Continue(()) } else { self.visit_line(line) }
            }
            _ if self.previous.is_none() && self.has_earlier_partition => ControlFlow::Continue(()),
            LineRelation::Continuation => {
                self.append_line(line);
                ControlFlow::Continue(())
            }
            LineRelation::Repetition => self.repeat_previous(line),
        }
    }

    /// Whether the lines that follow can belong to a record that was pushed.
    pub fn has_open_record(&self) -> bool {
        self.previous.is_some()
    }

    /// Whether `line` starts a record that does not depend on an earlier one.
    pub fn starts_record(&mut self, line: &str) -> bool {
        self.parser.parse(line).is_some_and(|record| get_last_repeat_count(&record).is_none())
    }

    /// Visits the record that was waiting for continuation lines.
    pub fn flush(&mut self) -> ControlFlow<()> {
        if self.has_continuations()
            && let Some(PreviousRecord { line_number, is_selected: true }) = self.previous.take()
            && let Some(record) = self.parser.parse(self.previous_text.trim_end_matches('\n'))
        {
            return (self.visit)(&record, line_number);
        }
        ControlFlow::Continue(())
    }

    fn has_continuations(&self) -> bool {
        self.parser.format.line_relation == LineRelation::Continuation
    }

    #[inline]
    fn visit_line(&mut self, line: Line) -> ControlFlow<()> {
        if !line.is_selected {
            return ControlFlow::Continue(());
        }
        let Some(record) = &self.parser.parse(line.text) else {
            self.counts.add_unparsed(line);
            return ControlFlow::Continue(());
        };
        self.counts.repeated_count += record.repeat_count.map_or(0, u64::from);
        (self.visit)(record, line.number)
    }

    fn append_line(&mut self, line: Line) {
        match &mut self.previous {
            Some(previous) if self.previous_text.len() < MAX_RECORD_BYTES => {
                previous.is_selected |= line.is_selected;
                self.previous_text.extend(["\n", line.text]);
            }
            _ => self.counts.add_unparsed(line),
        }
    }

    /// The repetitions have the time and the number of `line`.
    fn repeat_previous(&mut self, line: Line) -> ControlFlow<()> {
        let notice = self.parser.parse(line.text);
        let time = notice.as_ref().and_then(|notice| notice.get(Role::Time)).unwrap_or_default().to_owned();
        let (Some(count), Some(previous)) = (notice.as_ref().and_then(get_last_repeat_count), self.previous) else {
            self.counts.add_unparsed(line);
            return ControlFlow::Continue(());
        };
        let Some(mut record) = self.parser.parse(&self.previous_text).filter(|_| previous.is_selected) else {
            return ControlFlow::Continue(());
        };
        record.repeat_count = Some(count);
        record.set(Role::Time, &time);
        self.counts.repeated_count += u64::from(count);
        (self.visit)(&record, line.number)
    }
}

impl LineCounts {
    fn add_unparsed(&mut self, line: Line) {
        if line.is_selected && !line.text.trim_ascii().is_empty() {
            self.unparsed_count += 1;
            self.first_unparsed_number.get_or_insert(line.number);
        }
    }
}

fn get_last_repeat_count(record: &Record) -> Option<u32> {
    parse_last_repeat_count(record.get(Role::Message)?)
}
