//! Word 97-2003, PowerPoint 97-2003 and RTF.

mod binary;
mod builder;
mod doc;
mod drawing;
mod field;
mod numbering;
mod ppt;
mod rtf;
mod story;
mod table;
#[cfg(test)]
mod tests;

pub use doc::parse_doc;
pub use ppt::parse_ppt;
pub use rtf::parse_rtf;
