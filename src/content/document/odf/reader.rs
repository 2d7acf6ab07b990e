//! The state of the walk over an OpenDocument file. Its methods are in `body`, `inline`, `list`, `frame` and `page`.

use std::collections::HashMap;

use super::styles::Styles;
use crate::content::document::markup::context::Context;
use crate::content::document::markup::list::ListCounters;
use crate::content::document::xml_tree::Element;

pub struct OdfReader<'a> {
    pub context: Context<'a>,
    pub styles: Styles<'a>,
    /// The tracked deletions by id. One is removed when its text is read.
    pub deletions: HashMap<&'a str, Element<'a>>,
    /// The id of the tracked deletion whose text is being read.
    pub open_deletion_id: Option<&'a str>,
    /// The form controls by id. One is removed when it is read.
    pub controls: HashMap<&'a str, Element<'a>>,
    /// One entry for each list, which the lists that continue it share.
    pub list_counters: Vec<ListCounters>,
    /// Indices into `list_counters`.
    pub list_indices_by_id: HashMap<&'a str, usize>,
    pub latest_list_indices_by_style: HashMap<Option<&'a str>, usize>,
    pub heading_counters: ListCounters,
    /// True on a slide, where text boxes are the body.
    pub is_on_slide: bool,
}

impl<'a> OdfReader<'a> {
    pub fn new(context: Context<'a>, content: Element<'a>, styles: Styles<'a>) -> Self {
        let (mut deletions, mut controls) = (HashMap::new(), HashMap::new());
        for element in content.descendants() {
            match element.name() {
                "changed-region" => deletions.extend(element.get_attribute("id").zip(element.find_child("deletion"))),
                "form" => controls.extend(element.children().filter_map(|c| Some((c.get_attribute("id")?, c)))),
                _ => {}
            }
        }
        Self {
            context,
            styles,
            deletions,
            open_deletion_id: None,
            controls,
            list_counters: Vec::new(),
            list_indices_by_id: HashMap::new(),
            latest_list_indices_by_style: HashMap::new(),
            heading_counters: ListCounters::default(),
            is_on_slide: false,
        }
    }
}
