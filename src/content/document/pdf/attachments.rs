//! The files embedded in a PDF.

use foldhash::HashSet;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Stream};
use hayro::hayro_syntax::page::Page;

use super::objects::{get_annotations, get_catalog, get_referenced_id, get_text};
use crate::content::document::model::{Document, Omission, OmissionKind};

/// Once the attachments have this size in total, the remaining files are omissions.
const MAX_TOTAL_BYTES: usize = 200_000_000;
/// Bounds the walk of a name tree that has a cycle.
const MAX_TREE_NODE_COUNT: usize = 10_000;

/// Adds the files of the document's name tree, and then those of the annotations on `pages`.
pub fn add_attachments<'a>(pdf: &'a Pdf, pages: &[Page<'a>], document: &mut Document) {
    let annotated_files = pages.iter().flat_map(get_annotations).filter_map(|annotation| annotation.get::<Dict>("FS"));
    let mut stream_ids = HashSet::default();
    let mut total_bytes = 0;
    for file in list_named_files(pdf).into_iter().chain(annotated_files) {
        let Some(streams) = file.get::<Dict>("EF") else { continue };
        let key = if streams.contains_key("F") { "F" } else { "UF" };
        if !stream_ids.insert(get_referenced_id(&streams, key)) {
            continue;
        }
        let name = get_file_name(&file);
        let stream = streams.get::<Stream>(key).filter(|_| total_bytes < MAX_TOTAL_BYTES);
        let bytes = stream.and_then(|stream| stream.decoded_data().ok());
        total_bytes += bytes.as_ref().map_or(0, |bytes| bytes.len());
        match bytes.filter(|_| total_bytes <= MAX_TOTAL_BYTES) {
            Some(bytes) => _ = document.add_attachment(&name, bytes.into_owned()),
            None => document.omissions.push(Omission { kind: OmissionKind::EmbeddedPart { name }, page: None }),
        }
    }
}

fn list_named_files(pdf: &Pdf) -> Vec<Dict<'_>> {
    let root = get_catalog(pdf).get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let mut nodes = Vec::from_iter(root);
    let mut files = Vec::new();
    let mut index = 0;
    while let Some(node) = nodes.get(index).cloned() {
        files.extend(node.get::<Array>("Names").iter().flat_map(Array::filter_iter::<Dict>));
        let remaining_count = MAX_TREE_NODE_COUNT - nodes.len();
        nodes.extend(node.get::<Array>("Kids").iter().flat_map(Array::filter_iter::<Dict>).take(remaining_count));
        index += 1;
    }
    files
}

/// A file specification may hold a whole path. Returns its last component.
fn get_file_name(file: &Dict) -> String {
    let path = get_text(file, "UF").or_else(|| get_text(file, "F")).unwrap_or_default();
    path.rsplit(['/', '\\']).next().unwrap_or_default().into()
}
