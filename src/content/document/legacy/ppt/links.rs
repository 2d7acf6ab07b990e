//! Hyperlinks: the actions of shapes and text ranges, which refer to a target by its identifier.

use std::collections::HashMap;

use crate::content::document::legacy::binary::get_u32;
use crate::content::document::legacy::drawing::Record;

/// Precedes the range to which it applies, or is in the client data of a shape.
pub const ACTION_CONTAINER: u16 = 0x0FF2;
const ACTION_ATOM: u16 = 0x0FF3;
const MOUSE_CLICK_INSTANCE: u16 = 0;
/// A URL, another presentation and another file. The other kinds are inside the presentation.
const EXTERNAL_LINK_KINDS: [u8; 3] = [8, 9, 10];

/// By hyperlink identifier.
pub type LinkTargets = HashMap<u32, String>;

/// Returns `None` unless a click opens a target outside the presentation.
pub fn find_link_id(action: Record) -> Option<u32> {
    let atom = action.find_child(ACTION_ATOM).filter(|_| action.instance == MOUSE_CLICK_INSTANCE)?.body;
    get_u32(atom, 4).filter(|_| atom.get(12).is_some_and(|kind| EXTERNAL_LINK_KINDS.contains(kind)))
}
