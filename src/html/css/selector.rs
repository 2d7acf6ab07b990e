//! Configures the `selectors` parser. scraper's own configuration rejects `&` and pseudo-classes such as `:hover`.

use std::fmt;

use cssparser::{CowRcStr, ParseError, Parser, ToCss, match_ignore_ascii_case};
use html5ever::Namespace;
use scraper::selector::{CssLocalName, CssString};
use selectors::parser::{self, SelectorParseErrorKind};

pub type Selector = parser::Selector<PageSelectors>;
pub type SelectorList = parser::SelectorList<PageSelectors>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageSelectors;

impl parser::SelectorImpl for PageSelectors {
    type ExtraMatchingData<'a> = ();
    type AttrValue = CssString;
    type Identifier = CssLocalName;
    type LocalName = CssLocalName;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = CssLocalName;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = CssLocalName;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

/// A pseudo-class, by when it matches on a page that has just loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PseudoClass {
    Always,
    /// A state that needs user input, such as `:hover`.
    Never,
    HasAttribute(&'static str),
    Language(String),
}

/// Any pseudo-element. Its rules do not apply to the element's own text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PseudoElement;

impl parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        *self == Self::Never
    }
}

impl parser::PseudoElement for PseudoElement {}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, ":{self:?}")
    }
}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        write!(output, "::{self:?}")
    }
}

type SelectorResult<T> = Result<T, ParseError<SelectorParseErrorKind>>;

impl<'i> parser::Parser<'i> for PageSelectors {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> SelectorResult<PseudoClass> {
        Ok(match_ignore_ascii_case! { &name,
            "defined" | "read-only" => PseudoClass::Always,
            "link" | "any-link" => PseudoClass::HasAttribute("href"),
            "checked" => PseudoClass::HasAttribute("checked"),
            "disabled" => PseudoClass::HasAttribute("disabled"),
            "open" => PseudoClass::HasAttribute("open"),
            _ => PseudoClass::Never,
        })
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        arguments: &mut Parser<'i>,
        _after_part: bool,
    ) -> SelectorResult<PseudoClass> {
        let argument = arguments.expect_ident_or_string()?.to_ascii_lowercase();
        Ok(match_ignore_ascii_case! { &name,
            "lang" => PseudoClass::Language(argument),
            "dir" => if argument == "ltr" { PseudoClass::Always } else { PseudoClass::Never },
            _ => PseudoClass::Never,
        })
    }

    fn parse_pseudo_element(&self, _name: CowRcStr<'i>) -> SelectorResult<PseudoElement> {
        Ok(PseudoElement)
    }
}
