//! Chooses the number types for a solve, and moves to a finer one where an answer needs it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::{Arithmetic, ITERATION};
use super::error::Stop;
use super::solver::{Findings, Solver, Status};
use super::{Error, Method, Numbers, Options, Solution, Stats, Value};
use crate::field::{Floats, Rationals, WideFloats};
use crate::system::System;

/// How good the values of states must be, before they are combined into answers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Demand {
    /// Of the kind that the options name.
    Usual,
    /// At least in wide floats.
    Wide,
    Exact,
}

impl Demand {
    /// Runs `attempt` at each demand in turn, until it gives answers that are accurate enough, and
    /// converts them to the kind wanted. `Ok(None)` if even exact values give it no answer.
    pub fn escalate<E: From<Error>>(
        numbers: Numbers,
        mut attempt: impl FnMut(Self) -> Result<Option<Vec<Value>>, E>,
    ) -> Result<Option<Vec<Value>>, E> {
        let demands: &[Self] = match numbers {
            Numbers::Decimal => &[Self::Usual, Self::Wide, Self::Exact],
            Numbers::Modulo(_) => &[Self::Usual, Self::Exact],
            Numbers::Exact => &[Self::Exact],
        };
        for &demand in demands {
            if let Some(answers) =
                attempt(demand)?.filter(|answers| answers.iter().all(Value::is_accurate))
            {
                let converted = answers.into_iter().map(|answer| answer.into_kind(numbers));
                return Ok(Some(converted.collect::<Result<_, _>>()?));
            }
        }
        Ok(None)
    }
}

/// The values of the `wanted` states. Only what they depend on is solved.
///
/// Time is linear in the terms, plus the elimination of each strongly connected block.
///
/// # Errors
/// If a value is undefined or ambiguous, or past a limit of memory; see [`Error`].
///
/// # Panics
/// If a wanted state is not in the system.
pub fn solve(system: &System, wanted: &[usize], options: &Options) -> Result<Solution, Error> {
    let mut solution = solve_to(system, wanted, options, Demand::Usual)?;
    let values = solution.values.into_iter().map(|value| value.into_kind(options.numbers));
    solution.values = values.collect::<Result<_, _>>()?;
    Ok(solution)
}

/// As [`solve`], but any value may come back as a fraction.
pub(crate) fn solve_to(
    system: &System,
    wanted: &[usize],
    options: &Options,
    demand: Demand,
) -> Result<Solution, Error> {
    let start = std::time::Instant::now();
    let (values, policy) = (vec![None; wanted.len()], Vec::new());
    let mut run =
        Run { system, wanted, options, values, policy, endless: None, stats: Stats::default() };
    let is_iterative = matches!(options.method, Method::Iteration | Method::ValueIteration);
    match (options.numbers, demand) {
        (Numbers::Decimal, Demand::Usual) if options.method != Method::Lifting => {
            run.pass(Floats, None, true)?;
            if run.stats.methods.contains(&ITERATION) && !is_iterative {
                run.pass(Floats, None, false)?;
            }
            if options.method != Method::Iteration {
                run.pass(WideFloats, None, false)?;
            }
            if is_iterative && !run.missing().is_empty() {
                return Err(Error::MethodFails(run.missing()));
            }
        }
        _ if options.method == Method::Iteration => {
            return Err(Error::MethodFails(wanted.to_vec()));
        }
        (Numbers::Decimal, Demand::Wide) => run.pass(WideFloats, None, false)?,
        (Numbers::Modulo(field), Demand::Usual) if !system.has_choices() => {
            run.pass(field, None, false)?
        }
        _ => {}
    }
    let may_cancel = options.numbers == Numbers::Decimal && system.unique;
    run.finish_exactly(demand).map_err(|error| match error {
        Error::TooManyDigits if may_cancel => Error::Cancellation,
        other => other,
    })?;
    run.stats.time = start.elapsed();
    Ok(run.into_solution())
}

struct Run<'a> {
    system: &'a System,
    wanted: &'a [usize],
    options: &'a Options,
    values: Vec<Option<Value>>,
    policy: Vec<u32>,
    endless: Option<Vec<usize>>,
    stats: Stats,
}

/// What floats have proven about a system, to spare an exact pass most of its work.
struct Guide {
    findings: Findings,
    /// The system without the rows that surely lose, or the states that are 0 or infinite.
    contenders: System,
    /// The row of the full system for each of its rows.
    origins: Vec<u32>,
}

impl Run<'_> {
    fn missing(&self) -> Vec<usize> {
        let unknown = self.wanted.iter().zip(&self.values).filter(|(_, value)| value.is_none());
        unknown.map(|(&state, _)| state).collect()
    }

    /// Solves the states still missing in one field, and keeps the values that are good enough.
    fn pass<F: Arithmetic>(
        &mut self,
        field: F,
        guide: Option<&Guide>,
        may_iterate: bool,
    ) -> Result<(), Error> {
        let roots = self.missing();
        let system = guide.map_or(self.system, |guide| &guide.contenders);
        if roots.is_empty() {
            return Ok(());
        }
        let Some(mut solver) = Solver::new(field, system, self.options) else { return Ok(()) };
        solver.strategy.may_iterate = may_iterate;
        if let Some(guide) = guide {
            solver.follow(&guide.findings);
        }
        if !self.attempt(&mut solver, &roots)? {
            return Ok(());
        }
        let is_accurate = |&root: &usize| solver.value(root).is_some_and(|x| x.is_accurate());
        if F::REFINES && system.unique && !roots.iter().all(is_accurate) {
            solver.tighten(&roots);
        }
        for (value, &state) in
            self.values.iter_mut().zip(self.wanted).filter(|(value, _)| value.is_none())
        {
            *value = solver.value(state).filter(Value::is_accurate);
        }
        if self.endless.is_none() {
            let infinite =
                roots.iter().find(|&&state| matches!(solver.status(state), Status::Infinite(_)));
            self.endless =
                infinite.map(|&state| endless_cause(self.system, &solver.findings, state));
        }
        self.adopt_policy(solver.into_findings(), guide);
        Ok(())
    }

    /// Whether the solver got to the end.
    fn attempt<F: Arithmetic>(
        &mut self,
        solver: &mut Solver<F>,
        roots: &[usize],
    ) -> Result<bool, Error> {
        let outcome = solver.solve(roots);
        self.stats.merge(std::mem::take(&mut solver.strategy.stats));
        match outcome {
            Ok(()) => Ok(true),
            Err(Stop::Refused(error)) => Err(error),
            Err(_) => Ok(false),
        }
    }

    fn adopt_policy(&mut self, findings: Findings, guide: Option<&Guide>) {
        if !self.system.has_choices() {
            return;
        }
        self.policy.resize(self.system.states(), 0);
        for (state, choice) in self.policy.iter_mut().enumerate() {
            let row = match (guide, findings.status[state]) {
                (None, Status::Pending) => continue,
                (None, _) => findings.policy[state],
                (Some(guide), status) => match guide.findings.status[state] {
                    Status::Pending => continue,
                    Status::Finite if status != Status::Pending => {
                        guide.origins[findings.policy[state] as usize]
                    }
                    _ => guide.findings.policy[state],
                },
            };
            *choice = row - self.system.graph.rows(state).start as u32;
        }
    }

    /// Finds what is still missing in residues, if they are wanted and enough, or else in fractions.
    fn finish_exactly(&mut self, demand: Demand) -> Result<(), Error> {
        if self.missing().is_empty() {
            return Ok(());
        }
        let modulus = match self.options.numbers {
            Numbers::Modulo(field) if demand == Demand::Usual => Some(field),
            _ => None,
        };
        let mut guide = None;
        if self.system.has_choices() || modulus.is_some() {
            guide = self.guide(Floats)?;
            if guide.is_none() {
                guide = self.guide(WideFloats)?;
            }
        }
        if let Some((field, guide)) = modulus.zip(guide.as_ref()) {
            self.pass(field, Some(guide), false)?;
        }
        self.pass(Rationals, guide.as_ref(), false)?;
        match self.missing() {
            missing if missing.is_empty() => Ok(()),
            missing => Err(Error::NoLimit(missing)),
        }
    }

    fn guide<F: Arithmetic>(&mut self, field: F) -> Result<Option<Guide>, Error> {
        let Some(mut solver) = Solver::new(field, self.system, self.options) else {
            return Ok(None);
        };
        if !self.attempt(&mut solver, &self.missing())? {
            return Ok(None);
        }
        let (contenders, origins) = self.system.restricted(&self.missing(), |state, row| {
            solver.status(state) == Status::Finite && !solver.surely_loses(state, row)
        });
        Ok(Some(Guide { findings: solver.findings, contenders, origins }))
    }

    fn into_solution(self) -> Solution {
        let values = self.values.into_iter().flatten().collect();
        Solution {
            values,
            policy: self.policy,
            endless: self.endless.unwrap_or_default(),
            stats: self.stats,
        }
    }
}

/// The nearest set of states that is infinite in itself and that an infinite state leads to.
fn endless_cause(system: &System, findings: &Findings, start: usize) -> Vec<usize> {
    let members =
        findings.endless.iter().flat_map(|set| set.iter().map(move |&state| (state, set)));
    let set_of: FxHashMap<usize, &Vec<usize>> = members.collect();
    let (mut queue, mut seen) = (std::collections::VecDeque::from([start]), FxHashSet::default());
    while let Some(state) = queue.pop_front() {
        if let Some(&set) = set_of.get(&state) {
            return set.clone();
        }
        let next = system.graph.successors(state).iter().map(|&next| next as usize);
        queue.extend(
            next.filter(|&next| {
                findings.status[next] == findings.status[start] && seen.insert(next)
            }),
        );
    }
    vec![start]
}
