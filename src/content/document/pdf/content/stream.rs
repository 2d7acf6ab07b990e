//! Decodes content streams, and detects the damage that hayro passes over without an error.

use std::ops::ControlFlow;

use hayro::hayro_syntax::content::{Instruction, UntypedIter};
use hayro::hayro_syntax::object::{Dict, Object, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::kurbo::Affine;

use crate::content::document::pdf::objects::has_name;

/// The most content that is run for one page, with each use of a form counted again.
pub const MAX_STREAM_BYTES: usize = 256 << 20;
/// An operator that is appended to each stream. hayro's iterator ends early at a syntax error, and never yields it.
const END_OPERATOR: &[u8] = b"EndOfStream";
/// How often parsing resumes after a syntax error in one stream.
const MAX_RESUME_COUNT: usize = 32;
/// An encoded stream of more bytes than this cannot be empty.
const MAX_EMPTY_STREAM_BYTES: usize = 64;

pub struct ContentStream {
    data: Vec<u8>,
    has_undecoded_part: bool,
}

impl ContentStream {
    /// `Page::page_stream` is not used, because it hides failures and keeps the data of every page in memory.
    pub fn from_page(page: &Page) -> Self {
        match page.raw().get::<Object>("Contents") {
            Some(Object::Array(parts)) => {
                Self::from_parts(parts.raw_iter().map(|part| page.xref().get(part.as_obj_ref()?.into())))
            }
            Some(Object::Null(_)) => Self::from_parts([]),
            None if page.raw().get_ref("Contents").is_none() => Self::from_parts([]),
            contents => Self::from_parts([contents.and_then(Object::into_stream)]),
        }
    }

    fn from_parts<'a>(parts: impl IntoIterator<Item = Option<Stream<'a>>>) -> Self {
        let mut data = Vec::new();
        let mut has_undecoded_part = false;
        for part in parts {
            let decoded = part.filter(|_| data.len() < MAX_STREAM_BYTES).and_then(|part| {
                let decoded = part.decoded_data().ok()?;
                (!decoded.is_empty() || part.raw_data().len() <= MAX_EMPTY_STREAM_BYTES).then_some(decoded)
            });
            has_undecoded_part |= decoded.is_none();
            data.extend_from_slice(&decoded.unwrap_or_default());
            data.push(b'\n');
        }
        data.extend_from_slice(END_OPERATOR);
        Self { data, has_undecoded_part }
    }

    pub fn len(&self) -> usize {
        self.data.len()
    }

    /// Skips from a syntax error to the next line. Returns false if any of the stream was not visited, or is missing.
    pub fn visit_instructions(&self, mut visit: impl FnMut(&Instruction) -> ControlFlow<()>) -> bool {
        let mut offset = 0;
        let mut is_in_text_object = false;
        for resume_count in 0..=MAX_RESUME_COUNT {
            let mut instructions = UntypedIter::new(&self.data[offset..]);
            while let Some(instruction) = instructions.next() {
                match &instruction.operator[..] {
                    END_OPERATOR => return resume_count == 0 && !self.has_undecoded_part && !is_in_text_object,
                    b"BT" => is_in_text_object = true,
                    b"ET" => is_in_text_object = false,
                    _ => {}
                }
                offset = instruction.operator.last().and_then(|byte| self.data.element_offset(byte)).unwrap_or(offset);
                if visit(&instruction).is_break() {
                    return false;
                }
            }
            let Some(line_length) = memchr::memchr2(b'\n', b'\r', &self.data[offset..]) else { break };
            offset += line_length + 1;
        }
        false
    }
}

pub enum XObject<'a> {
    Image,
    Form { stream: ContentStream, matrix: Affine, resources: Option<Box<Resources<'a>>> },
}

impl<'a> XObject<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        let dict = stream.dict();
        if has_name(dict, "Subtype", "Image") {
            return Self::Image;
        }
        let matrix = dict.get::<[f64; 6]>("Matrix").map_or(Affine::IDENTITY, Affine::new);
        let resources = dict.get::<Dict>("Resources").map(|resources| Box::new(Resources::new(resources)));
        Self::Form { stream: ContentStream::from_parts([Some(stream)]), matrix, resources }
    }
}
