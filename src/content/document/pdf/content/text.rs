//! Positions glyphs on the page (ISO 32000-2, 9.4).

use hayro::kurbo::{Affine, Point, Rect, Vec2};

use super::font::Font;
use super::model::{Glyph, MAX_GLYPH_COUNT, PageContent, Style, Visibility};
use super::paint::Paint;
use super::unicode::{is_right_to_left, normalize_glyph_text, reorder_bidirectional};

/// Text within this many degrees of an axis is on that axis. The lines of an OCR layer are often skewed.
const MAX_SKEW_DEGREES: f64 = 6.0;
/// Character spacing up to this many ems is tracking. More than that separates words or columns.
const MAX_TRACKING: f64 = 0.35;
const FIELD_FONT_SIZE: f64 = 9.0;

/// The text parameters of the graphics state.
#[derive(Clone, Copy)]
pub struct TextState {
    pub font_index: Option<usize>,
    pub font_size: f64,
    pub character_spacing: f64,
    pub word_spacing: f64,
    pub horizontal_scale: f64,
    pub leading: f64,
    pub rise: f64,
    pub matrix: Affine,
    pub line_matrix: Affine,
}

impl Default for TextState {
    fn default() -> Self {
        Self {
            font_index: None,
            font_size: 1.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            horizontal_scale: 1.0,
            leading: 0.0,
            rise: 0.0,
            matrix: Affine::IDENTITY,
            line_matrix: Affine::IDENTITY,
        }
    }
}

impl TextState {
    pub fn set_matrix(&mut self, matrix: Affine) {
        (self.matrix, self.line_matrix) = (matrix, matrix);
    }

    pub fn move_line(&mut self, x: f64, y: f64) {
        self.set_matrix(self.line_matrix.pre_translate(Vec2::new(x, y)));
    }
}

/// Draws the strings of one text-showing operator.
pub struct TextRun<'r, 'a> {
    state: &'r mut TextState,
    font: &'r mut Font<'a>,
    content: &'r mut PageContent,
    /// A glyph at the start of the run.
    template: Glyph,
    /// The writing direction in text space, with the horizontal scale.
    direction: Vec2,
    /// The movement for a unit of `offset`, and the page, in the coordinates of `template`.
    step: Vec2,
    page_bounds: Rect,
    is_on_facing_page: bool,
    /// The distance from the start of the run, in unscaled text space.
    offset: f64,
}

impl<'r, 'a> TextRun<'r, 'a> {
    pub fn new(
        state: &'r mut TextState,
        ctm: Affine,
        paint: &Paint,
        font: &'r mut Font<'a>,
        content: &'r mut PageContent,
    ) -> Self {
        let matrix = ctm * state.matrix;
        let linear = matrix.with_translation(Vec2::ZERO);
        let direction = if font.is_vertical { Vec2::new(0.0, -1.0) } else { Vec2::new(state.horizontal_scale, 0.0) };
        let page_step = (linear * direction.to_point()).to_vec2();
        let angle = quantize_angle(page_step * state.font_size.signum());
        let rotation = if angle == 0 { Affine::IDENTITY } else { Affine::rotate(-f64::from(angle).to_radians()) };
        let origin = rotation * (matrix * Point::new(0.0, state.rise));
        // The height at right angles to the baseline is not affected by a slant.
        let height = matrix.determinant().abs() / page_step.length() * direction.length();
        let size = height * state.font_size.abs() * font.em_size;
        let is_bold = font.style.is_bold || paint.render_mode == 2;
        let style = Style { color: paint.fill_color, is_bold, ..font.style };
        let template = Glyph {
            character: ' ',
            x0: origin.x,
            x1: origin.x,
            baseline: origin.y,
            size,
            angle,
            style,
            is_mapped: true,
            visibility: paint.classify_text(),
        };
        let step = (rotation * page_step.to_point()).to_vec2();
        let page_bounds = rotation.transform_rect_bbox(content.bounds).inflate(size, size);
        content.has_invisible_text |= paint.is_text_unpainted();
        Self {
            state,
            font,
            content,
            template,
            direction,
            step,
            page_bounds,
            is_on_facing_page: paint.is_on_facing_page,
            offset: 0.0,
        }
    }

    pub fn show_string(&mut self, mut bytes: &[u8]) {
        let TextState { font_size, word_spacing, character_spacing, .. } = *self.state;
        let sign = if self.font.is_vertical { -1.0 } else { 1.0 };
        let is_tracking = bytes.len() > 3 && character_spacing < MAX_TRACKING * font_size * self.font.em_size;

        while !bytes.is_empty() && self.content.glyphs.len() < MAX_GLYPH_COUNT {
            let (code, decoded) = self.font.read_code(bytes);
            bytes = &bytes[usize::from(code.len)..];
            let advance = decoded.advance * font_size;
            let is_tracked = is_tracking && decoded.characters.first().is_some_and(|c| c.is_alphanumeric());
            let tracking = if is_tracked { character_spacing } else { character_spacing.min(0.0) };
            let x0 = self.template.x0 + self.offset * self.step.x;
            let x1 = x0 + ((advance + tracking) * self.step.x).max(0.0);
            let baseline = self.template.baseline + self.offset * self.step.y;
            let is_on_page = self.page_bounds.contains((x0, baseline));
            let has_extent = self.template.size > 0.0 && x1.is_finite() && baseline.is_finite();
            if has_extent && (is_on_page || !self.is_on_facing_page) {
                let visibility = if is_on_page { self.template.visibility } else { Visibility::OutsidePage };
                let glyph = Glyph { x0, x1, baseline, is_mapped: decoded.is_mapped, visibility, ..self.template };
                spread_characters(&decoded.characters, glyph, &mut self.content.glyphs);
            }
            let is_word_space = code.len == 1 && code.value == 32;
            self.offset += advance + sign * (character_spacing + if is_word_space { word_spacing } else { 0.0 });
        }
    }

    /// `adjustment` is a number of a `TJ` array.
    pub fn adjust_position(&mut self, adjustment: f64) {
        let distance = adjustment / 1000.0 * self.state.font_size;
        self.offset += if self.font.is_vertical { distance } else { -distance };
    }

    pub fn finish(self) {
        self.state.matrix = self.state.matrix.pre_translate(self.direction * self.offset);
    }
}

fn quantize_angle(direction: Vec2) -> u16 {
    if direction.y == 0.0 && direction.x >= 0.0 {
        return 0;
    }
    let degrees = direction.atan2().to_degrees();
    let nearest_axis = (degrees / 90.0).round() * 90.0;
    let angle = if (degrees - nearest_axis).abs() <= MAX_SKEW_DEGREES { nearest_axis } else { degrees.round() };
    angle.rem_euclid(360.0) as u16
}

/// Divides the width of `extent` evenly among `characters`.
fn spread_characters(characters: &[char], extent: Glyph, glyphs: &mut Vec<Glyph>) {
    if let &[character] = characters {
        return glyphs.push(Glyph { character, ..extent });
    }
    let width = (extent.x1 - extent.x0) / characters.len() as f64;
    for (index, &character) in characters.iter().enumerate() {
        let x0 = extent.x0 + width * index as f64;
        glyphs.push(Glyph { character, x0, x1: x0 + width, ..extent });
    }
}

/// Replaces the glyphs from `start_index` with their `/ActualText`, unless they are on several lines.
pub fn apply_actual_text(glyphs: &mut Vec<Glyph>, start_index: usize, text: &str) {
    let Some(replaced @ &[first, ..]) = glyphs.get(start_index..) else { return };
    let is_one_line = replaced.iter().all(|glyph| (glyph.baseline - first.baseline).abs() < first.size);
    if !is_one_line || text.contains(char::REPLACEMENT_CHARACTER) {
        return;
    }
    let x0 = replaced.iter().map(|glyph| glyph.x0).fold(first.x0, f64::min);
    let x1 = replaced.iter().map(|glyph| glyph.x1).fold(first.x1, f64::max);
    glyphs.truncate(start_index);
    spread_characters(&normalize_glyph_text(text), Glyph { x0, x1, is_mapped: true, ..first }, glyphs);
}

/// Sets `text` as one line inside `rect`, level with a label beside the field or beside its first line.
pub fn add_field_value(glyphs: &mut Vec<Glyph>, text: &str, rect: Rect) {
    let mut characters: Vec<char> = text.trim().chars().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
    if characters.iter().copied().any(is_right_to_left) {
        characters = reorder_bidirectional(&String::from_iter(characters)).chars().collect();
    }
    let size = FIELD_FONT_SIZE;
    let baseline = rect.y0 + rect.height().min(size * 2.5) / 2.0 + size * 0.35;
    let x0 = rect.x0 + rect.width().min(size) * 0.2;
    let x1 = (x0 + characters.len() as f64 * size / 2.0).min(rect.x1 - (x0 - rect.x0));
    let style = Style { is_field_value: true, ..Style::default() };
    let extent = Glyph {
        character: ' ',
        x0,
        x1,
        baseline,
        size,
        angle: 0,
        style,
        is_mapped: true,
        visibility: Visibility::Visible,
    };
    glyphs.push(Glyph { x1: x0, ..extent });
    spread_characters(&characters, extent, glyphs);
    glyphs.push(Glyph { x0: x1, ..extent });
}

/// TeX draws an underscore as a short line on the baseline. Adds one if `line` is such a line after the last glyph.
pub fn add_drawn_underscore(glyphs: &mut Vec<Glyph>, line: Rect) {
    let Some(&last) = glyphs.last().filter(|last| last.angle == 0 && last.character != '√') else { return };
    let is_on_baseline = (-0.06..0.03).contains(&((line.center().y - last.baseline) / last.size));
    let has_letter_width = (0.25..0.65).contains(&(line.width() / last.size)) && line.height() < 0.1 * last.size;
    let is_adjacent = (-0.02..0.7).contains(&((line.x0 - last.x1) / last.size));
    if is_on_baseline && has_letter_width && is_adjacent {
        glyphs.push(Glyph { character: '_', x0: line.x0, x1: line.x1, is_mapped: true, ..last });
    }
}
