#![no_main]

use lookout::base::Deadline;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = lookout::web::crawl::parse_sitemap(bytes.into(), 0, &Deadline::unbounded(Default::default()));
});
