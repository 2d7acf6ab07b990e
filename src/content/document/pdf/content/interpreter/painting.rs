//! Runs the operators that set the graphics state and paint paths.

use hayro::hayro_syntax::object::Dict;
use hayro::hayro_syntax::page::Resources;
use hayro::kurbo::{Affine, Point};

use super::{GraphicsState, Interpreter, StreamState};
use crate::content::document::pdf::content::paint::{PaintParameters, convert_color};
use crate::content::document::pdf::content::text::add_drawn_underscore;
use crate::content::document::pdf::content::visibility::is_facing_page;
use crate::content::document::pdf::objects::get_referenced_id;

/// A thinner stroke, in points, is no background for text.
const MIN_BACKGROUND_LINE_WIDTH: f64 = 3.0;

impl<'a> Interpreter<'a, '_> {
    pub(super) fn run_graphics_operator(&mut self, operator: &[u8], numbers: &[f64], stream_state: &mut StreamState) {
        let (state, path) = (&mut self.state, &mut stream_state.path);
        match (operator, numbers) {
            (b"m", &[x, y]) => path.move_to(state.ctm * Point::new(x, y)),
            (b"l", &[x, y]) => path.line_to(state.ctm * Point::new(x, y)),
            (b"c" | b"v" | b"y", &[.., x, y]) => path.curve_to(state.ctm * Point::new(x, y)),
            (b"h", _) => path.close(),
            (b"re", &[x, y, width, height]) => {
                path.move_to(state.ctm * Point::new(x, y));
                for corner in [(x + width, y), (x + width, y + height), (x, y + height), (x, y)] {
                    path.line_to(state.ctm * Point::from(corner));
                }
            }
            (b"q", _) => stream_state.saved_states.push(*state),
            (b"Q", _) => {
                // A marked-content sequence is independent of the state stack.
                let is_in_disabled_layer = state.paint.is_in_disabled_layer;
                *state = stream_state.saved_states.pop().unwrap_or(*state);
                state.paint.is_in_disabled_layer = is_in_disabled_layer;
            }
            (b"w", &[width]) => state.paint.line_width = width,
            (b"sh", _) => self.content.painted_areas.add(state.clip),
            (b"cs", _) => state.paint.fill_color = [0; 3],
            (b"cm", &[a, b, c, d, e, f]) => state.ctm *= Affine::new([a, b, c, d, e, f]),
            (b"g" | b"rg" | b"k", _) => state.paint.fill_color = convert_color(numbers),
            // One component is as likely to be a tint, where 1 is dark, as a gray level, where 1 is white.
            (b"sc" | b"scn", &[tint]) => state.paint.fill_color = convert_color(&[tint.min(0.99)]),
            (b"sc" | b"scn", _) => state.paint.fill_color = convert_color(numbers),
            (b"W" | b"W*", _) => stream_state.is_clipping = true,
            (b"BI", _) => self.draw_image(),
            (b"S" | b"s" | b"f" | b"F" | b"f*" | b"B" | b"B*" | b"b" | b"b*" | b"n", _) => {
                self.paint_path(operator[0], stream_state);
            }
            _ => {}
        }
    }

    pub(super) fn apply_paint_parameters(&mut self, name: &[u8], resources: &Resources<'a>) {
        let load = || PaintParameters::new(&resources.ext_g_states.get::<Dict>(name).unwrap_or_default());
        let parameters = match get_referenced_id(&resources.ext_g_states, name) {
            Some(id) => *self.paint_parameters.entry(id).or_insert_with(load),
            None => load(),
        };
        self.state.paint.apply(parameters);
    }

    fn paint_path(&mut self, operator: u8, StreamState { path, is_clipping, .. }: &mut StreamState) {
        if matches!(operator, b's' | b'b') {
            path.close();
        }
        let GraphicsState { ctm, clip, paint, .. } = self.state;
        let bounds = path.compute_bounds();
        if matches!(operator, b'f' | b'F' | b'B' | b'b') && !paint.is_in_disabled_layer {
            self.content.graphics.add_fill(path, paint.fill_color, clip);
            if let Some(bounds) = bounds
                && !paint.is_fill_colorless()
            {
                self.content.painted_areas.add(bounds);
            }
        }
        if matches!(operator, b'S' | b's' | b'B' | b'b') && !paint.is_in_disabled_layer {
            self.content.graphics.add_stroke(path, clip);
            let width = paint.line_width * ctm.determinant().abs().sqrt();
            if let Some(bounds) = bounds
                && width >= MIN_BACKGROUND_LINE_WIDTH
            {
                self.content.painted_areas.add(bounds.inflate(width, width));
            }
        }
        match (bounds, std::mem::take(is_clipping)) {
            (Some(bounds), true) => {
                self.state.clip = clip.intersect(bounds);
                self.state.paint.is_on_facing_page |= is_facing_page(bounds, self.content.bounds);
            }
            (Some(bounds), false) if operator != b'n' => add_drawn_underscore(&mut self.content.glyphs, bounds),
            _ => {}
        }
        path.clear();
    }
}
