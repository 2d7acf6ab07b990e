#![no_main]

mod sandbox;

libfuzzer_sys::fuzz_target!(|path: &str| {
    for tool in ["read_file", "stat", "list_dir"] {
        sandbox::call_tool(tool, [("path".to_owned(), path.into())].into_iter().collect());
    }
});
