//! `cyclic dice`.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use cyclic_dp::field::Decimal;
use cyclic_dp::problems::dice;
use cyclic_dp::render::json;
use cyclic_dp::{Refusal, Value};

use super::Output;
use super::common::{Arithmetic, read};

/// Solve the dice game with a reset, in the judge's format (ZOJ 3329)
///
/// The input is the number of cases, then `n K1 K2 K3 a b c` for each. The output is the expected
/// number of rolls in each case.
#[derive(Parser)]
#[command(
    bin_name = "cyclic dice",
    after_help = "Example:\n  echo '1  500 6 6 6 1 1 1' | cyclic dice"
)]
pub struct Dice {
    /// The input; `-` is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    arithmetic: Arithmetic,
    /// How to solve each case
    #[arg(long, value_enum, default_value = "auto")]
    method: Method,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// The coefficient trick, skipping ahead by doubling where that is quicker
    Auto,
    /// Write `E[i]` as `A[i] + B[i] E[0]`, and fill both from n down
    Coefficients,
    /// Build the system of n + 1 unknowns and factor it
    Lu,
}

impl Dice {
    pub fn run(self) -> Result<Output, Refusal> {
        let source = read(&self.file)?;
        let games = dice::parse(&source)?;
        let method = match self.method {
            Method::Auto => dice::Method::Auto,
            Method::Coefficients => dice::Method::Coefficients,
            Method::Lu => dice::Method::Lu,
        };
        let solved = dice::solve(&games, method, &self.arithmetic.options());
        let values = solved.map_err(|refusal| refusal.in_file(source.name()))?;
        let endless = games.iter().position(|game| game.faces() == [1; 3]).map(|case| case + 1);
        let mut output = if self.json {
            let answer = |(game, value): (&dice::Game, _)| json::answer(&game.to_string(), &value);
            let results: Vec<_> = games.iter().zip(values).map(answer).collect();
            Output::json(&serde_json::json!({ "results": results }))
        } else {
            Output::text(lines(values, source.into_text()))
        };
        let never_ends =
            |case| format!("note: case {case} never ends, because every roll resets the counter");
        output.notes.extend(endless.map(never_ends));
        Ok(output)
    }
}

/// Writes over `old`, because fresh memory costs as much here as the arithmetic.
fn lines(answers: dice::Answers, old: String) -> String {
    const DIGITS: u32 = 16;
    let mut text = old.into_bytes();
    text.clear();
    if let Some(doubles) = answers.as_doubles() {
        // Two short loops overlap their steps far better than one long one.
        let mut decimals = Vec::new();
        for batch in doubles.chunks(32) {
            decimals.extend(batch.iter().map(|&double| Decimal::new(double.into(), DIGITS)));
            for decimal in decimals.drain(..) {
                decimal.append_to(&mut text);
                text.push(b'\n');
            }
        }
    } else {
        for value in answers {
            match value {
                Value::Decimal { value, .. } => Decimal::new(value, DIGITS).append_to(&mut text),
                other => text.extend(other.to_string().bytes()),
            }
            text.push(b'\n');
        }
    }
    String::from_utf8(text).expect("ASCII")
}
