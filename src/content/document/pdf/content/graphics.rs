//! Reduces paths to what layout analysis uses: ruling lines, shaded boxes and the bounds of other shapes.

use hayro::kurbo::{Affine, Line, Point, Rect};

/// A filled rectangle that is thinner than this, in points, is a ruling line.
const MAX_RULE_THICKNESS: f64 = 3.0;
/// How far, in points, a segment may deviate from an axis and still be parallel to it.
const AXIS_TOLERANCE: f64 = 0.5;
const MAX_OUTLINE_HEIGHT: f64 = 40.0;
/// Further items of a kind are ignored. No table has this many.
const MAX_ITEM_COUNT: usize = 20_000;
/// Further painted areas are merged into the last one, which bounds the cost of a lookup.
const MAX_PAINTED_AREA_COUNT: usize = 1024;
pub const WHITE: [u8; 3] = [255; 3];

#[derive(Default)]
pub struct Graphics {
    /// Each has zero height or zero width.
    pub rules: Vec<Rect>,
    /// Filled rectangles, with their colour.
    pub boxes: Vec<(Rect, [u8; 3])>,
    /// The bounds of shapes that have curves or diagonals.
    pub shapes: Vec<Rect>,
    pub images: Vec<Rect>,
    /// The number of filled shapes that could be letters.
    pub outline_count: usize,
}

impl Graphics {
    /// `transform` is a rotation by a multiple of 90 degrees, or a reflection.
    pub fn transform(&self, transform: Affine) -> Self {
        let transform_all = |rects: &[Rect]| rects.iter().map(|&rect| transform.transform_rect_bbox(rect)).collect();
        Self {
            rules: transform_all(&self.rules),
            boxes: self.boxes.iter().map(|&(rect, color)| (transform.transform_rect_bbox(rect), color)).collect(),
            shapes: transform_all(&self.shapes),
            images: transform_all(&self.images),
            outline_count: self.outline_count,
        }
    }

    pub fn add_stroke(&mut self, path: &Path, clip: Rect) {
        for segment in &path.straight_segments {
            self.add_rule(Rect::from_points(segment.p0, segment.p1), clip);
        }
        for subpath in path.subpaths.iter().filter(|subpath| !subpath.is_rectilinear) {
            push_clipped(&mut self.shapes, subpath.bounds, clip);
        }
    }

    pub fn add_fill(&mut self, path: &Path, color: [u8; 3], clip: Rect) {
        for &Subpath { bounds, is_rectilinear, segment_count } in &path.subpaths {
            let is_thin = bounds.size().min_side() < MAX_RULE_THICKNESS;
            if segment_count > 4 && bounds.height() < MAX_OUTLINE_HEIGHT {
                self.outline_count += 1;
            }
            if is_thin && (is_rectilinear || bounds.size().max_side() > MAX_OUTLINE_HEIGHT) {
                self.add_rule(bounds, clip);
            } else if !is_rectilinear {
                push_clipped(&mut self.shapes, bounds, clip);
            } else if color != WHITE && bounds.overlaps(clip) {
                self.add_box(bounds.intersect(clip), color);
            }
        }
    }

    pub fn add_image(&mut self, bounds: Rect, clip: Rect) {
        if bounds.size().min_side() < AXIS_TOLERANCE * 2.0 {
            self.add_rule(bounds, clip);
        }
        push_clipped(&mut self.images, bounds, clip);
    }

    /// Keeps the centre line of `bounds`, along its longer side.
    pub fn add_rule(&mut self, bounds: Rect, clip: Rect) {
        let Point { x, y } = bounds.center();
        let is_horizontal = bounds.width() >= bounds.height();
        let rule = if is_horizontal { Rect { y0: y, y1: y, ..bounds } } else { Rect { x0: x, x1: x, ..bounds } };
        if bounds.size().max_side() >= MAX_RULE_THICKNESS {
            push_clipped(&mut self.rules, rule, clip.inflate(1.0, 1.0));
        }
    }

    /// Word shades a cell and then each line in it again, which adds no visible edge.
    fn add_box(&mut self, bounds: Rect, color: [u8; 3]) {
        let mut recent_boxes = self.boxes.iter().rev().take(16);
        let is_invisible =
            recent_boxes.any(|other| other.1 == color && other.0.inflate(1.0, 1.0).contains_rect(bounds));
        if !is_invisible && self.boxes.len() < MAX_ITEM_COUNT {
            self.boxes.push((bounds, color));
        }
    }
}

fn push_clipped(rects: &mut Vec<Rect>, rect: Rect, clip: Rect) {
    if rect.is_finite() && rect.overlaps(clip) && rects.len() < MAX_ITEM_COUNT {
        rects.push(rect.intersect(clip));
    }
}

/// The path under construction, in page coordinates.
#[derive(Default)]
pub struct Path {
    subpaths: Vec<Subpath>,
    /// The segments that are parallel to an axis.
    straight_segments: Vec<Line>,
    start: Point,
    current: Point,
}

struct Subpath {
    bounds: Rect,
    is_rectilinear: bool,
    segment_count: usize,
}

impl Path {
    pub fn move_to(&mut self, point: Point) {
        (self.start, self.current) = (point, point);
        self.subpaths.push(Subpath { bounds: Rect::from_points(point, point), is_rectilinear: true, segment_count: 0 });
    }

    pub fn line_to(&mut self, point: Point) {
        let is_straight = Rect::from_points(self.current, point).size().min_side() <= AXIS_TOLERANCE;
        if is_straight {
            self.straight_segments.push(Line::new(self.current, point));
        }
        self.add_segment(point, is_straight);
    }

    pub fn curve_to(&mut self, point: Point) {
        self.add_segment(point, false);
    }

    pub fn close(&mut self) {
        if self.current != self.start {
            self.line_to(self.start);
        }
    }

    pub fn compute_bounds(&self) -> Option<Rect> {
        self.subpaths.iter().map(|subpath| subpath.bounds).reduce(|a, b| a.union(b))
    }

    pub fn clear(&mut self) {
        self.subpaths.clear();
        self.straight_segments.clear();
    }

    fn add_segment(&mut self, end: Point, is_straight: bool) {
        self.current = end;
        if let Some(subpath) = self.subpaths.last_mut() {
            subpath.bounds = subpath.bounds.union_pt(end);
            subpath.is_rectilinear &= is_straight;
            subpath.segment_count += 1;
        }
    }
}

/// The bounds of everything but text that may colour the page, in any drawing order.
#[derive(Default)]
pub struct PaintedAreas(Vec<Rect>);

impl PaintedAreas {
    pub fn add(&mut self, area: Rect) {
        match self.0.get_mut(MAX_PAINTED_AREA_COUNT - 1) {
            Some(last) => *last = last.union(area),
            None => self.0.push(area),
        }
    }

    pub fn overlaps(&self, rect: Rect) -> bool {
        self.0.iter().any(|area| area.overlaps(rect))
    }
}
