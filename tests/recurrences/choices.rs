//! `min`, `max`, policies and `endless`.

use cyclic_dp::problems::Extras;

use super::common::every_kind;
use super::{gives, parse, refused};

#[track_caller]
fn chooses(text: &str, wanted: &[&str]) {
    for options in every_kind() {
        let report = parse(text).unwrap().solve(Extras { all: false, policy: true }, &options);
        let lines =
            report.unwrap().policy.into_iter().map(|(state, option)| format!("{state}: {option}"));
        assert_eq!(lines.collect::<Vec<_>>(), wanted);
    }
}

#[test]
fn choices_nest_inside_sums_and_each_other() {
    gives("x = max(1, min(2 + x / 2, 3)); solve x", "3");
    gives("x = avg(max(d, x - 1) for d in 1..6); solve x", "4");
    gives("x = 5 - max(x / 2, 1); solve x", "10/3");
    gives("x = 1 + 2 * min(x / 4, 9); solve x", "2");
}

#[test]
fn an_option_is_called_by_its_name_its_text_or_its_loop_variables() {
    chooses("x = max(stop: 1, go: 1 + x / 2); solve x", &["x: go"]);
    chooses("x = max(1, 1 +   x / 2); solve x", &["x: 1 + x / 2"]);
    chooses("x = min(a - b + x / 2 for a in 3..4 for b in 1..2); solve x", &["x: a = 3, b = 2"]);
}

#[test]
fn named_options_are_in_the_policy_even_with_no_unknown() {
    chooses("E[i] = max(keep: i, swap: 3 - i); solve E[1], E[2]", &["E[1]: swap", "E[2]: keep"]);
    chooses("x = min(a: 2, b: 1); solve x", &["x: b"]);
}

#[test]
fn a_nested_choice_is_called_by_its_place() {
    let text = "x = avg(max(stop: d, roll: x) for d in [0, 2]) / 2; solve x";
    chooses(text, &["x (choice at 1:9, d = 0): roll", "x (choice at 1:9, d = 2): stop"]);
}

#[test]
fn each_case_of_a_line_has_its_own_options() {
    let text = "E[i] = min(a: E[1], b: 9) if i == 0 else max(c: 1, d: E[2]) if i == 1\nE[2] = 4\nsolve E[0]";
    chooses(text, &["E[0]: a", "E[1]: d"]);
}

#[test]
fn a_tie_goes_to_the_option_that_gets_there() {
    chooses("x = max(stay: x, leave: 1); solve x", &["x: leave"]);
}

#[test]
fn endless_says_what_a_free_loop_is_worth() {
    let text = "x = min(wait: y, pay: 7); y = x; solve x";
    refused(text, "x", &["at no cost, in x, y", "`endless 0`", "`endless inf`"]);
    for (endless, value, policy) in [("0", "0", "x: wait"), ("inf", "7", "x: pay")] {
        let text = format!("endless {endless}; {text}");
        gives(&text, value);
        chooses(&text, &[policy]);
    }
}

#[test]
fn a_choice_avoids_or_seeks_a_loop_that_costs() {
    gives(
        "x = min(1 + x, 7); y = max(1 + y, 7); z = min(1 + z, 2 + z); solve x, y, z",
        "7, inf, inf",
    );
}

#[test]
fn a_loss_that_a_loop_cannot_reach_does_not_make_it_ambiguous() {
    gives("x = max(x, 1); y = x - 3; solve y", "-2");
    gives("x = 2 * max(4, x); y = x - 1; solve y", "inf");
    gives("x = 2 * min(-4, x) + z; z = 0; y = x + 1; endless 0; solve y", "-inf");
    let bets = "W[0] = 0; W[4] = 1
        \nW[s] = max(0.4 * W[s + b] + 0.6 * W[s - b] for b in 0..min(s, 4 - s))";
    gives(&format!("{bets}\nProfit = 4 * W[2] - 2; solve Profit"), "-2/5");
}
