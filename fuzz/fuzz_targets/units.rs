//! Sizes, times and statuses.
#![no_main]

use lookout::base::{size, time};
use lookout::geoip::StatusFilter;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(size::Size(bytes)) = text.to_owned().try_into() {
        assert!(size::format_exact_size(bytes).starts_with(&bytes.to_string()));
    }
    if let Ok(time::Time(epoch)) = text.to_owned().try_into() {
        assert!(time::format_iso(epoch).contains('T'));
    }
    let _ = StatusFilter::try_from(text.to_owned());
});
