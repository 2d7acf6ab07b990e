//! Runs the operators of content streams (ISO 32000-2, 8 and 9).

mod painting;

use std::cell::OnceCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use foldhash::HashMap;
use hayro::hayro_interpret::{RectExt, TransformExt};
use hayro::hayro_syntax::content::Instruction;
use hayro::hayro_syntax::object::{self, Dict, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::hayro_syntax::xref::XRef;
use hayro::kurbo::{Affine, Rect};

use super::font::FontStore;
use super::graphics::Path;
use super::layers::Layers;
use super::model::{MAX_GLYPH_COUNT, PageContent};
use super::paint::{Paint, PaintParameters};
use super::stream::{ContentStream, MAX_STREAM_BYTES, XObject};
use super::text::{TextRun, TextState, add_drawn_underscore, add_field_value, apply_actual_text};
use super::visibility::separate_hidden_text;
use crate::content::document::pdf::objects::{decode_text, get_referenced_id};

/// A page that exceeds this or another limit is read up to that point, and is reported as damaged.
const MAX_FORM_DEPTH: usize = 24;
/// What drawing a form counts towards `MAX_STREAM_BYTES`, beside its content.
const FORM_OVERHEAD_BYTES: usize = 256;

#[derive(Clone, Copy)]
struct GraphicsState {
    ctm: Affine,
    /// The bounds of the clipping path. Clipped text is still read.
    clip: Rect,
    text: TextState,
    paint: Paint,
}

/// The state that does not outlast one content stream.
#[derive(Default)]
struct StreamState {
    saved_states: Vec<GraphicsState>,
    path: Path,
    is_clipping: bool,
    marked_content: Vec<MarkedContent>,
}

/// An open marked-content sequence.
struct MarkedContent {
    /// The index of the first glyph, and the `/ActualText`.
    actual_text: Option<(usize, String)>,
    was_in_disabled_layer: bool,
}

pub struct Interpreter<'a, 'f> {
    fonts: &'f mut FontStore<'a>,
    page_transform: Affine,
    state: GraphicsState,
    content: PageContent,
    /// Each with whether it is in a disabled layer.
    x_objects: HashMap<ObjectIdentifier, Option<(Rc<XObject<'a>>, bool)>>,
    paint_parameters: HashMap<ObjectIdentifier, PaintParameters>,
    xref: &'a XRef,
    layers: OnceCell<Layers>,
    form_depth: usize,
    stream_bytes: usize,
}

impl<'a, 'f> Interpreter<'a, 'f> {
    pub fn new(page: &Page<'a>, fonts: &'f mut FontStore<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let bounds = Rect::new(0.0, 0.0, width.into(), height.into());
        let page_transform = page.initial_transform(true).to_kurbo();
        let state =
            GraphicsState { ctm: page_transform, clip: bounds, text: TextState::default(), paint: Paint::default() };
        let content = PageContent { bounds, ..PageContent::default() };
        Self {
            fonts,
            page_transform,
            state,
            content,
            x_objects: HashMap::default(),
            paint_parameters: HashMap::default(),
            xref: page.xref(),
            layers: OnceCell::new(),
            form_depth: 0,
            stream_bytes: 0,
        }
    }

    pub fn finish(mut self) -> PageContent {
        separate_hidden_text(&mut self.content);
        self.content
    }

    pub fn draw_page(&mut self, page: &Page<'a>) {
        let stream = ContentStream::from_page(page);
        self.run_stream(&stream, page.resources());
    }

    /// Draws the appearance stream of an annotation so that it fills `rect`, which is in default user space.
    pub fn draw_appearance(&mut self, stream: &Stream<'a>, rect: Rect) {
        let form @ XObject::Form { matrix, .. } = &XObject::new(stream.clone()) else { return };
        let Some(bounds) = stream.dict().get::<object::Rect>("BBox") else { return };
        let bounds = matrix.transform_rect_bbox(bounds.to_kurbo());
        let placement = Affine::translate(-bounds.origin().to_vec2())
            .then_scale_non_uniform(rect.width() / bounds.width(), rect.height() / bounds.height())
            .then_translate(rect.origin().to_vec2());
        let ctm = self.page_transform * placement;
        self.state = GraphicsState { ctm, clip: Rect::ZERO, text: TextState::default(), paint: Paint::default() };
        self.draw_x_object(form, &Resources::new(Dict::empty()));
    }

    /// `rect` is in default user space.
    pub fn draw_field_value(&mut self, text: &str, rect: Rect) {
        if self.check_limits() {
            add_field_value(&mut self.content.glyphs, text, self.page_transform.transform_rect_bbox(rect));
        }
    }

    /// Records that an annotation may colour `rect`, which is in default user space.
    pub fn add_painted_area(&mut self, rect: Rect) {
        self.content.painted_areas.add(self.page_transform.transform_rect_bbox(rect));
    }

    /// Draws a line through the middle of `rect`, which is in default user space.
    pub fn draw_strike_line(&mut self, rect: Rect) {
        self.content.graphics.add_rule(self.page_transform.transform_rect_bbox(rect), self.content.bounds);
    }

    /// Returns false, and marks the page as damaged, if it has exceeded a limit.
    fn check_limits(&mut self) -> bool {
        let is_within_limits = self.stream_bytes <= MAX_STREAM_BYTES
            && self.form_depth <= MAX_FORM_DEPTH
            && self.content.glyphs.len() < MAX_GLYPH_COUNT;
        self.content.is_damaged |= !is_within_limits;
        is_within_limits
    }

    fn run_stream(&mut self, stream: &ContentStream, resources: &Resources<'a>) {
        self.stream_bytes += stream.len() + FORM_OVERHEAD_BYTES;
        let mut stream_state = StreamState::default();
        let mut numbers = Vec::new();
        let is_complete = stream.visit_instructions(|instruction| {
            if !self.check_limits() {
                return ControlFlow::Break(());
            }
            numbers.clear();
            for operand in instruction.operands() {
                if let Object::Number(number) = operand {
                    numbers.push(number.as_f64());
                }
            }
            match instruction.operator[..] {
                [b'T', _] | [b'\'' | b'"'] | [b'B', b'T'] => self.run_text_operator(instruction, &numbers, resources),
                [b'B' | b'E', b'M', b'C'] | [b'B', b'D', b'C'] => {
                    self.run_marked_content_operator(instruction, resources, &mut stream_state);
                }
                [b'g', b's'] => self.apply_paint_parameters(find_name(instruction), resources),
                [b'D', b'o'] => self.draw_named_x_object(instruction, resources),
                _ => self.run_graphics_operator(&instruction.operator[..], &numbers, &mut stream_state),
            }
            ControlFlow::Continue(())
        });
        self.content.is_damaged |= !is_complete || !self.check_limits();
    }

    fn run_text_operator(&mut self, instruction: &Instruction, numbers: &[f64], resources: &Resources<'a>) {
        let text = &mut self.state.text;
        match (&instruction.operator[..], numbers) {
            (b"BT", _) => text.set_matrix(Affine::IDENTITY),
            (b"Tm", &[a, b, c, d, e, f]) => text.set_matrix(Affine::new([a, b, c, d, e, f])),
            (b"Td", &[.., x, y]) => text.move_line(x, y),
            (b"TD", &[.., x, y]) => {
                text.leading = -y;
                text.move_line(x, y);
            }
            (b"T*", _) => text.move_line(0.0, -text.leading),
            (b"Tc", &[spacing]) => text.character_spacing = spacing,
            (b"Tw", &[spacing]) => text.word_spacing = spacing,
            (b"Tz", &[percentage]) => text.horizontal_scale = percentage / 100.0,
            (b"TL", &[leading]) => text.leading = leading,
            (b"Ts", &[rise]) => text.rise = rise,
            (b"Tr", &[mode]) => self.state.paint.render_mode = mode as u8,
            (b"Tf", &[.., size]) => {
                text.font_size = size;
                text.font_index = self.fonts.load_font(&resources.fonts, find_name(instruction));
            }
            (b"Tj" | b"TJ", _) => self.show_text(instruction, resources),
            (b"'" | b"\"", _) => {
                if let &[word_spacing, character_spacing] = numbers {
                    (text.word_spacing, text.character_spacing) = (word_spacing, character_spacing);
                }
                text.move_line(0.0, -text.leading);
                self.show_text(instruction, resources);
            }
            _ => {}
        }
    }

    fn show_text(&mut self, instruction: &Instruction, resources: &Resources<'a>) {
        let font_index = self.state.text.font_index.or_else(|| self.fonts.load_font(&resources.fonts, b""));
        let Some(font) = font_index.map(|index| self.fonts.get_font(index)) else { return };
        let mut run = TextRun::new(&mut self.state.text, self.state.ctm, &self.state.paint, font, &mut self.content);
        match instruction.operands().last() {
            Some(Object::String(string)) => run.show_string(string.as_bytes()),
            Some(Object::Array(items)) => {
                for item in items.iter::<Object>() {
                    match item {
                        Object::String(string) => run.show_string(string.as_bytes()),
                        Object::Number(adjustment) => run.adjust_position(adjustment.as_f64()),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        run.finish();
    }

    fn run_marked_content_operator(
        &mut self,
        instruction: &Instruction,
        resources: &Resources<'a>,
        stream_state: &mut StreamState,
    ) {
        if &instruction.operator[..] == b"EMC" {
            let Some(sequence) = stream_state.marked_content.pop() else { return };
            self.state.paint.is_in_disabled_layer = sequence.was_in_disabled_layer;
            if let Some((start_index, text)) = sequence.actual_text {
                apply_actual_text(&mut self.content.glyphs, start_index, &text);
            }
            return;
        }
        let mut sequence =
            MarkedContent { actual_text: None, was_in_disabled_layer: self.state.paint.is_in_disabled_layer };
        match instruction.operands().last() {
            Some(Object::Dict(properties)) => {
                let text = properties.get::<object::String>("ActualText");
                sequence.actual_text = text.map(|text| (self.content.glyphs.len(), decode_text(text.as_bytes())));
            }
            Some(Object::Name(name)) if find_name(instruction) == b"OC" => {
                self.state.paint.is_in_disabled_layer |= self.is_layer_disabled(&resources.properties, name);
            }
            _ => {}
        }
        stream_state.marked_content.push(sequence);
    }

    fn is_layer_disabled(&self, parent: &Dict, key: &[u8]) -> bool {
        parent.contains_key(key) && self.layers.get_or_init(|| Layers::new(self.xref)).is_disabled(parent, key)
    }

    fn draw_named_x_object(&mut self, instruction: &Instruction, resources: &Resources<'a>) {
        let name = find_name(instruction);
        let Some(id) = get_referenced_id(&resources.x_objects, name) else { return };
        if !self.x_objects.contains_key(&id) {
            let stream = resources.x_objects.get::<Stream>(name);
            let is_disabled = stream.as_ref().is_some_and(|stream| self.is_layer_disabled(stream.dict(), b"OC"));
            self.x_objects.insert(id, stream.map(|stream| (Rc::new(XObject::new(stream)), is_disabled)));
        }
        let Some((x_object, is_disabled)) = self.x_objects[&id].clone() else {
            self.content.is_damaged = true;
            return;
        };
        let saved_paint = self.state.paint;
        self.state.paint.is_in_disabled_layer |= is_disabled;
        self.draw_x_object(&x_object, resources);
        self.state.paint = saved_paint;
    }

    fn draw_x_object(&mut self, x_object: &XObject<'a>, parent_resources: &Resources<'a>) {
        let XObject::Form { stream, matrix, resources } = x_object else { return self.draw_image() };
        let saved_state = self.state;
        self.state.ctm *= *matrix;
        self.form_depth += 1;
        self.run_stream(stream, resources.as_deref().unwrap_or(parent_resources));
        self.form_depth -= 1;
        self.state = saved_state;
    }

    fn draw_image(&mut self) {
        let bounds = self.state.ctm.transform_rect_bbox(Rect::new(0.0, 0.0, 1.0, 1.0));
        add_drawn_underscore(&mut self.content.glyphs, bounds);
        self.content.graphics.add_image(bounds, self.state.clip);
        self.content.painted_areas.add(bounds);
    }
}

fn find_name<'b>(instruction: &Instruction<'b, '_>) -> &'b [u8] {
    let name = instruction.operands().find_map(|operand| match operand {
        Object::Name(name) => Some(&name[..]),
        _ => None,
    });
    name.unwrap_or_default()
}
