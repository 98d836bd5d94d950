//! The choice between text and JSON, which most commands offer.

#[derive(Clone, Copy, clap::Args)]
#[group(skip)]
pub struct Output {
    /// Print one JSON object and nothing else on stdout
    #[arg(long)]
    pub json: bool,
}
