//! Equations in linear form, such as `3/4`, `10^6` and `sqrt(x)`.

mod linear;
mod mathml;
mod omml;
#[cfg(test)]
mod tests;

pub use mathml::format_mathml;
pub use omml::format_omml;
