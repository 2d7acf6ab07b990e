fn main() -> std::process::ExitCode {
    lookout::cli::run()
}
