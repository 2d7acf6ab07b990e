//! Reads typed batches in order and in constant memory, with partitions on parallel threads.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use super::assembly::assemble_column;
use super::builder::ColumnBuilder;
use super::column::Batch;
use super::error::ColumnError;
use super::inference::ColumnAnalysis;
use super::pass::PassRequest;
use crate::base::deadline::timeout_error;
use crate::base::{Deadline, Result, get_thread_count};
use crate::table::row::RowReader;

/// How many batches a thread may be ahead of the consumer.
const MAX_QUEUED_BATCHES: usize = 8;

/// A batch, or `None` at the end of a partition.
type Message = Result<Option<Batch>>;

/// Columns whose formats are known from an earlier pass.
pub(super) struct StreamSource {
    pub reader: Arc<dyn RowReader>,
    pub column_indexes: Vec<usize>,
    pub analyses: Vec<Arc<ColumnAnalysis>>,
    pub row_count: u64,
}

/// Ends after the last batch or the first error. No batch is empty.
#[derive(Default)]
pub struct BatchStream {
    loaded_batch: Option<Batch>,
    /// Partition `n` comes from the thread with the index `n % receivers.len()`.
    receivers: Vec<Receiver<Message>>,
    partition_index: usize,
    partition_count: usize,
    /// The rows, and the NULLs of each column, that the earlier pass counted and this one has not yet.
    remaining_counts: Vec<i64>,
}

impl BatchStream {
    pub(super) fn from_batch(batch: Batch) -> Self {
        Self { loaded_batch: Some(batch).filter(|batch| batch.row_count > 0), ..Self::default() }
    }

    pub(super) fn spawn(source: &Arc<StreamSource>, deadline: &Deadline) -> Result<Self> {
        let partition_count = source.reader.partition_count();
        let thread_count = get_thread_count().min(partition_count);
        let mut receivers = Vec::new();
        for thread_index in 0..thread_count {
            let (sender, receiver) = sync_channel(MAX_QUEUED_BATCHES);
            let (source, deadline) = (source.clone(), deadline.clone());
            let partition_indexes = (thread_index..partition_count).step_by(thread_count);
            std::thread::Builder::new().spawn(move || {
                if let Err(error) = source.send_partitions(partition_indexes, &sender, &deadline) {
                    let _ = sender.send(Err(error));
                }
            })?;
            receivers.push(receiver);
        }
        let null_counts = source.analyses.iter().map(|analysis| analysis.info.null_count);
        let remaining_counts = [source.row_count].into_iter().chain(null_counts).map(|count| count as i64).collect();
        Ok(Self { receivers, partition_count, remaining_counts, ..Self::default() })
    }

    fn receive_batch(&mut self) -> Result<Option<Batch>> {
        while self.partition_index < self.partition_count {
            let receiver = &self.receivers[self.partition_index % self.receivers.len()];
            let Some(batch) = receiver.recv().expect("a table thread panicked")? else {
                self.partition_index += 1;
                continue;
            };
            let null_counts = batch.columns.iter().map(|column| column.values.null_count());
            let counts = [batch.row_count].into_iter().chain(null_counts);
            self.remaining_counts.iter_mut().zip(counts).for_each(|(remaining, count)| *remaining -= count as i64);
            return Ok(Some(batch));
        }
        if self.remaining_counts.iter().any(|&count| count != 0) {
            return Err(ColumnError::TableChanged.into());
        }
        Ok(None)
    }
}

impl Iterator for BatchStream {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Result<Batch>> {
        if let Some(batch) = self.loaded_batch.take() {
            return Some(Ok(batch));
        }
        self.receive_batch().inspect_err(|_| *self = Self::default()).transpose()
    }
}

impl StreamSource {
    fn send_partitions(
        &self,
        partition_indexes: impl Iterator<Item = usize>,
        sender: &SyncSender<Message>,
        deadline: &Deadline,
    ) -> Result<()> {
        // Sending fails once the stream is dropped. The error only stops this thread.
        let send = |batch| sender.send(Ok(batch)).map_err(|_| timeout_error());
        let formats: Vec<_> = self.analyses.iter().map(|analysis| Some(analysis.format)).collect();
        let request =
            PassRequest { reader: &*self.reader, column_indexes: &self.column_indexes, formats: &formats, deadline };
        let mut builders = request.create_builders();
        for partition_index in partition_indexes {
            request.read_chunks(partition_index, &mut builders, |builders, row_count| {
                send(Some(self.build_batch(builders, row_count, deadline)?))
            })?;
            send(None)?;
        }
        Ok(())
    }

    fn build_batch(&self, builders: &mut [ColumnBuilder], row_count: usize, deadline: &Deadline) -> Result<Batch> {
        let mut columns = Vec::with_capacity(builders.len());
        for (builder, analysis) in builders.iter_mut().zip(&self.analyses) {
            builder.finish_chunk(0);
            columns.push(Arc::new(assemble_column(vec![builder.take_stored_cells()], &analysis.format, deadline)?));
        }
        Ok(Batch { row_count, columns })
    }
}
