//! Content selection, Markdown, and the sections of that.
#![no_main]

use lookout::base::Deadline;
use lookout::html;
use lookout::search::rank::Query;
use lookout::web::sections;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let url: url::Url = "https://example.com/".parse().unwrap();
    if let Ok(page) = html::extract(text, &url, &Deadline::unbounded(Default::default())) {
        html::without_link_targets(&page.markdown);
        if let Ok(mut query) = Query::parse(&page.title) {
            sections::select_best(&page.markdown, &mut query);
        }
    }
});
