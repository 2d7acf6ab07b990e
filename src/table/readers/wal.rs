//! Applies a SQLite write-ahead log to a copy of its database, as in section 4 of SQLite's file format.

use std::collections::BTreeMap;
use std::io::Read;

use crate::base::{Deadline, Result};
use crate::content::RawContent;
use crate::content::tables::client::MAX_INPUT_BYTES;
use crate::table::error::TableError;

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// Its lowest bit is set if the checksums read big-endian words.
const MAGIC: u32 = 0x377F_0682;

/// `None` if the log is too short to have one.
pub fn get_header(log: &RawContent) -> Option<[u8; HEADER_BYTES]> {
    log.head().first_chunk().copied()
}

/// Applies the committed transactions, up to the first frame that is incomplete or left over from an earlier log.
pub fn apply_log(mut log: impl Read, image: &mut Vec<u8>, deadline: &Deadline) -> Result<()> {
    let mut header = [0; HEADER_BYTES];
    log.read_exact(&mut header)?;
    let (magic, page_size) = (read_word(&header, 0), read_word(&header, 8) as usize);
    let mut checksum = Checksum { sums: [0; 2], is_big_endian: magic & 1 == 1 };
    checksum.update(&header[..24]);
    let has_valid_page_size = page_size.is_power_of_two() && (512..=65536).contains(&page_size);
    if magic & !1 != MAGIC || !has_valid_page_size || !checksum.matches(&header[24..]) {
        return Ok(());
    }
    let check_size = |page_count: usize| match page_count as u64 * page_size as u64 {
        ..=MAX_INPUT_BYTES => Ok(page_count * page_size),
        _ => Err(TableError::DatabaseTooLarge { max_bytes: MAX_INPUT_BYTES }),
    };
    let mut uncommitted_pages = BTreeMap::new();
    let mut frame = vec![0; FRAME_HEADER_BYTES + page_size];
    while read_frame(&mut log, &mut frame)? {
        deadline.check()?;
        let (frame_header, page) = frame.split_at(FRAME_HEADER_BYTES);
        let (page_number, page_count) = (read_word(frame_header, 0) as usize, read_word(frame_header, 4) as usize);
        checksum.update(&frame_header[..8]);
        checksum.update(page);
        if page_number == 0 || frame_header[8..16] != header[16..24] || !checksum.matches(&frame_header[16..]) {
            break;
        }
        uncommitted_pages.insert(check_size(page_number)? - page_size, page.to_vec());
        // Only the last frame of a transaction has the size of the database.
        if page_count > 0 {
            image.resize(check_size(page_count)?, 0);
            for (offset, page) in std::mem::take(&mut uncommitted_pages) {
                if let Some(target) = image.get_mut(offset..offset + page_size) {
                    target.copy_from_slice(&page);
                }
            }
        }
    }
    Ok(())
}

/// False if the log ends before the frame does.
fn read_frame(log: &mut impl Read, frame: &mut [u8]) -> std::io::Result<bool> {
    match log.read_exact(frame) {
        Err(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => Ok(false),
        result => result.map(|()| true),
    }
}

fn read_word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_be_bytes(bytes[offset..offset + 4].try_into().expect("four bytes"))
}

struct Checksum {
    sums: [u32; 2],
    is_big_endian: bool,
}

impl Checksum {
    fn update(&mut self, bytes: &[u8]) {
        for pair in bytes.as_chunks::<8>().0 {
            let words = [read_word(pair, 0), read_word(pair, 4)];
            let [first, second] = if self.is_big_endian { words } else { words.map(u32::swap_bytes) };
            self.sums[0] = self.sums[0].wrapping_add(first).wrapping_add(self.sums[1]);
            self.sums[1] = self.sums[1].wrapping_add(second).wrapping_add(self.sums[0]);
        }
    }

    fn matches(&self, stored: &[u8]) -> bool {
        self.sums == [read_word(stored, 0), read_word(stored, 4)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::tables::sqlite::{encode_rows, list_tables};
    use crate::table::readers::testing::create_deadline;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "a temporary database")]
    fn only_complete_transactions_are_applied() {
        let directory = tempfile::tempdir().unwrap();
        let connection = rusqlite::Connection::open(directory.path().join("live.db")).unwrap();
        let sql = "PRAGMA journal_mode = WAL; CREATE TABLE t(n); INSERT INTO t VALUES (1); PRAGMA wal_checkpoint;
            CREATE VIEW v AS SELECT 1; INSERT INTO t VALUES (2); INSERT INTO t VALUES (3), (4);";
        connection.execute_batch(sql).unwrap();
        let read_file = |name| std::fs::read(directory.path().join(name)).unwrap();
        let build_image = |log: &[u8]| {
            let mut image = read_file("live.db");
            apply_log(log, &mut image, &create_deadline()).unwrap();
            image
        };
        let count_rows = |log: &[u8]| encode_rows(build_image(log), 0, &[0]).unwrap().0;
        let mut log = read_file("live.db-wal");
        assert_eq!(list_tables(build_image(&log)).unwrap().len(), 1);
        assert_eq!(count_rows(&log), 4);
        assert_eq!(count_rows(&log[..log.len() - 1]), 2);
        assert_eq!(count_rows(&log[..HEADER_BYTES]), 1);
        *log.last_mut().unwrap() ^= 1;
        assert_eq!(count_rows(&log), 2);
    }
}
