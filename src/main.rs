fn main() -> std::process::ExitCode {
    seta::main(std::env::args_os(), None).into()
}
