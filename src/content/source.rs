//! Detects the format and encoding of some bytes, and opens their text.

use std::io::{self, BufReader, Read};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

use super::charset::detect_encoding;
use super::chunks::{EncodingSource, find_chunk_end};
use super::document::{Document, DocumentError, Omission};
use super::document_format::DocumentFormat;
use super::error::ContentError;
use super::format::{self, Format};
use super::omissions::DocumentOmissions;
use super::raw::HEAD_BYTES;
use super::secrets::{INLINE_LOOKAHEAD_BYTES, LINE_LOOKAHEAD_BYTES, Redaction};
use super::worker::MAX_INPUT_BYTES;
use super::{Buffer, ChunkReader, RawContent, gzip};
use crate::base::{Deadline, Result, get_thread_count, map_in_parallel};

/// A gzip file may inflate to this, or to [`MAX_INFLATION_RATIO`] times its size if that is more.
const MIN_INFLATION_LIMIT_BYTES: u64 = 1_000_000_000;
const MAX_INFLATION_RATIO: u64 = 100;
/// Smaller files are not worth several threads.
const MIN_PARTITION_BYTES: u64 = 8_000_000;
/// In a larger file with an ASCII head, valid UTF-8 is read as such, so that `tail` need not scan the whole file.
const MAX_EAGER_DETECTION_BYTES: u64 = 32_000_000;
/// How far back a read that starts inside a file looks for the start of a private key.
const MAX_KEY_BYTES: u64 = 256_000;

pub struct TextSource {
    pub bytes: RawContent,
    pub document: Option<Arc<Document>>,
    /// Why a text-based document is read as it is stored.
    decoding_error: Option<DocumentError>,
    /// Set at once by a byte order mark, and otherwise detected when it is first needed.
    encoding: OnceLock<&'static Encoding>,
    pub format: Format,
    /// Which secrets [`Self::read_chunks`] replaces. None, unless the opener sets it.
    pub redaction: Redaction,
    pub lines_end_in_cr: bool,
    /// The inflated start of a gzip file.
    inflated_head: Option<Vec<u8>>,
}

impl TextSource {
    /// Reads only the start. For a document, follow with [`Self::set_document`].
    pub fn sniff(bytes: RawContent, name: &str) -> Result<Self> {
        let inflated_head = if gzip::is_gzip(bytes.head()) { Some(inflate_head(&bytes)?) } else { None };
        let head = inflated_head.as_deref().unwrap_or(bytes.head());
        let format = match Format::detect(head, name) {
            // No client can show a compressed image.
            Format::Image(_) if inflated_head.is_some() => Format::Binary,
            format => format,
        };
        let is_text = match format {
            Format::Document(format) => format.is_text_based(),
            _ => format == Format::Text,
        };
        let encoding = match Encoding::for_bom(head) {
            _ if !is_text => OnceLock::from(UTF_8),
            Some((encoding, _)) => OnceLock::from(encoding),
            None => OnceLock::new(),
        };
        let lines_end_in_cr =
            is_text && memchr(b'\n', head).is_none() && memchr(b'\r', &head[..head.len().saturating_sub(2)]).is_some();
        Ok(Self {
            bytes,
            document: None,
            decoding_error: None,
            encoding,
            format,
            redaction: Redaction::None,
            lines_end_in_cr,
            inflated_head,
        })
    }

    /// Uses the encoding that a server declares, unless there is a byte order mark.
    pub fn declare_encoding(&mut self, encoding: &'static Encoding) {
        // UTF-16 without a byte order mark looks binary.
        if self.format == Format::Binary && !encoding.is_ascii_compatible() {
            self.format = Format::Text;
        }
        if self.format == Format::Text && self.bom_len() == 0 {
            self.encoding = encoding.into();
        }
    }

    /// Reads as far as the first non-ASCII bytes, or a sample of them, unless the encoding is known.
    pub fn detect_encoding(&self, deadline: &Deadline) -> Result<&'static Encoding> {
        if let Some(encoding) = self.encoding.get() {
            return Ok(encoding);
        }
        let encoding = detect_encoding(BufReader::with_capacity(
            HEAD_BYTES,
            DeadlineReader { reader: self.open_decompressed(), deadline },
        ))?;
        Ok(self.encoding.get_or_init(|| encoding))
    }

    pub fn get_document_format(&self) -> Option<DocumentFormat> {
        if let Format::Document(format) = self.format { Some(format) } else { None }
    }

    /// The inner error is a property of the document, and the outer one a failure to read it.
    pub(super) fn read_parser_input(&self, deadline: &Deadline) -> Result<Result<Vec<u8>, DocumentError>> {
        let too_large = DocumentError::FileTooLarge { max_bytes: MAX_INPUT_BYTES };
        let mut input = Vec::new();
        match self.get_document_format() {
            Some(DocumentFormat::IWork) => return Ok(Err(DocumentError::IWork)),
            Some(DocumentFormat::Other) => return Ok(Err(DocumentError::OtherFormat)),
            _ if self.bytes.size() > MAX_INPUT_BYTES => return Ok(Err(too_large)),
            // The other formats declare their own encodings.
            Some(DocumentFormat::Html | DocumentFormat::Notebook) => {
                let mut chunks = self.read_unredacted_chunks(deadline);
                while input.len() as u64 <= MAX_INPUT_BYTES
                    && let Some(chunk) = chunks.next_bounded()?
                {
                    input.extend_from_slice(chunk.unredacted().as_bytes());
                }
            }
            _ => {
                input.reserve(self.bytes.size() as usize);
                let reader = DeadlineReader { reader: self.open_decompressed(), deadline };
                reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut input)?;
            }
        }
        Ok(if input.len() as u64 > MAX_INPUT_BYTES { Err(too_large) } else { Ok(input) })
    }

    /// If the parser of a text-based format has failed, the file is read as it is stored, and is incomplete.
    pub fn set_document(&mut self, document: Arc<Document>) {
        let has_stored_text = self.get_document_format().is_some_and(DocumentFormat::is_text_based);
        if has_stored_text && document.error.is_some() && self.format != Format::Document(DocumentFormat::Html) {
            (self.format, self.decoding_error) = (Format::Text, document.error.clone());
        } else {
            self.document = Some(document);
        }
    }

    /// Makes a text-based document read as it is stored. Any other file is unchanged.
    pub fn use_stored_text(&mut self) {
        if self.decoding_error.is_some() || self.get_document_format().is_some_and(DocumentFormat::is_text_based) {
            (self.format, self.document, self.decoding_error) = (Format::Text, None, None);
        }
    }

    /// The first bytes, inflated.
    pub fn head(&self) -> &[u8] {
        self.inflated_head.as_deref().unwrap_or(self.bytes.head())
    }

    pub fn is_gzip(&self) -> bool {
        self.inflated_head.is_some()
    }

    /// Whether it is binary, and neither a document nor text in an unsupported encoding.
    pub fn is_opaque(&self) -> bool {
        matches!(self.format, Format::Image(_) | Format::Binary)
    }

    pub fn get_mime_type(&self, name: &str) -> &'static str {
        if self.is_gzip() { "application/gzip" } else { self.format.get_mime_type(self.head(), name) }
    }

    /// Fails with an error that names the format, unless it has text.
    pub fn require_text(&self) -> Result<()> {
        match self.format {
            Format::Text => Ok(()),
            Format::Utf32 => Err(ContentError::Utf32.into()),
            Format::Document(_) => match self.document.as_ref().and_then(|document| document.error.clone()) {
                Some(error) => Err(error.into()),
                None => Ok(()),
            },
            Format::Image(_) | Format::Binary => {
                Err(ContentError::Binary { mime: format::detect_signature(self.bytes.head()), size: self.bytes.size() }
                    .into())
            }
        }
    }

    /// What the text of a document leaves out. Its attachments are not included.
    pub fn get_omissions(&self) -> Option<DocumentOmissions> {
        self.select_omissions(|_| true)
    }

    pub fn select_omissions(&self, is_selected: impl Fn(&Omission) -> bool) -> Option<DocumentOmissions> {
        if let Some(error) = &self.decoding_error {
            return Some(DocumentOmissions::Undecoded(error.clone()));
        }
        let mut omissions = self.document.as_ref()?.omissions.clone();
        omissions.retain(is_selected);
        (!omissions.is_empty()).then(|| DocumentOmissions::Parts { omissions, page_noun: self.get_page_noun() })
    }

    /// Only PDFs and presentations have pages.
    pub fn get_page_noun(&self) -> &'static str {
        if self.format == Format::Document(DocumentFormat::Pdf) { "page" } else { "slide" }
    }

    /// The page or slide of a document that has this line.
    pub fn get_page_number(&self, line: u64) -> Option<usize> {
        self.document.as_ref()?.get_page_number(line)
    }

    pub fn read_chunks<'a>(&'a self, deadline: &'a Deadline) -> ChunkReader<'a> {
        self.open_chunks(self.redaction, deadline)
    }

    /// For counting and comparing. Nothing that is returned to a caller may quote or match this text.
    pub fn read_unredacted_chunks<'a>(&'a self, deadline: &'a Deadline) -> ChunkReader<'a> {
        self.open_chunks(Redaction::None, deadline)
    }

    fn open_chunks<'a>(&'a self, redaction: Redaction, deadline: &'a Deadline) -> ChunkReader<'a> {
        let chunks = match (&self.document, self.bytes.as_slice()) {
            (Some(document), _) => ChunkReader::from_slice(document.text.as_bytes(), deadline),
            _ if !self.is_seekable() => self.decode(self.open_decompressed(), self.bom_len(), deadline),
            (None, Some(bytes)) => ChunkReader::from_slice(&bytes[self.bom_len()..], deadline).with_encoding(self),
            (None, None) => {
                let prefix_end = find_chunk_end(self.head(), true, redaction);
                let prefix = &self.head()[prefix_end.min(self.bom_len())..prefix_end];
                self.read_chunks_in(prefix_end as u64..self.bytes.size(), deadline).with_prefix(prefix)
            }
        };
        chunks.with_redaction(redaction)
    }

    /// Whether a newline byte in the file is a line end in the text, so that reading can start after any of them.
    pub fn is_seekable(&self) -> bool {
        // Every encoding that can be detected keeps ASCII as it is.
        let keeps_ascii = self.encoding.get().is_none_or(|encoding| encoding.is_ascii_compatible());
        self.document.is_none() && !self.is_gzip() && !self.lines_end_in_cr && keeps_ascii
    }

    /// Whether its text is its bytes, a byte order mark aside.
    pub fn is_stored_as_read(&self, deadline: &Deadline) -> Result<bool> {
        Ok(self.is_seekable() && self.detect_encoding(deadline)? == UTF_8)
    }

    /// True only if the text has no match of `occurs_in`, whose matches are ASCII and at most `max_match_bytes` long.
    /// That needs no decoding. A file large enough to be read in parts is not tried.
    pub fn lacks_ascii(&self, max_match_bytes: usize, occurs_in: impl Fn(&[u8]) -> bool) -> bool {
        let (size, mut end) = (self.bytes.size(), self.bytes.head().len() as u64);
        if !self.is_seekable()
            || size >= 2 * MIN_PARTITION_BYTES
            || max_match_bytes > HEAD_BYTES
            || occurs_in(self.bytes.head())
        {
            return false;
        }
        let mut buffer = None;
        while end < size {
            let start = end - max_match_bytes as u64;
            match buffer.get_or_insert_with(Buffer::acquire).fill_from(self.bytes.range(start..size)) {
                Ok(chunk) if chunk.len() > max_match_bytes && !occurs_in(chunk) => end = start + chunk.len() as u64,
                _ => return false,
            }
        }
        true
    }

    /// The text of a byte range of a seekable source. The range must start at a [`Self::find_boundary`].
    pub fn read_chunks_in<'a>(&'a self, range: Range<u64>, deadline: &'a Deadline) -> ChunkReader<'a> {
        let reader = self.bytes.range(range.start.max(self.bom_len() as u64)..range.end);
        self.decode(Box::new(reader), 0, deadline).with_redaction(self.redaction)
    }

    /// The last offset up to `position` that is not inside a secret, and the number of line ends between the two.
    pub(super) fn find_boundary(&self, position: u64) -> io::Result<(u64, u64)> {
        let read_window = |lookbehind: u64, lookahead: usize| {
            let start = position.saturating_sub(lookbehind);
            let mut window = Vec::new();
            self.bytes.range(start..self.bytes.size().min(position + lookahead as u64)).read_to_end(&mut window)?;
            let offset = ((position - start) as usize).min(window.len());
            io::Result::Ok((window, offset))
        };
        let (window, offset) = read_window(LINE_LOOKAHEAD_BYTES as u64, LINE_LOOKAHEAD_BYTES)?;
        if !self.redaction.may_span(&window, offset) {
            return Ok((position, 0));
        }
        let (window, offset) = read_window(MAX_KEY_BYTES, INLINE_LOOKAHEAD_BYTES)?;
        let skipped = &window[self.redaction.find_boundary(&window, offset)..offset];
        Ok((position - skipped.len() as u64, memchr::memchr_iter(b'\n', skipped).count() as u64))
    }

    /// Runs `work` on consecutive parts of the text, one thread each, or once on all of a small or unseekable text.
    pub fn map_partitions<T: Send>(&self, deadline: &Deadline, work: impl Fn(ChunkReader) -> T + Sync) -> Vec<T> {
        let ranges = self.list_partitions();
        map_in_parallel(ranges.len(), |index| work(self.read_partition(ranges[index].clone(), deadline)))
    }

    /// Consecutive byte ranges of whole lines, at most one for each thread.
    pub fn list_partitions(&self) -> Vec<Range<u64>> {
        let size = self.bytes.size();
        let max_count = if self.is_seekable() { get_thread_count() as u64 } else { 1 };
        let parts = (size / MIN_PARTITION_BYTES).min(max_count);
        let inner = (1..parts).filter_map(|part| self.find_line_start_after(size / parts * part));
        let bounds: Vec<u64> = [0].into_iter().chain(inner).chain([size]).collect();
        bounds.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// `range` is the whole file, or one of [`Self::list_partitions`].
    pub fn read_partition<'a>(&'a self, range: Range<u64>, deadline: &'a Deadline) -> ChunkReader<'a> {
        if range == (0..self.bytes.size()) { self.read_chunks(deadline) } else { self.read_chunks_in(range, deadline) }
    }

    fn find_line_start_after(&self, position: u64) -> Option<u64> {
        let mut window = Vec::new();
        self.bytes.range(position..position + HEAD_BYTES as u64).read_to_end(&mut window).ok()?;
        let (boundary, _) = self.find_boundary(position + memchr(b'\n', &window)? as u64 + 1).ok()?;
        let mut previous_byte = [0];
        self.bytes.range(boundary - 1..boundary).read_exact(&mut previous_byte).ok()?;
        (previous_byte == *b"\n").then_some(boundary)
    }

    fn bom_len(&self) -> usize {
        Encoding::for_bom(self.head()).map_or(0, |(_, len)| len)
    }

    fn open_decompressed(&self) -> Box<dyn Read + '_> {
        if !self.is_gzip() {
            return Box::new(self.bytes.reader());
        }
        let max_bytes = MIN_INFLATION_LIMIT_BYTES.max(self.bytes.size().saturating_mul(MAX_INFLATION_RATIO));
        Box::new(gzip::decompress(self.bytes.reader(), max_bytes))
    }

    fn decode<'a>(&'a self, mut reader: Box<dyn Read + 'a>, bom_len: usize, deadline: &'a Deadline) -> ChunkReader<'a> {
        // These bytes were read once already, and a failure repeats at the next read.
        let _ = reader.read_exact(&mut [0; 3][..bom_len]);
        match self.encoding.get().filter(|encoding| !encoding.is_ascii_compatible()) {
            Some(encoding) => {
                let decoder =
                    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_sniffing(false).build(reader);
                ChunkReader::from_reader(Box::new(decoder), self.lines_end_in_cr, deadline)
            }
            None => ChunkReader::from_reader(reader, self.lines_end_in_cr, deadline).with_encoding(self),
        }
    }
}

impl EncodingSource for TextSource {
    fn resolve_encoding(&self, is_valid_utf8: bool, deadline: &Deadline) -> Result<Option<&'static Encoding>> {
        let is_costly = self.bytes.size() > MAX_EAGER_DETECTION_BYTES && self.head().is_ascii();
        if is_valid_utf8 && is_costly && self.encoding.get().is_none() {
            return Ok(None);
        }
        self.detect_encoding(deadline).map(Some)
    }
}

/// Damage past the first bytes is reported when reading gets there.
fn inflate_head(bytes: &RawContent) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    let result = gzip::decompress(bytes.reader(), u64::MAX).take(HEAD_BYTES as u64).read_to_end(&mut head);
    if head.is_empty() {
        result?;
    }
    Ok(head)
}

struct DeadlineReader<'a, R> {
    reader: R,
    deadline: &'a Deadline,
}

impl<R: Read> Read for DeadlineReader<'_, R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        self.deadline.check()?;
        self.reader.read(output)
    }
}
