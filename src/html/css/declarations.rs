//! The CSS declarations that hide or show text.

use cssparser::{Delimiter, ParseError, Parser, Token, match_ignore_ascii_case, parse_important};

pub type ParseResult<T> = Result<T, ParseError<()>>;

/// Text with a smaller font size is unreadable and counts as hidden.
const MIN_FONT_SIZE_PX: f32 = 1.0;
/// The default font size, which converts relative units.
const EM_PX: f32 = 16.0;

#[derive(Clone, Copy)]
pub enum Property {
    Display,
    ContentVisibility,
    Visibility,
    FontSize,
}

pub const PROPERTY_COUNT: usize = 4;

/// The effect of a property value on the element's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Hide,
    Show,
    /// The text is hidden if that of the parent is, as with `font-size: 2em`.
    Inherit,
}

#[derive(Clone, Copy)]
pub struct Declaration {
    pub effect: Effect,
    pub is_important: bool,
}

/// The winning declaration of each [`Property`] within one block.
#[derive(Clone, Copy, Default)]
pub struct Declarations(pub [Option<Declaration>; PROPERTY_COUNT]);

impl Declarations {
    /// Parses the value of a `style` attribute.
    pub fn from_attribute(style: &str) -> Self {
        let mut declarations = Self::default();
        let mut input = Parser::new(style);
        while !input.is_exhausted() {
            // CSS ignores an invalid declaration and continues with the next.
            let _ = input.parse_until_after(Delimiter::Semicolon, |input| {
                let name = input.expect_ident_cloned()?;
                input.expect_colon()?;
                declarations.parse_value(&name, input)
            });
        }
        declarations
    }

    /// Records the declaration of property `name`. Fails if the value is invalid, or is the start of a nested rule.
    pub fn parse_value(&mut self, name: &str, input: &mut Parser) -> ParseResult<()> {
        type ParseEffect = fn(&mut Parser) -> ParseResult<Effect>;
        let (property, parse_effect): (Property, ParseEffect) = match_ignore_ascii_case! { name,
            "display" => (Property::Display, parse_display),
            "content-visibility" => (Property::ContentVisibility, parse_visibility),
            "visibility" => (Property::Visibility, parse_visibility),
            "font-size" => (Property::FontSize, parse_font_size),
            "font" => (Property::FontSize, parse_font),
            _ => return skip_value(input),
        };
        let effect = input.parse_until_before(Delimiter::Bang, |input| match input.try_parse(parse_global_value) {
            Ok(effect) => Ok(effect),
            Err(_) => parse_effect(input),
        })?;
        let is_important = input.try_parse(parse_important).is_ok();
        input.expect_exhausted()?;
        let slot = &mut self.0[property as usize];
        if is_important || !slot.is_some_and(|previous| previous.is_important) {
            *slot = Some(Declaration { effect, is_important });
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn can_hide(&self) -> bool {
        self.0.iter().flatten().any(|declaration| declaration.effect == Effect::Hide)
    }
}

/// Consumes the rest of a value. Fails at a `{}` block, so that `a:hover { … }` is parsed again as a nested rule.
fn skip_value(input: &mut Parser) -> ParseResult<()> {
    while let Ok(token) = input.next() {
        if matches!(token, Token::CurlyBracketBlock) {
            return Err(ParseError::unexpected_token());
        }
    }
    Ok(())
}

/// Parses a value that every property accepts. A `var()` is not substituted, and counts as visible.
fn parse_global_value(input: &mut Parser) -> ParseResult<Effect> {
    match input.next()?.clone() {
        Token::Ident(keyword) => match_ignore_ascii_case! { &keyword,
            "initial" => Ok(Effect::Show),
            "inherit" | "unset" | "revert" | "revert-layer" => Ok(Effect::Inherit),
            _ => Err(ParseError::unexpected_token()),
        },
        Token::Function(name) if name.eq_ignore_ascii_case("var") => skip_value(input).map(|()| Effect::Show),
        _ => Err(ParseError::unexpected_token()),
    }
}

fn parse_display(input: &mut Parser) -> ParseResult<Effect> {
    if input.try_parse(|input| input.expect_ident_matching("none")).is_ok() {
        return Ok(Effect::Hide);
    }
    const PREFIXES: [&str; 10] =
        ["block", "inline", "flex", "grid", "table", "flow", "contents", "list-item", "ruby", "-webkit-"];
    loop {
        let keyword = input.expect_ident()?.to_ascii_lowercase();
        if !PREFIXES.iter().any(|prefix| keyword.starts_with(prefix)) {
            return Err(ParseError::unexpected_token());
        }
        if input.is_exhausted() {
            return Ok(Effect::Show);
        }
    }
}

fn parse_visibility(input: &mut Parser) -> ParseResult<Effect> {
    match_ignore_ascii_case! { input.expect_ident()?,
        "hidden" | "collapse" => Ok(Effect::Hide),
        "visible" | "auto" => Ok(Effect::Show),
        _ => Err(ParseError::unexpected_token()),
    }
}

fn parse_font_size(input: &mut Parser) -> ParseResult<Effect> {
    let (size_px, readable_effect) = match input.next()?.clone() {
        Token::Number { value: 0.0, .. } => return Ok(Effect::Hide),
        Token::Percentage { unit_value, .. } => (unit_value * EM_PX, Effect::Inherit),
        Token::Dimension { value, unit, .. } => match_ignore_ascii_case! { &unit,
            "em" | "ex" | "ch" => (value * EM_PX, Effect::Inherit),
            "px" | "pt" => (value, Effect::Show),
            // The scale of `rem` and the viewport units varies, so only zero is known to be unreadable.
            _ => return Ok(if value == 0.0 { Effect::Hide } else { Effect::Show }),
        },
        Token::Ident(keyword) => {
            return match_ignore_ascii_case! { &keyword,
                "smaller" | "larger" => Ok(Effect::Inherit),
                "xx-small" | "x-small" | "small" | "medium" | "large" | "x-large" | "xx-large" | "xxx-large" => {
                    Ok(Effect::Show)
                },
                _ => Err(ParseError::unexpected_token()),
            };
        }
        // `calc(0px)` is read. An expression of several terms is not evaluated.
        Token::Function(_) => return Ok(input.parse_nested_block(parse_font_size).unwrap_or(Effect::Show)),
        _ => return Err(ParseError::unexpected_token()),
    };
    if size_px < 0.0 {
        return Err(ParseError::unexpected_token());
    }
    Ok(if size_px < MIN_FONT_SIZE_PX { Effect::Hide } else { readable_effect })
}

/// Reads the size in the `font` shorthand, where it follows the optional style and weight.
fn parse_font(input: &mut Parser) -> ParseResult<Effect> {
    loop {
        if let Ok(effect) = input.try_parse(parse_font_size) {
            return skip_value(input).map(|()| effect);
        }
        if matches!(input.next()?, Token::CurlyBracketBlock) {
            return Err(ParseError::unexpected_token());
        }
    }
}
