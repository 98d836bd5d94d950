fn main() -> std::process::ExitCode {
    showdown_referee::main()
}
